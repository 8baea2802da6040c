//! JavaScript: `require` and `import`, and whether anything runs at the top level.

use super::{Import, Lookup, Outline};
use crate::program::source::syntax::{field, nodes};
use tree_sitter::Node;

const TEST_MODULES: [&str; 6] = ["node:test", "@jest/globals", "mocha", "chai", "vitest", "ava"];
const TEST_CALLS: [&str; 2] = ["describe", "it"];

pub fn fill(outline: &mut Outline, root: Node, text: &str) {
    let is_body = |node: &Node| {
        node.kind().contains("function") || ["class_body", "method_definition"].contains(&node.kind())
    };
    let callee = |node: Node| field(node, "function", text).filter(|_| node.kind() == "call_expression");
    let run_at_once = Vec::from_iter(nodes(root, |node| !is_body(node)).filter_map(callee));
    outline.starts = root.has_error() || run_at_once.iter().any(|callee| *callee != "require");
    outline.uses_test_framework = run_at_once.iter().any(|callee| TEST_CALLS.contains(callee))
        || run_at_once.contains(&"test") && outline.words.contains("expect");
    for node in nodes(root, |_| true) {
        let argument =
            field(node, "arguments", text).filter(|_| matches!(callee(node), Some("require" | "import")));
        let Some(written) = argument.or(field(node, "source", text)) else { continue };
        let path = written.trim_matches(['(', ')', '"', '\'', '`', ' ']);
        outline.uses_test_framework |= TEST_MODULES.contains(&path);
        if path.starts_with('.') {
            let endings = ["", ".js", ".cjs", ".json", "/index.js"];
            outline
                .imports
                .push(Import::new(Lookup::Beside, endings.map(|ending| format!("{path}{ending}"))));
        }
    }
}
