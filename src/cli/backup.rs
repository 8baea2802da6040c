//! `grade backup [course.toml] --out FILE`

use super::options::SiteFlags;
use super::{Exit, console};
use crate::error::Result;
use crate::report::json;
use crate::text::count;
use std::path::PathBuf;

/// Copy the server's data into one file, even while it runs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade backup --out ~/backups/week-3.db

To restore it, stop the server, move its data folder away, and copy the file to grade-data/grade.db.")]
pub struct Args {
    #[command(flatten)]
    site: SiteFlags,
    /// The file to make
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let hand_ins = args.site.locate()?.back_up(&args.out)?;
    console::print(&match json {
        true => json::versioned(
            &serde_json::json!({"file": args.out.display().to_string(), "hand_ins": hand_ins}),
        ),
        false => format!("{} holds {}\n", args.out.display(), count(hand_ins as usize, "hand-in")),
    })?;
    Ok(Exit::Success)
}
