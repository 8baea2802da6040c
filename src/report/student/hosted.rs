//! The documents that hosted autograders read.

use super::{as_text, blocks};
use crate::check::Verdict;
use crate::class::feedback::{Feedback, ProblemFeedback};
use crate::class::results::Status;
use crate::judge::Score;
use crate::report::json;
use crate::text::messages::{Locale, say};
use serde_json::json;

impl ProblemFeedback {
    fn has_passed(&self) -> bool {
        self.result.as_ref().is_some_and(|program| {
            let has_failed_check =
                program.checks.iter().any(|check| !check.manual && check.message.is_some());
            (program.verdict == Verdict::Accepted || program.is_only_built) && !has_failed_check
        })
    }
}

impl Feedback {
    /// Every problem has a program, which passes all that was run.
    pub fn has_passed(&self) -> bool {
        self.problems.iter().all(ProblemFeedback::has_passed)
    }

    /// The score to report, in which a problem with no mark yet counts as 0: a student whose hand-in is
    /// unclear is told so, and can hand in again. A judge error gives no score.
    fn hosted_score(&self) -> Option<Score> {
        let known = self
            .problems
            .iter()
            .map(|problem| problem.score.map_or(0.0, |score| score.0) * problem.share)
            .sum::<f64>();
        self.score.or((self.status != Status::JudgeError).then_some(Score((known * 100.0).round() / 100.0)))
    }
}

/// Gradescope's `results.json`.
pub fn gradescope(feedback: &Feedback, locale: Locale) -> String {
    let test = |problem: &ProblemFeedback| {
        let mut test = json!({
            "name": problem.name,
            "status": if problem.has_passed() { "passed" } else { "failed" },
            "output": as_text(&blocks::problem(problem, locale)[1..]),
            "output_format": "text",
            "visibility": "visible",
        });
        if feedback.hosted_score().is_some() {
            test["score"] = json!(Score(problem.score.map_or(0.0, |score| score.0) * problem.share));
            test["max_score"] = json!(Score(100.0 * problem.share));
        }
        test
    };
    let mut document = json!({
        "output": as_text(&blocks::opening(feedback, locale)) + &as_text(&blocks::files(&feedback.files, locale)),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": Vec::from_iter(feedback.problems.iter().map(test)),
    });
    if let Some(score) = feedback.hosted_score() {
        document["score"] = json!(score);
    }
    json::document(&document)
}

/// The `results.json` for when grading itself failed. The error's text could leak a secret test, so it goes
/// only to the log that staff see.
pub fn gradescope_failure(locale: Locale) -> String {
    let output = say!(locale, "page-autograder-failed");
    // Gradescope needs `score` or `tests`. Any score would count as a mark, so one failed test is given.
    let tests =
        [json!({"name": "autograder", "status": "failed", "output": output, "visibility": "visible"})];
    json::document(
        &json!({"output": output, "output_format": "text", "stdout_visibility": "hidden", "tests": tests}),
    )
}

/// The document of `grade feedback --json`.
pub fn summary(feedback: &Feedback, locale: Locale) -> String {
    let problem = |problem: &ProblemFeedback| {
        let (found, passed) = (problem.result.is_some(), problem.has_passed());
        json!({"problem": problem.name, "score": problem.score, "found": found, "passed": passed})
    };
    json::versioned(&json!({
        "score": feedback.hosted_score(),
        "status": feedback.status,
        "problems": Vec::from_iter(feedback.problems.iter().map(problem)),
        "files": feedback.files,
        "text": super::text(feedback, locale),
    }))
}
