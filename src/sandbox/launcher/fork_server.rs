//! A fork server: a runtime that has started and waits, confined like a run, to fork a copy of itself for each run.
//!
//! Only the full tier has one. It never sees a test or runs a line of the program, so a copy
//! inherits nothing from the run before it.

use super::isolation::Isolation;
use super::process::wait_for;
use super::program;
use crate::error::{Context, Result};
use crate::sandbox::os::cgroup::counter;
use crate::sandbox::os::meter;
use crate::sandbox::protocol::{Channel, Launch, StartupCost};
use rustix::process::{Pid, Signal};
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(30);
const RUN: &[u8] = b"s";
const EXIT_AT_ONCE: &[u8] = b"r";

pub struct ForkServer {
    pub pid: Pid,
    /// The process ids of the server and of the reaper, outside the pid namespace.
    host_pid: i32,
    reaper: i32,
    socket: Channel,
}

impl ForkServer {
    /// Gives nothing if the runtime does not answer. The caller then kills what is left.
    pub fn start(
        launch: &Launch,
        streams: &[OwnedFd],
        isolation: &dyn Isolation,
        reaper: i32,
    ) -> Option<(ForkServer, StartupCost)> {
        let (ours, theirs) = UnixStream::pair().ok()?;
        ours.set_read_timeout(Some(TIMEOUT)).ok()?;
        let pid = program::start(launch, streams, Some(theirs.into()), isolation).ok()?;
        let socket = Channel(ours);
        let cpu = Duration::from_micros(read_number(&socket).ok()??.try_into().ok()?);
        let [host_pid] = meter::children(reaper)[..] else { return None };
        let fork_server = ForkServer { pid, host_pid, reaper, socket };
        // A copy lacks the pages of code that only the start-up touched.
        let whole = counter(Path::new(&format!("/proc/{host_pid}/status")), "VmHWM:")? << 10;
        let copy = wait_for(fork_server.order(EXIT_AT_ONCE, streams).ok()??)?;
        Some((
            fork_server,
            StartupCost { fork_server: host_pid, cpu, memory: whole.saturating_sub(copy.memory) },
        ))
    }

    /// The copy, which is the reaper's child. There is none if the runtime has died.
    pub fn fork(&self, streams: &[OwnedFd]) -> Result<Option<Pid>> {
        self.order(RUN, streams).or_judge("hear from the fork server")
    }

    fn order(&self, order: &[u8], streams: &[OwnedFd]) -> io::Result<Option<Pid>> {
        // The last run may have sent the server SIGSTOP.
        let _ = rustix::process::kill_process(self.pid, Signal::CONT);
        match self.socket.send_bytes(order, &Vec::from_iter(streams.iter().map(AsFd::as_fd))) {
            Ok(()) => Ok(read_number(&self.socket)?.and_then(|id| Pid::from_raw(id.max(0)))),
            Err(_) => Ok(None),
        }
    }

    /// Whether the server is the only process left. Any other would descend from a child of the reaper.
    pub fn is_alone(&self) -> bool {
        meter::children(self.reaper) == [self.host_pid]
    }
}

/// There is none if the runtime has died.
fn read_number(socket: &Channel) -> io::Result<Option<i32>> {
    let mut bytes = [0; 4];
    match (&socket.0).read_exact(&mut bytes) {
        Ok(()) => Ok(Some(i32::from_ne_bytes(bytes))),
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(error),
        Err(_) => Ok(None),
    }
}
