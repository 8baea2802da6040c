//! `grade doctor`

use super::options::MachineFlags;
use super::{Exit, console};
use crate::doctor::{Health, LanguageCheck};
use crate::engine::Job;
use crate::error::Result;
use crate::report::json;
use crate::report::terminal::checkup;

/// Show the sandbox in use, and try each language by compiling and running a program
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade doctor
  grade doctor --language java          exits 3 unless Java works")]
pub struct Args {
    /// Try only this language, and fail unless it works; may be repeated
    #[arg(short, long = "language", value_name = "ID")]
    languages: Vec<String>,
    #[command(flatten)]
    pub machine: MachineFlags,
}

pub fn run(job: &Job, args: &Args, json: bool) -> Result<Exit> {
    let checkup = crate::doctor::run(job, &args.languages)?;
    console::print(&if json {
        json::versioned(&checkup)
    } else {
        checkup::render(&checkup, console::locale())
    })?;
    let is_fault = |check: &LanguageCheck| {
        check.status == Health::Broken || check.status == Health::Missing && !args.languages.is_empty()
    };
    Ok(if checkup.languages.iter().any(is_fault) { Exit::JudgeError } else { Exit::Success })
}
