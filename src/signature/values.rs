//! Arguments and results: reading them, comparing them and showing them.

use super::{Signature, Type};
use crate::text::clip;
use serde_json::Value;

/// A driver prints this, and then the result on the same line. All else was printed by the function.
const RESULT_MARKER: &str = "\n\u{1e}returned ";
const SHOWN_BYTES: usize = 200;

/// What was printed before the result, and the result with its line break.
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

/// JSON with a space after each comma.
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
    /// The error says what is wrong with the input.
    pub fn arguments(&self, input: &[u8]) -> Result<Vec<Value>, String> {
        let names = || Vec::from_iter(self.parameters.iter().map(|(name, _)| &**name)).join(", ");
        let arguments = match parse(input)? {
            Value::Array(items) if items.len() == self.parameters.len() => items,
            _ => return Err(format!("expected one JSON array of the arguments: [{}]", names())),
        };
        for ((name, kind), value) in self.parameters.iter().zip(&arguments) {
            kind.admit(value).map_err(|cause| format!("in `{name}`, {cause}"))?;
        }
        Ok(arguments)
    }

    /// The arguments, in the one spelling that every driver reads.
    pub fn driver_input(&self, input: &[u8]) -> Result<String, String> {
        Ok(format!("{}\n", Value::from(self.arguments(input)?)))
    }

    /// The error says what is wrong with the answer.
    pub fn result(&self, answer: &[u8]) -> Result<Value, String> {
        let value = parse(answer)?;
        self.returns.admit(&value).map(|()| value)
    }

    /// Such as `count_above(2, [1, 3])`.
    pub fn call(&self, input: &[u8]) -> String {
        let arguments = self.arguments(input).map_or("…".into(), |arguments| listed(&arguments));
        format!("{}({})", self.name, clip(&arguments, SHOWN_BYTES))
    }

    /// `is_close` compares two floats, of which the expected one comes first.
    pub fn is_right(&self, expected: &Value, output: &[u8], is_close: &dyn Fn(f64, f64) -> bool) -> bool {
        parse(output).is_ok_and(|got| self.returns.are_equal(expected, &got, is_close))
    }

    /// A result for a message. One that is no JSON, such as `None`, is shown as its language wrote it.
    pub fn show_result(output: &[u8]) -> String {
        let text =
            parse(output).map_or_else(|_| String::from_utf8_lossy(output).trim().into(), |it| show(&it));
        clip(&text, SHOWN_BYTES)
    }
}

fn parse(bytes: &[u8]) -> Result<Value, String> {
    serde_json::from_slice(bytes).map_err(|cause| {
        format!("it is not JSON ({cause}); write strings in double quotes, lists in [ ], and true or false")
    })
}

impl Type {
    fn admit(&self, value: &Value) -> Result<(), String> {
        match (self, value) {
            (Type::Int | Type::Long, _) if value.is_i64() => Ok(()),
            (Type::Float, Value::Number(_))
            | (Type::Bool, Value::Bool(_))
            | (Type::Str, Value::String(_)) => Ok(()),
            (Type::List { item, .. }, Value::Array(items)) => items.iter().try_for_each(|it| item.admit(it)),
            (Type::Tuple(fields), Value::Array(items)) if fields.len() == items.len() => {
                fields.iter().zip(items).try_for_each(|(field, item)| field.admit(item))
            }
            (Type::Int | Type::Long, Value::Number(_)) => {
                Err(format!("{value} is not an integer of 64 bits"))
            }
            _ => Err(format!("{} is not of the type {self}", clip(&show(value), 60))),
        }
    }

    /// `2.0` is the integer 2, as in every language here, but `false` is not 0.
    fn are_equal(&self, expected: &Value, got: &Value, is_close: &dyn Fn(f64, f64) -> bool) -> bool {
        const EXACT_IN_A_FLOAT: f64 = (1u64 << 53) as f64;
        match (self, expected, got) {
            (Type::List { item, .. }, Value::Array(expected), Value::Array(got)) => {
                expected.len() == got.len()
                    && expected.iter().zip(got).all(|(expected, got)| item.are_equal(expected, got, is_close))
            }
            (Type::Tuple(fields), Value::Array(expected), Value::Array(got)) => {
                let mut all = fields.iter().zip(expected).zip(got);
                expected.len() == got.len()
                    && all.all(|((field, expected), got)| field.are_equal(expected, got, is_close))
            }
            (Type::Float, ..) => expected.as_f64().zip(got.as_f64()).is_some_and(|(a, b)| is_close(a, b)),
            (Type::Int | Type::Long, ..) if got.is_f64() => got
                .as_f64()
                .filter(|it| it.abs() < EXACT_IN_A_FLOAT)
                .is_some_and(|it| Some(it) == expected.as_f64()),
            _ => expected == got,
        }
    }
}

#[test]
fn a_result_is_compared_by_its_type() {
    for (returns, expected, got, is_right) in [
        ("int", "2", "2.0", true),
        ("int", "0", "false", false),
        ("int", "9007199254740993", "9007199254740992.0", false),
        ("bool", "true", "1", false),
        ("float", "0.5", "0.5001", true),
        ("float", "0.5", "0.6", false),
        ("float", "0.5", "NaN", false),
        ("str", r#""é""#, r#""\u00e9""#, true),
        ("str", r#""a b""#, r#""a  b""#, false),
        ("list[list[int]]", "[[1], []]", "[[1],[]]", true),
        ("list[int]", "[1, 2]", "[1, 2, 3]", false),
        ("tuple[str, int]", r#"["a", 1]"#, r#"["a"]"#, false),
    ] {
        let signature =
            Signature { name: "f".into(), parameters: Vec::new(), returns: Type::parse(returns).unwrap() };
        let expected = signature.result(expected.as_bytes()).unwrap();
        let is_close = |a: f64, b: f64| (a - b).abs() < 0.01;
        assert_eq!(signature.is_right(&expected, got.as_bytes(), &is_close), is_right, "{expected} {got}");
    }
}
