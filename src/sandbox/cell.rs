//! A cell: one confined place, kept by a launcher process and used for run after run.

use super::cgroup::{Cgroup, Gauges, MemoryEvents};
use super::command::{Command, Role, TASK_CAP};
use super::protocol::{Channel, Ended, HeadStart, Launch, Ready, Reply, Request, Setup};
use super::streams::{Pipe, private_input};
use super::tier::Tier;
use super::view::View;
use super::workdir::Workdir;
use super::{host, launcher};
use crate::error::{Context, Error, Result};
use crate::store::Content;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

/// Room in the cgroup for the launcher, pipes and page tables. The limit itself is judged from the
/// program's own peak, so this only decides how far past it a program gets.
const CGROUP_HEADROOM: u64 = 8 << 20;

pub struct Cell {
    pub tier: Tier,
    pub role: Role,
    /// The folder of the program that it last ran.
    pub program: Option<std::path::PathBuf>,
    pub place: Ready,
    pub gauges: Gauges,
    pub link: Link,
    /// Set from a run's start until its end is known. A cell left so is not used again.
    pub busy: bool,
    /// Present while runs are forked from a runtime that stands by.
    pub head_start: Option<HeadStart>,
    /// The last run's, if that could have been forked.
    forkable: Option<Launch>,
    standby_has_failed: bool,
    memory_cap: u64,
    memory_events: MemoryEvents,
    host_oom_kills: u64,
}

/// Why the kernel killed something.
#[derive(Debug, PartialEq, Eq)]
pub enum OutOfMemory {
    Run,
    Machine,
}

impl Cell {
    pub fn new(tier: Tier, role: Role, parent_cgroup: &Cgroup) -> Result<Cell> {
        let link = Link::spawn().or_judge("start the sandbox's launcher")?;
        let temporary_folder = std::env::temp_dir();
        let setup = Setup { tier, role, temporary_folder, parent_cgroup: parent_cgroup.clone() };
        link.send(&setup, &[])?;
        let (Reply::Ready(place), _) = link.receive()? else { return Err(out_of_step()) };
        place.cgroup.limit_tasks(TASK_CAP).or_judge("limit the number of processes")?;
        Ok(Cell {
            tier,
            role,
            program: None,
            gauges: place.cgroup.gauges(),
            place,
            link,
            busy: false,
            head_start: None,
            forkable: None,
            standby_has_failed: false,
            memory_cap: 0,
            memory_events: MemoryEvents::default(),
            host_oom_kills: host::oom_kills(),
        })
    }

    pub fn prepare(&mut self, view: View, command: &Command, may_fork: bool) -> Result<Workdir> {
        (self.busy, self.program) = (true, command.program.clone());
        let may_fork = may_fork && command.files.is_empty() && command.links.is_empty();
        let forkable = command.standby.as_ref().filter(|_| may_fork).map(|variables| {
            let mut launch = Launch::of(command);
            launch.env.extend_from_slice(variables);
            launch
        });
        // A runtime is kept only from the second run on, so that a single run pays nothing for it.
        let repeated =
            std::mem::replace(&mut self.forkable, forkable).filter(|it| self.forkable.as_ref() == Some(it));
        self.link.send(&Request::Prepare { view, keeps_standby: repeated.is_some() }, &[])?;
        let (Reply::Prepared { is_as_before, has_standby }, mut fds) = self.link.receive()? else {
            return Err(out_of_step());
        };
        if !has_standby {
            let launch = repeated.filter(|_| is_as_before && !self.standby_has_failed);
            self.head_start = launch.map(|launch| self.stand_by(launch)).transpose()?.flatten();
        }
        let workdir = Workdir(fds.pop().ok_or_else(out_of_step)?);
        for (name, content) in &command.files {
            workdir.stage(name, content).or_judge(format_args!("copy {name} into the sandbox"))?;
        }
        for (name, target) in &command.links {
            rustix::fs::symlinkat(target, &workdir.0, name).or_judge("make a link in the sandbox")?;
        }
        let limits = command.limits;
        let cap = limits.memory + limits.memory / 128 + limits.scratch + CGROUP_HEADROOM;
        if cap != self.memory_cap {
            self.place.cgroup.limit_memory(cap).or_judge("set the memory limit")?;
            self.memory_cap = cap;
        }
        Ok(workdir)
    }

    /// A runtime looks at its streams as it starts, so they are of the kinds that a run gets.
    fn stand_by(&mut self, launch: Launch) -> Result<Option<HeadStart>> {
        let stdin = private_input(&Content::empty()).or_judge("make an empty input")?;
        let (_unread, output) = Pipe::from_program()?;
        self.link.send(&Request::StandBy(launch), &[stdin.as_fd(), output.as_fd(), output.as_fd()])?;
        let (Reply::StandingBy(head_start), _) = self.link.receive()? else { return Err(out_of_step()) };
        self.standby_has_failed = head_start.is_none();
        Ok(head_start)
    }

    /// Returns a pipe that is closed once the new process has become the program.
    pub fn start(&self, command: &Command, streams: [BorrowedFd; 3]) -> Result<OwnedFd> {
        let (start_signal, writer) = std::io::pipe().or_judge("make a pipe")?;
        let [stdin, stdout, stderr] = streams;
        self.link.send(&Request::Start(Launch::of(command)), &[stdin, stdout, stderr, writer.as_fd()])?;
        Ok(start_signal.into())
    }

    pub fn stop(&self) -> Result<()> {
        self.link.send(&Request::Stop, &[])
    }

    pub fn wait(&mut self) -> Result<Ended> {
        let (Reply::Ended(ended), _) = self.link.receive()? else { return Err(out_of_step()) };
        self.busy = false;
        Ok(ended)
    }

    /// Whether the kernel has killed for memory since the last call. Without a cgroup only a
    /// `SIGKILL` that we did not send is worth asking about.
    pub fn out_of_memory(&mut self, unexplained_kill: bool) -> Option<OutOfMemory> {
        if let Some(now) = self.gauges.memory_events() {
            let before = std::mem::replace(&mut self.memory_events, now);
            let hit_limit = now.limit_hits > before.limit_hits;
            let culprit = if hit_limit { OutOfMemory::Run } else { OutOfMemory::Machine };
            return (now.kills > before.kills).then_some(culprit);
        }
        if !unexplained_kill {
            return None;
        }
        let before = std::mem::replace(&mut self.host_oom_kills, host::oom_kills());
        (self.host_oom_kills > before).then_some(OutOfMemory::Machine)
    }
}

/// The launcher process and our socket to it. When the socket closes, however we end, the launcher
/// kills the run and removes the cell.
pub struct Link {
    pub channel: Channel,
    launcher: Child,
}

impl Link {
    fn spawn() -> std::io::Result<Link> {
        let (ours, theirs) = UnixStream::pair()?;
        // The link in /proc still works after an upgrade has replaced the file.
        let executable = match cfg!(target_os = "linux") {
            true => "/proc/self/exe".into(),
            false => std::env::current_exe()?,
        };
        let launcher = std::process::Command::new(executable)
            .arg0(launcher::NAME)
            .env_clear()
            .current_dir("/")
            // Out of our group, so that Ctrl-C leaves it alive to clean up.
            .process_group(0)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Link { channel: Channel(ours), launcher })
    }

    fn send(&self, message: &impl serde::Serialize, fds: &[BorrowedFd]) -> Result<()> {
        self.channel.send(message, fds).or_judge("reach the sandbox")
    }

    fn receive(&self) -> Result<(Reply, Vec<OwnedFd>)> {
        match self.channel.receive() {
            Ok((Reply::Failed(cause), _)) => Err(Error::judge(cause)),
            Ok(reply) => Ok(reply),
            Err(_) => Err(Error::judge("the sandbox's launcher was killed")),
        }
    }

    /// Starts the teardown, which `drop` waits for.
    pub fn hang_up(&self) {
        let _ = self.channel.0.shutdown(Shutdown::Both);
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.hang_up();
        let _ = self.launcher.wait();
    }
}

fn out_of_step() -> Error {
    Error::judge("the sandbox's launcher sent an unexpected reply")
}
