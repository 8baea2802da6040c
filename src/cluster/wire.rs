//! What a coordinator and its workers say to each other, as JSON, and the subjects that carry it.

use super::parcel::SourceParcel;
use crate::judge::{Judgement, Plan};
use crate::language::Demand;
use crate::sandbox::Tier;
use crate::store::Digest;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

/// Only equal builds work together, since another might give another verdict.
pub const VERSION: &str = crate::store::BUILD;
pub const CALLS: &str = "grade.calls";
/// How often a coordinator calls, and a worker renews its leases.
pub const BEAT: Duration = Duration::from_millis(500);

pub fn presences(run: &str) -> String {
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

/// Around a call or a presence. Every version has this form, so that a stranger can be named.
#[derive(Serialize, Deserialize)]
pub struct Envelope {
    pub version: String,
    /// A run's id, or a worker's name.
    pub from: String,
    #[serde(default)]
    body: serde_json::Value,
}

impl Envelope {
    pub fn seal(from: &str, body: &impl Serialize) -> Vec<u8> {
        let body = serde_json::to_value(body).unwrap_or_default();
        encode(&Envelope { version: VERSION.into(), from: from.into(), body })
    }

    /// There is nothing for us in another version's.
    pub fn body<T: DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(&self.body).ok().filter(|_| self.version == VERSION)
    }
}

/// A coordinator's word that its run goes on.
#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    /// The number of the run's work queue, once there is one. It is made anew after a break.
    pub queue: Option<u32>,
    /// For each lane of the queue, the most urgent first.
    pub lanes: Vec<Lane>,
    pub demand: Demand,
    pub is_fresh: bool,
    pub is_over: bool,
}

/// The jobs that need the same of a worker.
#[derive(Clone, Serialize, Deserialize)]
pub struct Lane {
    pub needs: Needs,
    pub has_jobs: bool,
}

#[derive(Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Needs {
    /// Each language's definition, by its id: the submission's, and the checker's.
    pub languages: BTreeMap<String, Digest>,
    /// The weakest that will do.
    pub sandbox: Tier,
}

/// A worker's answer to a call.
#[derive(Clone, Serialize, Deserialize)]
pub struct Presence {
    pub sandbox: Tier,
    /// What keeps it from taking any job.
    pub trouble: Option<String>,
    /// Each language called for, or why it cannot be judged. One that is still being tried out is
    /// not here.
    pub languages: BTreeMap<String, Result<Ability, String>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Ability {
    pub definition: Digest,
    /// The version of the compiler or runtime.
    pub toolchain: String,
    /// Changes when a tool or a library on the worker does.
    pub installation: Digest,
}

pub enum Fit {
    Able,
    Undecided,
    Unable(String),
}

impl Presence {
    pub fn toolchain(&self, language: &str) -> Option<&String> {
        Some(&self.languages.get(language)?.as_ref().ok()?.toolchain)
    }

    /// Covers the tools and libraries that would judge a job in these languages.
    pub fn installation<'a>(&self, languages: impl IntoIterator<Item = &'a String>) -> Option<Digest> {
        let of = |id| Some(self.languages.get(id)?.as_ref().ok()?.installation);
        Some(Digest::of(&languages.into_iter().map(of).collect::<Option<Vec<_>>>()?))
    }

    pub fn fit(&self, needs: &Needs) -> Fit {
        if let Some(trouble) = &self.trouble {
            return Fit::Unable(trouble.clone());
        } else if !self.sandbox.is_at_least(needs.sandbox) {
            return Fit::Unable(format!("its sandbox is `{}`, not `{}`", self.sandbox, needs.sandbox));
        }
        let mut fit = Fit::Able;
        for (id, wanted) in &needs.languages {
            match self.languages.get(id) {
                Some(Ok(own)) if own.definition == *wanted => {}
                Some(Ok(_)) => return Fit::Unable(format!("its languages.toml defines `{id}` differently")),
                Some(Err(cause)) => return Fit::Unable(cause.clone()),
                None => fit = Fit::Undecided,
            }
        }
        fit
    }
}

/// One submission to judge.
#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    pub job: usize,
    /// Of a `TaskParcel` in the object store.
    pub task: Digest,
    pub source: SourceParcel,
    pub plan: Plan,
}

#[derive(Serialize, Deserialize)]
pub struct Judged {
    pub judgement: Judgement,
    /// As `Presence::installation` gives it.
    pub installation: Option<Digest>,
}

/// From a worker, about one job.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub job: usize,
    pub news: News,
}

#[derive(Serialize, Deserialize)]
pub enum News {
    /// The reply says whether the job is still wanted.
    Starting,
    TestsDone(usize),
    /// The worker is leaving or unwell, and the job is not to blame.
    Returned,
    Judged(Box<Judged>),
    /// A judgement too long for a message is in the object store.
    JudgedAtLength(Digest),
    Failed(String),
}
