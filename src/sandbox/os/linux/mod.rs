//! The confinement that only Linux offers.

pub mod file_pages;
pub mod filesystem;
pub mod loopback;
pub mod namespaces;
pub mod seccomp;
pub mod spawn;

use crate::error::{Context, Result};
use crate::sandbox::command::MAX_TASKS;
use rustix::thread::{CapabilitySet, CapabilitySets};
use std::fs;

/// Settings that every run inherits from the reaper.
pub fn tune_reaper() -> Result<()> {
    // A huge page would make one touched byte count as 2 MB.
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    let _ = fs::write("/proc/self/coredump_filter", "0");
    std::sync::LazyLock::force(&file_pages::FILE_PAGES);
    std::sync::LazyLock::force(&spawn::OOM_SCORE);
    let reaper = Some(rustix::process::getpid());
    rustix::process::set_child_subreaper(reaper).or_judge("adopt orphaned processes")
}

/// Not even root regains capabilities through `exec`, since the seccomp filter has set `no_new_privs`.
pub fn drop_capabilities() -> Result<()> {
    let none = CapabilitySet::empty();
    let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
    rustix::thread::set_capabilities(None, sets).or_judge("drop privileges")
}

/// The kernel's major and minor version.
pub fn kernel_version() -> (u32, u32) {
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

/// The `RLIMIT_NPROC` to use where all of the user's processes count towards that limit. It is only a
/// backstop, far above the limit that sampling enforces, so that a fork bomb is stopped before it can make
/// another instance's `fork` fail.
pub fn shared_task_limit() -> u64 {
    tasks_of_user() + 16 * MAX_TASKS
}
