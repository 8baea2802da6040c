//! Flags that several commands share.

use super::console;
use crate::error::{Error, Result};
use crate::judge::Judge;
use crate::prepare::Overrides;
use crate::report::words::Locale;
use crate::sandbox::Tier;
use crate::store::Store;
use crate::text::units::{parse_memory, parse_time};
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
pub struct Machine {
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

impl Machine {
    pub fn start(&self) -> Result<Judge> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(cores, usize::from));
        // A waiting thread takes up other work on top of its own.
        pool.stack_size(32 << 20)
            .build_global()
            .map_err(|cause| Error::judge(format!("cannot start threads: {cause}")))?;
        let judge = Judge::new(open_store(self.fresh)?, self.sandbox)?;
        if judge.sandbox.tier == Tier::None && self.sandbox.is_none() {
            console::warn(
                "no sandbox works here, so programs can do whatever you can; `grade doctor` says why",
            );
        }
        Ok(judge)
    }

    /// Strangers' programs run unconfined only if that is asked for.
    pub fn ensure_confined(&self, judge: &Judge) -> Result<()> {
        if judge.sandbox.tier == Tier::None && self.sandbox.is_none() {
            return Err(Error::judge("students' programs could read and change your files")
                .help("`grade doctor` says how to get a sandbox; to go on without, add --sandbox none"));
        }
        Ok(())
    }
}

pub fn open_store(fresh: bool) -> Result<Arc<Store>> {
    Store::open(fresh, console::warn).map(Arc::new)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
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

impl Limits {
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

#[derive(clap::Args)]
pub struct Wording {
    /// The language of verdicts
    #[arg(long, value_enum, default_value_t, help_heading = "Options", display_order = 51)]
    pub locale: Locale,
}
