//! `grade infer P`

use super::options::MachineFlags;
use super::{Exit, console};
use crate::engine::Job;
use crate::error::Result;
use crate::problem::implied_problem;
use crate::report::json;
use crate::text::messages::say;

/// Guess a problem's [input] declaration from its tests, to keep and edit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade infer ./tests
  grade infer ./tests > input.toml     for `grade hunt --input`, or to paste into problem.toml")]
pub struct Args {
    /// A problem's name, number, URL, folder or zip [default: the folder here]
    #[arg(value_name = "P")]
    problem: Option<String>,
    #[command(flatten)]
    pub machine: MachineFlags,
}

pub fn run(job: &Job, args: &Args, json: bool) -> Result<Exit> {
    let problem = args.problem.clone().or_else(|| implied_problem(None)).unwrap_or(".".into());
    let inference = crate::hunt::infer(job, &problem)?;
    let comment = match inference.corrected {
        true => say!(console::locale(), "inferred-and-corrected", count = inference.inputs),
        false => say!(console::locale(), "inferred", count = inference.inputs),
    };
    console::print(&if json {
        json::versioned(&inference)
    } else {
        format!("# {comment}\n{}", inference.toml)
    })?;
    Ok(Exit::Success)
}
