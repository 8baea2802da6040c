//! Builds a program with its language's run-time checks, and in C and C++ also with a check for leaks.

use crate::program::plan::Purpose;
use crate::program::source::Source;
use crate::program::syntax::Grammar;

impl Source {
    pub fn with_checks(&self, finds_leaks: bool) -> Source {
        let finds_leaks = finds_leaks && Grammar::of(&self.language) == Some(Grammar::C);
        let mut checked = self.built_for(Purpose::Checks { finds_leaks });
        if let Some(extension) = self.language.source_extensions().next().filter(|_| finds_leaks) {
            checked.add_compiled(
                &format!("grade_leak_check.{extension}"),
                include_bytes!("support/leak_check.c"),
            );
        }
        checked
    }
}
