//! Python: imports, and whether anything runs at the top level.

use super::{Import, Lookup, Outline};
use crate::program::source::syntax::{field, nodes};
use tree_sitter::Node;

/// Stands among a file's words, where no identifier can.
pub const RELATIVE_IMPORT: &str = ".";
/// Standard modules that people also call their own files. Such a file in another folder is not meant.
const STANDARD: &str = "abc array ast bisect calendar code collections copy csv datetime decimal enum fractions \
    functools heapq io itertools json logging math numbers operator os parser pathlib platform queue random re \
    select statistics string struct sys test threading time token turtle types typing unittest";

pub fn fill(outline: &mut Outline, root: Node, text: &str) {
    let is_body = |node: &Node| {
        ["function_definition", "class_definition", "decorator", "lambda"].contains(&node.kind())
    };
    outline.starts = root.has_error()
        || nodes(root, |node| !is_body(node)).any(|node| ["call", "print_statement"].contains(&node.kind()));
    for node in nodes(root, |_| true) {
        let names = || {
            let name_of = |it: Node| field(it, "name", text).unwrap_or(&text[it.byte_range()]);
            Vec::from_iter(node.children_by_field_name("name", &mut node.walk()).map(name_of))
        };
        match node.kind() {
            "import_statement" => names().into_iter().for_each(|module| add_module(outline, module)),
            "import_from_statement" => {
                let module = field(node, "module_name", text).unwrap_or_default();
                add_module(outline, module);
                let dot = if module.ends_with('.') { "" } else { "." };
                names().into_iter().for_each(|name| add_module(outline, &format!("{module}{dot}{name}")));
            }
            "assert_statement" => drop(outline.words.insert("assert".into())),
            _ => {}
        }
    }
}

/// Adds the module, and each package above it.
fn add_module(outline: &mut Outline, module: &str) {
    let parts = Vec::from_iter(module.split('.').filter(|part| !part.is_empty()));
    let dots = module.len() - module.trim_start_matches('.').len();
    let top = parts.first().copied().unwrap_or_default();
    outline.uses_test_framework |= dots == 0 && ["unittest", "pytest"].contains(&top);
    outline.words.extend((dots > 0).then(|| RELATIVE_IMPORT.into()));
    let is_standard = STANDARD.split_whitespace().any(|known| known == top);
    let lookup = if dots > 0 || is_standard { Lookup::Beside } else { Lookup::SearchPath };
    for depth in 1..=parts.len() {
        let path = "../".repeat(dots.saturating_sub(1)) + &parts[..depth].join("/");
        outline.imports.push(Import::new(lookup, [format!("{path}/__init__.py"), format!("{path}.py")]));
    }
}
