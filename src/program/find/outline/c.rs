//! C and C++: includes, and the symbols that the linker sees.

use super::{Definition, Import, Lookup, Outline};
use crate::program::source::syntax::{field, nodes, outer_nodes};
use tree_sitter::Node;

const TEST_HEADERS: &str =
    "gtest gmock catch catch2 catch_amalgamated doctest cunit unity criterion cmocka acutest munit";
/// Definitions in these are at the top level.
const CONTAINERS: &str = "translation_unit namespace_definition linkage_specification declaration_list ERROR \
    preproc_if preproc_ifdef preproc_else preproc_elif";

pub fn fill(outline: &mut Outline, root: Node, text: &str) {
    let is_disabled = |node: &Node| {
        node.kind() == "preproc_if"
            && field(*node, "condition", text) == Some("0")
            && node.child_by_field_name("alternative").is_none()
    };
    let is_container = |node: &Node| CONTAINERS.split_whitespace().any(|kind| kind == node.kind());
    for node in nodes(root, |node| !is_disabled(node)).filter(|node| node.kind() == "preproc_include") {
        add_include(outline, field(node, "path", text).unwrap_or_default());
    }
    for node in outer_nodes(root, |node| is_container(node) && !is_disabled(node)) {
        match node.kind() {
            "function_definition" => add_function(outline, node, text),
            "declaration" => add_variables(outline, node, text),
            _ => {}
        }
    }
    // Macros and mistakes can hide the definition from the grammar.
    outline.starts |= root.has_error() && has_main_token(root, text);
    outline.uses.clone_from(&outline.words);
}

fn add_include(outline: &mut Outline, written: &str) {
    let path = written.trim_matches(['"', '<', '>']);
    let first_word = path.split(['/', '.']).next().unwrap_or_default().to_lowercase();
    outline.uses_test_framework |=
        TEST_HEADERS.split(' ').any(|known| known == first_word) || path.starts_with("boost/test/");
    let lookup = if written.starts_with('<') { Lookup::SearchPath } else { Lookup::BesideThenSearchPath };
    outline.imports.push(Import::new(lookup, [path.to_owned()]));
    if let Some((stem, _)) = path.rsplit_once('.').filter(|_| lookup != Lookup::SearchPath) {
        outline.likely_neighbours.extend(["c", "cpp", "cc"].map(|extension| format!("{stem}.{extension}")));
    }
}

fn has_storage(node: Node, text: &str, classes: &[&str]) -> bool {
    let mut cursor = node.walk();
    let mut specifiers = node.children(&mut cursor).filter(|it| it.kind() == "storage_class_specifier");
    specifiers.any(|specifier| classes.contains(&&text[specifier.byte_range()]))
}

fn add_function(outline: &mut Outline, node: Node, text: &str) {
    let Some(declarator) = node.child_by_field_name("declarator") else { return };
    let Some(function) = nodes(declarator, |_| true).find(|it| it.kind() == "function_declarator") else {
        return;
    };
    let name = field(function, "declarator", text).unwrap_or_default();
    let ancestors = || std::iter::successors(node.parent(), Node::parent);
    let namespaces = ancestors().filter(|it| it.kind() == "namespace_definition");
    let namespaces: Vec<_> = namespaces.map(|it| field(it, "name", text)).collect();
    if name == "main" && namespaces.is_empty() {
        outline.starts = true;
        outline.stands_alone |= !ancestors().any(|it| it.kind().starts_with("preproc"));
    } else if !has_storage(node, text, &["static", "inline"]) && !namespaces.contains(&None) {
        let parameters = nodes(function, |_| true).filter(|it| it.kind() == "parameter_declaration");
        let types: Vec<_> =
            parameters.filter_map(|it| field(it, "type", text)).filter(|it| *it != "void").collect();
        let is_conditional = ancestors().any(|it| it.kind().starts_with("preproc"));
        let signature = if is_conditional { String::new() } else { format!("{namespaces:?}{name}{types:?}") };
        outline.defines.push(Definition { name: last_part(name), signature });
    }
}

fn add_variables(outline: &mut Outline, node: Node, text: &str) {
    if has_storage(node, text, &["static", "extern"]) {
        return;
    }
    for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
        let mut parts = nodes(declarator, |_| true);
        let name = parts.find(|it| ["identifier", "function_declarator"].contains(&it.kind()));
        let name = name.filter(|it| it.kind() == "identifier").map(|it| last_part(&text[it.byte_range()]));
        outline.defines.extend(name.map(|name| Definition { name, signature: String::new() }));
    }
}

fn last_part(name: &str) -> String {
    name.rsplit([':', '~']).next().unwrap_or(name).trim().into()
}

fn has_main_token(root: Node, text: &str) -> bool {
    let leaves = nodes(root, |_| true).filter(|node| node.child_count() == 0 && node.kind() != "comment");
    let tokens: Vec<&str> = leaves.map(|leaf| &text[leaf.byte_range()]).collect();
    tokens.windows(3).any(|three| three[1..] == ["main", "("] && !["::", ".", "->"].contains(&three[0]))
}
