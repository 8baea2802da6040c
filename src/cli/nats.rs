//! The flags that name a NATS server, and the connection to it.

use super::options::MachineFlags;
use crate::engine::{Engine, Job, JobOptions};
use crate::error::Result;
use crate::judge::Executor;
use crate::text::units::parse_time;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Many machines")]
pub struct NatsFlags {
    /// The NATS server between grade and its workers; GRADE_NATS_AUTH holds USER:PASSWORD or a token
    #[arg(id = "nats", long = "nats", value_name = "URL")]
    pub url: Option<String>,
    /// A .creds file, or a file with an nkey seed
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_creds: Option<PathBuf>,
    /// The certificate authority that vouches for the server
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_ca: Option<PathBuf>,
    /// Our own TLS certificate
    #[arg(long, value_name = "FILE", requires_all = ["nats", "nats_key"])]
    nats_cert: Option<PathBuf>,
    /// The key of that certificate
    #[arg(long, value_name = "FILE", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
}

/// The flags of a command that can hand its judging to workers.
#[derive(clap::Args)]
#[command(next_help_heading = "Many machines")]
pub struct WorkerFlags {
    #[command(flatten)]
    pub nats: NatsFlags,
    /// How long to wait for a missing worker or server [default: 10, or 60 for one that was seen earlier]
    #[arg(long, value_name = "SECONDS", requires = "nats", value_parser = parse_time)]
    nats_wait: Option<Duration>,
}

impl WorkerFlags {
    /// Hands the job's judging to workers, if a server is named.
    pub fn connect(&self, job: &Job, machine: &MachineFlags) -> Result<()> {
        if let Some(coordinator) = self.coordinator(job, machine)? {
            job.judge_remotely(coordinator);
        }
        Ok(())
    }
}

#[cfg(feature = "cluster")]
impl NatsFlags {
    fn access(&self) -> Option<crate::cluster::Access> {
        Some(crate::cluster::Access {
            url: self.url.clone()?,
            credentials: self.nats_creds.clone(),
            authority: self.nats_ca.clone(),
            identity: self.nats_cert.clone().zip(self.nats_key.clone()),
        })
    }

    pub fn serve(&self, engine: Arc<Engine>, options: JobOptions) -> Result<()> {
        self.access().map_or(Ok(()), |access| {
            crate::cluster::Worker::serve(engine, options, &access, |text| super::console::note(text))
        })
    }
}

#[cfg(feature = "cluster")]
impl WorkerFlags {
    /// What hands judging to workers, if a server is named.
    pub fn coordinator(&self, job: &Job, machine: &MachineFlags) -> Result<Option<Arc<dyn Executor>>> {
        let Some(access) = self.nats.access() else { return Ok(None) };
        let (judge, warn) = (job.judge.clone(), |text: &str| super::console::warn(text));
        Ok(Some(Arc::new(crate::cluster::Coordinator::connect(
            judge,
            &access,
            machine.sandbox,
            self.nats_wait,
            warn,
        )?)))
    }
}

#[cfg(not(feature = "cluster"))]
impl NatsFlags {
    pub fn serve(&self, _engine: Arc<Engine>, _options: JobOptions) -> Result<()> {
        Err(not_built_in())
    }
}

#[cfg(not(feature = "cluster"))]
impl WorkerFlags {
    pub fn coordinator(&self, _job: &Job, _machine: &MachineFlags) -> Result<Option<Arc<dyn Executor>>> {
        self.nats.url.as_ref().map_or(Ok(None), |_| Err(not_built_in()))
    }
}

#[cfg(not(feature = "cluster"))]
fn not_built_in() -> crate::error::Error {
    crate::error::Error::input("this grade was built without support for NATS")
        .help("install it again with `--features cluster`")
}
