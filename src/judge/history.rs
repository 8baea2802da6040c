//! A program's earlier results, kept so that only what a change affects is run again.

use super::{Allowance, Case, Contestant, Trial};
use crate::check::Verdict;
use crate::store::{Digest, Shelf, Store};
use crate::sync::lock;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    trial: Trial,
    allowance: Allowance,
}

pub struct History<'a> {
    store: &'a Store,
    key: Digest,
    allowance: Allowance,
    earlier: HashMap<Digest, Entry>,
    news: Mutex<HashMap<Digest, Entry>>,
}

impl<'a> History<'a> {
    pub fn open(Contestant { judge, task, program, allowance }: &Contestant<'a>) -> Self {
        let key = Digest::of(&(
            &task.problem.name,
            program.key,
            program.alias(),
            task.fingerprint(),
            allowance.memory,
        ));
        let earlier = judge.store.record(Shelf::Results, key).unwrap_or_default();
        History { store: &judge.store, key, allowance: *allowance, earlier, news: Mutex::default() }
    }

    /// A run that ended by itself in time stands under any limit that it fits.
    pub fn recall(&self, case: &Case) -> Option<Trial> {
        let Entry { trial, allowance } = self.earlier.get(&case.digest().ok()?)?;
        let stands = match trial.verdict {
            Verdict::TimeLimit => {
                allowance.time == self.allowance.time && allowance.cutoff >= self.allowance.cutoff
            }
            _ => trial.cpu <= self.allowance.time && trial.wall <= self.allowance.wall(),
        };
        stands.then(|| trial.clone())
    }

    pub fn note(&self, case: &Case, trial: &Trial) {
        // The digest may only now be read, so it must be of what the run saw.
        if let Ok(digest) = case.digest().and_then(|digest| case.ensure_unchanged().map(|()| digest)) {
            self.news().insert(digest, Entry { trial: trial.clone(), allowance: self.allowance });
        }
    }

    pub fn has_news(&self) -> bool {
        !self.news().is_empty()
    }

    pub fn save(mut self) {
        if self.has_news() {
            let news = std::mem::take(&mut *self.news());
            self.earlier.extend(news);
            self.store.put_record(Shelf::Results, self.key, &self.earlier);
        }
    }

    fn news(&self) -> MutexGuard<'_, HashMap<Digest, Entry>> {
        lock(&self.news)
    }
}
