//! Our side of the sandbox: lends each run an instance from a pool, and watches it from the thread
//! that asked for it.

mod attached;
mod batch;
mod instance;
mod interactive;
mod launcher_handle;
mod memory_budget;
mod monitor;
mod secrets;
mod server;
mod stepped;
mod streams;
mod transcript;
mod typed;
mod workbench;
mod workdir;

pub use server::Server;
pub use stepped::{NextStep, Step};
pub use streams::Output;
pub use transcript::Transcript;
pub use workbench::Workbench;
pub use workdir::Workdir;

use super::command::{Command, ResourceLimits, Role};
use super::os::delegation::Delegation;
use super::os::host;
use super::outcome::{End, Outcome};
use super::tier::Tier;
use super::view::{PROGRAM_MOUNT, SHORTCUT_MOUNT};
use crate::error::{Error, Result};
use crate::sync::lock;
use instance::Instance;
use interactive::Exchange;
use memory_budget::{MemoryBudget, Permit};
use secrets::Secrets;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

pub struct Sandbox {
    pub tier: Tier,
    /// Each stronger tier that was tried, and what stopped it.
    pub unavailable: Vec<(Tier, String)>,
    /// The cgroup controllers in use.
    pub cgroup: Option<String>,
    idle: Mutex<Vec<Instance>>,
    /// Once this many instances of one role are idle, the longest idle is reused for another program.
    spare_instances: usize,
    memory_budget: MemoryBudget,
    secrets: Secrets,
    delegation: Delegation,
    is_cancelled: AtomicBool,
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

/// An ended run. Its working folder stays as it left it until this is dropped.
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
    /// Takes the tier asked for, or else the strongest in which a whole run works.
    pub fn new(wanted: Option<Tier>) -> Result<Sandbox> {
        let mut sandbox = Sandbox {
            tier: Tier::None,
            unavailable: Vec::new(),
            cgroup: None,
            idle: Mutex::default(),
            spare_instances: 2 * std::thread::available_parallelism().map_or(1, usize::from),
            memory_budget: MemoryBudget::new(host::available_memory() / 10 * 9),
            secrets: Secrets::new(),
            is_cancelled: AtomicBool::new(false),
            delegation: if wanted == Some(Tier::None) {
                Delegation::default()
            } else {
                Delegation::acquire()
            },
        };
        for tier in Tier::STRONGEST_FIRST {
            if wanted.is_some_and(|wanted| wanted != tier) {
                continue;
            }
            sandbox.tier = tier;
            match sandbox.trial_run() {
                Ok(cgroup) => {
                    sandbox.cgroup = cgroup;
                    return Ok(sandbox);
                }
                Err(error) => sandbox.unavailable.push((tier, error.message)),
            }
            sandbox.idle().clear();
        }
        let (tier, cause) = sandbox.unavailable.pop().unwrap_or((Tier::None, String::new()));
        Err(Error::judge(format!("the `{tier}` sandbox is not available: {cause}")).help(tier.how_to_get()))
    }

    /// Does every step of a run except starting a program, since some hosts refuse only a late step.
    fn trial_run(&self) -> Result<Option<String>> {
        let (time, bytes) = (Duration::from_secs(30), 256 << 20);
        let limits = ResourceLimits { cpu: time, wall: time, memory: bytes, output: bytes, scratch: bytes };
        let command = Command::new(Role::Submission, Vec::new(), limits);
        let finished = self.run(&command, RunOptions::default())?;
        match finished.outcome.end {
            End::Exited(0) => {
                Ok(finished._lease.instance.as_ref().and_then(|instance| instance.info.cgroup.describe()))
            }
            end => Err(Error::judge(format!("a trial run {end}"))),
        }
    }

    /// Keeps a file or folder from every run, wherever it lies.
    pub fn hide(&self, path: &Path) {
        self.secrets.add(path);
    }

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
        let _permit = self.admit(command.footprint(), options);
        let (mut lease, workdir) = self.prepare(command)?;
        let (outcome, stdout) =
            batch::run(lease.instance(), command, &|| self.is_cancelled() || (options.cancelled)())?;
        self.ensure_not_cancelled()?;
        Ok(FinishedRun { outcome, stdout, workdir, _lease: lease })
    }

    /// Types the input word by word, to see what is printed before each read.
    pub fn run_typed(
        &self,
        command: &Command,
        uses_terminal: bool,
        options: RunOptions,
    ) -> Result<typed::TypedRun> {
        let _permit = self.admit(command.footprint(), options);
        let (mut lease, _) = self.prepare(command)?;
        let run = typed::run(lease.instance(), command, uses_terminal, &|| {
            self.is_cancelled() || (options.cancelled)()
        })?;
        self.ensure_not_cancelled().map(|()| run)
    }

    /// Passes the program's output and stderr through to ours. With `relays_input` it reads our input.
    pub fn run_attached(&self, command: &Command, relays_input: bool) -> Result<FinishedRun<'_>> {
        let (mut lease, workdir) = self.prepare(command)?;
        let outcome = attached::run(lease.instance(), command, relays_input)?;
        Ok(FinishedRun { outcome, stdout: Output::default(), workdir, _lease: lease })
    }

    /// Runs both in instances of their own, each reading what the other writes. If the interactor ends
    /// first, the program may run to its own end only if `accepts` is true of the interactor's outcome.
    pub fn run_interactive(
        &self,
        program: &Command,
        interactor: &Command,
        accepts: &dyn Fn(&Outcome) -> bool,
        options: RunOptions,
    ) -> Result<InteractiveRun<'_>> {
        let footprint = program.footprint() + interactor.footprint();
        let _permit = self.admit(footprint, options);
        let (mut program_lease, _) = self.prepare(program)?;
        let (mut lease, interactor_workdir) = self.prepare(interactor)?;
        let sides = [(program_lease.instance(), program), (lease.instance(), interactor)];
        let exchange = interactive::run(sides, accepts, &|| self.is_cancelled() || (options.cancelled)())?;
        self.ensure_not_cancelled()?;
        Ok(InteractiveRun { exchange, interactor_workdir, _lease: lease })
    }

    /// While it is set, every run ends at once with an error, so that no result comes of it.
    pub fn set_cancelled(&self, is_cancelled: bool) {
        self.is_cancelled.store(is_cancelled, Relaxed);
    }

    fn admit(&self, footprint: u64, options: RunOptions) -> Permit<'_> {
        self.memory_budget.admit(if options.alone { u64::MAX } else { footprint })
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    pub fn ensure_not_cancelled(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::judge("the work was cancelled")) } else { Ok(()) }
    }

    fn prepare(&self, command: &Command) -> Result<(Lease<'_>, Workdir)> {
        self.ensure_not_cancelled()?;
        let reused = {
            let mut idle = self.idle();
            // Mounting another program costs more than a short run, so an instance that ran this one is preferred.
            let of_role = || (0..idle.len()).filter(|&at| idle[at].role == command.role);
            let same =
                of_role().rfind(|&at| idle[at].program == command.program || idle[at].program.is_none());
            let longest_idle = of_role().next().filter(|_| of_role().count() >= self.spare_instances);
            same.or(longest_idle).map(|at| idle.remove(at))
        };
        let mut instance = match reused {
            Some(instance) => instance,
            None if self.tier == Tier::None => Instance::new(self.tier, command.role, &Default::default())?,
            None => Instance::new(self.tier, command.role, &self.delegation.parent)?,
        };
        let workdir = instance.prepare(self.secrets.view_for(command), command)?;
        Ok((Lease { sandbox: self, instance: Some(instance) }, workdir))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Instance>> {
        lock(&self.idle)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // Lets the instances wind down side by side before each is waited for.
        self.idle().iter().for_each(|instance| instance.launcher_handle.hang_up());
    }
}

/// An instance out of the pool. It goes back unless something went wrong in it.
struct Lease<'a> {
    sandbox: &'a Sandbox,
    instance: Option<Instance>,
}

impl Lease<'_> {
    fn instance(&mut self) -> &mut Instance {
        self.instance.as_mut().expect("a lease holds its instance until it is dropped")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some(instance) = self.instance.take().filter(|instance| !instance.busy) {
            self.sandbox.idle().push(instance);
        }
    }
}
