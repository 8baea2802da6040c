//! The driver for C and C++. The call is included at the end of the function's own file, and runs in
//! place of any `main`.

use super::definition::Definition;
use super::starter::Dialect;
use super::{OURS, arrays};
use crate::program::source::Source;
use crate::program::source::names::folder_of;
use crate::signature::Signature;

/// The judges that take a function supply these, so a file from there includes nothing.
const USUAL_C: &str = "#include <ctype.h>\n#include <limits.h>\n#include <stdbool.h>\n#include <stdio.h>\n\
    #include <stdlib.h>\n#include <string.h>\n#line 1\n";
const USUAL_CPP: &str = "#include <bits/stdc++.h>\nusing namespace std;\n#line 1\n";
/// A course's warnings are not for our code.
const QUIET: &str = "#pragma GCC system_header\n";

pub fn add_driver(
    source: &mut Source,
    signature: &Signature,
    function: &Definition,
    text: &str,
    dialect: Dialect,
) {
    let is_cpp = dialect == Dialect::Cpp;
    let call = match function.parameters.as_deref().filter(|_| !is_cpp || function.has_pointers()) {
        Some(parameters) => {
            let callee = function
                .owner
                .as_ref()
                .map_or(function.name.clone(), |class| format!("{class}().{}", function.name));
            arrays::call(signature, &callee, parameters, &function.returns).unwrap_or_default()
        }
        None => call_with_containers(signature, function),
    };
    let usual = match text.contains("#include") {
        true => "",
        false if is_cpp => USUAL_CPP,
        false => USUAL_C,
    };
    let folder = folder_of(&function.file);
    let headers = [
        ("value", include_str!("support/value.h").to_owned()),
        ("runtime", include_str!("support/runtime.h").to_owned()),
        ("containers", include_str!("support/containers.hpp").to_owned()),
        ("call", format!("#include \"{OURS}_value.h\"\n{call}")),
    ];
    for (name, text) in headers {
        source.files.insert(format!("{folder}{OURS}_{name}.h"), format!("{QUIET}{text}").into_bytes().into());
    }
    let extended = format!("{usual}{text}\n#include \"{OURS}_call.h\"\n");
    // A function in a header is compiled by itself, since another file might include it twice.
    if !source.language.is_source(&function.file) {
        source.layout.compiled = Some(Default::default());
        source.files.insert(function.file.clone(), format!("{usual}{text}").into_bytes().into());
        let includer =
            format!("#include \"{}\"\n#include \"{OURS}_call.h\"\n", &function.file[folder.len()..]);
        source.add_compiled(
            &format!("{folder}{OURS}_includer.{}", if is_cpp { "cpp" } else { "c" }),
            includer.as_bytes(),
        );
    } else {
        source.add_compiled(&function.file, extended.as_bytes());
    }
    // It is linked last, so that the program's own globals are ready when it starts.
    let runtime = format!("#include \"{folder}{OURS}_runtime.h\"\n");
    source.add_compiled(&format!("~{OURS}.{}", if is_cpp { "cpp" } else { "c" }), runtime.as_bytes());
}

/// The compiler finds the types. A fixed number of parameters tells the function from its overloads.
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
        // On the heap and zeroed, as a class with large arrays expects.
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
