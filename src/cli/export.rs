//! `grade export student|gradescope|classroom50`

use super::options::MachineFlags;
use super::{Exit, console};
use crate::error::Result;
use crate::export::{self, ExportRequest, Recipient};
use crate::report::json;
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
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let request = ExportRequest {
        recipient: args.recipient,
        problems: &args.problems,
        assignment: args.assignment.as_deref(),
        out: &args.out,
        with_checkers: args.with_checkers,
    };
    let (notes, out) = (export::run(&args.machine.start()?, &request)?, args.out.display().to_string());
    console::print(&match json {
        true => json::versioned(&serde_json::json!({"out": out, "notes": notes})),
        false => format!(
            "Made {out}.\n{}",
            String::from_iter(notes.iter().map(|note| format!("  {}\n", crate::text::display::inline(note))))
        ),
    })?;
    Ok(Exit::Success)
}
