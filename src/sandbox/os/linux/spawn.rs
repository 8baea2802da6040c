//! Starts a process without copying the reaper, which would cost as much as a short run.

use crate::error::{Context, Result};
use rustix::process::{Pid, Signal};
use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::{fs, io};

const STACK_BYTES: usize = 512 << 10;

type Child<'a> = &'a mut dyn FnMut() -> i32;

/// Runs `child` in a new process that borrows our memory. Returns once that process has called `exec`, or has
/// exited with the status that `child` returns.
pub fn spawn(mut child: Child) -> Result<Pid> {
    extern "C" fn enter(child: *mut c_void) -> c_int {
        // If memory runs out, the kernel should kill a program before the reaper or the user's work.
        let _ = fs::write("/proc/self/oom_score_adj", "1000");
        let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
        // SAFETY: `child` points to the argument of `spawn`. That call is suspended and does not touch it.
        unsafe { (*child.cast::<Child>())() }
    }
    let mut stack: Box<[MaybeUninit<u128>]> = Box::new_uninit_slice(STACK_BYTES / size_of::<u128>());
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: our one thread sleeps until the child has left our memory, so the child may
    // use that memory as the thread would. The child has a stack of its own, and no child
    // whose end could run our signal handler.
    let pid =
        unsafe { libc::clone(enter, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut child).cast()) };
    Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error).or_judge("start a process")
}
