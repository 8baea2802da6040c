//! Judges every example solution, and holds the time limit against how long they take.

use super::expectation;
use super::findings::{Finding, ProblemReport, SolutionReport};
use crate::check::Verdict;
use crate::engine::{ExampleRun, judge_examples_until, with_pypy_first};
use crate::error::{Error, Fault, Result};
use crate::judge::{Executor, Judge, Judgement, PreparedProblem, StopRule};
use crate::problem::{Example, Problem};

pub fn check(
    judge: &Judge,
    executor: &dyn Executor,
    prepared: &PreparedProblem,
    runs_every_test: bool,
    report: &mut ProblemReport,
) -> Result<()> {
    let problem = &prepared.problem;
    let stop = |example: &Example| match !runs_every_test && is_settled_by_a_failure(problem, example) {
        true => StopRule::AtFailure,
        false => StopRule::AtStoppedRun,
    };
    let preferring_pypy = |example| with_pypy_first(judge, example).unwrap_or_else(|| example.clone());
    let examples = Vec::from_iter(problem.authoring.examples.iter().map(preferring_pypy));
    let runs = judge_examples_until(judge, executor, prepared, &Vec::from_iter(&examples), &stop)?;
    let has_accepted_run =
        examples.iter().zip(&runs).any(|(example, run)| example.expected.is_accepted() && run.is_ok());
    for (example, run) in examples.iter().zip(runs) {
        let errors_before = report.errors.len();
        assess(problem, example, &run, report);
        report.solutions.push(SolutionReport {
            path: example.name.clone(),
            expected: example.expected.label(),
            verdict: run.as_ref().map_or(Verdict::Skipped, |judgement| judgement.verdict),
            ok: report.errors.len() == errors_before,
            chosen_language: chosen_language(example, &run),
            judgement: run.ok(),
        });
    }
    if !has_accepted_run {
        let error = Error::judge("no accepted solution ran, so nothing shows that the answers are right");
        report.add_fault(&error.help("add a reference solution, or install its language"));
    }
    Ok(())
}

/// Whether no test after the first failure could change a finding. A later test could earn points, break a
/// rule, show how slow the solution is, or crash the problem's own checker.
pub(super) fn is_settled_by_a_failure(problem: &Problem, example: &Example) -> bool {
    let expected = &example.expected;
    let is_quick_failure = |verdict: &Verdict| verdict.is_failure() && *verdict != Verdict::TimeLimit;
    let must_only_fail = expected.rules.is_empty()
        && !expected.verdicts.is_empty()
        && expected.verdicts.iter().all(is_quick_failure);
    must_only_fail
        && !problem.spec.is_scored
        && problem.spec.checkers.is_empty()
        && problem.spec.kind.interactor().is_none()
}

fn chosen_language(example: &Example, run: &ExampleRun) -> Option<String> {
    Some(run.as_ref().ok()?.language.clone()).filter(|_| !example.fallbacks.is_empty())
}

/// Adds the findings about one example solution to the report.
pub(super) fn assess(problem: &Problem, example: &Example, run: &ExampleRun, report: &mut ProblemReport) {
    let language = chosen_language(example, run).map_or(String::new(), |id| format!(" (under {id})"));
    let finding = |message: String| Finding {
        solution: Some(example.name.clone()),
        ..Finding::new(format!("{}{language}: {message}", example.name)).about(problem, &example.source.path)
    };
    let judge_error = |message: String| Finding { fault: Some(Fault::Judge), ..finding(message) };
    let judgement = match run {
        Err(cause) if example.is_reference => {
            return report.errors.push(judge_error(cause.to_string()));
        }
        Err(cause) => return report.skipped.push(finding(cause.to_string())),
        Ok(judgement) => judgement,
    };
    let message = judgement.english_message();
    match judgement.verdict {
        Verdict::JudgeError => return report.errors.push(judge_error(message)),
        Verdict::CompileError if example.is_reference => {
            return report.errors.push(judge_error(format!("the reference does not compile:\n{message}")));
        }
        _ => {}
    }
    let unmet = expectation::compare(problem, &example.expected, judgement);
    if example.is_reference && !unmet.misses.is_empty() {
        let results = problem.spec.tests.iter().zip(&judgement.tests);
        for (test, _) in results.filter(|(_, result)| result.verdict == Verdict::WrongAnswer) {
            let message = format!("test {}: the answer does not match {}", test.name, example.name);
            report.errors.push(Finding::new(message).about(problem, &test.origin.answer));
        }
    }
    let is_as_expected = unmet.misses.is_empty();
    report.errors.extend(unmet.misses.into_iter().map(finding));
    report.warnings.extend(unmet.doubts.into_iter().map(finding));
    report
        .warnings
        .extend(margin_warning(problem, example, judgement).filter(|_| is_as_expected).map(finding));
}

/// A warning if the solution's time is so near the limit that another machine could give it another verdict.
fn margin_warning(problem: &Problem, example: &Example, judgement: &Judgement) -> Option<String> {
    let (margins, expected) = (problem.authoring.margins, &example.expected);
    let limit = judgement.time_limit_ms;
    let is_quick = |name: &str| {
        expected.bounds_time_below(name, |_| false) || expected.is_accepted() && !expected.opts_out()
    };
    let quick = judgement.tests.iter().filter(|test| is_quick(&test.name));
    let slow = || judgement.tests.iter().filter(|test| expected.bounds_time_above(&test.name));
    let was_stopped = slow().any(|test| test.stopped);
    if let Some(time) =
        quick.map(|test| test.time_ms).max().filter(|&time| time as f64 * margins.accepted > limit as f64)
    {
        let factor = margins.accepted;
        Some(format!("it takes {time} ms, and the time limit of {limit} ms is less than {factor} times that"))
    } else if let Some(time) = slow()
        .map(|test| test.time_ms)
        .max()
        .filter(|&time| !was_stopped && (time as f64) < limit as f64 * margins.too_slow)
    {
        let factor = margins.too_slow;
        Some(format!(
            "it takes {time} ms, less than {factor} times the limit of {limit} ms, so it may pass elsewhere"
        ))
    } else {
        None
    }
}
