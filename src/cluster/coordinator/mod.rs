//! The teacher's side: an `Executor` that has workers do the judging.

mod batch;
mod live_workers;
mod run;

use super::Notify;
use super::interrupt::Interrupt;
use super::server::{self, Access, Server};
use crate::error::{Error, Result};
use crate::judge::{Executor, Judge, Judgement, Progress, Submission};
use crate::program::{Language, SharedBuildWork};
use crate::sandbox::Tier;
use crate::sync::lock;
use batch::Batch;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::runtime::Runtime;

pub struct Coordinator {
    judge: Arc<Judge>,
    server: Server,
    /// The weakest sandbox that a worker may have.
    sandbox: Tier,
    /// How long to wait for a missing server or a suitable worker. `None` means the defaults in `run.rs`.
    wait: Option<Duration>,
    notify: Notify,
    /// The languages that no worker could judge, each with the reason. Later jobs in such a language fail at
    /// once, without waiting for a worker again.
    unable: Mutex<HashMap<String, Error>>,
    /// Shared build work that every batch announces beside its own.
    demand: Mutex<SharedBuildWork>,
    interrupt: Interrupt,
    runtime: Runtime,
}

impl Coordinator {
    pub fn connect(
        judge: Arc<Judge>,
        access: &Access,
        sandbox: Option<Tier>,
        wait: Option<Duration>,
        notify: Notify,
    ) -> Result<Self> {
        access.hide_secrets(&judge.user_files);
        let runtime = server::runtime()?;
        let server = runtime.block_on(Server::connect(access, notify))?;
        let sandbox = sandbox.unwrap_or(Tier::None);
        Ok(Coordinator {
            judge,
            server,
            sandbox,
            wait,
            notify,
            unable: Mutex::default(),
            demand: Mutex::default(),
            interrupt: Interrupt::watch()?,
            runtime,
        })
    }
}

impl Executor for Coordinator {
    fn judge_all(&self, jobs: &[Submission], progress: Progress) -> Result<Vec<Judgement>> {
        let mut batch = Batch::new(&self.judge, jobs, self.sandbox, progress)?;
        batch.demand.add(&lock(&self.demand));
        if !batch.is_done() {
            self.interrupt.defer();
            let ending = self.runtime.block_on(run::run_to_end(self, &batch));
            self.interrupt.stop_deferring();
            ending?;
        }
        Ok(batch.judgements())
    }

    fn expect(&self, demand: &SharedBuildWork) {
        lock(&self.demand).add(demand);
    }

    fn ensure_able(&self, language: &Arc<Language>) -> Result<()> {
        lock(&self.unable).get(&language.id).cloned().map_or(Ok(()), Err)
    }
}
