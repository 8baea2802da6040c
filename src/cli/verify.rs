//! `grade verify [P...]`

use super::nats::WorkerFlags;
use super::options::{LimitFlags, MachineFlags};
use super::{Exit, console};
use crate::engine::Job;
use crate::error::{Context, Result};
use crate::files::write_atomically;
use crate::report::{github, json, junit, terminal};
use crate::verify::{ChangeScope, ProblemReport, Verification, VerifyRequest};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Check problems: their inputs, answers, checker, time limit and example solutions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade verify                          every problem in the nearest problems/ folder
  grade verify contest/ extra.zip       a folder of problems, and a package
  grade verify --changed origin/main    only the problems that this branch touches
  grade verify --strict --junit out.xml

In GitHub Actions it also writes annotations and a step summary.")]
pub struct Args {
    /// Problems, or folders of problems [default: the problem here, or all under problems/]
    #[arg(value_name = "P")]
    problems: Vec<String>,
    /// Only the problems that have changed since this git revision, committed or not
    #[arg(long, value_name = "REV")]
    changed: Option<String>,
    /// Only the problems that the next commit touches, or all if nothing is staged
    #[arg(long, conflicts_with = "changed")]
    staged: bool,
    /// Fail on warnings and on anything skipped
    #[arg(long)]
    strict: bool,
    /// Show every test that catches a wrong solution, not only the first
    #[arg(long)]
    all: bool,
    /// Only judge the reference solution, to see that this machine has what the tests need
    #[arg(long)]
    reference: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
    #[command(flatten)]
    workers: WorkerFlags,
}

pub fn run(job: &Job, args: &Args, json: bool) -> Result<Exit> {
    args.workers.connect(job, &args.machine)?;
    let request = VerifyRequest {
        problems: &args.problems,
        change: args
            .changed
            .as_deref()
            .map(ChangeScope::Since)
            .or(args.staged.then_some(ChangeScope::Staged)),
        overrides: args.limits.overrides(),
        is_strict: args.strict,
        // Readers of the JSON rely on a verdict for each test.
        runs_every_test: args.all || json,
        only_reference: args.reference,
    };
    let show = |report: &ProblemReport| {
        if json { Ok(()) } else { console::print(&terminal::verification::problem(report)) }
    };
    let verification = crate::verify::run(job, &request, &show)?;
    console::print(&if json {
        json::document(&verification)
    } else {
        terminal::verification::summary(&verification)
    })?;
    if let Some(path) = &args.junit {
        write_atomically(path, junit::render(&verification, args.strict)?.as_bytes()).or_unwritable(path)?;
    }
    tell_github(&verification)?;
    Ok(verification.fault().map_or(Exit::success_if(verification.ok), Exit::from))
}

fn tell_github(verification: &Verification) -> Result<()> {
    if console::is_in_github_actions() {
        console::annotate(&github::annotations(verification));
    }
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    // The workflow step's other commands write to this file too, so we append to it.
    let file = std::fs::File::options().append(true).create(true).open(Path::new(&path));
    file.and_then(|mut file| file.write_all(github::step_summary(verification).as_bytes()))
        .or_judge("write the step summary")
}
