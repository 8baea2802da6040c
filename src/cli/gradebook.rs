//! `grade gradebook [course.toml]`

use super::{Exit, console};
use crate::class::{GRADEBOOK_CSV, GRADEBOOK_XLSX};
use crate::course::{self, SheetChoice};
use crate::error::{Error, Result};
use crate::files::UserFiles;
use crate::files::results_folder::ResultsFolder;
use crate::problem::folder;
use crate::report::{json, term};
use std::path::PathBuf;

/// Add up a term: weighted marks from the results of its assignments
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade gradebook                                         the course.toml in this folder
  grade gradebook --sheet grades.csv --column 'Homework'  also fill in a course system's sheet")]
pub struct Args {
    /// The course's settings, or their folder
    #[arg(value_name = course::FILE, default_value = ".")]
    course: PathBuf,
    /// The folder for the gradebook and the students' pages [default: term, beside course.toml]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The grade sheet to fill in, where that is not the roster
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// The sheet's column that takes the marks
    #[arg(long, value_name = "HEADER")]
    column: Option<String>,
    /// The full mark in the file to upload [default: what the sheet says, or 100]
    #[arg(long, value_name = "N", value_parser = super::class::parse_full_mark)]
    out_of: Option<f64>,
}

pub fn run(user_files: &UserFiles, args: &Args, json: bool) -> Result<Exit> {
    let sheet =
        SheetChoice { sheet: args.sheet.as_deref(), column: args.column.as_deref(), out_of: args.out_of };
    let (book, target) = course::gradebook(&args.course, sheet, user_files)?;
    let home = if args.course.is_dir() { args.course.clone() } else { folder::holding(&args.course) };
    let out = args.out.clone().unwrap_or_else(|| home.strip_prefix(".").unwrap_or(&home).join("term"));
    // Publishing removes the files of whatever was written there before.
    if out.join(crate::class::RESULTS_FILE).exists() {
        return Err(Error::input(format!("{} holds the results of a class", out.display()))
            .help("choose another --out"));
    }
    let folder = ResultsFolder::open(&out, &[GRADEBOOK_CSV, GRADEBOOK_XLSX, term::TERM_FILE], user_files)?;
    let document = json::document(&book);
    term::publish(&book, &document, &target, console::locale(), folder)?;
    console::print(&if json { document } else { term::summary(&book, &out.display().to_string()) })?;
    Ok(Exit::Success)
}
