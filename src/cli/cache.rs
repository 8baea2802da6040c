//! `grade cache [clear]`

use super::{Exit, console};
use crate::cache::upkeep;
use crate::error::Result;
use crate::report::json;
use crate::text::display::inline;
use crate::text::messages::{message, say};
use crate::text::units::show_size;

/// Show the cache's place and size, or clear it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade cache
  grade cache clear

GRADE_CACHE_DIR moves the cache, and GRADE_CACHE_LIMIT, such as \"10 GB\", sets its size limit.")]
pub struct Args {
    #[arg(value_enum, default_value = "show")]
    action: Action,
}

#[derive(Clone, PartialEq, clap::ValueEnum)]
enum Action {
    /// Show the cache's place and size
    Show,
    /// Remove every entry; all can be made again
    Clear,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    if args.action == Action::Clear {
        upkeep::clear()?;
        console::note(message!("cache-cleared"));
    }
    let usage = upkeep::usage()?;
    let (size, limit) = (usage.size_kb as f64 / 1024.0, show_size(usage.limit_kb << 10));
    console::print(&match json {
        true => json::versioned(&usage),
        false => format!(
            "{}\n{}\n",
            inline(&usage.folder),
            say!(console::locale(), "cache-size", size = format!("{size:.1}"), limit = limit)
        ),
    })?;
    Ok(Exit::Success)
}
