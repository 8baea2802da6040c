//! A run that stays up and answers requests. Its standard input and output are one socket.

use super::Sandbox;
use super::monitor::Monitor;
use super::supervise::{Conversation, supervise};
use crate::error::{Context, Result};
use crate::sandbox::command::Command;
use crate::sync::CancelToken;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::thread::JoinHandle;

/// Dropping a server kills its run. If the run ends or passes a limit, the socket is closed.
pub struct Server {
    sandbox: Arc<Sandbox>,
    footprint: u64,
    socket: UnixStream,
    dropped: CancelToken,
    watcher: Option<JoinHandle<Result<()>>>,
}

/// The server's client talks to it directly, so the loop has nothing to pass on.
struct Silence;

impl Conversation for Silence {
    fn take_turn(&mut self, _: &mut [Monitor], _: &[bool]) -> Result<()> {
        Ok(())
    }
}

impl Server {
    pub fn start(sandbox: Arc<Sandbox>, command: Command) -> Result<Server> {
        let (socket, far_socket) = UnixStream::pair().or_judge("make a socket")?;
        let (footprint, dropped) = (command.footprint(), CancelToken::default());
        let (watched_sandbox, watched_token) = (sandbox.clone(), dropped.clone());
        let watch = move || watch(&watched_sandbox, &command, far_socket, &watched_token);
        let watcher = std::thread::Builder::new().spawn(watch).or_judge("start a thread")?;
        Ok(Server { sandbox, footprint, socket, dropped, watcher: Some(watcher) })
    }

    /// A server is idle between requests, so it reserves a core and memory only while it answers a request.
    pub fn request<T>(&self, talk: impl FnOnce(&UnixStream) -> io::Result<T>) -> io::Result<T> {
        let _permit = self.sandbox.admit(self.footprint, false).map_err(io::Error::other)?;
        talk(&self.socket)
    }
}

fn watch(sandbox: &Sandbox, command: &Command, socket: UnixStream, dropped: &CancelToken) -> Result<()> {
    let (mut lease, _) = sandbox.lease(command, None)?;
    let monitor = Monitor::start(lease.instance(), command, [socket.as_fd(); 2], None)?;
    drop(socket);
    supervise([monitor], &mut Silence, &|| dropped.is_cancelled() || sandbox.cancel.is_cancelled()).map(drop)
}

impl Drop for Server {
    fn drop(&mut self) {
        self.dropped.cancel();
        let _ = self.watcher.take().map(JoinHandle::join);
    }
}
