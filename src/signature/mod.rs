//! The signature of a function that is to be written, and its arguments and results as JSON.

mod equality;
mod values;

pub use equality::Leniency;
pub use values::{show, split_result};

use serde::{Deserialize, Serialize};
use std::fmt;

const MAX_NESTING: usize = 5;

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<(String, Type)>,
    pub returns: Type,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum Type {
    Int,
    /// `Long` differs from `Int` only in the type that starter code declares. Both hold 64 bits.
    Long,
    Float,
    Bool,
    Str,
    List {
        item: Box<Type>,
        /// Whether a Python function is given a tuple in place of a list.
        is_tuple: bool,
    },
    Tuple(Vec<Type>),
}

impl Type {
    /// Parses a type as Python writes it, such as `list[int]`.
    pub fn parse(text: &str) -> Result<Type, String> {
        let plain = text.to_lowercase().replace(char::is_whitespace, "");
        match Type::parse_start(&plain, 0) {
            Some((parsed, "")) => Ok(parsed),
            _ => Err(format!(
                "`{text}` is not a type; there are int, long, float, bool, str, list[T], tuple[T, U] and \
                 tuple[T, ...], up to {MAX_NESTING} deep"
            )),
        }
    }

    fn parse_start(text: &str, depth: usize) -> Option<(Type, &str)> {
        let (word, rest) = text.split_at(text.find(['[', ']', ',']).unwrap_or(text.len()));
        let scalar = match word {
            "int" | "integer" => Type::Int,
            "long" => Type::Long,
            "float" | "double" => Type::Float,
            "bool" | "boolean" => Type::Bool,
            "str" | "string" => Type::Str,
            "list" | "tuple" if depth < MAX_NESTING => {
                let (first, mut rest) = Type::parse_start(rest.strip_prefix('[')?, depth + 1)?;
                let is_tuple = word == "tuple";
                if let Some(rest) = rest.strip_prefix(if is_tuple { ",...]" } else { "]" }) {
                    return Some((Type::List { item: first.into(), is_tuple }, rest));
                }
                let mut fields = vec![first];
                while let Some(more) = rest.strip_prefix(',').filter(|_| is_tuple) {
                    let (field, after) = Type::parse_start(more, depth + 1)?;
                    fields.push(field);
                    rest = after;
                }
                return Some((Type::Tuple(fields), rest.strip_prefix(']')?));
            }
            _ => return None,
        };
        Some((scalar, rest))
    }

    /// How many lists lie within each other, and what the innermost holds.
    pub fn depth_and_item(&self) -> (usize, &Type) {
        match self {
            Type::List { item, .. } => {
                let (depth, innermost) = item.depth_and_item();
                (depth + 1, innermost)
            }
            other => (0, other),
        }
    }
}

/// Shows a type as Python writes it. The alternate form, `{:#}`, also tells `long` from `int`, as
/// `problem.toml` does.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_alternate = f.alternate();
        let inner = |kind: &Type| if is_alternate { format!("{kind:#}") } else { kind.to_string() };
        match self {
            Type::Long if f.alternate() => f.write_str("long"),
            Type::Int | Type::Long => f.write_str("int"),
            Type::Float => f.write_str("float"),
            Type::Bool => f.write_str("bool"),
            Type::Str => f.write_str("str"),
            Type::List { item, is_tuple: false } => write!(f, "list[{}]", inner(item)),
            Type::List { item, is_tuple: true } => write!(f, "tuple[{}, ...]", inner(item)),
            Type::Tuple(fields) => {
                write!(f, "tuple[{}]", Vec::from_iter(fields.iter().map(inner)).join(", "))
            }
        }
    }
}

#[test]
fn a_type_reads_as_python_writes_it() {
    for text in ["int", "list[list[str]]", "tuple[int, ...]", "list[tuple[str, float, bool]]"] {
        assert_eq!(Type::parse(text).unwrap().to_string(), text);
    }
    assert_eq!(Type::parse("List[ String ]").unwrap().to_string(), "list[str]");
    for text in ["", "list", "list[int", "list[int, int]", "dict[str, int]", "int[]", &"list[".repeat(9999)] {
        assert!(Type::parse(text).is_err(), "{text}");
    }
}
