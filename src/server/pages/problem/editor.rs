//! What the editor holds when its page opens, and the program that its form sends.

use crate::class::ongoing::SentFile;
use crate::error::Result;
use crate::files::config;
use crate::problem::folder;
use crate::server::course::Role;
use crate::server::course::editors::Editor;
use crate::server::records::Ledger;
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use crate::text::encoding::Decoder;
use crate::text::messages::message;
use serde_json::{Value, json};
use std::path::Path;

const MAX_REOPENED_BYTES: u32 = 256 << 10;

fn editors(visit: &Visit) -> &[Editor] {
    &visit.assignment().problems[visit.exercise()].editors
}

/// The index of the editor for a file of this name, or else for one of its language.
fn editor_for(visit: &Visit, file: &str) -> Option<usize> {
    let language = |file: &str| visit.course.catalog.by_file_name(file).map(|language| language.id.clone());
    let alike = || editors(visit).iter().position(|editor| language(&editor.file) == language(file));
    editors(visit).iter().position(|editor| editor.file == file).or_else(alike)
}

/// The editor opens with the last attempt, if that was one source file. A teacher can ask for a right solution.
pub fn state(visit: &Visit, ledger: Ledger) -> Result<Value> {
    let examples = visit.problem().authoring.examples.iter().filter(|_| visit.caller().role == Role::Teacher);
    let mut paths =
        examples.filter(|example| example.expected.is_accepted()).map(|example| &example.source.path);
    let example = paths.find_map(|path| Some((editor_for(visit, &folder::file_name(path))?, path)));
    let opened = match example.filter(|_| visit.query.contains_key("solution")) {
        Some((at, path)) => Some((at, config::peek(Path::new(path))?)),
        None => last_attempt(visit, ledger)?,
    };
    let usual = || {
        let at = ["a.py", "a.cpp"].into_iter().find_map(|file| editor_for(visit, file)).unwrap_or(0);
        (at, editors(visit).get(at).map(|editor| editor.code.clone()).unwrap_or_default())
    };
    let (chosen, code) = opened.unwrap_or_else(usual);
    Ok(json!({"choices": editors(visit), "chosen": chosen, "code": code, "has_solution": example.is_some()}))
}

fn last_attempt(visit: &Visit, ledger: Ledger) -> Result<Option<(usize, String)>> {
    let Some(last) = ledger.attempts_on(visit.caller(), visit.exercise())?.pop() else { return Ok(None) };
    let at = match &ledger.data.file_sizes(last.id)?[..] {
        [(name, ..=MAX_REOPENED_BYTES)] => editor_for(visit, name),
        _ => None,
    };
    let Some(at) = at else { return Ok(None) };
    Ok(ledger
        .data
        .files(last.id)?
        .pop()
        .map(|file| (at, Decoder::default().decode(&file.bytes, &file.name).into_owned())))
}

/// The files that were chosen, or else the editor's text.
pub fn program_in(visit: &Visit) -> Answer<Vec<SentFile>> {
    if !visit.sent.files.is_empty() {
        return Ok(visit.sent.files.clone());
    }
    let (code, name) = (visit.field("code"), visit.field("name"));
    match editors(visit).iter().any(|editor| editor.file == name) && !code.trim().is_empty() {
        true => Ok(vec![SentFile { name, bytes: code.into_bytes() }]),
        false => Err(Refusal::bad_request(message!("web-no-code"))),
    }
}
