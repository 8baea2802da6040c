//! Checks a problem: its inputs, its checker, its time limit and its example solutions.

mod change;
mod checker;
mod expectation;
mod findings;
mod inputs;
mod self_checks;
mod solutions;
#[cfg(test)]
mod tests;

pub use change::ChangeScope;
pub use findings::{Finding, ProblemReport, SolutionReport, Verification};

use crate::engine::{Job, Overrides, Stage, fault_of_grader};
use crate::error::Result;
use crate::judge::SCHEMA;
use crate::problem::Problem;
use change::Change;

pub struct VerifyRequest<'a> {
    /// Problems, or folders of problems. With none, the problems in the current folder are verified.
    pub problems: &'a [String],
    /// Only the problems that this change touches are verified.
    pub change: Option<ChangeScope<'a>>,
    pub overrides: Overrides,
    /// A warning or a skip fails the problem.
    pub is_strict: bool,
    /// Do not stop a wrong solution at its first failure.
    pub runs_every_test: bool,
    /// Only judge the reference, to see that this machine has what the tests need.
    pub only_reference: bool,
}

/// `on_problem` is given each problem's report as soon as it is complete.
pub fn run(
    job: &Job,
    request: &VerifyRequest,
    on_problem: &dyn Fn(&ProblemReport) -> Result<()>,
) -> Result<Verification> {
    let (names, mut problems) = (job.library().expand(request.problems)?, Vec::new());
    let change = request.change.map(Change::of).transpose()?.flatten();
    let is_touched = |name: &String| change.as_ref().is_none_or(|change| change.touches(job, name));
    let (touched, unchanged): (Vec<_>, Vec<_>) = names.into_iter().partition(is_touched);
    for name in touched {
        job.begin(Stage::Verifying { problem: &name });
        let mut report = ProblemReport::new(&name);
        let examined = job.open(&name).and_then(|problem| {
            report.errors.extend(change.iter().flat_map(|change| change.files_not_staged(&problem)));
            examine(job, &problem, request, &mut report)
        });
        if let Err(error) = examined {
            report.add_fault(&error);
        }
        let has_remarks = !report.warnings.is_empty() || !report.skipped.is_empty();
        report.ok = report.errors.is_empty() && !(request.is_strict && has_remarks);
        on_problem(&report)?;
        problems.push(report);
    }
    let ok = problems.iter().all(|problem| problem.ok);
    Ok(Verification { schema: SCHEMA, ok, sandbox: job.tier(), problems, unchanged })
}

fn examine(job: &Job, problem: &Problem, request: &VerifyRequest, report: &mut ProblemReport) -> Result<()> {
    report.problem = problem.spec.name.clone();
    report.format = Some(problem.metadata.format);
    report.total = problem.spec.tests.len();
    if request.only_reference {
        let prepared = job.prepare(problem, &request.overrides)?;
        report.total = prepared.cases.len();
        report.errors.extend(job.check_reference(&prepared)??.map(Finding::new));
        report.warnings.extend(
            (!problem.has_reference()).then(|| Finding::new("the problem has no reference solution")),
        );
        return Ok(());
    }
    report.warnings.extend(problem.authoring.notes.iter().map(Finding::new));
    report.warnings.extend(problem.authoring.warnings.iter().map(Finding::new));
    if !inputs::check(job, problem, report) {
        return Ok(());
    }
    let prepared = job.prepare(problem, &request.overrides)?;
    report.total = prepared.cases.len();
    report.warnings.extend(prepared.left_out.iter().map(|cause| Finding::new(format!("left out: {cause}"))));
    report.errors.extend(
        prepared
            .unofficial
            .iter()
            .map(|file| Finding::new(format!("{file} does not match its hash in hash.json"))),
    );
    if let Some(trial) = &prepared.trial {
        fault_of_grader(&prepared).map_or(Ok(()), Err)?;
        report.total = trial.total;
        report.warnings.extend(prepared.problem.authoring.warnings.iter().map(Finding::new));
        if problem.authoring.examples.is_empty() {
            report.warnings.push(Finding::new("this machine has what the grader needs, and no solution was tried; put one into solutions/accepted"));
            return Ok(());
        }
    }
    report.time_limit_ms = Some(prepared.time_limit().as_millis() as u64);
    report.time_limit_inferred = prepared.time_is_inferred;
    checker::check(&job.judge, &prepared, report);
    self_checks::check(&job.judge, &prepared, report);
    solutions::check(&job.judge, job.executor(), &prepared, request.runs_every_test, report)
}
