//! The driver for Python, which imports the function's file.

use super::OURS;
use super::definition::Definition;
use crate::program::source::Source;
use crate::signature::{Signature, Type};
use serde_json::{Value, json};

pub fn with_driver(mut source: Source, signature: &Signature, function: &Definition) -> Source {
    let conversions = Vec::from_iter(signature.parameters.iter().map(|(_, kind)| conversion(kind)));
    let settings = json!([function.file, function.owner, function.name, conversions]);
    let call = format!("\n\nrun(*json.loads({}))\n", Value::from(settings.to_string()));
    source.start_at(&format!("{OURS}.py"), include_str!("support/driver.py").to_owned() + &call);
    source
}

/// What the driver must make of a JSON value. `null` leaves it as it is.
fn conversion(kind: &Type) -> Value {
    match kind {
        Type::Float => json!("float"),
        Type::List { item, is_tuple } => json!([if *is_tuple { "tuple" } else { "list" }, conversion(item)]),
        Type::Tuple(fields) => json!(["fields", Vec::from_iter(fields.iter().map(conversion))]),
        _ => Value::Null,
    }
}
