//! One job on a worker, from taking it off the queue until the coordinator confirms that it has the result.

use super::Worker;
use super::active_run::ActiveRun;
use crate::check::Verdict;
use crate::cluster::objects::FetchError;
use crate::cluster::wire::{self, HEARTBEAT, JobMessage, JobReport, JobUpdate, WorkerResult, decode, encode};
use crate::error::Error;
use crate::files::Digest;
use crate::judge::{FinishedTest, Judgement};
use crate::sync::lock;
use async_nats::RequestErrorKind;
use async_nats::jetstream::{AckKind, Message};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use tokio::time::sleep;

/// A file's transfer is tried again this many times. Failures while the server is unreachable do not count.
const MAX_FAILURES: u32 = 20;

struct LeasedJob<'a> {
    worker: &'a Worker,
    active_run: &'a Arc<ActiveRun>,
    job_message: JobMessage,
    languages: Vec<String>,
    has_started: AtomicBool,
    /// The finished tests of which the coordinator has not been told.
    tests_done: Arc<Mutex<Vec<FinishedTest>>>,
}

pub async fn run(worker: &Worker, active_run: &Arc<ActiveRun>, message: Message, languages: Vec<String>) {
    let Some(job_message) = decode(&message.payload) else {
        return drop(message.ack_with(AckKind::Term).await);
    };
    let job = LeasedJob {
        worker,
        active_run,
        job_message,
        languages,
        has_started: AtomicBool::new(false),
        tests_done: Arc::default(),
    };
    let is_retry = message.info().is_ok_and(|info| info.delivered > 1);
    let ending = tokio::select! {
        is_done = job.run_to_end(is_retry) => if is_done { AckKind::Ack } else { AckKind::Nak(None) },
        () = job.keep_lease(&message) => AckKind::Nak(None),
    };
    let _ = message.ack_with(ending).await;
}

impl LeasedJob<'_> {
    /// Renews the job's lease and reports finished tests on each heartbeat, until the worker is interrupted.
    async fn keep_lease(&self, message: &Message) {
        while !self.worker.interrupt.has_arrived() {
            sleep(HEARTBEAT).await;
            if self.worker.server.is_connected() {
                let _ = message.ack_with(AckKind::Progress).await;
                let finished = std::mem::take(&mut *lock(&self.tests_done));
                self.tell(JobUpdate::TestsDone(finished)).await;
            }
        }
        if self.has_started.load(Relaxed) {
            self.tell(JobUpdate::Returned).await;
        }
    }

    /// Judges the job and reports the result. Returns false if the job should go back into the queue for
    /// another worker.
    async fn run_to_end(&self, is_retry: bool) -> bool {
        let exclusive = &self.worker.exclusive;
        let _turn = if is_retry {
            (Some(exclusive.write().await), None)
        } else {
            (None, Some(exclusive.read().await))
        };
        if self.ask(JobUpdate::Starting).await != Some(true) {
            return true;
        }
        self.has_started.store(true, Relaxed);
        let judged = self.judge().await;
        let is_fault = judged.as_ref().map_or(true, |judgement| judgement.verdict == Verdict::JudgeError);
        let has_local_fault = is_fault
            && (self.active_run.has_local_fault()
                || !self.active_run.languages_still_work(self.languages.clone()).await);
        let words = match &judged {
            Ok(Judgement { message: Some(cause), .. }) if is_fault => cause.to_string(),
            Ok(judgement) => format!("{} {}/{}", judgement.verdict, judgement.passed, judgement.total),
            Err(error) => error.to_string(),
        };
        (self.worker.log)(&format!("run {}, job {}: {words}", self.active_run.run, self.job_message.job));
        // A faulty worker gives the job back. Otherwise it would quickly turn every queued job into a judge
        // error.
        let update = match judged {
            _ if has_local_fault => JobUpdate::Returned,
            Ok(judgement) => self.wrap(judgement).await,
            Err(error) => self.failure(&error),
        };
        self.ask(update).await;
        !has_local_fault
    }

    fn failure(&self, error: &Error) -> JobUpdate {
        JobUpdate::Failed(format!("on the worker {}: {error}", self.worker.name))
    }

    async fn judge(&self) -> Result<Judgement, Error> {
        let (prepared, source) =
            self.with_retries(|| self.active_run.unpack(&self.worker.server, &self.job_message)).await?;
        let (options, tests_done) = (self.job_message.options, self.tests_done.clone());
        let on_test = move |finished| lock(&tests_done).push(finished);
        let judgement = self
            .active_run
            .on_threads(move |judge| Ok(judge.judge(&prepared, &source, options, &on_test)))
            .await?;
        let toolchain = self.active_run.status().toolchain(&judgement.language).cloned();
        Ok(Judgement { worker: Some(self.worker.name.clone()), toolchain, ..judgement })
    }

    async fn wrap(&self, judgement: Judgement) -> JobUpdate {
        let judged =
            WorkerResult { judgement, installation: self.active_run.status().installation(&self.languages) };
        let (server, bytes) = (&self.worker.server, encode(&judged));
        if bytes.len() + 1024 < server.client.max_payload() {
            return JobUpdate::Judged(judged.into());
        }
        let (digest, content) = (Digest::of_bytes(&bytes), &bytes.into());
        let put = || async {
            self.active_run.objects(server).await?.put(digest, content).await.map_err(FetchError::Transient)
        };
        self.with_retries(put)
            .await
            .map_or_else(|error| self.failure(&error), |()| JobUpdate::JudgedInObjectStore(digest))
    }

    /// Repeats `attempt` while its error is transient, up to `MAX_FAILURES` times.
    async fn with_retries<T, F: Future<Output = Result<T, FetchError>>>(
        &self,
        attempt: impl Fn() -> F,
    ) -> Result<T, Error> {
        let mut failures = 0;
        loop {
            match attempt().await {
                Ok(done) => return Ok(done),
                Err(FetchError::Transient(_)) if failures < MAX_FAILURES && !self.active_run.is_over() => {}
                Err(FetchError::Local(error)) => {
                    self.active_run.report_local_fault(error.clone());
                    return Err(error);
                }
                Err(FetchError::Transient(error) | FetchError::Permanent(error)) => return Err(error),
            }
            failures += u32::from(self.worker.server.is_connected());
            sleep(HEARTBEAT).await;
        }
    }

    async fn tell(&self, update: JobUpdate) {
        let report = encode(&JobReport { job: self.job_message.job, update });
        let _ = self.worker.server.client.publish(wire::reports(&self.active_run.run), report.into()).await;
    }

    /// Repeats a report until the coordinator has replied or is gone. The reply says whether the
    /// job is still wanted.
    async fn ask(&self, update: JobUpdate) -> Option<bool> {
        let (server, report) =
            (&self.worker.server, encode(&JobReport { job: self.job_message.job, update }));
        while !self.active_run.is_over() {
            if server.is_connected() {
                match server.client.request(wire::reports(&self.active_run.run), report.clone().into()).await
                {
                    Ok(reply) => return decode(&reply.payload),
                    // The coordinator is gone, so this slot is freed for another run. If the coordinator
                    // comes back, it queues its open jobs again.
                    Err(error)
                        if error.kind() == RequestErrorKind::NoResponders && self.active_run.is_paused() =>
                    {
                        break;
                    }
                    Err(_) => {}
                }
            }
            sleep(HEARTBEAT).await;
        }
        None
    }
}
