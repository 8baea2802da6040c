//! Serves an instance's runs: starts each, and kills and reaps all of it when it ends or is stopped.

use super::isolation::{self, Isolation};
use super::process::reap;
use super::program;
use crate::error::{Context, Result};
use crate::sandbox::protocol::{Channel, Ended, InstanceInfo, InstanceSetup, Reply, Request};
use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;

const ANY_CHILD: i32 = -1;

struct Reaper<'a> {
    channel: &'a Channel,
    child_signals: UnixStream,
    isolation: Box<dyn Isolation>,
}

/// Serves requests from `grade`, and returns once `grade` has closed the socket.
pub fn serve(setup: &InstanceSetup, channel: &Channel, info: InstanceInfo) -> Result<()> {
    info.cgroup.join().or_judge("join the sandbox's cgroup")?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    #[cfg(target_os = "linux")]
    crate::sandbox::os::linux::tune_reaper()?;
    let child_signals = watch_children().or_judge("watch for ended processes")?;
    let mut reaper = Reaper { channel, child_signals, isolation: isolation::build(setup, &info)? };
    let reply = |reply: Reply| channel.send(&reply, &[]).or_judge("reach grade");
    reply(Reply::InstanceInfo(info))?;
    while let Ok((request, mut streams)) = channel.receive() {
        match request {
            Request::Prepare(view) => {
                let work_folder = open_folder(&reaper.isolation.prepare(view)?)?;
                channel.send(&Reply::Prepared, &[work_folder.as_fd()]).or_judge("reach grade")?;
            }
            Request::Start(launch) => {
                let start_signal = streams.pop();
                let leader = program::start(&launch, &streams, &*reaper.isolation)?;
                drop((streams, start_signal));
                reply(Reply::Ended(reaper.wait_for_end(leader)))?;
            }
            // The run has ended already: by itself, or because `wait_for_end` saw this message waiting.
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
    /// Waits until the program ends, or until `grade` sends a message or closes the socket.
    fn wait_for_end(&self, leader: Pid) -> Ended {
        let (mut ended, mut has_ended) = (Ended::default(), false);
        while !has_ended {
            let mut fds =
                [PollFd::new(self.channel, PollFlags::IN), PollFd::new(&self.child_signals, PollFlags::IN)];
            let _ = rustix::event::poll(&mut fds, None);
            if !fds[0].revents().is_empty() {
                break;
            }
            let _ = (&self.child_signals).read(&mut [0; 256]);
            while let Some(pid) = collect(libc::WNOHANG, leader, &mut ended) {
                has_ended |= pid == leader;
            }
        }
        self.clear(leader, &mut ended);
        self.isolation.forget_run();
        Ended { is_untouched: self.isolation.is_untouched(), ..ended }
    }

    /// Kills and collects every process in the instance.
    fn clear(&self, leader: Pid, ended: &mut Ended) {
        loop {
            self.isolation.kill_all(leader);
            if collect(0, leader, ended).is_none() {
                return;
            }
            while collect(libc::WNOHANG, leader, ended).is_some() {}
        }
    }
}

/// Reaps one child that has ended, and adds the resources that it used to `ended`.
fn collect(flags: i32, leader: Pid, ended: &mut Ended) -> Option<Pid> {
    let (pid, child) = reap(ANY_CHILD, flags)?;
    (ended.cpu, ended.memory) = (ended.cpu + child.cpu, ended.memory.max(child.memory));
    if pid == leader {
        ended.wait_status = child.wait_status;
    }
    Some(pid)
}

fn open_folder(path: &Path) -> Result<File> {
    File::open(path).or_judge(format_args!("open {}", path.display()))
}
