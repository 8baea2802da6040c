//! Checks that test inputs can be made, are valid and differ from one another.

use super::findings::{Finding, ProblemReport};
use crate::engine::{DataKind, Generators, Job, Loader, Validators};
use crate::error::{Context, Result};
use crate::files::Content;
use crate::judge::{Judge, TestCase};
use crate::problem::{Problem, Test};
use rayon::prelude::*;
use std::collections::HashMap;

/// Adds its findings to the report, and returns whether every input could be read or generated.
pub fn check(job: &Job, problem: &Problem, report: &mut ProblemReport) -> bool {
    // Preparing the problem checks the optional tests, and leaves out those with a fault.
    let (judge, mut problem) = (&*job.judge, problem.clone());
    problem.spec.tests.retain(|test| !test.origin.is_optional);
    let problem = &problem;
    let (inputs, validators) = rayon::join(|| job.inputs(problem), || Validators::build(judge, problem));
    let mut cases = Vec::new();
    for (test, input) in problem.spec.tests.iter().zip(inputs) {
        match input {
            Ok(input) => cases.push(TestCase::new(test.clone(), input, Content::empty())),
            Err(error) => report.add_fault(&error),
        }
    }
    report.skipped.extend(validators.skipped.iter().map(Finding::new));
    for error in &validators.broken {
        report.add_fault(error);
    }
    for (case, rejection) in cases.iter().zip(validators.rejections(&Vec::from_iter(&cases))) {
        match rejection {
            Ok(rejection) => {
                report.errors.extend(rejection.map(|message| finding(problem, &case.test, message)))
            }
            Err(error) => report.add_fault(&error),
        }
    }
    let generated: Vec<_> = cases.par_iter().map(|case| generator_fault(judge, problem, case)).collect();
    for (case, fault) in cases.iter().zip(generated) {
        match fault {
            Ok(fault) => report.errors.extend(fault.map(|fault| finding(problem, &case.test, fault))),
            Err(error) => report.add_fault(&error),
        }
    }
    report.warnings.extend(duplicates(problem, &cases));
    cases.len() == problem.spec.tests.len()
}

fn finding(problem: &Problem, test: &Test, fault: impl std::fmt::Display) -> Finding {
    Finding::new(format!("test {}: {fault}", test.name)).about(problem, &test.origin.input)
}

fn generator_fault(judge: &Judge, problem: &Problem, case: &TestCase) -> Result<Option<&'static str>> {
    let is_regenerated = problem.authoring.policies.stored_inputs_are_regenerated;
    let Some(recipe) =
        case.test.origin.recipe.as_ref().filter(|_| is_regenerated || !case.test.origin.input.exists())
    else {
        return Ok(None);
    };
    let generators = Generators::new(judge, problem);
    if !generators.is_reproducible(&case.test, recipe)? {
        return Ok(Some("its generator makes another input each time; seed it from its arguments"));
    }
    let made =
        Loader::new(&judge.cache, problem).load(&generators.cached(&case.test, recipe)?, DataKind::Input)?;
    let digest = |content: &Content| content.digest().or_judge("read a test");
    let is_stale = digest(&made)? != digest(case.input())?;
    Ok(is_stale.then_some("the file is not what its generator makes now; run `grade generate`"))
}

/// Finds tests that repeat an earlier one. Scored groups share tests on purpose, so there only tests in one
/// folder are compared. A link or a stated copy is on purpose too.
pub(super) fn duplicates(problem: &Problem, cases: &[TestCase]) -> Vec<Finding> {
    let mut first_with = HashMap::new();
    let repeat = |case: &TestCase| {
        let folder = case
            .test
            .name
            .rsplit_once('/')
            .map(|(folder, _)| folder.to_owned())
            .filter(|_| problem.spec.is_scored);
        let first = first_with.entry((folder, case.digest().ok()?)).or_insert_with(|| case.test.name.clone());
        (*first != case.test.name)
            .then(|| finding(problem, &case.test, format!("it has the same input as {first}")))
    };
    cases
        .iter()
        .filter(|case| !case.test.origin.input.is_symlink() && !case.test.origin.is_copy)
        .filter_map(repeat)
        .collect()
}
