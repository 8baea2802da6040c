//! `grade new NAME`

use super::{Exit, console};
use crate::author::{self, Template};
use crate::error::Result;
use crate::files::UserFiles;
use crate::program::Catalog;
use crate::report::json;
use std::path::{Path, PathBuf};

/// Make a problem from a template that already verifies
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grade new sums --language cpp\n  grade new guessing --template interactive\n  grade new week3 --template pytest"
)]
pub struct Args {
    /// The new folder; a bare name goes into problems/, if that is here
    #[arg(value_name = "NAME")]
    name: PathBuf,
    /// The kind of problem
    #[arg(long, value_enum, default_value_t)]
    template: Template,
    /// The reference's language, such as cpp or python3 [default: the first that is installed]
    #[arg(short, long, value_name = "ID")]
    language: Option<String>,
}

pub fn run(user_files: &UserFiles, args: &Args, json: bool) -> Result<Exit> {
    let problems_folder = Path::new("problems");
    let is_bare = args.name.parent() == Some(Path::new(""));
    let folder = if is_bare && problems_folder.is_dir() {
        problems_folder.join(&args.name)
    } else {
        args.name.clone()
    };
    author::new(args.template, args.language.as_deref(), &Catalog::load(user_files)?, &folder)?;
    let folder = folder.display().to_string();
    console::print(&match json {
        true => json::versioned(&serde_json::json!({"folder": folder})),
        false => format!("Made {folder}. Check it with: grade verify {}\n", console::quoted(&folder)),
    })?;
    Ok(Exit::Success)
}
