//! `grade show P`

use super::options::open_cache;
use super::{Exit, console};
use crate::check::Excerpt;
use crate::error::{Error, Result};
use crate::files::{Content, UserFiles};
use crate::problem::{Library, Problem, with_link};
use crate::program::Catalog;
use crate::program::driver::Dialect;
use crate::report::json;
use crate::report::terminal::problem::{self, ProblemSummary, ShownSample, StarterCode};
use crate::text::messages::{Locale, message, say};
use serde::Serialize;

const SAMPLE_LINES: usize = 200;

/// Show a problem's statement, limits and samples
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grade show snakes\n  grade show snakes-cycles --locale sr\n  grade show count-above --starter java > Solution.java"
)]
pub struct Args {
    /// A problem's name, alias, folder or zip, or a solution's file or folder
    #[arg(value_name = "P", default_value = ".")]
    problem: String,
    /// Print only the starter code of a function, in this language
    #[arg(long, value_name = "ID")]
    starter: Option<String>,
}

#[derive(Serialize)]
struct ShowDocument {
    #[serde(flatten)]
    summary: ProblemSummary,
    statement: Option<String>,
    samples: Vec<ShownSample>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    starter_code: Vec<StarterCode>,
}

pub fn run(user_files: &UserFiles, args: &Args, json: bool) -> Result<Exit> {
    let cache = open_cache()?;
    let found = Library::new(&cache, user_files).find(&with_link(&args.problem))?;
    let starter_code = starter_code(&found, args.starter.as_deref(), user_files)?;
    if let Some(starter) = args.starter.as_ref().and(starter_code.first()) {
        console::print(&if json { json::versioned(starter) } else { starter.code.clone() })?;
        return Ok(Exit::Success);
    }
    let (named, locale) = (console::named_locale(), console::locale());
    let language = named.unwrap_or(if locale == Locale::Ko && !json { "ko" } else { "en" });
    let others: Vec<&str> =
        found.metadata.statements.keys().map(String::as_str).filter(|code| *code != language).collect();
    let is_missing = named.is_some() && !found.metadata.statements.contains_key(language);
    if !json && !others.is_empty() && (is_missing || named.is_none()) {
        console::note(say!(locale, "other-languages", codes = others.join(", ")));
    }
    let samples =
        found.spec.tests.iter().filter(|test| test.is_sample && test.origin.written_input().is_some());
    let start = |content: &Content| Excerpt::start(content, SAMPLE_LINES);
    let document = ShowDocument {
        summary: ProblemSummary::of(&found, language),
        statement: found.statement(language, user_files)?,
        samples: Error::gather(samples.map(|test| ShownSample::of(&found, test, start)).collect())?,
        starter_code,
    };
    console::print(&match json {
        true => json::versioned(&document),
        false => problem::show(
            &document.summary,
            document.statement.as_deref(),
            &document.samples,
            &document.starter_code,
            locale,
        ),
    })?;
    Ok(Exit::Success)
}

/// The starter code in the language named, or else in each language that the problem allows.
fn starter_code(
    problem: &Problem,
    language: Option<&str>,
    user_files: &UserFiles,
) -> Result<Vec<StarterCode>> {
    let written_in = |dialect: Dialect, id: &str| {
        let (file, code) = dialect.starter(problem.spec.kind.signature()?)?;
        Some(StarterCode { language: id.into(), file, code })
    };
    let Some(id) = language else {
        let is_allowed = |id: &str| {
            problem.spec.languages.is_empty() || problem.spec.languages.iter().any(|allowed| allowed == id)
        };
        let allowed = Dialect::ALL.into_iter().filter(|(_, id)| is_allowed(id));
        return Ok(allowed.filter_map(|(dialect, id)| written_in(dialect, id)).collect());
    };
    let language = Catalog::load(user_files)?.by_id(id)?;
    match Dialect::of(&language).and_then(|dialect| written_in(dialect, &language.id)) {
        Some(starter) => Ok(vec![starter]),
        None => {
            Err(Error::input(message!("no-starter", problem = &problem.spec.name, language = &language.name))
                .help(match problem.spec.kind.signature() {
                    Some(_) => message!("see-starters"),
                    None => message!("only-functions-have-starters"),
                }))
        }
    }
}
