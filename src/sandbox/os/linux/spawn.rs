//! Starts a process without copying the reaper, which would cost as much as a short run.

use crate::error::{Context, Result};
use rustix::process::{Pid, Signal};
use std::ffi::{c_int, c_void};
use std::fs::{self, File};
use std::io;
use std::mem::MaybeUninit;
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;

const STACK_BYTES: usize = 512 << 10;

/// The reaper must initialise this value, since its files in `/proc` become root's once a child changes user.
pub static OOM_SCORE: LazyLock<OomScore> = LazyLock::new(|| {
    let path = "/proc/self/oom_score_adj";
    OomScore {
        file: File::options().write(true).open(path).ok(),
        usual: fs::read_to_string(path).unwrap_or_default(),
    }
});

/// How readily the kernel kills the reaper when memory runs out.
pub struct OomScore {
    file: Option<File>,
    usual: String,
}

impl OomScore {
    fn set(&self, score: &str) {
        let _ = self.file.as_ref().map(|file| file.write_at(score.as_bytes(), 0));
    }
}

type Child<'a> = &'a mut dyn FnMut() -> i32;

/// Runs `child` in a new process that borrows our memory. Returns once that process has called `exec`, or has
/// exited with the status that `child` returns.
pub fn spawn(mut child: Child) -> Result<Pid> {
    extern "C" fn enter(child: *mut c_void) -> c_int {
        let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
        // SAFETY: `child` points to the argument of `spawn`. That call is suspended and does not touch it.
        unsafe { (*child.cast::<Child>())() }
    }
    let mut stack: Box<[MaybeUninit<u128>]> = Box::new_uninit_slice(STACK_BYTES / size_of::<u128>());
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // If memory runs out, the kernel should kill a program before the reaper or the user's work. The child
    // inherits the score, which costs less than setting its own.
    OOM_SCORE.set("1000");
    // SAFETY: our one thread sleeps until the child has left our memory, so the child may
    // use that memory as the thread would. The child has a stack of its own, and no child
    // whose end could run our signal handler.
    let pid =
        unsafe { libc::clone(enter, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut child).cast()) };
    let started = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error);
    OOM_SCORE.set(&OOM_SCORE.usual);
    started.or_judge("start a process")
}
