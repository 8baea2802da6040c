//! Runs a submission's tests in parallel, with the same result as running them one by one.

use super::fold;
use super::history::History;
use super::{Case, Contestant, Plan, Progress, Trial};
use crate::check::Verdict;
use crate::error::Result;
use crate::sandbox::Turn;
use crate::sync::lock;
use rayon::prelude::*;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

struct Schedule<'a> {
    contestant: &'a Contestant<'a>,
    history: Option<&'a History<'a>>,
    plan: Plan,
    report: Progress<'a>,
    trials: Mutex<Vec<Option<Trial>>>,
    /// By the results so far.
    is_needless: Vec<AtomicBool>,
    /// The program has overrun even with the machine to itself. Held during such a run.
    runs_away: Mutex<bool>,
    done: AtomicUsize,
}

/// A trial for each test that the plan needs.
pub fn run(
    contestant: &Contestant,
    history: Option<&History>,
    plan: Plan,
    report: Progress,
) -> Vec<Option<Trial>> {
    let (problem, cases) = (&contestant.task.problem, &contestant.task.cases);
    let recall = |case: &Case| Some(history?.recall(case)?.settled(&case.test));
    let mut trials: Vec<Option<Trial>> = cases.iter().map(recall).collect();
    // A judge error can call off tests that are needed after all, once it is itself called off.
    loop {
        let needless = fold::needless(problem, &trials, plan.stop);
        let pending: Vec<usize> =
            (0..cases.len()).filter(|&at| trials[at].is_none() && !needless[at]).collect();
        report(cases.len() - pending.len());
        if pending.is_empty() {
            return trials
                .into_iter()
                .zip(needless)
                .map(|(trial, needless)| trial.filter(|_| !needless))
                .collect();
        }
        let schedule = Schedule {
            contestant,
            history,
            plan,
            report,
            trials: Mutex::new(trials),
            is_needless: needless.into_iter().map(AtomicBool::new).collect(),
            runs_away: Mutex::new(false),
            done: AtomicUsize::new(cases.len() - pending.len()),
        };
        // Whichever thread is free takes the next test in order, so that failures are found early.
        let next = AtomicUsize::new(0);
        pending.par_iter().with_max_len(1).for_each(|_| schedule.take(pending[next.fetch_add(1, Relaxed)]));
        trials = schedule.trials.into_inner().unwrap_or_else(PoisonError::into_inner);
    }
}

impl Schedule<'_> {
    fn take(&self, index: usize) {
        let task = self.contestant.task;
        let (case, cancelled) = (&task.cases[index], || self.is_needless[index].load(Relaxed));
        let trial = match self.attempt(case, &cancelled) {
            Ok(None) => return,
            Ok(Some(trial)) => {
                self.history.inspect(|history| history.note(case, &trial));
                trial.settled(&case.test)
            }
            Err(error) => Trial::faulted(&error),
        };
        let failed = trial.verdict.is_failure();
        let mut trials = lock(&self.trials);
        trials[index] = Some(trial);
        if failed {
            let needless = fold::needless(&task.problem, &trials, self.plan.stop);
            self.is_needless.iter().zip(needless).for_each(|(flag, value)| flag.store(value, Relaxed));
        }
        (self.report)(self.done.fetch_add(1, Relaxed) + 1);
    }

    /// Other runs slow a program down, so it is too slow only if it is so alone.
    fn attempt(&self, case: &Case, cancelled: &dyn Fn() -> bool) -> Result<Option<Trial>> {
        if cancelled() {
            return Ok(None);
        }
        let first = match self.contestant.attempt(case, Turn { alone: false, cancelled })? {
            Some(trial) if trial.verdict == Verdict::TimeLimit => trial,
            other => return Ok(other),
        };
        let mut runs_away = lock(&self.runs_away);
        if first.ran_away && *runs_away {
            return Ok(Some(first));
        } else if cancelled() {
            return Ok(None);
        }
        let allowance = self.contestant.allowance;
        let alone =
            if allowance.is_measured { self.contestant } else { &self.contestant.held_to(allowance.time) };
        match alone.attempt(case, Turn { alone: true, cancelled })? {
            Some(second) if second.verdict == Verdict::TimeLimit => {
                *runs_away |= first.ran_away && second.ran_away;
                Ok(Some(if second.ran_away { first } else { second }))
            }
            other => Ok(other),
        }
    }
}
