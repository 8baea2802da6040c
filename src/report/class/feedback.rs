//! A page for each student.

use super::plain;
use crate::class::feedback::{Feedback, ProblemFeedback, ProgramFeedback, TestFeedback};
use crate::error::{Error, Result};
use crate::judge::{CheckOutcome, Score};
use crate::report::terminal::{evidence, hunt};
use crate::text::display::safe;
use crate::text::messages::Locale;
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

pub fn pages(all: impl Iterator<Item = Feedback>) -> Result<Vec<String>> {
    let mut environment = Environment::new();
    environment.add_template("feedback.html", include_str!("feedback.html")).map_err(Error::judge)?;
    let template = environment.get_template("feedback.html").map_err(Error::judge)?;
    let page = |feedback: Feedback| {
        let context = json!({
            "title": feedback.title,
            "name": safe(&feedback.name),
            "score": feedback.score,
            "overridden": feedback.is_overridden,
            "adjustment": feedback.adjustment.map(Score::signed),
            "comment": feedback.comment,
            "files": feedback.files,
            "problems": Vec::from_iter(feedback.problems.iter().map(problem)),
        });
        template.render(Serde(context)).map_err(Error::judge)
    };
    all.map(page).collect()
}

fn problem(problem: &ProblemFeedback) -> Value {
    json!({
        "name": problem.name,
        "score": problem.score,
        "so_far": problem.so_far,
        "overridden": problem.is_overridden,
        "adjustment": problem.adjustment.map(Score::signed),
        "late_penalty": problem.late_penalty,
        "handed_in": problem.handed_in,
        "result": problem.result.as_ref().map(program),
    })
}

fn program(result: &ProgramFeedback) -> Value {
    let headline = Locale::Mixed.verdict(result.verdict, None);
    let (mut tests, mut samples, mut secret_numbers) = (Vec::new(), Vec::new(), 1..);
    for test in &result.tests {
        match test {
            TestFeedback::Sample(sample) => {
                tests.push(json!({"name": sample.name, "verdict": sample.verdict}));
                if sample.evidence.is_some() {
                    samples.push(
                        json!({"name": sample.name, "text": plain(&evidence::render(sample, Locale::Mixed))}),
                    );
                }
            }
            TestFeedback::Secret(verdict) => {
                let name = secret_numbers.next().map(|number| format!("secret {number}"));
                tests.push(json!({"name": name, "verdict": verdict}));
            }
        }
    }
    let check = |it: &CheckOutcome| json!({"name": it.name, "score": it.score, "max_score": it.max_score, "message": it.message.as_deref().map(safe)});
    json!({
        "checks": Vec::from_iter(result.checks.iter().map(check)),
        "points_of_tests": Score(100.0 - result.checks.iter().map(|it| it.max_score.0).sum::<f64>()),
        "verdict": result.verdict,
        "words": format!("{} {}", headline.text, headline.gloss),
        "passed": result.passed,
        "total": result.total,
        "groups": result.groups,
        "compiler": result.compiler_message.as_deref().map(safe),
        "hint": result.hint,
        "tests": tests,
        "samples": samples,
        "hunt_found_nothing": result.hunt_found_nothing,
        "counterexample": result.counterexample.as_ref().map(|found| plain(&hunt::counterexample(found, Locale::Mixed))),
    })
}
