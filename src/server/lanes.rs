//! Limits how much of something each person or address has at once.

use crate::sync::lock;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub struct Lanes {
    width: usize,
    by_owner: Mutex<HashMap<String, Weak<Semaphore>>>,
}

impl Lanes {
    pub fn new(width: usize) -> Lanes {
        Lanes { width, by_owner: Mutex::default() }
    }

    /// Waits for room in the owner's lane. Dropping the permit leaves it.
    pub async fn enter(&self, owner: &str) -> OwnedSemaphorePermit {
        self.of(owner).acquire_owned().await.expect("no lane is ever closed")
    }

    pub fn try_enter(&self, owner: &str) -> Option<OwnedSemaphorePermit> {
        self.of(owner).try_acquire_owned().ok()
    }

    fn of(&self, owner: &str) -> Arc<Semaphore> {
        let mut lanes = lock(&self.by_owner);
        lanes.get(owner).and_then(Weak::upgrade).unwrap_or_else(|| {
            lanes.retain(|_, lane| lane.strong_count() > 0);
            let lane = Arc::new(Semaphore::new(self.width));
            lanes.insert(owner.into(), Arc::downgrade(&lane));
            lane
        })
    }
}
