//! Judges one submission, from its source to its `Judgement`.

use super::case::TestCase;
use super::fold::StopRule;
use super::judgement::Judgement;
use super::limits::LanguageLimits;
use super::options::{FinishedTest, JudgeOptions, OnTest};
use super::prepared::PreparedProblem;
use super::result_cache::ResultCache;
use super::runner::TestRunner;
use super::test_run::TestRun;
use super::unit_tests::UnitTestRuns;
use super::{Judge, checks, hint, schedule};
use crate::check::Verdict;
use crate::error::{Result, catching_panics};
use crate::problem::Problem;
use crate::program::frameworks::signs_of_tampering;
use crate::program::{BuildResult, Source, file_of};
use crate::text::messages::{Message, message};
use crate::text::some_of;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

impl Judge {
    /// Never fails: what goes wrong in the judge, even a panic, is the verdict `JE`. `on_test` is told once of each test.
    pub fn judge(
        &self,
        prepared: &PreparedProblem,
        source: &Source,
        options: JudgeOptions,
        on_test: OnTest,
    ) -> Judgement {
        let is_told = Vec::from_iter(prepared.cases.iter().map(|_| AtomicBool::new(false)));
        let tell_once = |finished: FinishedTest| {
            if !is_told[finished.test].swap(true, Relaxed) {
                on_test(finished)
            }
        };
        let judged = catching_panics(|| self.judge_and_explain(prepared, source, options, &tell_once));
        let judgement = judged.unwrap_or_else(|error| {
            Judgement::blank(&prepared.problem, source, self.sandbox.tier).not_judged(&error)
        });
        for (test, result) in judgement.tests.iter().enumerate() {
            tell_once(FinishedTest { test, verdict: result.verdict });
        }
        judgement
    }

    fn judge_and_explain(
        &self,
        prepared: &PreparedProblem,
        source: &Source,
        options: JudgeOptions,
        on_test: OnTest,
    ) -> Judgement {
        let mut judgement = self.judge_without_hint(prepared, source, options, on_test);
        if !prepared.problem.checks.is_empty() && judgement.score.is_some() {
            judgement = match checks::run(self, prepared, source, &judgement, options) {
                Ok(results) => judgement.with_checks(results),
                Err(error) => judgement.not_judged(&error),
            };
        }
        // These causes lie in the judging machine or in how it differs from the student's, so a teacher is told too.
        let of_machine = match judgement.verdict {
            Verdict::CompileError => self
                .hint_of_standard(&prepared.problem, source)
                .or_else(|| hint::of_windows(judgement.message.as_deref()?)),
            _ => hint::of_machine(&judgement, &prepared.problem),
        };
        judgement.notes.extend(of_machine.iter().map(Message::to_string));
        judgement.hint_code = of_machine
            .or_else(|| self.hint_of_recursion(prepared, source, &judgement))
            .or_else(|| hint::of(&judgement, &prepared.problem, source));
        judgement.hint = judgement.hint_code.as_ref().map(Message::to_string);
        if judgement.hint_code.as_ref().is_some_and(hint::may_hide_right_answer) {
            judgement.notes.extend(judgement.hint.clone());
        }
        judgement
    }

    pub fn hint_for_compile_error(&self, problem: &Problem, source: &Source, said: &str) -> Option<Message> {
        self.hint_of_standard(problem, source).or_else(|| hint::of_compile_error(source, said))
    }

    fn hint_of_standard(&self, problem: &Problem, source: &Source) -> Option<Message> {
        (problem.allows(&source.language) && !source.is_trusted).then_some(())?;
        let newer = self.newer_standard_for(problem, source)?;
        Some(message!("hint-newer-standard", name = &newer.name, id = &newer.id))
    }

    /// The stack may be as large as the memory limit, so an endless recursion ends as `MLE`.
    fn hint_of_recursion(
        &self,
        prepared: &PreparedProblem,
        source: &Source,
        judgement: &Judgement,
    ) -> Option<Message> {
        let is_in_doubt = judgement.verdict == Verdict::MemoryLimit
            && !source.is_trusted
            && prepared.problem.interactor.is_none()
            && prepared.problem.unit_tests.is_none();
        let failed =
            judgement.tests.iter().position(|test| test.verdict.is_failure()).filter(|_| is_in_doubt)?;
        let BuildResult::Ready(program) = self.build(&prepared.problem, source).ok()? else { return None };
        let runner = TestRunner::new(self, prepared, program, prepared.limits_for(&source.language));
        runner.overflows_small_stack(&prepared.cases[failed]).ok()?.then(|| message!("hint-stack-memory"))
    }

    fn judge_without_hint(
        &self,
        prepared: &PreparedProblem,
        source: &Source,
        options: JudgeOptions,
        on_test: OnTest,
    ) -> Judgement {
        let limits = LanguageLimits::of(&prepared.problem, &source.language, options.measures_to);
        let blank = Judgement::blank(&prepared.problem, source, self.sandbox.tier).with_limits(&limits);
        // The mark then rests on the share of the tests that pass.
        let options = if prepared.problem.checks.is_empty() {
            options
        } else {
            JudgeOptions { stop: StopRule::Never, ..options }
        };
        let program = match self.build(&prepared.problem, source) {
            Ok(BuildResult::Ready(program)) => program,
            Ok(BuildResult::Rejected(message)) => return blank.not_compiled(message),
            Err(error) => return blank.not_judged(&error),
        };
        let blank = Judgement { notes: program.notes.clone(), ..blank };
        let runner =
            TestRunner { evidence: options.evidence, ..TestRunner::new(self, prepared, program, limits) };
        if prepared.problem.unit_tests.is_some() {
            return match runner.run_unit_tests(&prepared.cases, options, on_test) {
                Ok(runs) => with_unit_tests(blank, runs, &prepared.problem, source, options),
                Err(error) => blank.not_judged(&error),
            };
        }
        match self.run_tests(&runner, &prepared.cases, options, on_test) {
            Ok(test_runs) => blank.with_runs(
                &prepared.problem,
                with_doubts(test_runs, &prepared.problem, source),
                options.evidence,
            ),
            Err(error) => blank.not_judged(&error),
        }
    }

    fn run_tests(
        &self,
        runner: &TestRunner,
        cases: &[TestCase],
        options: JudgeOptions,
        on_test: OnTest,
    ) -> Result<Vec<Option<TestRun>>> {
        let result_cache = options.reuses_results.then(|| ResultCache::open(runner));
        let test_runs = schedule::run(runner, cases, result_cache.as_ref(), options, on_test);
        let crashed =
            |test_run: &TestRun| matches!(test_run.verdict, Verdict::RuntimeError | Verdict::MemoryLimit);
        if result_cache.as_ref().is_none_or(ResultCache::has_new_runs) {
            if test_runs.iter().flatten().any(|test_run| test_run.verdict.is_failure()) {
                self.builder.ensure_intact(&runner.program)?;
            }
            // A runtime that cannot start looks the same as a program that crashes on every test.
            if !cases.is_empty() && test_runs.iter().flatten().all(crashed) {
                self.builder.ensure_working_for(&runner.program)?;
            }
        }
        result_cache.into_iter().for_each(ResultCache::save);
        Ok(test_runs)
    }
}

fn with_unit_tests(
    mut blank: Judgement,
    runs: UnitTestRuns,
    problem: &Problem,
    source: &Source,
    options: JudgeOptions,
) -> Judgement {
    let test_runs = schedule::only_needed(problem, runs.test_runs.into_iter().map(Some).collect(), options);
    if test_runs.iter().flatten().any(|run| run.verdict == Verdict::Accepted) && !source.is_trusted {
        let signs = Vec::from_iter(signs_of_tampering(source).into_iter().chain(runs.tampering));
        blank.notes.extend(
            (!signs.is_empty())
                .then(|| format!("its passes may be false, so read the source: {}", some_of(signs))),
        );
    }
    if !runs.reported.iter().any(|file| file.is_loaded) && !source.is_trusted {
        blank.notes.push(hint::of_unloaded_tests(source).to_string());
    }
    if test_runs.iter().flatten().any(|run| run.verdict.is_failure()) && !source.is_trusted {
        let teachers = BTreeMap::from_iter(
            problem.tests.iter().flat_map(|test| &test.files).map(|(name, path)| (&**name, path)),
        );
        let is_replaced = |(name, bytes): &(&str, &[u8])| {
            teachers.get(name).is_some_and(|path| std::fs::read(path).is_ok_and(|theirs| theirs != *bytes))
        };
        let replaced = source.named_files().filter(is_replaced);
        blank.notes.extend(
            replaced.map(|(name, _)| format!("{name} is replaced by the teacher's file of that name")),
        );
    }
    let unheeded = Vec::from_iter(source.files.keys().filter(|name| file_of(name) == "conftest.py"));
    blank.notes.extend(
        unheeded
            .iter()
            .map(|name| format!("{name} is left out, since only the teacher's settings hold for the tests")),
    );
    let reported = if problem.tests_are_listed { Vec::new() } else { runs.reported };
    Judgement { reported, ..blank }.with_runs(
        problem,
        with_doubts(test_runs, problem, source),
        options.evidence,
    )
}

/// The runs may come from the cache, where a run does not say how the files were read.
fn with_doubts(
    mut test_runs: Vec<Option<TestRun>>,
    problem: &Problem,
    source: &Source,
) -> Vec<Option<TestRun>> {
    let of_unit_tests = problem.unit_tests.as_ref().and_then(|setup| setup.reading);
    for (test_run, test) in test_runs.iter_mut().zip(&problem.tests) {
        if let Some(test_run) = test_run.as_mut().filter(|test_run| test_run.doubt.is_none()) {
            test_run.doubt = hint::doubt_of_encoding(test_run, [source.reading, test.reading, of_unit_tests]);
        }
    }
    test_runs
}
