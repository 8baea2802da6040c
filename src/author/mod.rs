//! Makes problems: from a template, from their generators, or from another format.

mod draft;
mod generate;
mod icpc;
pub mod import;
mod native;
mod new_test;
mod public;
mod subtasks;
mod template;

pub use draft::Draft;
pub use generate::generate;
pub use native::write_complete;
pub use new_test::add_test;
pub use public::write_public;
pub use template::{Template, new};

use crate::engine::{Job, Overrides, Stage};
use crate::error::Result;
use crate::problem::Problem;
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OutputFormat {
    /// Our own layout
    Grade,
    /// An ICPC package, for Kattis, DOMjudge and problemtools
    Icpc,
}

/// Writes the problem as a new folder. Returns a note on each thing that did not carry over.
pub fn convert(
    job: &Job,
    problem: &Problem,
    mut overrides: Overrides,
    target: OutputFormat,
    out: &Path,
) -> Result<Vec<String>> {
    if let Some(feature) = problem.spec.homework_feature() {
        return Err(cannot_express("a converted problem", feature));
    }
    job.begin(Stage::Converting);
    overrides.without_bonuses |= target == OutputFormat::Icpc;
    let (judge, prepared) = (&*job.judge, &job.prepare(problem, &overrides)?);
    let draft = Draft::new(out)?;
    let notes = match target {
        OutputFormat::Grade => native::write(judge, prepared, &draft)?,
        OutputFormat::Icpc => icpc::write(judge, prepared, &draft)?,
    };
    draft.publish().map(|()| notes)
}

fn cannot_express(format: &str, feature: &str) -> crate::error::Error {
    crate::error::Error::input(format!("{format} cannot express {feature}"))
        .help("grade judges the problem as it is, with no conversion")
}
