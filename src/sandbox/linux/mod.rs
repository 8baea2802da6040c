//! The confinement that only Linux offers.

mod filesystem;
pub mod full;
pub mod namespaces;
pub mod restricted;
mod seccomp;

use crate::error::{Context, Result};
use rustix::thread::{CapabilitySet, CapabilitySets};
use std::fs;

/// Settings that every run inherits from the reaper.
pub fn tune_reaper() -> Result<()> {
    // A huge page would make one touched byte count as 2 MB.
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    let _ = fs::write("/proc/self/coredump_filter", "0");
    let reaper = Some(rustix::process::getpid());
    rustix::process::set_child_subreaper(reaper).or_judge("adopt orphaned processes")
}

/// If memory runs out, the kernel should kill a program before it kills the reaper or the user's
/// other work.
pub fn tune_program() {
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    let _ = rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL));
}

/// A program's reported peak memory starts from that of the process that became it. This makes
/// `command` give up our code's pages just before `exec`, and start the peak anew.
pub fn shed_own_size(command: &mut std::process::Command) {
    unsafe extern "C" {
        static __executable_start: u8;
        static etext: u8;
    }
    // Opened now, since a confined process may not.
    let Ok(reset) = fs::File::options().write(true).open("/proc/self/clear_refs") else { return };
    let (start, end) = (&raw const __executable_start, &raw const etext);
    let length = (end.addr() - start.addr()) & !(rustix::param::page_size() - 1);
    let start = start.expose_provenance();
    // SAFETY: the closure runs in this same one-threaded process. The range is the executable's
    // code, which is never written, so a dropped page is only read from the file again.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, move || {
            libc::madvise(std::ptr::with_exposed_provenance_mut(start), length, libc::MADV_DONTNEED);
            let _ = rustix::io::write(&reset, b"5");
            Ok(())
        });
    }
}

/// With `no_new_privs`, which the seccomp filter set, not even root regains these through `exec`.
fn drop_capabilities() -> Result<()> {
    let none = CapabilitySet::empty();
    let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
    rustix::thread::set_capabilities(None, sets).or_judge("drop privileges")
}

/// The kernel's major and minor version.
fn kernel_version() -> (u32, u32) {
    let name = rustix::system::uname();
    let release = name.release().to_string_lossy();
    let mut numbers = release.split(|c: char| !c.is_ascii_digit()).map(|n| n.parse().unwrap_or(0));
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}

/// How many tasks of our user the kernel already counts against `RLIMIT_NPROC`.
fn tasks_of_user() -> u64 {
    use std::os::unix::fs::MetadataExt;
    let user = rustix::process::getuid().as_raw();
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let tasks = processes.filter_map(|process| process.path().join("task").metadata().ok());
    tasks.filter(|folder| folder.uid() == user).map(|folder| folder.nlink().saturating_sub(2)).sum()
}

/// An `RLIMIT_NPROC` for where all of the user's processes count towards it. It is only a backstop,
/// far above the limit that sampling enforces, so that a fork bomb is stopped before it can make
/// another cell's `fork` fail.
fn shared_task_limit() -> u64 {
    tasks_of_user() + 16 * super::command::MAX_TASKS
}
