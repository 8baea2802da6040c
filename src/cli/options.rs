//! Flags that several commands share.

use super::console;
use crate::cache::Cache;
use crate::error::Result;
use crate::sandbox::Tier;
use crate::session::{Overrides, Session, SessionOptions};
use crate::text::units::{parse_memory, parse_time};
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
    pub fn start(&self) -> Result<Session> {
        let options =
            SessionOptions { jobs: self.jobs.map(usize::from), sandbox: self.sandbox, is_fresh: self.fresh };
        Session::start(options, console::listener())
    }
}

/// For a command that runs no program.
pub fn open_cache(fresh: bool) -> Result<Arc<Cache>> {
    Cache::open(fresh, console::warn).map(Arc::new)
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
