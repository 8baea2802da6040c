//! What is slow to work out from the user's files, such as a source's outline or its colours. A job can take
//! over what an earlier job has learned, and so need not parse a source that has not changed.

use super::Digest;
use crate::sync::lock;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

/// Each value as JSON, by the digest of all that it depends on.
pub type Facts = HashMap<Digest, String>;

static MISSED_DEADLINES: AtomicUsize = AtomicUsize::new(0);

/// Call when a parser is stopped for time. What was worked out meanwhile may owe something to a busy machine,
/// and is not kept.
pub fn note_missed_deadline() {
    MISSED_DEADLINES.fetch_add(1, Relaxed);
}

#[derive(Default)]
pub struct Learned {
    /// Until this is set, nothing is kept.
    earlier: OnceLock<Facts>,
    used: Mutex<Facts>,
}

impl Learned {
    pub fn begin_with(&self, earlier: Facts) {
        let _ = self.earlier.set(earlier);
    }

    /// `inputs` must hold all that `work_out` depends on.
    pub fn get<T: Serialize + DeserializeOwned>(
        &self,
        inputs: &impl Hash,
        work_out: impl FnOnce() -> T,
    ) -> T {
        let Some(earlier) = self.earlier.get() else { return work_out() };
        let key = Digest::of(&(std::any::type_name::<T>(), inputs));
        let known = earlier.get(&key).cloned().or_else(|| lock(&self.used).get(&key).cloned());
        let (value, json) = match known.and_then(|json| Some((serde_json::from_str(&json).ok()?, json))) {
            Some(known) => known,
            None => {
                let (missed_before, value) = (MISSED_DEADLINES.load(Relaxed), work_out());
                let is_whole = MISSED_DEADLINES.load(Relaxed) == missed_before;
                let Some(json) = serde_json::to_string(&value).ok().filter(|_| is_whole) else {
                    return value;
                };
                (value, json)
            }
        };
        lock(&self.used).insert(key, json);
        value
    }

    /// The facts that this job has used, or `None` if they are just those that it began with.
    pub fn changed_facts(&self) -> Option<Facts> {
        Some(std::mem::take(&mut *lock(&self.used))).filter(|used| Some(used) != self.earlier.get())
    }
}

#[test]
fn only_what_was_used_is_handed_on() {
    let (first, second, third) = <(Learned, Learned, Learned)>::default();
    first.begin_with(Facts::new());
    assert_eq!([first.get(&"a", || 1), first.get(&"a", || 2), first.get(&"b", || 3)], [1, 1, 3]);
    second.begin_with(first.changed_facts().unwrap());
    assert_eq!([second.get(&"a", || 4), second.get(&"c", || 5)], [1, 5]);
    third.begin_with(second.changed_facts().unwrap());
    assert_eq!([third.get(&"a", || 6), third.get(&"c", || 7)], [1, 5]);
    assert_eq!(third.changed_facts(), None);
    assert_eq!(third.get(&"b", || 8), 8);
    third.get(&"slow", note_missed_deadline);
    assert_eq!(third.changed_facts().unwrap().len(), 1);
}
