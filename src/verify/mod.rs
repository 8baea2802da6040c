//! Checks a problem: its inputs, its checker, its time limit and its example solutions.

mod checker;
mod expectation;
mod findings;
mod inputs;
mod self_checks;
mod solutions;

pub use findings::{Finding, ProblemReport, SolutionReport, Verification};

use crate::error::Result;
use crate::judge::{Engine, Judge};
use crate::prepare::{self, Overrides};
use crate::problem::Problem;

pub struct Verifier<'a> {
    pub judge: &'a Judge,
    /// Judges the example solutions.
    pub engine: &'a dyn Engine,
    pub overrides: Overrides,
    /// A warning or a skip fails the problem.
    pub is_strict: bool,
}

impl Verifier<'_> {
    pub fn verify(&self, name: &str, problem: Result<Problem>) -> ProblemReport {
        let mut report = ProblemReport::new(name);
        if let Err(error) = problem.and_then(|problem| self.examine(problem, &mut report)) {
            report.add_fault(&error);
        }
        let has_remarks = !report.warnings.is_empty() || !report.skipped.is_empty();
        report.ok = report.errors.is_empty() && !(self.is_strict && has_remarks);
        report
    }

    fn examine(&self, problem: Problem, report: &mut ProblemReport) -> Result<()> {
        let Verifier { judge, engine, overrides, .. } = self;
        (report.problem, report.format, report.total) =
            (problem.name.clone(), Some(problem.format), problem.tests.len());
        report.warnings.extend(problem.notes.iter().chain(&problem.warnings).map(Finding::new));
        if !inputs::check(judge, &problem, report) {
            return Ok(());
        }
        let task = prepare::task(judge, problem, overrides)?;
        (report.time_limit_ms, report.time_limit_inferred) =
            (Some(task.time_limit().as_millis() as u64), task.time_is_inferred);
        checker::check(judge, &task, report);
        self_checks::check(judge, &task, report);
        solutions::check(judge, *engine, &task, report)
    }
}
