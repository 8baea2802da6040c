//! Questions about the machine itself.

use super::cgroup::counter;
use super::delegation::inherited_memory_limit;
use rustix::process::Pid;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

const LOWEST_PRIORITY: i32 = 19;

/// Asks one of the user's own tools a question, unconfined: a version manager's shim needs the
/// home folder to say where the real toolchain is.
pub fn ask(tool: &Path, args: &[String]) -> Result<String, String> {
    // Not the current folder: a student's `rust-toolchain.toml` there could name any program.
    let mut child = Command::new(tool)
        .args(args)
        .current_dir("/")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(|error| error.to_string())?;
    let (sender, receiver) = std::sync::mpsc::channel();
    if let Some(stdout) = child.stdout.take() {
        std::thread::spawn(move || sender.send(std::io::read_to_string(stdout.take(1 << 16))));
    }
    let Ok(answer) = receiver.recv_timeout(Duration::from_secs(60)) else {
        let _ = child.kill();
        let _ = child.wait();
        return Err("it gave no answer in a minute".into());
    };
    match child.wait().map_err(|error| error.to_string())? {
        status if status.success() => answer.map_err(|error| error.to_string()),
        status => Err(format!("it ended with {status}")),
    }
}

/// Runs the user's own git, unconfined, since it needs the network and their settings. Its progress
/// goes to our stderr.
pub fn git(folder: &Path, args: &[&str]) -> Result<(), String> {
    let status = Command::new("git").args(args).current_dir(folder).stdout(std::io::stderr()).status();
    match status.map_err(|error| format!("git cannot be started: {error}"))? {
        status if status.success() => Ok(()),
        status => Err(format!("git ended with {status}")),
    }
}

/// What the user's own git prints in the current folder, or else its complaint.
pub fn ask_git(args: &[&str]) -> Result<Vec<u8>, String> {
    let output = Command::new("git").args(args).stdin(Stdio::null()).output();
    match output.map_err(|error| format!("git cannot be started: {error}"))? {
        output if output.status.success() => Ok(output.stdout),
        output => Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().into()),
    }
}

/// Starts `grade` again, to do work that nobody waits for. It reads `input`, and may outlive this process.
pub fn start_in_background(
    executable: Option<&Path>,
    args: &[&str],
    cache: &Path,
    input: &[u8],
) -> io::Result<()> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input).and_then(|()| file.rewind())?;
    let mut child = Command::new(own_executable(executable)?)
        .arg0("grade")
        .args(args)
        .env("GRADE_CACHE_DIR", cache)
        .process_group(0)
        .stdin(file)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    // The compiler inherits this priority. It has no effect where Linux shares the processor out by session.
    let _ = rustix::process::setpriority_pgrp(Pid::from_raw(child.id() as i32), LOWEST_PRIORITY);
    // A long-lived `grade` would otherwise gather ended processes.
    std::thread::Builder::new().spawn(move || child.wait()).map(drop)
}

/// The link in /proc still works after an upgrade has replaced the file.
pub(in crate::sandbox) fn own_executable(named: Option<&Path>) -> io::Result<PathBuf> {
    match named {
        Some(named) => Ok(named.into()),
        None if cfg!(target_os = "linux") => Ok("/proc/self/exe".into()),
        None => std::env::current_exe(),
    }
}

/// Bytes that runs can take without pushing the machine, or our container, out of memory.
pub fn available_memory() -> u64 {
    let free = counter(Path::new("/proc/meminfo"), "MemAvailable:").map(|kb| kb << 10);
    let free = free.unwrap_or_else(|| {
        // SAFETY: `sysconf` takes no pointers and only reads system settings.
        let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
        pages.max(0) as u64 * rustix::param::page_size() as u64 / 2
    });
    inherited_memory_limit().map_or(free, |limit| limit.min(free))
}

/// How many processes the kernel has killed for lack of memory since it started.
pub fn oom_kills() -> u64 {
    counter(Path::new("/proc/vmstat"), "oom_kill").unwrap_or(0)
}
