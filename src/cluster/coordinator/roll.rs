//! The workers that answer a run's calls.

use crate::cluster::wire::{Envelope, Fit, Needs, Presence, VERSION};
use crate::error::Error;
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
    /// Gives a warning if the worker is new, and of no use.
    pub fn note(&mut self, answer: Envelope) -> Option<String> {
        let presence = answer.body().ok_or(answer.version);
        let warning =
            presence.as_ref().err().map(|version| format!("{}: {}", answer.from, mismatch(version)));
        let is_new = self.0.insert(answer.from, Entry { presence, missed: 0 }).is_none();
        warning.filter(|_| is_new)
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
