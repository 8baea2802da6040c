//! Judges one submission, from its source to its `Judgement`.

use super::case::TestCase;
use super::judgement::Judgement;
use super::limits::LanguageLimits;
use super::options::{DoneSoFar, JudgeOptions};
use super::prepared::PreparedProblem;
use super::result_cache::ResultCache;
use super::runner::TestRunner;
use super::test_run::TestRun;
use super::{Judge, hint, schedule};
use crate::check::Verdict;
use crate::error::Result;
use crate::program::{BuildResult, Source};

impl Judge {
    /// Never fails: what goes wrong in the judge is the verdict `JE`. `done` is told how many tests
    /// are done with so far.
    pub fn judge(
        &self,
        prepared: &PreparedProblem,
        source: &Source,
        options: JudgeOptions,
        done: DoneSoFar,
    ) -> Judgement {
        let (problem, mut judgement) =
            (&prepared.problem, self.judge_without_hint(prepared, source, options, done));
        let is_rejected = judgement.verdict == Verdict::CompileError && problem.allows(&source.language);
        let newer =
            (is_rejected && !source.is_trusted).then(|| self.newer_standard_for(problem, source)).flatten();
        let of_machine =
            newer.map(|it| hint::newer_standard(&it)).or_else(|| hint::of_machine(&judgement, prepared));
        judgement.notes.extend(of_machine.clone());
        judgement.hint = of_machine.or_else(|| hint::of(&judgement, problem, source));
        judgement
    }

    fn judge_without_hint(
        &self,
        prepared: &PreparedProblem,
        source: &Source,
        options: JudgeOptions,
        done: DoneSoFar,
    ) -> Judgement {
        let limits = LanguageLimits::of(&prepared.problem, &source.language, options.measures_to);
        let blank = Judgement::blank(&prepared.problem, source, self.sandbox.tier).with_limits(&limits);
        let program = match self.build(&prepared.problem, source) {
            Ok(BuildResult::Ready(program)) => program,
            Ok(BuildResult::Rejected(message)) => return blank.not_compiled(message),
            Err(error) => return blank.not_judged(&error),
        };
        let blank = Judgement { notes: program.notes.clone(), ..blank };
        match self.run_tests(
            &TestRunner::new(self, prepared, program, limits),
            &prepared.cases,
            options,
            done,
        ) {
            Ok(test_runs) => blank.with_runs(&prepared.problem, test_runs),
            Err(error) => blank.not_judged(&error),
        }
    }

    fn run_tests(
        &self,
        runner: &TestRunner,
        cases: &[TestCase],
        options: JudgeOptions,
        done: DoneSoFar,
    ) -> Result<Vec<Option<TestRun>>> {
        let result_cache = options.reuses_results.then(|| ResultCache::open(runner));
        let test_runs = schedule::run(runner, cases, result_cache.as_ref(), options, done);
        let crashed =
            |test_run: &TestRun| matches!(test_run.verdict, Verdict::RuntimeError | Verdict::MemoryLimit);
        if result_cache.as_ref().is_none_or(ResultCache::has_new_runs) {
            if test_runs.iter().flatten().any(|test_run| test_run.verdict.is_failure()) {
                self.builder.ensure_intact(&runner.program)?;
            }
            // A runtime that cannot start looks the same as a program that crashes on every test.
            if test_runs.iter().flatten().all(crashed) {
                self.builder.ensure_working(runner.program.language())?;
            }
        }
        result_cache.into_iter().for_each(ResultCache::save);
        Ok(test_runs)
    }
}
