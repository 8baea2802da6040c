//! Reads the imports that one node of a syntax tree makes.

use super::grammar::{field, name_of};
use super::{Import, ImportForm, Position};
use tree_sitter::Node;

const MAX_PATH_BYTES: usize = 4096;

pub fn read<'a>(node: Node, text: &'a str, position: Position) -> Vec<Import<'a>> {
    let import = |form: ImportForm, written: &str| {
        let path = written[..written.floor_char_boundary(MAX_PATH_BYTES)]
            .trim_matches(['<', '>', '"', '\'', '`', ' '])
            .into();
        Import { form, path, names: Vec::new(), position }
    };
    let module =
        |written: Option<&str>| Vec::from_iter(written.map(|written| import(ImportForm::Module, written)));
    let python_names = || {
        let unaliased = |name: Node| name_of(name.child_by_field_name("name").unwrap_or(name), text);
        Vec::from_iter(node.children_by_field_name("name", &mut node.walk()).map(unaliased))
    };
    let (whole, own) = (&text[node.byte_range()], |name| field(node, name, text));
    match node.kind() {
        "preproc_include" if let Some(path) = own("path") => {
            vec![import(
                if path.starts_with('<') { ImportForm::SystemHeader } else { ImportForm::Module },
                path,
            )]
        }
        "import_statement" | "export_statement" if own("source").is_some() => module(own("source")),
        "import_statement" => {
            python_names().into_iter().map(|name| import(ImportForm::Module, name)).collect()
        }
        "import_from_statement" if let Some(path) = own("module_name") => {
            vec![Import { names: python_names(), ..import(ImportForm::Module, path) }]
        }
        "import_declaration" => module(node.named_child(0).map(|path| &text[path.byte_range()])),
        "call_expression" if matches!(own("function"), Some("require" | "import")) => {
            let argument =
                node.child_by_field_name("arguments").and_then(|arguments| arguments.named_child(0));
            module(argument.map(|argument| &text[argument.byte_range()]))
        }
        // As in `use std::collections::{HashMap, HashSet}`.
        "use_declaration" if let Some(paths) = own("argument") => {
            let (stem, names) =
                paths.split_once('{').filter(|(stem, _)| stem.len() <= MAX_PATH_BYTES).unwrap_or(("", paths));
            let names = names.split(',').filter_map(|name| name.split(" as ").next());
            names
                .map(|name| {
                    import(ImportForm::Module, &format!("{stem}{}", name.trim_matches([' ', '\n', '{', '}'])))
                })
                .collect()
        }
        "mod_item" if let (Some(name), None) = (own("name"), own("body")) => {
            vec![import(ImportForm::ChildModule, name)]
        }
        "attribute" | "macro_invocation"
            if own("macro") == Some("include")
                || whole.starts_with("path") && own("attribute").is_none() && own("macro").is_none() =>
        {
            Vec::from_iter(whole.split('"').nth(1).map(|path| import(ImportForm::File, path)))
        }
        _ => Vec::new(),
    }
}
