//! What a worker holds for one run: a judge, the languages tried out, and the tasks fetched.

use crate::cluster::objects::{Objects, Setback};
use crate::cluster::parcel::TaskParcel;
use crate::cluster::queue::Queue;
use crate::cluster::server::Server;
use crate::cluster::wire::{Call, Fit, Order, Presence, decode};
use crate::error::{Error, Result};
use crate::judge::{Judge, Task};
use crate::language::Source;
use crate::store::Digest;
use crate::sync::lock;
use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::StreamExt;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::sync::{OnceCell, watch};

const PATIENCE: Duration = Duration::from_secs(3);

pub struct Shift {
    pub run: String,
    pub judge: Judge,
    /// The last one, unless the coordinator has fallen silent.
    call: Mutex<Option<Call>>,
    is_over: AtomicBool,
    /// By id, with nothing while it is being tried out.
    languages: Mutex<HashMap<String, Option<Result<Ability>>>>,
    /// By queue and lane.
    consumers: Mutex<HashMap<(u32, usize), PullConsumer>>,
    objects: OnceCell<Objects>,
    tasks: Mutex<HashMap<Digest, Arc<OnceCell<Arc<Task>>>>>,
}

struct Ability {
    definition: Digest,
    toolchain: String,
}

/// Does work that blocks on the judge's threads. A panic there costs one job, and not the worker.
pub async fn on_pool<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(|| rayon::scope(|_| work())).await.map_err(Error::judge).flatten()
}

impl Shift {
    pub fn new(run: &str, judge: Judge, call: &Call) -> Shift {
        judge.builder.expect(&call.demand);
        let (call, is_over, languages, consumers, objects, tasks) = Default::default();
        Shift { run: run.into(), judge, call, is_over, languages, consumers, objects, tasks }
    }

    /// Tries out the languages that are new in the call, and says what we can do so far.
    pub fn hear(self: Arc<Self>, call: Call, wake: &watch::Sender<()>) -> Presence {
        for id in call.lanes.iter().filter(|lane| lane.has_jobs).flat_map(|lane| lane.needs.languages.keys())
        {
            lock(&self.languages).entry(id.clone()).or_insert_with(|| {
                let (shift, id, wake) = (self.clone(), id.clone(), wake.clone());
                // Not on the pool, where it would wait for other runs' jobs.
                tokio::task::spawn_blocking(move || {
                    let ability = shift.try_out(&id);
                    lock(&shift.languages).insert(id, Some(ability));
                    wake.send_replace(());
                });
                None
            });
        }
        *lock(&self.call) = Some(call);
        self.presence()
    }

    fn try_out(&self, id: &str) -> Result<Ability> {
        let language = self.judge.catalog.by_id(id)?;
        Ok(Ability { definition: language.definition(), toolchain: self.judge.builder.vouch_for(&language)? })
    }

    fn presence(&self) -> Presence {
        let languages = lock(&self.languages);
        let known = languages.iter().filter_map(|(id, ability)| {
            Some((id.clone(), ability.as_ref()?.as_ref().map(|it| it.definition).map_err(Error::to_string)))
        });
        Presence { sandbox: self.judge.sandbox.tier, languages: known.collect() }
    }

    pub fn toolchain(&self, language: &str) -> Option<String> {
        Some(lock(&self.languages).get(language)?.as_ref()?.as_ref().ok()?.toolchain.clone())
    }

    pub fn pause(&self) {
        *lock(&self.call) = None;
    }

    pub fn end(&self) {
        self.is_over.store(true, Relaxed);
        self.pause();
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }

    /// A job from the first lane that has one and that we can serve.
    pub async fn take(&self, server: &Server) -> Option<Message> {
        let (call, presence) = (lock(&self.call).clone().filter(|_| server.is_connected())?, self.presence());
        let queue = Queue { server, run: &self.run, number: call.queue? };
        for (at, lane) in call.lanes.iter().enumerate() {
            if lane.has_jobs
                && let Fit::Able = presence.fit(&lane.needs)
                && let Ok(Some(message)) = tokio::time::timeout(PATIENCE, self.take_from(&queue, at)).await
            {
                return Some(message);
            }
        }
        None
    }

    async fn take_from(&self, queue: &Queue<'_>, lane: usize) -> Option<Message> {
        let known = lock(&self.consumers).get(&(queue.number, lane)).cloned();
        let consumer = match known {
            Some(consumer) => consumer,
            None => queue.lane(lane).await?,
        };
        lock(&self.consumers).entry((queue.number, lane)).or_insert_with(|| consumer.clone());
        consumer.fetch().max_messages(1).messages().await.ok()?.next().await?.ok()
    }

    pub async fn objects(&self, server: &Server) -> Result<&Objects, Setback> {
        self.objects.get_or_try_init(|| Objects::open(server, &self.run)).await.map_err(Setback::Passing)
    }

    /// Fetches what the cache lacks of an order's files.
    pub async fn unpack(
        self: &Arc<Self>,
        server: &Server,
        order: &Order,
    ) -> Result<(Arc<Task>, Source), Setback> {
        let (objects, store) = (self.objects(server).await?, &self.judge.store);
        let unpack_task = async || {
            let bytes = objects.fetch(order.task, store).await?.read(u64::MAX).unwrap_or_default();
            let parcel: TaskParcel =
                decode(&bytes).ok_or(Setback::Lasting(Error::judge("a job's problem is malformed")))?;
            let (files, shift) = (objects.fetch_all(parcel.digests().collect(), store).await?, self.clone());
            on_pool(move || parcel.unpack(&shift.judge, &files)).await.map(Arc::new).map_err(Setback::Lasting)
        };
        let slot = lock(&self.tasks).entry(order.task).or_default().clone();
        let task = slot.get_or_try_init(|| unpack_task()).await?.clone();
        let files = objects.fetch_all(order.source.digests().collect(), store).await?;
        Ok((task, order.source.unpack(&files, &self.judge.catalog).map_err(Setback::Lasting)?))
    }
}
