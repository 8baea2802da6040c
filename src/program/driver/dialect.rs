//! The languages in which a function can be judged.

use crate::program::language::Language;
use crate::program::syntax::{Grammar, Syntax, parse_plain_c};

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
}
