//! The call of a function in C, where a list is a pointer and a size.

use crate::program::syntax::Declared;
use crate::signature::{Signature, Type};

/// The code that makes each argument, and the arguments.
#[derive(Default)]
struct Call {
    variables: String,
    statements: String,
    arguments: Vec<String>,
}

/// The C code that calls the function, or `None` if its declaration does not fit the signature. A list's size
/// may come before the list or after it. A list of lists also has its rows' sizes, or one size for all rows.
/// The size of a returned list comes back through a pointer.
pub fn call(
    signature: &Signature,
    callee: &str,
    parameters: &[Declared],
    returns: &Declared,
) -> Option<String> {
    let (mut call, mut rest) = (Call::default(), parameters);
    for (at, (_, kind)) in signature.parameters.iter().enumerate() {
        let (value, (depth, item)) = (format!("grade_arguments->items[{at}]"), kind.depth_and_item());
        let (size, is_size) = (format!("{value}.size"), |parameter: &Declared| parameter.pointers == 0);
        let sizes_before = rest.iter().take(depth).take_while(|parameter| is_size(parameter)).count();
        let (own, after) = rest.get(sizes_before..)?.split_first()?;
        own.holds(depth, item).then_some(())?;
        let (sizes_after, remaining) = after.split_at_checked(depth - sizes_before)?;
        let mut sizes = Vec::new();
        for (level, declared) in rest[..sizes_before].iter().chain(sizes_after).enumerate() {
            sizes.push(match (level, declared.pointers) {
                (0, 0) => size.clone(),
                (1, 0) => format!("({size} ? {value}.items[0].size : 0)"),
                (1, 1) => call.array(&format!("grade_sizes{at}"), &declared.base, &value, "size"),
                _ => return None,
            });
        }
        let name = format!("grade_argument{at}");
        let base = if *item == Type::Str { "char*" } else { &own.base };
        let argument = match depth {
            0 => format!("{value}.{}", member(item)?),
            1 => call.array(&name, base, &value, member(item)?),
            _ => call.rows(&name, base, &value, member(item)?),
        };
        // The parameter's own type may have `const` at any level.
        let argument = if depth > 0 { format!("grade_pointer({argument})") } else { argument };
        sizes.insert(sizes_before, argument);
        call.arguments.extend(sizes);
        rest = remaining;
    }
    let (depth, item) = signature.returns.depth_and_item();
    let has_out_parameters = rest.iter().map(|parameter| parameter.pointers).eq(1..=depth);
    (returns.holds(depth, item) && has_out_parameters).then_some(())?;
    for (declared, name) in rest.iter().zip(["grade_size", "*grade_sizes"]) {
        call.variables += &format!("    {} {name} = 0;\n", declared.base);
        call.arguments.push(format!("&{}", name.trim_start_matches('*')));
    }
    let (Call { variables, statements, arguments }, write) = (call, format!("grade_write_{}", writer(item)?));
    let list = |index: &str, size: &str, body: &str| {
        format!(
            "grade_write(\"[\"); for ({index} = 0; {index} < (long) {size}; {index}++) {{ if ({index}) grade_write(\", \"); {body} }} grade_write(\"]\");"
        )
    };
    let written = match depth {
        0 => format!("{write}(grade_result);"),
        1 => list("grade_i", "grade_size", &format!("{write}(grade_result[grade_i]);")),
        _ => list(
            "grade_i",
            "grade_size",
            &list("grade_j", "grade_sizes[grade_i]", &format!("{write}(grade_result[grade_i][grade_j]);")),
        ),
    };
    let result = format!("{callee}({})", arguments.join(", "));
    Some(format!(
        "void grade_call(void) {{\n    long grade_i, grade_j;\n{variables}{statements}    {{\n        \
         __typeof__({result}) volatile grade_result = {result};\n        grade_begin(); {written} grade_end();\n    }}\n}}\n"
    ))
}

impl Call {
    /// Declares and fills an array, and returns the array's name.
    fn array(&mut self, name: &str, base: &str, list: &str, member: &str) -> String {
        self.variables += &format!("    {base} *{name};\n");
        self.statements += &fill(name, base, list, member, "grade_i");
        name.into()
    }

    fn rows(&mut self, name: &str, base: &str, list: &str, member: &str) -> String {
        let row =
            fill(&format!("{name}[grade_i]"), base, &format!("{list}.items[grade_i]"), member, "grade_j");
        self.variables += &format!("    {base} **{name};\n");
        self.statements += &format!(
            "    {name} = ({base}**) grade_allocate({list}.size, sizeof({base}*));\n    \
             for (grade_i = 0; grade_i < {list}.size; grade_i++) {{\n{row}    }}\n"
        );
        name.into()
    }
}

fn fill(array: &str, base: &str, list: &str, member: &str, index: &str) -> String {
    format!(
        "    {array} = ({base}*) grade_allocate({list}.size, sizeof({base}));\n    \
         for ({index} = 0; {index} < {list}.size; {index}++) {array}[{index}] = ({base}) {list}.items[{index}].{member};\n"
    )
}

fn member(item: &Type) -> Option<&'static str> {
    writer(item).map(|name| if name == "truth" { "integer" } else { name })
}

fn writer(item: &Type) -> Option<&'static str> {
    match item {
        Type::Int | Type::Long => Some("integer"),
        Type::Float => Some("real"),
        Type::Bool => Some("truth"),
        Type::Str => Some("text"),
        Type::List { .. } | Type::Tuple(_) => None,
    }
}

impl Declared {
    fn holds(&self, depth: usize, item: &Type) -> bool {
        let is_text = *item == Type::Str;
        depth <= 2
            && self.pointers == depth + usize::from(is_text)
            && self.base != "void"
            && (!is_text || self.base == "char")
    }
}
