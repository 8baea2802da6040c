//! What all requests and workers share.

use super::accounts::Throttle;
use super::course::{ServedAssignment, ServedCourse};
use super::lanes::Lanes;
use super::limits;
use super::net::Exposure;
use super::queue::{Queue, Task};
use super::store::Store;
use crate::class::ongoing::{ReadyProblem, SentFile, Trial};
use crate::engine::{Engine, Job, JobOptions, Listener};
use crate::error::{Error, Result};
use crate::judge::Executor;
use crate::sync::lock;
use crate::text::messages::Message;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Instant;

const HASHES_AT_ONCE: usize = 2;

pub struct App {
    pub jobs: Jobs,
    pub store: Store,
    pub queue: Queue,
    pub exposure: Exposure,
    /// The start of each cookie's name.
    pub cookie_prefix: String,
    /// Tells whoever runs the server of a fault.
    pub log: fn(Message),
    pub throttle: Throttle,
    pub requests: Lanes,
    pub streams: Lanes,
    /// A password's hash takes a core and 19 MB, so few are made at once.
    pub hashing: Lanes,
    /// Each person's last trial run, by their id.
    pub trials: Mutex<HashMap<String, TrialRun>>,
    /// For each assignment whose report is written: its revision, and the time from which a newer one is offered.
    pub reports: Mutex<HashMap<String, (String, Instant)>>,
    current: Mutex<Current>,
}

struct Current {
    course: Arc<ServedCourse>,
    /// How many times the course has been replaced.
    edition: u64,
    /// Why the course's files, as they are now, are not in use.
    broken_edit: Option<Error>,
}

/// Makes the server's jobs.
pub struct Jobs {
    pub engine: Arc<Engine>,
    pub options: JobOptions,
    pub remote: Option<Arc<dyn Executor>>,
    /// The server's own files, which no program may read.
    pub hidden: Vec<PathBuf>,
}

pub struct TrialRun {
    pub assignment: String,
    pub problem: String,
    pub state: TrialState,
}

pub enum TrialState {
    /// With no input, the samples are run.
    Waiting {
        files: Arc<[SentFile]>,
        input: Option<String>,
    },
    Done(Trial),
    JudgeError,
}

impl Jobs {
    pub fn new_job(&self, also_hidden: &[PathBuf], listener: Option<Listener>) -> Result<Job> {
        let job = self.engine.job(JobOptions {
            listener: listener.or(self.options.listener.clone()),
            ..self.options.clone()
        })?;
        for path in self.hidden.iter().chain(also_hidden) {
            job.user_files.hide(path);
        }
        if let Some(remote) = &self.remote {
            job.judge_remotely(remote.clone());
        }
        Ok(job)
    }
}

impl App {
    pub fn new(
        jobs: Jobs,
        store: Store,
        course: ServedCourse,
        workers: usize,
        exposure: Exposure,
        port: u16,
        log: fn(Message),
    ) -> App {
        App {
            jobs,
            store,
            queue: Queue::new(workers),
            // A browser takes a `__Host-` cookie from no other host. It sends any cookie to every port of a host.
            cookie_prefix: if exposure.is_encrypted() {
                format!("__Host-grade-{port}")
            } else {
                format!("grade-{port}")
            },
            exposure,
            log,
            throttle: Throttle::default(),
            requests: Lanes::new(limits::REQUESTS_AT_ONCE),
            streams: Lanes::new(limits::OPEN_STREAMS),
            hashing: Lanes::new(HASHES_AT_ONCE),
            trials: Mutex::default(),
            reports: Mutex::default(),
            current: Mutex::new(Current { course: course.into(), edition: 0, broken_edit: None }),
        }
    }

    pub fn course(&self) -> Arc<ServedCourse> {
        lock(&self.current).course.clone()
    }

    pub fn edition(&self) -> u64 {
        lock(&self.current).edition
    }

    pub fn broken_edit(&self) -> Option<Error> {
        lock(&self.current).broken_edit.clone()
    }

    pub fn replace_course(&self, course: Arc<ServedCourse>) {
        let mut current = lock(&self.current);
        *current = Current { course, edition: current.edition + 1, broken_edit: None };
    }

    pub fn set_broken_edit(&self, error: Error) {
        lock(&self.current).broken_edit = Some(error);
    }

    /// Prepares the problem unless that has been done. It may take minutes, so no request calls it.
    pub fn ready(
        &self,
        course: &ServedCourse,
        assignment: &ServedAssignment,
        exercise: usize,
    ) -> Result<Arc<ReadyProblem>> {
        assignment.problems[exercise].preparation.get(|| {
            let job = self.jobs.new_job(&course.hidden, None)?;
            job.run(|job| ReadyProblem::of(job, &assignment.class.problems[exercise]))
        })
    }

    /// Queues all stored work that is not done, and each hand-in that had a judge error.
    pub fn take_up_work(&self) -> Result<()> {
        for submission in self.store.write(|data| data.requeue())? {
            self.queue.add(&submission.author, Task::Judge(submission.id));
        }
        for id in self.store.read(|data| data.empty_drafts())? {
            self.queue.add("", Task::Rejudge(id));
        }
        Ok(())
    }
}
