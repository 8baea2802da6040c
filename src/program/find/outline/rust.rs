//! Rust with no Cargo: `mod` and `include!`.

use super::{Import, Lookup, Outline};
use crate::program::source::syntax::{field, nodes};
use std::path::Path;
use tree_sitter::Node;

pub fn fill(outline: &mut Outline, root: Node, file: &str, text: &str) {
    let is_main = |node: Node| node.kind() == "function_item" && field(node, "name", text) == Some("main");
    outline.starts =
        root.children(&mut root.walk()).any(is_main) || root.has_error() && outline.words.contains("main");
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    for node in nodes(root, |_| true) {
        let own_text = &text[node.byte_range()];
        let names_file = match node.kind() {
            "attribute" => own_text.starts_with("path"),
            "macro_invocation" => field(node, "macro", text) == Some("include"),
            _ => false,
        };
        if names_file {
            outline.imports.push(Import::new(Lookup::Beside, own_text.split('"').nth(1).map(String::from)));
        } else if node.kind() == "mod_item" && node.child_by_field_name("body").is_none() {
            let name = field(node, "name", text).unwrap_or_default();
            let places = [format!("{stem}/{name}"), name.into()];
            let paths = places.into_iter().flat_map(|it| [format!("{it}.rs"), format!("{it}/mod.rs")]);
            outline.imports.push(Import::new(Lookup::Beside, paths));
        }
    }
}
