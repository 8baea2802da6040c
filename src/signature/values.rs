//! Arguments and results: reading them, comparing them and showing them.

use super::{Call, Signature, Type};
use crate::text::clip;
use crate::text::messages::{Message, message};
use serde_json::{Value, json};

/// A driver prints this marker, and then the result on the same line. All other output is the function's own.
const RESULT_MARKER: &str = "\n\u{1e}returned ";
pub const SHOWN_BYTES: usize = 200;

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

pub(super) fn listed(items: &[Value]) -> String {
    Vec::from_iter(items.iter().map(show)).join(", ")
}

impl Signature {
    /// Parses a test's input as the function's arguments or, for a class, as its list of names and its list
    /// of arguments. The error says what is wrong with the input.
    pub fn arguments(&self, input: &[u8]) -> Result<Vec<Value>, Message> {
        match self.is_class() {
            true => Ok(self.input_of(self.calls(input)?).as_array().cloned().unwrap_or_default()),
            false => self.admit_arguments(parse(input)?),
        }
    }

    pub(super) fn admit_arguments(&self, arguments: Value) -> Result<Vec<Value>, Message> {
        let names = || Vec::from_iter(self.parameters.iter().map(|(name, _)| &**name)).join(", ");
        let arguments = match arguments {
            Value::Array(items) if items.len() == self.parameters.len() => items,
            _ => return Err(message!("invalidity-arguments", names = names())),
        };
        for ((name, kind), value) in self.parameters.iter().zip(&arguments) {
            kind.admit(value)
                .map_err(|cause| message!("invalidity-in-argument", name = name, cause = cause))?;
        }
        Ok(arguments)
    }

    /// The arguments as one line of compact JSON, the only form that the drivers have to read. For a class,
    /// the constructor's arguments are followed by `[method's index, arguments]` for each call.
    pub fn driver_input(&self, input: &[u8]) -> Result<String, Message> {
        let compact =
            |Call { method, arguments }| method.map_or(json!(arguments), |at| json!([at, arguments]));
        let values = match self.is_class() {
            true => self.calls(input)?.into_iter().map(compact).collect(),
            false => self.arguments(input)?,
        };
        Ok(format!("{}\n", Value::from(values)))
    }

    /// The type of the answer to this input.
    pub fn result_type(&self, input: &[u8]) -> Type {
        if self.is_class() {
            let calls = self.calls(input).unwrap_or_default();
            return Type::Tuple(calls.iter().map(|call| self.callee(call.method).returns.clone()).collect());
        }
        let changed = self.parameters.first().filter(|_| self.is_in_place());
        changed.map_or(&self.returns, |(_, kind)| kind).clone()
    }

    /// The call that an input stands for, such as `count_above(2, [1, 3])`.
    pub fn call(&self, input: &[u8]) -> String {
        if self.is_class() {
            let shown =
                |calls: Vec<Call>| Vec::from_iter(calls.iter().map(|call| self.show_call(call))).join("; ");
            return clip(&self.calls(input).map_or("…".into(), shown), SHOWN_BYTES);
        }
        let arguments = self.arguments(input).map_or("…".into(), |arguments| listed(&arguments));
        format!("{}({})", self.name, clip(&arguments, SHOWN_BYTES))
    }

    /// Shows a result in a message. A result that is not JSON, such as `None`, is shown as its language wrote
    /// it.
    pub fn show_result(output: &[u8]) -> String {
        let text = parse(output)
            .map_or_else(|_| String::from_utf8_lossy(output).trim().into(), |value| show(&value));
        clip(&text, SHOWN_BYTES)
    }
}

pub(super) fn parse(bytes: &[u8]) -> Result<Value, Message> {
    serde_json::from_slice(bytes).map_err(|cause| message!("invalidity-json", cause = cause.to_string()))
}

impl Type {
    /// Parses a value of this type. The error says what is wrong with the text.
    pub fn read(&self, json: &[u8]) -> Result<Value, Message> {
        let value = parse(json)?;
        self.admit(&value).map(|()| value)
    }

    pub fn admit(&self, value: &Value) -> Result<(), Message> {
        match (self, value) {
            (_, Value::Null) if self.may_be_null() => Ok(()),
            (Type::Optional(kind), _) => kind.admit(value),
            (Type::Char, Value::String(text)) if text.chars().count() == 1 => Ok(()),
            (Type::ListNode, Value::Array(items)) if items.iter().all(Value::is_i64) => Ok(()),
            (Type::TreeNode, Value::Array(items)) if is_tree(items) => Ok(()),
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
            _ => Err(message!(
                "invalidity-type",
                value = clip(&show(value), 60),
                kind = format!("{self:#}").replace("long", "int")
            )),
        }
    }
}

/// Whether every integer has a parent, if the items are taken level by level.
fn is_tree(items: &[Value]) -> bool {
    let mut open_places = 1usize;
    items.iter().all(|item| {
        let fits = item.is_null() || item.is_i64() && open_places > 0;
        open_places = if item.is_null() { open_places.saturating_sub(1) } else { open_places + 1 };
        fits
    })
}
