//! The entry point for all work. An `Engine` lives as long as the process, and holds only what all requests
//! share: the sandbox, the cache's place and the threads. What one request learns or changes is in its `Job`,
//! and ends with it. The other files here give a problem what it still needs before it can be judged.

mod answers;
mod background;
mod cases;
mod events;
mod examples;
mod generator;
mod graders;
mod job;
mod other_references;
mod own_input;
mod prepare;
mod prompts;
mod reference;
mod soundness;
mod submission;
mod test_data;
mod time_limit;
mod unit_tests;
mod validators;

pub use crate::cache::CacheHome;
pub use answers::Answers;
pub use background::BACKGROUND_COMMAND;
pub use events::{Event, Listener, Stage};
pub use examples::{ExampleRun, judge_examples, judge_examples_until, with_pypy_first};
pub use generator::{Generator, Generators};
pub use graders::{compare_graders_results, fault_of_grader};
pub use job::{Job, JobOptions};
pub use other_references::OtherReferences;
pub use own_input::{case_for, public_settings_for_new_input, settings_for_new_input, unanswered_case};
pub use prepare::Overrides;
pub use reference::Reference;
pub use test_data::{DataKind, Loader};
pub use validators::Validators;

use crate::error::{Error, Result};
use crate::sandbox::{HostSandbox, Tier};
use crate::sync::lock;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// A waiting thread takes up other work on top of its own, so its stack can grow deep.
const STACK_BYTES: usize = 32 << 20;
const MAX_IDLE_POOLS: usize = 4;

#[derive(Clone, Default)]
pub struct EngineOptions {
    /// How many programs may run at once, in all jobs together. By default, one for each core.
    pub slots: Option<usize>,
    /// The sandbox tier to use. By default, the strongest tier that works.
    pub sandbox: Option<Tier>,
    /// Where the cache is. By default, where the environment says.
    pub cache: Option<CacheHome>,
    /// The `grade` executable, for a process that is not `grade` itself.
    pub launcher: Option<PathBuf>,
}

pub struct Engine {
    pub sandbox: HostSandbox,
    pub slots: usize,
    wanted_tier: Option<Tier>,
    cache: CacheHome,
    launcher: Option<PathBuf>,
    idle_pools: Mutex<Vec<ThreadPool>>,
}

impl Engine {
    pub fn start(options: EngineOptions) -> Result<Arc<Engine>> {
        let slots =
            options.slots.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        Ok(Arc::new(Engine {
            cache: options.cache.map_or_else(CacheHome::of_environment, Ok)?,
            sandbox: HostSandbox::start(options.sandbox, slots, options.launcher.clone())?,
            launcher: options.launcher,
            slots,
            wanted_tier: options.sandbox,
            idle_pools: Mutex::default(),
        }))
    }

    /// Fails if there is no sandbox, unless the user asked for none. Call it before running strangers'
    /// programs.
    pub fn ensure_confined(&self) -> Result<()> {
        if self.sandbox.tier() == Tier::None && self.wanted_tier.is_none() {
            return Err(Error::judge("students' programs could read and change your files")
                .help("`grade doctor` says how to get a sandbox; to go on without, add --sandbox none"));
        }
        Ok(())
    }

    /// Each job gets a thread pool of its own. In a shared pool, a waiting thread takes up any job's work, so
    /// one learner's verdict could wait for a whole class. The sandbox's slots keep the jobs from crowding
    /// the machine.
    fn lend_threads(&self) -> Result<ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.slots).stack_size(STACK_BYTES).build();
        let idle = lock(&self.idle_pools).pop();
        idle.map_or_else(start, Ok).map_err(|cause| Error::judge(format!("cannot start threads: {cause}")))
    }

    fn take_back(&self, threads: ThreadPool) {
        let mut idle = lock(&self.idle_pools);
        if idle.len() < MAX_IDLE_POOLS {
            idle.push(threads);
        }
    }
}
