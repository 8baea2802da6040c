//! Serves a cell's runs: starts each, and kills and reaps all of it when it ends or is stopped.

use super::standby::Standby;
use super::walls::{self, Walls};
use super::{open_folder, program};
use crate::error::{Context, Result};
use crate::sandbox::protocol::{Channel, Ended, Launch, Ready, Reply, Request, Setup};
use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

const ANY_CHILD: i32 = -1;

struct Reaper<'a> {
    channel: &'a Channel,
    child_signals: UnixStream,
    walls: Box<dyn Walls>,
    standby: Option<Standby>,
}

/// Returns when `grade` has gone.
pub fn serve(setup: &Setup, channel: &Channel, place: Ready) -> Result<()> {
    place.cgroup.join().or_judge("join the cell's cgroup")?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    #[cfg(target_os = "linux")]
    crate::sandbox::linux::tune_reaper()?;
    let child_signals = watch_children().or_judge("watch for ended processes")?;
    let mut reaper = Reaper { channel, child_signals, walls: walls::build(setup, &place)?, standby: None };
    let (own_id, reply) = (place.reaper, |reply: Reply| channel.send(&reply, &[]).or_judge("reach grade"));
    reply(Reply::Ready(place))?;
    while let Ok((request, mut streams)) = channel.receive() {
        match request {
            Request::Prepare { view, keeps_standby } => {
                let (folder, is_as_before) = reaper.walls.prepare(view)?;
                if !(keeps_standby && is_as_before) {
                    reaper.dismiss_standby();
                }
                let prepared = Reply::Prepared { is_as_before, has_standby: reaper.standby.is_some() };
                channel.send(&prepared, &[open_folder(&folder)?.as_fd()]).or_judge("reach grade")?;
            }
            Request::StandBy(launch) => {
                let (standby, head_start) = Standby::start(&launch, &streams, &*reaper.walls, own_id).unzip();
                reaper.standby = standby;
                if head_start.is_none() {
                    reaper.clear(Pid::INIT, &mut Ended::default());
                }
                reply(Reply::StandingBy(head_start))?;
            }
            Request::Start(launch) => {
                let start_signal = streams.pop();
                let leader = reaper.start(&launch, streams)?;
                drop(start_signal);
                reply(Reply::Ended(reaper.see_out(leader)))?;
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
        if let Some(copy) = self.standby.as_ref().map(|it| it.fork(&streams)).transpose()?.flatten() {
            return Ok(copy);
        }
        self.dismiss_standby();
        program::start(launch, &streams, None, &*self.walls)
    }

    /// Waits for the program to end or for any word from `grade`, its hanging up included.
    fn see_out(&mut self, leader: Pid) -> Ended {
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
        if !(has_ended && self.standby.as_ref().is_some_and(Standby::is_alone)) {
            self.clear(leader, &mut ended);
        }
        ended
    }

    fn dismiss_standby(&mut self) {
        if let Some(pid) = self.standby.as_ref().map(|standby| standby.pid) {
            self.clear(pid, &mut Ended::default());
        }
    }

    /// Kills and collects every process in the cell.
    fn clear(&mut self, leader: Pid, ended: &mut Ended) {
        loop {
            self.walls.kill_all(leader);
            if self.collect(0, leader, ended).is_none() {
                return;
            }
            while self.collect(libc::WNOHANG, leader, ended).is_some() {}
        }
    }

    /// Collects one ended child and adds what it used.
    fn collect(&mut self, flags: i32, leader: Pid, ended: &mut Ended) -> Option<Pid> {
        let (pid, child) = reap(ANY_CHILD, flags)?;
        if self.standby.take_if(|standby| standby.pid == pid).is_none() {
            (ended.cpu, ended.memory) = (ended.cpu + child.cpu, ended.memory.max(child.memory));
        }
        if pid == leader {
            ended.wait_status = child.wait_status;
        }
        Some(pid)
    }
}

pub fn wait_for(child: Pid) -> Option<Ended> {
    reap(child.as_raw_nonzero().get(), 0).map(|(_, ended)| ended)
}

fn reap(child: i32, flags: i32) -> Option<(Pid, Ended)> {
    let mut wait_status = 0;
    // SAFETY: zeroes are a valid `rusage`, and `wait4` only writes to the two values it is lent.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child, &mut wait_status, flags, &mut usage), usage)
    };
    // The one signal that we handle restarts the call, so an error means that no child is left.
    let pid = Pid::from_raw(pid.max(0))?;
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let (cpu, memory) = (time(usage.ru_utime) + time(usage.ru_stime), usage.ru_maxrss as u64 * unit);
    Some((pid, Ended { wait_status, cpu, memory }))
}
