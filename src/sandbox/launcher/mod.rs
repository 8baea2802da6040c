//! The launcher, which is the process behind a sandbox instance. It is `grade` started again under another
//! name, and stays small and single-threaded.
//!
//! ```text
//! grade ── keeper ── reaper ── program
//! ```
//! The keeper stays outside the confinement and removes the instance when the reaper ends. The reaper
//! starts and ends runs; in the full tier it is pid 1. A child's reported peak memory is at least
//! its parent's size, which is why programs are not started from `grade` itself.

mod isolation;
mod process;
mod program;
mod reaper;

use super::protocol::{Channel, InstanceInfo, InstanceSetup, LAUNCHER_NAME, Reply};
use crate::error::{Context, Result};
use isolation::wipe;
use process::{exit, fork};
use rustix::process::WaitOptions;
use std::fs;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

#[cfg(target_os = "linux")]
use super::tier::Tier;

pub fn is_this_process() -> bool {
    std::env::args_os().next().is_some_and(|name| name == LAUNCHER_NAME)
}

pub fn main() {
    forget_inheritance();
    let Ok(socket) = io::stdin().as_fd().try_clone_to_owned() else { return };
    let channel = Channel(socket.into());
    let Ok((setup, _)) = channel.receive::<InstanceSetup>() else { return };
    if let Err(error) = keep(&setup, &channel) {
        let _ = channel.send(&Reply::Failed(error.message.to_string()), &[]);
    }
}

fn keep(setup: &InstanceSetup, channel: &Channel) -> Result<()> {
    let folder = &setup.temporary_folder;
    let scratch = tempfile::Builder::new()
        .prefix("grade-sandbox-")
        .permissions(fs::Permissions::from_mode(0o700))
        .tempdir_in(folder)
        .and_then(|scratch| scratch.keep().canonicalize())
        .or_judge(format_args!("make a folder in {}", folder.display()))?;
    let name = scratch.file_name().unwrap_or_default().to_string_lossy();
    let cgroup = setup.parent_cgroup.make_child(&name);
    let info = InstanceInfo { reaper: 0, scratch: scratch.clone(), cgroup: cgroup.clone() };
    let served = run_reaper(setup, channel, info);
    cgroup.remove();
    remove(&scratch);
    served
}

fn remove(folder: &Path) {
    let _ = wipe(folder).and_then(|()| fs::remove_dir(folder));
}

fn run_reaper(setup: &InstanceSetup, channel: &Channel, mut info: InstanceInfo) -> Result<()> {
    let (mut wait_for_go, mut go) = io::pipe().or_judge("make a pipe")?;
    let forked = match setup.tier {
        #[cfg(target_os = "linux")]
        Tier::Full => crate::sandbox::os::linux::namespaces::fork_into_new()?,
        _ => fork()?,
    };
    let Some(reaper) = forked else {
        drop(go);
        // Inside a pid namespace the reaper cannot see the id that the host knows it by.
        let mut id = [0; 4];
        if wait_for_go.read_exact(&mut id).is_ok() {
            info.reaper = i32::from_ne_bytes(id);
            if let Err(error) = reaper::serve(setup, channel, info) {
                let _ = channel.send(&Reply::Failed(error.message.to_string()), &[]);
            }
        }
        exit(0)
    };
    let released = match setup.tier {
        #[cfg(target_os = "linux")]
        Tier::Full => crate::sandbox::os::linux::namespaces::map_ids(reaper),
        _ => Ok(()),
    }
    .and_then(|()| info.cgroup.admit(reaper.as_raw_nonzero().get()).or_judge("join the sandbox's cgroup"))
    .and_then(|()| go.write_all(&reaper.as_raw_nonzero().get().to_ne_bytes()).or_judge("start the reaper"));
    drop(go);
    let _ = rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(reaper), WaitOptions::empty()));
    released
}

/// Drops the descriptors, ignored signals and signal mask that came from whoever started `grade`.
fn forget_inheritance() {
    let entries = fs::read_dir("/dev/fd").or_else(|_| fs::read_dir("/proc/self/fd"));
    let names = entries.into_iter().flatten().flatten().map(|entry| entry.file_name());
    let open: Vec<i32> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    // SAFETY: nothing in this fresh process owns a descriptor above 2 or relies on a signal handler,
    // and the mask is filled in before it is used.
    unsafe {
        for fd in open.into_iter().filter(|&fd| fd > 2) {
            libc::close(fd);
        }
        for signal in (1..=64).filter(|&signal| signal != libc::SIGPIPE) {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}
