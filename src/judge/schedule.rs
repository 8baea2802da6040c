//! Runs a submission's tests in parallel, with the same result as running them one by one.

use super::case::TestCase;
use super::fold;
use super::options::{DoneSoFar, JudgeOptions};
use super::result_cache::ResultCache;
use super::runner::TestRunner;
use super::test_run::TestRun;
use crate::check::Verdict;
use crate::error::Result;
use crate::sandbox::RunOptions;
use crate::sync::lock;
use rayon::prelude::*;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};

struct Schedule<'a> {
    runner: &'a TestRunner<'a>,
    cases: &'a [TestCase],
    result_cache: Option<&'a ResultCache<'a>>,
    options: JudgeOptions,
    report: DoneSoFar<'a>,
    test_runs: Mutex<Vec<Option<TestRun>>>,
    /// For each test, whether the results so far make it needless.
    is_needless: Vec<AtomicBool>,
    /// Whether the program had to be stopped even with the machine to itself. It is locked during such a re-run.
    hangs: Mutex<bool>,
    done: AtomicUsize,
}

/// A run for each test that `fold` needs.
pub fn run(
    runner: &TestRunner,
    cases: &[TestCase],
    result_cache: Option<&ResultCache>,
    options: JudgeOptions,
    report: DoneSoFar,
) -> Vec<Option<TestRun>> {
    let problem = runner.problem;
    let recall = |case: &TestCase| Some(result_cache?.get(case)?.with_credit_checked(&case.test));
    let mut test_runs: Vec<Option<TestRun>> = cases.iter().map(recall).collect();
    // A judge error on test 5 cancels test 6. If test 4 then fails, which makes test 5 needless, the
    // error no longer counts and test 6, in another group, may be needed after all. Hence the loop.
    loop {
        let needless = fold::needless(problem, &test_runs, options.stop);
        let pending: Vec<usize> =
            (0..cases.len()).filter(|&at| test_runs[at].is_none() && !needless[at]).collect();
        report(cases.len() - pending.len());
        if pending.is_empty() {
            return test_runs
                .into_iter()
                .zip(needless)
                .map(|(test_run, needless)| test_run.filter(|_| !needless))
                .collect();
        }
        let schedule = Schedule {
            runner,
            cases,
            result_cache,
            options,
            report,
            test_runs: Mutex::new(test_runs),
            is_needless: needless.into_iter().map(AtomicBool::new).collect(),
            hangs: Mutex::new(false),
            done: AtomicUsize::new(cases.len() - pending.len()),
        };
        // Whichever thread is free takes the next test in order, so that failures are found early.
        let next = AtomicUsize::new(0);
        pending.par_iter().with_max_len(1).for_each(|_| schedule.take(pending[next.fetch_add(1, Relaxed)]));
        test_runs = schedule.test_runs.into_inner().unwrap_or_else(PoisonError::into_inner);
    }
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
        let failed = test_run.verdict.is_failure();
        let mut test_runs = lock(&self.test_runs);
        test_runs[index] = Some(test_run);
        if failed {
            let needless = fold::needless(self.runner.problem, &test_runs, self.options.stop);
            self.is_needless.iter().zip(needless).for_each(|(flag, value)| flag.store(value, Relaxed));
        }
        (self.report)(self.done.fetch_add(1, Relaxed) + 1);
    }

    /// Other runs slow a program down, so it is too slow only if it is so alone.
    fn attempt(&self, case: &TestCase, cancelled: &dyn Fn() -> bool) -> Result<Option<TestRun>> {
        if cancelled() {
            return Ok(None);
        }
        let first = match self.runner.run(case, RunOptions { alone: false, cancelled })? {
            Some(test_run) if test_run.verdict == Verdict::TimeLimit => test_run,
            other => return Ok(other),
        };
        let mut hangs = lock(&self.hangs);
        if first.was_stopped && *hangs {
            return Ok(Some(first));
        } else if cancelled() {
            return Ok(None);
        }
        let limits = self.runner.limits;
        let alone = if limits.is_measured { self.runner } else { &self.runner.stopped_at(limits.time) };
        match alone.run(case, RunOptions { alone: true, cancelled })? {
            Some(second) if second.verdict == Verdict::TimeLimit => {
                *hangs |= first.was_stopped && second.was_stopped;
                Ok(Some(if second.was_stopped { first } else { second }))
            }
            other => Ok(other),
        }
    }
}
