//! The driver for Python, which imports the function's file.

use super::definition::Definition;
use super::{OURS, settings};
use crate::program::source::Source;
use crate::signature::Signature;
use serde_json::{Value, json};

pub fn with_driver(mut source: Source, signature: &Signature, function: &Definition) -> Source {
    let settings = json!([function.file, settings::of(signature, function)]);
    let call = format!("\n\nrun(*json.loads({}))\n", Value::from(settings.to_string()));
    source.start_at(&format!("{OURS}.py"), include_str!("support/driver.py").to_owned() + &call);
    source
}
