//! `grade list`

use super::options::{LocaleFlag, open_cache};
use super::{Exit, console};
use crate::error::Result;
use crate::problem::Library;
use crate::report::json;
use crate::report::terminal::problem::{self, ProblemSummary};

/// List the problems that --problem finds by name
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grade list --locale en")]
pub struct Args {
    #[command(flatten)]
    wording: LocaleFlag,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let (cache, mut problems) = (open_cache(false)?, Vec::new());
    for (name, found) in Library::new(&cache).all()? {
        match found {
            Ok(found) => problems.push(ProblemSummary::of(&found, args.wording.locale.code())),
            Err(error) => console::warn(&format!("{name} is left out: {error}")),
        }
    }
    console::print(&if json {
        json::versioned(&serde_json::json!({"problems": problems}))
    } else {
        problem::list(&problems)
    })?;
    Ok(Exit::Success)
}
