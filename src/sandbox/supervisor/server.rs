//! A run that stays up and answers requests. Its standard input and output are one socket.

use super::Sandbox;
use super::monitor::{Monitor, poll};
use crate::error::{Context, Result};
use crate::sandbox::command::Command;
use crate::sandbox::outcome::End;
use rustix::event::{PollFd, PollFlags};
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::thread::JoinHandle;

/// Dropping it kills the run. If the run ends or passes a limit, `socket` is closed.
pub struct Server {
    pub socket: UnixStream,
    /// The watcher stops the run when this is closed.
    keep_alive: UnixStream,
    watcher: Option<JoinHandle<Result<()>>>,
}

impl Server {
    /// It is idle between requests, so a run that wants the machine to itself does not wait for it.
    pub fn start(sandbox: Arc<Sandbox>, command: Command) -> Result<Server> {
        let (socket, far_socket) = UnixStream::pair().or_judge("make a socket")?;
        let (keep_alive, stop_signal) = UnixStream::pair().or_judge("make a socket")?;
        let watch = move || watch(&sandbox, &command, far_socket, &stop_signal);
        let watcher = std::thread::Builder::new().spawn(watch).or_judge("start a thread")?;
        Ok(Server { socket, keep_alive, watcher: Some(watcher) })
    }
}

fn watch(sandbox: &Sandbox, command: &Command, socket: UnixStream, stop_signal: &UnixStream) -> Result<()> {
    let (mut lease, _) = sandbox.prepare(command)?;
    let mut monitor = Monitor::start(lease.instance(), command, socket.as_fd(), socket.as_fd())?;
    drop(socket);
    let mut is_stopping = false;
    loop {
        let watched = [monitor.end_signal(), monitor.stderr.as_fd(), stop_signal.as_fd()];
        let mut fds = watched.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        poll(&mut fds[..if is_stopping { 2 } else { 3 }], monitor.until_tick())?;
        let [has_ended, _, is_dropped] = fds.map(|fd| !fd.revents().is_empty());
        if has_ended {
            return monitor.finish().map(drop);
        } else if is_dropped || sandbox.is_cancelled() {
            monitor.stop(End::Cancelled)?;
            is_stopping = true;
        }
        monitor.drain_stderr()?;
        if monitor.until_tick().is_zero() {
            monitor.tick()?;
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.keep_alive.shutdown(Shutdown::Both);
        let _ = self.watcher.take().map(JoinHandle::join);
    }
}
