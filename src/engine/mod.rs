//! The one way in. A `Session` owns the sandbox, the cache and the thread pool. It hides each problem
//! that it opens, prepares it, sends progress as events, and can be cancelled.

mod answers;
mod cases;
mod events;
mod examples;
mod generator;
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

pub use answers::Answers;
pub use events::{Event, Listener, Stage};
pub use examples::{ExampleRun, judge_examples, judge_examples_until};
pub use generator::{Generator, Generators};
pub use own_input::{case_for, public_settings_for_new_input, settings_for_new_input};
pub use prepare::Overrides;
pub use reference::Reference;
pub use test_data::{DataKind, Loader};
pub use validators::Validators;

use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::judge::{Executor, HiddenProblem, Judge};
use crate::problem::{Library, Problem};
use crate::program::Catalog;
use crate::sandbox::{Sandbox, Tier};
use crate::text::messages::Message;
use std::sync::Arc;

/// A waiting thread takes up other work on top of its own, so its stack can grow deep.
const STACK_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, Default)]
pub struct SessionOptions {
    /// Programs to run at once. By default, one for each core.
    pub jobs: Option<usize>,
    /// By default, the strongest that works.
    pub sandbox: Option<Tier>,
    /// Earlier commands' builds and runs are not reused.
    pub is_fresh: bool,
}

pub struct Session {
    pub judge: Arc<Judge>,
    options: SessionOptions,
    listener: Listener,
    /// Judges in place of this machine.
    remote: Option<Box<dyn Executor>>,
}

impl Session {
    /// A process has one thread pool, so it starts one session.
    pub fn start(options: SessionOptions, listener: Listener) -> Result<Session> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(options.jobs.unwrap_or(cores));
        pool.stack_size(STACK_BYTES)
            .build_global()
            .map_err(|cause| Error::judge(format!("cannot start threads: {cause}")))?;
        let for_cache = listener.clone();
        let cache = Cache::open(options.is_fresh, move |warning| for_cache(Event::Warning(warning.into())))?;
        let catalog = Catalog::load()?;
        let judge = Judge::new(cache.into(), Sandbox::new(options.sandbox)?.into(), catalog.into())?;
        let session = Session { judge: judge.into(), options, listener, remote: None };
        if session.ensure_confined().is_err() {
            session
                .warn("no sandbox works here, so programs can do whatever you can; `grade doctor` says why");
        }
        Ok(session)
    }

    pub fn with_remote(self, remote: impl Executor + 'static) -> Session {
        Session { remote: Some(Box::new(remote)), ..self }
    }

    pub fn is_remote(&self) -> bool {
        self.remote.is_some()
    }

    /// Where batches of submissions are judged.
    pub fn executor(&self) -> &dyn Executor {
        self.remote.as_deref().unwrap_or(&*self.judge)
    }

    /// Strangers' programs run unconfined only if that was asked for.
    pub fn ensure_confined(&self) -> Result<()> {
        if self.judge.sandbox.tier == Tier::None && self.options.sandbox.is_none() {
            return Err(Error::judge("students' programs could read and change your files")
                .help("`grade doctor` says how to get a sandbox; to go on without, add --sandbox none"));
        }
        Ok(())
    }

    pub fn library(&self) -> Library<'_> {
        Library::new(&self.judge.cache)
    }

    /// Finds a problem by its name, alias or path, and hides it.
    pub fn open(&self, name: &str) -> Result<HiddenProblem> {
        self.with_unit_tests_listed(self.hide(self.library().find(name)?))
    }

    pub fn hide(&self, problem: Problem) -> HiddenProblem {
        HiddenProblem::new(problem, &self.judge.sandbox)
    }

    /// From any thread. The runs under way are killed, and the work ends with an error.
    pub fn cancel(&self) {
        self.judge.sandbox.set_cancelled(true);
    }

    /// Gets ready for new work, and forgets the builds that failed or were cancelled.
    pub fn reset(&mut self) -> Result<()> {
        let Judge { cache, sandbox, catalog, .. } = &*self.judge;
        sandbox.set_cancelled(false);
        self.judge = Judge::new(cache.clone(), sandbox.clone(), catalog.clone())?.into();
        Ok(())
    }

    pub fn begin(&self, stage: Stage) {
        (self.listener)(Event::Began(stage));
    }

    pub fn advance(&self, steps: usize) {
        (self.listener)(Event::Advanced(steps));
    }

    pub fn note(&self, message: impl Into<Message>) {
        (self.listener)(Event::Note(message.into()));
    }

    pub fn warn(&self, message: impl Into<Message>) {
        (self.listener)(Event::Warning(message.into()));
    }
}
