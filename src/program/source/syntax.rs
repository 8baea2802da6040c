//! Syntax trees of sources, for the languages that have a grammar here.

use crate::program::language::Language;
use tree_sitter::{Node, Parser, Tree};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Grammar {
    /// C and C++.
    C,
    Java,
    JavaScript,
    Python,
    Rust,
}

impl Grammar {
    pub fn of(language: &Language) -> Option<Grammar> {
        match language.source_extensions().next()? {
            "c" | "cpp" => Some(Grammar::C),
            "java" => Some(Grammar::Java),
            "js" => Some(Grammar::JavaScript),
            "py" | "py2" => Some(Grammar::Python),
            "rs" => Some(Grammar::Rust),
            _ => None,
        }
    }

    pub fn parse(self, text: &str) -> Option<Tree> {
        let language = match self {
            Grammar::C => tree_sitter_cpp::LANGUAGE,
            Grammar::Java => tree_sitter_java::LANGUAGE,
            Grammar::JavaScript => tree_sitter_javascript::LANGUAGE,
            Grammar::Python => tree_sitter_python::LANGUAGE,
            Grammar::Rust => tree_sitter_rust::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&language.into()).ok()?;
        parser.parse(text, None)
    }
}

/// `root` and the nodes beneath it, in source order. Those for which `enters` is false are given
/// without their children.
pub fn nodes<'t>(root: Node<'t>, enters: impl Fn(&Node) -> bool) -> impl Iterator<Item = Node<'t>> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        if enters(&node) {
            let first_child = pending.len();
            pending.extend(node.children(&mut node.walk()));
            pending[first_child..].reverse();
        }
        Some(node)
    })
}

/// The text of a node's child.
pub fn field<'t>(node: Node, name: &str, text: &'t str) -> Option<&'t str> {
    Some(&text[node.child_by_field_name(name)?.byte_range()])
}
