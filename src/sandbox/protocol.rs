//! The messages between `grade` and an instance's launcher, and the socket that carries them.

use super::command::{Command, Role};
use super::os::cgroup::Cgroup;
use super::tier::Tier;
use super::view::View;
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

/// The `argv[0]` that makes `grade` a launcher. The name differs so that `pkill grade` leaves the launcher
/// alive to clean up.
pub const LAUNCHER_NAME: &str = "judge-sandbox";

/// The first message that `grade` sends to a new launcher.
#[derive(Debug, Serialize, Deserialize)]
pub struct InstanceSetup {
    pub tier: Tier,
    pub role: Role,
    pub temporary_folder: PathBuf,
    /// The cgroup beneath which the launcher makes the instance's own cgroup.
    pub parent_cgroup: Cgroup,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Wipe what the last run left, and show these files to the next run.
    Prepare(View),

    /// Start a program. Four descriptors come with this message: standard input, output and error, and a pipe
    /// to close once the program has started.
    Start(Launch),
    Stop,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Launch {
    /// Empty for a trial run, which is confined like any run and then exits.
    pub argv: Vec<String>,
    pub env: Vec<(String, String)>,
    /// The kernel's limit on CPU time. It is only a backstop: `grade` stops a run well before.
    pub cpu_seconds: u64,
    pub stack: u64,
    pub file_size: u64,
    /// The run's peak memory is shown to someone, so even a small one must be exact.
    pub reports_memory: bool,
}

impl Launch {
    pub fn of(Command { role, argv, env, limits, stack, .. }: &Command) -> Launch {
        Launch {
            argv: argv.clone(),
            env: env.clone(),
            cpu_seconds: limits.cpu.as_secs() + 2,
            stack: stack.unwrap_or(limits.memory) & !0xffff,
            file_size: limits.scratch,
            reports_memory: matches!(role, Role::Submission | Role::Grader),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    InstanceInfo(InstanceInfo),
    /// The instance is ready for a run. A descriptor of the working folder comes with this message.
    Prepared,
    /// Every process of the run is gone.
    Ended(Ended),
    /// The sandbox itself failed, for this reason. A program's failure is never reported this way.
    Failed(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct InstanceInfo {
    /// The process that every run descends from.
    pub reaper: i32,
    pub scratch: PathBuf,
    pub cgroup: Cgroup,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Ended {
    pub wait_status: i32,
    pub cpu: Duration,
    /// Peak resident bytes of the largest process.
    pub memory: u64,
    /// The writable folders are still as they were made.
    pub is_untouched: bool,
}

/// Length-prefixed JSON, with up to four descriptors a message.
pub struct Channel(pub UnixStream);

impl Channel {
    pub fn send(&self, message: &impl Serialize, fds: &[BorrowedFd]) -> io::Result<()> {
        let body = serde_json::to_vec(message)?;
        let frame = &[&(body.len() as u32).to_ne_bytes(), &body[..]].concat();
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !fds.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(fds));
        }
        let sent = rustix::io::retry_on_intr(|| {
            net::sendmsg(&self.0, &[IoSlice::new(frame)], &mut control, SendFlags::empty())
        })?;
        (&self.0).write_all(&frame[sent..])
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut length = [0; 4];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let received = rustix::io::retry_on_intr(|| {
            let buffers = &mut [IoSliceMut::new(&mut length)];
            net::recvmsg(&self.0, buffers, &mut control, RecvFlags::empty())
        })?;
        let mut fds = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                fds.extend(rights);
            }
        }
        for fd in &fds {
            rustix::io::fcntl_setfd(fd, rustix::io::FdFlags::CLOEXEC)?;
        }
        (&self.0).read_exact(&mut length[received.bytes..])?;
        let mut body = vec![0; u32::from_ne_bytes(length) as usize];
        (&self.0).read_exact(&mut body)?;
        Ok((serde_json::from_slice(&body)?, fds))
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
