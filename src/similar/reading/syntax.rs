//! Reads statements from a syntax tree. Every counting loop becomes the same `while` loop, and types,
//! imports and the heads of functions are left out.

use super::as_written;
use super::statements::{Role, Statements};
use crate::program::{Grammar, nodes};
use tree_sitter::Node;

/// Nodes nested deeper than this are read as plain tokens, so that no source can overflow the stack.
const MAX_DEPTH: usize = 150;

struct Reader<'a, 's> {
    text: &'a str,
    out: &'s mut Statements<'a>,
    depth: usize,
    /// Set inside code that is left out, such as a type. Its tokens are dropped, but the names that it
    /// declares are still noted.
    is_muted: bool,
    last_leaf: &'a str,
}

pub fn read<'a>(grammar: Grammar, text: &'a str, out: &mut Statements<'a>) {
    let Some(tree) = grammar.parse(text) else { return };
    as_written::read(&tree, text, out);
    Reader { text, out, depth: 0, is_muted: false, last_leaf: "" }.node(tree.root_node());
}

fn line(node: Node) -> u32 {
    node.start_position().row as u32
}

impl<'a> Reader<'a, '_> {
    fn text_of(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn push(&mut self, text: &'a str, role: Role, at: Node) {
        if !self.is_muted {
            self.out.push(text, role, line(at));
        }
        self.last_leaf = text;
    }

    fn node(&mut self, node: Node) {
        if self.depth >= MAX_DEPTH {
            return nodes(node, |_| true)
                .filter(|node| node.child_count() == 0)
                .for_each(|node| self.leaf(node));
        }
        self.depth += 1;
        self.by_kind(node);
        self.depth -= 1;
    }

    fn by_kind(&mut self, node: Node) {
        let kind = node.kind();
        let field = |name: &str| node.child_by_field_name(name);
        match kind {
            "comment" | "line_comment" | "block_comment" => self.out.comment(self.text_of(node), line(node)),
            _ if node.child_count() == 0 => self.leaf(node),
            "string" | "string_literal" | "char_literal" if !self.has_code_inside(node) => {
                let text = self.text_of(node);
                if as_written::is_docstring(text) {
                    self.out.comment(text, line(node));
                } else {
                    self.push(
                        text.trim_end_matches(['"', '\'']).trim_start_matches(['"', '\'']),
                        Role::Literal,
                        node,
                    );
                }
            }
            "import_declaration"
            | "package_declaration"
            | "import_statement"
            | "import_from_statement"
            | "use_declaration"
            | "using_declaration"
            | "preproc_include"
            | "attribute_item"
            | "modifiers" => {}
            "function_definition"
            | "method_declaration"
            | "constructor_declaration"
            | "function_declaration"
            | "method_definition"
            | "function_item" => self.function(node),
            "class_declaration"
            | "class_definition"
            | "class_specifier"
            | "struct_specifier"
            | "struct_item"
            | "enum_item"
            | "enum_declaration"
            | "interface_declaration"
            | "record_declaration"
            | "impl_item"
                if field("body").is_some() =>
            {
                let name = field("name").map(|node| self.text_of(node));
                self.out.defined.extend(name);
                self.only(node, "body");
            }
            "declaration"
            | "local_variable_declaration"
            | "field_declaration"
            | "lexical_declaration"
            | "variable_declaration" => self.declaration(node),
            "let_declaration" | "const_item" | "static_item" | "preproc_def" => self.binding(node),
            "for_statement" if field("left").is_none() => self.three_part_loop(node),
            "for_statement" | "for_expression" if self.range_loop(node).is_some() => {}
            "binary_expression" | "comparison_operator" if self.mirrored_comparison(node).is_some() => {}
            "update_expression" => {
                if let Some(node) = node.named_child(0) {
                    self.node(node);
                }
                self.push(if self.text_of(node).contains("++") { "+=" } else { "-=" }, Role::Fixed, node);
                self.push("1", Role::Literal, node);
            }
            _ => {
                let is_statement = kind.ends_with("_statement")
                    || kind.ends_with("block")
                    || kind.ends_with("_clause") && kind != "condition_clause";
                self.end_if(is_statement);
                self.children(node, |_| true);
                self.end_if(is_statement);
            }
        }
    }

    fn end_if(&mut self, is_statement: bool) {
        if is_statement && !self.is_muted {
            self.out.end_statement();
        }
    }

    fn has_code_inside(&self, string: Node) -> bool {
        self.text_of(string).contains('{')
            && string.children(&mut string.walk()).any(|node| node.kind() == "interpolation")
    }

    /// Reads a node's children, and notes the names that they declare. A child whose field is not `wanted` is
    /// muted.
    fn children(&mut self, parent: Node, wanted: impl Fn(Option<&str>) -> bool) {
        let (mut cursor, kind, was_muted) = (parent.walk(), parent.kind(), self.is_muted);
        let mut has_next = cursor.goto_first_child();
        while has_next {
            let (child, field) = (cursor.node(), cursor.field_name());
            if child.child_count() == 0 && declares(kind, field) && child.kind().ends_with("identifier") {
                let name = self.text_of(child);
                let is_named_type = child.kind() == "type_identifier" || kind.contains("function");
                if is_named_type { &mut self.out.defined } else { &mut self.out.variables }.insert(name);
                self.out.fields.extend((self.out.function.is_none()).then_some(name));
            }
            self.is_muted = was_muted || !wanted(field);
            self.node(child);
            has_next = cursor.goto_next_sibling();
        }
        self.is_muted = was_muted;
    }

    fn only(&mut self, node: Node, field: &str) {
        self.end_if(true);
        self.children(node, |own_field| own_field == Some(field));
        self.end_if(true);
    }

    fn leaf(&mut self, node: Node) {
        let (text, kind) = (self.text_of(node), node.kind());
        let role = match kind {
            _ if !kind.ends_with("identifier") => {
                let is_literal = node.is_named()
                    && (text.starts_with(|character: char| character.is_ascii_digit())
                        || kind.contains("string")
                        || kind.contains("char"));
                if is_literal { Role::Literal } else { Role::Fixed }
            }
            _ if [".", "->"].contains(&self.last_leaf) => Role::Member,
            _ => Role::Name,
        };
        // Python and JavaScript declare a field by giving it a value.
        let rest = self.text.get(node.end_byte()..).unwrap_or_default().trim_start_matches(' ');
        if role == Role::Member && rest.starts_with('=') && !rest.starts_with("==") {
            self.out.fields.insert(text);
        }
        self.push(text.trim(), role, node);
    }

    fn function(&mut self, node: Node) {
        let inner = |node: &Node<'_>| {
            node.child_by_field_name("declarator").or(node.child_by_field_name("name")).is_some()
        };
        let mut head = node;
        while inner(&head) || head.kind() == "reference_declarator" {
            let next = head
                .child_by_field_name("declarator")
                .or(head.child_by_field_name("name"))
                .or(head.named_child(0));
            let Some(next) = next else { break };
            head = next;
        }
        let name = self.text_of(head);
        self.end_if(true);
        self.out.defined.insert(name);
        let outer = self.out.function.replace(name);
        self.only(node, "body");
        self.out.function = outer;
    }

    /// Each variable that gets a value becomes an assignment.
    fn declaration(&mut self, node: Node) {
        let was_muted = std::mem::replace(&mut self.is_muted, true);
        let has_value =
            |node: &Node| node.kind().ends_with("declarator") && node.child_by_field_name("value").is_some();
        let valued = Vec::from_iter(node.named_children(&mut node.walk()).filter(has_value));
        let mut cursor = node.walk();
        for (at, child) in node.children(&mut cursor).enumerate() {
            if child.child_count() == 0
                && child.kind().ends_with("identifier")
                && node.field_name_for_child(at as u32) != Some("type")
            {
                self.out.variables.insert(self.text_of(child));
                self.out.fields.extend(self.out.function.is_none().then(|| self.text_of(child)));
            }
            let is_type_with_body = child.child_by_field_name("body").is_some();
            self.is_muted = was_muted || !valued.contains(&child) && !is_type_with_body;
            if valued.contains(&child) { self.binding(child) } else { self.node(child) }
        }
        self.is_muted = was_muted;
    }

    fn binding(&mut self, node: Node) {
        let has_value = node.child_by_field_name("value").is_some();
        self.end_if(true);
        // Children with no field are kept too, because the `=` is one of them.
        self.children(node, |field| has_value && !matches!(field, Some("type" | "dimensions")));
        self.end_if(true);
    }

    fn three_part_loop(&mut self, node: Node) {
        for fields in [&["init", "initializer"][..], &["condition"], &["body"], &["update", "increment"]] {
            self.end_if(true);
            if fields == ["condition"] {
                self.push("while", Role::Fixed, node);
            }
            for field in fields {
                for part in Vec::from_iter(node.children_by_field_name(field, &mut node.walk())) {
                    self.node(part);
                    self.end_if(true);
                }
            }
        }
        self.end_if(true);
    }

    /// Reads Python's `for i in range(a, b)` or Rust's `for i in a..b` as a `while` loop. Returns `None`,
    /// having read nothing, for any other loop.
    fn range_loop(&mut self, node: Node) -> Option<()> {
        let either =
            |first: &str, second: &str| node.child_by_field_name(first).or(node.child_by_field_name(second));
        let (counter, range, body) =
            (either("left", "pattern")?, either("right", "value")?, either("body", "body")?);
        let bounds = match range.kind() {
            "range_expression" => range,
            "call" if self.text_of(range).starts_with("range(") => range.child_by_field_name("arguments")?,
            _ => return None,
        };
        let (from, to) = match Vec::from_iter(bounds.named_children(&mut bounds.walk()))[..] {
            [to] => (None, to),
            [from, to] => (Some(from), to),
            _ => return None,
        };
        let name = self.text_of(counter);
        let is_inclusive = bounds.child(1).is_some_and(|node| node.kind() == "..=");
        self.out.variables.insert(name);
        let parts = [
            ("", "=", from, "0"),
            ("while", if is_inclusive { "<=" } else { "<" }, Some(to), ""),
            ("", "+=", None, "1"),
        ];
        for (keyword, operator, operand, otherwise) in parts {
            self.end_if(true);
            if operator == "+=" {
                self.node(body);
            }
            self.push(keyword, Role::Fixed, node);
            self.push(name, Role::Name, node);
            self.push(operator, Role::Fixed, node);
            match operand {
                Some(operand) => self.node(operand),
                None => self.push(otherwise, Role::Literal, node),
            }
        }
        self.end_if(true);
        Some(())
    }

    /// Reads `a > b` as `b < a`, `a >= b` as `b <= a`, and `0 == a` as `a == 0`. Returns `None` for any other
    /// expression.
    fn mirrored_comparison(&mut self, node: Node) -> Option<()> {
        // The order of an equality's sides must not depend on names, which a copier changes.
        let rank = |side: Node| {
            (nodes(side, |_| true).any(|part| part.kind().ends_with("identifier")), side.descendant_count())
        };
        let mirrored = match node.child(1).filter(|_| node.child_count() == 3)?.kind() {
            ">" => "<",
            ">=" => "<=",
            "==" | "!=" | "===" | "!==" if rank(node.child(0)?) < rank(node.child(2)?) => {
                self.text_of(node.child(1)?)
            }
            _ => return None,
        };
        self.node(node.child(2)?);
        self.push(mirrored, Role::Fixed, node);
        self.node(node.child(0)?);
        Some(())
    }
}

/// Whether a name in `field` of a node of the kind `parent` is being declared, and not only used.
fn declares(parent: &str, field: Option<&str>) -> bool {
    match field {
        Some("declarator" | "pattern" | "alias" | "parameter") => true,
        Some("name") => {
            !["method_invocation", "keyword_argument", "struct_expression"].contains(&parent)
                && !["scoped_", "qualified_", "template_"].iter().any(|start| parent.starts_with(start))
        }
        Some("left") => parent.starts_with("assignment") || parent.starts_with("for_"),
        Some(_) => false,
        None => ["pattern", "parameter", "_declarator"].iter().any(|part| parent.contains(part)),
    }
}
