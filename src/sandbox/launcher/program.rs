//! Starts one run's program for the reaper. The diagram in `mod.rs` shows where that process stands.

use super::isolation::Isolation;
use super::process::exit;
use crate::error::{Context, Error, Result};
use crate::sandbox::protocol::Launch;
use rustix::process::{Pid, Resource, Rlimit, WaitOptions};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ffi::{CString, c_char};
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;

#[cfg(target_os = "linux")]
use crate::sandbox::os::linux::{file_pages::FILE_PAGES, spawn::spawn};

unsafe extern "C" {
    static mut environ: *const *const c_char;
}

/// Strings, and the null-ended list of them that `exec` takes.
struct CStringList {
    _owned: Vec<CString>,
    list: Vec<*const c_char>,
}

impl CStringList {
    fn new(words: impl Iterator<Item = Vec<u8>>) -> Result<CStringList> {
        let owned: Vec<CString> =
            words.map(CString::new).collect::<Result<_, _>>().or_judge("pass an argument")?;
        let list = owned.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect();
        Ok(CStringList { _owned: owned, list })
    }
}

/// Returns once the program is running. A failure to start it is reported through a separate pipe, so that it
/// cannot be mistaken for a failure of the program.
pub fn start(launch: &Launch, streams: &[OwnedFd], isolation: &dyn Isolation) -> Result<Pid> {
    let argv = CStringList::new(launch.argv.iter().map(|word| word.clone().into_bytes()))?;
    let (variables, (failures, mut report)) =
        (variables(launch, isolation)?, io::pipe().or_judge("make a pipe")?);
    // SAFETY: a launcher has one thread, and nothing reads the environment until it is put back.
    let own_variables = unsafe { std::ptr::replace(&raw mut environ, variables.list.as_ptr()) };
    let pid = spawn(&mut || {
        let Err(error) = become_program(launch, &argv, streams, isolation);
        let _ = report.write_all(error.message.to_string().as_bytes());
        127
    });
    // SAFETY: a launcher has one thread, so nothing reads the environment while it is put back.
    unsafe { environ = own_variables };
    drop(report);
    match (pid?, io::read_to_string(failures).or_judge("hear from a new process")?) {
        (pid, failure) if failure.is_empty() => Ok(pid),
        (pid, failure) => {
            let _ = rustix::process::waitpid(Some(pid), WaitOptions::empty());
            Err(Error::judge(failure))
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn spawn(child: &mut dyn FnMut() -> i32) -> Result<Pid> {
    Ok(super::process::fork()?.unwrap_or_else(|| exit(child())))
}

fn variables(launch: &Launch, isolation: &dyn Isolation) -> Result<CStringList> {
    let temporary = isolation.folders().temporary;
    let locale = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
    let mut all = BTreeMap::from(["HOME", "TMPDIR"].map(|name| (name, temporary.as_os_str().as_bytes())));
    all.insert("LANG", locale.as_bytes());
    all.extend(launch.env.iter().map(|(name, value)| (&**name, value.as_bytes())));
    CStringList::new(all.into_iter().map(|(name, value)| [name.as_bytes(), b"=", value].concat()))
}

/// This function may run in the reaper's own memory. Whatever it allocates must be freed before `exec`, or
/// the reaper would leak it.
fn become_program(
    launch: &Launch,
    argv: &CStringList,
    streams: &[OwnedFd],

    isolation: &dyn Isolation,
) -> Result<Infallible> {
    let [stdin, stdout, stderr] = streams else {
        return Err(Error::judge("too many files are open to start a program"));
    };
    dup2_stdin(stdin).and(dup2_stdout(stdout)).and(dup2_stderr(stderr)).or_judge("connect a program")?;
    // A new session leaves the program no controlling terminal, and gives us a process group to kill.
    rustix::process::setsid().or_judge("start a session")?;
    isolation.enter()?;
    std::env::set_current_dir(isolation.folders().work).or_judge("enter the working folder")?;
    set_limits(launch, isolation)?;
    let Some(program) = launch.argv.first() else { exit(0) };
    #[cfg(target_os = "linux")]
    let mappings = if launch.reports_memory { FILE_PAGES.to_drop() } else { &[] };
    // SAFETY: the list is null-ended and its strings outlive the call.
    unsafe {
        // Rust ignores SIGPIPE, and the program would inherit that setting.
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        #[cfg(target_os = "linux")]
        FILE_PAGES.drop_and_exec(mappings, argv.list.as_ptr(), environ);
        // Unlike `execve`, `execvp` searches PATH, and runs a script that names no interpreter.
        libc::execvp(argv.list[0], argv.list.as_ptr());
    }
    Err(io::Error::last_os_error()).or_judge(format_args!("start {program} in the sandbox"))
}

/// There is no limit on address space: runtimes with a garbage collector reserve far more than they touch.
fn set_limits(launch: &Launch, isolation: &dyn Isolation) -> Result<()> {
    set_limit(Resource::Cpu, launch.cpu_seconds, launch.cpu_seconds + 1)?;
    // A program may raise its stack limit, as one that recurses deeply does. The stack
    // still counts as memory.
    set_limit(Resource::Stack, launch.stack, u64::MAX)?;
    let exact = [
        (Resource::Fsize, launch.file_size),
        (Resource::Nofile, 1024),
        // A limit of 1 turns core dumps off even where Linux pipes them to a handler. A limit of 0 does not.
        (Resource::Core, 1),
    ];
    let tasks = isolation.task_limit().map(|tasks| (Resource::Nproc, tasks));
    exact.into_iter().chain(tasks).try_for_each(|(resource, value)| set_limit(resource, value, value))
}

fn set_limit(resource: Resource, soft: u64, hard: u64) -> Result<()> {
    let ceiling = rustix::process::getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let limit = Rlimit { current: Some(soft.min(ceiling)), maximum: Some(hard.min(ceiling)) };
    rustix::process::setrlimit(resource, limit).or_judge(format_args!("set the {resource:?} limit"))
}
