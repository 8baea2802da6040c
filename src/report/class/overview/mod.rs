//! The teacher's report: one offline page. Its scripts put the data in as text only.

mod columns;
mod listings;
mod test_data;

use crate::check::Verdict;
use crate::class::figures::Figures;
use crate::class::remarks;
use crate::class::results::{ClassResults, Mark, ProblemEntry, Student};
use crate::class::sum::{self, SumLine};
use crate::error::Result;
use crate::files::results_folder::ResultsFolder;
use crate::files::{Digest, Learned};
use crate::hunt::Counterexample;
use crate::judge::{Judgement, Score, TestResult};
use crate::program::CrashReason;
use crate::report::html;
use crate::report::student::{self, Block};
use crate::report::terminal::{evidence, plain};
use crate::text::display::safe;
use crate::text::messages::{Locale, Message};
use columns::TestColumns;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// The report holds every student's counterexample, so it has less room for one than a student's page.
const COUNTEREXAMPLE_BYTES: usize = 64 << 10;
const SCRIPTS: [&str; 7] = [
    include_str!("dom.js"),
    include_str!("listing.js"),
    include_str!("summary.js"),
    include_str!("search.js"),
    include_str!("table.js"),
    include_str!("student.js"),
    include_str!("view.js"),
];

/// `pages` names the students' feedback pages. Long test data goes into `folder`, beside the report.
pub fn page(
    results: &ClassResults,
    pages: &[String],
    learned: &Learned,
    folder: &mut ResultsFolder,
) -> Result<String> {
    let columns =
        Vec::from_iter(results.problems.iter().map(|entry| TestColumns::of(&entry.problem, results)));
    let of_problem = |(entry, columns)| test_data::of(entry, columns, folder);
    let problems: Result<Vec<Value>> = results.problems.iter().zip(&columns).map(of_problem).collect();
    let verdicts = [
        Verdict::Accepted,
        Verdict::WrongAnswer,
        Verdict::PresentationError,
        Verdict::TimeLimit,
        Verdict::MemoryLimit,
        Verdict::OutputLimit,
        Verdict::RuntimeError,
        Verdict::CompileError,
        Verdict::JudgeError,
        Verdict::Skipped,
    ];
    let verdict = |verdict: Verdict| json!({"code": verdict, "letter": verdict.letter(), "words": Locale::En.verdict(verdict, None).text, "korean": Locale::Ko.verdict(verdict, None).text});
    let data = json!({
        "problems": problems?,
        "verdicts": verdicts.map(verdict),
        "students": Vec::from_iter(results.students.iter().map(|student| row(student, &columns))),
        "figures": Figures::of(&results.students),
        "remarks": remarks::of(results),
        "notes": results.notes,
        "colours": html::highlight::CLASSES,
    });
    // Each student's details are separate JSON, which the page parses only when that student is opened.
    let details: Vec<String> = results
        .students
        .par_iter()
        .zip(pages)
        .map(|(student, page)| embedded(&details(results, student, page, &columns, learned)))
        .collect();
    let data = embedded(&data);
    let context = json!({
        "title": results.title,
        "nonce": Digest::of_bytes(data.as_bytes()).to_string(),
        "style": include_str!("style.css"),
        "script": SCRIPTS.concat(),
        "data": data,
        "details": details,
    });
    html::render(include_str!("page.html"), context)
}

/// JSON for a `<script>` element. Every `<` is escaped, so that nothing in the data can end the element.
fn embedded(data: &Value) -> String {
    data.to_string().replace('<', "\\u003c")
}

fn row(student: &Student, columns: &[TestColumns]) -> Value {
    let work = |(mark, columns): (&Mark, &TestColumns)| {
        let judgement = student.result(&mark.problem)?;
        Some(json!({
            "verdict": judgement.verdict,
            "language": judgement.language,
            "languageName": mark.source.as_ref().map(|source| &source.language.name),
            "cells": columns.letters(judgement),
            "reasons": BTreeSet::from_iter(judgement.tests.iter().filter_map(|test| test.reason.as_ref()).map(reason_in_words)),
            "late": mark.late_penalty,
        }))
    };
    let shown = |score: Option<Score>| score.filter(|_| !student.excused);
    json!({
        "id": student.id,
        "name": safe(&student.name),
        "score": shown(student.score),
        "soFar": shown(student.so_far),
        "status": student.standing(),
        "byTeacher": !student.changes_by_teacher().is_empty(),
        "flags": student.flags,
        "marks": Vec::from_iter(student.marks.iter().map(|mark| json!({"score": shown(mark.score), "soFar": shown(mark.so_far)}))),
        "work": Vec::from_iter(student.marks.iter().zip(columns).map(work)),
    })
}

fn reason_in_words(reason: &CrashReason) -> String {
    match reason {
        CrashReason::TestsDoNotCompile => "compile error: the test does not compile".into(),
        other => safe(&other.to_string()),
    }
}

fn details(
    results: &ClassResults,
    student: &Student,
    page: &str,
    columns: &[TestColumns],
    learned: &Learned,
) -> Value {
    let lines =
        |sum: Vec<SumLine>| Vec::from_iter(sum.into_iter().map(|line| [line.label.to_string(), line.value]));
    let problem = |((entry, mark), columns): ((&ProblemEntry, &Mark), &TestColumns)| {
        let judgement = student.result(&mark.problem);
        let program = judgement.map(|judgement| program(judgement, mark, columns, learned));
        json!({"sum": lines(sum::of_problem(entry, mark, judgement)), "program": program})
    };
    json!({
        "page": format!("feedback/{page}.html"),
        "comment": student.comment,
        "files": Vec::from_iter(student.files.iter().map(|file| json!({"path": file.path, "fate": file.fate.to_string()}))),
        "sum": lines(sum::of_student(&results.problems, student)),
        "problems": Vec::from_iter(results.problems.iter().zip(&student.marks).zip(columns).map(problem)),
    })
}

fn program(judgement: &Judgement, mark: &Mark, columns: &TestColumns, learned: &Learned) -> Value {
    let failure = |(at, test): (usize, &TestResult)| {
        let has_input =
            test.evidence.as_ref().is_some_and(|evidence| evidence.call.is_none() && !evidence.is_unit_test);
        let text = if has_input {
            evidence::of_run(test, Locale::En, true)
        } else {
            evidence::render(test, Locale::En)
        };
        json!([at, plain(&text), test.reason.as_ref().map(reason_in_words), test.time_ms])
    };
    let mut notes = Vec::from_iter(
        judgement
            .message
            .iter()
            .map(|message| (Locale::En.verdict(judgement.verdict, None).text, safe(&message.to_string()))),
    );
    let of_grader = judgement.grader.iter().filter_map(|run| run.output.as_ref());
    notes.extend(of_grader.map(|output| ("The grader says".into(), safe(output))));
    notes.extend(mark.crash.iter().map(|crash| {
        (format!("Crash on {}", crash.test), safe(&format!("{}:{}: {}", crash.file, crash.line, crash.cause)))
    }));
    for check in &judgement.checks {
        notes.extend(check.remarks().iter().map(|remark| (check.name.clone(), safe(&remark.to_string()))));
    }
    let messages = Vec::from_iter(notes.iter().map(|(_, text)| &**text));
    let sources = mark.source.as_ref().map(|source| listings::of(source, &messages, learned));
    json!({
        "hint": judgement.hint.as_ref().map(Message::to_string),
        "timeMs": judgement.time_ms,
        "notes": notes,
        "counterexample": Vec::from_iter(mark.counterexample.iter().flat_map(counterexample)),
        "failures": Vec::from_iter(columns.placed(judgement).filter(|(_, test)| test.verdict.is_failure()).map(failure)),
        "sources": sources.unwrap_or_default(),
    })
}

/// A counterexample as its student sees it, in titled parts.
fn counterexample(found: &Counterexample) -> Vec<(String, String)> {
    let titled = |block: Block| match block {
        Block::Data([title, text]) => Some((format!("Counterexample: {}", title.to_lowercase()), text)),
        Block::Code(text) | Block::Paragraph(text) => Some(("Counterexample".into(), text)),
        _ => None,
    };
    student::of_counterexample(found, COUNTEREXAMPLE_BYTES, Locale::En)
        .into_iter()
        .filter_map(titled)
        .collect()
}
