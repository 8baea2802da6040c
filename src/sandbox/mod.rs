//! Turns a command and its limits into an `Outcome`. Every process starts here.
//!
//! `grade` keeps a pool of cells. Each is a launcher process (`launcher/`) that confines and reaps
//! one run at a time, while the thread that asked for the run watches it (`running`).

#![allow(unsafe_code)]

mod batch;
mod cell;
mod cgroup;
mod command;
mod delegation;
mod dialogue;
mod gate;
pub mod host;
pub mod launcher;
#[cfg(target_os = "linux")]
mod linux;
mod meter;
mod outcome;
mod protocol;
mod running;
mod streams;
mod tier;
mod view;
mod workdir;

pub use command::{Command, Limits, Role};
pub use dialogue::Transcript;
pub use outcome::{End, Limit, Outcome};
pub use streams::Output;
pub use tier::Tier;
pub use workdir::Workdir;

use crate::error::{Error, Result};
use crate::sync::lock;
use cell::Cell;
use delegation::Delegation;
use gate::Gate;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;
use view::{PROGRAM_MOUNT, SHORTCUT_MOUNT, Secrets};

pub struct Sandbox {
    pub tier: Tier,
    /// Each stronger tier that was tried, and what stopped it.
    pub unavailable: Vec<(Tier, String)>,
    /// The cgroup controllers in use.
    pub cgroup: Option<String>,
    idle: Mutex<Vec<Cell>>,
    /// With this many of a role idle, one is taken over and no new one is made.
    spare_cells: usize,
    gate: Gate,
    secrets: Secrets,
    delegation: Delegation,
}

/// How a run shares the machine.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    /// Wait for our other runs to end, and start no more until this one has.
    pub alone: bool,
    pub cancelled: &'a dyn Fn() -> bool,
}

impl Default for Turn<'_> {
    fn default() -> Self {
        Turn { alone: false, cancelled: &|| false }
    }
}

/// An ended run. Its working folder stays as it left it until this is dropped.
pub struct Finished<'a> {
    pub outcome: Outcome,
    pub stdout: Output,
    pub workdir: Workdir,
    _lease: Lease<'a>,
}

/// An ended exchange between a program and an interactor.
pub struct Conversation<'a> {
    pub program: Outcome,
    pub interactor: Outcome,
    /// The interactor ended without having seen the program end.
    pub interactor_first: bool,
    pub transcript: Transcript,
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
            spare_cells: 2 * std::thread::available_parallelism().map_or(1, usize::from),
            gate: Gate::new(host::available_memory() / 10 * 9),
            secrets: Secrets::new(),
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
            match sandbox.rehearse() {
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

    /// Goes through every step of a run but the program, since some hosts fail only a late one.
    fn rehearse(&self) -> Result<Option<String>> {
        let (time, bytes) = (Duration::from_secs(30), 256 << 20);
        let limits = Limits { cpu: time, wall: time, memory: bytes, output: bytes, scratch: bytes };
        let command = Command::new(Role::Submission, Vec::new(), limits);
        let finished = self.run(&command, Turn::default())?;
        match finished.outcome.end {
            End::Exited(0) => Ok(finished._lease.cell.as_ref().and_then(|cell| cell.place.cgroup.describe())),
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

    pub fn run(&self, command: &Command, turn: Turn) -> Result<Finished<'_>> {
        let _permit = self.gate.admit(if turn.alone { u64::MAX } else { command.footprint() });
        let (mut lease, workdir) = self.prepare(command, true)?;
        let (outcome, stdout) = batch::run(lease.cell(), command, turn.cancelled)?;
        Ok(Finished { outcome, stdout, workdir, _lease: lease })
    }

    /// Runs both in cells of their own, each reading what the other writes. `accepts` says whether
    /// an ending of the interactor leaves the program's own worth waiting for.
    pub fn converse(
        &self,
        program: &Command,
        interactor: &Command,
        accepts: &dyn Fn(&Outcome) -> bool,
        turn: Turn,
    ) -> Result<Conversation<'_>> {
        let footprint = program.footprint() + interactor.footprint();
        let _permit = self.gate.admit(if turn.alone { u64::MAX } else { footprint });
        let (mut program_lease, _) = self.prepare(program, false)?;
        let (mut lease, interactor_workdir) = self.prepare(interactor, false)?;
        let sides = [(program_lease.cell(), program), (lease.cell(), interactor)];
        let ([program, interactor], interactor_first, transcript) =
            dialogue::run(sides, accepts, turn.cancelled)?;
        Ok(Conversation {
            program,
            interactor,
            interactor_first,
            transcript,
            interactor_workdir,
            _lease: lease,
        })
    }

    fn prepare(&self, command: &Command, may_fork: bool) -> Result<(Lease<'_>, Workdir)> {
        let reused = {
            let mut idle = self.idle();
            // Showing a cell another program costs more than a short run, so each keeps its own.
            let of_role = || (0..idle.len()).filter(|&at| idle[at].role == command.role);
            let same =
                of_role().rfind(|&at| idle[at].program == command.program || idle[at].program.is_none());
            let longest_idle = of_role().next().filter(|_| of_role().count() >= self.spare_cells);
            same.or(longest_idle).map(|at| idle.remove(at))
        };
        let mut cell = match reused {
            Some(cell) => cell,
            None if self.tier == Tier::None => Cell::new(self.tier, command.role, &Default::default())?,
            None => Cell::new(self.tier, command.role, &self.delegation.parent)?,
        };
        let workdir = cell.prepare(self.secrets.view_for(command), command, may_fork)?;
        Ok((Lease { sandbox: self, cell: Some(cell) }, workdir))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Cell>> {
        lock(&self.idle)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // Lets the cells wind down side by side before each is waited for.
        self.idle().iter().for_each(|cell| cell.link.hang_up());
    }
}

/// A cell out of the pool. It goes back unless something went wrong in it.
struct Lease<'a> {
    sandbox: &'a Sandbox,
    cell: Option<Cell>,
}

impl Lease<'_> {
    fn cell(&mut self) -> &mut Cell {
        self.cell.as_mut().expect("a lease holds its cell until it is dropped")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some(cell) = self.cell.take().filter(|cell| !cell.busy) {
            self.sandbox.idle().push(cell);
        }
    }
}
