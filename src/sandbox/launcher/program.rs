//! The steps between `fork` and `exec`.

use super::walls::Walls;
use super::{exit, fork};
use crate::error::{Context, Error, Result};
use crate::sandbox::protocol::Launch;
use rustix::process::{Pid, Resource, Rlimit, WaitOptions};
use std::convert::Infallible;
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;

/// Returns once the program runs. A failure before that comes back on a pipe of its own, so that
/// it cannot be taken for the program's.
pub fn start(launch: &Launch, streams: Vec<OwnedFd>, walls: &dyn Walls) -> Result<Pid> {
    let (failures, mut report) = io::pipe().or_judge("make a pipe")?;
    let Some(pid) = fork()? else {
        let Err(error) = become_program(launch, streams, walls);
        let _ = report.write_all(error.message.as_bytes());
        exit(127)
    };
    drop((report, streams));
    match io::read_to_string(failures).or_judge("hear from a new process")? {
        failure if failure.is_empty() => Ok(pid),
        failure => {
            let _ = rustix::process::waitpid(Some(pid), WaitOptions::empty());
            Err(Error::judge(failure))
        }
    }
}

fn become_program(launch: &Launch, streams: Vec<OwnedFd>, walls: &dyn Walls) -> Result<Infallible> {
    let [stdin, stdout, stderr]: [OwnedFd; 3] =
        streams.try_into().map_err(|_| Error::judge("too many files are open to start a program"))?;
    // No controlling terminal, and a process group to kill it by.
    rustix::process::setsid().or_judge("start a session")?;
    let program = launch.argv.first().map_or("", String::as_str);
    let mut command = std::process::Command::new(program);
    #[cfg(target_os = "linux")]
    {
        crate::sandbox::linux::tune_program();
        crate::sandbox::linux::shed_own_size(&mut command);
    }
    let folders = walls.enter()?;
    std::env::set_current_dir(&folders.work).or_judge("enter the working folder")?;
    set_limits(launch, walls)?;
    let Some((_, args)) = launch.argv.split_first() else { exit(0) };
    // This also restores SIGPIPE, which Rust ignores and which would stay ignored.
    let error = command
        .args(args)
        .env("HOME", &folders.temporary)
        .env("TMPDIR", &folders.temporary)
        .env("LANG", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" })
        .envs(launch.env.iter().cloned())
        .stdin(stdin)
        .stdout(stdout)
        .stderr(stderr)
        .exec();
    Err(error).or_judge(format_args!("start {program} in the sandbox"))
}

/// There is no limit on address space: the JVM, Go and node reserve far more than they touch.
fn set_limits(launch: &Launch, walls: &dyn Walls) -> Result<()> {
    let limits = &launch.limits;
    let backstop = limits.cpu.as_secs() + 2;
    set_limit(Resource::Cpu, backstop, backstop + 1)?;
    let exact = [
        (Resource::Stack, limits.memory & !0xffff),
        (Resource::Fsize, limits.scratch),
        (Resource::Nofile, 1024),
        // Linux takes 1 to mean no dump even where dumps are piped to a handler; 0 does not.
        (Resource::Core, 1),
    ];
    let tasks = walls.task_limit().map(|tasks| (Resource::Nproc, tasks));
    exact.into_iter().chain(tasks).try_for_each(|(resource, value)| set_limit(resource, value, value))
}

fn set_limit(resource: Resource, soft: u64, hard: u64) -> Result<()> {
    let ceiling = rustix::process::getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let limit = Rlimit { current: Some(soft.min(ceiling)), maximum: Some(hard.min(ceiling)) };
    rustix::process::setrlimit(resource, limit).or_judge(format_args!("set the {resource:?} limit"))
}
