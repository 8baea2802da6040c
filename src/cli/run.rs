//! `grade run PATH`

use super::options::{LimitFlags, MachineFlags};
use super::{Exit, console, paths, progress};
use crate::engine::Job;
use crate::error::Result;
use crate::problem::implied_problem;
use crate::report::json;
use crate::report::terminal::{self, dim};
use crate::submit::run::RunRequest;
use crate::text::messages::say;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

/// Compile a program and run it once, on what you type or on a file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade run a.cpp
  grade run a.py --stdin 1.in > 1.out

The program's output and stderr pass through. Its time and memory follow on stderr.")]
pub struct Args {
    /// A source file, folder or executable
    #[arg(value_name = "PATH")]
    path: PathBuf,
    /// The input [default: standard input]
    #[arg(long, value_name = "FILE")]
    stdin: Option<PathBuf>,
    /// A problem whose limits apply [default: the folder here, or else 10 s and 1024 MB]
    #[arg(short, long, value_name = "P")]
    problem: Option<String>,
    /// The language, where the extension does not tell
    #[arg(short, long, value_name = "ID")]
    language: Option<String>,
    /// Arguments for the program
    #[arg(last = true)]
    args: Vec<String>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
}

pub fn run(job: &Job, args: &Args, json: bool) -> Result<Exit> {
    let language = args.language.as_deref();
    // A folder of loose tests has no limits of its own, and a broken problem need not stop a run.
    let has_limits =
        |folder: &String| job.open(folder).is_ok_and(|problem| problem.authoring.policies.states_limits);
    let path = paths::resolve(&args.path, language, &job.judge.catalog)?;
    let problem = args.problem.clone().or_else(|| implied_problem(Some(&path)).filter(has_limits));
    let request = RunRequest {
        path,
        language,
        problem: problem.as_deref(),
        overrides: args.limits.overrides(),
        input: args.stdin.as_deref().filter(|path| *path != Path::new("-")),
        args: &args.args,
        captures: json,
    };
    let on_start = || {
        progress::clear();
        if request.input.is_none() && std::io::stdin().is_terminal() {
            console::tell(&dim(say!(console::locale(), "type-the-input") + "\n"));
        }
    };
    let result = crate::submit::run::run(job, &request, &on_start)?;
    console::print(&if json { json::versioned(&result) } else { result.stdout.clone() })?;
    if !json {
        console::tell(&terminal::run::render(&result, console::locale()));
    }
    Ok(Exit::success_if(result.verdict.is_none()))
}
