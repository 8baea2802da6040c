//! Makes the full tier's namespaces and decides who the program is inside them.

use crate::error::{Context, Result};
use rustix::process::{Gid, Pid, Uid, geteuid};
use std::{fs, io};

/// When `grade` runs as root, programs run as this user. The kernel trusts uid 0 with `/proc/sys` and exempts
/// it from the process limit, even without capabilities.
pub const NOBODY: u32 = 65534;

/// Like `fork`, with the child as pid 1 of new namespaces.
pub fn fork_into_new() -> Result<Option<Pid>> {
    let flags = libc::CLONE_NEWUSER
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC
        | libc::SIGCHLD;
    // SAFETY: with no new stack and nothing shared this is a `fork`, and a launcher has one thread.
    match unsafe { libc::syscall(libc::SYS_clone, flags as libc::c_ulong, 0usize, 0usize, 0usize, 0usize) } {
        -1 => Err(io::Error::last_os_error()).or_judge("create namespaces"),
        pid => Ok(Pid::from_raw(pid as i32)),
    }
}

/// Writes the child's user and group maps. The keeper calls this from outside the
/// namespaces, while the child waits.
pub fn map_ids(child: Pid) -> Result<()> {
    let write = |file: &str, text: String| {
        fs::write(format!("/proc/{}/{file}", child.as_raw_nonzero()), text)
            .or_judge(format_args!("write the namespace's {file}"))
    };
    let (user, group) = (geteuid().as_raw(), rustix::process::getegid().as_raw());
    let mut extra = format!("{NOBODY} {NOBODY} 1\n");
    if !geteuid().is_root() {
        write("setgroups", "deny".into())?;
        extra.clear();
    }
    write("uid_map", format!("{user} {user} 1\n{extra}"))?;
    write("gid_map", format!("{group} {group} 1\n{extra}"))
}

pub fn leave_root() -> Result<()> {
    if !geteuid().is_root() {
        return Ok(());
    }
    let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
    rustix::thread::set_thread_groups(&[])
        .and_then(|()| rustix::thread::set_thread_res_gid(group, group, group))
        .and_then(|()| rustix::thread::set_thread_res_uid(user, user, user))
        .or_judge("become an unprivileged user")
}
