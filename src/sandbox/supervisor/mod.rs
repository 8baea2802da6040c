//! The part of the sandbox that runs inside `grade`. A job's `Sandbox` takes an instance for each run from
//! the pool that all jobs share, and `supervise.rs` watches the run from the thread that asked for it.

mod admission;
mod attached;
mod batch;
mod host_sandbox;
mod instance;
mod interactive;
mod launcher_handle;
mod monitor;
mod pool;
mod secrets;
mod server;
mod stepped;
mod streams;
mod supervise;
mod transcript;
mod typed;
mod workbench;
mod workdir;
mod write_counter;

pub use host_sandbox::HostSandbox;
pub use server::Server;
pub use stepped::{NextStep, Step};
pub use streams::Output;
pub use transcript::Transcript;
pub use workbench::Workbench;
pub use workdir::Workdir;
pub use write_counter::WriteCounter;

use super::command::Command;
use super::outcome::Outcome;
use super::tier::Tier;
use super::view::{PROGRAM_MOUNT, SHORTCUT_MOUNT};
use crate::error::{Error, Result};
use crate::sync::CancelToken;
use admission::Permit;
use instance::Instance;
use interactive::Exchange;
use pool::{InstancePool, Lease};
use secrets::Secrets;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The handle through which one job runs its programs.
pub struct Sandbox {
    pub tier: Tier,
    pool: Arc<InstancePool>,
    secrets: Secrets,
    cancel: CancelToken,
}

/// How a run shares the machine.
#[derive(Clone, Copy)]
pub struct RunOptions<'a> {
    /// Wait for our other runs to end, and start no more until this one has.
    pub alone: bool,
    pub cancelled: &'a dyn Fn() -> bool,
}

impl Default for RunOptions<'_> {
    fn default() -> Self {
        RunOptions { alone: false, cancelled: &|| false }
    }
}

/// A run that has ended. Its working folder stays as the run left it until this value is dropped.
pub struct FinishedRun<'a> {
    pub outcome: Outcome,
    pub stdout: Output,
    pub workdir: Workdir,
    _lease: Lease<'a>,
}

/// An ended run of a program with an interactor.
pub struct InteractiveRun<'a> {
    pub exchange: Exchange,
    pub interactor_workdir: Workdir,
    _lease: Lease<'a>,
}

impl Sandbox {
    /// Whether a run would be shown this folder as one of its `Command::libraries`.
    pub fn may_show(&self, folder: &Path) -> bool {
        self.secrets.may_show(folder)
    }

    /// Whether a run could find the disk full before it has written `bytes` to its scratch space.
    pub fn is_short_of_disk(&self, bytes: u64) -> bool {
        let disk = rustix::fs::statvfs(std::env::temp_dir());
        self.tier != Tier::Full && disk.is_ok_and(|disk| disk.f_bavail * disk.f_frsize < bytes)
    }

    /// Where a run finds the folder given as its `Command::program`.
    pub fn program_path(&self, folder: &Path) -> PathBuf {
        if self.tier == Tier::Full { PROGRAM_MOUNT.into() } else { folder.into() }
    }

    /// Where a run finds the folder given as its `Command::shortcut`.
    pub fn shortcut_path(&self, folder: &Path) -> PathBuf {
        if self.tier == Tier::Full { SHORTCUT_MOUNT.into() } else { folder.into() }
    }

    pub fn run(&self, command: &Command, options: RunOptions) -> Result<FinishedRun<'_>> {
        let ((outcome, stdout), lease, workdir) =
            self.run_with(command, options, None, |instance, is_cancelled| {
                batch::run(instance, command, is_cancelled)
            })?;
        Ok(FinishedRun { outcome, stdout, workdir, _lease: lease })
    }

    /// Types the input word by word, to see what is printed before each read.
    pub fn run_typed(
        &self,
        command: &Command,
        uses_terminal: bool,
        options: RunOptions,
    ) -> Result<typed::TypedRun> {
        let watch = |instance: &mut Instance, is_cancelled: &dyn Fn() -> bool| {
            typed::run(instance, command, uses_terminal, is_cancelled)
        };
        Ok(self.run_with(command, options, None, watch)?.0)
    }

    /// Passes the program's output and stderr through to ours. With `relays_input` the program
    /// reads our input.
    pub fn run_attached(&self, command: &Command, relays_input: bool) -> Result<FinishedRun<'_>> {
        let watch = |instance: &mut Instance, is_cancelled: &dyn Fn() -> bool| {
            attached::run(instance, command, relays_input, is_cancelled)
        };
        let (outcome, lease, workdir) = self.run_with(command, RunOptions::default(), None, watch)?;
        Ok(FinishedRun { outcome, stdout: Output::default(), workdir, _lease: lease })
    }

    /// Runs the program and the interactor in separate instances, each reading what the other writes. If the
    /// interactor ends first, the program is stopped unless `accepts` is true of the interactor's outcome.
    pub fn run_interactive(
        &self,
        program: &Command,
        interactor: &Command,
        accepts: &dyn Fn(&Outcome) -> bool,
        options: RunOptions,
    ) -> Result<InteractiveRun<'_>> {
        let _permit = self.admit(program.footprint() + interactor.footprint(), options.alone)?;
        let (mut program_lease, _) = self.lease(program, None)?;
        let (mut lease, interactor_workdir) = self.lease(interactor, None)?;
        let sides = [(program_lease.instance(), program), (lease.instance(), interactor)];
        let exchange =
            interactive::run(sides, accepts, &|| self.cancel.is_cancelled() || (options.cancelled)())?;
        self.ensure_not_cancelled()?;
        Ok(InteractiveRun { exchange, interactor_workdir, _lease: lease })
    }

    /// Waits for a free core and enough memory, prepares an instance, and has `watch` start the run in it. If
    /// the job is cancelled, the result is an error.
    fn run_with<T>(
        &self,
        command: &Command,
        options: RunOptions,
        kept: Option<Lease>,
        watch: impl FnOnce(&mut Instance, &dyn Fn() -> bool) -> Result<T>,
    ) -> Result<(T, Lease<'_>, Workdir)> {
        let _permit = self.admit(command.footprint(), options.alone)?;
        let (mut lease, workdir) = self.lease(command, kept)?;
        let ended = watch(lease.instance(), &|| self.cancel.is_cancelled() || (options.cancelled)())?;
        self.ensure_not_cancelled().map(|()| (ended, lease, workdir))
    }

    fn admit(&self, footprint: u64, is_alone: bool) -> Result<Permit<'_>> {
        self.pool
            .admission
            .admit(if is_alone { u64::MAX } else { footprint }, &self.cancel)
            .ok_or_else(Error::cancelled)
    }

    fn lease(&self, command: &Command, kept: Option<Lease>) -> Result<(Lease<'_>, Workdir)> {
        self.ensure_not_cancelled()?;
        self.pool.lease(self.secrets.view_for(command), command, kept)
    }

    fn ensure_not_cancelled(&self) -> Result<()> {
        if self.cancel.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }
}
