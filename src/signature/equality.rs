//! Whether a function's result equals the answer.

use super::Type;
use serde_json::Value;
use std::cmp::Ordering;

/// How a result may differ from the answer.
pub struct Leniency<'a> {
    /// Compares two floats, of which the expected one comes first.
    pub is_close: &'a dyn Fn(f64, f64) -> bool,
    /// Whether the items of the outermost list may come in any order.
    pub any_order: bool,
    pub ignore_case: bool,
}

impl Leniency<'_> {
    pub fn accepts(&self, kind: &Type, expected: &Value, got: &Value) -> bool {
        let [expected, got] = [expected, got].map(|value| {
            let mut value = self.in_one_case(value);
            if let (Type::List { .. }, Value::Array(items), true) = (kind, &mut value, self.any_order) {
                items.sort_by(order);
            }
            value
        });
        self.are_equal(kind, &expected, &got)
    }

    fn in_one_case(&self, value: &Value) -> Value {
        match value {
            Value::String(text) if self.ignore_case => text.to_lowercase().into(),
            Value::Array(items) if self.ignore_case => {
                items.iter().map(|item| self.in_one_case(item)).collect()
            }
            other => other.clone(),
        }
    }

    /// Compares two values of type `kind`. `2.0` equals the integer 2, as it does in every supported
    /// language, but `false` does not equal 0.
    fn are_equal(&self, kind: &Type, expected: &Value, got: &Value) -> bool {
        match (kind, expected, got) {
            (Type::List { item, .. }, Value::Array(expected), Value::Array(got)) => {
                expected.len() == got.len()
                    && expected.iter().zip(got).all(|(expected, got)| self.are_equal(item, expected, got))
            }
            (Type::Tuple(fields), Value::Array(expected), Value::Array(got)) => {
                let mut all = fields.iter().zip(expected).zip(got);
                expected.len() == got.len()
                    && all.all(|((field, expected), got)| self.are_equal(field, expected, got))
            }
            (Type::ListNode | Type::TreeNode, ..) => {
                let node_value = Type::Int.or_null();
                let are_equal = |(expected, got)| self.are_equal(&node_value, expected, got);
                without_last_nulls(expected).zip(without_last_nulls(got)).is_some_and(|(expected, got)| {
                    expected.len() == got.len() && expected.iter().zip(got).all(are_equal)
                })
            }
            (Type::Optional(kind), ..) if !expected.is_null() => self.are_equal(kind, expected, got),
            (Type::Float, ..) => {
                expected.as_f64().zip(got.as_f64()).is_some_and(|(a, b)| (self.is_close)(a, b))
            }
            (Type::Int | Type::Long, ..) => {
                whole_number(got).is_some_and(|got| Some(got) == whole_number(expected))
            }
            _ => expected == got,
        }
    }
}

/// A linked list's or a tree's items. `null` stands for no node.
fn without_last_nulls(nodes: &Value) -> Option<&[Value]> {
    let items = if nodes.is_null() { &[][..] } else { nodes.as_array()? };
    Some(&items[..items.iter().rposition(|item| !item.is_null()).map_or(0, |at| at + 1)])
}

/// Whether two values differ at most in the order of their lists' items, at any depth.
pub fn has_same_items(one: &Value, other: &Value) -> bool {
    fn sorted(value: &Value) -> Value {
        let Value::Array(items) = value else { return value.clone() };
        let mut items = Vec::from_iter(items.iter().map(sorted));
        items.sort_by(order);
        items.into()
    }
    order(&sorted(one), &sorted(other)).is_eq()
}

/// Whether `got` is the string that a number would be written as.
pub fn differs_only_in_quotes(expected: &Value, got: &Value) -> bool {
    expected.is_number() && got.as_str() == Some(&expected.to_string())
}

fn whole_number(value: &Value) -> Option<i128> {
    let of_float = || value.as_f64().filter(|float| float.fract() == 0.0).map(|float| float as i128);
    value.as_i64().map(i128::from).or_else(of_float)
}

/// An order for sorting a list's items. Numbers are ordered by value, however they are written.
fn order(one: &Value, other: &Value) -> Ordering {
    match (one, other) {
        (Value::Array(ones), Value::Array(others)) => {
            let first_difference = ones
                .iter()
                .zip(others)
                .map(|(one, other)| order(one, other))
                .find(|ordering| ordering.is_ne());
            first_difference.unwrap_or(ones.len().cmp(&others.len()))
        }
        (Value::Number(_), Value::Number(_)) => {
            let [one_float, other_float] =
                [one, other].map(|number| number.as_f64().unwrap_or_default() + 0.0);
            one_float.total_cmp(&other_float).then(whole_number(one).cmp(&whole_number(other)))
        }
        _ => {
            let key = |value: &Value| (value.is_array(), value.is_number(), value.to_string());
            key(one).cmp(&key(other))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_right(returns: &str, expected: &str, got: &str, is_lenient: bool) -> bool {
        let kind = Type::parse(returns).unwrap();
        let leniency = Leniency {
            is_close: &|a, b| (a - b).abs() < 0.01,
            any_order: is_lenient,
            ignore_case: is_lenient,
        };
        let expected = kind.read(expected.as_bytes()).unwrap();
        serde_json::from_str(got).is_ok_and(|got| leniency.accepts(&kind, &expected, &got))
    }

    #[test]
    fn a_result_is_compared_by_its_type() {
        for (returns, expected, got, wanted) in [
            ("int", "2", "2.0", true),
            ("int", "0", "false", false),
            ("int", "9007199254740993", "9007199254740992.0", false),
            ("bool", "true", "1", false),
            ("ListNode", "[]", "null", true),
            ("ListNode", "[]", "0", false),
            ("TreeNode", "[1, null, 2]", "[1.0, null, 2, null, null]", true),
            ("TreeNode", "[1, null, 2]", "[1, 2]", false),
            ("optional[float]", "0.5", "0.5001", true),
            ("optional[int]", "null", "0", false),
            ("optional[int]", "0", "null", false),
            ("float", "0.5", "0.5001", true),
            ("float", "0.5", "0.6", false),
            ("float", "0.5", "NaN", false),
            ("str", r#""é""#, r#""\u00e9""#, true),
            ("str", r#""a b""#, r#""a  b""#, false),
            ("list[list[int]]", "[[1], []]", "[[1],[]]", true),
            ("list[int]", "[1, 2]", "[1, 2, 3]", false),
            ("tuple[str, int]", r#"["a", 1]"#, r#"["a"]"#, false),
            ("int", "1152921504606846976", "1.152921504606847e18", true),
            ("list[int]", "[1, 2]", "[2, 1]", false),
        ] {
            assert_eq!(is_right(returns, expected, got, false), wanted, "{expected} {got}");
        }
    }

    #[test]
    fn order_and_case_can_be_left_free() {
        for (returns, expected, got, wanted) in [
            ("list[int]", "[10, 2]", "[2.0, 10]", true),
            ("list[float]", "[1, 10, 0.5]", "[9.999, 0.999, 0.5]", true),
            ("list[str]", r#"["a", "B"]"#, r#"["b", "A"]"#, true),
            ("str", r#""Été""#, r#""éTÉ""#, true),
            ("list[list[int]]", "[[1, 2], [3]]", "[[3], [1, 2]]", true),
            ("list[list[int]]", "[[1, 2]]", "[[2, 1]]", false),
            ("list[int]", "[1, 1, 2]", "[1, 2, 2]", false),
            ("tuple[int, int]", "[1, 2]", "[2, 1]", false),
        ] {
            assert_eq!(is_right(returns, expected, got, true), wanted, "{expected} {got}");
        }
    }
}
