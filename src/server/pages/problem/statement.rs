//! A problem's statement, limits and samples, and the few files of its folder that a student may fetch.

use crate::check::Excerpt;
use crate::error::Result;
use crate::files::{Content, UserFiles};
use crate::problem::{Problem, Test};
use crate::program::frameworks::Visibility;
use crate::report::statement::{self, Statement};
use crate::report::terminal::problem::ShownSample;
use crate::server::course::editors::starter_files;
use crate::server::pages::{files, links};
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use crate::text::units::{show_size, show_time};
use serde_json::{Value, json};

const MAX_SAMPLE_BYTES: usize = 64 << 10;
const MAX_SAMPLES: usize = 30;

fn url(visit: &Visit) -> String {
    links::to_problem(visit.assignment(), visit.exercise())
}

/// The statement in the language that the reader has chosen, or else in the page's.
fn rendered(visit: &Visit) -> Result<(String, Statement)> {
    let chosen =
        visit.query.get("statement").filter(|code| visit.problem().metadata.statements.contains_key(*code));
    let language = chosen.map_or(visit.language(), String::as_str);
    let (url, query) = (url(visit), links::escaped(language));
    let address_of = move |at| format!("{url}/pictures/{at}?statement={query}");
    let statement = statement::render(visit.problem(), language, &UserFiles::default(), address_of)?;
    Ok((language.into(), statement.unwrap_or_default()))
}

pub fn of(visit: &Visit) -> Result<Value> {
    let (problem, (language, statement)) = (visit.problem(), rendered(visit)?);
    let ready = visit.assignment().problems[visit.exercise()].preparation.ready();
    let limits = ready.as_ref().map_or(&problem.spec.limits, |ready| &ready.prepared.problem.spec.limits);
    let starter = |(name, _): (String, _)| json!({"url": format!("{}/starter/{}", url(visit), links::escaped(&name)), "name": name});
    let shown = problem.statement_file(&language);
    let others =
        problem.metadata.statements.iter().filter(|(_, path)| Some(*path) != shown).map(|(code, _)| code);
    Ok(json!({
        "html": statement.html,
        "other_languages": Vec::from_iter(others),
        "has_pdf": problem.statement_pdf(&language).is_some(),
        "time_limit": limits.time.map(show_time),
        "memory_limit": show_size(limits.memory),
        "samples": samples(visit, problem)?,
        "starters": Vec::from_iter(starter_files(problem)?.into_iter().map(starter)),
    }))
}

fn samples(visit: &Visit, problem: &Problem) -> Result<Vec<Value>> {
    let is_public = |test: &Test| {
        let visibility = test.unit_test().and_then(|unit| unit.visibility);
        test.is_sample && !matches!(visibility, Some(Visibility::Hidden | Visibility::AfterDueDate))
    };
    let mut tests = Vec::from_iter(
        problem.spec.tests.iter().filter(|test| is_public(test) && test.origin.written_input().is_some()),
    );
    if problem.spec.kind.unit_tests().is_some() {
        // A unit test is shown as its whole file, so that file must hold no other kind.
        let all = &problem.spec.tests;
        tests.retain(|test| {
            all.iter().all(|other| is_public(other) || other.origin.input != test.origin.input)
        });
        tests.dedup_by_key(|test| test.origin.input.clone());
    }
    let text = |excerpt: &Excerpt| excerpt.lines.join("\n") + if excerpt.continues { "\n…" } else { "" };
    let sample = |test: &Test| {
        let shown = ShownSample::of(problem, test, |content: &Content| {
            Excerpt::whole(content, None, MAX_SAMPLE_BYTES)
        })?;
        Ok(json!({
            "title": shown.title.filter(|_| !shown.is_unit_test),
            "command": shown.command,
            "code": shown.call.or(shown.is_unit_test.then(|| text(&shown.input))),
            "input": text(&shown.input),
            "output": shown.expected.as_ref().map(text),
            "rules": Vec::from_iter(shown.rules.iter().map(|rule| visit.say(rule))),
        }))
    };
    tests.into_iter().take(MAX_SAMPLES).map(sample).collect()
}

pub fn send_pdf(visit: &Visit) -> Answer {
    files::shown(&visit.problem().statement_pdf(visit.language()).ok_or_else(Refusal::not_found)?)
}

pub fn send_picture(visit: &Visit) -> Answer {
    let (_, Statement { pictures, .. }) = rendered(visit)?;
    files::shown(
        visit
            .target
            .item
            .parse()
            .ok()
            .and_then(|at: usize| pictures.get(at))
            .ok_or_else(Refusal::not_found)?,
    )
}

pub fn send_starter(visit: &Visit) -> Answer {
    let found = starter_files(visit.problem())?.into_iter().find(|(name, _)| *name == visit.target.item);
    let (name, path) = found.ok_or_else(Refusal::not_found)?;
    files::attachment(&name, files::open(&path)?)
}
