//! A run whose output is passed to our stdout as it is printed. Our stdin may be passed to it as it is typed.

use super::instance::Instance;
use super::monitor::Monitor;
use super::streams::{Pipe, private_input};
use super::supervise::{Conversation, supervise};
use crate::error::{Context, Result};
use crate::sandbox::command::Command;
use crate::sandbox::outcome::{End, Outcome};
use rustix::event::{PollFd, PollFlags};
use std::collections::VecDeque;
use std::io::{self, Write};
use std::os::fd::AsFd;

const CHUNK: usize = 64 << 10;

struct Relay {
    our_stdin: io::Stdin,
    /// The pipe to the program, for as long as our input is passed on. Closing it ends the program's input.
    stdin: Option<Pipe>,
    pending: VecDeque<u8>,
}

/// With `relays_input`, the program reads our standard input and not the command's.
pub fn run(
    instance: &mut Instance,
    command: &Command,
    relays_input: bool,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Outcome> {
    let (stdin, far_stdin) = match relays_input {
        true => Pipe::to_program().map(|(near, far)| (Some(near), far))?,
        false => (None, private_input(&command.stdin).or_judge("copy the input")?.into()),
    };
    let (stdout, far_stdout) = Pipe::from_program()?;
    let monitor = Monitor::start(instance, command, [far_stdin.as_fd(), far_stdout.as_fd()], Some(stdout))?;
    let mut relay = Relay { our_stdin: io::stdin(), stdin, pending: VecDeque::new() };
    let [outcome] = supervise([monitor], &mut relay, is_cancelled)?;
    Ok(outcome)
}

impl Conversation for Relay {
    fn take_turn(&mut self, monitors: &mut [Monitor], is_woken: &[bool]) -> Result<()> {
        let monitor = &mut monitors[0];
        let shown =
            io::stdout().write_all(&std::mem::take(&mut monitor.printed)).and_then(|()| io::stdout().flush());
        let _ = io::stderr().write_all(&monitor.fresh_stderr);
        if shown.is_err() {
            monitor.stop(End::Cancelled)?;
        }
        // Reading our stdin can block, so it is read only once `poll` has said that it is ready.
        if is_woken == [true] && self.pending.is_empty() && monitor.is_running() {
            let mut chunk = vec![0; CHUNK];
            match rustix::io::retry_on_intr(|| rustix::io::read(&self.our_stdin, &mut chunk[..])) {
                Ok(count @ 1..) => self.pending.extend(&chunk[..count]),
                _ => self.stdin = None,
            }
        }
        self.stdin
            .as_mut()
            .map_or(Ok(()), |stdin| stdin.feed(&mut self.pending))
            .or_judge("pass the input on")
    }

    fn wakers(&self) -> Vec<PollFd<'_>> {
        Vec::from_iter(self.stdin.as_ref().map(|stdin| match self.pending.is_empty() {
            true => PollFd::new(&self.our_stdin, PollFlags::IN),
            false => PollFd::new(stdin, PollFlags::OUT),
        }))
    }
}
