//! `grade collection add|list|update|remove`

use super::{Exit, console};
use crate::error::Result;
use crate::problem::{Collection, collections};
use crate::report::{json, terminal};
use crate::text::display::inline;
use crate::text::messages::{message, say};
use serde_json::json;

/// Manage the folders of problems that --problem searches
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade collection add https://github.com/testcase-ac/testcase-ac
  grade collection add ~/contests/2026
  grade collection list

GRADE_PROBLEMS is a list of more folders, written like PATH.")]
pub struct Args {
    #[command(subcommand)]
    action: Option<CollectionAction>,
}

#[derive(clap::Subcommand)]
enum CollectionAction {
    /// Read a folder where it is, or clone a git repository
    Add {
        #[arg(value_name = "FOLDER|GIT-URL")]
        source: String,
        /// The collection's name [default: that of the folder or repository]
        #[arg(long)]
        name: Option<String>,
    },
    /// Show each collection, and how many problems it has
    List,
    /// Fetch what is new in the cloned collections
    Update {
        /// The collection to update [default: all]
        name: Option<String>,
    },
    /// Forget a collection; its folder is deleted only if grade cloned it
    Remove { name: String },
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let shown = match args.action.as_ref().unwrap_or(&CollectionAction::List) {
        CollectionAction::Add { source, name } => vec![collections::add(source, name.as_deref())?],
        CollectionAction::List => collections::all()?,
        CollectionAction::Update { name } => {
            let wanted =
                name.as_deref().map_or_else(collections::all, |name| Ok(vec![collections::named(name)?]))?;
            for collection in &wanted {
                if !collections::update(collection)? {
                    console::note(message!("collection-own-folder", name = &collection.name));
                }
            }
            wanted
        }
        CollectionAction::Remove { name } => {
            console::note(message!("collection-removed", name = collections::remove(name)?.name));
            collections::all()?
        }
    };
    let counted = Vec::from_iter(shown.iter().map(|collection| (collection, collection.problems().len())));
    for (empty, _) in counted.iter().filter(|(_, problems)| *problems == 0) {
        console::warn(message!("collection-empty", path = &*empty.path));
    }
    console::print(&if json {
        let entry = |(collection, problems): &(&Collection, usize)| json!({"name": collection.name, "path": collection.path, "url": collection.url, "problems": problems});
        json::versioned(&json!({"collections": Vec::from_iter(counted.iter().map(entry))}))
    } else if counted.is_empty() {
        say!(console::locale(), "collection-none") + "\n"
    } else {
        let row = |(collection, problems): &(&Collection, usize)| {
            vec![
                inline(&collection.name),
                say!(console::locale(), "collection-size", count = *problems),
                inline(&collection.path.to_string_lossy()),
            ]
        };
        terminal::table(&Vec::from_iter(counted.iter().map(row)), 0)
    })?;
    Ok(Exit::Success)
}
