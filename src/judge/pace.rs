//! Tells from a program's runs so far whether it loops without end, or is only slow.
//!
//! A slow program may be just within the limit on some test, and other runs could push it over. An
//! endless program fails whatever the load, so its runs can be stopped at the limit and need not be repeated.

use super::test_run::TestRun;
use std::time::Duration;

/// A run that ends within this part of the limit is quick.
const QUICK_SHARE: f64 = 0.25;

#[derive(Clone, Copy)]
pub struct Pace {
    limit: Duration,
    /// The program had to be stopped even with the machine to itself.
    pub hangs: bool,
    /// The size in bytes of the smallest input on which the program was stopped.
    smallest_hang: u64,
    /// The longest run that ended by itself.
    longest_end: Option<Duration>,
}

impl Pace {
    pub fn new(limit: Duration) -> Pace {
        Pace { limit, hangs: false, smallest_hang: u64::MAX, longest_end: None }
    }

    pub fn note(&mut self, test_run: &TestRun, input_bytes: u64) {
        match test_run.was_stopped {
            true => self.smallest_hang = self.smallest_hang.min(input_bytes),
            false => self.longest_end = self.longest_end.max(Some(test_run.cpu)),
        }
    }

    pub fn note_hang(&mut self, input_bytes: u64) {
        (self.hangs, self.smallest_hang) = (true, self.smallest_hang.min(input_bytes));
    }

    /// Whether to treat the program as endless on an input of this size. It must have timed out with the
    /// machine to itself. If any run did finish, all such runs must have been quick, and this input must be
    /// no smaller than one on which the program hung.
    pub fn is_endless_on(&self, input_bytes: u64) -> bool {
        let is_all_or_nothing = |longest: Duration| {
            longest < self.limit.mul_f64(QUICK_SHARE) && input_bytes >= self.smallest_hang
        };
        self.hangs && self.longest_end.is_none_or(is_all_or_nothing)
    }
}

#[test]
fn a_slow_program_is_not_taken_for_an_endless_one() {
    let ended =
        |ms| TestRun { cpu: Duration::from_millis(ms), ..TestRun::new(crate::check::Verdict::Accepted, "") };
    let mut pace = Pace::new(Duration::from_secs(1));
    assert!(!pace.is_endless_on(100));
    pace.note_hang(100);
    assert!(pace.is_endless_on(10));
    pace.note(&ended(5), 5);
    assert!(pace.is_endless_on(100) && !pace.is_endless_on(50));
    pace.note(&ended(400), 20);
    assert!(!pace.is_endless_on(1000));
}
