//! Reads the call, if any, that one node of a syntax tree makes.

use super::grammar::{first_field, is_among, name_of};
use super::{Call, Position, UNKNOWN};
use tree_sitter::Node;

pub const CALLS: &str = "call call_expression method_invocation macro_invocation new_expression";
const MAX_PARTS: usize = 8;

pub fn read<'a>(
    node: Node,
    parent: Node,
    previous: Option<Node>,
    text: &'a str,
    position: Position,
) -> Option<Call<'a>> {
    let (name, parts) = match node.kind() {
        // Python 2 prints with a statement.
        "print_statement" => (node, vec!["print"]),
        // The arguments of a Rust macro are only tokens, in which a name before a bracket is a call.
        "token_tree" if parent.kind() == "token_tree" && text[node.byte_range()].starts_with('(') => {
            let name = previous.filter(|name| name.kind() == "identifier")?;
            let has_owner = text[..name.start_byte()].ends_with(['.', ':']);
            (name, has_owner.then_some(UNKNOWN).into_iter().chain([name_of(name, text)]).collect())
        }
        kind if is_among(CALLS, kind) => {
            let callee = first_field(node, &["function", "name", "macro", "constructor"])?;
            let written = node.child_by_field_name("object").into_iter().chain([callee]);
            (callee, written.flat_map(|part| parts_of(part, text)).collect())
        }
        _ => return None,
    };
    let position = Position { row: name.start_position().row, ..position };
    Some(Call { parts, is_construction: node.kind() == "new_expression", position })
}

/// The last few parts of a callee's dotted name. A part that is not a name, such as `f()`, is `UNKNOWN`.
fn parts_of<'a>(mut node: Node, text: &'a str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    for _ in 0..MAX_PARTS {
        let inner = match node.kind() {
            "parenthesized_expression" => node.named_child(0),
            "generic_function" | "template_function" => first_field(node, &["function", "name"]),
            kind if is_among(CALLS, kind) => break,
            _ => None,
        };
        match (inner, first_field(node, &["attribute", "field", "property", "name"])) {
            (Some(inner), _) => node = inner,
            (None, Some(last)) => {
                parts.extend(name_of(last, text).split('<').next().unwrap_or_default().rsplit("::"));
                let Some(owner) = first_field(node, &["object", "argument", "value", "scope", "path"]) else {
                    return parts.into_iter().rev().collect();
                };
                node = owner;
            }
            (None, None) => break,
        }
    }
    parts.push(if node.named_child_count() == 0 { name_of(node, text) } else { UNKNOWN });
    parts.into_iter().rev().collect()
}
