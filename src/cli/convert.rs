//! `grade convert P --out DIR`

use super::Exit;
use super::console::{self, Progress};
use super::options::{Limits, Machine};
use crate::author::{self, Target};
use crate::error::Result;
use crate::prepare;
use crate::problem::Library;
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
    to: Target,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let judge = args.machine.start()?;
    let (problem, progress) = (Library::new(&judge.store).find(&args.problem)?, Progress::line("Converting"));
    let mut overrides = args.limits.overrides();
    overrides.without_bonuses |= args.to == Target::Icpc;
    let task = prepare::task(&judge, problem, &overrides)?;
    let notes = author::convert(&judge, &task, args.to, &args.out)?;
    drop(progress);
    notes.iter().for_each(|note| console::warn(note));
    let folder = args.out.display().to_string();
    console::print(&match json {
        true => json::versioned(
            &serde_json::json!({"problem": task.problem.name, "folder": folder, "warnings": notes}),
        ),
        false => format!("Made {folder}. Check it with: grade verify {}\n", console::quoted(&folder)),
    })?;
    Ok(Exit::Success)
}
