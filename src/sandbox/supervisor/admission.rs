//! Admits the runs of all jobs in their order of arrival, so that together they fit the machine's
//! cores and memory.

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

#[derive(Default)]
struct Reservations {
    runs: usize,
    bytes: u64,
    /// Tickets keep the order of arrival, so that small runs cannot starve a large one.
    waiting: VecDeque<u64>,
    next_ticket: u64,
}

pub struct Permit<'a> {
    admission: &'a Admission,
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
        let ticket = state.next_ticket;
        state.next_ticket += 1;
        state.waiting.push_back(ticket);
        let may_start = |state: &Reservations| {
            state.waiting.front() == Some(&ticket)
                && state.runs < self.slots
                && state.bytes + bytes <= self.memory
        };
        while !may_start(&state) && !cancel.is_cancelled() {
            state = self.changed.wait_timeout(state, LOOK_INTERVAL).unwrap_or_else(PoisonError::into_inner).0;
        }
        let is_admitted = may_start(&state);
        state.waiting.retain(|waiting| *waiting != ticket);
        self.wake(&state);
        is_admitted.then(|| {
            (state.runs, state.bytes) = (state.runs + 1, state.bytes + bytes);
            Permit { admission: self, bytes }
        })
    }

    /// Notifying is a system call even if nobody waits.
    fn wake(&self, state: &Reservations) {
        if !state.waiting.is_empty() {
            self.changed.notify_all();
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.admission.state);
        (state.runs, state.bytes) = (state.runs - 1, state.bytes - self.bytes);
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
    fn a_cancelled_run_leaves_the_queue_and_holds_up_no_other() {
        let (admission, cancelled) = (Admission::new(2, 100), CancelToken::default());
        let _held = admission.admit(50, &CancelToken::default());
        cancelled.cancel();
        assert!(admission.admit(u64::MAX, &cancelled).is_none());
        assert!(admission.admit(50, &CancelToken::default()).is_some());
    }
}
