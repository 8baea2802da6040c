//! One batch's run on the server, from its first announcement to the removal of its queue and files.

use super::Coordinator;
use super::batch::Batch;
use super::live_workers::LiveWorkers;
use crate::cluster::objects::Objects;
use crate::cluster::queue::{self, Queue};
use crate::cluster::server::{Server, fault};
use crate::cluster::wire::{self, Announcement, Envelope, HEARTBEAT, JobReport, JobUpdate, decode, encode};
use crate::error::{Error, Result};
use crate::sync::lock;
use async_nats::Message;
use futures_util::StreamExt;
use std::cell::Cell;
use std::time::Duration;
use tokio::time::{MissedTickBehavior, interval, sleep};

/// How long the server or a worker may be missing before we warn (`QUIET_WAIT`) and before we give up
/// (`FIRST_WAIT`). One that was seen earlier gets `LATER_WAIT`, since it may be restarting.
const QUIET_WAIT: Duration = Duration::from_millis(1500);
const FIRST_WAIT: Duration = Duration::from_secs(10);
const LATER_WAIT: Duration = Duration::from_secs(60);
/// The server may refuse our files or jobs this many times in a row.
const MAX_REFUSALS: u32 = 3;
/// How many heartbeats to wait for a worker whose tools match those of the cached results.
const BEATS_TO_REUSE: u32 = 4;

struct Run<'a> {
    coordinator: &'a Coordinator,
    server: &'a Server,
    batch: &'a Batch<'a>,
    id: String,
    /// The number of the queue that workers are to take from.
    queue: Cell<Option<u32>>,
}

/// How long the server, or a worker for one job group, has been missing. The length is counted in heartbeats
/// and not by the clock, so that time in which this process was suspended does not count.
#[derive(Clone, Default)]
struct Outage {
    length: Duration,
    was_there: bool,
}

pub async fn run_to_end(coordinator: &Coordinator, batch: &Batch<'_>) -> Result<()> {
    let server = &coordinator.server;
    let run = Run { coordinator, server, batch, id: wire::random_id(), queue: Cell::new(None) };
    let ending = tokio::select! {
        ending = run.serve_until_done() => ending,
        error = run.keep_queue_filled() => Err(error),
        () = coordinator.interrupt.arrival() => Err(Error::judge("the run was interrupted")),
    };
    if server.is_connected() {
        run.announce(true).await;
        queue::clear_away(server, &run.id).await;
    }
    ending
}

impl Run<'_> {
    /// Announces the run and receives the workers' reports, until every job has its result.
    async fn serve_until_done(&self) -> Result<()> {
        let listen =
            async |subject| self.server.client.subscribe(subject).await.map_err(fault("listen to workers"));
        let mut statuses = listen(wire::statuses(&self.id)).await?;
        let mut reports = listen(wire::reports(&self.id)).await?;
        let (mut live_workers, mut heartbeat) = (LiveWorkers::default(), interval(HEARTBEAT));
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut of_server = Outage { was_there: true, ..Outage::default() };
        let mut of_workers = vec![Outage::default(); self.batch.groups().len()];
        while !self.batch.is_done() {
            tokio::select! {
                Some(message) = reports.next() => self.receive(message).await,
                Some(message) = statuses.next() => match decode(&message.payload).map(|answer| live_workers.note(answer)) {
                    Some(Ok(worker)) => self.batch.reuse_for(&worker),
                    Some(Err(Some(warning))) => (self.coordinator.notify)(&warning),
                    _ => {}
                },
                _ = heartbeat.tick() => {
                    let lost = || Error::judge(format!("the NATS server at {} is gone", self.server.name));
                    let cause = (!self.server.is_connected()).then(lost);
                    self.count_outage(&mut of_server, cause.as_ref(), &mut Vec::new())?;
                    if cause.is_none() {
                        self.look_for_workers(&live_workers, &mut of_workers)?;
                        live_workers.count_announcement();
                        self.announce(false).await;
                    }
                }
            }
        }
        Ok(())
    }

    async fn announce(&self, is_over: bool) {
        let (groups, demand) = (self.batch.groups(), self.batch.demand.clone());
        let is_fresh = self.coordinator.judge.cache.is_fresh;
        let announcement = Envelope::encode(
            &self.id,
            &Announcement { queue: self.queue.get(), groups, demand, is_fresh, is_over },
        );
        let _ = self
            .server
            .client
            .publish_with_reply(wire::ANNOUNCEMENTS, wire::statuses(&self.id), announcement.into())
            .await;
    }

    /// Gives up on the jobs that no worker has been able to take for too long, and on the whole run
    /// if there is no worker at all.
    fn look_for_workers(&self, live_workers: &LiveWorkers, outages: &mut [Outage]) -> Result<()> {
        let (mut said, groups) = (Vec::new(), self.batch.groups().into_iter().zip(outages).enumerate());
        for (at, (group, outage)) in groups.filter(|(_, (group, _))| group.has_jobs) {
            let cause = live_workers.problem_with(&group.requirements, &self.server.name);
            outage.was_there |= live_workers.has_able(&group.requirements);
            let mut unable = lock(&self.coordinator.unable);
            unable.retain(|id, _| {
                group.requirements.languages.get(id).is_none_or(|wanted| !live_workers.offers(id, *wanted))
            });
            let is_known = group.requirements.languages.keys().any(|id| unable.contains_key(id));
            let given_up = match &cause {
                Some(cause) if is_known && live_workers.has_worker() => Err(cause.clone()),
                _ => self.count_outage(outage, cause.as_ref(), &mut said),
            };
            match given_up {
                Err(error) if !live_workers.has_worker() => return Err(error),
                Err(error) => {
                    let lacking = group
                        .requirements
                        .languages
                        .iter()
                        .filter(|(id, wanted)| !live_workers.offers(id, **wanted));
                    unable.extend(lacking.map(|(id, _)| (id.clone(), error.clone())));
                    for job in self.batch.open_in(at) {
                        self.batch.fail(job, &error);
                    }
                }
                Ok(()) => {}
            }
        }
        Ok(())
    }

    /// Adds one heartbeat to an outage, and fails once the outage has lasted too long. `said` holds the
    /// warnings already given, so that several job groups do not repeat one.
    fn count_outage(&self, outage: &mut Outage, cause: Option<&Error>, said: &mut Vec<String>) -> Result<()> {
        let Some(cause) = cause else {
            outage.length = Duration::ZERO;
            return Ok(());
        };
        outage.length += HEARTBEAT;
        let wait = self.coordinator.wait.unwrap_or(if outage.was_there { LATER_WAIT } else { FIRST_WAIT });
        if outage.length > wait.max(QUIET_WAIT) {
            return Err(cause.clone());
        } else if outage.length == QUIET_WAIT && !said.contains(&cause.message.to_string()) {
            (self.coordinator.notify)(&format!("{cause}; waiting up to {} s", wait.as_secs()));
            said.push(cause.message.to_string());
        }
        Ok(())
    }

    /// Handles a worker's report. The worker keeps its job until we reply, so returning with no reply makes
    /// it send the result again.
    async fn receive(&self, message: Message) {
        let Some(JobReport { job, update }) = decode(&message.payload) else { return };
        let mut is_wanted = false;
        match update {
            JobUpdate::Starting => is_wanted = self.batch.start(job),
            JobUpdate::TestsDone(finished) => self.batch.advance(job, finished),
            JobUpdate::Returned => self.batch.take_back(job),
            JobUpdate::Judged(judgement) => self.batch.accept(job, *judgement),
            JobUpdate::Failed(cause) => self.batch.fail(job, &Error::judge(cause)),
            JobUpdate::JudgedInObjectStore(digest) => {
                let Ok(objects) = Objects::open(self.server, &self.id).await else { return };
                let Ok(file) = objects.fetch(digest, &self.coordinator.judge.cache).await else { return };
                let Some(judgement) = file.read(u64::MAX).ok().and_then(|bytes| decode(&bytes)) else {
                    return;
                };
                self.batch.accept(job, judgement);
            }
        }
        if let Some(reply) = message.reply {
            let _ = self.server.client.publish(reply, encode(&is_wanted).into()).await;
        }
    }

    /// Puts the files and the open jobs on the server, and does so again after a broken connection, since the
    /// server may have lost some. Returns only if the server keeps refusing them.
    async fn keep_queue_filled(&self) -> Error {
        let (mut queue, mut refusals) = (Queue { server: self.server, run: &self.id, number: 0 }, 0);
        // Waits for the workers' first answers. If those show that every cached result can be reused, a
        // regrade need not send anything.
        for _ in (0..BEATS_TO_REUSE).take_while(|_| self.batch.may_reuse()) {
            sleep(HEARTBEAT).await;
        }
        loop {
            let connections = self.server.connections();
            let is_unbroken = || self.server.is_connected() && self.server.connections() == connections;
            match self.fill_queue(&queue).await {
                Ok(()) => {
                    refusals = 0;
                    while is_unbroken() && queue.has_jobs().await {
                        sleep(HEARTBEAT).await;
                    }
                }
                Err(error) if is_unbroken() && refusals >= MAX_REFUSALS => {
                    return error.help("see the server's log, and its limits on storage");
                }
                Err(_) => refusals += u32::from(is_unbroken()),
            }
            self.queue.set(None);
            sleep(HEARTBEAT).await;
            while !self.server.is_connected() {
                sleep(HEARTBEAT).await;
            }
            queue.remove().await;
            queue.number += 1;
        }
    }

    async fn fill_queue(&self, queue: &Queue<'_>) -> Result<()> {
        Objects::create(self.server, &self.id).await?.put_all(&self.batch.files).await?;
        queue.create(self.batch.groups().len()).await?;
        queue.fill(self.batch.reissue()).await?;
        self.queue.set(Some(queue.number));
        self.announce(false).await;
        Ok(())
    }
}
