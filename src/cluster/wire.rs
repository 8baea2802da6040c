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

/// A coordinator and a worker must be the same build of grade, since another might give another verdict.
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

/// Sixteen random hexadecimal digits, to name a run or a worker.
pub fn random_id() -> String {
    format!("{:016x}", RandomState::new().hash_one(std::process::id()))
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("messages hold only what JSON can")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    serde_json::from_slice(bytes).ok()
}

/// The wrapper of an announcement or a status. Its form is the same in every build, so that a warning can
/// name a worker of another build.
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

    /// The message inside, or `None` if it is malformed or another version of grade sent it.
    pub fn body<T: DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(&self.body).ok().filter(|_| self.version == VERSION)
    }
}

/// A coordinator's message that its run goes on.
#[derive(Clone, Serialize, Deserialize)]
pub struct Announcement {
    /// The number of the run's work queue, once there is one. After a broken connection, the queue is made
    /// anew with the next number.
    pub queue: Option<u32>,
    /// The queue's job groups, in the order in which workers should take from them.
    pub groups: Vec<JobGroup>,
    pub demand: SharedBuildWork,
    pub is_fresh: bool,
    pub is_over: bool,
}

/// The jobs that need the same languages and sandbox from a worker.
#[derive(Clone, Serialize, Deserialize)]
pub struct JobGroup {
    pub requirements: Requirements,
    pub has_jobs: bool,
}

#[derive(Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Requirements {
    /// The digest of each language's definition, by id, for the submission's language and those of the
    /// checkers.
    pub languages: BTreeMap<String, Digest>,
    /// The weakest sandbox that will do.
    pub sandbox: Tier,
}

/// A worker's answer to an announcement.
#[derive(Clone, Serialize, Deserialize)]
pub struct WorkerStatus {
    pub sandbox: Tier,
    /// The fault that keeps the worker from taking any job.
    pub trouble: Option<String>,
    /// The worker's support for each language asked for, or why it cannot judge that language. A language
    /// that is still being tried out is left out.
    pub languages: BTreeMap<String, Result<LanguageSupport, String>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LanguageSupport {
    pub definition: Digest,
    /// The version of the compiler or runtime.
    pub toolchain: String,
    /// A digest that changes when one of the language's tools or libraries changes on the worker.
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

    /// One digest of the tools and libraries that would judge a job in these languages, or `None` if the
    /// worker does not offer them all.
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
    /// The digest of a `PackedProblem` in the object store.
    pub prepared: Digest,
    pub source: PackedSource,
    pub options: JudgeOptions,
}

#[derive(Serialize, Deserialize)]
pub struct WorkerResult {
    pub judgement: Judgement,
    /// The digest of the tools and libraries that judged the job, from `WorkerStatus::installation`.
    pub installation: Option<Digest>,
}

/// A worker's message to the coordinator about one job.
#[derive(Serialize, Deserialize)]
pub struct JobReport {
    pub job: usize,
    pub update: JobUpdate,
}

#[derive(Serialize, Deserialize)]
pub enum JobUpdate {
    /// The worker is about to judge the job. The coordinator's reply says whether the job is still wanted.
    Starting,
    /// The tests that have finished since the last such report.
    TestsDone(Vec<FinishedTest>),
    /// The worker gives the job back because it is leaving or has a fault. This does not count as a try.
    Returned,
    Judged(Box<WorkerResult>),
    /// A judgement too long for a message is in the object store.
    JudgedInObjectStore(Digest),
    Failed(String),
}
