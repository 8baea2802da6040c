//! What happened to a program, and what its author could try next. Each sentence must hold for the kind of
//! test that was run, and may point only at what the page shows.

use super::failure;
use crate::check::Verdict;
use crate::class::feedback::{Obstacle, ProgramFeedback, Testing};
use crate::text::messages::{Locale, Message, message};
use crate::text::units::{show_size, show_time};
use std::time::Duration;

pub struct Summary {
    pub happened: String,
    pub next: Option<String>,
}

impl Summary {
    /// `verdict` is the program's own, or that of a later test.
    pub fn of(result: &ProgramFeedback, verdict: Verdict, locale: Locale) -> Summary {
        let obstacle = result.obstacle.as_ref().filter(|_| verdict == result.verdict);
        let (happened, next) = match obstacle {
            _ if result.is_only_built => (message!("page-only-built"), None),
            Some(Obstacle::TestsDoNotCompile) => {
                (message!("page-tests-not-compiled"), Some(message!("next-tests-not-compiled")))
            }
            Some(Obstacle::TestsDoNotLoad(cause)) => (message!("page-tests-not-loaded"), Some(cause.clone())),
            None => (happened(result, verdict), next(result, verdict)),
        };
        Summary { happened: locale.say(&happened), next: next.map(|advice| locale.say(&advice)) }
    }
}

fn happened(result: &ProgramFeedback, verdict: Verdict) -> Message {
    match (verdict, result.testing) {
        (Verdict::Accepted, _) => message!("page-accepted"),
        (Verdict::JudgeError, Testing::Grader) => message!("page-no-graders-result"),
        (Verdict::JudgeError, _) => message!("page-judge-error"),
        (Verdict::Skipped, _) => message!("page-some-failed"),
        // A grader or a unit test can fail without ever calling the program.
        (Verdict::WrongAnswer, Testing::Grader) => message!("page-grader-failed"),
        (Verdict::WrongAnswer, Testing::UnitTests) => message!("page-unit-test-failed"),
        (Verdict::WrongAnswer, Testing::Inputs) => message!("page-wrong"),
        (Verdict::PresentationError, _) => message!("page-spacing"),
        (Verdict::TimeLimit, _) => {
            message!("page-slow", limit = show_time(Duration::from_millis(result.time_limit_ms)))
        }
        (Verdict::MemoryLimit, _) => message!("page-memory", limit = show_size(result.memory_limit_kb << 10)),
        (Verdict::OutputLimit, _) => message!("page-output"),
        (Verdict::RuntimeError, _) => message!("page-crashed"),
        (Verdict::CompileError, _) => message!("page-not-compiled"),
    }
}

fn next(result: &ProgramFeedback, verdict: Verdict) -> Option<Message> {
    let mut shown = result.tests.iter().filter_map(|test| test.failure.as_ref()).peekable();
    let has_example = result.counterexample.is_some() || shown.peek().is_some();
    let has_input_to_run = match &result.counterexample {
        Some(found) => found.input.len() <= failure::MAX_WHOLE_BYTES && failure::is_plain_run(&found.test),
        None => {
            shown.next().is_some_and(|first| first.input.is_some() && failure::is_plain_run(&first.result))
        }
    };
    Some(match (verdict, result.testing) {
        (Verdict::Accepted | Verdict::JudgeError, _) => return None,
        (Verdict::PresentationError, _) => message!("next-spacing"),
        (Verdict::TimeLimit, _) => message!("next-slow"),
        (Verdict::MemoryLimit, _) => message!("next-memory"),
        (Verdict::OutputLimit, _) => message!("next-output"),
        (Verdict::CompileError, _) => message!("next-not-compiled"),
        (Verdict::RuntimeError, _) if result.crash.is_some() => message!("next-crash-line"),
        (_, Testing::UnitTests) if has_example => message!("next-unit-test"),
        (Verdict::WrongAnswer, _) if has_input_to_run => message!("next-shown"),
        _ if has_example => message!("next-read-failure"),
        (_, Testing::UnitTests | Testing::Grader) => message!("next-read-statement"),
        (Verdict::RuntimeError, Testing::Inputs) => message!("next-crashed"),
        (Verdict::WrongAnswer | Verdict::Skipped, Testing::Inputs) => message!("next-wrong"),
    })
}
