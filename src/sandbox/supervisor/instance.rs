//! A sandbox instance: one confined place, kept by a launcher process and used for run after run.

use super::launcher_handle::{LauncherHandle, unexpected_reply};
use super::workdir::Workdir;
use crate::error::{Context, Result};
use crate::sandbox::command::{Command, Role, TASK_CAP};
use crate::sandbox::os::cgroup::{Cgroup, CgroupCounters, MemoryEvents};
use crate::sandbox::os::host;
use crate::sandbox::protocol::{Ended, InstanceInfo, InstanceSetup, Launch, Reply, Request};
use crate::sandbox::tier::Tier;
use crate::sandbox::view::View;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

/// Extra room under the cgroup's memory cap, for the launcher, pipes and page tables. The verdict comes from
/// the program's own peak, so the cap only decides how far past its limit a program can get.
const CGROUP_HEADROOM: u64 = 8 << 20;

pub struct Instance {
    pub tier: Tier,
    pub role: Role,
    /// The folder of the program that this instance last ran.
    pub program: Option<std::path::PathBuf>,
    pub info: InstanceInfo,
    pub counters: CgroupCounters,
    pub launcher_handle: LauncherHandle,
    /// True from the preparing of a run until its end is known. An instance that is left
    /// busy is not used again.
    pub busy: bool,
    /// The view and the working folder that the last run had, unless that run has changed anything in them.
    reusable: Option<(View, Workdir)>,
    memory_cap: u64,
    memory_events: MemoryEvents,
    host_oom_kills: u64,
}

/// Whose memory ran out when the kernel killed a process: the run's allowance, or the whole machine's.
#[derive(Debug, PartialEq, Eq)]
pub enum OutOfMemory {
    Run,
    Machine,
}

impl Instance {
    pub fn new(
        tier: Tier,
        role: Role,
        parent_cgroup: &Cgroup,
        launcher: Option<&std::path::Path>,
    ) -> Result<Instance> {
        let launcher_handle = LauncherHandle::spawn(launcher).or_judge("start the sandbox's launcher")?;
        let temporary_folder = std::env::temp_dir();
        let setup = InstanceSetup { tier, role, temporary_folder, parent_cgroup: parent_cgroup.clone() };
        launcher_handle.send(&setup, &[])?;
        let (Reply::InstanceInfo(info), _) = launcher_handle.receive()? else {
            return Err(unexpected_reply());
        };
        info.cgroup.limit_tasks(TASK_CAP).or_judge("limit the number of processes")?;
        Ok(Instance {
            tier,
            role,
            program: None,
            counters: info.cgroup.counters(),
            info,
            launcher_handle,
            busy: false,
            reusable: None,
            memory_cap: 0,
            memory_events: MemoryEvents::default(),
            host_oom_kills: host::oom_kills(),
        })
    }

    pub fn prepare(&mut self, view: View, command: &Command) -> Result<Workdir> {
        (self.busy, self.program) = (true, command.program.clone());
        let is_ready = |(shown, _): &(View, Workdir)| *shown == view && self.launcher_handle.is_idle();
        let workdir = match self.reusable.take().filter(is_ready) {
            Some((_, workdir)) => workdir,
            None => self.show(&view)?,
        };
        self.reusable = Some((view, workdir.clone()));
        for (name, content) in &command.files {
            workdir.stage(name, content).or_judge(format_args!("copy {name} into the sandbox"))?;
            #[cfg(target_os = "linux")]
            if self.tier == Tier::Full && self.role != Role::Jury && rustix::process::geteuid().is_root() {
                workdir.give_away(name).or_judge(format_args!("copy {name} into the sandbox"))?;
            }
        }
        for (name, target) in &command.links {
            rustix::fs::symlinkat(target, &workdir.0, name).or_judge("make a link in the sandbox")?;
        }
        let limits = command.limits;
        let cap = limits.memory + limits.memory / 128 + limits.scratch + CGROUP_HEADROOM;
        if cap != self.memory_cap {
            self.info.cgroup.limit_memory(cap).or_judge("set the memory limit")?;
            self.memory_cap = cap;
        }
        Ok(workdir)
    }

    fn show(&self, view: &View) -> Result<Workdir> {
        self.launcher_handle.send(&Request::Prepare(view.clone()), &[])?;
        let (Reply::Prepared, mut fds) = self.launcher_handle.receive()? else {
            return Err(unexpected_reply());
        };
        Ok(Workdir(fds.pop().ok_or_else(unexpected_reply)?.into()))
    }

    /// Returns a pipe that is closed once the new process has become the program.
    pub fn start(&self, command: &Command, streams: [BorrowedFd; 3]) -> Result<OwnedFd> {
        let (start_signal, writer) = std::io::pipe().or_judge("make a pipe")?;
        let [stdin, stdout, stderr] = streams;
        self.launcher_handle
            .send(&Request::Start(Launch::of(command)), &[stdin, stdout, stderr, writer.as_fd()])?;
        Ok(start_signal.into())
    }

    pub fn stop(&self) -> Result<()> {
        self.launcher_handle.send(&Request::Stop, &[])
    }

    pub fn wait(&mut self) -> Result<Ended> {
        let (Reply::Ended(ended), _) = self.launcher_handle.receive()? else {
            return Err(unexpected_reply());
        };
        self.busy = false;
        self.reusable.take_if(|_| !ended.is_untouched);
        Ok(ended)
    }

    /// Whether the kernel has killed a process for lack of memory since the last call. Without a cgroup, the
    /// machine's own count of kills is read, but only after a `SIGKILL` that we did not send.
    pub fn out_of_memory(&mut self, unexplained_kill: bool) -> Option<OutOfMemory> {
        if let Some(now) = self.counters.memory_events() {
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
