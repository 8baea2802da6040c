//! Runs a submission's tests in parallel, with the same result as running them one by one.

use super::case::TestCase;
use super::fold::{self, StopRule};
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

/// After this many failures, most cancel nothing.
const EARLY_FAILURES: usize = 64;

struct Schedule<'a> {
    runner: &'a TestRunner<'a>,
    cases: &'a [TestCase],
    result_cache: Option<&'a ResultCache<'a>>,
    options: JudgeOptions,
    on_test: OnTest<'a>,
    test_runs: Mutex<Vec<Option<TestRun>>>,
    /// For each test, whether the results so far make it needless.
    is_needless: Vec<AtomicBool>,
    /// It is locked during a re-run alone.
    alone: Mutex<()>,
    pace: Mutex<Pace>,
    failures: AtomicUsize,
}

/// As `run`, with the program's earlier results where the options allow them. A failure that the machine may have caused is an error.
pub fn run_with_cache(
    runner: &TestRunner,
    cases: &[TestCase],
    options: JudgeOptions,
    on_test: OnTest,
) -> Result<Vec<Option<TestRun>>> {
    let (builder, result_cache) =
        (&runner.judge.builder, options.reuses_results.then(|| ResultCache::open(runner)));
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

/// A run for each test that `fold` needs.
fn run(
    runner: &TestRunner,
    cases: &[TestCase],
    result_cache: Option<&ResultCache>,
    options: JudgeOptions,
    on_test: OnTest,
) -> Vec<Option<TestRun>> {
    let spec = runner.spec;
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
        let mut pace = Pace::new(runner.limits.time);
        test_runs
            .iter()
            .zip(cases)
            .filter_map(|(run, case)| Some((run.as_ref()?, case)))
            .for_each(|(run, case)| pace.note(run, case.input().size()));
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

/// Drops the runs that would not have been made one by one.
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
        // A fold takes time in proportion to all the tests, and here it only spares runs.
        let is_worth_a_fold = test_run.verdict.is_failure() && {
            let failures = self.failures.fetch_add(1, Relaxed);
            failures < EARLY_FAILURES
                || failures.is_power_of_two()
                || matches!(test_run.verdict, Verdict::JudgeError | Verdict::TimeLimit)
        };
        let mut test_runs = lock(&self.test_runs);
        test_runs[index] = Some(test_run);
        if is_worth_a_fold {
            let needless = needless(self.runner.spec, &test_runs, self.options);
            for (flag, value) in self.is_needless.iter().zip(needless) {
                flag.store(value, Relaxed);
            }
        }
    }

    /// Other runs slow a program down, so it is too slow only if it is so alone.
    fn attempt(&self, case: &TestCase, cancelled: &dyn Fn() -> bool) -> Result<Option<TestRun>> {
        if cancelled() {
            return Ok(None);
        }
        let (limits, size) = (self.runner.limits, case.input().size());
        // Where every test is run, timeouts are most of the cost, so a run ends at the limit unless more could spare a re-run.
        let is_brief = self.options.stop == StopRule::Never && !limits.is_measured && {
            let pace = lock(&self.pace);
            !pace.hangs || pace.is_endless_on(size)
        };
        let at_limit = self.runner.stopped_at(limits.time);
        let first = match if is_brief { &at_limit } else { self.runner }
            .run(case, RunOptions { alone: false, cancelled })?
        {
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
        let alone = if limits.is_measured { self.runner } else { &at_limit };
        match alone.run(case, RunOptions { alone: true, cancelled })? {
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
