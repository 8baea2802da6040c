//! Runs a submission's tests in parallel, with the same result as running them one by one.

#[cfg(test)]
mod tests;

use super::case::TestCase;
use super::fold::{self, StopRule};
use super::limits::LanguageLimits;
use super::options::{FinishedTest, JudgeOptions, OnTest};
use super::pace::Pace;
use super::result_cache::ResultCache;
use super::runner::TestRunner;
use super::test_run::TestRun;
use crate::check::Verdict;
use crate::error::Result;
use crate::problem::JudgingSpec;
use crate::sandbox::RunOptions;
use crate::sync::lock;
use rayon::prelude::*;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};

/// Each of this many first failures is checked for tests that it makes needless. Later ones are checked only
/// now and then.
const EARLY_FAILURES: usize = 64;

/// When a run that is still going is stopped.
#[derive(Debug, Clone, Copy, PartialEq)]
enum StopAt {
    /// The time limit itself.
    Limit,
    /// Somewhat past the limit, so that a slow program can be told from an endless one.
    Cutoff,
}

/// What the scheduler needs of a runner. The unit tests give it scripted runs.
trait RunsTests: Sync {
    fn spec(&self) -> &JudgingSpec;
    fn limits(&self) -> LanguageLimits;
    /// Gives `None` if the run was cancelled.
    fn run_test(&self, case: &TestCase, stop_at: StopAt, options: RunOptions) -> Result<Option<TestRun>>;
}

impl RunsTests for TestRunner<'_> {
    fn spec(&self) -> &JudgingSpec {
        self.spec
    }

    fn limits(&self) -> LanguageLimits {
        self.limits
    }

    fn run_test(&self, case: &TestCase, stop_at: StopAt, options: RunOptions) -> Result<Option<TestRun>> {
        match stop_at {
            StopAt::Limit => self.stopped_at(self.limits.time).run(case, options),
            StopAt::Cutoff => self.run(case, options),
        }
    }
}

struct Schedule<'a> {
    runner: &'a dyn RunsTests,
    cases: &'a [TestCase],
    result_cache: Option<&'a ResultCache<'a>>,
    options: JudgeOptions,
    on_test: OnTest<'a>,
    test_runs: Mutex<Vec<Option<TestRun>>>,
    /// For each test, whether the results so far make it needless.
    is_needless: Vec<AtomicBool>,
    /// Held while a slow test is run again alone, so that such re-runs take turns.
    alone: Mutex<()>,
    pace: Mutex<Pace>,
    failures: AtomicUsize,
}

/// Runs the tests, and reuses the program's earlier results where the options allow that. A failure that a
/// damaged build or a broken toolchain may have caused is returned as an error, and not as a verdict.
pub fn run_with_cache(
    runner: &TestRunner,
    cases: &[TestCase],
    options: JudgeOptions,
    on_test: OnTest,
) -> Result<Vec<Option<TestRun>>> {
    let digest = runner.digest_of_program()?;
    let (builder, result_cache) =
        (&runner.judge.builder, options.reuses_results.then(|| ResultCache::open(runner, digest)));
    let test_runs = run(runner, cases, result_cache.as_ref(), options, on_test);
    let crashed =
        |test_run: &TestRun| matches!(test_run.verdict, Verdict::RuntimeError | Verdict::MemoryLimit);
    if result_cache.as_ref().is_none_or(ResultCache::has_new_runs) {
        if test_runs.iter().flatten().any(|test_run| test_run.verdict.is_failure()) {
            builder.ensure_intact(&runner.program)?;
        }
        // A runtime that cannot start looks the same as a program that crashes on every test.
        if !cases.is_empty() && test_runs.iter().flatten().all(crashed) {
            builder.ensure_working_for(&runner.program)?;
        }
    }
    if let Some(result_cache) = result_cache {
        result_cache.save();
    }
    Ok(test_runs)
}

/// Runs each test that can change the judgement. The other tests get `None`.
fn run(
    runner: &dyn RunsTests,
    cases: &[TestCase],
    result_cache: Option<&ResultCache>,
    options: JudgeOptions,
    on_test: OnTest,
) -> Vec<Option<TestRun>> {
    let spec = runner.spec();
    let recall = |case: &TestCase| Some(result_cache?.get(case)?.with_credit_checked(&case.test));
    let mut test_runs: Vec<Option<TestRun>> = cases.iter().map(recall).collect();
    // A judge error on test 5 cancels test 6. If test 4 then fails, which makes test 5 needless, the
    // error no longer counts and test 6, in another group, may be needed after all. Hence the loop.
    loop {
        let needless = needless(spec, &test_runs, options);
        let pending: Vec<usize> =
            (0..cases.len()).filter(|&at| test_runs[at].is_none() && !needless[at]).collect();

        if pending.is_empty() {
            return only_needed(spec, test_runs, options);
        }
        let mut pace = Pace::new(runner.limits().time);
        for (test_run, case) in test_runs.iter().zip(cases) {
            if let Some(test_run) = test_run {
                pace.note(test_run, case.input().size());
            }
        }
        let schedule = Schedule {
            runner,
            cases,
            result_cache,
            options,
            on_test,
            test_runs: Mutex::new(test_runs),
            is_needless: needless.into_iter().map(AtomicBool::new).collect(),
            alone: Mutex::new(()),
            pace: Mutex::new(pace),
            failures: AtomicUsize::new(0),
        };
        // Whichever thread is free takes the next test in order, so that failures are found early.
        let next = AtomicUsize::new(0);
        pending.par_iter().with_max_len(1).for_each(|_| schedule.take(pending[next.fetch_add(1, Relaxed)]));
        test_runs = schedule.test_runs.into_inner().unwrap_or_else(PoisonError::into_inner);
    }
}

/// Drops the runs that would have been skipped if the tests had run one by one.
pub fn only_needed(
    spec: &JudgingSpec,
    test_runs: Vec<Option<TestRun>>,
    options: JudgeOptions,
) -> Vec<Option<TestRun>> {
    let needless = needless(spec, &test_runs, options);
    test_runs.into_iter().zip(needless).map(|(test_run, needless)| test_run.filter(|_| !needless)).collect()
}

fn needless(spec: &JudgingSpec, test_runs: &[Option<TestRun>], options: JudgeOptions) -> Vec<bool> {
    let mut needless = fold::needless(spec, test_runs, options.stop);
    let is_timeout = |at: &usize| {
        !needless[*at]
            && test_runs[*at].as_ref().is_some_and(|test_run| test_run.verdict == Verdict::TimeLimit)
    };
    if let Some(last) =
        options.max_timeouts.and_then(|most| (0..test_runs.len()).filter(is_timeout).nth(most.get() - 1))
    {
        needless[last + 1..].fill(true);
    }
    needless
}

impl Schedule<'_> {
    fn take(&self, index: usize) {
        let (case, cancelled) = (&self.cases[index], || self.is_needless[index].load(Relaxed));
        let test_run = match self.attempt(case, &cancelled) {
            Ok(None) => return,
            Ok(Some(test_run)) => {
                self.result_cache.inspect(|result_cache| result_cache.add(case, &test_run));
                test_run.with_credit_checked(&case.test)
            }
            Err(error) => TestRun::faulted(&error),
        };
        (self.on_test)(FinishedTest { test: index, verdict: test_run.verdict });
        lock(&self.pace).note(&test_run, case.input().size());
        // Finding the needless tests walks over all tests and only saves time, so not every failure pays for
        // it.
        let is_worth_a_fold = test_run.verdict.is_failure() && {
            let failures = self.failures.fetch_add(1, Relaxed);
            failures < EARLY_FAILURES
                || failures.is_power_of_two()
                || matches!(test_run.verdict, Verdict::JudgeError | Verdict::TimeLimit)
        };
        let mut test_runs = lock(&self.test_runs);
        test_runs[index] = Some(test_run);
        if is_worth_a_fold {
            let needless = needless(self.runner.spec(), &test_runs, self.options);
            for (flag, value) in self.is_needless.iter().zip(needless) {
                flag.store(value, Relaxed);
            }
        }
    }

    /// Runs one test. Other runs slow a program down, so a run that is too slow is repeated alone before it
    /// counts.
    fn attempt(&self, case: &TestCase, cancelled: &dyn Fn() -> bool) -> Result<Option<TestRun>> {
        if cancelled() {
            return Ok(None);
        }
        let (limits, size) = (self.runner.limits(), case.input().size());
        // Where every test is run, timeouts take most of the time, so a run is stopped at the limit itself.
        // The exception is a program that has hung alone and may be merely slow: if its run reaches the
        // cutoff, no re-run is needed.
        let is_brief = self.options.stop == StopRule::Never && !limits.is_measured && {
            let pace = lock(&self.pace);
            !pace.hangs || pace.is_endless_on(size)
        };
        let stop_at = if is_brief { StopAt::Limit } else { StopAt::Cutoff };
        let first = match self.runner.run_test(case, stop_at, RunOptions { alone: false, cancelled })? {
            Some(test_run) if test_run.verdict == Verdict::TimeLimit => test_run,
            other => return Ok(other),
        };
        let _turn = lock(&self.alone);
        let pace = *lock(&self.pace);
        if first.was_stopped && pace.hangs && (!is_brief || pace.is_endless_on(size)) {
            return Ok(Some(first));
        } else if cancelled() {
            return Ok(None);
        }
        let stop_at = if limits.is_measured { StopAt::Cutoff } else { StopAt::Limit };
        match self.runner.run_test(case, stop_at, RunOptions { alone: true, cancelled })? {
            Some(second) if second.verdict == Verdict::TimeLimit => {
                if first.was_stopped && second.was_stopped {
                    lock(&self.pace).note_hang(size);
                }
                Ok(Some(if second.was_stopped { first } else { second }))
            }
            other => Ok(other),
        }
    }
}
