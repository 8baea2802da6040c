//! Tries inputs in parallel, each once, within a hunt's budget.

use super::OnInputs;
use super::inputs::Reach;
use super::oracle::{Oracle, Screening};
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::problem::Test;
use crate::sandbox::RunOptions;
use crate::sync::lock;
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// An answer that takes longer than this has waited for a compiler.
const BUILD_TIME: Duration = Duration::from_millis(300);

/// An input that seems to break the program.
#[derive(Clone)]
pub struct FailingInput {
    pub input: String,
    pub verdict: Verdict,
}

/// The settings for one phase of the search.
#[derive(Clone, Copy)]
pub struct Phase<'a> {
    /// The test settings that the phase's inputs are judged under.
    pub test: &'a Test,
    pub reach: Reach,
    /// The share of the budget at which the phase ends.
    pub until: f64,
    /// Whether a counterexample is already found. If so, a fault of the problem on another input is only
    /// noted, and does not end the hunt.
    pub has_find: bool,
}

pub struct Screener<'a, 'p> {
    pub oracle: Oracle<'a>,
    budget: Duration,
    start: Mutex<Instant>,
    seen: Mutex<HashSet<Digest>>,
    /// The inputs that have passed only in a quick run. They are tried again if the quick runner is dropped.
    seemingly_passed: Mutex<HashSet<Digest>>,
    tried: AtomicUsize,
    /// The samples' inputs, or `None` once the program has been run on an input that is no sample.
    only_samples: Mutex<Option<Vec<String>>>,
    fault: Mutex<Option<Error>>,
    /// The first input on which the references disagreed, and the name of the one that dissented.
    dispute: Mutex<Option<(String, String)>>,
    progress: OnInputs<'p>,
}

impl<'a, 'p> Screener<'a, 'p> {
    pub fn new(oracle: Oracle<'a>, budget: Duration, samples: Vec<String>, progress: OnInputs<'p>) -> Self {
        let (seen, seemingly_passed, tried, fault, dispute) = Default::default();
        Screener {
            oracle,
            only_samples: Mutex::new(Some(samples)),
            budget,
            start: Mutex::new(Instant::now()),
            seen,
            seemingly_passed,
            tried,
            fault,
            dispute,
            progress,
        }
    }

    /// Gives time back, so that at most this share of the budget is gone.
    pub fn refund_to(&self, share: f64) {
        let mut start = lock(&self.start);
        *start = Instant::now()
            .checked_sub(self.budget.mul_f64(share))
            .map_or(*start, |moment| moment.max(*start));
    }

    /// The share of the budget that is gone.
    pub fn spent(&self) -> f64 {
        lock(&self.start).elapsed().div_duration_f64(self.budget)
    }

    /// Marks an input as seen, so that it is never tried.
    pub fn rule_out(&self, input: &str) {
        lock(&self.seen).insert(Digest::of_bytes(input.as_bytes()));
    }

    pub fn count(&self, inputs: usize) {
        self.tried.fetch_add(inputs, Relaxed);
        (self.progress)(inputs);
    }

    /// The number of inputs seen and set aside, valid or not. It stops growing when no new inputs come.
    pub fn known(&self) -> usize {
        lock(&self.seen).len() + lock(&self.seemingly_passed).len()
    }

    /// The number of inputs that the program has been run on.
    pub fn tried(&self) -> usize {
        self.tried.load(Relaxed)
    }

    pub fn has_tried_new_input(&self) -> bool {
        lock(&self.only_samples).is_none()
    }

    /// Turns an error into `None`, and keeps the first such error to report at the end of the hunt.
    pub fn noting_fault<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|fault| _ = lock(&self.fault).get_or_insert(fault)).ok()
    }

    pub fn fault(&self) -> Option<Error> {
        lock(&self.fault).clone()
    }

    /// Whether the problem's references disagree on the input. Building them costs none of the budget.
    pub fn is_disputed(&self, test: &Test, input: &str) -> Result<bool> {
        let (spent, start) = (self.spent(), Instant::now());
        let dissenter = self.oracle.dissenter(test, input)?;
        if start.elapsed() > BUILD_TIME {
            self.refund_to(spent);
        }
        Ok(dissenter
            .inspect(|name| _ = lock(&self.dispute).get_or_insert_with(|| (input.into(), name.to_string())))
            .is_some())
    }

    pub fn dispute(&self) -> Option<(String, String)> {
        lock(&self.dispute).clone()
    }

    /// Tries `count` inputs from `make` in parallel. The failing input with the lowest index wins, so a seed
    /// gives the same result on any machine.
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
        let digest = Digest::of_bytes(input.as_bytes());
        let has_seemed_to_pass = lock(&self.seemingly_passed).contains(&digest);
        if lock(&self.seen).contains(&digest) || has_seemed_to_pass && self.oracle.uses_shortcut() {
            return Ok(None);
        }
        let options = RunOptions { alone: false, cancelled: &|| self.spent() > 1.0 };
        let outcome = match phase.has_find {
            true => self.noting_fault(self.oracle.screen_smaller(phase.test, &input, options)),
            false => Some(self.oracle.screen_drawn(phase.test, &input, options)?),
        };
        let outcome = match outcome {
            Some(Screening::Breaks(_)) if self.is_disputed(phase.test, &input)? => Screening::Invalid,
            outcome => outcome.unwrap_or(Screening::Invalid),
        };
        self.count(usize::from(outcome != Screening::Invalid && !has_seemed_to_pass));
        if outcome != Screening::Invalid {
            let is_same = |sample: &String| sample.split_whitespace().eq(input.split_whitespace());
            lock(&self.only_samples).take_if(|samples| !samples.iter().any(is_same));
        }
        match outcome {
            Screening::Breaks(verdict) => return Ok(Some(FailingInput { input, verdict })),
            Screening::SeemsToPass => lock(&self.seemingly_passed).insert(digest),
            Screening::Passes | Screening::Invalid => lock(&self.seen).insert(digest),
        };
        Ok(None)
    }
}
