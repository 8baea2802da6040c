//! With no reference solution, a problem's unit tests are all those that the programs' own runs report.

use super::missing_library;
use crate::engine::{Job, Overrides};
use crate::error::{Error, Result};
use crate::judge::{JudgeOptions, ReportedFile, StopRule, Submission};
use crate::problem::native::add_listed_tests;
use crate::problem::{Problem, Test};
use crate::program::Source;
use crate::program::frameworks::UnitTest;
use crate::text::some_of;
use std::collections::HashMap;

impl Job {
    /// Lists a problem's unit tests from the runs of `sources`, if no reference has listed them. Any other
    /// problem stays as it is. The runs are cached, so judging the same programs with `options` repeats no
    /// run.
    pub fn with_tests_reported_by(
        &self,
        problem: &Problem,
        sources: &[&Source],
        overrides: &Overrides,
        options: JudgeOptions,
    ) -> Result<Problem> {
        let mut problem = problem.clone();
        if !problem.spec.learns_tests_from_programs() {
            return Ok(problem);
        }
        let mut prepared =
            self.prepare(&problem, &Overrides { tests: Vec::new(), samples: false, ..overrides.clone() })?;
        prepared.problem.spec.checks.clear();
        let options = JudgeOptions { stop: StopRule::Never, ..options };
        let submissions = Vec::from_iter(sources.iter().map(|&source| Submission {
            prepared: &prepared,
            source: source.clone(),
            options,
        }));
        let judgements = self.executor().judge_all(&submissions, &|_, _| {})?;
        let (mut listed, mut uneven) = (Vec::new(), Vec::new());
        for (at, file) in problem.spec.tests.iter().enumerate() {
            let reports =
                Vec::from_iter(judgements.iter().filter_map(|judgement| judgement.reported.get(at)));
            ensure_libraries(&problem, file, &reports)?;
            let (tests, counts) = union(file, &reports);
            let loaded = reports.iter().filter(|report| report.is_loaded).count();
            let partial = tests.iter().zip(counts).filter(|(_, count)| (1..loaded).contains(count));
            uneven.extend(partial.map(|(test, _)| format!("{}/{}", file.name, test.name)));
            listed.push(tests);
        }
        let note = format!(
            "{} has no reference solution, so its tests are all those that the programs' runs report",
            problem.spec.name
        );
        problem.authoring.listing_notes.push(note);
        if !uneven.is_empty() {
            let warning = format!(
                "only some programs report {}, and the other programs fail those tests; a reference solution would settle which tests count",
                some_of(uneven)
            );
            problem.authoring.warnings.push(warning.into());
        }
        add_listed_tests(&mut problem, &listed, &self.user_files).map(|()| problem)
    }
}

/// Each test of a file, and how many runs report it. If the file loads with none of the programs, it stays a
/// single test, which they all fail.
fn union(file: &Test, reports: &[&ReportedFile]) -> (Vec<UnitTest>, Vec<usize>) {
    let (mut tests, mut counts, mut places) = (Vec::<UnitTest>::new(), Vec::new(), HashMap::new());
    for test in reports.iter().flat_map(|report| &report.tests) {
        let at = *places.entry(&test.id).or_insert_with(|| {
            tests.push(test.clone());
            counts.push(0);
            tests.len() - 1
        });
        counts[at] += 1;
        tests[at].parts = tests[at].parts.max(test.parts);
    }
    if tests.is_empty() && !reports.iter().any(|report| report.is_loaded) {
        return (Vec::from_iter(file.unit_test().cloned()), vec![0]);
    }
    (tests, counts)
}

/// Fails if a library is missing. A module that every run lacks is taken for a library, unless it is the
/// module that students write.
fn ensure_libraries(problem: &Problem, file: &Test, reports: &[&ReportedFile]) -> Result<(), Error> {
    let module = problem.spec.kind.unit_tests().and_then(|setup| setup.module.as_ref());
    let first = reports.first().into_iter().flat_map(|report| &report.lacking);
    match some_of(
        first.filter(|name| {
            Some(*name) != module && reports.iter().all(|report| report.lacking.contains(name))
        }),
    ) {
        names if names.is_empty() => Ok(()),
        names => Err(missing_library(file, &format!("{names},"), "any program")),
    }
}
