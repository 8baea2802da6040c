//! Python reads the program with its own parser and symbol tables, through `support/names.py`.

use super::{MAX_OUTPUT_BYTES, Resolved};
use crate::error::{Context, Result};
use crate::files::Content;
use crate::program::toolchain::COMPILE_LIMITS;
use crate::program::usage::call_graph::{Call, CallGraph};
use crate::program::usage::{Reference, Subject};
use crate::sandbox::{ResourceLimits, Role, RunOptions};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
struct Answer {
    references: Vec<Reference>,
    calls: Vec<Call>,
}

pub fn resolve(subject: &Subject) -> Result<Option<Resolved>> {
    let (program, limits) = (subject.program, ResourceLimits { output: MAX_OUTPUT_BYTES, ..COMPILE_LIMITS });
    let mut command = program.command_for("{python} -I -W ignore names.py", Role::Compiler, limits)?;
    command.files.push(("names.py".into(), include_bytes!("../support/names.py").to_vec().into()));
    let question = json!({"files": subject.files, "folders": program.layout.search_folders});
    command.stdin = Content::from(question.to_string().into_bytes());
    let run = subject.builder.sandbox.run(&command, RunOptions::default())?;
    let printed = run.stdout.content.read(MAX_OUTPUT_BYTES).or_judge("read what Python found")?;
    Ok(serde_json::from_slice(&printed).ok().map(|Answer { references, calls }| Resolved {
        references,
        is_whole: true,
        calls: CallGraph { calls, ..CallGraph::default() },
        expanded: Vec::new(),
    }))
}
