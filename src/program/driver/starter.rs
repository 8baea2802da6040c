//! A signature as each language writes it.

use super::definition::Role;
use super::dialect::Dialect;
use crate::signature::{Signature, Type};
use crate::text::display::indent;
use crate::text::messages::{Message, message};

impl Dialect {
    /// The name and the code of a starter file that compiles, or `None` if the language cannot express the
    /// signature.
    pub fn starter(self, signature: &Signature) -> Option<(String, String)> {
        let code = match signature.is_class() {
            true => self.class(signature)?,
            false => self.with_body(self.head(signature, Role::Function, "")?, &signature.returns),
        };
        let has_optional = self == Dialect::Cpp && code.contains("optional<");
        let (extension, opening) = match self {
            Dialect::Python => ("py", ""),
            Dialect::JavaScript => ("js", ""),
            Dialect::Java => ("java", ""),
            Dialect::Rust if signature.has(&Type::TreeNode) => {
                ("rs", "use std::cell::RefCell;\nuse std::rc::Rc;\n\n")
            }
            Dialect::Rust => ("rs", ""),
            Dialect::C => ("c", "#include <stdbool.h>\n#include <stdlib.h>\n\n"),
            Dialect::Cpp => ("cpp", "#include <string>\n#include <vector>\nusing namespace std;\n\n"),
        };
        let opening = format!(
            "{}{opening}{}",
            if has_optional { "#include <optional>\n" } else { "" },
            self.remarks(signature)
        );
        Some(match self {
            Dialect::Java if !signature.is_class() => {
                ("Solution.java".into(), format!("{opening}class Solution {{\n{}}}\n", indent(&code, 4)))
            }
            _ => (format!("{}.{extension}", signature.name), opening + &code),
        })
    }

    pub(super) fn expected(self, signature: &Signature) -> Message {
        let heads = match signature.is_class() {
            true => self.class_heads(signature).map(|heads| heads.join("\n  ")),
            false => self.head(signature, Role::Function, ""),
        };
        heads.map_or(message!("build-inexpressible"), |head| message!("build-expected", head = head))
    }

    /// Comments on what the judge supplies and reads.
    fn remarks(self, signature: &Signature) -> String {
        let nodes = [(Type::ListNode, "val and next"), (Type::TreeNode, "val, left and right")];
        let nodes = nodes.iter().filter(|(node, _)| signature.has(node));
        let changed = signature.parameters.first().filter(|_| signature.is_in_place());
        let comment = |words: String| match self {
            Dialect::Python => format!("# {words}\n"),
            Dialect::C => format!("/* {words} */\n"),
            _ => format!("// {words}\n"),
        };
        nodes
            .map(|(node, fields)| format!("{node} is supplied, with the fields {fields}."))
            .chain(changed.map(|(name, _)| format!("Leave the result in `{name}`.")))
            .map(comment)
            .collect()
    }

    fn class(self, class: &Signature) -> Option<String> {
        let (name, heads) = (&class.name, self.class_heads(class)?);
        // Only in C and Rust does a constructor return the object.
        let made = if matches!(self, Dialect::C | Dialect::Rust) { Type::ListNode } else { Type::None };
        let results = std::iter::once(&made).chain(class.methods.iter().map(|method| &method.returns));
        let members =
            Vec::from_iter(heads.into_iter().zip(results).map(|(head, kind)| self.with_body(head, kind)))
                .join("\n");
        let inside = indent(&members, 4);
        Some(match self {
            Dialect::Python => format!("class {name}:\n{inside}"),
            Dialect::Java | Dialect::JavaScript => format!("class {name} {{\n{inside}}}\n"),
            Dialect::Cpp => format!("class {name} {{\npublic:\n{inside}}};\n"),
            Dialect::Rust => format!("struct {name} {{}}\n\nimpl {name} {{\n{inside}}}\n"),
            Dialect::C => format!("typedef struct {{\n    int unused;\n}} {name};\n\n{members}"),
        })
    }

    fn class_heads(self, class: &Signature) -> Option<Vec<String>> {
        let methods = class.methods.iter().map(|method| self.head(method, Role::Method, &class.name));
        std::iter::once(self.head(class, Role::Constructor, &class.name)).chain(methods).collect()
    }

    fn with_body(self, head: String, returns: &Type) -> String {
        let body = match (self, returns) {
            (Dialect::Python, _) => return format!("{head}\n    pass\n"),
            (Dialect::Rust, _) => "todo!()",
            (Dialect::JavaScript, _) | (_, Type::None) => return format!("{head} {{\n}}\n"),
            (Dialect::Cpp, _) => "return {};",
            (_, Type::Bool) => "return false;",
            (_, Type::Int | Type::Long | Type::Float | Type::Char) => "return 0;",
            (Dialect::C, _) => "return NULL;",
            _ => "return null;",
        };
        format!("{head} {{\n    {body}\n}}\n")
    }

    fn head(self, signature: &Signature, role: Role, class: &str) -> Option<String> {
        let (name, returns) = (&signature.name, self.type_name(&signature.returns)?);
        let parameters = self.parameters(signature, role, class)?.join(", ");
        let with_first = |word: &str, change: fn(&str) -> String| {
            let (first, rest) = word.split_at(word.ceil_char_boundary(1));
            change(first) + rest
        };
        let prefix = with_first(class, str::to_lowercase);
        Some(match (self, role) {
            (Dialect::Python, Role::Constructor) => format!("def __init__({parameters}):"),
            (Dialect::Python, _) => format!("def {name}({parameters}) -> {returns}:"),
            (Dialect::JavaScript, Role::Function) => format!("function {name}({parameters})"),
            (Dialect::JavaScript, Role::Constructor) => format!("constructor({parameters})"),
            (Dialect::Rust, Role::Constructor) => format!("fn new({parameters}) -> Self"),
            (Dialect::Rust, _) if signature.returns == Type::None => format!("fn {name}({parameters})"),
            (Dialect::Rust, _) => format!("fn {name}({parameters}) -> {returns}"),
            (Dialect::C, Role::Constructor) => format!("{class}* {prefix}Create({parameters})"),
            (Dialect::C, Role::Method) => {
                let method =
                    String::from_iter(name.split('_').map(|word| with_first(word, str::to_uppercase)));
                format!("{returns} {prefix}{method}({parameters})")
            }
            (Dialect::JavaScript, _) | (_, Role::Constructor) => format!("{name}({parameters})"),
            (Dialect::Java, _) => format!("public {returns} {name}({parameters})"),
            (Dialect::C | Dialect::Cpp, _) => format!("{returns} {name}({parameters})"),
        })
    }

    fn parameters(self, signature: &Signature, role: Role, class: &str) -> Option<Vec<String>> {
        let parameter = |(at, (name, kind)): (usize, &(String, Type))| {
            let (written, is_changed) =
                (self.type_name(kind)?, at == 0 && role == Role::Function && signature.is_in_place());
            Some(match (self, kind.depth_and_item().0) {
                (Dialect::JavaScript, _) => name.clone(),
                (Dialect::Rust, _) if is_changed => format!("{name}: &mut {written}"),
                (Dialect::Python | Dialect::Rust, _) => format!("{name}: {written}"),
                (Dialect::Cpp, 1..) if is_changed => format!("{written}& {name}"),
                (Dialect::C, 1) => format!("{written} {name}, int {name}_size"),
                (Dialect::C, 2) => format!("{written} {name}, int {name}_size, int* {name}_column_sizes"),
                _ => format!("{written} {name}"),
            })
        };
        let receiver = match (self, role) {
            (Dialect::Python, Role::Method | Role::Constructor) => Some("self".into()),
            (Dialect::Rust, Role::Method) => Some("&mut self".into()),
            (Dialect::C, Role::Method) => Some(format!("{class}* object")),
            _ => None,
        };
        let sizes = ["int* return_size", "int** return_column_sizes"].map(String::from);
        let sizes =
            sizes.into_iter().take(signature.returns.depth_and_item().0).filter(|_| self == Dialect::C);
        let own = signature.parameters.iter().enumerate().map(parameter);
        receiver.map(Some).into_iter().chain(own).chain(sizes.map(Some)).collect()
    }

    fn type_name(self, kind: &Type) -> Option<String> {
        let fields = |fields: &[Type]| {
            Some(fields.iter().map(|kind| self.type_name(kind)).collect::<Option<Vec<_>>>()?.join(", "))
        };
        Some(match (self, kind) {
            (Dialect::Python | Dialect::JavaScript, _) => kind.to_string(),
            (Dialect::C, _) if kind.depth_and_item().0 > 2 => return None,
            (Dialect::C, Type::List { item, .. }) => format!("{}*", self.type_name(item)?),
            (Dialect::Cpp, Type::List { item, .. }) => format!("vector<{}>", self.type_name(item)?),
            (Dialect::Java, Type::List { item, .. }) => format!("{}[]", self.type_name(item)?),
            (Dialect::Rust, Type::List { item, .. }) => format!("Vec<{}>", self.type_name(item)?),
            (Dialect::Cpp, Type::Tuple(all)) if all.len() == 2 => format!("pair<{}>", fields(all)?),
            (Dialect::Rust, Type::Tuple(all)) if (2..=4).contains(&all.len()) => {
                format!("({})", fields(all)?)
            }
            (Dialect::C, Type::Optional(inner)) => match **inner {
                Type::List { .. } => return None,
                Type::Str => "char*".into(),
                _ => format!("{}*", self.type_name(inner)?),
            },
            (Dialect::Cpp, Type::Optional(inner)) => format!("optional<{}>", self.type_name(inner)?),
            (Dialect::Rust, Type::Optional(inner)) => format!("Option<{}>", self.type_name(inner)?),
            (_, Type::Optional(inner)) => match **inner {
                Type::Int => "Integer".into(),
                Type::Long => "Long".into(),
                Type::Float => "Double".into(),
                Type::Bool => "Boolean".into(),
                Type::Char => "Character".into(),
                _ => self.type_name(inner)?,
            },
            (Dialect::Rust, Type::ListNode) => "Option<Box<ListNode>>".into(),
            (Dialect::Rust, Type::TreeNode) => "Option<Rc<RefCell<TreeNode>>>".into(),
            (Dialect::C, Type::ListNode | Type::TreeNode) => format!("struct {kind}*"),
            (Dialect::Cpp, Type::ListNode | Type::TreeNode) => format!("{kind}*"),
            (_, Type::ListNode | Type::TreeNode) => kind.to_string(),
            (_, Type::Char) => "char".into(),
            (_, Type::None) => "void".into(),
            (Dialect::Java, Type::Tuple(_)) => "Object[]".into(),
            (_, Type::Tuple(_)) => return None,
            (Dialect::Rust, Type::Int) => "i32".into(),
            (Dialect::Rust, Type::Long) => "i64".into(),
            (Dialect::Rust, Type::Float) => "f64".into(),
            (Dialect::Rust | Dialect::Java, Type::Str) => "String".into(),
            (Dialect::Java, Type::Long) => "long".into(),
            (Dialect::Java, Type::Bool) => "boolean".into(),
            (Dialect::C, Type::Str) => "char*".into(),
            (_, Type::Str) => "string".into(),
            (_, Type::Int) => "int".into(),
            (_, Type::Long) => "long long".into(),
            (_, Type::Float) => "double".into(),
            (_, Type::Bool) => "bool".into(),
        })
    }
}
