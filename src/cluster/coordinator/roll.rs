//! The workers that answer a run's calls.

use crate::cluster::wire::{Envelope, Fit, Needs, Presence, VERSION};
use crate::error::Error;
use crate::store::Digest;
use std::collections::{BTreeMap, BTreeSet};

/// A worker that has missed this many calls is gone.
const MISSED_CALLS: u32 = 6;

#[derive(Default)]
pub struct Roll(BTreeMap<String, Entry>);

struct Entry {
    /// Its version, if that is not ours.
    presence: Result<Presence, String>,
    missed: u32,
}

impl Roll {
    /// Gives the worker's presence. The error is a warning, the first time, that it is of no use.
    pub fn note(&mut self, answer: Envelope) -> Result<Presence, Option<String>> {
        let (presence, name) = (answer.body::<Presence>().ok_or(answer.version), answer.from);
        let is_new = self.0.insert(name.clone(), Entry { presence: presence.clone(), missed: 0 }).is_none();
        presence.map_err(|version| is_new.then(|| format!("{name}: {}", mismatch(&version))))
    }

    pub fn count_call(&mut self) {
        self.0.retain(|_, entry| {
            entry.missed += 1;
            entry.missed <= MISSED_CALLS
        });
    }

    pub fn has_worker(&self) -> bool {
        self.0.values().any(|entry| entry.presence.is_ok())
    }

    /// Not counting one that is still trying out a language.
    pub fn has_able(&self, needs: &Needs) -> bool {
        self.0.values().flat_map(|entry| &entry.presence).any(|it| matches!(it.fit(needs), Fit::Able))
    }

    /// Whether some worker offers the language as it is defined here.
    pub fn offers(&self, id: &str, definition: Digest) -> bool {
        let mut abilities =
            self.0.values().filter_map(|entry| entry.presence.as_ref().ok()?.languages.get(id));
        abilities.any(|ability| ability.as_ref().is_ok_and(|it| it.definition == definition))
    }

    /// Why no worker can take such jobs, if that is so.
    pub fn lack(&self, needs: &Needs, server: &str) -> Option<Error> {
        let mut reasons = BTreeMap::new();
        for (worker, entry) in &self.0 {
            let reason = match entry.presence.as_ref().map(|presence| presence.fit(needs)) {
                Ok(Fit::Able | Fit::Undecided) => return None,
                Ok(Fit::Unable(reason)) => reason,
                Err(version) => mismatch(version),
            };
            reasons.entry(reason).or_insert(worker);
        }
        if reasons.is_empty() {
            let error = Error::judge(format!("no worker is connected to {server}"));
            return Some(error.help(format!("start one with `grade worker --nats {server}`")));
        }
        let reasons: BTreeSet<_> =
            reasons.iter().take(3).map(|(why, worker)| format!("{worker}: {why}")).collect();
        let languages = Vec::from_iter(needs.languages.keys().cloned()).join(" and ");
        Some(Error::judge(format!("no worker can judge {languages}; {}", Vec::from_iter(reasons).join("; "))))
    }
}

fn mismatch(version: &str) -> String {
    format!("it runs grade {version}, and this is {VERSION}; install the same on both")
}
