//! A runtime that has started and waits, confined like a run, to fork a copy of itself for each run.
//!
//! Only the full tier has one. It never sees a test or runs a line of the program, so a copy
//! inherits nothing from the run before it.

use super::program;
use super::walls::Walls;
use crate::error::{Context, Result};
use crate::sandbox::cgroup::counter;
use crate::sandbox::meter;
use crate::sandbox::protocol::{Channel, HeadStart, Launch};
use rustix::process::{Pid, Signal};
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

/// Where the runtime finds our socket.
pub const SOCKET: i32 = 3;
const PATIENCE: Duration = Duration::from_secs(30);
const RUN: &[u8] = b"s";
const REHEARSE: &[u8] = b"r";

pub struct Standby {
    pub pid: Pid,
    /// The ids by which the host knows it and the reaper.
    host_pid: i32,
    reaper: i32,
    socket: Channel,
}

impl Standby {
    /// Gives nothing if the runtime does not answer. The caller then kills what is left.
    pub fn start(
        launch: &Launch,
        streams: &[OwnedFd],
        walls: &dyn Walls,
        reaper: i32,
    ) -> Option<(Standby, HeadStart)> {
        let (ours, theirs) = UnixStream::pair().ok()?;
        ours.set_read_timeout(Some(PATIENCE)).ok()?;
        let pid = program::start(launch, streams, Some(theirs.into()), walls).ok()?;
        let socket = Channel(ours);
        let cpu = Duration::from_micros(read_number(&socket).ok()??.try_into().ok()?);
        let [host_pid] = meter::children(reaper)[..] else { return None };
        let standby = Standby { pid, host_pid, reaper, socket };
        // A copy lacks the pages of code that only the start-up touched.
        let whole = counter(Path::new(&format!("/proc/{host_pid}/status")), "VmHWM:")? << 10;
        let copy = super::reaper::wait_for(standby.order(REHEARSE, streams).ok()??)?;
        Some((standby, HeadStart { standby: host_pid, cpu, memory: whole.saturating_sub(copy.memory) }))
    }

    /// The copy, which is the reaper's child. There is none if the runtime has died.
    pub fn fork(&self, streams: &[OwnedFd]) -> Result<Option<Pid>> {
        self.order(RUN, streams).or_judge("hear from a waiting interpreter")
    }

    fn order(&self, order: &[u8], streams: &[OwnedFd]) -> io::Result<Option<Pid>> {
        // The last run may have stopped it.
        let _ = rustix::process::kill_process(self.pid, Signal::CONT);
        match self.socket.send_bytes(order, &Vec::from_iter(streams.iter().map(AsFd::as_fd))) {
            Ok(()) => Ok(read_number(&self.socket)?.and_then(|id| Pid::from_raw(id.max(0)))),
            Err(_) => Ok(None),
        }
    }

    /// Whether it is all that is left in the cell. Any other process has a forebear among the
    /// reaper's children.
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
