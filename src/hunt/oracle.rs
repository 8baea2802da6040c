//! Says whether one input breaks one program.

use super::answers::Answers;
use super::hunter::Hunter;
use super::quick_runner::QuickRunner;
use super::{Counterexample, text_of};
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::files::Content;
use crate::judge::{TestCase, TestResult, TestRunner};
use crate::problem::Test;
use crate::sandbox::{Output, RunOptions};
use crate::text::clip;
use crate::text::display::indent;
use crate::text::messages::message;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

const KEPT_OUTPUT: u64 = 64 << 10;
/// A program's assumed start-up time in microseconds, until a plain run of it has passed.
const USUAL_START: u64 = 60_000;
/// How long the reference may take on an input that has not been validated.
const UNVALIDATED_TIME: Duration = Duration::from_millis(250);
const MAX_UNVALIDATED_BYTES: usize = 4096;
/// One drawn input in this many is validated before it is run, to estimate how many are invalid.
const VALIDATED_EVERY: u64 = 16;
/// The share of the budget that the reference may take on an input of a guessed format.
const GUESSED_SHARE: f64 = 0.1;

pub struct Oracle<'a> {
    hunter: &'a Hunter<'a>,
    pub runner: TestRunner<'a>,
    quick_runner: QuickRunner,
    quick_passes: AtomicU64,
    /// The least CPU time of a plain run that passed, in microseconds.
    quickest: AtomicU64,
    /// How many times its usual time a run gets before it is suspected of hanging.
    time_factor: AtomicU64,
    drawn: AtomicU64,
    validated: AtomicU64,
    invalid: AtomicU64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Screening {
    /// A validator rejects the input, or its format is only a guess and the reference fails on it.
    Invalid,
    Passes,
    /// The program passed in a quick run, but no plain run has confirmed that.
    SeemsToPass,
    /// A `TLE` is only a suspicion until it is confirmed.
    Breaks(Verdict),
}

/// A test case and the reference's output, which is held so that the case's answer stays readable.
struct AnsweredCase {
    case: TestCase,
    reference_time: Duration,
    _answer: Output,
}

impl<'a> Oracle<'a> {
    pub fn new(hunter: &'a Hunter<'a>, runner: TestRunner<'a>) -> Self {
        let (quick_passes, drawn, validated, invalid) = Default::default();
        let (quickest, time_factor) = (AtomicU64::new(u64::MAX), AtomicU64::new(1));
        let quick_runner = QuickRunner::beside(&runner);
        Oracle {
            hunter,
            runner,
            quick_runner,
            quick_passes,
            quickest,
            time_factor,
            drawn,
            validated,
            invalid,
        }
    }

    /// Gives later runs more time. Call this when a program that seemed to hang turns out not to.
    pub fn allow_more_time(&self) {
        self.time_factor.store(self.time_factor.load(Relaxed).saturating_mul(4), Relaxed);
    }

    pub fn uses_shortcut(&self) -> bool {
        self.quick_runner.is_in_use()
    }

    /// Stops using the quick runner for the program. Returns whether the quick runner was still in use.
    pub fn drop_shortcut(&self) -> bool {
        self.quick_runner.drop_for_good()
    }

    fn answers(&self) -> Result<&Answers<'a>> {
        self.hunter.answers.as_ref().map_err(Clone::clone)
    }

    /// Most drawn inputs are valid and break nothing, so an input is usually validated only if it seems
    /// to break the program.
    pub fn screen_drawn(&self, test: &Test, input: &str, options: RunOptions) -> Result<Screening> {
        let number = self.drawn.fetch_add(1, Relaxed);
        let is_often_invalid = self.invalid.load(Relaxed) * 8 > self.validated.load(Relaxed);
        let is_checked =
            number < VALIDATED_EVERY || number.is_multiple_of(VALIDATED_EVERY) || is_often_invalid;
        if !is_checked && input.len() <= MAX_UNVALIDATED_BYTES && self.hunter.validators.can_validate() {
            let start = Instant::now();
            let hurried = RunOptions { cancelled: &|| start.elapsed() > UNVALIDATED_TIME, ..options };
            if let Ok((answer, reference_time)) =
                self.answers()?.quickest(&unanswered(test, input), hurried)?
                && let Ok(passing @ (Screening::Passes | Screening::SeemsToPass)) =
                    self.screen_case(&AnsweredCase::new(test, input, answer, reference_time), true)
            {
                return Ok(passing);
            }
        }
        let is_guessed =
            self.hunter.inputs.unvalidated_guess().is_some() && !self.hunter.inputs.has_generators();
        let answered = self.answered(test, input, is_guessed, options)?;
        self.validated.fetch_add(u64::from(is_checked), Relaxed);
        self.invalid.fetch_add(u64::from(is_checked && answered.is_none()), Relaxed);
        answered.map_or(Ok(Screening::Invalid), |answered| self.screen_case(&answered, false))
    }

    /// Screens an input that may replace a larger counterexample. A failure in a quick run is trusted, since
    /// only the final counterexample needs a plain run.
    pub fn screen_smaller(&self, test: &Test, input: &str, options: RunOptions) -> Result<Screening> {
        let answered =
            self.answered(test, input, self.hunter.inputs.unvalidated_guess().is_some(), options)?;
        answered.map_or(Ok(Screening::Invalid), |answered| self.screen_case(&answered, true))
    }

    fn answered(
        &self,
        test: &Test,
        input: &str,
        is_guessed: bool,
        options: RunOptions,
    ) -> Result<Option<AnsweredCase>> {
        let (case, start) = (unanswered(test, input), Instant::now());
        if self.hunter.validators.rejection_with(&case, options)?.is_some() {
            return Ok(None);
        }
        let is_guessed = is_guessed || self.hunter.has_unstated_rules();
        let most = self.hunter.options.budget.mul_f64(GUESSED_SHARE).min(self.runner.limits.time);
        let cancelled = || (options.cancelled)() || is_guessed && start.elapsed() > most;
        match self.answers()?.quickest(&case, RunOptions { cancelled: &cancelled, ..options })? {
            Ok((answer, time)) => Ok(Some(AnsweredCase::new(test, input, answer, time))),
            Err(_) if is_guessed || cancelled() => Ok(None),
            Err(failure) => Err(blame_problem(&failure, input)),
        }
    }

    /// A run that takes far longer than usual is stopped long before the time limit.
    fn screen_case(&self, answered: &AnsweredCase, trusts_failure: bool) -> Result<Screening> {
        let start =
            Some(self.quickest.load(Relaxed)).filter(|&known| known < u64::MAX).unwrap_or(USUAL_START);
        let usual = Duration::from_micros(start * 4 + 40_000) + answered.reference_time * 20;
        let time = usual.saturating_mul(self.time_factor.load(Relaxed).min(1 << 20) as u32);
        let (case, time) = (&answered.case, time.min(self.runner.limits.time));
        if !self.quick_runner.takes(case) {
            return self.screen_plainly(case, time);
        }
        let quick = self.screen_quickly(case, time)?;
        // The 1st, 4th, 16th and so on of the quick runs that pass are checked against a plain run.
        let is_spot_check = || {
            let count = self.quick_passes.fetch_add(1, Relaxed) + 1;
            count.is_power_of_two() && count.ilog2().is_multiple_of(2)
        };
        match quick {
            Some(Screening::SeemsToPass) if !is_spot_check() => return Ok(Screening::SeemsToPass),
            Some(breaks @ Screening::Breaks(_)) if trusts_failure => return Ok(breaks),
            _ => {}
        }
        let plain = self.screen_plainly(case, time)?;
        match (quick, plain) {
            // A plain run includes the runtime's slow start, so its timeout does not
            // contradict the quick run.
            (Some(quick), Screening::Breaks(Verdict::TimeLimit)) => return Ok(quick),
            (None, Screening::Passes) => self.quick_runner.note_miss(),
            (Some(Screening::Breaks(_)), Screening::Passes)
            | (Some(Screening::SeemsToPass), Screening::Breaks(_)) => {
                self.quick_runner.drop_for_good();
            }
            _ => {}
        }
        Ok(plain)
    }

    fn screen_quickly(&self, case: &TestCase, time: Duration) -> Result<Option<Screening>> {
        let Some(run) = self.quick_runner.run_case(case, time) else { return Ok(None) };
        if !run.has_succeeded {
            return Ok(Some(Screening::Breaks(Verdict::RuntimeError)));
        } else if case.answer().read(run.output.len() as u64 + 1).is_ok_and(|answer| answer == run.output) {
            return Ok(Some(Screening::SeemsToPass));
        }
        let result = self.runner.judge.check(self.hunter.prepared, case, &run.output.into())?;
        Ok(result.filter(|result| result.credit.is_none()).map(|result| match result.verdict {
            Verdict::Accepted | Verdict::Skipped => Screening::SeemsToPass,
            verdict => Screening::Breaks(verdict),
        }))
    }

    fn screen_plainly(&self, case: &TestCase, time: Duration) -> Result<Screening> {
        let test_run = self.runner.stopped_at(time).run(case, RunOptions::default())?;
        let test_run = test_run.ok_or(Error::judge("a run was cancelled"))?.with_credit_checked(&case.test);
        match test_run.verdict {
            Verdict::JudgeError => Err(Error::judge(test_run.message.unwrap_or_default())),
            Verdict::Accepted | Verdict::Skipped => {
                self.quickest.fetch_min(test_run.cpu.as_micros() as u64, Relaxed);
                Ok(Screening::Passes)
            }
            verdict => Ok(Screening::Breaks(verdict)),
        }
    }

    /// The name of another reference that disputes the first one's answer to this input.
    pub fn dissenter(&self, test: &Test, input: &str) -> Result<Option<&'a str>> {
        let references = &self.hunter.other_references;
        if !references.exist() {
            return Ok(None);
        }
        match self.answers()?.quickest(&unanswered(test, input), RunOptions::default())? {
            Ok((answer, time)) => references.dissenter(&AnsweredCase::new(test, input, answer, time).case),
            Err(_) => Ok(None),
        }
    }

    /// Validates the input, and makes plain runs of the reference and the program. The program runs alone and
    /// under the real limits.
    pub fn confirm(&self, test: &Test, input: &str) -> Result<Option<Counterexample>> {
        let Hunter { judge, prepared, validators, .. } = self.hunter;
        if validators.rejection(&unanswered(test, input))?.is_some() {
            return Ok(None);
        }
        let answer = self.answers()?.plain(&unanswered(test, input), RunOptions::default())?;
        let (answer, time) = answer.map_err(|failure| blame_problem(&failure, input))?;
        let AnsweredCase { case, .. } = &AnsweredCase::new(test, input, answer, time);
        if prepared.problem.spec.kind.interactor().is_none()
            && let Some(result) = judge
                .check(prepared, case, case.answer())?
                .filter(|result| result.verdict != Verdict::Accepted)
        {
            return Err(blame_problem(
                &format!("the checker rejects the reference's answer: {}", result.message),
                input,
            ));
        }
        self.confirm_case(case, input)
    }

    pub fn confirm_case(&self, case: &TestCase, input: &str) -> Result<Option<Counterexample>> {
        let strict = self.runner.stopped_at(self.runner.limits.time);
        let (test_run, got) =
            strict.run_keeping_output(case, RunOptions { alone: true, ..RunOptions::default() })?;
        let test_run = test_run.map(|test_run| test_run.with_credit_checked(&case.test));
        let Some(test_run) = test_run.filter(|test_run| test_run.verdict.is_failure()) else {
            return Ok(None);
        };
        let has_crashed = matches!(test_run.verdict, Verdict::RuntimeError | Verdict::MemoryLimit);
        if has_crashed && self.quickest.load(Relaxed) == u64::MAX {
            self.runner.judge.builder.ensure_working(self.runner.program.language())?;
        }
        let got = text_of(&got.unwrap_or_default().content, KEPT_OUTPUT)?;
        Counterexample::new(case, input, got, TestResult::of("", test_run)).map(Some)
    }
}

impl AnsweredCase {
    fn new(test: &Test, input: &str, answer: Output, reference_time: Duration) -> Self {
        let case = TestCase::new(test.clone(), input.as_bytes().to_vec().into(), answer.content.clone());
        AnsweredCase { case, reference_time, _answer: answer }
    }
}

fn unanswered(test: &Test, input: &str) -> TestCase {
    TestCase::new(test.clone(), input.as_bytes().to_vec().into(), Content::empty())
}

fn blame_problem(failure: &str, input: &str) -> Error {
    let shown = indent(&clip(input, 600), 2);
    let message = message!("hunt-problem-at-fault", cause = failure, input = shown.trim_end());
    Error::judge(message).help(message!("hunt-mend-reference"))
}
