//! `grade class DIR|ZIP... --problem P... --out DIR`

use super::nats::WorkerFlags;
use super::options::{LimitFlags, MachineFlags};
use super::{Exit, console};
use crate::class::assignment::AttemptChoice;
use crate::class::download::Pattern;
use crate::class::results::Status;
use crate::class::{ClassRequest, GradedClass};
use crate::engine::Job;
use crate::error::Result;
use crate::report::{json, terminal};
use std::path::PathBuf;
use std::time::Duration;

/// Grade a class: marks, a report, feedback and files to upload
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade class download.zip --problem snakes --out results
  grade class download.zip --problem snakes --dry-run     who handed in what
  grade class download.zip late.zip --problem snakes       several downloads, as one class
  grade class clones/ --assignment hw1.toml --roster roster.csv --out results --hunt

Run the same command again to regrade: it does only what changed.")]
pub struct Args {
    /// A course system's download, or a folder or a file for each student; several are one class
    #[arg(value_name = "DIR|ZIP", required = true)]
    downloads: Vec<PathBuf>,
    /// The problems [default: those in the assignment file]
    #[arg(short, long = "problem", value_name = "P", num_args = 1..)]
    problems: Vec<String>,
    /// The folder for the results
    #[arg(short, long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Weights, deadline and overrides [default: assignment.toml, if it is here]
    #[arg(long, value_name = "FILE")]
    assignment: Option<PathBuf>,
    /// Everyone in the class, as CSV or .xlsx; a course system's grade sheet is also filled in
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The grade sheet to fill in, where that is not the roster
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// The sheet's column that takes the marks, where it has several
    #[arg(long, value_name = "HEADER")]
    column: Option<String>,
    /// The full mark in the file to upload [default: what the sheet says, or 100]
    #[arg(long, value_name = "N", value_parser = parse_full_mark)]
    out_of: Option<f64>,
    /// How files are named, such as 'hw1_{id}_{name}'; also {attempt}, {time} and *
    #[arg(long, value_parser = Pattern::parse)]
    pattern: Option<Pattern>,
    /// Which of several attempts counts [default: latest]
    #[arg(long, value_enum)]
    attempt: Option<AttemptChoice>,
    /// Stop a program after this many timeouts; its later tests earn nothing
    #[arg(long, value_name = "N")]
    max_timeouts: Option<std::num::NonZeroUsize>,
    /// Go on even if students who have marks in the results folder have no work in the downloads
    #[arg(long)]
    drop_absent: bool,
    /// Show who handed in what, and judge nothing
    #[arg(long)]
    dry_run: bool,
    /// Put a counterexample into each failing student's feedback
    #[arg(long)]
    hunt: bool,
    /// How long to hunt for one student's counterexample
    #[arg(long, value_name = "SECONDS", default_value = "5", requires = "hunt", value_parser = crate::text::units::parse_time)]
    budget: Duration,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
    #[command(flatten)]
    workers: WorkerFlags,
}

pub fn run(job: &Job, args: &Args, json: bool) -> Result<Exit> {
    let request = ClassRequest {
        downloads: &args.downloads,
        drops_absent: args.drop_absent,
        problems: &args.problems,
        out: &args.out,
        assignment: args.assignment.as_deref(),
        roster: args.roster.as_deref(),
        sheet: args.sheet.as_deref(),
        column: args.column.as_deref(),
        out_of: args.out_of,
        pattern: args.pattern.as_ref(),
        attempt: args.attempt,
        max_timeouts: args.max_timeouts,
        hunt_budget: args.hunt.then_some(args.budget),
        overrides: args.limits.overrides(),
    };
    if args.dry_run {
        let results = crate::class::preview(job, &request)?;
        console::print(&if json { json::document(&results) } else { terminal::class::dry_run(&results) })?;
        return Ok(Exit::Success);
    }
    args.workers.connect(job, &args.machine)?;
    let (results, document) = job.remembering_files(&args.out, || {
        let GradedClass { results, target, folder } = crate::class::grade(job, &request)?;
        let (document, learned) = (json::document(&results), &job.user_files.learned);
        crate::report::class::publish(&results, &document, &target, console::locale(), learned, folder)?;
        Ok((results, document))
    })?;
    let summary = || terminal::class::summary(&results, console::locale(), &args.out.display().to_string());
    console::print(&if json { document } else { summary() })?;
    let has_fault = results.students.iter().any(|student| student.status == Status::JudgeError);
    Ok(if has_fault { Exit::JudgeError } else { Exit::Success })
}

pub fn parse_full_mark(text: &str) -> Result<f64, String> {
    crate::text::units::parse_decimal(text)
        .filter(|mark| *mark > 0.0)
        .ok_or("expected a number above 0".into())
}
