//! The driver for C and C++. A file of ours includes the function's file and then the call, which runs in
//! place of any `main`.

use super::definition::{Definition, Role};
use super::dialect::Dialect;
use super::nodes::NodeTypes;
use super::{OURS, arrays, cpp};
use crate::program::source::Source;
use crate::program::source::names::{file_of, folder_of};
use crate::signature::Signature;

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
    let nodes = NodeTypes::of(&source, signature, dialect);
    let switches = String::from_iter(nodes.used.iter().map(|node| format!("#define GRADE_USES_{node}\n")));
    let supplied =
        String::from_iter(nodes.lacking.iter().map(|node| format!("#define GRADE_LACKS_{node}\n")));
    let call = format!(
        "{switches}#include \"{OURS}_value.h\"\n#include \"{OURS}_nodes.h\"\n{}",
        call(signature, function, dialect)
    );
    let (folder, extension) = (folder_of(&function.file), if is_cpp { "cpp" } else { "c" });
    let headers = [
        ("value", include_str!("support/value.h").to_owned()),
        ("runtime", include_str!("support/runtime.h").to_owned()),
        ("containers", include_str!("support/containers.hpp").to_owned()),
        ("types", supplied + include_str!("support/types.h")),
        ("nodes", include_str!("support/nodes.h").to_owned()),
        ("call", call),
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
        let includer = format!(
            "{opening}#include \"{OURS}_types.h\"\n#include \"{}\"\n#include \"{OURS}_call.h\"\n",
            file_of(&function.file)
        );
        whole.start_at(&format!("{folder}{OURS}.{extension}"), includer);
        whole
    };
    openings.iter().map(with_opening).collect()
}

/// The definition of `grade_call`, with what it needs before it.
fn call(signature: &Signature, function: &Definition, dialect: Dialect) -> String {
    let mut before = String::new();
    let mut block = |signature: &Signature, function: &Definition, role| {
        if dialect == Dialect::C || role == Role::Function && function.has_pointers() {
            let object = function.owner.as_ref().map(|class| format!("{class}()."));
            let callee = object.unwrap_or_default() + &function.name;
            return arrays::call(signature, &callee, function, role).unwrap_or_default();
        }
        let call = cpp::call(signature, function, role);
        before += &format!("#include \"{OURS}_containers.h\"\n{}", call.templates);
        call.block
    };
    if !signature.is_class() {
        let body = block(signature, function, Role::Function);
        return format!("{before}void grade_call(void) {body}");
    }
    let constructor = block(signature, function, Role::Constructor);
    let case = |(at, (method, own))| format!("case {at}: {} break;\n", block(method, own, Role::Method));
    let cases: String = signature.methods.iter().zip(&function.methods).enumerate().map(case).collect();
    format!(
        "{before}void grade_call(void) {{\n    grade_first_call();\n    {constructor}    \
         for (;;) switch (grade_next_call()) {{\n{cases}default: return;\n    }}\n}}\n"
    )
}
