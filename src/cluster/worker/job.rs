//! One job on a worker, from its lease to the coordinator's receipt for its result.

use super::Worker;
use super::shift::{Shift, on_pool};
use crate::check::Verdict;
use crate::cluster::objects::Setback;
use crate::cluster::wire::{self, BEAT, Judged, News, Order, Report, decode, encode};
use crate::error::Error;
use crate::judge::Judgement;
use crate::store::Digest;
use async_nats::RequestErrorKind;
use async_nats::jetstream::{AckKind, Message};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use tokio::time::sleep;

/// A file may fail to come this many times while the server is there.
const MAX_SETBACKS: u32 = 20;

struct Job<'a> {
    worker: &'a Worker,
    shift: &'a Arc<Shift>,
    order: Order,
    languages: Vec<String>,
    has_started: AtomicBool,
    tests_done: Arc<AtomicUsize>,
}

pub async fn carry_out(worker: &Worker, shift: &Arc<Shift>, message: Message, languages: Vec<String>) {
    let Some(order) = decode(&message.payload) else { return drop(message.ack_with(AckKind::Term).await) };
    let job = Job {
        worker,
        shift,
        order,
        languages,
        has_started: AtomicBool::new(false),
        tests_done: Arc::default(),
    };
    let is_retry = message.info().is_ok_and(|info| info.delivered > 1);
    let ending = tokio::select! {
        is_done = job.see_through(is_retry) => if is_done { AckKind::Ack } else { AckKind::Nak(None) },
        () = job.keep_lease(&message) => AckKind::Nak(None),
    };
    let _ = message.ack_with(ending).await;
}

impl Job<'_> {
    /// Ends when the worker is told to leave.
    async fn keep_lease(&self, message: &Message) {
        while !self.worker.interrupt.has_come() {
            sleep(BEAT).await;
            if self.worker.server.is_connected() {
                let _ = message.ack_with(AckKind::Progress).await;
                self.tell(News::TestsDone(self.tests_done.load(Relaxed))).await;
            }
        }
        if self.has_started.load(Relaxed) {
            self.tell(News::Returned).await;
        }
    }

    /// Says whether the job is done with, and not for another worker to take.
    async fn see_through(&self, is_retry: bool) -> bool {
        let floor = &self.worker.floor;
        let _turn =
            if is_retry { (Some(floor.write().await), None) } else { (None, Some(floor.read().await)) };
        if self.ask(News::Starting).await != Some(true) {
            return true;
        }
        self.has_started.store(true, Relaxed);
        let judged = self.judge().await;
        let is_fault = judged.as_ref().map_or(true, |it| it.verdict == Verdict::JudgeError);
        let is_sick =
            is_fault && (self.shift.is_sick() || !self.shift.is_sound(self.languages.clone()).await);
        let words = match &judged {
            Ok(Judgement { message: Some(cause), .. }) if is_fault => cause.clone(),
            Ok(judgement) => format!("{} {}/{}", judgement.verdict, judgement.passed, judgement.total),
            Err(error) => error.to_string(),
        };
        (self.worker.log)(&format!("run {}, job {}: {words}", self.shift.run, self.order.job));
        // A worker that fails at once would otherwise empty the queue into judge errors.
        let news = match judged {
            _ if is_sick => News::Returned,
            Ok(judgement) => self.wrap(judgement).await,
            Err(error) => self.failure(&error),
        };
        self.ask(news).await;
        !is_sick
    }

    fn failure(&self, error: &Error) -> News {
        News::Failed(format!("on the worker {}: {error}", self.worker.name))
    }

    async fn judge(&self) -> Result<Judgement, Error> {
        let (task, source) = self.persist(|| self.shift.unpack(&self.worker.server, &self.order)).await?;
        let (shift, plan, tests_done) = (self.shift.clone(), self.order.plan, self.tests_done.clone());
        let count = move |done| _ = tests_done.fetch_max(done, Relaxed);
        let judgement = on_pool(move || Ok(shift.judge.judge(&task, &source, plan, &count))).await?;
        let toolchain = self.shift.presence().toolchain(&judgement.language).cloned();
        Ok(Judgement { worker: Some(self.worker.name.clone()), toolchain, ..judgement })
    }

    async fn wrap(&self, judgement: Judgement) -> News {
        let judged = Judged { judgement, installation: self.shift.presence().installation(&self.languages) };
        let (server, bytes) = (&self.worker.server, encode(&judged));
        if bytes.len() + 1024 < server.client.max_payload() {
            return News::Judged(judged.into());
        }
        let (digest, content) = (Digest::of_bytes(&bytes), &bytes.into());
        let put = || async {
            self.shift.objects(server).await?.put(digest, content).await.map_err(Setback::Passing)
        };
        self.persist(put).await.map_or_else(|error| self.failure(&error), |()| News::JudgedAtLength(digest))
    }

    /// Tries again while the trouble may pass.
    async fn persist<T, F: Future<Output = Result<T, Setback>>>(
        &self,
        attempt: impl Fn() -> F,
    ) -> Result<T, Error> {
        let mut setbacks = 0;
        loop {
            match attempt().await {
                Ok(done) => return Ok(done),
                Err(Setback::Passing(_)) if setbacks < MAX_SETBACKS && !self.shift.is_over() => {}
                Err(Setback::Local(error)) => {
                    self.shift.report_sick(error.clone());
                    return Err(error);
                }
                Err(Setback::Passing(error) | Setback::Lasting(error)) => return Err(error),
            }
            setbacks += u32::from(self.worker.server.is_connected());
            sleep(BEAT).await;
        }
    }

    async fn tell(&self, news: News) {
        let report = encode(&Report { job: self.order.job, news });
        let _ = self.worker.server.client.publish(wire::reports(&self.shift.run), report.into()).await;
    }

    /// Repeats a report until the coordinator has replied or is gone. The reply says whether the
    /// job is still wanted.
    async fn ask(&self, news: News) -> Option<bool> {
        let (server, report) = (&self.worker.server, encode(&Report { job: self.order.job, news }));
        while !self.shift.is_over() {
            if server.is_connected() {
                match server.client.request(wire::reports(&self.shift.run), report.clone().into()).await {
                    Ok(reply) => return decode(&reply.payload),
                    // One that comes back queues its open jobs again, and other runs are waiting.
                    Err(error)
                        if error.kind() == RequestErrorKind::NoResponders && self.shift.is_paused() =>
                    {
                        break;
                    }
                    Err(_) => {}
                }
            }
            sleep(BEAT).await;
        }
        None
    }
}
