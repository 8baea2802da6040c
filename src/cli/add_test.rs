//! `grade add-test`

use super::options::open_cache;
use super::{Exit, console};
use crate::error::{Error, Result};
use crate::files::UserFiles;
use crate::problem::{Library, Problem, implied_problem, with_link};
use crate::report::json;
use crate::text::messages::{Message, message, say};
use crate::{author, submit};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

/// The line that separates the input from the answer when both are piped in together.
const SEPARATOR: &str = "---\n";

/// Add a test to a problem, from what you paste
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade add-test                            asks for the input, and then for the answer
  printf '1 2\\n---\\n3\\n' | grade add-test   a line of --- parts them
  grade add-test --input big.txt

With no answer, the problem's reference makes one; with no reference either, the output is only shown.")]
pub struct Args {
    /// The problem's folder [default: the folder here]
    #[arg(short, long, value_name = "P")]
    problem: Option<String>,
    /// A file with the input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// A file with the answer
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
}

pub fn run(user_files: &UserFiles, args: &Args, json: bool) -> Result<Exit> {
    let name = args.problem.as_deref().map(with_link).or_else(|| implied_problem(None));
    let is_empty_folder =
        |name: &String| Path::new(name).read_dir().is_ok_and(|mut entries| entries.next().is_none());
    let problem = match name {
        Some(name) if !is_empty_folder(&name) => Library::new(&open_cache()?, user_files).find(&name)?,
        folder => Problem::in_empty_folder(folder.unwrap_or(".".into()).into()),
    };
    let is_typed = std::io::stdin().is_terminal();
    let ask = |request: Message| {
        if is_typed {
            console::tell(&(console::locale().say(&request) + "\n"));
        }
        Ok(submit::read_input(Path::new("-"), user_files)?.1)
    };
    let read = |file: &PathBuf| submit::read_input(file, user_files).map(|(_, text)| text);
    let mut input = args.input.as_ref().map_or_else(|| ask(message!("paste-the-input")), read)?;
    let separator = input.find(&format!("\n{SEPARATOR}")).filter(|_| args.input.is_none() && !is_typed);
    let answer = match (&args.answer, separator) {
        (Some(file), _) => read(file)?,
        (None, Some(at)) => input.split_off(at + 1)[SEPARATOR.len()..].to_owned(),
        (None, None) if is_typed && args.input.is_none() => ask(message!("paste-the-answer"))?,
        (None, None) => String::new(),
    };
    if input.trim().is_empty() && answer.trim().is_empty() {
        return Err(Error::input(message!("nothing-pasted")).help(message!("paste-or-name")));
    }
    let file =
        author::add_test(&problem, "own", &input, Some(&*answer).filter(|answer| !answer.trim().is_empty()))?;
    console::print(&match json {
        true => json::versioned(&serde_json::json!({"file": file})),
        false => say!(console::locale(), "test-added", file = &*file) + "\n",
    })?;
    Ok(Exit::Success)
}
