//! A run that reads a file and whose output is collected.

use super::instance::Instance;
use super::monitor::Monitor;
use super::streams::{Output, Pipe, Spool, private_input};
use super::supervise::{Conversation, Pause, supervise};
use crate::error::{Context, Result};
use crate::sandbox::command::Command;
use crate::sandbox::outcome::Outcome;
use std::io::{Seek, Write};
use std::os::fd::AsFd;
use std::time::Duration;

/// After a short read we look away from the pipes for a moment. Otherwise a program that flushes
/// every line would pay, in its own CPU time, for waking us each time. We also rest at first, so that a short
/// run wakes us only by its end.
const REST: Duration = Duration::from_millis(1);
const SHORT_READ: usize = 32 << 10;

struct Collector {
    spool: Spool,
    is_resting: bool,
}

pub fn run(
    instance: &mut Instance,
    command: &Command,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<(Outcome, Output)> {
    let stdin = private_input(&command.stdin).or_judge("copy the input")?;
    let (stdout, far_stdout) = Pipe::from_program()?;
    let monitor = Monitor::start(instance, command, [stdin.as_fd(), far_stdout.as_fd()], Some(stdout))?;
    let mut collector = Collector { spool: Spool::default(), is_resting: true };
    let [outcome] = supervise([monitor], &mut collector, is_cancelled)?;
    let read_input = (&stdin).stream_position().is_ok_and(|position| position > 0);
    Ok((Outcome { read_input, ..outcome }, collector.spool.finish()))
}

impl Conversation for Collector {
    fn take_turn(&mut self, monitors: &mut [Monitor], _: &[bool]) -> Result<()> {
        let Monitor { printed, fresh_stderr, .. } = &mut monitors[0];
        self.is_resting = (1..SHORT_READ).contains(&(printed.len() + fresh_stderr.len()));
        self.spool.write_all(printed).or_judge("keep the program's output")?;
        printed.clear();
        Ok(())
    }

    fn pause(&self) -> Pause {
        if self.is_resting { Pause::IgnoringOutput(REST) } else { Pause::UntilNeeded }
    }
}
