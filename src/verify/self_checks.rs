//! Holds a package's validators against the inputs and outputs that it says they must reject or accept.

use super::findings::{Finding, ProblemReport};
use crate::check::Verdict;
use crate::error::Result;
use crate::judge::{Case, Judge, Task};
use crate::prepare::Validators;
use crate::problem::{SelfCheck, Test};
use crate::store::Content;
use rayon::prelude::*;

pub fn check(judge: &Judge, task: &Task, report: &mut ProblemReport) {
    let problem = &task.problem;
    if problem.self_checks.is_empty() {
        return;
    }
    let validators = Validators::build(judge, problem);
    let misses: Vec<_> =
        problem.self_checks.par_iter().map(|it| miss(judge, task, &validators, it)).collect();
    for (self_check, miss) in problem.self_checks.iter().zip(misses) {
        let (SelfCheck::InvalidInput(test) | SelfCheck::Output { test, .. }) = self_check;
        let finding =
            |words: &str| Finding::new(format!("{}: {words}", test.name)).about(problem, &test.input);
        let lacks_validator =
            !validators.skipped.is_empty() && matches!(self_check, SelfCheck::InvalidInput(_));
        match miss {
            Ok(Some(_)) if lacks_validator => {
                report.skipped.push(finding("the validator that rejects it may be one that cannot run"))
            }
            Ok(miss) => report.errors.extend(miss.as_deref().map(finding)),
            Err(error) => report.add_fault(&error.within(&test.name)),
        }
    }
}

/// The files are taken byte for byte: a stray carriage return may be the very fault.
fn miss(
    judge: &Judge,
    task: &Task,
    validators: &Validators,
    self_check: &SelfCheck,
) -> Result<Option<String>> {
    let case_of =
        |test: &Test, answer: Content| Case::new(test.clone(), Content::File(test.input.clone()), answer);
    let (test, output, is_valid) = match self_check {
        SelfCheck::InvalidInput(test) => {
            let objection = validators.objection(&case_of(test, Content::empty()))?;
            return Ok(objection.is_none().then(|| "no input validator rejects it".into()));
        }
        SelfCheck::Output { test, output, is_valid } => (test, output, *is_valid),
    };
    let case = case_of(test, Content::File(test.answer.clone()));
    if let Some(objection) = validators.objection(&case)? {
        return Ok(Some(format!("its input must be valid, and {objection}")));
    }
    let ruling = judge.check(task, &case, &Content::File(output.clone()))?;
    Ok(ruling.and_then(|ruling| match (ruling.verdict == Verdict::Accepted, is_valid) {
        (true, false) => Some("the output validator accepts it".into()),
        (false, true) => Some(
            format!("the output validator rejects it: {}", ruling.message)
                .trim_end_matches([':', ' '])
                .into(),
        ),
        _ => None,
    }))
}
