//! Says whether one input breaks the program.

use super::{Counterexample, text_of};
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::files::Content;
use crate::judge::{PreparedProblem, TestCase, TestResult, TestRunner};
use crate::problem::Test;
use crate::sandbox::{Output, RunOptions};
use crate::session::{Reference, Validators};
use crate::text::clip;
use crate::text::display::indent;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

const KEPT_OUTPUT: u64 = 64 << 10;
/// A program that has not been seen to pass is taken to start within this many microseconds.
const USUAL_START: u64 = 60_000;

pub struct Oracle<'a> {
    prepared: &'a PreparedProblem,
    pub runner: TestRunner<'a>,
    /// The same program, started in the quickest way. Its verdicts count only once a plain run confirms them.
    quick_runner: TestRunner<'a>,
    pub validators: Validators<'a>,
    reference: Reference<'a>,
    /// The least CPU time of a run that passed, in microseconds.
    quickest: AtomicU64,
    /// How many times its usual time a run gets before it is suspected of hanging.
    time_factor: AtomicU64,
}

pub enum Screening {
    Invalid,
    Passes,
    /// A `TLE` is only a suspicion until it is confirmed.
    Breaks(Verdict),
}

impl<'a> Oracle<'a> {
    pub fn new(prepared: &'a PreparedProblem, runner: TestRunner<'a>) -> Result<Self> {
        let judge = runner.judge;
        let reference = Reference::new(judge, &prepared.problem, &prepared.jury);
        let (validators, built) =
            rayon::join(|| Validators::build(judge, &prepared.problem), || reference.runner().map(drop));
        built.and(validators.broken.first().cloned().map_or(Ok(()), Err))?;
        let program = judge.builder.for_searching(&runner.program);
        Ok(Oracle {
            quick_runner: TestRunner { program, ..runner.clone() },
            runner,
            prepared,
            validators,
            reference,
            quickest: AtomicU64::new(u64::MAX),
            time_factor: AtomicU64::new(1),
        })
    }

    /// Call after a suspicion of hanging has turned out wrong.
    pub fn allow_more_time(&self) {
        self.time_factor.store(self.time_factor.load(Relaxed).saturating_mul(4), Relaxed);
    }

    /// The case with its answer, which lives as long as the output, unless the input is not valid.
    fn answered(
        &self,
        test: &Test,
        input: &str,
        options: RunOptions,
    ) -> Result<Option<(TestCase, Output, Duration)>> {
        let case = TestCase::new(test.clone(), input.as_bytes().to_vec().into(), Content::empty());
        if self.validators.rejection_with(&case, options)?.is_some() {
            return Ok(None);
        }
        let (answer, time) = match self.reference.answer(&case, options)? {
            Err(_) if (options.cancelled)() => return Ok(None),
            answered => answered.map_err(|failure| self.blame_problem(&failure, input))?,
        };
        Ok(Some((TestCase::new(test.clone(), case.input().clone(), answer.content.clone()), answer, time)))
    }

    fn blame_problem(&self, failure: &str, input: &str) -> Error {
        let shown = indent(&clip(input, 600), 2);
        Error::judge(format!(
            "the problem is at fault, and not the program: {failure}\non this input:\n{}",
            shown.trim_end()
        ))
        .help("mend the reference or, if the input should not be allowed, tighten the rules or the validator")
    }

    /// A run that takes far longer than usual is stopped long before the time limit.
    pub fn screen(&self, test: &Test, input: &str, options: RunOptions) -> Result<Screening> {
        match self.answered(test, input, options)? {
            Some((case, _answer, reference_time)) => self.screen_case(&case, reference_time),
            None => Ok(Screening::Invalid),
        }
    }

    /// One of the problem's own tests, with its own answer and the whole time limit.
    pub fn screen_test(&self, case: &TestCase) -> Result<Screening> {
        self.screen_case(case, self.runner.limits.time)
    }

    fn screen_case(&self, case: &TestCase, reference_time: Duration) -> Result<Screening> {
        let start =
            Some(self.quickest.load(Relaxed)).filter(|&known| known < u64::MAX).unwrap_or(USUAL_START);
        let usual = Duration::from_micros(start * 4 + 40_000) + reference_time * 20;
        let limits = self.runner.limits;
        let time = usual.saturating_mul(self.time_factor.load(Relaxed).min(1 << 20) as u32).min(limits.time);
        let test_run = self
            .quick_runner
            .stopped_at(time)
            .run(case, RunOptions::default())?
            .ok_or(Error::judge("a run was cancelled"))?
            .with_credit_checked(&case.test);
        match test_run.verdict {
            Verdict::JudgeError => Err(Error::judge(test_run.message.unwrap_or_default())),
            Verdict::Accepted => {
                self.quickest.fetch_min(test_run.cpu.as_micros() as u64, Relaxed);
                Ok(Screening::Passes)
            }
            verdict => Ok(Screening::Breaks(verdict)),
        }
    }

    /// Runs it again, alone and under the real limits.
    pub fn confirm(&self, test: &Test, input: &str) -> Result<Option<Counterexample>> {
        let Some((case, _answer, _)) = self.answered(test, input, RunOptions::default())? else {
            return Ok(None);
        };
        let (judge, prepared) = (self.runner.judge, self.prepared);
        if prepared.problem.interactor.is_none()
            && let Some(result) =
                judge.check(prepared, &case, case.answer())?.filter(|it| it.verdict != Verdict::Accepted)
        {
            return Err(self.blame_problem(
                &format!("the checker rejects the reference's answer: {}", result.message),
                input,
            ));
        }
        self.run_strictly(&case, input)
    }

    /// A package's own test is taken as valid, since its validators can take minutes on a large one.
    pub fn confirm_test(&self, case: &TestCase, input: &str) -> Result<Option<Counterexample>> {
        if case.test.declaration.is_some() && self.validators.rejection(case)?.is_some() {
            Ok(None)
        } else {
            self.run_strictly(case, input)
        }
    }

    fn run_strictly(&self, case: &TestCase, input: &str) -> Result<Option<Counterexample>> {
        let (judge, limits, test) = (self.runner.judge, self.runner.limits, &case.test);
        let strict = self.runner.stopped_at(limits.time);
        let (test_run, got) =
            strict.run_keeping_output(case, RunOptions { alone: true, ..RunOptions::default() })?;
        let Some(test_run) = test_run
            .map(|test_run| test_run.with_credit_checked(test))
            .filter(|test_run| test_run.verdict.is_failure())
        else {
            return Ok(None);
        };
        if matches!(test_run.verdict, Verdict::RuntimeError | Verdict::MemoryLimit)
            && self.quickest.load(Relaxed) == u64::MAX
        {
            judge.builder.ensure_working(self.runner.program.language())?;
        }
        let (expected, got) =
            (text_of(case.answer(), u64::MAX)?, text_of(&got.unwrap_or_default().content, KEPT_OUTPUT)?);
        Ok(Some(Counterexample {
            input: input.into(),
            expected,
            got,
            verdict: test_run.verdict,
            test: TestResult::of("counterexample", test_run),
        }))
    }
}
