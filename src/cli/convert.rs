//! `grade convert P --out DIR`

use super::options::{LimitFlags, MachineFlags};
use super::{Exit, console};
use crate::author::{self, OutputFormat};
use crate::engine::Job;
use crate::error::Result;
use crate::report::json;
use std::path::PathBuf;

/// Turn a package into our layout, or a problem into an ICPC package
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade convert polygon.zip --out problems/sums
  grade convert snakes --out my-snakes            a copy of a built-in problem, to change
  grade convert snakes --to icpc --out package")]
pub struct Args {
    /// A problem's name, alias, folder or zip
    #[arg(value_name = "P")]
    problem: String,
    /// The folder to make
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// The format to write
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "grade")]
    to: OutputFormat,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
}

pub fn run(job: &Job, args: &Args, json: bool) -> Result<Exit> {
    let problem = job.open(&args.problem)?;
    let notes = author::convert(job, &problem, args.limits.overrides(), args.to, &args.out)?;
    for note in &notes {
        console::warn(note);
    }
    let folder = args.out.display().to_string();
    console::print(&match json {
        true => json::versioned(
            &serde_json::json!({"problem": problem.spec.name, "folder": folder, "warnings": notes}),
        ),
        false => format!("Made {folder}. Check it with: grade verify {}\n", console::quoted(&folder)),
    })?;
    Ok(Exit::Success)
}
