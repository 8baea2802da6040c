//! The workers that answer a run's announcements.

use crate::cluster::wire::{Envelope, Requirements, Suitability, VERSION, WorkerStatus};
use crate::error::Error;
use crate::files::Digest;
use std::collections::{BTreeMap, BTreeSet};

/// A worker is taken to be gone after it has failed to answer this many announcements.
const MISSED_ANNOUNCEMENTS: u32 = 6;

#[derive(Default)]
pub struct LiveWorkers(BTreeMap<String, KnownWorker>);

struct KnownWorker {
    /// The worker's last status, or its version of grade if that differs from ours.
    status: Result<WorkerStatus, String>,
    missed: u32,
}

impl LiveWorkers {
    /// Records a worker's answer, and returns its status. For a worker of another version the result is an
    /// error, which holds a warning only the first time that the worker answers.
    pub fn note(&mut self, answer: Envelope) -> Result<WorkerStatus, Option<String>> {
        let (status, name) = (answer.body::<WorkerStatus>().ok_or(answer.version), answer.from);
        let is_new = self.0.insert(name.clone(), KnownWorker { status: status.clone(), missed: 0 }).is_none();
        status.map_err(|version| is_new.then(|| format!("{name}: {}", mismatch(&version))))
    }

    pub fn count_announcement(&mut self) {
        self.0.retain(|_, entry| {
            entry.missed += 1;
            entry.missed <= MISSED_ANNOUNCEMENTS
        });
    }

    pub fn has_worker(&self) -> bool {
        self.0.values().any(|entry| entry.status.is_ok())
    }

    /// Whether some worker can take jobs with these requirements. A worker that is still trying out a
    /// language does not count.
    pub fn has_able(&self, requirements: &Requirements) -> bool {
        self.0
            .values()
            .flat_map(|entry| &entry.status)
            .any(|status| matches!(status.suitability(requirements), Suitability::Able))
    }

    /// Whether some worker offers the language as it is defined here.
    pub fn offers(&self, id: &str, definition: Digest) -> bool {
        let mut supports = self.0.values().filter_map(|entry| entry.status.as_ref().ok()?.languages.get(id));
        supports.any(|support| support.as_ref().is_ok_and(|support| support.definition == definition))
    }

    /// Why no worker can take jobs with these requirements, or `None` if some worker can or still may.
    pub fn problem_with(&self, requirements: &Requirements, server: &str) -> Option<Error> {
        let mut reasons = BTreeMap::new();
        for (worker, entry) in &self.0 {
            let reason = match entry.status.as_ref().map(|status| status.suitability(requirements)) {
                Ok(Suitability::Able | Suitability::Undecided) => return None,
                Ok(Suitability::Unable(reason)) => reason,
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
        let languages = Vec::from_iter(requirements.languages.keys().cloned()).join(" and ");
        Some(Error::judge(format!("no worker can judge {languages}; {}", Vec::from_iter(reasons).join("; "))))
    }
}

fn mismatch(version: &str) -> String {
    format!("it runs grade {version}, and this is {VERSION}; install the same on both")
}
