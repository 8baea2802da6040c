//! The jobs of one run, and what has become of each. Here every job gets exactly one result.

use crate::check::Verdict;
use crate::cluster::parcel::{Files, SourceParcel, TaskParcel};
use crate::cluster::wire::{Fit, Judged, Lane, Needs, Order, Presence, encode};
use crate::error::{Error, Result};
use crate::judge::{Job, Judge, Judgement, Progress, Task, plan_batch};
use crate::language::Demand;
use crate::sandbox::Tier;
use crate::store::{Digest, Shelf};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

/// A job that this many workers took and none finished is not given to another.
const MAX_TRIES: u32 = 3;

pub struct Batch<'a> {
    judge: &'a Judge,
    jobs: &'a [Job<'a>],
    progress: Progress<'a>,
    pub demand: Demand,
    pub files: Files,
    needs: Vec<Needs>,
    /// In the jobs' order.
    tickets: Vec<Ticket>,
    /// The jobs in the order in which to start them.
    sequence: Vec<usize>,
    states: RefCell<Vec<State>>,
}

struct Ticket {
    order: Order,
    lane: usize,
    /// Of its result in the cache.
    key: Digest,
}

#[derive(Default)]
struct State {
    result: Option<Judgement>,
    /// An earlier run's result. It stands once a worker turns out to have the same tools and libraries.
    earlier: Option<Judged>,
    tries: u32,
    tests_done: usize,
}

impl<'a> Batch<'a> {
    pub fn new(judge: &'a Judge, jobs: &'a [Job<'a>], sandbox: Tier, progress: Progress<'a>) -> Result<Self> {
        let ((demand, sequence), mut files) = (plan_batch(jobs), Files::default());
        let (mut packed, mut needs, mut tickets) = (HashMap::new(), Vec::new(), Vec::new());
        for &at in &sequence {
            let Job { task, source, plan } = &jobs[at];
            let (task, mut languages) = match packed.get(&std::ptr::from_ref(*task)) {
                Some(known) => Clone::clone(known),
                None => {
                    packed.entry(std::ptr::from_ref(*task)).or_insert(pack(judge, task, &mut files)?).clone()
                }
            };
            languages.insert(source.language.id.clone(), source.language.definition());
            let own = Needs { languages, sandbox };
            let order = Order { job: at, task, source: SourceParcel::pack(source, &mut files)?, plan: *plan };
            let key = Digest::of(&("remote", task, encode(&(&order.source, plan)), &own));
            let lane = needs.iter().position(|known| *known == own).unwrap_or(needs.len());
            needs.extend((lane == needs.len()).then_some(own));
            tickets.push(Ticket { order, lane, key });
        }
        tickets.sort_by_key(|ticket| ticket.order.job);
        let state = |ticket: &Ticket| {
            let earlier =
                ticket.order.plan.reuses_results.then(|| judge.store.record(Shelf::Results, ticket.key));
            State { earlier: earlier.flatten(), ..State::default() }
        };
        let states = RefCell::new(tickets.iter().map(state).collect());
        Ok(Batch { judge, jobs, progress, demand, files, needs, tickets, sequence, states })
    }

    /// Takes the earlier results that this worker would give again.
    pub fn reuse_for(&self, worker: &Presence) {
        let is_able = Vec::from_iter(self.needs.iter().map(|needs| matches!(worker.fit(needs), Fit::Able)));
        for job in (0..self.jobs.len()).filter(|&job| is_able[self.tickets[job].lane]) {
            let installation = worker.installation(self.needs[self.tickets[job].lane].languages.keys());
            let stands = |it: &mut Judged| it.installation == installation;
            let earlier = self.states.borrow_mut()[job].earlier.take_if(stands);
            earlier.into_iter().for_each(|it| self.close(job, it.judgement));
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

    /// The jobs with no result yet.
    pub fn open_in(&self, lane: usize) -> impl Iterator<Item = usize> {
        (0..self.jobs.len()).filter(move |&job| self.tickets[job].lane == lane && self.is_open(job))
    }

    pub fn lanes(&self) -> Vec<Lane> {
        let lane = |(at, needs): (usize, &Needs)| Lane {
            needs: needs.clone(),
            has_jobs: self.open_in(at).next().is_some(),
        };
        self.needs.iter().enumerate().map(lane).collect()
    }

    /// For a new queue, with each order's lane. A break is no job's fault, so the tries start anew.
    /// A job that has been started goes last, since its worker may yet finish it.
    pub fn reissue(&self) -> Vec<(usize, &Order)> {
        let mut open: Vec<usize> = self.sequence.iter().copied().filter(|&job| self.is_open(job)).collect();
        open.sort_by_cached_key(|&job| std::mem::take(&mut self.states.borrow_mut()[job].tries) > 0);
        open.into_iter().map(|job| (self.tickets[job].lane, &self.tickets[job].order)).collect()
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

    pub fn advance(&self, job: usize, tests_done: usize) {
        self.change(job, |state| {
            let more = tests_done.min(self.jobs[job].task.cases.len()).saturating_sub(state.tests_done);
            state.tests_done += more;
            (self.progress)(more);
        });
    }

    pub fn accept(&self, job: usize, judged: Judged) {
        let judgement = &judged.judgement;
        if !self.is_open(job) {
            return;
        } else if judgement.tests.len() != self.jobs[job].task.cases.len() {
            return self.fail(job, &Error::judge("a worker's result is not for this problem"));
        } else if judgement.verdict != Verdict::JudgeError {
            self.judge.store.put_record(Shelf::Results, self.tickets[job].key, &judged);
        }
        self.close(job, judged.judgement);
    }

    pub fn fail(&self, job: usize, error: &Error) {
        if let Some(Job { task, source, .. }) = self.jobs.get(job) {
            self.close(
                job,
                Judgement::blank(&task.problem, source, self.judge.sandbox.tier).not_judged(error),
            );
        }
    }

    fn close(&self, job: usize, judgement: Judgement) {
        self.advance(job, usize::MAX);
        self.change(job, |state| state.result = Some(judgement));
    }

    /// News of a job that has its result, or that is none of ours, changes nothing.
    fn change(&self, job: usize, change: impl FnOnce(&mut State)) {
        self.states.borrow_mut().get_mut(job).filter(|state| state.result.is_none()).map(change);
    }

    pub fn judgements(self) -> Vec<Judgement> {
        self.states.into_inner().into_iter().filter_map(|state| state.result).collect()
    }
}

/// The hash of the task's parcel, and the languages of its checkers.
fn pack(judge: &Judge, task: &Task, files: &mut Files) -> Result<(Digest, BTreeMap<String, Digest>)> {
    let parcel = TaskParcel::pack(judge, task, files)?;
    let define =
        |it: &SourceParcel| Ok((it.language.clone(), judge.catalog.by_id(&it.language)?.definition()));
    Ok((files.add(encode(&parcel).into())?, parcel.referees.iter().map(define).collect::<Result<_>>()?))
}
