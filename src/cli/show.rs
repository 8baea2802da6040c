//! `grade show P`

use super::options::open_cache;
use super::{Exit, console};
use crate::check::Excerpt;
use crate::error::{Context, Error, Result};
use crate::files::Content;
use crate::problem::{Library, Problem, Test};
use crate::report::json;
use crate::report::terminal::problem::{self, ProblemSummary, ShownSample};
use crate::text::messages::{Locale, say};
use serde::Serialize;
use std::path::Path;

const SAMPLE_LINES: usize = 200;

/// Show a problem's statement, limits and samples
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grade show snakes\n  grade show snakes-cycles --locale sr")]
pub struct Args {
    /// A problem's name, alias, folder or zip
    #[arg(value_name = "P", default_value = ".")]
    problem: String,
}

#[derive(Serialize)]
struct ShowDocument {
    #[serde(flatten)]
    summary: ProblemSummary,
    statement: Option<String>,
    samples: Vec<ShownSample>,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let cache = open_cache(false)?;
    let found = Library::new(&cache).find(&args.problem)?;
    let (named, locale) = (console::named_locale(), console::locale());
    let language = named.unwrap_or(if locale == Locale::Ko && !json { "ko" } else { "en" });
    let others: Vec<&str> =
        found.statements.keys().map(String::as_str).filter(|it| *it != language).collect();
    let is_missing = named.is_some() && !found.statements.contains_key(language);
    if !json && !others.is_empty() && (is_missing || named.is_none()) {
        console::note(&say!(locale, "other-languages", codes = others.join(", ")));
    }
    let samples = found.tests.iter().filter(|test| test.is_sample && test.input.exists());
    let document = ShowDocument {
        summary: ProblemSummary::of(&found, language),
        statement: found.statement(language)?,
        samples: Error::gather(samples.map(|test| sample(&found, test)).collect())?,
    };
    console::print(&match json {
        true => json::versioned(&document),
        false => problem::show(&document.summary, document.statement.as_deref(), &document.samples, locale),
    })?;
    Ok(Exit::Success)
}

fn sample(problem: &Problem, test: &Test) -> Result<ShownSample> {
    let read = |path: &Path| Excerpt::start(&Content::File(path.into()), SAMPLE_LINES).or_unreadable(path);
    let answer =
        (test.answer.exists() && problem.interactor.is_none()).then(|| read(&test.answer)).transpose()?;
    Ok(ShownSample { name: test.name.clone(), input: read(&test.input)?, expected: answer })
}
