//! The jobs of one run, and what has become of each. Here every job gets exactly one result.

use crate::cache::Key;
use crate::check::Verdict;
use crate::cluster::packed::{FilesByHash, PackedProblem, PackedSource};
use crate::cluster::wire::{
    JobGroup, JobMessage, Requirements, Suitability, WorkerResult, WorkerStatus, encode,
};
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::judge::{FinishedTest, Judge, Judgement, PreparedProblem, Progress, Submission, plan_batch};
use crate::program::SharedBuildWork;
use crate::sandbox::Tier;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A job fails once this many workers have taken it and none has finished it.
const MAX_TRIES: u32 = 3;

pub struct Batch<'a> {
    judge: &'a Judge,
    jobs: &'a [Submission<'a>],
    progress: Progress<'a>,
    pub demand: SharedBuildWork,
    pub files: FilesByHash,
    requirements: Vec<Requirements>,
    /// One for each of `jobs`, in the same order.
    queued_jobs: Vec<QueuedJob>,
    /// Indices into `jobs`, in the order in which to start them.
    sequence: Vec<usize>,
    states: RefCell<Vec<JobState>>,
}

struct QueuedJob {
    job_message: JobMessage,
    group: usize,
    /// The cache key of the job's result.
    key: Key<'static>,
}

#[derive(Default)]
struct JobState {
    result: Option<Judgement>,
    /// The cached result of an earlier run. It is reused once a worker turns out to have the same tools and
    /// libraries as the one that gave it.
    earlier: Option<WorkerResult>,
    tries: u32,
    /// The tests that `progress` has been told of.
    tests_done: HashSet<usize>,
}

impl<'a> Batch<'a> {
    pub fn new(
        judge: &'a Judge,
        jobs: &'a [Submission<'a>],
        sandbox: Tier,
        progress: Progress<'a>,
    ) -> Result<Self> {
        let ((demand, sequence), mut files) = (plan_batch(jobs), FilesByHash::default());
        let (mut packed, mut requirements, mut queued_jobs) = (HashMap::new(), Vec::new(), Vec::new());
        for &at in &sequence {
            let Submission { prepared, source, options } = &jobs[at];
            let (prepared, mut languages) = match packed.get(&std::ptr::from_ref(*prepared)) {
                Some(known) => Clone::clone(known),
                None => packed
                    .entry(std::ptr::from_ref(*prepared))
                    .or_insert(pack(judge, prepared, &mut files)?)
                    .clone(),
            };
            languages.insert(source.language.id.clone(), source.language.definition());
            let own = Requirements { languages, sandbox };
            let job_message = JobMessage {
                job: at,
                prepared,
                source: PackedSource::pack(source, &mut files)?,
                options: *options,
            };
            let key = Key::RemoteJudgement {
                problem: prepared,
                job: Digest::of(&(encode(&(&job_message.source, options)), &own)),
            };
            let group = requirements.iter().position(|known| *known == own).unwrap_or(requirements.len());
            requirements.extend((group == requirements.len()).then_some(own));
            queued_jobs.push(QueuedJob { job_message, group, key });
        }
        queued_jobs.sort_by_key(|queued| queued.job_message.job);
        let state = |queued: &QueuedJob| {
            let earlier = queued.job_message.options.reuses_results.then(|| judge.cache.record(queued.key));
            JobState { earlier: earlier.flatten(), ..JobState::default() }
        };
        let states = RefCell::new(queued_jobs.iter().map(state).collect());
        Ok(Batch { judge, jobs, progress, demand, files, requirements, queued_jobs, sequence, states })
    }

    /// Accepts each cached result that this worker would reproduce, because its tools and libraries are the
    /// same.
    pub fn reuse_for(&self, worker: &WorkerStatus) {
        let is_able = Vec::from_iter(
            self.requirements
                .iter()
                .map(|requirements| matches!(worker.suitability(requirements), Suitability::Able)),
        );
        for job in (0..self.jobs.len()).filter(|&job| is_able[self.queued_jobs[job].group]) {
            let installation =
                worker.installation(self.requirements[self.queued_jobs[job].group].languages.keys());
            let stands = |result: &mut WorkerResult| result.installation == installation;
            let earlier = self.states.borrow_mut()[job].earlier.take_if(stands);
            if let Some(result) = earlier {
                self.close(job, result.judgement);
            }
        }
    }

    pub fn may_reuse(&self) -> bool {
        self.states.borrow().iter().any(|state| state.earlier.is_some())
    }

    pub fn is_done(&self) -> bool {
        self.states.borrow().iter().all(|state| state.result.is_some())
    }

    fn is_open(&self, job: usize) -> bool {
        self.states.borrow().get(job).is_some_and(|state| state.result.is_none())
    }

    /// The jobs of a group that have no result yet.
    pub fn open_in(&self, group: usize) -> impl Iterator<Item = usize> {
        (0..self.jobs.len()).filter(move |&job| self.queued_jobs[job].group == group && self.is_open(job))
    }

    pub fn groups(&self) -> Vec<JobGroup> {
        let group = |(at, requirements): (usize, &Requirements)| JobGroup {
            requirements: requirements.clone(),
            has_jobs: self.open_in(at).next().is_some(),
        };
        self.requirements.iter().enumerate().map(group).collect()
    }

    /// The open jobs, each with its group, for filling a new queue. Losing a queue is no job's fault, so the
    /// tries are reset. A job that has been started goes last, since its worker may yet finish it.
    pub fn reissue(&self) -> Vec<(usize, &JobMessage)> {
        let mut open: Vec<usize> = self.sequence.iter().copied().filter(|&job| self.is_open(job)).collect();
        open.sort_by_cached_key(|&job| std::mem::take(&mut self.states.borrow_mut()[job].tries) > 0);
        open.into_iter()
            .map(|job| (self.queued_jobs[job].group, &self.queued_jobs[job].job_message))
            .collect()
    }

    /// Counts a try, and says whether the job is still wanted.
    pub fn start(&self, job: usize) -> bool {
        if self.is_open(job) && self.states.borrow()[job].tries >= MAX_TRIES {
            let error =
                Error::judge(format!("{MAX_TRIES} workers took this job, and each was lost before it ended"));
            self.fail(job, &error.help("see those workers' logs, and whether they ran out of memory"));
        }
        self.change(job, |state| state.tries += 1);
        self.is_open(job)
    }

    pub fn take_back(&self, job: usize) {
        self.change(job, |state| state.tries = state.tries.saturating_sub(1));
    }

    pub fn advance(&self, job: usize, finished: Vec<FinishedTest>) {
        self.change(job, |state| {
            for finished in
                finished.into_iter().filter(|finished| finished.test < self.jobs[job].prepared.cases.len())
            {
                if state.tests_done.insert(finished.test) {
                    (self.progress)(job, finished);
                }
            }
        });
    }

    pub fn accept(&self, job: usize, judged: WorkerResult) {
        if !self.is_open(job) {
            return;
        }
        let (judgement, prepared) = (&judged.judgement, self.jobs[job].prepared);
        // Only a run shows which tests a course's own grader has, and one in doubt is run again next time.
        let has_grader = prepared.problem.spec.kind.grader().is_some();
        if !has_grader && judgement.tests.len() != prepared.cases.len() {
            return self.fail(job, &Error::judge("a worker's result is not for this problem"));
        } else if judgement.verdict != Verdict::JudgeError && !(has_grader && judgement.doubt.is_some()) {
            self.judge.cache.put_record(self.queued_jobs[job].key, &judged);
        }
        self.close(job, judged.judgement);
    }

    pub fn fail(&self, job: usize, error: &Error) {
        if let Some(Submission { prepared, source, .. }) = self.jobs.get(job) {
            self.close(
                job,
                Judgement::blank(&prepared.problem.spec, source, self.judge.sandbox.tier).not_judged(error),
            );
        }
    }

    fn close(&self, job: usize, judgement: Judgement) {
        let verdicts = judgement.tests.iter().map(|result| result.verdict);
        self.advance(
            job,
            verdicts.enumerate().map(|(test, verdict)| FinishedTest { test, verdict }).collect(),
        );
        self.change(job, |state| state.result = Some(judgement));
    }

    /// Changes a job's state, unless the job already has its result or is not in this batch.
    fn change(&self, job: usize, change: impl FnOnce(&mut JobState)) {
        self.states.borrow_mut().get_mut(job).filter(|state| state.result.is_none()).map(change);
    }

    pub fn judgements(self) -> Vec<Judgement> {
        self.states.into_inner().into_iter().filter_map(|state| state.result).collect()
    }
}

/// The hash of the packed problem, and the languages of its checkers.
fn pack(
    judge: &Judge,
    prepared: &PreparedProblem,
    files: &mut FilesByHash,
) -> Result<(Digest, BTreeMap<String, Digest>)> {
    let packed = PackedProblem::pack(judge, prepared, files)?;
    let define = |packed: &PackedSource| {
        Ok((packed.language.clone(), judge.catalog.by_id(&packed.language)?.definition()))
    };
    Ok((files.add(encode(&packed).into())?, packed.checkers.iter().map(define).collect::<Result<_>>()?))
}
