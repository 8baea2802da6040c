//! Admits the runs of all jobs, so that together they fit the machine's cores and memory. The job with the fewest
//! runs under way goes first, so one job's endless loops cannot keep every core from another's quick tests.

use crate::sync::{CancelToken, lock};
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

/// How often a waiting run looks whether its job has been cancelled.
const LOOK_INTERVAL: Duration = Duration::from_millis(20);

pub struct Admission {
    slots: usize,
    memory: u64,
    state: Mutex<Reservations>,
    changed: Condvar,
}

type JobId = usize;

#[derive(Default)]
struct Reservations {
    /// The job of each run that is under way.
    runs: Vec<JobId>,
    bytes: u64,
    /// Among jobs with equally many runs, tickets keep the order of arrival, so small runs cannot starve a large one.
    waiting: VecDeque<(u64, JobId)>,
    next_ticket: u64,
}

pub struct Permit<'a> {
    admission: &'a Admission,
    job: JobId,
    bytes: u64,
}

impl Admission {
    pub fn new(slots: usize, memory: u64) -> Self {
        Self { slots, memory: memory.max(1), state: Mutex::default(), changed: Condvar::new() }
    }

    /// Waits for room for a run. A run that needs all the memory or more runs alone. Returns `None` if the
    /// job is cancelled during the wait.
    pub fn admit(&self, bytes: u64, cancel: &CancelToken) -> Option<Permit<'_>> {
        let (bytes, mut state) = (bytes.clamp(1, self.memory), lock(&self.state));
        let (ticket, job) = (state.next_ticket, cancel.id());
        state.next_ticket += 1;
        state.waiting.push_back((ticket, job));
        let may_start = |state: &Reservations| {
            state.next() == Some(ticket)
                && state.runs.len() < self.slots
                && state.bytes + bytes <= self.memory
        };
        while !may_start(&state) && !cancel.is_cancelled() {
            state = self.changed.wait_timeout(state, LOOK_INTERVAL).unwrap_or_else(PoisonError::into_inner).0;
        }
        let is_admitted = may_start(&state);
        state.waiting.retain(|(waiting, _)| *waiting != ticket);
        self.wake(&state);
        is_admitted.then(|| {
            state.runs.push(job);
            state.bytes += bytes;
            Permit { admission: self, job, bytes }
        })
    }

    /// Notifying is a system call even if nobody waits.
    fn wake(&self, state: &Reservations) {
        if !state.waiting.is_empty() {
            self.changed.notify_all();
        }
    }
}

impl Reservations {
    fn next(&self) -> Option<u64> {
        let runs_of = |job: &JobId| self.runs.iter().filter(|running| *running == job).count();
        self.waiting.iter().min_by_key(|(_, job)| runs_of(job)).map(|(ticket, _)| *ticket)
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.admission.state);
        if let Some(at) = state.runs.iter().position(|job| *job == self.job) {
            state.runs.swap_remove(at);
        }
        state.bytes -= self.bytes;
        self.admission.wake(&state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::AtomicU64;
    use std::sync::atomic::Ordering::SeqCst;

    #[test]
    fn admitted_runs_fit_the_slots_and_the_memory_and_an_oversized_one_is_alone() {
        let (admission, in_use, runs) = (&Admission::new(2, 100), &AtomicU64::new(0), &AtomicU64::new(0));
        std::thread::scope(|scope| {
            for bytes in [1, 1, 10, 40, 40, 60, 70, 500] {
                scope.spawn(move || {
                    for _ in 0..200 {
                        let _permit = admission.admit(bytes, &CancelToken::default()).unwrap();
                        let others = in_use.fetch_add(bytes, SeqCst);
                        assert!(others == 0 || others + bytes <= 100, "{others} + {bytes}");
                        assert!(runs.fetch_add(1, SeqCst) < 2);
                        std::thread::yield_now();
                        runs.fetch_sub(1, SeqCst);
                        in_use.fetch_sub(bytes, SeqCst);
                    }
                });
            }
        });
    }

    #[test]
    fn the_job_with_the_fewest_runs_is_next_and_then_the_earliest() {
        let next = |runs: &[JobId]| {
            let waiting = [(0, 7), (1, 8), (2, 9)].into();
            Reservations { runs: runs.into(), waiting, ..Reservations::default() }.next()
        };
        assert_eq!([next(&[]), next(&[7]), next(&[7, 8]), next(&[7, 8, 9])], [0, 1, 2, 0].map(Some));
    }

    #[test]
    fn a_cancelled_run_leaves_the_queue_and_holds_up_no_other() {
        let (admission, cancelled) = (Admission::new(2, 100), CancelToken::default());
        let _held = admission.admit(50, &CancelToken::default());
        cancelled.cancel();
        assert!(admission.admit(u64::MAX, &cancelled).is_none());
        assert!(admission.admit(50, &CancelToken::default()).is_some());
    }
}
