//! What a worker holds for one run: a judge, the languages tried out, and the tasks fetched.

use crate::cluster::objects::{Objects, Setback};
use crate::cluster::parcel::TaskParcel;
use crate::cluster::queue::Queue;
use crate::cluster::server::{Server, fault};
use crate::cluster::wire::{Ability, Call, Fit, Lane, Order, Presence, decode};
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

const MAX_FAILED_PULLS: usize = 3;
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Shift {
    pub run: String,
    pub judge: Judge,
    /// The last one, unless the coordinator has fallen silent.
    call: Mutex<Option<Call>>,
    is_over: AtomicBool,
    /// By id, with nothing while it is being tried out.
    languages: Mutex<HashMap<String, Option<Result<Ability>>>>,
    /// What is wrong with this machine, for the rest of the run.
    ailment: Mutex<Option<Error>>,
    /// Why the last pulls from the queue failed, if they all did.
    failed_pulls: Mutex<Vec<Error>>,
    /// By queue and lane.
    consumers: Mutex<HashMap<(u32, usize), PullConsumer>>,
    objects: OnceCell<Objects>,
    tasks: Mutex<HashMap<Digest, Arc<OnceCell<Arc<Task>>>>>,
}

/// Does work that blocks on the judge's threads. A panic there costs one job, and not the worker.
pub async fn on_pool<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(|| rayon::scope(|_| work())).await.map_err(Error::judge).flatten()
}

impl Shift {
    pub fn new(run: &str, judge: Judge, call: &Call) -> Shift {
        judge.builder.expect(&call.demand);
        let (call, is_over, languages, ailment, failed_pulls, consumers, objects, tasks) = Default::default();
        Shift {
            run: run.into(),
            judge,
            call,
            is_over,
            languages,
            ailment,
            failed_pulls,
            consumers,
            objects,
            tasks,
        }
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
        let (toolchain, installation) =
            (self.judge.builder.vouch_for(&language)?, self.judge.builder.fingerprint(&language)?);
        Ok(Ability { definition: language.definition(), toolchain, installation })
    }

    pub fn presence(&self) -> Presence {
        let languages = lock(&self.languages).clone().into_iter();
        let known = languages.filter_map(|(id, ability)| Some((id, ability?.map_err(|it| it.to_string()))));
        let trouble =
            lock(&self.ailment).clone().or(lock(&self.failed_pulls).get(MAX_FAILED_PULLS - 1).cloned());
        Presence {
            sandbox: self.judge.sandbox.tier,
            trouble: trouble.map(|it| it.to_string()),
            languages: known.collect(),
        }
    }

    pub fn report_sick(&self, ailment: Error) {
        *lock(&self.ailment) = Some(ailment);
    }

    pub fn is_sick(&self) -> bool {
        lock(&self.ailment).is_some()
    }

    /// After a judge error: whether correct programs in these languages still work here. One in
    /// which they do not is no longer offered.
    pub async fn is_sound(self: &Arc<Self>, languages: Vec<String>) -> bool {
        let shift = self.clone();
        let examine = move || {
            languages.into_iter().try_for_each(|id| {
                let tried = shift.judge.catalog.by_id(&id).and_then(|it| shift.judge.builder.try_again(&it));
                tried.inspect_err(|error| _ = lock(&shift.languages).insert(id, Some(Err(error.clone()))))
            })
        };
        on_pool(examine).await.is_ok()
    }

    pub fn pause(&self) {
        *lock(&self.call) = None;
    }

    pub fn is_paused(&self) -> bool {
        lock(&self.call).is_none()
    }

    pub fn end(&self) {
        self.is_over.store(true, Relaxed);
        self.pause();
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }

    /// A job from the first lane that has one and that we can serve, and the languages that it needs.
    pub async fn take(&self, server: &Server) -> Option<(Message, Vec<String>)> {
        let call = lock(&self.call).clone().filter(|_| server.is_connected() && !self.is_sick())?;
        let (queue, presence) = (
            Queue { server, run: &self.run, number: call.queue? },
            Presence { trouble: None, ..self.presence() },
        );
        let is_ours =
            |(_, lane): &(usize, Lane)| lane.has_jobs && matches!(presence.fit(&lane.needs), Fit::Able);
        for (at, lane) in call.lanes.into_iter().enumerate().filter(is_ours) {
            let pulled = tokio::time::timeout(PATIENCE, self.pull(&queue, at)).await;
            let mut failed_pulls = lock(&self.failed_pulls);
            match pulled.map_err(fault("take from the work queue")).flatten() {
                Ok(message) => {
                    failed_pulls.clear();
                    if let Some(message) = message {
                        return Some((message, lane.needs.languages.into_keys().collect()));
                    }
                }
                Err(error) => {
                    failed_pulls.insert(0, error);
                    failed_pulls.truncate(MAX_FAILED_PULLS);
                    break;
                }
            }
        }
        None
    }

    async fn pull(&self, queue: &Queue<'_>, lane: usize) -> Result<Option<Message>> {
        let known = lock(&self.consumers).get(&(queue.number, lane)).cloned();
        let consumer = match known {
            Some(consumer) => consumer,
            None => queue.lane(lane).await?,
        };
        lock(&self.consumers).entry((queue.number, lane)).or_insert_with(|| consumer.clone());
        let mut batch = consumer.fetch().max_messages(1).messages().await.map_err(fault("ask for a job"))?;
        batch.next().await.transpose().map_err(fault("take from the work queue"))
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
        let task = slot.get_or_try_init(unpack_task).await?.clone();
        let files = objects.fetch_all(order.source.digests().collect(), store).await?;
        Ok((task, order.source.unpack(&files, &self.judge.catalog).map_err(Setback::Lasting)?))
    }
}
