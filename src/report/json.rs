//! The JSON documents. Results serialise themselves; this adds what every document shares.

use crate::error::{Error, Fault};
use crate::hunt::{Counterexample, Explanation, HuntOutcome};
use crate::judge::SCHEMA;
use crate::problem::sites::SiteLabel;
use crate::sandbox::Tier;
use crate::text::messages::Message;
use serde::Serialize;
use serde_json::json;

pub fn document(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_else(|cause| error(&Error::internal(cause))) + "\n"
}

/// A JSON document with the `schema` version first, and then these fields.
pub fn versioned(fields: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        schema: u32,
        #[serde(flatten)]
        fields: &'a T,
    }
    document(&Versioned { schema: SCHEMA, fields })
}

/// The document that a command prints in place of its usual one, if it could not do its work.
pub fn error(error: &Error) -> String {
    let fault = if error.fault == Fault::Input { "input" } else { "judge" };
    versioned(&json!({"error": error.to_string(), "fault": fault}))
}

/// `saved` is the file that the counterexample was kept in.
pub fn hunt(
    HuntOutcome { result, explanation, caveats, problem }: &HuntOutcome,
    seed: u64,
    sandbox: Tier,
    saved: Option<&str>,
) -> String {
    #[derive(Serialize)]
    struct HuntDocument<'a> {
        found: bool,
        tried: usize,
        seed: u64,
        time_ms: u128,
        sandbox: Tier,
        #[serde(flatten)]
        counterexample: &'a Option<Counterexample>,
        /// The time budget ran out while the counterexample was being made smaller.
        cut_short: bool,
        /// The inputs ran out before the budget did.
        exhausted: bool,
        shortcut: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        caveat: Option<String>,
        /// If nothing was found: the guess that every new input was drawn from.
        #[serde(skip_serializing_if = "Option::is_none")]
        guessed_format: Option<&'a str>,
        #[serde(flatten)]
        label: Option<SiteLabel>,
        /// The test that the counterexample was shrunk from.
        #[serde(skip_serializing_if = "Option::is_none")]
        from_test: Option<&'a String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        explanation: &'a Option<Explanation>,
        #[serde(skip_serializing_if = "Option::is_none")]
        saved: Option<&'a str>,
    }
    versioned(&HuntDocument {
        found: result.counterexample.is_some(),
        tried: result.tried,
        seed,
        time_ms: result.elapsed.as_millis(),
        sandbox,
        counterexample: &result.counterexample,
        cut_short: result.is_cut_short,
        exhausted: result.exhausted.is_some(),
        shortcut: result.used_shortcut,
        caveat: Some(Message::join(caveats.iter().cloned(), "; ").to_string())
            .filter(|text| !text.is_empty()),
        guessed_format: result.fruitless_guess.as_deref(),
        label: problem.label(),
        from_test: result.origin.as_ref().map(|(test, _)| test),
        explanation,
        saved,
    })
}
