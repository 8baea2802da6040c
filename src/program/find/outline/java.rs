//! Java: the types that a file declares and names.

use super::{Definition, Outline};
use crate::program::source::syntax::{field, nodes};
use std::collections::BTreeSet;
use tree_sitter::Node;

const DECLARATIONS: [&str; 5] = [
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];
const TEST_PACKAGES: [&str; 3] = ["org.junit", "junit.", "org.testng"];

pub fn fill(outline: &mut Outline, root: Node, text: &str) {
    let (mut package, mut folders, mut not_wanted) = ("", vec![String::new()], BTreeSet::new());
    for node in nodes(root, |_| true) {
        let name = field(node, "name", text).unwrap_or_default();
        let first_child = node.named_child(0);
        let first_text = first_child.map_or("", |child| &text[child.byte_range()]);
        match node.kind() {
            "package_declaration" => package = first_text,
            "import_declaration" if first_text.starts_with("java.") || first_text.starts_with("javax.") => {
                not_wanted.extend(first_text.rsplit('.').next());
            }
            "import_declaration" => {
                outline.uses_test_framework |= TEST_PACKAGES.iter().any(|it| first_text.starts_with(it));
                let (types, packages): (Vec<_>, Vec<_>) =
                    first_text.split('.').partition(|part| part.starts_with(char::is_uppercase));
                outline.uses.extend(types.into_iter().map(String::from));
                folders.push(packages.join("/") + "/");
            }
            "method_declaration" => outline.starts |= name == "main",
            "type_identifier" => drop(outline.uses.insert(text[node.byte_range()].into())),
            // As in `Calc.add(1, 2)`.
            "method_invocation" | "field_access" | "method_reference" | "marker_annotation"
            | "annotation" => {
                let is_qualified =
                    node.kind() != "method_invocation" || node.child_by_field_name("object").is_some();
                let is_dotted_name = first_text.chars().all(|it| it.is_alphanumeric() || "._$".contains(it));
                outline.uses.extend(
                    first_text.rsplit('.').next().filter(|_| is_qualified && is_dotted_name).map(Into::into),
                );
            }
            kind if DECLARATIONS.contains(&kind) => {
                not_wanted.insert(name);
                if root.child_with_descendant(node) == Some(node) {
                    outline
                        .defines
                        .push(Definition { name: name.into(), signature: format!("{package}.{name}") });
                }
            }
            _ => {}
        }
    }
    outline.starts |= root.has_error() && outline.words.contains("main");
    outline.uses.retain(|name| !not_wanted.contains(name.as_str()));
    outline.likely_neighbours = folders
        .iter()
        .flat_map(|folder| outline.uses.iter().map(move |name| format!("{folder}{name}.java")))
        .collect();
}
