//! The driver for C and C++. A file of ours includes the function's file and then the call, which runs in
//! place of any `main`.

use super::definition::Definition;
use super::starter::Dialect;
use super::{OURS, arrays};
use crate::program::source::Source;
use crate::program::source::names::{file_of, folder_of};
use crate::signature::{Signature, Type};

/// Online judges that take a function supply these headers, so a file that was written for one may lack them.
const USUAL_C: &str = "#include <ctype.h>\n#include <limits.h>\n#include <math.h>\n#include <stdbool.h>\n\
    #include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
const USUAL_CPP: &str = "#include <bits/stdc++.h>\nusing namespace std;\n";
/// An undeclared library function would be taken to return `int`, and its real result be lost.
const NEEDS_DECLARATIONS: &str = "#pragma GCC diagnostic error \"-Wimplicit-function-declaration\"\n";
/// Keeps a course's warning flags from applying to the driver's code.
const QUIET: &str = "#pragma GCC system_header\n";

pub fn with_driver(
    mut source: Source,
    signature: &Signature,
    function: &Definition,
    text: &str,
    dialect: Dialect,
) -> Vec<Source> {
    let is_cpp = dialect == Dialect::Cpp;
    let call = match function.parameters.as_deref().filter(|_| !is_cpp || function.has_pointers()) {
        Some(parameters) => {
            let callee = function
                .owner
                .as_ref()
                .map_or(function.name.clone(), |class| format!("{class}().{}", function.name));
            arrays::call(signature, &callee, parameters, &function.returns).unwrap_or_default()
        }
        None if function.is_generic => call_with_stated_types(signature, function),
        None => call_with_containers(signature, function),
    };
    let (folder, extension) = (folder_of(&function.file), if is_cpp { "cpp" } else { "c" });
    let headers = [
        ("value", include_str!("support/value.h").to_owned()),
        ("runtime", include_str!("support/runtime.h").to_owned()),
        ("containers", include_str!("support/containers.hpp").to_owned()),
        ("call", format!("#include \"{OURS}_value.h\"\n{call}")),
    ];
    for (name, text) in headers {
        source.files.insert(format!("{folder}{OURS}_{name}.h"), format!("{QUIET}{text}").into_bytes().into());
    }
    // The `~` makes the driver's runtime link last, so that the program's own globals are ready when it
    // starts.
    let runtime = format!("#include \"{folder}{OURS}_runtime.h\"\n");
    source.add_compiled(&format!("~{OURS}.{extension}"), runtime.as_bytes());
    if let Some(compiled) = &mut source.layout.compiled {
        // A function in a header is compiled by itself, since another file might include it too.
        let is_in_source = source.language.is_source(&function.file);
        compiled.retain(|name| *name != function.file && (is_in_source || name.contains(OURS)));
    }
    // Under a course's own flags, a student who includes some headers must include all that are needed.
    let may_supply = source.plan.course.flags.is_none() || !text.contains("#include");
    let openings: &[&str] = match (is_cpp, may_supply) {
        (_, false) => &[""],
        (true, true) => &["", USUAL_CPP],
        (false, true) => &[NEEDS_DECLARATIONS, USUAL_C, ""],
    };
    let with_opening = |opening: &&str| {
        let mut whole = source.clone();
        let includer =
            format!("{opening}#include \"{}\"\n#include \"{OURS}_call.h\"\n", file_of(&function.file));
        whole.start_at(&format!("{folder}{OURS}.{extension}"), includer);
        whole
    };
    openings.iter().map(with_opening).collect()
}

/// The call of a function template. A template's parameters have no fixed types, so it gets those of the
/// signature.
fn call_with_stated_types(signature: &Signature, function: &Definition) -> String {
    fn written(kind: &Type) -> String {
        match kind {
            Type::Int | Type::Long => "long long".into(),
            Type::Float => "double".into(),
            Type::Bool => "bool".into(),
            Type::Str => "std::string".into(),
            Type::List { item, .. } => format!("std::vector<{} >", written(item)),
            Type::Tuple(fields) => {
                format!("std::pair<{} >", Vec::from_iter(fields.iter().map(written)).join(", "))
            }
        }
    }
    let declared = function.parameters.as_deref().unwrap_or_default();
    let (mut reads, mut arguments) = (String::new(), Vec::new());
    for (at, (_, kind)) in signature.parameters.iter().enumerate() {
        // A parameter that names its own type, such as `vector<int>` beside a `T`, keeps that.
        let is_narrow = declared.get(at).is_some_and(|own| own.base.contains("<int>"));
        let type_name = if is_narrow { written(kind).replace("long long", "int") } else { written(kind) };
        reads += &format!("{type_name} a{at}; grade::read(a{at}, grade_arguments->items[{at}]); ");
        arguments.push(format!("a{at}"));
    }
    let owner = function.owner.as_ref().map_or("::".into(), |class| format!("{class}()."));
    format!(
        "#include <string>\n#include <vector>\n#include \"{OURS}_containers.h\"\nvoid grade_call(void) {{\n    {reads}\n    \
         auto &&result = {owner}{}({});\n    grade_begin(); grade::write(result); grade_end();\n}}\n",
        function.name,
        arguments.join(", ")
    )
}

/// The call of a C++ function whose parameter types the compiler deduces. A fixed number of parameters tells
/// the function from its overloads.
fn call_with_containers(signature: &Signature, function: &Definition) -> String {
    let count = function.parameters.as_ref().map_or(0, Vec::len);
    let each =
        |count: usize, form: &str| Vec::from_iter((0..count).map(|at| form.replace('#', &at.to_string())));
    let (types, parameters) = (each(count, ", class A#").concat(), each(count, "A#").join(", "));
    let given = signature.parameters.len();
    let reads =
        each(given, "typename grade::Plain<A#>::type a#; grade::read(a#, grade_arguments->items[#]); ")
            .concat();
    let (arguments, name) = (each(given, "static_cast<A#&&>(a#)").join(", "), &function.name);
    let (callee, address, pointers) = match &function.owner {
        // A class with large arrays would not fit on the stack. The `()` zeroes one that has no constructor.
        Some(class) => (
            format!("(grade_instance = new {class}(), static_cast<{class}*>(grade_instance))->{name}"),
            format!("&{class}::{name}"),
            vec![("*".into(), ""), (format!("{class}::*"), ""), (format!("{class}::*"), "const")],
        ),
        None => (format!("::{name}"), format!("&::{name}"), vec![("*".to_owned(), "")]),
    };
    let runner = |(pointer, qualifier): (String, &str)| {
        format!(
            "template <class R{types}> void grade_run(R ({pointer})({parameters}) {qualifier}) {{\n    {reads}\n    \
             auto &&result = {callee}({arguments});\n    grade_begin(); grade::write(result); grade_end();\n}}\n"
        )
    };
    let runners: String = pointers.into_iter().map(runner).collect();
    format!(
        "#include \"{OURS}_containers.h\"\nvoid *grade_instance;\n{runners}void grade_call(void) {{ grade_run({address}); }}\n"
    )
}
