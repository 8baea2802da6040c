//! Finds the tests in a problem's files of unit tests.

use super::Session;
use crate::error::{Error, Result};
use crate::files::Content;
use crate::judge::HiddenProblem;
use crate::problem::native::{ListedTests, add_listed_tests};
use crate::problem::{Test, TestKind};
use crate::program::unit_tests::{Lister, TestFiles};
use rayon::prelude::*;

impl Session {
    pub(super) fn with_unit_tests_listed(&self, mut problem: HiddenProblem) -> Result<HiddenProblem> {
        let (judge, Some(setup)) =
            (&*self.judge, problem.unit_tests.as_ref().filter(|_| !problem.builds_only))
        else {
            return Ok(problem);
        };
        let reference = problem.examples.iter().find(|example| example.expected.is_accepted());
        let reference = || {
            let mut source = judge.load(&reference?.source).map(|it| it.with_real_name());
            let added = source
                .as_mut()
                .map_or(Ok(()), |it| it.add(problem.includes_for(&it.language), &problem.constants));
            Some(added.and(source))
        };
        let lister = Lister {
            builder: &judge.builder,
            sandbox: &judge.sandbox,
            cache: &judge.cache,
            catalog: &judge.catalog,
            setup,
            reference: &reference,
            limits: problem.limits.jury(),
        };
        let list = |test: &Test| {
            let TestKind::Unit(unit) = &test.kind else { return Ok((test.input.clone(), Vec::new())) };
            let files = TestFiles::from_iter(
                test.files.iter().map(|(name, path)| (name.clone(), Content::File(path.clone()))),
            );
            let tests = lister.tests_in(&unit.file, &files).map_err(|it| it.within(test.input.display()))?;
            Ok((test.input.clone(), tests))
        };
        let listed = ListedTests::from_iter(Error::gather(problem.tests.par_iter().map(list).collect())?);
        add_listed_tests(&mut problem, &listed).map(|()| problem)
    }
}
