//! A run whose output goes to ours as it is printed, and whose input may be ours as it is typed.

use super::instance::Instance;
use super::monitor::{Monitor, poll};
use super::streams::{Pipe, private_input};
use crate::error::{Context, Result};
use crate::sandbox::command::Command;
use crate::sandbox::outcome::{End, Limit, Outcome};
use rustix::event::{PollFd, PollFlags};
use std::collections::VecDeque;
use std::io::{self, Write};
use std::os::fd::AsFd;

const CHUNK: usize = 64 << 10;

/// Relays our standard input to a program.
struct InputRelay {
    pipe: Pipe,
    pending: VecDeque<u8>,
    has_ended: bool,
}

impl InputRelay {
    /// Call only when our input is ready, since it is read directly and would block.
    fn read(&mut self) {
        let mut chunk = vec![0; CHUNK];
        match rustix::io::retry_on_intr(|| rustix::io::read(io::stdin(), &mut chunk[..])) {
            Ok(count @ 1..) => self.pending.extend(&chunk[..count]),
            _ => self.has_ended = true,
        }
    }
}

/// With `relays_input`, the program reads our standard input and not the command's.
pub fn run(instance: &mut Instance, command: &Command, relays_input: bool) -> Result<Outcome> {
    let (mut relay, stdin) = match relays_input {
        true => Pipe::to_program().map(|(pipe, far)| {
            (Some(InputRelay { pipe, pending: VecDeque::new(), has_ended: false }), far)
        })?,
        false => (None, private_input(&command.stdin).or_judge("copy the input")?.into()),
    };
    let (mut stdout, stdout_writer) = Pipe::from_program()?;
    let mut monitor = Monitor::start(instance, command, stdin.as_fd(), stdout_writer.as_fd())?;
    let (our_stdin, mut printed) = (io::stdin(), 0);
    loop {
        let watched = [monitor.end_signal(), stdout.as_fd(), monitor.stderr.as_fd()];
        let mut fds = Vec::from(watched.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)));
        fds.extend(relay.as_ref().map(|relay| match relay.pending.is_empty() {
            true => PollFd::new(&our_stdin, PollFlags::IN),
            false => PollFd::new(&relay.pipe, PollFlags::OUT),
        }));
        poll(&mut fds, monitor.until_tick())?;
        let is_ready = |at: usize| fds.get(at).is_some_and(|fd| !fd.revents().is_empty());
        let (has_ended, is_input_ready) = (is_ready(0), is_ready(3));

        let mut output = Vec::new();
        let read =
            if has_ended { stdout.drain_rest(&mut output) } else { stdout.drain(&mut output).map(drop) };
        read.or_judge("read the program's output")?;
        printed += output.len() as u64;
        let shown = io::stdout().write_all(&output).and_then(|()| io::stdout().flush());
        let _ = io::stderr().write_all(&monitor.take_stderr(has_ended)?);
        if has_ended {
            return monitor.finish();
        } else if shown.is_err() {
            monitor.stop(End::Cancelled)?;
        } else if printed > command.limits.output {
            monitor.stop(End::Exceeded(Limit::Output))?;
        }
        if let Some(relay) = relay.as_mut().filter(|_| is_input_ready) {
            if relay.pending.is_empty() {
                relay.read();
            }
            relay.pipe.feed(&mut relay.pending).or_judge("pass the input on")?;
        }
        // Closing the pipe ends the program's input.
        relay.take_if(|relay| relay.has_ended);
        if monitor.until_tick().is_zero() {
            monitor.tick()?;
        }
    }
}
