//! Slows down the guessing of passwords.
//!
//! Tries are counted for each account and source. A source is a browser that has signed in to that account before,
//! or else a network address. So wrong tries from one student never stop another who comes from another address or
//! from their usual browser.

use crate::files::Digest;
use crate::sync::lock;
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// After so many tries in a row, there is one for each `PAUSE`.
const FREE_TRIES: u32 = 5;
const PAUSE: Duration = Duration::from_secs(60);

/// For each account and source, the time at which all its tries are free again.
#[derive(Default)]
pub struct Throttle(Mutex<HashMap<Digest, Instant>>);

impl Throttle {
    /// Counts a try before it is checked, so that tries made at once count too. The error says how long to wait.
    pub fn count(&self, account: &str, source: &str, now: Instant) -> Result<(), Duration> {
        let mut all = lock(&self.0);
        all.retain(|_, free_at| *free_at > now);
        let free_at = all.entry(Digest::of(&(account, source))).or_insert(now);
        match (*free_at - now).saturating_sub(PAUSE * (FREE_TRIES - 1)) {
            Duration::ZERO => *free_at += PAUSE,
            wait => return Err(wait),
        }
        Ok(())
    }

    /// Call after a try that was right.
    pub fn forget(&self, account: &str, source: &str) {
        lock(&self.0).remove(&Digest::of(&(account, source)));
    }
}

#[test]
fn after_five_tries_there_is_one_a_minute_for_that_account_and_source() {
    let (throttle, start) = (Throttle::default(), Instant::now());
    let allowed = |account, source, seconds| {
        (0..9)
            .filter(|_| throttle.count(account, source, start + Duration::from_secs(seconds)).is_ok())
            .count()
    };
    assert_eq!([0, 59, 60, 180].map(|seconds| allowed("kim", "a", seconds)), [5, 0, 1, 2]);
    assert_eq!([allowed("kim", "b", 180), allowed("lee", "a", 180)], [5, 5]);
    throttle.forget("kim", "a");
    assert_eq!(allowed("kim", "a", 180), 5);
}
