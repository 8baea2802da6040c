//! `grade worker`: answers coordinators' announcements, and takes their jobs in turn.

mod active_run;
mod job;

use super::interrupt::Interrupt;
use super::server::{self, Access, Server, fault};
use super::wire::{self, Announcement, Envelope, HEARTBEAT, decode};
use super::{Notify, queue};
use crate::engine::{Engine, JobOptions};
use crate::error::Result;
use crate::sync::lock;
use active_run::ActiveRun;
use async_nats::Message;
use futures_util::StreamExt;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::sync::{RwLock, watch};
use tokio::time::{MissedTickBehavior, interval, timeout};

/// When a run's announcements stop, we take no more of its jobs after the first of these times, and remove it
/// from the server after the second.
const SILENCE_TO_PAUSE: Duration = Duration::from_secs(3);
const SILENCE_TO_CLEAR: Duration = Duration::from_secs(15);
const BEATS_BETWEEN_SWEEPS: u32 = 10;

pub struct Worker {
    /// The host's name and a random part, so that it differs between processes.
    name: String,
    server: Server,
    access: Access,
    /// Each run gets a new `Job` of this engine, so a failure in one run is not remembered in the next.
    engine: Arc<Engine>,
    job_options: JobOptions,
    log: Notify,
    /// The runs that we work for. The one whose turn it is comes first.
    active_runs: Mutex<VecDeque<Arc<ActiveRun>>>,
    /// Wakes the idle slots when there may be a new job to take.
    wake: watch::Sender<()>,
    /// A redelivered job may have crashed its last worker, so it takes the write lock and runs alone. A
    /// second crash then loses no other job.
    exclusive: RwLock<()>,
    interrupt: Interrupt,
}

impl Worker {
    /// Works until it is interrupted or terminated, and then gives its jobs back.
    pub fn serve(engine: Arc<Engine>, job_options: JobOptions, access: &Access, log: Notify) -> Result<()> {
        let runtime = server::runtime()?;
        let server = runtime.block_on(Server::connect(access, log))?;
        let interrupt = Interrupt::watch()?;
        interrupt.defer();
        let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
        let name = format!("{host}-{}", &wire::random_id()[..8]);
        let (active_runs, wake, exclusive) = Default::default();

        let worker = Arc::new(Worker {
            name,
            server,
            access: access.clone(),
            engine,
            job_options,
            log,
            active_runs,
            wake,
            exclusive,
            interrupt,
        });
        let served = runtime.block_on(worker.serve_until_done());
        // Tests may still be running. The sandbox ends them when we are gone.
        runtime.shutdown_background();
        served
    }

    async fn serve_until_done(self: &Arc<Self>) -> Result<()> {
        let client = &self.server.client;
        let mut announcements =
            client.subscribe(wire::ANNOUNCEMENTS).await.map_err(fault("listen for work"))?;
        client.flush().await.map_err(fault("listen for work"))?;
        let (slots, tier) = (self.engine.slots, self.engine.sandbox.tier());
        let (name, server) = (&self.name, &self.server.name);
        (self.log)(&format!("{name} is ready at {server}: {slots} at once, sandbox {tier}"));
        let slots: Vec<_> = (0..slots).map(|_| tokio::spawn(self.clone().work())).collect();
        // How long each run has been silent. Runs that we do not work for are included, since they may have
        // left something on the server.
        let mut silences: HashMap<String, Duration> = HashMap::new();
        let (mut heartbeat, mut heartbeats, mut was_connected) = (interval(HEARTBEAT), 0, true);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while !self.interrupt.has_arrived() {
            tokio::select! {
                Some(message) = announcements.next() => {
                    silences.extend(self.answer(message).await.map(|run| (run, Duration::ZERO)));
                }
                _ = heartbeat.tick() => {
                    let is_connected = self.server.is_connected();
                    if std::mem::replace(&mut was_connected, is_connected) != is_connected {
                        (self.log)(if is_connected { "the server is back" } else { "the server is gone; waiting" });
                    }
                    if is_connected {
                        self.count_silence(&mut silences, heartbeats % BEATS_BETWEEN_SWEEPS == 0).await;
                        heartbeats += 1;
                    }
                }
            }
        }
        let _ = timeout(2 * HEARTBEAT, futures_util::future::join_all(slots)).await;
        let _ = timeout(2 * HEARTBEAT, client.flush()).await;
        Ok(())
    }

    /// Answers an announcement with our status. Returns the run's id, or `None` if the run is over or the
    /// announcement could not be handled.
    async fn answer(&self, message: Message) -> Option<String> {
        let envelope: Envelope = decode(&message.payload)?;
        let (run, announcement) = (&envelope.from, envelope.body::<Announcement>());
        let status = match announcement {
            Some(announcement) if announcement.is_over => {
                self.end_run(run);
                return None;
            }
            Some(announcement) => Some(
                self.active_run_for(run, &announcement)
                    .map(|active_run| active_run.receive(announcement, &self.wake)),
            ),
            None => None,
        };
        let status = status.transpose().map_err(|error| (self.log)(&error.to_string())).ok()?;
        if let Some(reply) = message.reply {
            let _ = self.server.client.publish(reply, Envelope::encode(&self.name, &status).into()).await;
        }
        self.wake.send_replace(());
        Some(envelope.from)
    }

    fn active_run_for(&self, run: &str, announcement: &Announcement) -> Result<Arc<ActiveRun>> {
        let mut active_runs = lock(&self.active_runs);
        if let Some(known) = active_runs.iter().find(|active_run| active_run.run == run) {
            return Ok(known.clone());
        }
        let is_fresh = announcement.is_fresh || self.job_options.is_fresh;
        let job = self.engine.job(JobOptions {
            is_fresh,
            cancel: Default::default(),
            ..self.job_options.clone()
        })?;
        self.access.hide_secrets(&job.user_files);
        let active_run = Arc::new(ActiveRun::new(run, job, announcement));
        active_runs.push_back(active_run.clone());
        Ok(active_run)
    }

    fn end_run(&self, run: &str) {
        let mut active_runs = lock(&self.active_runs);
        if let Some(active_run) = active_runs
            .iter()
            .position(|active_run| active_run.run == run)
            .and_then(|at| active_runs.remove(at))
        {
            active_run.end();
            // Closing the cache may trim it, which takes a while.
            tokio::task::spawn_blocking(move || drop(active_run));
        }
    }

    /// Pauses and then clears away the runs that are no longer announced. A coordinator that was killed
    /// cannot clear its run away, so the workers do.
    async fn count_silence(&self, silences: &mut HashMap<String, Duration>, looks_at_server: bool) {
        if looks_at_server
            && let Ok(streams_of_runs) = timeout(HEARTBEAT, queue::streams_of_runs(&self.server)).await
        {
            for (_, run) in streams_of_runs {
                _ = silences.entry(run).or_default();
            }
        }
        for silence in silences.values_mut() {
            *silence += HEARTBEAT;
        }
        let is_silent =
            |active_run: &&Arc<ActiveRun>| silences.get(&active_run.run) > Some(&SILENCE_TO_PAUSE);
        for active_run in lock(&self.active_runs).iter().filter(is_silent) {
            active_run.pause();
        }
        for (run, _) in silences.extract_if(|_, silence| *silence > SILENCE_TO_CLEAR) {
            self.end_run(&run);
            let server = self.server.clone();
            tokio::spawn(async move { queue::clear_away(&server, &run).await });
        }
    }

    /// Takes and judges one job after another. The runs take turns, so that a small class need not wait for a
    /// large one.
    async fn work(self: Arc<Self>) {
        let mut wake = self.wake.subscribe();
        'working: while !self.interrupt.has_arrived() {
            wake.mark_unchanged();
            let active_runs = {
                let mut active_runs = lock(&self.active_runs);
                let turn = active_runs.len().min(1);
                active_runs.rotate_left(turn);
                active_runs.clone()
            };
            for active_run in active_runs {
                if let Some((message, languages)) = active_run.take(&self.server).await {
                    job::run(&self, &active_run, message, languages).await;
                    continue 'working;
                }
            }
            let _ = timeout(HEARTBEAT, wake.changed()).await;
        }
    }
}
