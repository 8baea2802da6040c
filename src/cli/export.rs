//! `grade export student|gradescope|classroom50`

use super::options::MachineFlags;
use super::{Exit, console};
use crate::engine::Job;
use crate::error::Result;
use crate::export::{self, ExportRequest, Exported, Recipient};
use crate::report::json;
use crate::text::display::inline;
use std::path::PathBuf;

/// Make a folder to hand out, or a hosted service's autograder
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade export student --problem hw1 --out handout
  grade export gradescope --assignment hw1.toml --out autograder.zip")]
pub struct Args {
    #[arg(value_name = "FOR", value_enum)]
    recipient: Recipient,
    /// The problems [default: those in the assignment file]
    #[arg(short, long = "problem", value_name = "P", num_args = 1..)]
    problems: Vec<String>,
    /// Weights, flags and checks [default: assignment.toml, if it is here]
    #[arg(long, value_name = "FILE")]
    assignment: Option<PathBuf>,
    /// The new folder or, for Gradescope, the zip
    #[arg(short, long, value_name = "PATH")]
    out: PathBuf,
    /// Make checkers and interactors public too, so that their problems' samples can be judged
    #[arg(long)]
    with_checkers: bool,
    /// The build of grade to put into an autograder [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    #[command(flatten)]
    pub machine: MachineFlags,
}

pub fn run(job: &Job, args: &Args, json: bool) -> Result<Exit> {
    let request = ExportRequest {
        recipient: args.recipient,
        problems: &args.problems,
        assignment: args.assignment.as_deref(),
        out: &args.out,
        with_checkers: args.with_checkers,
        locale: console::locale(),
        binary: args.binary.as_deref(),
    };
    let Exported { notes, public_files } = export::run(job, &request)?;
    let out = args.out.display().to_string();
    let listed =
        |lines: &[String]| String::from_iter(lines.iter().map(|line| format!("  {}\n", inline(line))));
    console::print(&match json {
        true => {
            json::versioned(&serde_json::json!({"out": out, "notes": notes, "public_files": public_files}))
        }
        false if public_files.is_empty() => format!("Made {out}.\n{}", listed(&notes)),
        false => format!(
            "Made {out}.\n{}Students can read all of these:\n{}",
            listed(&notes),
            listed(&public_files)
        ),
    })?;
    Ok(Exit::Success)
}
