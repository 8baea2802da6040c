//! Goes once through one file's syntax tree, and notes what it uses and declares. No step looks further than a few
//! nodes away, so the time is in proportion to the text.

use super::reach::{ALWAYS, Entry, LOOSE, MAIN, OWN_TESTS};
use super::{Syntax, Use, UseKind};
use crate::program::source::syntax::{Grammar, field};
use crate::program::usage::Place;
use crate::program::usage::item::{Name, UNKNOWN};
use std::rc::Rc;
use tree_sitter::{Node, Tree};

pub const LOOP_WORDS: [&str; 4] = ["for", "while", "do", "loop"];
const FUNCTIONS: &str = "function_definition function_item function_declaration method_declaration constructor_declaration \
    method_definition arrow_function function_expression generator_function_declaration";
const TYPES: &str = "class_definition class_declaration class_specifier struct_specifier struct_item enum_item type_item \
    interface_declaration record_declaration enum_declaration trait_item mod_item namespace_definition alias_declaration";
const CALLS: &str = "call call_expression method_invocation macro_invocation new_expression";
const IMPORTS: &str =
    "import_statement import_from_statement import_declaration preproc_include use_declaration";
const VALUE_HOLDERS: &str =
    "argument_list arguments assignment assignment_expression variable_declarator keyword_argument";
const BINDING_FIELDS: &str = "name declarator left pattern alias parameter key property";
const LOOSE_STATEMENTS: &str =
    "for_statement for_in_statement while_statement do_statement if_statement try_statement with_statement";
/// Of a name, and of the steps from a definition to its name.
const MAX_PARTS: usize = 8;
const MAX_NAME_BYTES: usize = 200;

fn is_among(kinds: &str, word: &str) -> bool {
    kinds.split_ascii_whitespace().any(|kind| kind == word)
}

pub struct Reader<'a> {
    pub syntax: &'a mut Syntax,
    pub grammar: Grammar,
    pub file: &'a str,
    pub text: &'a str,
    /// The author's line for a row of `text`. There is none for a row that is not compiled, or is a library's macro.
    pub line_at: &'a dyn Fn(usize) -> Option<usize>,
    pub entry: Entry<'a>,
}

/// A node, with what the tree could only give by a search from its root.
#[derive(Clone)]
struct Visit<'t> {
    node: Node<'t>,
    parent: Node<'t>,
    field: &'t str,
    previous: Option<Node<'t>>,
    /// The class that it is in, or else empty.
    class: &'t str,
    /// The function that it is in, as the call graph knows it.
    function: Option<Rc<str>>,
    /// The outermost plain function that it is in.
    holder: Rc<str>,
}

impl<'a> Reader<'a> {
    pub fn read(&mut self, tree: &'a Tree) {
        let root = tree.root_node();
        let mut pending = vec![Visit {
            node: root,
            parent: root,
            field: "",
            previous: None,
            class: "",
            function: None,
            holder: ALWAYS.into(),
        }];
        while let Some(mut visit) = pending.pop() {
            self.note(&mut visit);
            let (first_child, mut cursor, mut previous) = (pending.len(), visit.node.walk(), None);
            let mut has_child = cursor.goto_first_child();
            while has_child {
                let (node, field) = (cursor.node(), cursor.field_name().unwrap_or_default());
                pending.push(Visit { node, parent: visit.node, field, previous, ..visit.clone() });
                (previous, has_child) = (Some(node), cursor.goto_next_sibling());
            }
            pending[first_child..].reverse();
        }
    }

    fn note(&mut self, visit: &mut Visit<'a>) {
        self.note_holder(visit);
        let (node, kind) = (visit.node, visit.node.kind());
        if !node.is_named() {
            return self.note_keyword(visit);
        }
        match kind {
            _ if is_among(FUNCTIONS, kind) => self.note_function(visit),
            _ if is_among(TYPES, kind)
                && (node.child_by_field_name("body").is_some() || !kind.ends_with("specifier")) =>
            {
                visit.class = self.name_in(node, "name");
                self.syntax.types.extend(self.place(node).map(|_| visit.class.into()));
            }
            _ if is_among(CALLS, kind) => self.note_call(visit),
            _ if is_among(IMPORTS, kind) => self.note_import(visit),
            "preproc_def" | "preproc_function_def" => {
                self.syntax.functions.extend([self.name_in(node, "name").into()])
            }
            "type_identifier" if visit.field == "declarator" => {
                self.syntax.types.extend([self.text_of(node).into()])
            }
            "type_identifier" => self.add(UseKind::Type, node, self.text_of(node)),
            "primitive_type" => self.add(UseKind::Construct, node, self.text_of(node)),
            "token_tree" => self.note_macro_arguments(visit),
            _ if kind.contains("identifier") && node.child_count() == 0 => self.note_identifier(visit),
            _ => {}
        }
        if kind.ends_with("_comprehension") || kind == "generator_expression" {
            self.add(UseKind::Construct, node, "comprehension");
        } else if is_among("lambda_expression arrow_function closure_expression", kind) {
            self.add(UseKind::Construct, node, "lambda");
        }
    }

    /// A name's text. Anything longer is no name.
    fn text_of(&self, node: Node) -> &'a str {
        Some(&self.text[node.byte_range()]).filter(|text| text.len() <= MAX_NAME_BYTES).unwrap_or(UNKNOWN)
    }

    fn name_in(&self, node: Node, field: &str) -> &'a str {
        node.child_by_field_name(field).map_or("", |child| self.text_of(child))
    }

    fn place(&self, node: Node) -> Option<Place> {
        Some(Place { file: self.file.into(), line: (self.line_at)(node.start_position().row)? })
    }

    fn add(&mut self, kind: UseKind, node: Node, name: &str) {
        self.syntax.uses.extend(self.place(node).map(|place| Use {
            kind,
            name: name.to_owned().into(),
            place,
        }));
    }

    fn mention(&mut self, visit: &Visit, word: &str) {
        if let Some(place) = self.place(visit.node) {
            self.syntax.mentions.add(&visit.holder, word, place);
        }
    }

    fn note_keyword(&mut self, visit: &Visit) {
        let (node, parent, word) = (visit.node, visit.parent, visit.node.kind());
        if word.bytes().all(|letter| letter.is_ascii_lowercase())
            && !node.is_missing()
            && parent.kind() != "impl_item"
        {
            self.add(UseKind::Construct, node, word);
            self.mention(visit, word);
            if LOOP_WORDS.contains(&word) {
                self.add(UseKind::Construct, node, "loop");
            }
        }
    }

    fn function_name(&self, &Visit { node, parent, .. }: &Visit<'a>) -> &'a str {
        let inner = |outer: &Node<'a>| {
            outer
                .child_by_field_name("declarator")
                .or(outer.named_child(0).filter(|_| outer.kind() == "reference_declarator"))
        };
        let declared = node
            .child_by_field_name("declarator")
            .and_then(|first| std::iter::successors(Some(first), inner).take(MAX_PARTS).last());
        let assigned_to =
            ["name", "key", "left", "property"].iter().find_map(|field| parent.child_by_field_name(field));
        let assigned_to =
            assigned_to.filter(|_| node.kind() == "arrow_function" || node.kind() == "function_expression");
        let named = node.child_by_field_name("name").or(declared).or(assigned_to);
        named.and_then(|name| self.text_of(name).rsplit([':', '.']).next()).unwrap_or_default()
    }

    fn note_function(&mut self, visit: &mut Visit<'a>) {
        let name = self.function_name(visit);
        if name.is_empty() || self.place(visit.node).is_none() {
            return;
        }
        let is_method = visit.function.is_none() && !visit.class.is_empty();
        let id = format!("{}.{name}", if is_method { visit.class } else { "" });
        let modifiers = visit.node.child(0).filter(|first| first.kind() == "modifiers");
        let is_plain = match self.grammar {
            Grammar::Java => modifiers.is_some_and(|words| self.text_of(words).contains("static")),
            Grammar::Rust => visit.parent.kind() == "source_file",
            _ => {
                visit.class.is_empty()
                    && !name.starts_with("operator")
                    && !self
                        .name_in(visit.node, "declarator")
                        .split('(')
                        .next()
                        .is_some_and(|head| head.contains("::"))
            }
        };
        if is_plain && visit.function.is_none() && *visit.holder == *ALWAYS {
            visit.holder = name.into();
        }
        self.syntax.functions.insert(name.into());
        self.syntax.calls.add(&format!("{UNKNOWN}{name}"), &id, false, None);
        visit.function = Some(id.into());
    }

    /// The last parts of a callee's name, with `UNKNOWN` for whatever is no name.
    fn parts_of(&self, mut node: Node<'a>) -> Vec<&'a str> {
        let mut parts = Vec::new();
        for _ in 0..MAX_PARTS {
            let child = |fields: &[&str]| fields.iter().find_map(|field| node.child_by_field_name(field));
            let inner = match node.kind() {
                "parenthesized_expression" => node.named_child(0),
                "generic_function" | "template_function" => child(&["function", "name"]),
                kind if is_among(CALLS, kind) => break,
                _ => None,
            };
            match (
                inner,
                child(&["attribute", "field", "property", "name"]),
                child(&["object", "argument", "value", "scope", "path"]),
            ) {
                (Some(inner), ..) => node = inner,
                (_, Some(last), owner) => {
                    parts.extend(self.text_of(last).split('<').next().unwrap_or_default().rsplit("::"));
                    let Some(owner) = owner else { return parts.into_iter().rev().collect() };
                    node = owner;
                }
                _ => break,
            }
        }
        parts.push(if node.named_child_count() == 0 { self.text_of(node) } else { UNKNOWN });
        parts.into_iter().rev().collect()
    }

    fn note_call(&mut self, visit: &Visit<'a>) {
        let node = visit.node;
        let Some(callee) = ["function", "name", "macro", "constructor"]
            .iter()
            .find_map(|field| node.child_by_field_name(field))
        else {
            return;
        };
        let parts = Vec::from_iter(
            node.child_by_field_name("object")
                .into_iter()
                .chain([callee])
                .flat_map(|part| self.parts_of(part)),
        );
        if parts == ["require"]
            && let Some(module) = node.child_by_field_name("arguments").and_then(|list| list.named_child(0))
        {
            self.add_import(node, self.text_of(module));
        }
        self.add_call(visit, callee, &parts);
    }

    fn add_call(&mut self, visit: &Visit, node: Node, parts: &[&str]) {
        let (Some(place), Some((name, receiver))) = (self.place(node), parts.split_last()) else { return };
        if let Some(caller) = &visit.function {
            // In the other languages, which function a call means hangs on types.
            let is_script = matches!(self.grammar, Grammar::Python | Grammar::JavaScript);
            let (callee, is_sure) = match receiver {
                [] if is_script => (format!(".{name}"), true),
                ["this" | "self"]
                    if is_script
                        && caller.starts_with(visit.class)
                        && caller.ends_with(&format!(".{name}")) =>
                {
                    (caller.to_string(), true)
                }
                _ => (format!("{UNKNOWN}{name}"), false),
            };
            self.syntax.calls.add(caller, &callee, is_sure, Some(place.clone()));
        }
        self.syntax.uses.push(Use {
            kind: UseKind::Call,
            name: Name(parts.iter().map(|&part| part.into()).collect()),
            place,
        });
    }

    /// The arguments of a Rust macro are only tokens.
    fn note_macro_arguments(&mut self, visit: &Visit<'a>) {
        let Some(name) =
            visit.previous.filter(|name| name.kind() == "identifier" && visit.parent.kind() == "token_tree")
        else {
            return;
        };
        if self.text[visit.node.byte_range()].starts_with('(') {
            let has_owner = self.text[..name.start_byte()].ends_with(['.', ':']);
            self.add_call(visit, name, &[UNKNOWN, self.text_of(name)][usize::from(!has_owner)..]);
        }
    }

    fn note_import(&mut self, visit: &Visit) {
        let node = visit.node;
        let whole = ["module_name", "path", "source", "argument"]
            .iter()
            .find_map(|field| node.child_by_field_name(field));
        let Some(whole) = whole.or(node.named_child(0)).map(|whole| &self.text[whole.byte_range()]) else {
            return;
        };
        // As in `use std::collections::{HashMap, HashSet}`.
        let (stem, names) =
            whole.split_once('{').filter(|(stem, _)| stem.len() <= MAX_NAME_BYTES).unwrap_or(("", whole));
        for name in names.split(',').filter_map(|name| name.split(" as ").next()) {
            self.add_import(node, &format!("{stem}{}", name.trim_matches([' ', '\n', '{', '}'])));
        }
    }

    fn add_import(&mut self, node: Node, written: &str) {
        let module = written.trim_matches(['<', '>', '"', '\'']);
        if !module.starts_with('.') {
            self.add(UseKind::Import, node, module.trim_start_matches("node:"));
        }
    }

    fn note_identifier(&mut self, visit: &Visit) {
        let (name, holder) = (self.text_of(visit.node), visit.parent.kind());
        let Some(place) = self.place(visit.node) else { return };
        // A prototype, or the name that a function is assigned to, is no way to the function.
        let is_declared_name =
            holder == "function_declarator" || holder == "variable_declarator" && visit.field == "name";
        self.mention(visit, if is_declared_name { "" } else { name });
        let is_path = ["binary", "scoped", "qualified", "template", "invocation", "member", "import"]
            .iter()
            .any(|word| holder.contains(word));
        let is_declaration = ["pattern", "parameter", "declarat"].iter().any(|word| holder.contains(word));
        if is_among(BINDING_FIELDS, visit.field) && !is_path
            || is_declaration && !is_among("value argument", visit.field)
        {
            self.syntax.variables.insert(name.into());
        } else if is_among(VALUE_HOLDERS, holder) {
            self.add(UseKind::Value, visit.node, name);
            if let Some(caller) = &visit.function {
                self.syntax.calls.add(caller, &format!(".{name}"), false, Some(place));
            }
        }
    }

    fn note_holder(&mut self, visit: &mut Visit<'a>) {
        let (node, kind) = (visit.node, visit.node.kind());
        let is_top = is_among("module program", visit.parent.kind()) && self.grammar != Grammar::Java;
        let is_start_guard = || {
            field(node, "condition", self.text)
                .is_some_and(|test| test.contains("__main__") || test.contains("require.main"))
        };
        let is_call = || {
            kind == "expression_statement"
                && node.named_child(0).is_some_and(|child| is_among(CALLS, child.kind()))
        };
        let attribute = visit.previous.filter(|previous| previous.kind() == "attribute_item");
        let is_function_problem = matches!(self.entry, Entry::Function(_));
        if attribute.is_some_and(|attribute| is_among("#[cfg(test)] #[test]", self.text_of(attribute))) {
            visit.holder = OWN_TESTS.into();
        } else if is_function_problem && is_top && is_start_guard() {
            visit.holder = MAIN.into();
        } else if is_function_problem && is_top && (is_among(LOOSE_STATEMENTS, kind) || is_call()) {
            visit.holder = LOOSE.into();
        }
    }
}
