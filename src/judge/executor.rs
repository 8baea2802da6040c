//! Where a batch of submissions is judged: on this machine, or on others.

use super::Judge;
use super::hidden::HiddenProblem;
use super::judgement::Judgement;
use super::options::{JudgeOptions, Progress};
use super::prepared::PreparedProblem;
use crate::error::Result;
use crate::program::{Language, SharedBuildWork, Source};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub struct Job<'a> {
    pub prepared: &'a PreparedProblem,
    pub source: Source,
    pub options: JudgeOptions,
}

pub trait Executor: Send + Sync {
    /// One judgement for each job, in the jobs' order.
    fn judge_all(&self, jobs: &[Job], progress: Progress) -> Result<Vec<Judgement>>;

    /// Why nothing in this language can be judged, if that is so.
    fn ensure_able(&self, language: &Arc<Language>) -> Result<()>;
}

/// What the jobs gain from sharing, and the order in which to start them.
pub fn plan_batch(jobs: &[Job]) -> (SharedBuildWork, Vec<usize>) {
    let is_batch = jobs.len() > 1 || jobs.iter().any(|job| job.options.reuses_results);
    plan_builds(&Vec::from_iter(jobs.iter().map(|job| &job.source)), is_batch)
}

fn plan_builds(sources: &[&Source], is_batch: bool) -> (SharedBuildWork, Vec<usize>) {
    let demand = SharedBuildWork::of(sources.iter().copied().filter(|_| is_batch));
    let (mut order, mut unmade) = (Vec::from_iter(0..sources.len()), demand.clone());
    // A build that makes a shared header comes first. Tests can be spread over threads and a compile cannot, so long
    // compiles must not come last.
    order.sort_by_cached_key(|&at| {
        let source = sources[at];
        Reverse((unmade.is_first_user(source), source.language.is_compiled(), source.size() >> 12))
    });
    (demand, order)
}

impl Executor for Judge {
    fn judge_all(&self, jobs: &[Job], progress: Progress) -> Result<Vec<Judgement>> {
        let (demand, order) = plan_batch(jobs);
        self.builder.expect(&demand);
        // Each thread stays with one submission, and helps with others' tests only at the end.
        let next = AtomicUsize::new(0);
        let work = |_| {
            let taken = std::iter::from_fn(|| order.get(next.fetch_add(1, Relaxed)));
            taken.map(|&at| (at, self.judge_counting(&jobs[at], progress))).collect::<Vec<_>>()
        };
        let threads = (0..rayon::current_num_threads().min(jobs.len())).into_par_iter().with_max_len(1);
        let mut judged: Vec<_> = threads.flat_map_iter(work).collect();
        judged.sort_by_key(|(at, _)| *at);
        Ok(judged.into_iter().map(|(_, judgement)| judgement).collect())
    }

    fn ensure_able(&self, language: &Arc<Language>) -> Result<()> {
        self.builder.ensure_working(language)
    }
}

impl Judge {
    /// Makes the build that a batch will start with, which needs no test.
    pub fn build_ahead(&self, batch: &[(&HiddenProblem, &Source)]) {
        let (demand, order) = plan_builds(&Vec::from_iter(batch.iter().map(|(_, source)| *source)), true);
        self.builder.expect(&demand);
        // Judging meets any error again, and reports it.
        order.first().inspect(|&&at| drop(self.build(batch[at].0, batch[at].1)));
    }

    fn judge_counting(&self, job: &Job, progress: Progress) -> Judgement {
        let reported = AtomicUsize::new(0);
        let report = |done: usize| progress(done.saturating_sub(reported.fetch_max(done, Relaxed)));
        let judgement = self.judge(job.prepared, &job.source, job.options, &report);
        report(job.prepared.cases.len());
        judgement
    }
}
