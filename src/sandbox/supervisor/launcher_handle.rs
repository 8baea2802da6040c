//! The socket to an instance's launcher process.

use crate::error::{Context, Error, Result};
use crate::sandbox::os::host::own_executable;
use crate::sandbox::protocol::{Channel, LAUNCHER_NAME, Reply};
use rustix::event::{PollFd, PollFlags, Timespec};
use std::net::Shutdown;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

/// The launcher process and our socket to it. When the socket closes, however we end, the launcher
/// kills the run and removes the instance.
pub struct LauncherHandle {
    pub channel: Channel,
    launcher: Child,
}

impl LauncherHandle {
    pub fn spawn(executable: Option<&std::path::Path>) -> std::io::Result<LauncherHandle> {
        let (ours, theirs) = UnixStream::pair()?;
        let launcher = std::process::Command::new(own_executable(executable)?)
            .arg0(LAUNCHER_NAME)
            .env_clear()
            .current_dir("/")
            // The launcher gets its own process group, so that Ctrl-C leaves it alive to clean up.
            .process_group(0)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(LauncherHandle { channel: Channel(ours), launcher })
    }

    pub fn send(&self, message: &impl serde::Serialize, fds: &[BorrowedFd]) -> Result<()> {
        self.channel.send(message, fds).or_judge("reach the sandbox")
    }

    pub fn receive(&self) -> Result<(Reply, Vec<OwnedFd>)> {
        match self.channel.receive() {
            Ok((Reply::Failed(cause), _)) => Err(Error::judge(cause)),
            Ok(reply) => Ok(reply),
            Err(_) => Err(Error::judge("the sandbox's launcher was killed")),
        }
    }

    /// Whether the launcher is alive and has nothing to say.
    pub fn is_idle(&self) -> bool {
        let mut fds = [PollFd::new(&self.channel, PollFlags::IN)];
        rustix::event::poll(&mut fds, Some(&Timespec::default())) == Ok(0)
    }

    /// Starts the teardown, which `drop` waits for.
    pub fn hang_up(&self) {
        let _ = self.channel.0.shutdown(Shutdown::Both);
    }
}

impl Drop for LauncherHandle {
    fn drop(&mut self) {
        self.hang_up();
        let _ = self.launcher.wait();
    }
}

pub fn unexpected_reply() -> Error {
    Error::judge("the sandbox's launcher sent an unexpected reply")
}
