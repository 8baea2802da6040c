//! A page for each student.
//!
//! Of a secret test it shows a number and the verdict and nothing else. Its name may describe it,
//! and a program can put its input into its output, its stderr, its exit status or the name of an
//! exception.

use super::plain;
use crate::check::Verdict;
use crate::class::results::{ClassResults, Mark, Student};
use crate::error::{Error, Result};
use crate::report::terminal::{evidence, hunt};
use crate::report::words::Locale;
use crate::text::display::safe;
use minijinja::{Environment, value::Serde};
use serde_json::{Value, json};

pub fn pages(results: &ClassResults) -> Result<Vec<String>> {
    let mut environment = Environment::new();
    environment.add_template("feedback.html", include_str!("feedback.html")).map_err(Error::judge)?;
    let template = environment.get_template("feedback.html").map_err(Error::judge)?;
    let page = |student: &Student| {
        let context = json!({
            "title": results.title,
            "name": safe(&student.label()),
            "score": student.score,
            "status": student.status.words(),
            "overridden": student.overridden,
            "comment": student.comment,
            "files": student.files,
            "problems": student.marks.iter().map(|mark| problem(student, mark)).collect::<Vec<_>>(),
        });
        template.render(Serde(context)).map_err(Error::judge)
    };
    results.students.iter().map(page).collect()
}

fn problem(student: &Student, mark: &Mark) -> Value {
    let Some(judgement) = student.result(&mark.problem) else {
        return json!({"name": mark.problem, "score": mark.score});
    };
    let words = |verdict: Verdict| Locale::Ko.verdict(verdict, None);
    let mut secrets = (1..).map(|number| format!("secret {number}"));
    let tests = judgement.tests.iter().filter(|test| test.verdict != Verdict::Skipped);
    let tests = tests.map(|test| {
        let name = if test.sample { Some(test.name.clone()) } else { secrets.next() };
        json!({"name": name, "verdict": test.verdict})
    });
    let samples = judgement.tests.iter().filter(|test| test.sample && test.evidence.is_some());
    json!({
        "name": mark.problem,
        "score": mark.score,
        "late_penalty": mark.late_penalty,
        "handed_in": mark.handed_in,
        "verdict": judgement.verdict,
        "words": format!("{} {}", words(judgement.verdict).text, words(judgement.verdict).gloss),
        "passed": judgement.passed,
        "total": judgement.total,
        "groups": judgement.groups,
        "compiler": judgement.message.as_deref().filter(|_| judgement.verdict == Verdict::CompileError).map(safe),
        "hint": judgement.hint.as_ref().filter(|_| judgement.first_failure().is_none_or(|test| test.sample)),
        "tests": tests.collect::<Vec<_>>(),
        "samples": samples.map(|test| json!({"name": test.name, "text": plain(&evidence::render(test))})).collect::<Vec<_>>(),
        "counterexample": mark.counterexample.as_ref().map(|found| plain(&hunt::counterexample(found))),
    })
}
