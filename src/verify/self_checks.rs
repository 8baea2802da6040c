//! Holds a package's validators against the inputs and outputs that it says they must reject or accept.

use super::findings::{Finding, ProblemReport};
use crate::check::Verdict;
use crate::engine::{Generators, Validators};
use crate::error::{Error, Result};
use crate::files::Content;
use crate::judge::{Judge, PreparedProblem, TestCase};
use crate::problem::{SelfCheck, Test};
use rayon::prelude::*;

pub fn check(judge: &Judge, prepared: &PreparedProblem, report: &mut ProblemReport) {
    let problem = &prepared.problem;
    if problem.authoring.self_checks.is_empty() {
        return;
    }
    let validators = Validators::build(judge, problem);
    let misses: Vec<_> = problem
        .authoring
        .self_checks
        .par_iter()
        .map(|self_check| miss(judge, prepared, &validators, self_check))
        .collect();
    for (self_check, miss) in problem.authoring.self_checks.iter().zip(misses) {
        let (SelfCheck::InvalidInput(test) | SelfCheck::Output { test, .. }) = self_check;
        let finding =
            |words: &str| Finding::new(format!("{}: {words}", test.name)).about(problem, &test.origin.input);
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

/// How the validators miss one self-check, if they do. The files are taken byte for byte, since a stray
/// carriage return may be the very fault that a validator must reject.
fn miss(
    judge: &Judge,
    prepared: &PreparedProblem,
    validators: &Validators,
    self_check: &SelfCheck,
) -> Result<Option<String>> {
    let generators = Generators::new(judge, &prepared.problem);
    let case_of = |test: &Test, answer: Content| {
        Ok::<_, Error>(TestCase::new(test.clone(), Content::File(generators.input(test)?), answer))
    };
    let (test, output, is_valid) = match self_check {
        SelfCheck::InvalidInput(test) => {
            let rejection = validators.rejection(&case_of(test, Content::empty())?)?;
            return Ok(rejection.is_none().then(|| "no input validator rejects it".into()));
        }
        SelfCheck::Output { test, output, is_valid } => (test, output, *is_valid),
    };
    let case = case_of(test, generators.given_answer(test)?.map_or_else(Content::empty, Content::File))?;
    if let Some(rejection) = validators.rejection(&case)? {
        return Ok(Some(format!("its input must be valid, and {rejection}")));
    }
    let result = judge.check(prepared, &case, output)?;
    Ok(result.and_then(|result| match (result.verdict == Verdict::Accepted, is_valid) {
        (true, false) => Some("the output validator accepts it".into()),
        (false, true) => Some(
            format!("the output validator rejects it: {}", result.message)
                .trim_end_matches([':', ' '])
                .into(),
        ),
        _ => None,
    }))
}
