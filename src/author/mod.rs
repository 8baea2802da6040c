//! Makes problems: from a template, from their generators, or from another format.

mod draft;
mod generate;
mod icpc;
mod native;
mod new_test;
mod subtasks;
mod template;

pub use generate::generate;
pub use new_test::add_test;
pub use template::{Template, new};

use crate::error::Result;
use crate::judge::{Judge, Task};
use draft::Draft;
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    /// Our own layout
    Grade,
    /// An ICPC package, for Kattis, DOMjudge and problemtools
    Icpc,
}

/// Writes the problem as a new folder. Returns a note on each thing that did not carry over.
pub fn convert(judge: &Judge, task: &Task, target: Target, out: &Path) -> Result<Vec<String>> {
    let draft = Draft::new(out)?;
    let notes = match target {
        Target::Grade => native::write(judge, task, &draft)?,
        Target::Icpc => icpc::write(judge, task, &draft)?,
    };
    draft.publish().map(|()| notes)
}

fn cannot_express(format: &str, feature: &str) -> crate::error::Error {
    crate::error::Error::input(format!("{format} cannot express {feature}"))
        .help("grade judges the problem as it is, with no conversion")
}
