//! The types of arguments and results, as `problem.toml` writes them.

use serde::{Deserialize, Serialize};
use std::fmt;

const MAX_NESTING: usize = 5;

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
    /// A string of one character.
    Char,
    /// A linked list of integers, written as a list. The empty list is no node.
    ListNode,
    /// A binary tree of integers, written level by level, with `null` for each missing child.
    TreeNode,
    Optional(Box<Type>),
    /// The result of a function that returns nothing.
    None,
}

impl Type {
    /// Parses a type as Python writes it, such as `list[int]`.
    pub fn parse(text: &str) -> Result<Type, String> {
        let plain = text.to_lowercase().replace(char::is_whitespace, "");
        match Type::parse_start(&plain, 0) {
            Some((parsed, "")) => Ok(parsed),
            _ if plain == "none" || plain == "void" => Ok(Type::None),
            _ => Err(format!(
                "`{text}` is not a type; there are int, long, float, bool, str, char, ListNode, TreeNode, \
                 optional[T], list[T], tuple[T, U] and tuple[T, ...], up to {MAX_NESTING} deep"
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
            "char" | "character" => Type::Char,
            "listnode" => Type::ListNode,
            "treenode" => Type::TreeNode,
            "optional" if depth < MAX_NESTING => {
                let (inner, rest) = Type::parse_start(rest.strip_prefix('[')?, depth + 1)?;
                return Some((inner.or_null(), rest.strip_prefix(']')?));
            }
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

    pub fn list_of(item: Type) -> Type {
        Type::List { item: item.into(), is_tuple: false }
    }

    /// This type, or `null`.
    pub fn or_null(self) -> Type {
        if self.may_be_null() { self } else { Type::Optional(self.into()) }
    }

    pub fn may_be_null(&self) -> bool {
        self.is_node() || matches!(self, Type::Optional(_) | Type::None)
    }

    pub fn is_node(&self) -> bool {
        matches!(self, Type::ListNode | Type::TreeNode)
    }

    /// Whether a caller can see what a function does to an argument of this type.
    pub fn is_mutable(&self) -> bool {
        self.is_node() || matches!(self, Type::List { is_tuple: false, .. })
    }

    /// Whether `wanted` is this type or a part of it.
    pub fn has(&self, wanted: &Type) -> bool {
        match self {
            _ if self == wanted => true,
            Type::List { item, .. } | Type::Optional(item) => item.has(wanted),
            Type::Tuple(fields) => fields.iter().any(|field| field.has(wanted)),
            _ => false,
        }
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

/// Shows a type as Python writes it. The alternate form, `{:#}`, shows it as `problem.toml` does,
/// which also tells `long` from `int`.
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
            Type::Char => f.write_str(if is_alternate { "char" } else { "str" }),
            Type::ListNode => f.write_str("ListNode"),
            Type::TreeNode => f.write_str("TreeNode"),
            Type::Optional(kind) if is_alternate => write!(f, "optional[{}]", inner(kind)),
            Type::Optional(kind) => write!(f, "{kind} | None"),
            Type::None => f.write_str("None"),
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
    for text in ["list[ListNode]", "optional[list[char]]", "None"] {
        assert_eq!(format!("{:#}", Type::parse(text).unwrap()), text);
    }
    assert_eq!(Type::parse("Optional[TreeNode]"), Ok(Type::TreeNode));
    assert_eq!(Type::parse("List[ String ]").unwrap().to_string(), "list[str]");
    for text in [
        "",
        "list",
        "list[int",
        "list[int, int]",
        "dict[str, int]",
        "int[]",
        "list[None]",
        &"list[".repeat(9999),
    ] {
        assert!(Type::parse(text).is_err(), "{text}");
    }
}
