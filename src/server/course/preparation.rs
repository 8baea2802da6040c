//! One problem's preparation, which is done once and shared by every attempt on it.

use crate::class::ongoing::ReadyProblem;
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::sync::lock;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// A fault may pass by itself, as when a worker comes back.
const TIME_TO_RETRY: Duration = Duration::from_secs(60);

pub struct Preparation {
    /// Stands for the problem's settings and files. A reloaded problem with the same key keeps its preparation.
    pub key: Digest,
    result: Mutex<Option<(Instant, Result<Arc<ReadyProblem>>)>>,
    /// Held while preparing, so that a page can look at `result` meanwhile.
    turn: Mutex<()>,
}

impl Preparation {
    pub fn new(key: Digest) -> Preparation {
        Preparation { key, result: Mutex::default(), turn: Mutex::default() }
    }

    /// Calls `prepare` unless that has been done, and waits if another thread is doing it.
    pub fn get(&self, prepare: impl FnOnce() -> Result<ReadyProblem>) -> Result<Arc<ReadyProblem>> {
        let _turn = lock(&self.turn);
        let known = lock(&self.result).clone();
        if let Some((_, result)) =
            known.filter(|(time, result)| result.is_ok() || time.elapsed() < TIME_TO_RETRY)
        {
            return result;
        }
        let result = prepare().map(Arc::new);
        *lock(&self.result) = Some((Instant::now(), result.clone()));
        result
    }

    pub fn ready(&self) -> Option<Arc<ReadyProblem>> {
        lock(&self.result).as_ref()?.1.as_ref().ok().cloned()
    }

    pub fn fault(&self) -> Option<Error> {
        lock(&self.result).as_ref()?.1.as_ref().err().cloned()
    }
}
