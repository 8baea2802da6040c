//! What a coordinator and its workers say to each other, as JSON, and the subjects that carry it.

use super::packed::PackedSource;
use crate::cache::BUILD;
use crate::files::Digest;
use crate::judge::{FinishedTest, JudgeOptions, Judgement};
use crate::program::SharedBuildWork;
use crate::sandbox::Tier;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

/// Only equal builds work together, since another might give another verdict.
pub const VERSION: &str = BUILD;
pub const ANNOUNCEMENTS: &str = "grade.calls";
/// How often a coordinator announces its run, and a worker renews its leases.
pub const HEARTBEAT: Duration = Duration::from_millis(500);

pub fn statuses(run: &str) -> String {
    format!("grade.{run}.presences")
}

pub fn reports(run: &str) -> String {
    format!("grade.{run}.reports")
}

/// Hexadecimal digits that no other process has.
pub fn random_id() -> String {
    format!("{:016x}", RandomState::new().hash_one(std::process::id()))
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("messages hold only what JSON can")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    serde_json::from_slice(bytes).ok()
}

/// Around an announcement or a status. Every build has this form, so that a worker of another build can be named.
#[derive(Serialize, Deserialize)]
pub struct Envelope {
    pub version: String,
    /// A run's id, or a worker's name.
    pub from: String,
    body: serde_json::Value,
}

impl Envelope {
    pub fn encode(from: &str, body: &impl Serialize) -> Vec<u8> {
        let body = serde_json::to_value(body).unwrap_or_default();
        encode(&Envelope { version: VERSION.into(), from: from.into(), body })
    }

    /// There is nothing for us in another version's.
    pub fn body<T: DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(&self.body).ok().filter(|_| self.version == VERSION)
    }
}

/// A coordinator's message that its run goes on.
#[derive(Clone, Serialize, Deserialize)]
pub struct Announcement {
    /// The number of the run's work queue, once there is one. It is made anew after a break.
    pub queue: Option<u32>,
    /// For each job group of the queue, the most urgent first.
    pub groups: Vec<JobGroup>,
    pub demand: SharedBuildWork,
    pub is_fresh: bool,
    pub is_over: bool,
}

/// The jobs that need the same of a worker.
#[derive(Clone, Serialize, Deserialize)]
pub struct JobGroup {
    pub requirements: Requirements,
    pub has_jobs: bool,
}

#[derive(Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Requirements {
    /// Each language's definition, by its id: the submission's, and the checker's.
    pub languages: BTreeMap<String, Digest>,
    /// The weakest sandbox that will do.
    pub sandbox: Tier,
}

/// A worker's answer to an announcement.
#[derive(Clone, Serialize, Deserialize)]
pub struct WorkerStatus {
    pub sandbox: Tier,
    /// What keeps it from taking any job.
    pub trouble: Option<String>,
    /// Each language asked for, or why it cannot be judged. One that is still being tried out is
    /// not here.
    pub languages: BTreeMap<String, Result<LanguageSupport, String>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LanguageSupport {
    pub definition: Digest,
    /// The version of the compiler or runtime.
    pub toolchain: String,
    /// Changes when a tool or a library on the worker does.
    pub installation: Digest,
}

pub enum Suitability {
    Able,
    Undecided,
    Unable(String),
}

impl WorkerStatus {
    pub fn toolchain(&self, language: &str) -> Option<&String> {
        Some(&self.languages.get(language)?.as_ref().ok()?.toolchain)
    }

    /// Covers the tools and libraries that would judge a job in these languages.
    pub fn installation<'a>(&self, languages: impl IntoIterator<Item = &'a String>) -> Option<Digest> {
        let of = |id| Some(self.languages.get(id)?.as_ref().ok()?.installation);
        Some(Digest::of(&languages.into_iter().map(of).collect::<Option<Vec<_>>>()?))
    }

    pub fn suitability(&self, requirements: &Requirements) -> Suitability {
        if let Some(trouble) = &self.trouble {
            return Suitability::Unable(trouble.clone());
        } else if !self.sandbox.is_at_least(requirements.sandbox) {
            return Suitability::Unable(format!(
                "its sandbox is `{}`, not `{}`",
                self.sandbox, requirements.sandbox
            ));
        }
        let mut suitability = Suitability::Able;
        for (id, wanted) in &requirements.languages {
            match self.languages.get(id) {
                Some(Ok(own)) if own.definition == *wanted => {}
                Some(Ok(_)) => {
                    return Suitability::Unable(format!("its languages.toml defines `{id}` differently"));
                }
                Some(Err(cause)) => return Suitability::Unable(cause.clone()),
                None => suitability = Suitability::Undecided,
            }
        }
        suitability
    }
}

/// One submission to judge.
#[derive(Clone, Serialize, Deserialize)]
pub struct JobMessage {
    pub job: usize,
    /// Of a `PackedProblem` in the object store.
    pub prepared: Digest,
    pub source: PackedSource,
    pub options: JudgeOptions,
}

#[derive(Serialize, Deserialize)]
pub struct WorkerResult {
    pub judgement: Judgement,
    /// As `WorkerStatus::installation` gives it.
    pub installation: Option<Digest>,
}

/// From a worker, about one job.
#[derive(Serialize, Deserialize)]
pub struct JobReport {
    pub job: usize,
    pub update: JobUpdate,
}

#[derive(Serialize, Deserialize)]
pub enum JobUpdate {
    /// The reply says whether the job is still wanted.
    Starting,
    /// The tests that have finished since the last such report.
    TestsDone(Vec<FinishedTest>),
    /// The worker is leaving or has a fault, and the job is not to blame.
    Returned,
    Judged(Box<WorkerResult>),
    /// A judgement too long for a message is in the object store.
    JudgedInObjectStore(Digest),
    Failed(String),
}
