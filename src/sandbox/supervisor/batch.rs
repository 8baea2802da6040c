//! A run that reads a file and whose output is collected.

use super::instance::Instance;
use super::monitor::{Monitor, poll};
use super::streams::{Output, Pipe, Spool, private_input};
use crate::error::{Context, Result};
use crate::sandbox::command::Command;
use crate::sandbox::outcome::{End, Limit, Outcome};
use rustix::event::{PollFd, PollFlags};
use std::io::Seek;
use std::os::fd::AsFd;
use std::time::Duration;

/// After a short read we look away from the pipes for a moment. Otherwise a program that flushes
/// every line would pay, in its own CPU time, for waking us each time.
const REST: Duration = Duration::from_millis(1);
const SHORT_READ: usize = 32 << 10;

pub fn run(
    instance: &mut Instance,
    command: &Command,
    cancelled: &dyn Fn() -> bool,
) -> Result<(Outcome, Output)> {
    let stdin = private_input(&command.stdin).or_judge("copy the input")?;
    let (mut stdout, stdout_writer) = Pipe::from_program()?;
    let mut monitor = Monitor::start(instance, command, stdin.as_fd(), stdout_writer.as_fd())?;
    let (mut spool, mut resting) = (Spool::default(), false);
    loop {
        let mut fds = [monitor.end_signal(), stdout.as_fd(), monitor.stderr.as_fd()]
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        match resting {
            true => poll(&mut fds[..1], REST)?,
            false => poll(&mut fds, monitor.until_tick())?,
        }
        if !fds[0].revents().is_empty() {
            break;
        }
        let read = stdout.drain(&mut spool).or_judge("keep the program's output")?;
        resting = (1..SHORT_READ).contains(&(read + monitor.drain_stderr()?));
        if spool.size > command.limits.output {
            monitor.stop(End::Exceeded(Limit::Output))?;
        } else if cancelled() {
            monitor.stop(End::Cancelled)?;
        }
        if monitor.until_tick().is_zero() {
            monitor.tick()?;
        }
    }
    stdout.drain_rest(&mut spool).or_judge("keep the program's output")?;
    if spool.size > command.limits.output {
        monitor.stop(End::Exceeded(Limit::Output))?;
    }
    let read_input = (&stdin).stream_position().is_ok_and(|position| position > 0);
    Ok((Outcome { read_input, ..monitor.finish()? }, spool.finish()))
}
