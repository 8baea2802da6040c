//! The JSON documents. Results serialise themselves; this adds what every document shares.

use crate::error::{Error, Fault};
use crate::judge::SCHEMA;
use serde::Serialize;
use serde_json::json;

pub fn document(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_else(|cause| error(&Error::judge(cause))) + "\n"
}

/// A document of these fields, after `schema`.
pub fn versioned(fields: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        schema: u32,
        #[serde(flatten)]
        fields: &'a T,
    }
    document(&Versioned { schema: SCHEMA, fields })
}

/// In place of a command's own document, if it could not do its work.
pub fn error(error: &Error) -> String {
    let fault = if error.fault == Fault::Input { "input" } else { "judge" };
    versioned(&json!({"error": error.to_string(), "fault": fault}))
}
