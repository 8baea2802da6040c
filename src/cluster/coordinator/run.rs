//! One batch on the server, from the first call to the clearing away.

use super::Coordinator;
use super::batch::Batch;
use super::roll::Roll;
use crate::cluster::objects::Objects;
use crate::cluster::queue::{self, Queue};
use crate::cluster::server::{Server, fault};
use crate::cluster::wire::{self, BEAT, Call, Envelope, News, Report, decode, encode};
use crate::error::{Error, Result};
use crate::sync::lock;
use async_nats::Message;
use futures_util::StreamExt;
use std::cell::Cell;
use std::time::Duration;
use tokio::time::{MissedTickBehavior, interval, sleep};

/// How long something may be lacking before we say so, and before we give up. What has been there
/// is waited for longer, since it may be restarting.
const QUIET_WAIT: Duration = Duration::from_millis(1500);
const FIRST_WAIT: Duration = Duration::from_secs(10);
const LATER_WAIT: Duration = Duration::from_secs(60);
/// The server may refuse our files or jobs this many times in a row.
const MAX_REFUSALS: u32 = 3;
const BEATS_TO_REUSE: u32 = 4;

struct Run<'a> {
    coordinator: &'a Coordinator<'a>,
    server: &'a Server,
    batch: &'a Batch<'a>,
    id: String,
    /// The number of the queue that workers are to take from.
    queue: Cell<Option<u32>>,
}

/// For how long the server, or a worker for one lane, has been lacking. It counts beats and not
/// the clock, so that time for which we were suspended is held against nobody.
#[derive(Clone, Default)]
struct Absence {
    length: Duration,
    was_there: bool,
}

pub async fn see_through(coordinator: &Coordinator<'_>, batch: &Batch<'_>) -> Result<()> {
    let server = &coordinator.server;
    let run = Run { coordinator, server, batch, id: wire::random_id(), queue: Cell::new(None) };
    let ending = tokio::select! {
        ending = run.attend() => ending,
        error = run.keep_stocked() => Err(error),
        () = coordinator.interrupt.arrival() => Err(Error::judge("the run was interrupted")),
    };
    if server.is_connected() {
        run.call(true).await;
        queue::clear_away(server, &run.id).await;
    }
    ending
}

impl Run<'_> {
    /// Calls the workers and hears their reports, until every job has its result.
    async fn attend(&self) -> Result<()> {
        let listen =
            async |subject| self.server.client.subscribe(subject).await.map_err(fault("listen to workers"));
        let mut presences = listen(wire::presences(&self.id)).await?;
        let mut reports = listen(wire::reports(&self.id)).await?;
        let (mut roll, mut beat) = (Roll::default(), interval(BEAT));
        beat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut of_server = Absence { was_there: true, ..Absence::default() };
        let mut of_workers = vec![Absence::default(); self.batch.lanes().len()];
        while !self.batch.is_done() {
            tokio::select! {
                Some(message) = reports.next() => self.hear(message).await,
                Some(message) = presences.next() => match decode(&message.payload).map(|answer| roll.note(answer)) {
                    Some(Ok(worker)) => self.batch.reuse_for(&worker),
                    Some(Err(Some(warning))) => (self.coordinator.notify)(&warning),
                    _ => {}
                },
                _ = beat.tick() => {
                    let lost = || Error::judge(format!("the NATS server at {} is gone", self.server.name));
                    let lack = (!self.server.is_connected()).then(lost);
                    self.endure(&mut of_server, lack.as_ref(), &mut Vec::new())?;
                    if lack.is_none() {
                        self.look_for_workers(&roll, &mut of_workers)?;
                        roll.count_call();
                        self.call(false).await;
                    }
                }
            }
        }
        Ok(())
    }

    async fn call(&self, is_over: bool) {
        let (lanes, demand) = (self.batch.lanes(), self.batch.demand.clone());
        let is_fresh = self.coordinator.judge.store.is_fresh;
        let call =
            Envelope::seal(&self.id, &Call { queue: self.queue.get(), lanes, demand, is_fresh, is_over });
        let _ =
            self.server.client.publish_with_reply(wire::CALLS, wire::presences(&self.id), call.into()).await;
    }

    /// Gives up on the jobs that no worker has been able to take for too long, and on the whole run
    /// if there is no worker at all.
    fn look_for_workers(&self, roll: &Roll, absences: &mut [Absence]) -> Result<()> {
        let (mut said, lanes) = (Vec::new(), self.batch.lanes().into_iter().zip(absences).enumerate());
        for (at, (lane, absence)) in lanes.filter(|(_, (lane, _))| lane.has_jobs) {
            let lack = roll.lack(&lane.needs, &self.server.name);
            absence.was_there |= roll.has_able(&lane.needs);
            let mut unable = lock(&self.coordinator.unable);
            unable
                .retain(|id, _| lane.needs.languages.get(id).is_none_or(|wanted| !roll.offers(id, *wanted)));
            let is_known = lane.needs.languages.keys().any(|id| unable.contains_key(id));
            let given_up = match &lack {
                Some(lack) if is_known && roll.has_worker() => Err(lack.clone()),
                _ => self.endure(absence, lack.as_ref(), &mut said),
            };
            match given_up {
                Err(error) if !roll.has_worker() => return Err(error),
                Err(error) => {
                    let lacking =
                        lane.needs.languages.iter().filter(|(id, wanted)| !roll.offers(id, **wanted));
                    unable.extend(lacking.map(|(id, _)| (id.clone(), error.clone())));
                    self.batch.open_in(at).for_each(|job| self.batch.fail(job, &error));
                }
                Ok(()) => {}
            }
        }
        Ok(())
    }

    /// Counts one beat. `said` keeps several lanes from saying the same.
    fn endure(&self, absence: &mut Absence, lack: Option<&Error>, said: &mut Vec<String>) -> Result<()> {
        let Some(lack) = lack else {
            absence.length = Duration::ZERO;
            return Ok(());
        };
        absence.length += BEAT;
        let wait = self.coordinator.wait.unwrap_or(if absence.was_there { LATER_WAIT } else { FIRST_WAIT });
        if absence.length > wait.max(QUIET_WAIT) {
            return Err(lack.clone());
        } else if absence.length == QUIET_WAIT && !said.contains(&lack.message) {
            (self.coordinator.notify)(&format!("{lack}; waiting up to {} s", wait.as_secs()));
            said.push(lack.message.clone());
        }
        Ok(())
    }

    /// A worker keeps a job until it has our reply, so a result that is not yet ours is not lost.
    async fn hear(&self, message: Message) {
        let Some(Report { job, news }) = decode(&message.payload) else { return };
        let mut is_wanted = false;
        match news {
            News::Starting => is_wanted = self.batch.start(job),
            News::TestsDone(count) => self.batch.advance(job, count),
            News::Returned => self.batch.take_back(job),
            News::Judged(judgement) => self.batch.accept(job, *judgement),
            News::Failed(cause) => self.batch.fail(job, &Error::judge(cause)),
            News::JudgedAtLength(digest) => {
                let Ok(objects) = Objects::open(self.server, &self.id).await else { return };
                let Ok(file) = objects.fetch(digest, &self.coordinator.judge.store).await else { return };
                let Some(judgement) = file.read(u64::MAX).ok().and_then(|it| decode(&it)) else { return };
                self.batch.accept(job, judgement);
            }
        }
        if let Some(reply) = message.reply {
            let _ = self.server.client.publish(reply, encode(&is_wanted).into()).await;
        }
    }

    /// Puts the files and the open jobs on the server, and does so again after any break, in which
    /// the server may have lost some. Ends only if the server keeps refusing them.
    async fn keep_stocked(&self) -> Error {
        let (mut queue, mut refusals) = (Queue { server: self.server, run: &self.id, number: 0 }, 0);
        // A regrade sends nothing if the workers' first answers show that all its results stand.
        for _ in (0..BEATS_TO_REUSE).take_while(|_| self.batch.may_reuse()) {
            sleep(BEAT).await;
        }
        loop {
            let connections = self.server.connections();
            let is_unbroken = || self.server.is_connected() && self.server.connections() == connections;
            match self.stock(&queue).await {
                Ok(()) => {
                    refusals = 0;
                    while is_unbroken() && queue.has_jobs().await {
                        sleep(BEAT).await;
                    }
                }
                Err(error) if is_unbroken() && refusals >= MAX_REFUSALS => {
                    return error.help("see the server's log, and its limits on storage");
                }
                Err(_) => refusals += u32::from(is_unbroken()),
            }
            self.queue.set(None);
            sleep(BEAT).await;
            while !self.server.is_connected() {
                sleep(BEAT).await;
            }
            queue.remove().await;
            queue.number += 1;
        }
    }

    async fn stock(&self, queue: &Queue<'_>) -> Result<()> {
        Objects::create(self.server, &self.id).await?.put_all(&self.batch.files).await?;
        queue.create(self.batch.lanes().len()).await?;
        queue.fill(self.batch.reissue()).await?;
        self.queue.set(Some(queue.number));
        self.call(false).await;
        Ok(())
    }
}
