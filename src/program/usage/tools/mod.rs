//! Asks a language's own tools what the names in a program mean. Each kind of tool has a file here.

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

/// At most this much of a tool's output is read.
const MAX_OUTPUT_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct Resolved {
    pub references: Vec<Reference>,
    /// Whether `references` matches the source text exactly. A compiler's references do not: they lack types,
    /// macros and unused code.
    pub is_whole: bool,
    pub calls: CallGraph,
    /// Each file of C or C++, as its compiler read it.
    pub expanded: Vec<Expanded>,
}

/// What the language's tool finds, or `None` if there is no tool to ask or the tool gives no answer.
pub fn resolve(grammar: Grammar, subject: &Subject) -> Result<Option<Resolved>> {
    match grammar {
        Grammar::C => native::resolve_c(subject),
        Grammar::Rust => native::resolve_rust(subject),
        Grammar::Java => java::resolve(subject),
        Grammar::Python => python::resolve(subject),
        Grammar::JavaScript => Ok(None),
    }
}
