//! The teacher's report: one offline page. Its script puts the data in as text only.

use super::plain;
use crate::check::Verdict;
use crate::class::results::{ClassResults, Mark, Student};
use crate::files::Digest;
use crate::report::terminal::{evidence, hunt};
use crate::text::clip;
use crate::text::display::safe;
use crate::text::messages::Locale;
use serde_json::{Value, json};

const SOURCE_BYTES: usize = 64 << 10;
const SOURCE_FILES: usize = 20;

pub fn page(results: &ClassResults) -> String {
    let problem = |name: &String| {
        let judgement = results.students.iter().find_map(|student| student.result(name));
        json!({"name": name, "tests": judgement.iter().flat_map(|it| &it.tests).map(|test| &test.name).collect::<Vec<_>>()})
    };
    let data = json!({
        "title": results.title,
        "problems": results.problems.iter().map(|entry| problem(&entry.problem)).collect::<Vec<_>>(),
        "students": results.students.iter().map(student).collect::<Vec<_>>(),
        "identical": results.identical,
        "unclaimed": results.unclaimed,
        "flags": results.flags,
    });
    // With no `<`, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    let (before, after) = include_str!("overview.html").split_once("{data}").unwrap_or_default();
    let nonce = Digest::of_bytes(data.as_bytes()).to_string();
    let before = before.replace("{nonce}", &nonce).replace("{style}", include_str!("overview.css"));
    before + &data + &after.replace("{nonce}", &nonce).replace("{script}", include_str!("overview.js"))
}

fn student(student: &Student) -> Value {
    json!({
        "id": student.id,
        "name": safe(&student.name),
        "score": student.score,
        "status": student.status.words(),
        "overridden": student.overridden,
        "by_teacher": student.changes_by_teacher(),
        "comment": student.comment,
        "flags": student.flags,
        "files": student.files,
        "work": student.marks.iter().map(|mark| work(student, mark)).collect::<Vec<_>>(),
    })
}

fn work(student: &Student, mark: &Mark) -> Value {
    let Some(judgement) = student.result(&mark.problem) else { return Value::Null };
    let failures = judgement.tests.iter().filter(|test| test.evidence.is_some());
    let failures = failures.map(|test| {
        json!([format!("{}: {}", test.name, test.verdict), plain(&evidence::render(test, Locale::Mixed))])
    });
    let found = mark
        .counterexample
        .iter()
        .map(|found| json!(["Counterexample", plain(&hunt::counterexample(found, Locale::Mixed))]));
    let message = judgement.message.iter().map(|message| json!([judgement.verdict, safe(message)]));
    let checks = judgement.checks.iter().map(|check| {
        let score = check.score.map_or("–".into(), |it| it.to_string());
        json!([
            format!("{}: {score} / {}", check.name, check.max_score),
            safe(check.message.as_deref().unwrap_or_default())
        ])
    });
    let files = mark.source.iter().flat_map(|source| source.named_files()).take(SOURCE_FILES);
    let files = files.map(|(name, bytes)| (name, safe(&clip(&String::from_utf8_lossy(bytes), SOURCE_BYTES))));
    json!({
        "score": mark.score,
        "verdict": judgement.verdict,
        "reason": judgement.reason,
        "hint": judgement.hint,
        "language": judgement.language,
        "time_ms": judgement.time_ms,
        "cells": judgement.tests.iter().map(|test| Verdict::letter(test.verdict)).collect::<String>(),
        "notes": message.chain(checks).chain(found).chain(failures).collect::<Vec<_>>(),
        "sources": files.collect::<Vec<_>>(),
    })
}
