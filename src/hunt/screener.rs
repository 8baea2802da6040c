//! Tries inputs in parallel, each once, within a hunt's budget.

use super::oracle::{Oracle, Screening};
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::judge::Progress;
use crate::problem::Test;
use crate::sandbox::RunOptions;
use crate::sync::lock;
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// An input that seems to break the program.
#[derive(Clone)]
pub struct FailingInput {
    pub input: String,
    pub verdict: Verdict,
}

/// What holds for one stretch of the search.
#[derive(Clone, Copy)]
pub struct Phase<'a> {
    /// The settings that its inputs are judged under.
    pub test: &'a Test,
    /// The share of the budget at which it ends.
    pub until: f64,
    /// There is a counterexample to show, so the problem's fault on another input is only noted.
    pub has_find: bool,
}

pub struct Screener<'a> {
    pub oracle: Oracle<'a>,
    budget: Duration,
    start: Mutex<Instant>,
    seen: Mutex<HashSet<Digest>>,
    tried: AtomicUsize,
    fault: Mutex<Option<Error>>,
    progress: Progress<'a>,
}

impl<'a> Screener<'a> {
    pub fn new(oracle: Oracle<'a>, budget: Duration, progress: Progress<'a>) -> Self {
        let (seen, tried, fault) = Default::default();
        Screener { oracle, budget, start: Mutex::new(Instant::now()), seen, tried, fault, progress }
    }

    pub fn restart_budget(&self) {
        *lock(&self.start) = Instant::now();
    }

    /// The share of the budget that is gone.
    pub fn spent(&self) -> f64 {
        lock(&self.start).elapsed().div_duration_f64(self.budget)
    }

    /// The input is never tried from now on.
    pub fn rule_out(&self, input: &str) {
        lock(&self.seen).insert(Digest::of_bytes(input.as_bytes()));
    }

    pub fn count_one(&self) {
        self.tried.fetch_add(1, Relaxed);
        (self.progress)(1);
    }

    /// The valid inputs so far.
    pub fn tried(&self) -> usize {
        self.tried.load(Relaxed)
    }

    /// Keeps the first fault, to be told of at the end.
    pub fn noting_fault<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|fault| _ = lock(&self.fault).get_or_insert(fault)).ok()
    }

    pub fn fault(&self) -> Option<Error> {
        lock(&self.fault).clone()
    }

    /// Tries `count` inputs from `make` in parallel. The first in order that fails wins, so a seed gives the same on any machine.
    pub fn first_failing(
        &self,
        phase: Phase,
        count: usize,
        make: &(dyn Fn(usize) -> Result<Option<String>> + Sync),
    ) -> Result<Option<(usize, FailingInput)>> {
        let (next, winner) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let try_at = |at: usize| make(at)?.map_or(Ok(None), |input| self.try_one(phase, input));
        let work = |_| {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let mut open =
                places.take_while(|&at| at < count.min(winner.load(Relaxed)) && self.spent() <= phase.until);
            open.find_map(|at| Some((at, try_at(at).transpose()?)))
                .inspect(|(at, _)| _ = winner.fetch_min(*at, Relaxed))
        };
        let threads = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
        let first = threads.filter_map(work).min_by_key(|(at, _)| *at);
        first.map(|(at, found): (usize, Result<FailingInput>)| Ok((at, found?))).transpose()
    }

    fn try_one(&self, phase: Phase, input: String) -> Result<Option<FailingInput>> {
        if lock(&self.seen).contains(&Digest::of_bytes(input.as_bytes())) {
            return Ok(None);
        }
        let options = RunOptions { alone: false, cancelled: &|| self.spent() > 1.0 };
        let outcome = match self.oracle.screen(phase.test, &input, options) {
            screened if phase.has_find => self.noting_fault(screened).unwrap_or(Screening::Invalid),
            screened => screened?,
        };
        if !matches!(outcome, Screening::Invalid) {
            self.count_one();
        }
        if let Screening::Breaks(verdict) = outcome {
            return Ok(Some(FailingInput { input, verdict }));
        }
        self.rule_out(&input);
        Ok(None)
    }
}
