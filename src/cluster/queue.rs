//! A run's work queue: a stream, with a consumer for each job group that the able workers share.

use super::server::{Server, fault};
use super::wire::{JobMessage, encode};
use crate::error::Result;
use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use async_nats::jetstream::stream::{Config, RetentionPolicy};
use futures_util::{StreamExt, TryStreamExt, stream};
use std::time::Duration;

/// A job goes back into the queue after its worker has been silent for this long.
const LEASE: Duration = Duration::from_secs(6);
const AT_ONCE: usize = 256;

pub struct Queue<'a> {
    pub server: &'a Server,
    pub run: &'a str,
    pub number: u32,
}

impl Queue<'_> {
    fn stream(&self) -> String {
        format!("grade-{}-{}", self.run, self.number)
    }

    fn subject(&self, group: &str) -> String {
        format!("grade.{}.jobs.{}.{group}", self.run, self.number)
    }

    pub async fn create(&self, groups: usize) -> Result<()> {
        let (name, subjects) = (self.stream(), vec![self.subject("*")]);
        let config = Config { name, subjects, retention: RetentionPolicy::WorkQueue, ..Config::default() };
        let stream = self.server.streams.create_stream(config).await.map_err(fault("make a work queue"))?;
        for group in (0..groups).map(|group| group.to_string()) {
            let config = pull::Config {
                filter_subject: self.subject(&group),
                durable_name: Some(group),
                ack_policy: AckPolicy::Explicit,
                ack_wait: LEASE,
                max_ack_pending: 1 << 16,
                max_waiting: 1 << 16,
                ..pull::Config::default()
            };
            stream.create_consumer(config).await.map_err(fault("make a work queue"))?;
        }
        Ok(())
    }

    /// Publishes each job on the subject of its job group.
    pub async fn fill(&self, job_messages: Vec<(usize, &JobMessage)>) -> Result<()> {
        let publish = async |(group, job_message): (usize, &JobMessage)| {
            self.server
                .streams
                .publish(self.subject(&group.to_string()), encode(job_message).into())
                .await?
                .await
                .map(drop)
        };
        stream::iter(job_messages)
            .map(publish)
            .buffered(AT_ONCE)
            .try_collect()
            .await
            .map_err(fault("queue a job"))
    }

    /// Whether the queue is still on the server, and has a job in it.
    pub async fn has_jobs(&self) -> bool {
        let stream = self.server.streams.get_stream(self.stream()).await;
        stream.is_ok_and(|stream| stream.cached_info().state.messages > 0)
    }

    pub async fn consumer(&self, group: usize) -> Result<PullConsumer> {
        let consumer = self.server.streams.get_consumer_from_stream(group.to_string(), self.stream()).await;
        consumer.map_err(fault("open the work queue"))
    }

    pub async fn remove(&self) {
        let _ = self.server.streams.delete_stream(self.stream()).await;
    }
}

/// The name of each queue and object store of ours on the server, and the run that it belongs to.
pub async fn streams_of_runs(server: &Server) -> Vec<(String, String)> {
    let names = server.streams.stream_names().take_while(|name| std::future::ready(name.is_ok()));
    let with_run = |name: String| {
        let run = name.trim_start_matches("OBJ_").strip_prefix("grade-")?.split('-').next()?.to_owned();
        (run.len() == 16 && run.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some((name, run))
    };
    names.collect::<Vec<_>>().await.into_iter().flatten().filter_map(with_run).collect()
}

/// Removes all that a run has on the server.
pub async fn clear_away(server: &Server, run: &str) {
    for (name, _) in streams_of_runs(server).await.into_iter().filter(|(_, owner)| owner == run) {
        let _ = server.streams.delete_stream(name).await;
    }
}
