//! The driver for Rust. A private function can be called only from its own file, so the call is added at its
//! end.

use super::OURS;
use super::definition::Definition;
use super::dialect::Dialect;
use super::nodes::NodeTypes;
use crate::program::language::Catalog;
use crate::program::source::Source;
use crate::program::source::names::folder_of;
use crate::program::syntax::{DefinitionKind, Grammar, Syntax};
use crate::signature::{Signature, Type};

/// Online judges that take an `impl Solution` supply the type, so a file that was written for one may lack
/// it.
const USUAL_TYPE: &str = "#[allow(dead_code)] struct Solution;";

pub fn with_driver(
    mut source: Source,
    signature: &Signature,
    function: &Definition,
    text: &str,
    catalog: &Catalog,
) -> Source {
    if source.language.project_file.is_some() {
        source.language = catalog.by_id("rust").unwrap_or(source.language.clone());
    }
    let definitions = Syntax::read(Grammar::Rust, text).unwrap_or_default().definitions;
    let at_top = |name: &str| {
        definitions.iter().find(|item| {
            item.name == name && item.position.is_at_top() && item.kind != DefinitionKind::Implementation
        })
    };
    let (has_solution, own_main) =
        (at_top("Solution").is_some(), at_top("main").map(|main| main.name_range.clone()));
    let mut text = text.to_owned();
    // A crate has one `main`, so the student's is renamed. The driver mentions it, so that its helpers do not
    // look unused.
    let use_of_main = own_main.map_or("", |name| {
        text.replace_range(name, "_main");
        "let _ = _main;"
    });
    let nodes = NodeTypes::of(&source, signature, Dialect::Rust);
    let needs_solution = function.owner.is_some() && !signature.is_class() && !has_solution;
    let types =
        String::from_iter(nodes.lacking.iter().map(node_type).chain(needs_solution.then_some(USUAL_TYPE)));
    let body = if signature.is_class() {
        calls_of_class(signature, function)
    } else {
        call_of_function(signature, function)
    };
    text += &format!(
        "\n{types}\n#[allow(warnings)] #[path = \"{OURS}.rs\"] mod {OURS};\n\
         #[allow(warnings)] fn main() {{ {use_of_main} let arguments = {OURS}::arguments(); {OURS}::finish({{ {body} }}); }}\n"
    );
    let uses = nodes
        .used
        .iter()
        .map(|node| format!("{}!();\n", node.to_string().to_lowercase().replace("node", "_nodes")));
    let driver = include_str!("support/grade_driver.rs").to_owned() + &String::from_iter(uses);
    source.files.insert(format!("{}{OURS}.rs", folder_of(&function.file)), driver.into_bytes().into());
    source.start_at(&function.file, text);
    source
}

fn node_type(node: &Type) -> &'static str {
    if *node == Type::ListNode {
        include_str!("support/list_node.rs")
    } else {
        include_str!("support/tree_node.rs")
    }
}

/// An expression for each of the values in `arguments`.
fn arguments(signature: &Signature) -> Vec<String> {
    (0..signature.parameters.len()).map(|at| format!("{OURS}::read(&arguments[{at}])")).collect()
}

/// Statements that end in the result's JSON.
fn call_of_function(signature: &Signature, function: &Definition) -> String {
    let callee = match (&function.owner, function.takes_self) {
        (None, _) => function.name.clone(),
        (Some(owner), false) => format!("{owner}::{}", function.name),
        (Some(owner), true) => format!("{owner} {{}}.{}", function.name),
    };
    let mut arguments = arguments(signature);
    let Some(changed) = function.parameters.iter().flatten().next().filter(|_| signature.is_in_place())
    else {
        return format!("{OURS}::json(&{callee}({}))", arguments.join(", "));
    };
    // A tree that is passed by value is shared, so its changes show in a clone.
    let passed = if changed.base.starts_with('&') { "changed" } else { "changed.clone()" };
    let first = std::mem::replace(&mut arguments[0], passed.into());
    format!(
        "let changed: {} = {first}; {callee}({}); {OURS}::json(&changed)",
        changed.base,
        arguments.join(", ")
    )
}

fn calls_of_class(class: &Signature, constructor: &Definition) -> String {
    let arm = |(at, (method, own)): (usize, (&Signature, &Definition))| {
        let call = format!("object.{}({})", own.name, arguments(method).join(", "));
        match method.returns {
            Type::None => format!("{at} => {{ {call}; \"null\".into() }} "),
            _ => format!("{at} => {OURS}::json(&{call}), "),
        }
    };
    format!(
        "let mut object = {{ let arguments = arguments[0].items(); {}::new({}) }}; \
         {OURS}::each_call(&arguments, |method, arguments| match method {{ {} _ => unreachable!() }})",
        class.name,
        arguments(class).join(", "),
        String::from_iter(class.methods.iter().zip(&constructor.methods).enumerate().map(arm))
    )
}
