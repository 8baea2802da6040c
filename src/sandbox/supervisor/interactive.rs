//! Relays between a program and an interactor.
//!
//! The interactor sees the end of its input only after the program has been reaped, which makes
//! the order of the two endings known. The interactor may itself end the program's input by closing its
//! output. We hold the reading ends, so neither side can get `SIGPIPE`.

use super::instance::Instance;
use super::monitor::Monitor;
use super::streams::Pipe;
use super::supervise::{Conversation, supervise};
use super::transcript::Transcript;
use crate::error::{Context, Result};
use crate::sandbox::command::Command;
use crate::sandbox::os::meter::own_busy_time;
use crate::sandbox::outcome::{End, Outcome};
use rustix::event::{PollFd, PollFlags};
use std::collections::VecDeque;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

const PROGRAM: usize = 0;
const INTERACTOR: usize = 1;
/// Once this many bytes are waiting for one side to read them, we stop reading the other side's output.
const MAX_BACKLOG: usize = 1 << 20;
/// Once the program has failed, the interactor gets this many ticks to end before it is cancelled.
const GRACE_TICKS: u32 = 200;

pub struct Exchange {
    pub program: Outcome,
    pub interactor: Outcome,
    /// The interactor ended without having seen the program end.
    pub interactor_ended_first: bool,
    pub transcript: Transcript,
}

/// The standard input of one side: the program or the interactor.
struct Inlet {
    stdin: Option<Pipe>,
    _far_stdin: OwnedFd,
    /// What the other side has said and this side's pipe has had no room for.
    backlog: VecDeque<u8>,
}

struct Relay<'a> {
    inlets: [Inlet; 2],
    accepts: &'a dyn Fn(&Outcome) -> bool,
    transcript: Transcript,
    /// How long each side has been on a core or waiting for one. The next field is the same measure for our
    /// own thread, taken when the relay began.
    busy_times: [Duration; 2],
    own_busy_time_at_start: Duration,
    ticks_since_failure: u32,
    /// For how many ticks in a row the interactor has been idle since the program failed.
    quiet_ticks: u32,
}

pub fn run(
    [program, interactor]: [(&mut Instance, &Command); 2],
    accepts: &dyn Fn(&Outcome) -> bool,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Exchange> {
    // The interactor may close its output to end the program's input. The program has no such signal, so we
    // hold its output open.
    let (program, to_program, _far_stdout) = start(program)?;
    let (interactor, to_interactor, _) = start(interactor)?;
    let mut relay = Relay {
        inlets: [to_program, to_interactor],
        accepts,
        transcript: Transcript::default(),
        busy_times: Default::default(),
        own_busy_time_at_start: own_busy_time(),
        ticks_since_failure: 0,
        quiet_ticks: 0,
    };
    let [program, interactor] = supervise([program, interactor], &mut relay, is_cancelled)?;
    let interactor_ended_first = relay.inlets[INTERACTOR].stdin.is_some();
    Ok(Exchange { program, interactor, interactor_ended_first, transcript: relay.transcript })
}

/// Starts one side. The descriptor that is returned last is the writing end of that side's stdout.
fn start<'a>((instance, command): (&'a mut Instance, &Command)) -> Result<(Monitor<'a>, Inlet, OwnedFd)> {
    let ((stdin, far_stdin), (stdout, far_stdout)) = (Pipe::to_program()?, Pipe::from_program()?);
    let monitor = Monitor::start(instance, command, [far_stdin.as_fd(), far_stdout.as_fd()], Some(stdout))?;
    Ok((monitor, Inlet { stdin: Some(stdin), _far_stdin: far_stdin, backlog: VecDeque::new() }, far_stdout))
}

impl Conversation for Relay<'_> {
    fn take_turn(&mut self, monitors: &mut [Monitor], _: &[bool]) -> Result<()> {
        for (speaker, listener) in [(INTERACTOR, PROGRAM), (PROGRAM, INTERACTOR)] {
            let (said, inlet) = (std::mem::take(&mut monitors[speaker].printed), &mut self.inlets[listener]);
            self.transcript.add(speaker == PROGRAM, &said);
            inlet.backlog.extend(said);
            match inlet.stdin.as_mut().filter(|_| monitors[listener].is_running()) {
                Some(stdin) => stdin.feed(&mut inlet.backlog).or_judge("relay to a program")?,
                None => inlet.backlog.clear(),
            }
            monitors[speaker].is_listening = inlet.backlog.len() < MAX_BACKLOG;
        }
        let [to_program, to_interactor] = &mut self.inlets;
        match (&monitors[PROGRAM].outcome, &monitors[INTERACTOR].outcome) {
            (None, None) if monitors[INTERACTOR].has_closed_stdout() => to_program.end_input(),
            (None, Some(verdict)) if (self.accepts)(verdict) => to_program.end_input(),
            (None, Some(_)) => monitors[PROGRAM].stop(End::Cancelled)?,
            // If the program failed, the interactor's input stays open until it has dealt with all that the
            // program said. Its verdict on that output then does not depend on which of the two was quicker.
            (Some(ending), None) if ending.succeeded() || self.quiet_ticks >= 2 => to_interactor.end_input(),
            _ => {}
        }
        if self.ticks_since_failure > GRACE_TICKS {
            monitors[INTERACTOR].stop(End::Cancelled)?;
        }
        Ok(())
    }

    fn wakers(&self) -> Vec<PollFd<'_>> {
        let stalled = self.inlets.iter().filter(|inlet| !inlet.backlog.is_empty());
        stalled.filter_map(|inlet| Some(PollFd::new(inlet.stdin.as_ref()?, PollFlags::OUT))).collect()
    }

    fn after_tick(&mut self, place: usize, monitors: &mut [Monitor]) {
        self.busy_times[place] = monitors[place].busy_time();
        monitors[place].excused =
            self.busy_times[1 - place] + own_busy_time().saturating_sub(self.own_busy_time_at_start);
        if place == INTERACTOR && monitors[PROGRAM].outcome.as_ref().is_some_and(|ending| !ending.succeeded())
        {
            self.ticks_since_failure += 1;
            self.quiet_ticks = if monitors[INTERACTOR].is_active() { 0 } else { self.quiet_ticks + 1 };
        }
    }
}

impl Inlet {
    fn end_input(&mut self) {
        if self.backlog.is_empty() {
            self.stdin = None;
        }
    }
}
