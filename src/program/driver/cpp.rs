//! The call of a function in C++, where lists are containers.

use super::definition::{Definition, Role};
use crate::signature::{Signature, Type};

/// A block that calls the function with the values in `grade_arguments` and writes its result, and the
/// templates that must stand before that block.
pub struct Call {
    pub templates: String,
    pub block: String,
}

pub fn call(signature: &Signature, function: &Definition, role: Role) -> Call {
    match role {
        Role::Constructor => with_written_types(signature, function),
        _ if function.is_generic => with_stated_types(signature, function, role),
        _ => with_deduced_types(signature, function, role),
    }
}

/// The statements that make the variables `a0`, `a1` and so on, of these types.
fn reads(types: impl Iterator<Item = String>) -> String {
    let read = |(at, kind)| format!("{kind} a{at}; grade::read(a{at}, grade_arguments->items[{at}]); ");
    types.enumerate().map(read).collect()
}

fn each(count: usize, form: &str) -> Vec<String> {
    (0..count).map(|at| form.replace('#', &at.to_string())).collect()
}

/// What stands before a method's name in a call. A class with large arrays would not fit on the stack. The
/// `()` zeroes one that has no constructor.
fn receiver(function: &Definition, role: Role) -> String {
    match &function.owner {
        Some(class) if role == Role::Method => format!("static_cast<{class}*>(grade_instance)->"),
        Some(class) => format!("(grade_instance = new {class}(), static_cast<{class}*>(grade_instance))->"),
        None => "::".into(),
    }
}

/// The statements that make the call and write its result.
fn finish(signature: &Signature, function: &Definition, role: Role, arguments: &[String]) -> String {
    let call = format!("{}{}({})", receiver(function, role), function.name, arguments.join(", "));
    match (&signature.returns, role) {
        (Type::None, Role::Method) => format!("{call}; grade_write(\"null\");"),
        (Type::None, _) => format!("{call}; grade::write(a0);"),
        _ => format!("auto &&result = {call}; grade::write(result);"),
    }
}

/// A constructor has no address from which its types could be deduced.
fn with_written_types(class: &Signature, constructor: &Definition) -> Call {
    let declared = constructor.parameters.iter().flatten().take(class.parameters.len());
    let reads = reads(declared.map(|own| format!("static {}{}", own.base, "*".repeat(own.pointers))));
    let arguments = each(class.parameters.len(), "a#").join(", ");
    Call {
        templates: String::new(),
        block: format!("{{ {reads}grade_instance = new {}({arguments}); }}\n", class.name),
    }
}

/// A function template's parameters have no fixed types, so it gets those of the signature.
fn with_stated_types(signature: &Signature, function: &Definition, role: Role) -> Call {
    let declared = function.parameters.as_deref().unwrap_or_default();
    let type_name = |(at, (_, kind)): (usize, &(String, Type))| {
        // A parameter that names its own type, such as `vector<int>` beside a `T`, keeps that.
        let is_narrow = declared.get(at).is_some_and(|own| own.base.contains("<int>"));
        if is_narrow { written(kind).replace("long long", "int") } else { written(kind) }
    };
    let reads = reads(signature.parameters.iter().enumerate().map(type_name));
    let finish = finish(signature, function, role, &each(signature.parameters.len(), "a#"));
    Call {
        templates: "#include <string>\n#include <vector>\n".into(),
        block: format!("{{ {reads}{finish} }}\n"),
    }
}

fn written(kind: &Type) -> String {
    match kind {
        Type::Int | Type::Long => "long long".into(),
        Type::Float => "double".into(),
        Type::Bool => "bool".into(),
        Type::Char => "char".into(),
        Type::Str => "std::string".into(),
        Type::ListNode | Type::TreeNode => format!("{kind}*"),
        Type::None => "void".into(),
        Type::Optional(inner) => format!("std::optional<{} >", written(inner)),
        Type::List { item, .. } => format!("std::vector<{} >", written(item)),
        Type::Tuple(fields) => {
            format!("std::pair<{} >", Vec::from_iter(fields.iter().map(written)).join(", "))
        }
    }
}

/// The compiler deduces the parameters' types. A fixed number of parameters tells the function from its
/// overloads.
fn with_deduced_types(signature: &Signature, function: &Definition, role: Role) -> Call {
    let (count, given) = (function.parameters.as_ref().map_or(0, Vec::len), signature.parameters.len());
    let (types, parameters) = (each(count, ", class A#").concat(), each(count, "A#").join(", "));
    let reads = reads(each(given, "typename grade::Plain<A#>::type").into_iter());
    let is_kept = signature.returns == Type::None && role == Role::Function;
    let finish =
        finish(signature, function, role, &each(given, if is_kept { "a#" } else { "static_cast<A#&&>(a#)" }));
    let (name, class) = (&function.name, function.owner.as_deref().unwrap_or_default());
    let of_methods = [(format!("{class}::*"), ""), (format!("{class}::*"), "const")];
    let pointers =
        std::iter::once(("*".into(), "")).chain(of_methods.into_iter().filter(|_| !class.is_empty()));
    let template = |(pointer, qualifier): (String, &str)| {
        format!(
            "template <class R{types}> void grade_run_{name}(R ({pointer})({parameters}) {qualifier}) {{\n    {reads}\n    {finish}\n}}\n"
        )
    };
    Call {
        templates: pointers.map(template).collect(),
        block: format!("{{ grade_run_{name}(&{class}::{name}); }}\n"),
    }
}
