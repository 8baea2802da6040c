//! Checks a problem: its inputs, its checker, its time limit and its example solutions.

mod checker;
mod expectation;
mod findings;
mod inputs;
mod solutions;

pub use findings::{Finding, ProblemReport, SolutionReport, Verification};

use crate::error::Result;
use crate::judge::Judge;
use crate::prepare::{self, Overrides};
use crate::problem::Problem;

/// With `is_strict`, a warning or a skip fails the problem.
pub fn problem(
    judge: &Judge,
    name: &str,
    problem: Result<Problem>,
    overrides: &Overrides,
    is_strict: bool,
) -> ProblemReport {
    let mut report = ProblemReport::new(name);
    if let Err(error) = problem.and_then(|problem| examine(judge, problem, overrides, &mut report)) {
        report.add_fault(&error);
    }
    report.ok =
        report.errors.is_empty() && (!is_strict || report.warnings.is_empty() && report.skipped.is_empty());
    report
}

fn examine(judge: &Judge, problem: Problem, overrides: &Overrides, report: &mut ProblemReport) -> Result<()> {
    (report.problem, report.format, report.total) =
        (problem.name.clone(), Some(problem.format), problem.tests.len());
    report.warnings.extend(problem.notes.iter().map(Finding::new));
    if !inputs::check(judge, &problem, report) {
        return Ok(());
    }
    let task = prepare::task(judge, problem, overrides)?;
    (report.time_limit_ms, report.time_limit_inferred) =
        (Some(task.time_limit().as_millis() as u64), task.time_is_inferred);
    checker::check(judge, &task, report);
    solutions::check(judge, &task, report);
    Ok(())
}
