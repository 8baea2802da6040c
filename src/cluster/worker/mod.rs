//! `grade worker`: answers coordinators' calls, and takes their jobs in turn.

mod job;
mod shift;

use super::Notify;
use super::interrupt::Interrupt;
use super::queue;
use super::server::{self, Access, Server, fault};
use super::wire::{self, BEAT, Call, Envelope, decode};
use crate::error::Result;
use crate::judge::Judge;
use crate::language::Catalog;
use crate::sandbox::Sandbox;
use crate::store::Store;
use crate::sync::lock;
use async_nats::Message;
use futures_util::StreamExt;
use shift::Shift;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::sync::{RwLock, watch};
use tokio::time::{MissedTickBehavior, interval, timeout};

/// A run that has not called for this long gets no more work, and then is cleared away.
const SILENCE_TO_PAUSE: Duration = Duration::from_secs(3);
const SILENCE_TO_CLEAR: Duration = Duration::from_secs(15);
const BEATS_BETWEEN_SWEEPS: u32 = 10;

pub struct Worker {
    /// Differs between processes.
    name: String,
    server: Server,
    /// Each run has a judge of its own, so that what went wrong in one is not remembered.
    sandbox: Arc<Sandbox>,
    catalog: Arc<Catalog>,
    is_fresh: bool,
    log: Notify,
    /// The runs that we work for. The one whose turn it is comes first.
    shifts: Mutex<VecDeque<Arc<Shift>>>,
    /// Changes when there may be a new job to take.
    wake: watch::Sender<()>,
    /// Held alone by a job that another worker did not survive, so that it takes no other along.
    floor: RwLock<()>,
    interrupt: Interrupt,
}

impl Worker {
    /// Works until it is interrupted or terminated, and then gives its jobs back.
    pub fn serve(judge: Judge, access: &Access, log: Notify) -> Result<()> {
        access.secret_files().for_each(|file| judge.sandbox.hide(file));
        let runtime = server::runtime()?;
        let server = runtime.block_on(Server::connect(access, log))?;
        let interrupt = Interrupt::watch()?;
        interrupt.put_off();
        let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
        let name = format!("{host}-{}", &wire::random_id()[..8]);
        let (shifts, wake, floor) = Default::default();
        // The cache is let go between runs, so that it can be trimmed or cleared.
        let (sandbox, catalog, is_fresh) =
            (judge.sandbox.clone(), judge.catalog.clone(), judge.store.is_fresh);
        drop(judge);
        let worker = Arc::new(Worker {
            name,
            server,
            sandbox,
            catalog,
            is_fresh,
            log,
            shifts,
            wake,
            floor,
            interrupt,
        });
        let served = runtime.block_on(worker.attend());
        // Tests may still be running. The sandbox ends them when we are gone.
        runtime.shutdown_background();
        served
    }

    async fn attend(self: &Arc<Self>) -> Result<()> {
        let client = &self.server.client;
        let mut calls = client.subscribe(wire::CALLS).await.map_err(fault("listen for work"))?;
        client.flush().await.map_err(fault("listen for work"))?;
        let (slots, tier) = (rayon::current_num_threads(), self.sandbox.tier);
        let (name, server) = (&self.name, &self.server.name);
        (self.log)(&format!("{name} is ready at {server}: {slots} at once, sandbox {tier}"));
        let slots: Vec<_> = (0..slots).map(|_| tokio::spawn(self.clone().work())).collect();
        // Also of runs that we do not work for, which may have left something on the server.
        let mut silences: HashMap<String, Duration> = HashMap::new();
        let (mut beat, mut beats, mut was_connected) = (interval(BEAT), 0, true);
        beat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while !self.interrupt.has_come() {
            tokio::select! {
                Some(message) = calls.next() => {
                    silences.extend(self.answer(message).await.map(|run| (run, Duration::ZERO)));
                }
                _ = beat.tick() => {
                    let is_connected = self.server.is_connected();
                    if std::mem::replace(&mut was_connected, is_connected) != is_connected {
                        (self.log)(if is_connected { "the server is back" } else { "the server is gone; waiting" });
                    }
                    if is_connected {
                        self.count_silence(&mut silences, beats % BEATS_BETWEEN_SWEEPS == 0).await;
                        beats += 1;
                    }
                }
            }
        }
        let _ = timeout(2 * BEAT, futures_util::future::join_all(slots)).await;
        let _ = timeout(2 * BEAT, client.flush()).await;
        Ok(())
    }

    /// Says which run called.
    async fn answer(&self, message: Message) -> Option<String> {
        let envelope: Envelope = decode(&message.payload)?;
        let (run, call) = (&envelope.from, envelope.body::<Call>());
        let presence = match call {
            Some(call) if call.is_over => {
                self.end_shift(run);
                return None;
            }
            Some(call) => Some(self.shift_for(run, &call).map(|shift| shift.hear(call, &self.wake))),
            None => None,
        };
        let presence = presence.transpose().map_err(|error| (self.log)(&error.to_string())).ok()?;
        if let Some(reply) = message.reply {
            let _ = self.server.client.publish(reply, Envelope::seal(&self.name, &presence).into()).await;
        }
        self.wake.send_replace(());
        Some(envelope.from)
    }

    fn shift_for(&self, run: &str, call: &Call) -> Result<Arc<Shift>> {
        let mut shifts = lock(&self.shifts);
        if let Some(known) = shifts.iter().find(|shift| shift.run == run) {
            return Ok(known.clone());
        }
        let judge = Judge::with(
            Store::open(call.is_fresh || self.is_fresh, self.log)?.into(),
            self.sandbox.clone(),
            self.catalog.clone(),
        );
        let shift = Arc::new(Shift::new(run, judge, call));
        shifts.push_back(shift.clone());
        Ok(shift)
    }

    fn end_shift(&self, run: &str) {
        let mut shifts = lock(&self.shifts);
        if let Some(shift) = shifts.iter().position(|shift| shift.run == run).and_then(|at| shifts.remove(at))
        {
            shift.end();
            // Closing the cache may trim it, which takes a while.
            tokio::task::spawn_blocking(move || drop(shift));
        }
    }

    /// A coordinator that was killed cannot clear its run away, so its workers do.
    async fn count_silence(&self, silences: &mut HashMap<String, Duration>, looks_at_server: bool) {
        if looks_at_server && let Ok(holdings) = timeout(BEAT, queue::holdings(&self.server)).await {
            holdings.into_iter().for_each(|(_, run)| _ = silences.entry(run).or_default());
        }
        silences.values_mut().for_each(|silence| *silence += BEAT);
        let is_silent = |shift: &&Arc<Shift>| silences.get(&shift.run) > Some(&SILENCE_TO_PAUSE);
        lock(&self.shifts).iter().filter(is_silent).for_each(|shift| shift.pause());
        for (run, _) in silences.extract_if(|_, silence| *silence > SILENCE_TO_CLEAR) {
            self.end_shift(&run);
            let server = self.server.clone();
            tokio::spawn(async move { queue::clear_away(&server, &run).await });
        }
    }

    /// One slot's life. The runs take turns, so that a small class need not wait for a large one.
    async fn work(self: Arc<Self>) {
        let mut wake = self.wake.subscribe();
        'working: while !self.interrupt.has_come() {
            wake.mark_unchanged();
            let shifts = {
                let mut shifts = lock(&self.shifts);
                let turn = shifts.len().min(1);
                shifts.rotate_left(turn);
                shifts.clone()
            };
            for shift in shifts {
                if let Some((message, languages)) = shift.take(&self.server).await {
                    job::carry_out(&self, &shift, message, languages).await;
                    continue 'working;
                }
            }
            let _ = timeout(BEAT, wake.changed()).await;
        }
    }
}
