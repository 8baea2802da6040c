//! Admits runs so that together they fit in memory, and lets one have the machine to itself.

use crate::sync::lock;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

pub struct MemoryBudget {
    total: u64,
    state: Mutex<Reservations>,
    changed: Condvar,
}

#[derive(Default)]
struct Reservations {
    reserved: u64,
    /// Tickets keep the order of arrival, so that small runs cannot starve a large one.
    next_ticket: u64,
    now_serving: u64,
}

pub struct Permit<'a> {
    memory_budget: &'a MemoryBudget,
    bytes: u64,
}

impl MemoryBudget {
    pub fn new(total: u64) -> Self {
        Self { total: total.max(1), state: Mutex::default(), changed: Condvar::new() }
    }

    /// A run that needs the whole budget or more runs alone.
    pub fn admit(&self, bytes: u64) -> Permit<'_> {
        let bytes = bytes.clamp(1, self.total);
        let mut state = self.lock();
        let ticket = state.next_ticket;
        state.next_ticket += 1;
        let must_wait =
            |state: &mut Reservations| state.now_serving != ticket || state.reserved + bytes > self.total;
        let mut state = self.changed.wait_while(state, must_wait).unwrap_or_else(PoisonError::into_inner);
        state.now_serving += 1;
        state.reserved += bytes;
        self.changed.notify_all();
        Permit { memory_budget: self, bytes }
    }

    fn lock(&self) -> MutexGuard<'_, Reservations> {
        lock(&self.state)
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.memory_budget.lock().reserved -= self.bytes;
        self.memory_budget.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    #[test]
    fn admitted_runs_fit_the_budget_and_an_oversized_one_is_alone() {
        let (memory_budget, in_use) = (MemoryBudget::new(100), AtomicU64::new(0));
        std::thread::scope(|scope| {
            for bytes in [10, 40, 40, 60, 70, 500] {
                let (memory_budget, in_use) = (&memory_budget, &in_use);
                scope.spawn(move || {
                    for _ in 0..200 {
                        let _permit = memory_budget.admit(bytes);
                        let others = in_use.fetch_add(bytes, SeqCst);
                        assert!(others == 0 || others + bytes <= 100, "{others} + {bytes}");
                        std::thread::yield_now();
                        in_use.fetch_sub(bytes, SeqCst);
                    }
                });
            }
        });
    }
}
