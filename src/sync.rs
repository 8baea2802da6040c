//! Sharing between threads.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// Locks a mutex even if a panic has poisoned it, since a panic should fail only its own job.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Work done once in a job, however many threads ask for it at the same time.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// `make` must not use the thread pool: a stolen task could ask for the same key and deadlock.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let slot = lock(&self.0).entry(key).or_default().clone();
        slot.get_or_init(make).clone()
    }
}

impl<K: Hash + Eq + Clone, V: Clone, E: Clone> Memo<K, Result<V, E>> {
    /// As `get`, but an error is forgotten, so that whoever asks next tries again.
    pub fn try_get(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        self.get(key.clone(), make).inspect_err(|_| drop(lock(&self.0).remove(&key)))
    }
}

/// Ends a job's work from any thread. All its clones are the same token.
#[derive(Clone, Default)]
pub struct CancelToken {
    own: Arc<AtomicBool>,
    parent: Option<Arc<CancelToken>>,
}

impl CancelToken {
    /// A token that is cancelled with this one, and that can also be cancelled alone.
    pub fn child(&self) -> CancelToken {
        CancelToken { own: Arc::default(), parent: Some(self.clone().into()) }
    }

    /// A number that this token shares with its clones, and with no other living token.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.own).addr()
    }

    pub fn cancel(&self) {
        self.own.store(true, Relaxed);
    }

    /// Takes back this token's own `cancel`, but not its parent's.
    pub fn resume(&self) {
        self.own.store(false, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.own.load(Relaxed) || self.parent.as_ref().is_some_and(|parent| parent.is_cancelled())
    }
}

#[test]
fn a_value_is_kept_and_an_error_is_not() {
    let memo = Memo::default();
    assert_eq!(
        [Err("full"), Ok(1), Ok(2)].map(|made| memo.try_get((), || made)),
        [Err("full"), Ok(1), Ok(1)]
    );
}
