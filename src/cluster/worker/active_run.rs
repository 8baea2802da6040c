//! What a worker holds for one run: a job of its engine, the languages tried out, and the problems fetched.

use crate::cluster::objects::{FetchError, Objects};
use crate::cluster::packed::PackedProblem;
use crate::cluster::queue::Queue;
use crate::cluster::server::{Server, fault};
use crate::cluster::wire::{
    Announcement, JobGroup, JobMessage, LanguageSupport, Suitability, WorkerStatus, decode,
};
use crate::engine::Job;
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::judge::{Judge, PreparedProblem};
use crate::program::Source;
use crate::sync::lock;
use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::StreamExt;
use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::sync::{OnceCell, watch};

const MAX_FAILED_PULLS: usize = 3;
const PULL_TIMEOUT: Duration = Duration::from_secs(3);

pub struct ActiveRun {
    pub run: String,
    job: Job,
    /// The last announcement, unless the coordinator has fallen silent.
    announcement: Mutex<Option<Announcement>>,
    is_over: AtomicBool,
    /// This machine's support for each language, by id. The value is `None` while the language is being tried
    /// out.
    languages: Mutex<HashMap<String, Option<Result<LanguageSupport>>>>,
    /// A fault of this machine, such as a cache that cannot be written. The worker then takes no more of this
    /// run's jobs.
    local_fault: Mutex<Option<Error>>,
    /// The errors of the latest pulls from the queue, newest first. A successful pull clears them.
    failed_pulls: Mutex<Vec<Error>>,
    /// The consumers opened so far, by the numbers of the queue and the job group.
    consumers: Mutex<HashMap<(u32, usize), PullConsumer>>,
    objects: OnceCell<Objects>,
    prepared_problems: Mutex<HashMap<Digest, Arc<OnceCell<Arc<PreparedProblem>>>>>,
}

impl ActiveRun {
    pub fn new(run: &str, job: Job, announcement: &Announcement) -> ActiveRun {
        job.judge.builder.expect(&announcement.demand);
        let (
            announcement,
            is_over,
            languages,
            local_fault,
            failed_pulls,
            consumers,
            objects,
            prepared_problems,
        ) = Default::default();
        ActiveRun {
            run: run.into(),
            job,
            announcement,
            is_over,
            languages,
            local_fault,
            failed_pulls,
            consumers,
            objects,
            prepared_problems,
        }
    }

    /// Does blocking work on the job's threads, so that it does not hold up the async runtime.
    pub async fn on_threads<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Judge) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let active_run = self.clone();
        tokio::task::spawn_blocking(move || active_run.job.run(|job| work(&job.judge)))
            .await
            .map_err(Error::internal)
            .flatten()
    }

    /// Tries out the languages that are new in the announcement, and says what we can do so far.
    pub fn receive(self: Arc<Self>, announcement: Announcement, wake: &watch::Sender<()>) -> WorkerStatus {
        for id in announcement
            .groups
            .iter()
            .filter(|group| group.has_jobs)
            .flat_map(|group| group.requirements.languages.keys())
        {
            lock(&self.languages).entry(id.clone()).or_insert_with(|| {
                let (active_run, id, wake) = (self.clone(), id.clone(), wake.clone());
                // This does not use `on_threads`, whose pool may be busy with this run's other jobs.
                tokio::task::spawn_blocking(move || {
                    let support = active_run.try_out(&id);
                    lock(&active_run.languages).insert(id, Some(support));
                    wake.send_replace(());
                });
                None
            });
        }
        *lock(&self.announcement) = Some(announcement);
        self.status()
    }

    fn try_out(&self, id: &str) -> Result<LanguageSupport> {
        let language = self.job.judge.catalog.by_id(id)?;
        let (toolchain, installation) = (
            self.job.judge.builder.known_version(&language)?,
            self.job.judge.builder.fingerprint(&language, &Default::default())?,
        );
        Ok(LanguageSupport { definition: language.definition(), toolchain, installation })
    }

    pub fn status(&self) -> WorkerStatus {
        let languages = lock(&self.languages).clone().into_iter();
        let known =
            languages.filter_map(|(id, support)| Some((id, support?.map_err(|error| error.to_string()))));
        let trouble =
            lock(&self.local_fault).clone().or(lock(&self.failed_pulls).get(MAX_FAILED_PULLS - 1).cloned());
        WorkerStatus {
            sandbox: self.job.judge.sandbox.tier,
            trouble: trouble.map(|error| error.to_string()),
            languages: known.collect(),
        }
    }

    pub fn report_local_fault(&self, local_fault: Error) {
        *lock(&self.local_fault) = Some(local_fault);
    }

    pub fn has_local_fault(&self) -> bool {
        lock(&self.local_fault).is_some()
    }

    /// Checks, after a judge error, that correct programs in these languages still work here. A language that
    /// fails the check is no longer offered.
    pub async fn languages_still_work(self: &Arc<Self>, languages: Vec<String>) -> bool {
        let active_run = self.clone();
        let examine = move |judge: &Judge| {
            languages.into_iter().try_for_each(|id| {
                let tried = judge.catalog.by_id(&id).and_then(|language| judge.builder.try_again(&language));
                tried
                    .inspect_err(|error| _ = lock(&active_run.languages).insert(id, Some(Err(error.clone()))))
            })
        };
        self.on_threads(examine).await.is_ok()
    }

    pub fn pause(&self) {
        *lock(&self.announcement) = None;
    }

    pub fn is_paused(&self) -> bool {
        lock(&self.announcement).is_none()
    }

    pub fn end(&self) {
        self.is_over.store(true, Relaxed);
        self.job.cancel();
        self.pause();
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }

    /// A job from the first job group that has one and that we can serve, and the languages that it needs.
    pub async fn take(&self, server: &Server) -> Option<(Message, Vec<String>)> {
        let announcement =
            lock(&self.announcement).clone().filter(|_| server.is_connected() && !self.has_local_fault())?;
        let (queue, status) = (
            Queue { server, run: &self.run, number: announcement.queue? },
            WorkerStatus { trouble: None, ..self.status() },
        );
        let is_ours = |(_, group): &(usize, JobGroup)| {
            group.has_jobs && matches!(status.suitability(&group.requirements), Suitability::Able)
        };
        for (at, group) in announcement.groups.into_iter().enumerate().filter(is_ours) {
            let pulled = tokio::time::timeout(PULL_TIMEOUT, self.pull(&queue, at)).await;
            let mut failed_pulls = lock(&self.failed_pulls);
            match pulled.map_err(fault("take from the work queue")).flatten() {
                Ok(message) => {
                    failed_pulls.clear();
                    if let Some(message) = message {
                        return Some((message, group.requirements.languages.into_keys().collect()));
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

    async fn pull(&self, queue: &Queue<'_>, group: usize) -> Result<Option<Message>> {
        let known = lock(&self.consumers).get(&(queue.number, group)).cloned();
        let consumer = match known {
            Some(consumer) => consumer,
            None => queue.consumer(group).await?,
        };
        lock(&self.consumers).entry((queue.number, group)).or_insert_with(|| consumer.clone());
        let mut batch = consumer.fetch().max_messages(1).messages().await.map_err(fault("ask for a job"))?;
        batch.next().await.transpose().map_err(fault("take from the work queue"))
    }

    pub async fn objects(&self, server: &Server) -> Result<&Objects, FetchError> {
        self.objects.get_or_try_init(|| Objects::open(server, &self.run)).await.map_err(FetchError::Transient)
    }

    /// A job's prepared problem and source. Any of their files that the cache lacks are fetched.
    pub async fn unpack(
        self: &Arc<Self>,
        server: &Server,
        job_message: &JobMessage,
    ) -> Result<(Arc<PreparedProblem>, Source), FetchError> {
        let (objects, cache) = (self.objects(server).await?, &self.job.judge.cache);
        let unpack_problem = async || {
            let bytes = objects.fetch(job_message.prepared, cache).await?.read(u64::MAX).unwrap_or_default();
            let packed: PackedProblem =
                decode(&bytes).ok_or(FetchError::Permanent(Error::judge("a job's problem is malformed")))?;
            let files = objects.fetch_all(packed.digests().collect(), cache).await?;
            self.on_threads(move |judge| packed.unpack(judge, &files))
                .await
                .map(Arc::new)
                .map_err(FetchError::Permanent)
        };
        let slot = lock(&self.prepared_problems).entry(job_message.prepared).or_default().clone();
        let prepared = slot.get_or_try_init(unpack_problem).await?.clone();
        let files = objects.fetch_all(job_message.source.digests().collect(), cache).await?;
        Ok((
            prepared,
            job_message.source.unpack(&files, &self.job.judge.catalog).map_err(FetchError::Permanent)?,
        ))
    }
}
