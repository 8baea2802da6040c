//! `grade generate [P...]`

use super::Exit;
use super::console::{self, Progress};
use super::options::{Limits, Machine};
use crate::author;
use crate::error::Result;
use crate::problem::Library;
use crate::report::json;
use crate::text::{count, display::inline};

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
    limits: Limits,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let judge = args.machine.start()?;
    let (library, mut problems) = (Library::new(&judge.store), Vec::new());
    for name in library.expand(&args.problems)? {
        let (mut problem, progress) = (library.find(&name)?, Progress::line(&format!("Generating {name}")));
        args.limits.overrides().change_limits(&mut problem);
        let name = problem.name.clone();
        let written = author::generate(&judge, problem, args.answers)?;
        let written: Vec<String> = written.iter().map(|path| path.display().to_string()).collect();
        drop(progress);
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
