//! The call of a function in C, where a list is a pointer and a size.

use super::definition::{Definition, Role};
use crate::program::syntax::Declared;
use crate::signature::{Custom, Signature, Type};

/// The code that makes each argument, and the arguments.
#[derive(Default)]
struct Call {
    variables: String,
    statements: String,
    arguments: Vec<String>,
}

/// A block of C that calls the function with the values in `grade_arguments` and writes its result, or `None`
/// if the declaration does not fit the signature. A list's size may come before the list or after it. A list of
/// lists also has its rows' sizes, or one size for all rows. The size of a returned list comes back through a
/// pointer.
pub fn call(signature: &Signature, callee: &str, function: &Definition, role: Role) -> Option<String> {
    let (mut call, mut rest) = (Call::default(), function.parameters.as_deref()?);
    if role == Role::Method {
        call.arguments.push("grade_instance".into());
        rest = rest.get(1..)?;
    }
    for (at, (_, kind)) in signature.parameters.iter().enumerate() {
        rest = call.add_argument(at, kind, rest)?;
    }
    let (depth, item) = signature.returns.depth_and_item();
    let has_sizes = rest.iter().map(|parameter| parameter.pointers).eq(1..=depth);
    (has_sizes || rest.is_empty() && signature.custom == Custom::Programmers).then_some(())?;
    for (declared, name) in rest.iter().zip(["grade_size", "*grade_sizes"]) {
        call.variables += &format!("    {} {name} = 0;\n", declared.base);
        call.arguments.push(format!("&{}", name.trim_start_matches('*')));
    }
    let result = format!("{callee}({})", call.arguments.join(", "));
    let body = match (role, &signature.returns) {
        (Role::Constructor, _) => format!("grade_instance = {result};"),
        (Role::Method, Type::None) => format!("{result}; grade_write(\"null\");"),
        (_, Type::None) => {
            let sizes = ["grade_arguments->items[0].size", "grade_arguments->items[0].items[grade_i].size"];
            format!("{result}; {}", written(&signature.parameters.first()?.1, "grade_argument0", sizes)?)
        }
        (_, kind) => {
            function.returns.holds(depth, item).then_some(())?;
            let sizes =
                if has_sizes { ["grade_size", "grade_sizes[grade_i]"] } else { ["grade_answer_size()"; 2] };
            format!(
                "__typeof__({result}) volatile grade_result = {result};\n        {}",
                written(kind, "grade_result", sizes)?
            )
        }
    };
    let Call { variables, statements, .. } = call;
    Some(format!(
        "{{\n    long grade_i, grade_j, grade_i_end, grade_j_end;\n{variables}{statements}    {{\n        {body}\n    }}\n}}\n"
    ))
}

impl Call {
    /// Takes the parameters that stand for one argument from the start of `rest`, and gives those that remain.
    fn add_argument<'a>(&mut self, at: usize, kind: &Type, rest: &'a [Declared]) -> Option<&'a [Declared]> {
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
                (1, 1) => self.array(&format!("grade_sizes{at}"), &declared.base, &value, "#.size"),
                _ => return None,
            });
        }
        let (name, form) = (format!("grade_argument{at}"), reading(item, &own.base)?);
        let base = format!("{}{}", own.base, "*".repeat(own.pointers - depth));
        let argument = match depth {
            0 => {
                self.variables += &format!("    {base} {name};\n");
                self.statements += &format!("    {name} = {};\n", form.replace('#', &value));
                name
            }
            1 => self.array(&name, &base, &value, &form),
            _ => self.rows(&name, &base, &value, &form),
        };
        // The parameter's own type may have `const` at any level.
        sizes.insert(sizes_before, if depth > 0 { format!("grade_pointer({argument})") } else { argument });
        self.arguments.extend(sizes);
        Some(remaining)
    }

    /// Declares and fills an array, and returns the array's name.
    fn array(&mut self, name: &str, base: &str, list: &str, form: &str) -> String {
        self.variables += &format!("    {base} *{name};\n");
        self.statements += &fill(name, base, list, form, "grade_i");
        name.into()
    }

    fn rows(&mut self, name: &str, base: &str, list: &str, form: &str) -> String {
        let row = fill(&format!("{name}[grade_i]"), base, &format!("{list}.items[grade_i]"), form, "grade_j");
        self.variables += &format!("    {base} **{name};\n");
        self.statements += &format!(
            "    {name} = ({base}**) grade_allocate({list}.size, sizeof({base}*));\n    \
             for (grade_i = 0; grade_i < {list}.size; grade_i++) {{\n{row}    }}\n"
        );
        name.into()
    }
}

fn fill(array: &str, base: &str, list: &str, form: &str, index: &str) -> String {
    let item = form.replace('#', &format!("{list}.items[{index}]"));
    format!(
        "    {array} = ({base}*) grade_allocate({list}.size, sizeof({base}));\n    \
         for ({index} = 0; {index} < {list}.size; {index}++) {array}[{index}] = ({base}) {item};\n"
    )
}

/// The expression that makes an item of the `grade_value` called `#`.
fn reading(item: &Type, base: &str) -> Option<String> {
    Some(match item {
        Type::Int | Type::Long | Type::Bool => "#.integer".into(),
        Type::Float => "#.real".into(),
        Type::Str => "#.text".into(),
        Type::Char => "#.text[0]".into(),
        Type::ListNode => "grade_list(&#)".into(),
        Type::TreeNode => "grade_tree(&#)".into(),
        Type::Optional(inner) if **inner == Type::Str => "#.text".into(),
        Type::Optional(inner) => format!(
            "(#.is_null ? 0 : (grade_last = grade_allocate(1, sizeof({base})), *({base}*) grade_last = {}, ({base}*) grade_last))",
            reading(inner, base)?
        ),
        Type::List { .. } | Type::Tuple(_) | Type::None => return None,
    })
}

/// The statement that writes the value `name`. `sizes` are those of a list and of its row `grade_i`.
fn written(kind: &Type, name: &str, sizes: [&str; 2]) -> Option<String> {
    let writer = match kind {
        Type::List { item, .. } => {
            let (index, size) =
                if name.ends_with(']') { ("grade_j", sizes[1]) } else { ("grade_i", sizes[0]) };
            return Some(format!(
                "grade_write(\"[\"); for ({index} = 0, {index}_end = (long) {size}; {index} < {index}_end; {index}++) \
                 {{ if ({index}) grade_write(\", \"); {} }} grade_write(\"]\");",
                written(item, &format!("{name}[{index}]"), sizes)?
            ));
        }
        Type::Optional(inner) => {
            let value = if **inner == Type::Str { name.into() } else { format!("*{name}") };
            return Some(format!(
                "if ({name}) {{ {} }} else grade_write(\"null\");",
                written(inner, &value, sizes)?
            ));
        }
        Type::Int | Type::Long => "integer",
        Type::Float => "real",
        Type::Bool => "truth",
        Type::Str => "text",
        Type::Char => "character",
        Type::ListNode => "list",
        Type::TreeNode => "tree",
        Type::Tuple(_) | Type::None => return None,
    };
    Some(format!("grade_write_{writer}({name});"))
}

impl Declared {
    fn holds(&self, depth: usize, item: &Type) -> bool {
        let is_text = item.has(&Type::Str) || item.has(&Type::Char);
        depth <= 2
            && self.pointers == depth + usize::from(*item == Type::Str || item.may_be_null())
            && self.base != "void"
            && (!is_text || self.base == "char")
            && self.node().as_ref() == item.is_node().then_some(item)
    }
}
