//! `grade feedback HAND-IN`

use super::options::MachineFlags;
use super::{Exit, console};
use crate::class::assignment;
use crate::class::lone::{self, LoneRequest};
use crate::class::results::Status;
use crate::engine::Job;
use crate::error::{Context, Result};
use crate::files::{config, write_atomically};
use crate::report::student::{self, hosted};
use crate::text::encoding::CodePage;
use std::path::{Path, PathBuf};

/// Show what one hand-in would get: whether it is found, builds and passes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade feedback ../my-work.zip                       in the folder that your teacher handed out
  grade feedback kim/ --assignment hw1.toml")]
pub struct Args {
    /// A file, a folder or a zip
    #[arg(value_name = "HAND-IN")]
    hand_in: PathBuf,
    /// The problems [default: those in the assignment file]
    #[arg(short, long = "problem", value_name = "P", num_args = 1..)]
    problems: Vec<String>,
    /// The assignment [default: assignment.toml, if it is here and no problem is named]
    #[arg(long, value_name = "FILE")]
    assignment: Option<PathBuf>,
    /// Also write Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// Gradescope's submission_metadata.json, for the student and the time
    #[arg(long, value_name = "FILE")]
    metadata: Option<PathBuf>,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(args: &Args, encodings: &[CodePage], json: bool) -> Result<Exit> {
    // A failure is written first, so that Gradescope has a results.json even if judging never finishes.
    write_gradescope(args.gradescope.as_deref(), || hosted::gradescope_failure(console::locale()))?;
    args.machine.in_job(encodings, |job| give_feedback(job, args, json))
}

fn give_feedback(job: &Job, args: &Args, json: bool) -> Result<Exit> {
    let here = config::find(Path::new(""), assignment::FILE).filter(|_| args.problems.is_empty());
    let request = LoneRequest {
        hand_in: &args.hand_in,
        assignment: args.assignment.as_deref().or(here.as_deref()),
        problems: &args.problems,
        metadata: args.metadata.as_deref(),
    };
    let (feedback, locale) = (lone::grade(job, &request)?, console::locale());
    write_gradescope(args.gradescope.as_deref(), || hosted::gradescope(&feedback, locale))?;
    console::print(&if json {
        hosted::summary(&feedback, locale)
    } else {
        student::text(&feedback, locale)
    })?;
    Ok(if feedback.status == Status::JudgeError {
        Exit::JudgeError
    } else {
        Exit::success_if(feedback.has_passed())
    })
}

pub fn write_gradescope(path: Option<&Path>, document: impl FnOnce() -> String) -> Result<()> {
    path.map_or(Ok(()), |path| write_atomically(path, document().as_bytes()).or_unwritable(path))
}
