//! `grade generate [P...]`

use super::options::{LimitFlags, MachineFlags};
use super::{Exit, console};
use crate::author;
use crate::engine::Job;
use crate::error::Result;
use crate::report::json;
use crate::text::count;
use crate::text::display::inline;

/// Write a problem's generated tests and missing answers into its folder
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grade generate\n  grade generate sums --answers")]
pub struct Args {
    /// Problems, or folders of problems [default: the problem here, or all under problems/]
    #[arg(value_name = "P")]
    problems: Vec<String>,
    /// Also replace the answers to inputs that are not generated
    #[arg(long)]
    answers: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
}

pub fn run(job: &Job, args: &Args, json: bool) -> Result<Exit> {
    let mut problems = Vec::new();
    for path in job.library().expand(&args.problems)? {
        let problem = job.open(&path)?;
        let name = problem.spec.name.clone();
        let written = author::generate(job, problem, &args.limits.overrides(), args.answers)?;
        let written: Vec<String> = written.iter().map(|path| path.display().to_string()).collect();
        if !json {
            let lines: String = written.iter().map(|path| format!("  {}\n", inline(path))).collect();
            console::print(&format!("{name}: {} changed\n{lines}", count(written.len(), "file")))?;
        }
        problems.push(serde_json::json!({"problem": name, "written": written}));
    }
    if json {
        console::print(&json::versioned(&serde_json::json!({"problems": problems})))?;
    }
    Ok(Exit::Success)
}
