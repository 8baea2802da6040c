//! `grade verify [P...]`

use super::Exit;
use super::console::{self, Progress};
use super::nats::Workers;
use super::options::{Limits, Machine, Wording};
use crate::error::{Context, Result};
use crate::judge::SCHEMA;
use crate::problem::Library;
use crate::report::{github, json, junit, terminal};
use crate::store::write_atomically;
use crate::verify::{Verification, Verifier};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Check problems: their inputs, answers, checker, time limit and example solutions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade verify                          every problem in the nearest problems/ folder
  grade verify contest/ extra.zip       a folder of problems, and a package
  grade verify --strict --junit out.xml

In GitHub Actions it also writes annotations and a step summary.")]
pub struct Args {
    /// Problems, or folders of problems [default: the problem here, or all under problems/]
    #[arg(value_name = "P")]
    problems: Vec<String>,
    /// Fail on warnings and on anything skipped
    #[arg(long)]
    strict: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    wording: Wording,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    workers: Workers,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let judge = args.machine.start()?;
    let library = Library::new(&judge.store);
    let workers = args.workers.connect(&judge, &args.machine)?;
    let verifier = Verifier {
        judge: &judge,
        engine: workers.as_deref().unwrap_or(&judge),
        overrides: args.limits.overrides(),
        is_strict: args.strict,
    };
    let mut problems = Vec::new();
    for name in library.expand(&args.problems)? {
        let progress = Progress::line(&format!("{} {name}", args.wording.locale.judging()));
        let report = verifier.verify(&name, library.find(&name));
        drop(progress);
        if !json {
            console::print(&terminal::verification::problem(&report))?;
        }
        problems.push(report);
    }
    let ok = problems.iter().all(|problem| problem.ok);
    let verification = Verification { schema: SCHEMA, ok, sandbox: judge.sandbox.tier, problems };
    console::print(&if json {
        json::document(&verification)
    } else {
        terminal::verification::summary(&verification)
    })?;
    if let Some(path) = &args.junit {
        write_atomically(path, junit::render(&verification, args.strict)?.as_bytes()).or_unwritable(path)?;
    }
    tell_github(&verification)?;
    Ok(verification.fault().map_or(Exit::success_if(ok), Exit::from))
}

fn tell_github(verification: &Verification) -> Result<()> {
    if console::is_in_github_actions() {
        console::annotate(&github::annotations(verification));
    }
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    // The file is shared with the step's other commands, so it is added to.
    let file = std::fs::File::options().append(true).create(true).open(Path::new(&path));
    file.and_then(|mut file| file.write_all(github::step_summary(verification).as_bytes()))
        .or_judge("write the step summary")
}
