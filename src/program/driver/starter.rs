//! A signature as each language writes it.

use crate::program::language::Language;
use crate::program::syntax::{Grammar, Syntax, parse_plain_c};
use crate::signature::{Signature, Type};
use crate::text::messages::{Message, message};

/// A language in which a function can be judged.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dialect {
    Python,
    Java,
    C,
    Cpp,
    Rust,
    JavaScript,
}

impl Dialect {
    /// Every dialect, with the id of its usual language.
    pub const ALL: [(Dialect, &str); 6] = [
        (Dialect::Python, "python3"),
        (Dialect::Java, "java"),
        (Dialect::C, "c"),
        (Dialect::Cpp, "cpp"),
        (Dialect::Rust, "rust"),
        (Dialect::JavaScript, "javascript"),
    ];

    pub fn of(language: &Language) -> Option<Dialect> {
        Some(match Grammar::of(language)? {
            Grammar::C if language.is_source("a.cpp") => Dialect::Cpp,
            Grammar::C => Dialect::C,
            Grammar::Java => Dialect::Java,
            Grammar::JavaScript => Dialect::JavaScript,
            Grammar::Python if language.is_source("a.py2") => return None,
            Grammar::Python => Dialect::Python,
            Grammar::Rust => Dialect::Rust,
        })
    }

    pub(super) fn read(self, text: &str) -> Option<Syntax<'_>> {
        let grammar = match self {
            Dialect::C => return Some(Syntax::of_tree(Grammar::C, &parse_plain_c(text)?, text)),
            Dialect::Cpp => Grammar::C,
            Dialect::Python => Grammar::Python,
            Dialect::Java => Grammar::Java,
            Dialect::Rust => Grammar::Rust,
            Dialect::JavaScript => Grammar::JavaScript,
        };
        Syntax::read(grammar, text)
    }

    /// The name and the code of a starter file that compiles, or `None` if the language cannot express the
    /// signature.
    pub fn starter(self, signature: &Signature) -> Option<(String, String)> {
        let (head, name) = (self.head(signature)?, &signature.name);
        let nothing = match (self, &signature.returns) {
            (Dialect::Cpp, _) => "{}",
            (Dialect::Java, Type::Bool) | (Dialect::C, Type::Bool) => "false",
            (_, Type::Int | Type::Long | Type::Float) => "0",
            (Dialect::C, _) => "NULL",
            _ => "null",
        };
        Some(match self {
            Dialect::Python => (format!("{name}.py"), format!("{head}\n    pass\n")),
            Dialect::JavaScript => (format!("{name}.js"), format!("{head} {{\n}}\n")),
            Dialect::Rust => (format!("{name}.rs"), format!("{head} {{\n    todo!()\n}}\n")),
            Dialect::Java => (
                "Solution.java".into(),
                format!("class Solution {{\n    {head} {{\n        return {nothing};\n    }}\n}}\n"),
            ),
            Dialect::C => (
                format!("{name}.c"),
                format!(
                    "#include <stdbool.h>\n#include <stdlib.h>\n\n{head} {{\n    return {nothing};\n}}\n"
                ),
            ),
            Dialect::Cpp => (
                format!("{name}.cpp"),
                format!(
                    "#include <string>\n#include <vector>\nusing namespace std;\n\n{head} {{\n    return {nothing};\n}}\n"
                ),
            ),
        })
    }

    pub(super) fn expected(self, signature: &Signature) -> Message {
        match self.head(signature) {
            Some(head) => message!("build-expected", head = head),
            None => message!("build-inexpressible"),
        }
    }

    fn head(self, signature: &Signature) -> Option<String> {
        let (name, returns) = (&signature.name, self.type_name(&signature.returns)?);
        let parameter = |(name, kind): &(String, Type)| {
            let written = self.type_name(kind)?;
            Some(match (self, kind.depth_and_item().0) {
                (Dialect::JavaScript, _) => name.clone(),
                (Dialect::Python | Dialect::Rust, _) => format!("{name}: {written}"),
                (Dialect::C, 1) => format!("{written} {name}, int {name}_size"),
                (Dialect::C, 2) => format!("{written} {name}, int {name}_size, int* {name}_column_sizes"),
                _ => format!("{written} {name}"),
            })
        };
        let mut parameters = signature.parameters.iter().map(parameter).collect::<Option<Vec<_>>>()?;
        if self == Dialect::C {
            let sizes = ["int* return_size", "int** return_column_sizes"];
            parameters.extend(sizes.into_iter().take(signature.returns.depth_and_item().0).map(String::from));
        }
        let parameters = parameters.join(", ");
        Some(match self {
            Dialect::Python => format!("def {name}({parameters}) -> {returns}:"),
            Dialect::JavaScript => format!("function {name}({parameters})"),
            Dialect::Rust => format!("fn {name}({parameters}) -> {returns}"),
            Dialect::Java => format!("public {returns} {name}({parameters})"),
            Dialect::C | Dialect::Cpp => format!("{returns} {name}({parameters})"),
        })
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
