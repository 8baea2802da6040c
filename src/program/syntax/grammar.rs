//! Syntax trees of sources, for the languages that have a grammar here.

use crate::files::note_missed_deadline;
use crate::program::language::Language;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// A larger file is data, and is not worth a syntax tree.
const MAX_PARSED_BYTES: usize = 1 << 20;

/// Ten times as long as it takes to parse a valid file of `MAX_PARSED_BYTES`.
const MAX_PARSING_TIME: Duration = Duration::from_secs(10);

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
        parse(&language.into(), text)
    }
}

/// Parses with C's own grammar and not that of C++, because `new` and `delete` are ordinary names in C.
pub fn parse_plain_c(text: &str) -> Option<Tree> {
    parse(&tree_sitter_c::LANGUAGE.into(), text)
}

/// The syntax tree, or `None` if the text is too long, or so broken that error recovery runs out of time.
fn parse(grammar: &tree_sitter::Language, text: &str) -> Option<Tree> {
    (text.len() <= MAX_PARSED_BYTES).then_some(())?;
    let mut parser = Parser::new();
    parser.set_language(grammar).ok()?;
    let deadline = Instant::now() + MAX_PARSING_TIME;
    let mut progress = |_: &ParseState| {
        if Instant::now() < deadline {
            return ControlFlow::Continue(());
        }
        note_missed_deadline();
        ControlFlow::Break(())
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    parser.parse_with_options(
        &mut |offset, _| &text.as_bytes()[offset.min(text.len())..],
        None,
        Some(options),
    )
}

/// `root` and the nodes beneath it, in source order. A node for which `enters` is false is given without its
/// children.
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

/// The text of the child in a node's field `name`.
pub fn field<'t>(node: Node, name: &str, text: &'t str) -> Option<&'t str> {
    Some(&text[node.child_by_field_name(name)?.byte_range()])
}

/// The text of a name's node, or `UNKNOWN` if it is too long to be a name. Copying a long text at each level
/// of a nested expression would be too slow.
pub fn name_of<'t>(node: Node, text: &'t str) -> &'t str {
    const MAX_NAME_BYTES: usize = 200;
    Some(&text[node.byte_range()]).filter(|name| name.len() <= MAX_NAME_BYTES).unwrap_or(super::UNKNOWN)
}

pub fn first_field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

/// Whether `kind` is in `kinds`, a list with spaces between its words.
pub fn is_among(kinds: &str, kind: &str) -> bool {
    kinds.split_ascii_whitespace().any(|listed| listed == kind)
}
