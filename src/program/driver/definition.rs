//! Reads the functions that a source defines.

use super::declared::Declared;
use super::starter::Dialect;
use crate::program::source::syntax::{field, nodes, outer_nodes};
use tree_sitter::Node;

/// A function or a method.
#[derive(Clone, Default)]
pub struct Definition {
    pub file: String,
    pub name: String,
    /// Its class. In Java, that is the name by which the class is loaded.
    pub owner: Option<String>,
    pub takes_self: bool,
    /// It is a C++ template.
    pub is_generic: bool,
    /// There are none if they are not known, or if it takes any number.
    pub parameters: Option<Vec<Declared>>,
    pub returns: Declared,
}

pub fn all_in(dialect: Dialect, file: &str, text: &str) -> Vec<Definition> {
    const BODIES: [&str; 8] = [
        "function_definition",
        "function_item",
        "method_declaration",
        "function_declaration",
        "method_definition",
        "arrow_function",
        "function_expression",
        "mod_item",
    ];
    let Some(tree) = dialect.parse(text) else { return Vec::new() };
    let read = |node: Node| match dialect {
        Dialect::Python => python(node, text),
        Dialect::Java => java(node, text),
        Dialect::C | Dialect::Cpp => c_or_cpp(node, text),
        Dialect::Rust => rust(node, text),
        Dialect::JavaScript => javascript(node, text),
    };
    let outside_bodies = outer_nodes(tree.root_node(), |node| !BODIES.contains(&node.kind()));
    outside_bodies.filter_map(read).map(|found| Definition { file: file.into(), ..found }).collect()
}

fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

fn parameter_nodes(function: Node) -> Option<Vec<Node>> {
    let list = function.child_by_field_name("parameters")?;
    Some(list.named_children(&mut list.walk()).filter(|node| !node.is_extra()).collect())
}

fn typed(base: Option<&str>) -> Declared {
    Declared { base: base.unwrap_or_default().into(), ..Declared::default() }
}

/// For a language whose written types bind nothing.
fn untyped(function: Node, defaults: &[&str]) -> Option<Vec<Declared>> {
    let parameter = |node: Node| {
        let takes_many =
            nodes(node, |_| true).any(|it| it.kind().contains("splat") || it.kind() == "rest_pattern");
        (!takes_many)
            .then(|| Declared { has_default: defaults.contains(&node.kind()), ..Declared::default() })
    };
    parameter_nodes(function)?
        .into_iter()
        .filter(|node| !node.kind().ends_with("separator"))
        .map(parameter)
        .collect()
}

fn python(node: Node, text: &str) -> Option<Definition> {
    let (name, mut parameters) = match node.kind() {
        "function_definition" => {
            (field(node, "name", text)?, untyped(node, &["default_parameter", "typed_default_parameter"]))
        }
        "assignment" => (field(node, "left", text)?, None),
        "aliased_import" => (field(node, "alias", text)?, None),
        _ => return None,
    };
    let class = ancestors(node).find(|outer| outer.kind() == "class_definition");
    let owner = class.and_then(|class| field(class, "name", text)).map(String::from);
    let decorated = node.parent().filter(|it| it.kind() == "decorated_definition");
    let decorators = decorated.map_or("", |it| &text[it.start_byte()..node.start_byte()]);
    if let Some(own) = parameters.as_mut().filter(|_| owner.is_some() && !decorators.contains("staticmethod"))
    {
        own.drain(..own.len().min(1));
    }
    Some(Definition { name: name.into(), owner, parameters, ..Definition::default() })
}

fn javascript(node: Node, text: &str) -> Option<Definition> {
    let mut owner = None;
    let (name, function) = match node.kind() {
        "function_declaration" | "method_definition" => {
            let class = ancestors(node).find(|outer| outer.kind() == "class_declaration");
            owner = class.and_then(|class| field(class, "name", text)).map(String::from);
            (field(node, "name", text)?, node)
        }
        "variable_declarator" => (field(node, "name", text)?, node.child_by_field_name("value")?),
        "assignment_expression" => {
            let target = field(node, "left", text)?;
            owner = target.starts_with("Solution.").then(|| "Solution".into());
            (target.rsplit('.').next()?, node.child_by_field_name("right")?)
        }
        _ => return None,
    };
    Some(Definition {
        name: name.into(),
        owner,
        parameters: untyped(function, &["assignment_pattern"]),
        ..Definition::default()
    })
}

fn java(node: Node, text: &str) -> Option<Definition> {
    (node.kind() == "method_declaration").then_some(())?;
    let classes = ancestors(node).filter(|it| it.kind().ends_with("_declaration"));
    let mut classes = Vec::from_iter(classes.filter_map(|class| field(class, "name", text)));
    classes.reverse();
    let root = ancestors(node).last()?;
    let package = root
        .children(&mut root.walk())
        .take_while(|child| child.kind() != "class_declaration")
        .find(|it| it.kind() == "package_declaration");
    let package =
        package.and_then(|it| it.named_child(0)).map(|name| format!("{}.", &text[name.byte_range()]));
    let parameter = |node: Node| {
        let dimensions = field(node, "dimensions", text).unwrap_or_default();
        typed(field(node, "type", text).map(|base| format!("{base}{dimensions}")).as_deref())
    };
    Some(Definition {
        name: field(node, "name", text)?.into(),
        owner: Some(package.unwrap_or_default() + &classes.join("$")).filter(|_| !classes.is_empty()),
        parameters: Some(parameter_nodes(node)?.into_iter().map(parameter).collect()),
        returns: typed(field(node, "type", text)),
        ..Definition::default()
    })
}

fn rust(node: Node, text: &str) -> Option<Definition> {
    (node.kind() == "function_item").then_some(())?;
    let block = ancestors(node).find(|it| it.kind() == "impl_item");
    let (own, others): (Vec<_>, Vec<_>) =
        parameter_nodes(node)?.into_iter().partition(|it| it.kind() == "self_parameter");
    Some(Definition {
        name: field(node, "name", text)?.into(),
        owner: block.and_then(|block| field(block, "type", text)).map(String::from),
        takes_self: !own.is_empty(),
        parameters: Some(others.into_iter().map(|it| typed(field(it, "type", text))).collect()),
        returns: typed(field(node, "return_type", text).or(Some("void"))),
        ..Definition::default()
    })
}

fn c_or_cpp(node: Node, text: &str) -> Option<Definition> {
    (node.kind() == "function_definition").then_some(())?;
    let outermost = node.child_by_field_name("declarator")?;
    let function = nodes(outermost, |_| true).find(|it| it.kind() == "function_declarator")?;
    let class = ancestors(node).find(|it| ["class_specifier", "struct_specifier"].contains(&it.kind()));
    let full_name = field(function, "declarator", text)?;
    let (owner, name) = match full_name.rsplit_once("::") {
        Some((owner, name)) => (Some(owner.trim()), name.trim()),
        None => (class.and_then(|class| field(class, "name", text)), full_name),
    };
    let parameter = |node: Node| Declared {
        pointers: field(node, "declarator", text).unwrap_or_default().matches(['*', '[']).count(),
        has_default: node.kind() == "optional_parameter_declaration",
        ..typed(field(node, "type", text))
    };
    let parameters = parameter_nodes(function)?.into_iter().filter(|it| text[it.byte_range()] != *"void");
    let pointers = text[outermost.start_byte()..function.start_byte()].matches('*').count();
    Some(Definition {
        name: name.into(),
        owner: owner.map(String::from),
        parameters: Some(parameters.map(parameter).collect()),
        is_generic: node.parent().is_some_and(|parent| parent.kind() == "template_declaration")
            || field(function, "parameters", text).is_some_and(|list| list.contains("auto")),
        returns: Declared { pointers, ..typed(field(node, "type", text)) },
        ..Definition::default()
    })
}
