//! `grade similar DIR|ZIP`

use super::options::open_cache;
use super::{Exit, console};
use crate::class::assignment::SimilaritySettings;
use crate::class::download::Pattern;
use crate::class::similarity::{self, SimilarRequest};
use crate::error::{Context, Error, Result};
use crate::files::{UserFiles, write_atomically};
use crate::report::{self, json, terminal};
use std::path::PathBuf;

/// Show which students' programs share unusual code
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade similar download.zip --out similar.html
  grade similar clones/ --starter handout/ --earlier 2025.zip --roster teams.csv")]
pub struct Args {
    /// A course system's download, or a folder or a file for each student
    #[arg(value_name = "DIR|ZIP")]
    download: PathBuf,
    /// Code that everyone was given: a file, a folder or a zip; may be repeated
    #[arg(long, value_name = "PATH")]
    starter: Vec<PathBuf>,
    /// Another year's hand-ins; may be repeated
    #[arg(long, value_name = "DIR|ZIP")]
    earlier: Vec<PathBuf>,
    /// A sheet of the class, whose `team` column keeps a team's members from being paired
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// How files are named, such as 'hw1_{id}_{name}'
    #[arg(long, value_parser = Pattern::parse)]
    pattern: Option<Pattern>,
    /// The least score, from 0 to 1, of a pair that is flagged [default: 0.5]
    #[arg(long, value_name = "SCORE", value_parser = crate::text::units::parse_share)]
    threshold: Option<f64>,
    /// List every pair, flagged or not
    #[arg(long)]
    all: bool,
    /// Write a page that shows each flagged pair side by side
    #[arg(short, long, value_name = "FILE.html")]
    out: Option<PathBuf>,
}

pub fn run(user_files: &UserFiles, args: &Args, json: bool) -> Result<Exit> {
    if let Some(path) =
        args.out.as_ref().filter(|path| path.extension().is_none_or(|extension| extension != "html"))
    {
        return Err(Error::input(format!("{} is no name for a page", path.display())).help("end it in .html"));
    }
    let request = SimilarRequest {
        download: &args.download,
        roster: args.roster.as_deref(),
        pattern: args.pattern.as_ref(),
        settings: SimilaritySettings {
            starter: args.starter.clone(),
            earlier: args.earlier.clone(),
            threshold: args.threshold,
        },
        lists_all: args.all,
    };
    let found = similarity::of_download(&open_cache()?, &request, user_files)?;
    if let Some(path) = &args.out {
        let page = report::similarity::page(
            &args.download.display().to_string(),
            std::slice::from_ref(&found),
            &user_files.learned,
        )?;
        write_atomically(path, page.as_bytes()).or_unwritable(path)?;
    }
    let page = args.out.as_ref().map(|path| path.display().to_string());
    console::print(&if json {
        json::versioned(&found)
    } else {
        terminal::similarity::render(&found, page.as_deref())
    })?;
    Ok(Exit::Success)
}
