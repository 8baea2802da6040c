//! `grade list`

use super::options::{Wording, open_store};
use super::{Exit, console};
use crate::error::Result;
use crate::problem::Library;
use crate::report::json;
use crate::report::terminal::problem::{self, Summary};

/// List the problems that --problem finds by name
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grade list --locale en")]
pub struct Args {
    #[command(flatten)]
    wording: Wording,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let (store, mut problems) = (open_store(false)?, Vec::new());
    for (name, found) in Library::new(&store).all()? {
        match found {
            Ok(found) => problems.push(Summary::of(&found, args.wording.locale.code())),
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
