//! Reads the functions, types and variables that one node of a syntax tree defines.

use super::grammar::{Grammar, field, first_field, is_among, name_of, nodes};
use super::{Declared, Definition, DefinitionKind};
use tree_sitter::Node;

const FUNCTIONS: &str = "function_definition function_item function_declaration method_declaration constructor_declaration \
    method_definition generator_function_declaration";
/// JavaScript's function expressions, which take the name that they are assigned to.
const FUNCTION_VALUES: &str = "arrow_function function_expression";
const TYPES: &str = "class_definition class_declaration struct_item enum_item type_item interface_declaration \
    record_declaration enum_declaration annotation_type_declaration trait_item alias_declaration";

/// Whether a node of this kind is a function or a lambda, whose code runs only when it is called.
pub fn has_body(kind: &str) -> bool {
    is_among(FUNCTIONS, kind)
        || is_among(FUNCTION_VALUES, kind)
        || is_among("lambda generator_function", kind)
}

/// `own_field` is the field of `parent` that holds `node`. The caller fills in each definition's position.
pub fn read<'a>(
    grammar: Grammar,
    node: Node,
    parent: Node,
    own_field: &str,
    is_in_class: bool,
    text: &'a str,
) -> Vec<Definition<'a>> {
    let named = |kind, name: Option<Node>| {
        Vec::from_iter(name.map(|name| Definition { kind, ..with_name(name, text) }))
    };
    let child = |name| node.child_by_field_name(name);
    let is_function_value = |name| child(name).is_none_or(|value| is_among(FUNCTION_VALUES, value.kind()));
    match node.kind() {
        kind if is_among(FUNCTIONS, kind) || is_among(FUNCTION_VALUES, kind) => {
            Vec::from_iter(match grammar {
                Grammar::C => c_function(node, parent, text),
                Grammar::Java => java_method(node, text),
                Grammar::JavaScript => javascript_function(node, parent, text),
                Grammar::Python => python_function(node, parent, is_in_class, text),
                Grammar::Rust => rust_function(node, text),
            })
        }
        kind if is_among(TYPES, kind) => named(DefinitionKind::Type, child("name")),
        "class_specifier" | "struct_specifier" if child("body").is_some() => {
            named(DefinitionKind::Type, child("name"))
        }
        "type_identifier" if own_field == "declarator" => named(DefinitionKind::Type, Some(node)),
        "impl_item" => named(DefinitionKind::Implementation, child("type")),
        "mod_item" | "namespace_definition" => {
            let name = child("name").map(|name| with_name(name, text));
            vec![Definition { kind: DefinitionKind::Module, ..name.unwrap_or_default() }]
        }
        "preproc_def" | "preproc_function_def" => named(DefinitionKind::Macro, child("name")),
        "declaration" if grammar == Grammar::C => c_variables(node, text),
        "assignment" => named(DefinitionKind::Variable, child("left")),
        "aliased_import" => named(DefinitionKind::Variable, child("alias")),
        "variable_declarator" if grammar == Grammar::JavaScript && !is_function_value("value") => {
            named(DefinitionKind::Variable, child("name"))
        }
        "assignment_expression" if grammar == Grammar::JavaScript && !is_function_value("right") => {
            named(DefinitionKind::Variable, child("left"))
        }
        _ => Vec::new(),
    }
}

fn with_name<'a>(node: Node, text: &'a str) -> Definition<'a> {
    let written = name_of(node, text);
    let (qualifier, name) = match written.rsplit_once("::").or(written.rsplit_once('.')) {
        Some((qualifier, name)) => (Some(qualifier.trim()), name.trim()),
        None => (None, written),
    };
    Definition { name, qualifier, name_range: node.byte_range(), ..Definition::default() }
}

fn parameter_nodes(function: Node) -> Option<Vec<Node>> {
    let list = function.child_by_field_name("parameters")?;
    Some(list.named_children(&mut list.walk()).filter(|node| !node.is_extra()).collect())
}

/// The first name in a parameter, outside its type.
fn parameter_name(node: Node, text: &str) -> String {
    let named = first_field(node, &["declarator", "name", "pattern"]).unwrap_or(node);
    let name = nodes(named, |_| true).find(|part| part.kind() == "identifier");
    name.map_or("", |name| name_of(name, text)).into()
}

fn typed_parameter(node: Node, base: Option<&str>, text: &str) -> Declared {
    Declared { name: parameter_name(node, text), ..typed(base) }
}

fn annotation(node: Node, name: &str, text: &str) -> String {
    field(node, name, text).unwrap_or_default().into()
}

fn typed(base: Option<&str>) -> Declared {
    Declared { base: base.unwrap_or_default().into(), ..Declared::default() }
}

/// The parameters of a function in a language that does not enforce types, or `None` if it takes any number.
/// `defaults` lists the kinds of node for a parameter with a default value.
fn untyped_parameters(function: Node, defaults: &str, text: &str) -> Option<Vec<Declared>> {
    let parameter = |node: Node| {
        let mut kinds = [Some(node), node.named_child(0)].into_iter().flatten().map(|part| part.kind());
        let takes_many = kinds.any(|kind| kind.contains("splat") || kind == "rest_pattern");
        (!takes_many).then(|| Declared {
            has_default: is_among(defaults, node.kind()),
            annotation: annotation(node, "type", text),
            ..typed_parameter(node, None, text)
        })
    };
    parameter_nodes(function)?
        .into_iter()
        .filter(|node| !node.kind().ends_with("separator"))
        .map(parameter)
        .collect()
}

fn python_function<'a>(node: Node, parent: Node, is_in_class: bool, text: &'a str) -> Option<Definition<'a>> {
    let decorators = if parent.kind() == "decorated_definition" {
        &text[parent.start_byte()..node.start_byte()]
    } else {
        ""
    };
    let takes_self = is_in_class && !decorators.contains("staticmethod");
    let parameters = untyped_parameters(node, "default_parameter typed_default_parameter", text);
    let parameters = parameters.map(|all| all.into_iter().skip(usize::from(takes_self)).collect());
    let returns = Declared { annotation: annotation(node, "return_type", text), ..Declared::default() };
    Some(Definition { parameters, returns, takes_self, ..with_name(node.child_by_field_name("name")?, text) })
}

fn javascript_function<'a>(node: Node, parent: Node, text: &'a str) -> Option<Definition<'a>> {
    let assigned_to = first_field(parent, &["name", "key", "left", "property"])
        .filter(|_| is_among(FUNCTION_VALUES, node.kind()));
    let name = assigned_to.or(node.child_by_field_name("name"))?;
    Some(Definition {
        parameters: untyped_parameters(node, "assignment_pattern", text),
        ..with_name(name, text)
    })
}

fn java_method<'a>(node: Node, text: &'a str) -> Option<Definition<'a>> {
    let parameter = |node: Node| {
        let dimensions = field(node, "dimensions", text).unwrap_or_default();
        typed_parameter(
            node,
            field(node, "type", text).map(|base| format!("{base}{dimensions}")).as_deref(),
            text,
        )
    };
    let modifiers = node.child(0).filter(|first| first.kind() == "modifiers");
    Some(Definition {
        parameters: parameter_nodes(node).map(|all| all.into_iter().map(parameter).collect()),
        returns: typed(field(node, "type", text)),
        is_static: modifiers.is_some_and(|words| name_of(words, text).contains("static")),
        ..with_name(node.child_by_field_name("name")?, text)
    })
}

fn rust_function<'a>(node: Node, text: &'a str) -> Option<Definition<'a>> {
    let (receivers, others): (Vec<_>, Vec<_>) =
        parameter_nodes(node)?.into_iter().partition(|parameter| parameter.kind() == "self_parameter");
    Some(Definition {
        takes_self: !receivers.is_empty(),
        parameters: Some(
            others
                .into_iter()
                .map(|parameter| typed_parameter(parameter, field(parameter, "type", text), text))
                .collect(),
        ),
        returns: typed(field(node, "return_type", text).or(Some("void"))),
        ..with_name(node.child_by_field_name("name")?, text)
    })
}

fn c_function<'a>(node: Node, parent: Node, text: &'a str) -> Option<Definition<'a>> {
    let outermost = node.child_by_field_name("declarator")?;
    let function = nodes(outermost, |_| true).find(|part| part.kind() == "function_declarator")?;
    let parameter = |node: Node| Declared {
        pointers: field(node, "declarator", text).unwrap_or_default().matches(['*', '[']).count(),
        has_default: node.kind() == "optional_parameter_declaration",
        ..typed_parameter(node, field(node, "type", text), text)
    };
    let parameters =
        parameter_nodes(function)?.into_iter().filter(|parameter| text[parameter.byte_range()] != *"void");
    let pointers = text[outermost.start_byte()..function.start_byte()].matches('*').count();
    Some(Definition {
        parameters: Some(parameters.map(parameter).collect()),
        returns: Declared { pointers, ..typed(field(node, "type", text)) },
        is_generic: parent.kind() == "template_declaration"
            || field(function, "parameters", text).is_some_and(|list| list.contains("auto")),
        is_static: has_storage(node, "static inline", text),
        ..with_name(function.child_by_field_name("declarator")?, text)
    })
}

/// The variables that a C declaration defines. A prototype and an `extern` define nothing.
fn c_variables<'a>(node: Node, text: &'a str) -> Vec<Definition<'a>> {
    let (is_static, is_extern) = (has_storage(node, "static", text), has_storage(node, "extern", text));
    let variable = |declarator: Node| {
        let name = nodes(declarator, |_| true)
            .find(|part| is_among("identifier function_declarator", part.kind()))?;
        (name.kind() == "identifier" && !is_extern).then(|| Definition {
            kind: DefinitionKind::Variable,
            is_static,
            ..with_name(name, text)
        })
    };
    node.children_by_field_name("declarator", &mut node.walk()).filter_map(variable).collect()
}

fn has_storage(node: Node, classes: &str, text: &str) -> bool {
    let is_meant =
        |child: Node| child.kind() == "storage_class_specifier" && is_among(classes, name_of(child, text));
    node.children(&mut node.walk()).any(is_meant)
}
