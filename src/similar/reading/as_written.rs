//! Reads a syntax tree's tokens as they were written. They are the same however badly the source parses.

use super::statements::{Role, Statements};
use tree_sitter::Tree;

pub fn is_docstring(text: &str) -> bool {
    text.starts_with("\"\"\"") || text.starts_with("'''")
}

pub fn read<'a>(tree: &Tree, text: &'a str, out: &mut Statements<'a>) {
    let (mut cursor, mut last) = (tree.walk(), "");
    loop {
        let node = cursor.node();
        let (kind, token) = (node.kind(), text.get(node.byte_range()).unwrap_or_default());
        let is_comment = kind.ends_with("comment") || kind == "string" && is_docstring(token);
        if !is_comment {
            if cursor.goto_first_child() {
                continue;
            }
            let role = match kind.ends_with("identifier") {
                true if [".", "->"].contains(&last) => Role::Member,
                true => Role::Name,
                false => Role::Fixed,
            };
            // Which quotes a text has is a matter of layout.
            last = token.trim().trim_matches(['"', '\'']);
            if !last.is_empty() {
                out.push_as_written(last, role, node.start_position().row as u32);
            }
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}
