//! Asks a language's own tools what the names in a program mean. Each has a file here.

mod assembly;
mod java;
mod native;
mod preprocessed;
mod python;

pub use preprocessed::Expanded;

use super::call_graph::CallGraph;
use super::{Reference, Subject};
use crate::error::Result;
use crate::program::Grammar;

/// The most that is read of what a tool wrote.
const MAX_OUTPUT_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct Resolved {
    pub references: Vec<Reference>,
    /// The references are all that the text has, and no others. A compiler's lack types, macros and unused code.
    pub is_whole: bool,
    pub calls: CallGraph,
    /// Each file of C or C++, as its compiler read it.
    pub expanded: Vec<Expanded>,
}

/// There is none if there is no tool to ask, or the tool gives no answer.
pub fn resolve(grammar: Grammar, subject: &Subject) -> Result<Option<Resolved>> {
    match grammar {
        Grammar::C => native::resolve_c(subject),
        Grammar::Rust => native::resolve_rust(subject),
        Grammar::Java => java::resolve(subject),
        Grammar::Python => python::resolve(subject),
        Grammar::JavaScript => Ok(None),
    }
}
