//! `grade list [WORD...]`

use super::options::open_cache;
use super::{Exit, console};
use crate::error::Result;
use crate::files::UserFiles;
use crate::problem::{Library, SearchResult, collections};
use crate::report::json;
use crate::report::terminal::problem::{self, ProblemSummary};
use crate::text::listing;
use crate::text::messages::{Locale, message, say};

/// A search shows at most this many problems from the user's collections.
const SHOWN: usize = 200;

/// List the problems that --problem finds by name, or search your collections too
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grade list --locale en\n  grade list shortest path")]
pub struct Args {
    /// Show only the problems with these words in their name or title
    #[arg(value_name = "WORD")]
    words: Vec<String>,
}

pub fn run(user_files: &UserFiles, args: &Args, json: bool) -> Result<Exit> {
    let (cache, mut problems) = (open_cache()?, Vec::new());
    let library = Library::new(&cache, user_files);
    let found = match &args.words[..] {
        [] => SearchResult { problems: library.all()?, more: 0 },
        words => library.search(words, SHOWN)?,
    };
    let language =
        console::named_locale().unwrap_or(if json || console::locale() == Locale::Ko { "ko" } else { "en" });
    for (name, problem) in found.problems {
        match problem {
            Ok(problem) => {
                problems.push(ProblemSummary { problem: name, ..ProblemSummary::of(&problem, language) })
            }
            Err(error) => console::warn(message!("list-left-out", name = name, cause = error.to_message())),
        }
    }
    console::print(&match json {
        true => json::versioned(&serde_json::json!({"problems": problems})),
        false if problems.is_empty() => say!(console::locale(), "list-nothing") + "\n",
        false => problem::list(&problems, console::locale(), console::size().0),
    })?;
    let collections = collections::all()?;
    if found.more > 0 {
        console::note(message!("list-more", count = found.more));
    } else if args.words.is_empty() && !collections.is_empty() {
        console::note(message!(
            "list-also-searches",
            names = listing(collections.iter().map(|collection| &collection.name))
        ));
    }
    Ok(Exit::Success)
}
