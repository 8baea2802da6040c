//! Adds a check for leaks to a C or C++ program that is built with sanitizers.

use crate::program::language::Language;
use crate::program::source::Source;
use crate::program::source::syntax::Grammar;

impl Source {
    pub fn add_leak_check(&mut self) {
        let mut language = Language::clone(&self.language);
        let Some(extension) =
            language.source_extensions().next().filter(|_| Grammar::of(&language) == Some(Grammar::C))
        else {
            return;
        };
        self.add_compiled(&format!("grade_leak_check.{extension}"), include_bytes!("support/leak_check.c"));
        // That option moves local variables off the stack, where the check looks for pointers.
        language.env.entry("ASAN_OPTIONS".into()).or_default().push_str(":detect_stack_use_after_return=0");
        self.language = language.into();
    }
}
