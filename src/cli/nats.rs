//! The flags that name a NATS server, and the engine that they choose.

use super::options::Machine;
use crate::error::Result;
use crate::judge::{Engine, Judge};
use crate::text::units::parse_time;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Many machines")]
pub struct Nats {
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

/// For a command that can hand its judging to workers.
#[derive(clap::Args)]
#[command(next_help_heading = "Many machines")]
pub struct Workers {
    #[command(flatten)]
    pub nats: Nats,
    /// How long to wait for a missing worker or server [default: 10, and 60 once it has been there]
    #[arg(long, value_name = "SECONDS", requires = "nats", value_parser = parse_time)]
    nats_wait: Option<Duration>,
}

#[cfg(feature = "cluster")]
impl Nats {
    fn access(&self) -> Option<crate::cluster::Access> {
        Some(crate::cluster::Access {
            url: self.url.clone()?,
            credentials: self.nats_creds.clone(),
            authority: self.nats_ca.clone(),
            identity: self.nats_cert.clone().zip(self.nats_key.clone()),
        })
    }

    pub fn serve(&self, judge: Judge) -> Result<()> {
        self.access()
            .map_or(Ok(()), |access| crate::cluster::Worker::serve(judge, &access, super::console::note))
    }
}

#[cfg(feature = "cluster")]
impl Workers {
    /// There is none unless a server is named.
    pub fn connect<'a>(&self, judge: &'a Judge, machine: &Machine) -> Result<Option<Box<dyn Engine + 'a>>> {
        let Some(access) = self.nats.access() else { return Ok(None) };
        let warn = super::console::warn;
        Ok(Some(Box::new(crate::cluster::Coordinator::connect(
            judge,
            &access,
            machine.sandbox,
            self.nats_wait,
            warn,
        )?)))
    }
}

#[cfg(not(feature = "cluster"))]
impl Nats {
    pub fn serve(&self, _judge: Judge) -> Result<()> {
        Err(not_built_in())
    }
}

#[cfg(not(feature = "cluster"))]
impl Workers {
    pub fn connect<'a>(&self, _judge: &'a Judge, _machine: &Machine) -> Result<Option<Box<dyn Engine + 'a>>> {
        self.nats.url.as_ref().map_or(Ok(None), |_| Err(not_built_in()))
    }
}

#[cfg(not(feature = "cluster"))]
fn not_built_in() -> crate::error::Error {
    crate::error::Error::input("this grade was built without support for NATS")
        .help("install it again with `--features cluster`")
}
