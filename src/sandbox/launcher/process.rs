//! Forking, ending and reaping processes.

use crate::error::{Context, Result};
use crate::sandbox::protocol::Ended;
use rustix::process::Pid;
use std::io;
use std::time::Duration;

/// Returns the child's id in the parent, and `None` in the child.
pub fn fork() -> Result<Option<Pid>> {
    // SAFETY: a launcher has one thread, so the child inherits no held lock and may run any code.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()).or_judge("start a process"),
        pid => Ok(Pid::from_raw(pid)),
    }
}

pub fn exit(status: i32) -> ! {
    // SAFETY: `_exit` is always sound. It skips the clean-up that belongs to the parent.
    unsafe { libc::_exit(status) }
}

pub fn reap(child: i32, flags: i32) -> Option<(Pid, Ended)> {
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
    Some((pid, Ended { wait_status, cpu, memory, ..Ended::default() }))
}
