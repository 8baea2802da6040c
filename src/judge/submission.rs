//! Judges one submission, from its source to its `Judgement`.

use super::fold::StopRule;
use super::judgement::Judgement;
use super::kinds::{self, TestTask};
use super::limits::LanguageLimits;
use super::options::{FinishedTest, JudgeOptions, OnTest};
use super::prepared::PreparedProblem;
use super::runner::TestRunner;
use super::test_run::TestRun;
use super::{Judge, checks, hint};
use crate::check::Verdict;
use crate::error::catching_panics;
use crate::problem::JudgingSpec;
use crate::program::{BuildResult, Source};
use crate::text::messages::{Message, message};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

impl Judge {
    /// Judges one submission, and never fails: whatever goes wrong in the judge, even a panic, becomes the
    /// verdict `JE`. `on_test` is called exactly once for each test.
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
            Judgement::blank(&prepared.problem.spec, source, self.sandbox.tier).not_judged(&error)
        });
        for (test, result) in judgement.tests.iter().enumerate().take(is_told.len()) {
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
        if !prepared.problem.spec.checks.is_empty() && judgement.score.is_some() {
            judgement = match checks::run(self, prepared, source, &judgement, options) {
                Ok(results) => judgement.with_checks(results),
                Err(error) => judgement.not_judged(&error),
            };
        }
        if judgement.grader.is_some() {
            return judgement;
        }
        // These hints blame the judging machine, or how it differs from the student's, so they also go into
        // the teacher's notes.
        let spec = &prepared.problem.spec;
        let of_machine = match judgement.verdict {
            Verdict::CompileError => self.hint_of_compiler(spec, source, &judgement.english_message()),
            _ => hint::of_machine(&judgement, spec).or_else(|| {
                self.hint_of_version(source, &judgement.first_failure()?.evidence.as_ref()?.stderr)
            }),
        };
        judgement.notes.extend(of_machine.clone());
        judgement.hint = of_machine
            .or_else(|| self.hint_of_recursion(prepared, source, &judgement))
            .or_else(|| hint::of(&judgement, &prepared.problem.spec, source));

        if judgement.hint.as_ref().is_some_and(hint::may_hide_right_answer) {
            judgement.notes.extend(judgement.hint.clone());
        }
        judgement
    }

    pub fn hint_for_compile_error(&self, spec: &JudgingSpec, source: &Source, said: &str) -> Option<Message> {
        self.hint_of_compiler(spec, source, said).or_else(|| hint::of_compile_error(source, said))
    }

    /// A hint for a source that another machine's compiler may well accept.
    fn hint_of_compiler(&self, spec: &JudgingSpec, source: &Source, said: &str) -> Option<Message> {
        if hint::lacks_boost(said) {
            return Some(message!("hint-boost", fix = message!("install-boost")));
        } else if hint::needs_newer_csharp(said) {
            return Some(message!("hint-newer-csharp"));
        }
        let of_standard = self.hint_of_standard(spec, source);
        of_standard.or_else(|| hint::of_windows(said)).or_else(|| self.hint_of_version(source, said))
    }

    fn hint_of_version(&self, source: &Source, said: &str) -> Option<Message> {
        hint::of_version(source, said, || self.builder.known_version(&source.language).ok())
    }

    fn hint_of_standard(&self, spec: &JudgingSpec, source: &Source) -> Option<Message> {
        (spec.allows(&source.language) && !source.is_trusted).then_some(())?;
        let newer = self.newer_standard_for(spec, source)?;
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
            && !prepared.problem.spec.kind.is_interactive()
            && prepared.problem.spec.kind.has_inputs();
        let failed =
            judgement.tests.iter().position(|test| test.verdict.is_failure()).filter(|_| is_in_doubt)?;
        let BuildResult::Ready(program) = self.build(&prepared.problem.spec, source).ok()? else {
            return None;
        };
        let runner = self.runner_for(prepared, program, prepared.limits_for(&source.language));
        runner.overflows_small_stack(&prepared.cases[failed]).ok()?.then(|| message!("hint-stack-memory"))
    }

    fn judge_without_hint(
        &self,
        prepared: &PreparedProblem,
        source: &Source,
        options: JudgeOptions,
        on_test: OnTest,
    ) -> Judgement {
        let limits = LanguageLimits::of(&prepared.problem.spec, &source.language, options.measures_to);
        let blank = Judgement::blank(&prepared.problem.spec, source, self.sandbox.tier).with_limits(&limits);
        // With checks, the mark rests on the share of the tests that pass, so every test must run.
        let options = if prepared.problem.spec.checks.is_empty() {
            options
        } else {
            JudgeOptions { stop: StopRule::Never, ..options }
        };
        let program = match self.build(&prepared.problem.spec, source) {
            Ok(BuildResult::Ready(program)) => program,
            Ok(BuildResult::Rejected(message)) => return blank.not_compiled(message),
            Err(error) => return blank.not_judged(&error),
        };
        let mut judgement = Judgement { notes: program.notes.clone(), ..blank };
        let runner = TestRunner { evidence: options.evidence, ..self.runner_for(prepared, program, limits) };
        let (spec, task) = (
            &prepared.problem.spec,
            TestTask { runner: &runner, source, cases: &prepared.cases, options, on_test },
        );
        if let Some(judged) = kinds::of(spec).judge_whole(task, &judgement) {
            return judged.unwrap_or_else(|error| judgement.not_judged(&error));
        }
        match kinds::of(spec).run_tests(task, &mut judgement) {
            Ok(test_runs) => {
                judgement.with_runs(spec, with_doubts(test_runs, prepared, source), options.evidence)
            }
            Err(error) => judgement.not_judged(&error),
        }
    }
}

/// Marks each failure that a guessed encoding may have caused. This is done after the runs, since a cached
/// run does not record how the files were decoded.
fn with_doubts(
    mut test_runs: Vec<Option<TestRun>>,
    prepared: &PreparedProblem,
    source: &Source,
) -> Vec<Option<TestRun>> {
    let of_unit_tests = prepared.problem.spec.kind.unit_tests().and_then(|setup| setup.reading);
    for (test_run, case) in test_runs.iter_mut().zip(&prepared.cases) {
        if let Some(test_run) = test_run.as_mut().filter(|test_run| test_run.doubt.is_none()) {
            test_run.doubt =
                hint::doubt_of_encoding(test_run, [source.reading, case.test.reading, of_unit_tests]);
        }
    }
    test_runs
}
