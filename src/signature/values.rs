//! Arguments and results: reading them, comparing them and showing them.

use super::{Leniency, Signature, Type};
use crate::text::clip;
use crate::text::messages::{Message, message};
use serde_json::Value;

/// A driver prints this marker, and then the result on the same line. All other output is the function's own.
const RESULT_MARKER: &str = "\n\u{1e}returned ";
const SHOWN_BYTES: usize = 200;

/// Splits a driver's output into what the function printed, and the result with its line break.
pub fn split_result(output: &[u8]) -> (&[u8], Option<&[u8]>) {
    let marker = RESULT_MARKER.as_bytes();
    match output.windows(marker.len()).rposition(|window| window == marker) {
        Some(at) => {
            let result = output[at + marker.len()..].split_inclusive(|&byte| byte == b'\n').next();
            (&output[..at], result)
        }
        None => (output, None),
    }
}

/// Shows a value as JSON, with a space after each comma.
pub fn show(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", listed(items)),
        other => other.to_string(),
    }
}

fn listed(items: &[Value]) -> String {
    Vec::from_iter(items.iter().map(show)).join(", ")
}

impl Signature {
    /// Parses a test's input as the function's arguments. The error says what is wrong with the input.
    pub fn arguments(&self, input: &[u8]) -> Result<Vec<Value>, Message> {
        let names = || Vec::from_iter(self.parameters.iter().map(|(name, _)| &**name)).join(", ");
        let arguments = match parse(input)? {
            Value::Array(items) if items.len() == self.parameters.len() => items,
            _ => return Err(message!("invalidity-arguments", names = names())),
        };
        for ((name, kind), value) in self.parameters.iter().zip(&arguments) {
            kind.admit(value)
                .map_err(|cause| message!("invalidity-in-argument", name = name, cause = cause))?;
        }
        Ok(arguments)
    }

    /// The arguments as one line of compact JSON, the only form that the drivers have to read.
    pub fn driver_input(&self, input: &[u8]) -> Result<String, Message> {
        Ok(format!("{}\n", Value::from(self.arguments(input)?)))
    }

    /// Parses a test's answer as the function's result. The error says what is wrong with the answer.
    pub fn result(&self, answer: &[u8]) -> Result<Value, Message> {
        let value = parse(answer)?;
        self.returns.admit(&value).map(|()| value)
    }

    /// The call that an input stands for, such as `count_above(2, [1, 3])`.
    pub fn call(&self, input: &[u8]) -> String {
        let arguments = self.arguments(input).map_or("…".into(), |arguments| listed(&arguments));
        format!("{}({})", self.name, clip(&arguments, SHOWN_BYTES))
    }

    pub fn is_right(&self, expected: &Value, output: &[u8], leniency: &Leniency) -> bool {
        parse(output).is_ok_and(|got| leniency.accepts(&self.returns, expected, &got))
    }

    /// Shows a result in a message. A result that is not JSON, such as `None`, is shown as its language wrote
    /// it.
    pub fn show_result(output: &[u8]) -> String {
        let text = parse(output)
            .map_or_else(|_| String::from_utf8_lossy(output).trim().into(), |value| show(&value));
        clip(&text, SHOWN_BYTES)
    }
}

fn parse(bytes: &[u8]) -> Result<Value, Message> {
    serde_json::from_slice(bytes).map_err(|cause| message!("invalidity-json", cause = cause.to_string()))
}

impl Type {
    fn admit(&self, value: &Value) -> Result<(), Message> {
        match (self, value) {
            (Type::Int | Type::Long, _) if value.is_i64() => Ok(()),
            (Type::Float, Value::Number(_))
            | (Type::Bool, Value::Bool(_))
            | (Type::Str, Value::String(_)) => Ok(()),
            (Type::List { item, .. }, Value::Array(items)) => {
                items.iter().try_for_each(|value| item.admit(value))
            }
            (Type::Tuple(fields), Value::Array(items)) if fields.len() == items.len() => {
                fields.iter().zip(items).try_for_each(|(field, item)| field.admit(item))
            }
            (Type::Int | Type::Long, Value::Number(_)) => {
                Err(message!("invalidity-64-bits", value = value.to_string()))
            }
            _ => Err(message!("invalidity-type", value = clip(&show(value), 60), kind = self.to_string())),
        }
    }
}
