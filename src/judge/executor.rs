//! Where a batch of submissions is judged: on this machine, or on others.

use super::Judge;
use super::judgement::Judgement;
use super::options::{JudgeOptions, Progress};
use super::prepared::PreparedProblem;
use crate::error::Result;
use crate::problem::JudgingSpec;
use crate::program::{Language, SharedBuildWork, Source};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub struct Submission<'a> {
    pub prepared: &'a PreparedProblem,
    pub source: Source,
    pub options: JudgeOptions,
}

pub trait Executor: Send + Sync {
    /// One judgement for each submission, in the submissions' order.
    fn judge_all(&self, submissions: &[Submission], progress: Progress) -> Result<Vec<Judgement>>;

    /// Announces build work that later batches share, although no single one of them shows that.
    fn expect(&self, demand: &SharedBuildWork);

    /// Fails, with the reason, if this executor cannot judge any program in the language.
    fn ensure_able(&self, language: &Arc<Language>) -> Result<()>;
}

/// The build work that the submissions can share, and the order in which to start them.
pub fn plan_batch(submissions: &[Submission]) -> (SharedBuildWork, Vec<usize>) {
    plan(&Vec::from_iter(
        submissions.iter().map(|submission| (&submission.prepared.problem.spec, &submission.source)),
    ))
}

fn plan(batch: &[(&JudgingSpec, &Source)]) -> (SharedBuildWork, Vec<usize>) {
    let demand = SharedBuildWork::of(batch.iter().map(|(_, source)| *source));
    let (mut order, mut unmade) = (Vec::from_iter(0..batch.len()), demand.clone());
    // A build that makes a shared header comes first. Tests can be spread over threads and a compile cannot,
    // so long compiles must not come last.
    order.sort_by_cached_key(|&at| {
        let (spec, source) = batch[at];
        let length = (source.language.is_compiled(), source.size() >> 12, spec.tests.len());
        Reverse((unmade.is_first_user(source), length))
    });
    (demand, order)
}

/// Groups identical programs, to be judged one after another on one thread. The later copies then find the
/// first one's build and runs in the cache.
fn with_copies_together(submissions: &[Submission], order: Vec<usize>) -> Vec<Vec<usize>> {
    let (mut turns, mut turn_of) = (Vec::new(), HashMap::new());
    for at in order {
        let Submission { prepared, source, .. } = &submissions[at];
        let turn = *turn_of.entry((&prepared.problem.spec.name, &source.files)).or_insert(turns.len());
        turns.resize(turns.len().max(turn + 1), Vec::new());
        turns[turn].push(at);
    }
    turns
}

impl Executor for Judge {
    fn judge_all(&self, submissions: &[Submission], progress: Progress) -> Result<Vec<Judgement>> {
        let (demand, order) = plan_batch(submissions);
        self.builder.expect(&demand);
        // Each thread judges one submission at a time. It helps with other threads' tests only when no
        // submission is left to start.
        let next = AtomicUsize::new(0);
        let turns = with_copies_together(submissions, order);
        let work = |_| {
            let taken = std::iter::from_fn(|| turns.get(next.fetch_add(1, Relaxed))).flatten();
            taken
                .map(|&at| {
                    let Submission { prepared, source, options } = &submissions[at];
                    (at, self.judge(prepared, source, *options, &|finished| progress(at, finished)))
                })
                .collect::<Vec<_>>()
        };
        let threads =
            (0..rayon::current_num_threads().min(submissions.len())).into_par_iter().with_max_len(1);
        let mut judged: Vec<_> = threads.flat_map_iter(work).collect();
        judged.sort_by_key(|(at, _)| *at);
        Ok(judged.into_iter().map(|(_, judgement)| judgement).collect())
    }

    fn expect(&self, demand: &SharedBuildWork) {
        self.builder.expect(demand);
    }

    fn ensure_able(&self, language: &Arc<Language>) -> Result<()> {
        self.builder.ensure_working(language)
    }
}

impl Judge {
    /// Builds the first program of a batch ahead of time, since building needs no test data.
    pub fn build_ahead(&self, batch: &[(&JudgingSpec, &Source)]) {
        let (demand, order) = plan(batch);
        self.builder.expect(&demand);
        // An error is ignored here, since judging the program meets it again and reports it.
        order.first().inspect(|&&at| drop(self.build(batch[at].0, batch[at].1)));
    }
}
