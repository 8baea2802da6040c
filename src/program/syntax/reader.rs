//! Builds a `Syntax` in one pass over a syntax tree. No step looks further than a few nodes away, so the time
//! is linear in the length of the text.

use super::calls::{self, CALLS};
use super::grammar::{Grammar, field, is_among, name_of};
use super::{
    Condition, Definition, DefinitionKind, Position, Syntax, TopStatement, Word, WordRole, definitions,
    imports,
};
use tree_sitter::{Node, Tree};

const VALUE_HOLDERS: &str =
    "argument_list arguments assignment assignment_expression variable_declarator keyword_argument";
const BINDING_FIELDS: &str = "name declarator left pattern alias parameter key property";
const LOOSE_STATEMENTS: &str =
    "for_statement for_in_statement while_statement do_statement if_statement try_statement with_statement";
const CLOSURES: &str = "lambda_expression arrow_function closure_expression";
const CONDITIONS: &str = "preproc_if preproc_ifdef";

/// A node with its context, such as its parent, which tree-sitter could find only by searching from the root.
#[derive(Clone, Copy)]
struct Visit<'t> {
    node: Node<'t>,
    parent: Node<'t>,
    field: &'t str,
    previous: Option<Node<'t>>,
    is_in_import: bool,
    position: Position,
}

struct Reader<'a> {
    grammar: Grammar,
    text: &'a str,
    syntax: Syntax<'a>,
}

impl<'a> Syntax<'a> {
    /// Reads a source, or returns `None` if it cannot be parsed within the limits on size and time.
    pub fn read(grammar: Grammar, text: &'a str) -> Option<Syntax<'a>> {
        Some(Syntax::of_tree(grammar, &grammar.parse(text)?, text))
    }

    pub fn of_tree(grammar: Grammar, tree: &Tree, text: &'a str) -> Syntax<'a> {
        let (root, position) = (tree.root_node(), Position::default());
        let mut reader =
            Reader { grammar, text, syntax: Syntax { has_errors: root.has_error(), ..Syntax::default() } };
        let mut pending = vec![Visit {
            node: root,
            parent: root,
            field: "",
            previous: None,
            is_in_import: false,
            position,
        }];
        while let Some(mut visit) = pending.pop() {
            reader.note(&mut visit);
            let (first_child, mut cursor, mut previous) = (pending.len(), visit.node.walk(), None);
            let mut has_child = cursor.goto_first_child();
            while has_child {
                let (node, field) = (cursor.node(), cursor.field_name().unwrap_or_default());
                pending.push(Visit { node, parent: visit.node, field, previous, ..visit });
                (previous, has_child) = (Some(node), cursor.goto_next_sibling());
            }
            pending[first_child..].reverse();
        }
        reader.syntax
    }
}

impl<'a> Reader<'a> {
    /// Records the node's definitions, calls, imports and words. Also updates `visit` to the context that the
    /// node's children inherit.
    fn note(&mut self, visit: &mut Visit) {
        let (node, kind, text) = (visit.node, visit.node.kind(), self.text);
        visit.position.row = node.start_position().row;
        if !node.is_named() {
            let is_keyword = kind.bytes().all(|letter| letter.is_ascii_lowercase()) && !node.is_missing();
            // The `for` of `impl Trait for Type` is no loop.
            if is_keyword && visit.parent.kind() != "impl_item" {
                self.add_word(visit, WordRole::Keyword, name_of(node, text));
            }
            return;
        }
        self.note_surroundings(visit);
        let imported = imports::read(node, text, visit.position);
        visit.is_in_import |= kind == "import_declaration" || kind == "package_declaration";
        self.syntax.imports.extend(imported);
        self.syntax.calls.extend(calls::read(node, visit.parent, visit.previous, text, visit.position));
        self.note_definitions(visit);
        match kind {
            "package_declaration" => {
                self.syntax.package = node.named_child(0).map(|name| &text[name.byte_range()])
            }
            "type_identifier" if visit.field == "declarator" => {
                self.add_word(visit, WordRole::Other, name_of(node, text))
            }
            "type_identifier" => self.add_word(visit, WordRole::Type, name_of(node, text)),
            "primitive_type" => self.add_word(visit, WordRole::Construct, name_of(node, text)),
            _ if kind.contains("identifier") && node.child_count() == 0 => {
                self.add_word(visit, role_of_name(visit), name_of(node, text))
            }
            _ if kind.ends_with("_comprehension") || kind == "generator_expression" => {
                self.add_word(visit, WordRole::Construct, "comprehension")
            }
            _ if is_among(CLOSURES, kind) => self.add_word(visit, WordRole::Construct, "lambda"),
            _ => {}
        }
    }

    fn note_surroundings(&self, Visit { node, parent, previous, position, .. }: &mut Visit) {
        let (kind, condition) = (node.kind(), || field(*node, "condition", self.text).unwrap_or_default());
        let attribute = previous.filter(|previous| previous.kind() == "attribute_item");
        let is_call = || {
            kind == "expression_statement"
                && node.named_child(0).is_some_and(|child| is_among(CALLS, child.kind()))
        };
        if attribute.is_some_and(|attribute| is_among("#[cfg(test)] #[test]", name_of(attribute, self.text)))
        {
            position.statement = TopStatement::OwnTest;
        } else if is_among("module program", parent.kind()) && self.grammar != Grammar::Java {
            if condition().contains("__main__") || condition().contains("require.main") {
                position.statement = TopStatement::StartGuard;
            } else if is_among(LOOSE_STATEMENTS, kind) || is_call() {
                position.statement = TopStatement::Loose;
            }
        }
        if is_among(CONDITIONS, kind) {
            let is_disabled = condition() == "0" && node.child_by_field_name("alternative").is_none();
            position.condition =
                position.condition.max(if is_disabled { Condition::Never } else { Condition::Sometimes });
        }
        position.is_in_decorator |= kind == "decorator";
    }

    fn note_definitions(&mut self, visit: &mut Visit) {
        let (node, position) = (visit.node, visit.position);
        let is_in_class =
            self.syntax.owners(position).next().is_some_and(|owner| owner.kind == DefinitionKind::Type);
        for definition in
            definitions::read(self.grammar, node, visit.parent, visit.field, is_in_class, self.text)
        {
            let place = Some(self.syntax.definitions.len());
            match definition.kind {
                DefinitionKind::Variable if position.is_in_body => continue,
                DefinitionKind::Function => {
                    (visit.position.function, visit.position.outer_function) =
                        (place, position.outer_function.or(place));
                }
                DefinitionKind::Type | DefinitionKind::Implementation | DefinitionKind::Module => {
                    visit.position.owner = place
                }
                DefinitionKind::Macro | DefinitionKind::Variable => {}
            }
            self.syntax.definitions.push(Definition { position, range: node.byte_range(), ..definition });
        }
        visit.position.is_in_body |= definitions::has_body(node.kind());
    }

    fn add_word(&mut self, visit: &Visit, role: WordRole, text: &'a str) {
        let (start, end) = (visit.node.start_byte(), visit.node.end_byte());
        let after = self.text[end..].trim_start();
        let is_qualifier = !visit.is_in_import
            && (after.starts_with('.') || after.starts_with("::") || self.text[..start].ends_with('@'));
        self.syntax.words.push(Word { role, text, start, is_qualifier, position: visit.position });
    }
}

fn role_of_name(visit: &Visit) -> WordRole {
    let holder = visit.parent.kind();
    let has_any = |parts: &[&str]| parts.iter().any(|part| holder.contains(part));
    let is_path = has_any(&["binary", "scoped", "qualified", "template", "invocation", "member", "import"]);
    let is_declared =
        has_any(&["pattern", "parameter", "declarat"]) && !is_among("value argument", visit.field);
    if holder == "function_declarator" || holder == "variable_declarator" && visit.field == "name" {
        WordRole::Declaration
    } else if is_declared || is_among(BINDING_FIELDS, visit.field) && !is_path {
        WordRole::Binding
    } else if is_among(VALUE_HOLDERS, holder) {
        WordRole::Value
    } else {
        WordRole::Other
    }
}
