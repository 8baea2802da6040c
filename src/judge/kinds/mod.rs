//! One file for each kind of problem. A kind says how its program is built and how its tests are run, where
//! that differs from a program that reads standard input and prints its answer.

mod function;
mod grader;
mod input_output;
mod interactive;
mod prompts;
mod unit_tests;

pub use unit_tests::by_file;

use super::case::TestCase;
use super::judgement::Judgement;
use super::jury::Jury;
use super::limits::LanguageLimits;
use super::options::{JudgeOptions, OnTest};
use super::prepared::PreparedProblem;
use super::runner::{PassChecker, Passes, TestRunner};
use super::test_run::TestRun;
use super::{Judge, schedule};
use crate::check::CheckResult;
use crate::error::Result;
use crate::files::Content;
use crate::problem::{JudgingSpec, Kind};
use crate::program::{BuildResult, CourseBuild, Program, Source};

pub trait KindOfProblem: Passes {
    /// `source` already has the files that its problem adds.
    fn build(
        &self,
        judge: &Judge,
        spec: &JudgingSpec,
        source: Source,
        course: &CourseBuild,
    ) -> Result<BuildResult> {
        judge.build_whole(spec, &source.built_as_in(course))
    }

    /// The whole judgement, for a kind whose tests are not known before it has run.
    fn judge_whole(&self, _task: TestTask, _blank: &Judgement) -> Option<Result<Judgement>> {
        None
    }

    /// Gives a run for each test that is needed, and adds to `judgement` whatever is said of the program as a
    /// whole.
    fn run_tests(&self, task: TestTask, _judgement: &mut Judgement) -> Result<Vec<Option<TestRun>>> {
        schedule::run_with_cache(task.runner, task.cases, task.options, task.on_test)
    }
}

/// One built submission, and the tests to run it on.
#[derive(Clone, Copy)]
pub struct TestTask<'a> {
    pub runner: &'a TestRunner<'a>,
    pub source: &'a Source,
    pub cases: &'a [TestCase],
    pub options: JudgeOptions,
    pub on_test: OnTest<'a>,
}

pub fn of(spec: &JudgingSpec) -> &dyn KindOfProblem {
    match &spec.kind {
        Kind::InputOutput(files) => files,
        Kind::Prompted(prompts) => prompts,
        Kind::Interactive(interactor) => interactor,
        Kind::Function(signature) => signature,
        Kind::UnitTests(setup) => setup,
        Kind::Grader(grader) => grader,
    }
}

impl Judge {
    pub fn runner<'a>(
        &'a self,
        spec: &'a JudgingSpec,
        jury: &'a Jury,
        program: Program,
        limits: LanguageLimits,
    ) -> TestRunner<'a> {
        TestRunner { judge: self, spec, kind: of(spec), jury, program, limits, evidence: Default::default() }
    }

    pub fn runner_for<'a>(
        &'a self,
        prepared: &'a PreparedProblem,
        program: Program,
        limits: LanguageLimits,
    ) -> TestRunner<'a> {
        self.runner(&prepared.problem.spec, &prepared.jury, program, limits)
    }

    /// The checker's verdict on an output, or `None` if the checker asks for another pass.
    pub fn check(
        &self,
        prepared: &PreparedProblem,
        case: &TestCase,
        output: &Content,
    ) -> Result<Option<CheckResult>> {
        let spec = &prepared.problem.spec;
        let checked = PassChecker::new(self, spec, of(spec), &prepared.jury, case).check(output)?;
        Ok(checked.next.is_none().then_some(checked.result))
    }
}
