//! Goes through one file's syntax tree, and notes what it uses and defines.

use super::{Call, Function, Usage, Use, UseKind, normalised};
use crate::program::source::syntax::{Grammar, field, nodes};
use tree_sitter::Node;

const FUNCTIONS: &str = "function_definition function_item function_declaration method_declaration \
    method_definition arrow_function function_expression generator_function_declaration";
const TYPES: &str = "class_definition class_declaration class_specifier struct_specifier struct_item enum_item \
    interface_declaration record_declaration enum_declaration trait_item mod_item namespace_definition";
const CALLS: &str = "call call_expression method_invocation macro_invocation new_expression";
const IMPORTS: &str =
    "import_statement import_from_statement import_declaration preproc_include use_declaration";
const VALUE_HOLDERS: &str = "argument_list arguments assignment assignment_expression init_declarator \
    variable_declarator keyword_argument let_declaration";
const BINDING_FIELDS: [&str; 6] = ["name", "declarator", "left", "pattern", "alias", "parameter"];
const LOOP_WORDS: &str = "for while do loop";

fn is_among(kinds: &str, word: &str) -> bool {
    kinds.split_whitespace().any(|it| it == word)
}

struct Reader<'a> {
    usage: &'a mut Usage,
    file: &'a str,
    text: &'a str,
    /// The line of the macro whose body `text` is.
    macro_line: Option<usize>,
}

pub fn read(usage: &mut Usage, grammar: Grammar, file: &str, text: &str) {
    Reader { usage, file, text, macro_line: None }.read(grammar);
}

impl<'a> Reader<'a> {
    fn read(&mut self, grammar: Grammar) {
        let (text, Some(tree)) = (self.text, grammar.parse(self.text)) else { return };
        let is_switched_off = |node: &Node| {
            node.kind() == "preproc_if"
                && field(*node, "condition", text) == Some("0")
                && node.child_by_field_name("alternative").is_none()
        };
        // The functions that enclose a node, with where each ends.
        let mut enclosing: Vec<(usize, Function)> = Vec::new();
        for node in nodes(tree.root_node(), |node| !is_switched_off(node)) {
            enclosing.retain(|(end, _)| node.start_byte() < *end);
            match node.kind() {
                kind if !node.is_named() => self.note_keyword(node, kind),
                kind if is_among(FUNCTIONS, kind) => {
                    enclosing.extend(self.note_function(node).map(|it| (node.end_byte(), it)))
                }
                kind if is_among(TYPES, kind) && node.child_by_field_name("body").is_some() => {
                    self.usage.defined.extend(field(node, "name", text).map(Into::into));
                }
                kind if is_among(CALLS, kind) => self.note_call(node, enclosing.last().map(|(_, it)| it)),
                kind if is_among(IMPORTS, kind) => self.note_import(node),
                "type_definition" => {
                    self.usage.defined.extend(field(node, "declarator", text).map(Into::into))
                }
                "preproc_def" | "preproc_function_def" => self.note_macro(node, grammar),
                "method_reference" => self.add(UseKind::Call, node, self.text_of(node)),
                "type_identifier" => self.add(UseKind::Type, node, self.text_of(node)),
                "primitive_type" => self.add(UseKind::Construct, node, self.text_of(node)),
                "identifier" => self.note_identifier(node),
                _ => {}
            }
            if node.kind().ends_with("_comprehension") || node.kind() == "generator_expression" {
                self.add(UseKind::Construct, node, "comprehension");
            } else if is_among("lambda_expression arrow_function closure_expression", node.kind()) {
                self.add(UseKind::Construct, node, "lambda");
            }
        }
    }

    fn text_of(&self, node: Node) -> &'a str {
        &self.text[node.byte_range()]
    }

    fn line(&self, node: Node) -> usize {
        self.macro_line.unwrap_or(node.start_position().row + 1)
    }

    fn place(&self, node: Node) -> String {
        format!("{}:{}", self.file, self.line(node))
    }

    fn add(&mut self, kind: UseKind, node: Node, name: &str) {
        self.usage.uses.push(Use { kind, name: normalised(name), place: self.place(node) });
    }

    fn note_keyword(&mut self, node: Node, word: &str) {
        let is_keyword = word.chars().all(|it| it.is_ascii_lowercase()) && !node.is_missing();
        if is_keyword && (word != "for" || node.parent().is_some_and(|it| it.kind() != "impl_item")) {
            self.add(UseKind::Construct, node, word);
            if is_among(LOOP_WORDS, word) {
                self.add(UseKind::Construct, node, "loop");
            }
        }
    }

    fn note_function(&mut self, node: Node) -> Option<Function> {
        let declarators = || std::iter::successors(Some(node), |it| it.child_by_field_name("declarator"));
        let assigned_to = node.parent().filter(|it| it.kind() == "variable_declarator");
        let named =
            [Some(node), assigned_to].into_iter().flatten().find_map(|it| it.child_by_field_name("name"));
        let full = self
            .text_of(named.or(declarators().skip(1).last())?)
            .split('(')
            .next()?
            .trim_start_matches(['&', ' ']);
        let name = full.rsplit("::").next()?.to_owned();
        let parameters = declarators().find_map(|it| it.child_by_field_name("parameters"));
        let count = parameters
            .map_or(usize::from(node.child_by_field_name("parameter").is_some()), |it| self.count_in(it));
        let owners = std::iter::successors(node.parent(), Node::parent).take(3);
        if full.contains("::")
            || owners.into_iter().any(|it| is_among(TYPES, it.kind()) || it.kind() == "impl_item")
        {
            self.usage.methods.insert(name.clone());
        }
        self.usage.defined.insert(name.clone());
        Some((name, count))
    }

    /// Of parameters or arguments.
    fn count_in(&self, list: Node) -> usize {
        let counts = |it: &Node| {
            !it.is_extra() && it.kind() != "self_parameter" && !is_among("self void", self.text_of(*it))
        };
        list.named_children(&mut list.walk()).filter(counts).count()
    }

    fn note_call(&mut self, node: Node, caller: Option<&Function>) {
        let Some(callee) =
            ["function", "name", "macro", "constructor"].iter().find_map(|it| node.child_by_field_name(it))
        else {
            return;
        };
        let start = node.child_by_field_name("object").unwrap_or(callee).start_byte();
        let name = dotted(&self.text[start..callee.end_byte()]);
        let arguments = node.child_by_field_name("arguments");
        if let Some(module) = arguments
            .and_then(|it| it.named_child(0))
            .filter(|_| is_among("require __import__ importlib.import_module", &name))
        {
            self.add(UseKind::Import, node, self.text_of(module));
        }
        self.add(UseKind::Call, callee, &name);
        let (receiver, simple) = name.rsplit_once('.').unwrap_or(("self", &name));
        if let Some(caller) = caller.cloned() {
            let callee = (simple.into(), arguments.map_or(0, |it| self.count_in(it)));
            self.usage.calls.push(Call {
                caller,
                callee,
                is_sure: is_among("self this Self", receiver),
                place: self.place(node),
            });
        }
    }

    fn note_import(&mut self, node: Node) {
        let module = field(node, "module_name", self.text).map_or(String::new(), |it| format!("{it}."));
        let named = Vec::from_iter(node.children_by_field_name("name", &mut node.walk()));
        for imported in &named {
            let name = field(*imported, "name", self.text).unwrap_or(self.text_of(*imported));
            self.add(UseKind::Import, node, &format!("{module}{name}"));
            self.usage.aliases.insert(
                field(*imported, "alias", self.text).unwrap_or(name).into(),
                format!("{module}{name}"),
            );
        }
        let whole =
            ["module_name", "path", "source", "argument"].iter().find_map(|it| node.child_by_field_name(it));
        if let Some(whole) = whole.or(node.named_child(0)).filter(|_| named.is_empty()) {
            // As in `use std::collections::{HashMap, HashSet}`.
            let (stem, names) = self.text_of(whole).split_once('{').unwrap_or(("", self.text_of(whole)));
            for name in names.split(',') {
                self.add(
                    UseKind::Import,
                    node,
                    &format!("{stem}{}", name.trim_matches([' ', '\n', '{', '}'])),
                );
            }
        }
    }

    fn note_macro(&mut self, node: Node, grammar: Grammar) {
        self.usage.defined.extend(field(node, "name", self.text).map(Into::into));
        let Some(body) = field(node, "value", self.text).filter(|_| self.macro_line.is_none()) else {
            return;
        };
        let parameters = field(node, "parameters", self.text).unwrap_or_default();
        self.usage.variables.extend(parameters.split(['(', ',', ')']).map(|it| it.trim().into()));
        let is_one_name = body.trim().chars().all(|it| it.is_alphanumeric() || it == '_');
        let text = if is_one_name {
            format!("void grade_macro() {{ grade_value = {body}; }}")
        } else {
            format!("void grade_macro() {{ {body}\n; }}")
        };
        let macro_line = Some(self.line(node));
        Reader { usage: self.usage, file: self.file, text: &text, macro_line }.read(grammar);
    }

    fn note_identifier(&mut self, node: Node) {
        let (name, Some(parent)) = (self.text_of(node), node.parent()) else { return };
        let binds = BINDING_FIELDS
            .iter()
            .any(|it| parent.child_by_field_name(it) == Some(node) && !parent.kind().starts_with("binary"));
        if parent.kind() == "token_tree" {
            // The arguments of a Rust macro are only tokens.
            if node.next_sibling().is_some_and(|next| self.text_of(next).starts_with('(')) {
                let is_method = node.prev_sibling().is_some_and(|it| self.text_of(it) == ".");
                self.add(UseKind::Call, node, &if is_method { format!("_.{name}") } else { name.into() });
            }
        } else if binds
            || ["pattern", "parameter", "declarat"].iter().any(|it| parent.kind().contains(it))
                && parent.child_by_field_name("value") != Some(node)
        {
            self.usage.variables.insert(name.into());
        } else if is_among(VALUE_HOLDERS, parent.kind()) {
            self.add(UseKind::Value, node, name);
        }
    }
}

/// A callee with a dot between its parts, and with nothing that stands in brackets.
fn dotted(callee: &str) -> String {
    let (mut depth, mut kept) = (0_usize, String::new());
    for letter in callee.replace("->", ".").replace("::<", "<").replace("::", ".").chars() {
        match letter {
            '(' | '[' | '<' | '{' => depth += 1,
            ')' | ']' | '>' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && !letter.is_whitespace() => kept.push(letter),
            _ => {}
        }
    }
    kept
}
