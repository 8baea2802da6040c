//! Serves an instance's runs: starts each, and kills and reaps all of it when it ends or is stopped.

use super::fork_server::ForkServer;
use super::isolation::{self, FileTree, Isolation};
use super::process::reap;
use super::program;
use crate::error::{Context, Result};
use crate::sandbox::protocol::{Channel, Ended, InstanceInfo, InstanceSetup, Launch, Reply, Request};
use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;

const ANY_CHILD: i32 = -1;

struct Reaper<'a> {
    channel: &'a Channel,
    child_signals: UnixStream,
    isolation: Box<dyn Isolation>,
    fork_server: Option<ForkServer>,
}

/// Returns when `grade` has gone.
pub fn serve(setup: &InstanceSetup, channel: &Channel, info: InstanceInfo) -> Result<()> {
    info.cgroup.join().or_judge("join the sandbox's cgroup")?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    #[cfg(target_os = "linux")]
    crate::sandbox::os::linux::tune_reaper()?;
    let child_signals = watch_children().or_judge("watch for ended processes")?;
    let mut reaper =
        Reaper { channel, child_signals, isolation: isolation::build(setup, &info)?, fork_server: None };
    let (own_id, reply) = (info.reaper, |reply: Reply| channel.send(&reply, &[]).or_judge("reach grade"));
    reply(Reply::InstanceInfo(info))?;
    while let Ok((request, mut streams)) = channel.receive() {
        match request {
            Request::Prepare { view, keeps_fork_server } => {
                let FileTree { work_folder, is_as_before } = reaper.isolation.prepare(view)?;
                if !(keeps_fork_server && is_as_before) {
                    reaper.stop_fork_server();
                }
                let prepared =
                    Reply::Prepared { is_as_before, has_fork_server: reaper.fork_server.is_some() };
                channel.send(&prepared, &[open_folder(&work_folder)?.as_fd()]).or_judge("reach grade")?;
            }
            Request::StartForkServer(launch) => {
                let (fork_server, startup_cost) =
                    ForkServer::start(&launch, &streams, &*reaper.isolation, own_id).unzip();
                reaper.fork_server = fork_server;
                if startup_cost.is_none() {
                    reaper.clear(Pid::INIT, &mut Ended::default());
                }
                reply(Reply::ForkServerStarted(startup_cost))?;
            }
            Request::Start(launch) => {
                let start_signal = streams.pop();
                let leader = reaper.start(&launch, streams)?;
                drop(start_signal);
                reply(Reply::Ended(reaper.wait_for_end(leader)))?;
            }
            // Sent for a run that has ended, by itself or because this message was waiting.
            Request::Stop => {}
        }
    }
    Ok(())
}

fn watch_children() -> io::Result<UnixStream> {
    let (reader, writer) = UnixStream::pair()?;
    reader.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
    Ok(reader)
}

impl Reaper<'_> {
    fn start(&mut self, launch: &Launch, streams: Vec<OwnedFd>) -> Result<Pid> {
        if let Some(copy) = self.fork_server.as_ref().map(|it| it.fork(&streams)).transpose()?.flatten() {
            return Ok(copy);
        }
        self.stop_fork_server();
        program::start(launch, &streams, None, &*self.isolation)
    }

    /// Waits for the program to end or for any word from `grade`, its hanging up included.
    fn wait_for_end(&mut self, leader: Pid) -> Ended {
        let (mut ended, mut has_ended) = (Ended::default(), false);
        while !has_ended {
            let mut fds =
                [PollFd::new(self.channel, PollFlags::IN), PollFd::new(&self.child_signals, PollFlags::IN)];
            let _ = rustix::event::poll(&mut fds, None);
            if !fds[0].revents().is_empty() {
                break;
            }
            let _ = (&self.child_signals).read(&mut [0; 256]);
            while let Some(pid) = self.collect(libc::WNOHANG, leader, &mut ended) {
                has_ended |= pid == leader;
            }
        }
        if !(has_ended && self.fork_server.as_ref().is_some_and(ForkServer::is_alone)) {
            self.clear(leader, &mut ended);
        }
        ended
    }

    fn stop_fork_server(&mut self) {
        if let Some(pid) = self.fork_server.as_ref().map(|fork_server| fork_server.pid) {
            self.clear(pid, &mut Ended::default());
        }
    }

    /// Kills and collects every process in the instance.
    fn clear(&mut self, leader: Pid, ended: &mut Ended) {
        loop {
            self.isolation.kill_all(leader);
            if self.collect(0, leader, ended).is_none() {
                return;
            }
            while self.collect(libc::WNOHANG, leader, ended).is_some() {}
        }
    }

    /// Collects one ended child and adds what it used.
    fn collect(&mut self, flags: i32, leader: Pid, ended: &mut Ended) -> Option<Pid> {
        let (pid, child) = reap(ANY_CHILD, flags)?;
        if self.fork_server.take_if(|fork_server| fork_server.pid == pid).is_none() {
            (ended.cpu, ended.memory) = (ended.cpu + child.cpu, ended.memory.max(child.memory));
        }
        if pid == leader {
            ended.wait_status = child.wait_status;
        }
        Some(pid)
    }
}

fn open_folder(path: &Path) -> Result<File> {
    File::open(path).or_judge(format_args!("open {}", path.display()))
}
