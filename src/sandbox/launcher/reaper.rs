//! Serves a cell's runs: starts each, and kills and reaps all of it when it ends or is stopped.

use super::walls::{self, Walls};
use super::{open_folder, program};
use crate::error::{Context, Result};
use crate::sandbox::protocol::{Channel, Ended, Ready, Reply, Request, Setup};
use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

/// Returns when `grade` has gone.
pub fn serve(setup: &Setup, channel: &Channel, place: Ready) -> Result<()> {
    place.cgroup.join().or_judge("join the cell's cgroup")?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    #[cfg(target_os = "linux")]
    crate::sandbox::linux::tune_reaper()?;
    let child_signals = watch_children().or_judge("watch for ended processes")?;
    let mut walls = walls::build(setup, &place)?;
    let reply = |reply: Reply, fds: &[_]| channel.send(&reply, fds).or_judge("reach grade");
    reply(Reply::Ready(place), &[])?;
    while let Ok((request, streams)) = channel.receive() {
        match request {
            Request::Prepare(view) => {
                let folder = open_folder(&walls.prepare(view)?)?;
                channel.send(&Reply::Prepared, &[folder.as_fd()]).or_judge("reach grade")?;
            }
            Request::Start(launch) => {
                let leader = program::start(&launch, streams, &*walls)?;
                let ended = see_out(leader, &*walls, channel, &child_signals);
                reply(Reply::Ended(ended), &[])?;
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

/// Waits for the program to end or for any word from `grade`, its hanging up included.
fn see_out(leader: Pid, walls: &dyn Walls, channel: &Channel, mut signals: &UnixStream) -> Ended {
    let mut ended = Ended::default();
    'running: loop {
        let mut fds = [PollFd::new(channel, PollFlags::IN), PollFd::new(&signals, PollFlags::IN)];
        let _ = rustix::event::poll(&mut fds, None);
        if !fds[0].revents().is_empty() {
            break;
        }
        let _ = signals.read(&mut [0; 256]);
        while let Some(pid) = reap(libc::WNOHANG, leader, &mut ended) {
            if pid == leader {
                break 'running;
            }
        }
    }
    loop {
        walls.kill_all(leader);
        if reap(0, leader, &mut ended).is_none() {
            return ended;
        }
        while reap(libc::WNOHANG, leader, &mut ended).is_some() {}
    }
}

/// Collects one ended child and adds what it used.
fn reap(flags: i32, leader: Pid, ended: &mut Ended) -> Option<Pid> {
    let mut status = 0;
    // SAFETY: zeroes are a valid `rusage`, and `wait4` only writes to the two values it is lent.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(-1, &mut status, flags, &mut usage), usage)
    };
    // The one signal that we handle restarts the call, so an error means that no child is left.
    let pid = Pid::from_raw(pid.max(0))?;
    for time in [usage.ru_utime, usage.ru_stime] {
        ended.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    }
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    ended.memory = ended.memory.max(usage.ru_maxrss as u64 * unit);
    if pid == leader {
        ended.wait_status = status;
    }
    Some(pid)
}
