//! Flags that several commands share.

use super::{Exit, console};
use crate::cache::{Cache, CacheHome};
use crate::engine::{Engine, EngineOptions, Job, JobOptions, Overrides};
use crate::error::{Result, catching_panics};
use crate::files::UserFiles;
use crate::sandbox::Tier;
use crate::server::Site;
use crate::text::encoding::{CodePage, Decoder};
use crate::text::messages::message;
use crate::text::units::{parse_memory, parse_time};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
pub struct MachineFlags {
    /// Programs to run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// How to confine programs [default: the strongest that works here]
    #[arg(long, value_name = "TIER")]
    pub sandbox: Option<Tier>,
    /// Compile and run everything again
    #[arg(long)]
    pub fresh: bool,
}

impl MachineFlags {
    pub fn start(&self) -> Result<Arc<Engine>> {
        let engine = Engine::start(EngineOptions {
            slots: self.jobs.map(usize::from),
            sandbox: self.sandbox,
            ..EngineOptions::default()
        })?;
        if engine.ensure_confined().is_err() {
            console::warn(message!("no-sandbox"));
        }
        Ok(engine)
    }

    pub fn job_options(&self, encodings: &[CodePage]) -> JobOptions {
        JobOptions {
            is_fresh: self.fresh,
            encodings: encodings.into(),
            cancel: Default::default(),
            listener: Some(console::listener()),
        }
    }

    /// Starts an engine, and does a command's work as its only job.
    pub fn in_job(
        &self,
        encodings: &[CodePage],
        work: impl FnOnce(&Job) -> Result<Exit> + Send,
    ) -> Result<Exit> {
        let job = self.start()?.job(self.job_options(encodings))?;
        let outcome = job.run(work);
        console::note_encodings(&job.user_files);
        outcome
    }
}

/// Does the work of a command that runs no program, and so needs no engine or job.
pub fn without_job(encodings: &[CodePage], work: impl FnOnce(&UserFiles) -> Result<Exit>) -> Result<Exit> {
    let user_files = UserFiles::new(Decoder::new(encodings.into()));
    let outcome = catching_panics(|| work(&user_files)).flatten();
    console::note_encodings(&user_files);
    outcome
}

/// Opens the cache for a command that has no job to get it from.
pub fn open_cache() -> Result<Cache> {
    Cache::open(&CacheHome::of_environment()?, false, console::warn)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// CPU time for a test, in place of the problem's
    #[arg(long, value_name = "SECONDS", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Memory for a test, in place of the problem's
    #[arg(long, value_name = "MB", value_parser = parse_memory)]
    memory_limit: Option<u64>,
    /// Give slower languages no extra time or memory
    #[arg(long)]
    no_bonus: bool,
    /// Add no line break to an input that ends without one
    #[arg(long)]
    no_final_newline: bool,
}

impl LimitFlags {
    pub fn overrides(&self) -> Overrides {
        let (time, memory) = (self.time_limit, self.memory_limit);
        Overrides {
            time,
            memory,
            without_bonuses: self.no_bonus,
            without_final_newline: self.no_final_newline,
            ..Overrides::default()
        }
    }
}

/// Where a server's course and data are.
#[derive(clap::Args)]
pub struct SiteFlags {
    /// The course's settings, or their folder [default: course.toml, if it is here]
    #[arg(value_name = crate::course::FILE)]
    course: Option<PathBuf>,
    /// The folder of the server's data [default: grade-data, beside course.toml]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

impl SiteFlags {
    pub fn locate(&self) -> Result<Site> {
        Site::locate(self.course.as_deref(), self.data.as_deref())
    }
}
