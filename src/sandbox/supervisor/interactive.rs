//! Relays between a program and an interactor.
//!
//! The interactor sees the end of its input only after the program has been reaped, which makes
//! the order of the two endings known. It may itself end the program's input by closing its
//! output. We hold the reading ends, so neither can get `SIGPIPE`.

use super::instance::Instance;
use super::monitor::{Monitor, poll};
use super::streams::Pipe;
use super::transcript::Transcript;
use crate::error::{Context, Result};
use crate::sandbox::command::Command;
use crate::sandbox::os::meter::own_busy_time;
use crate::sandbox::outcome::{End, Limit, Outcome};
use rustix::event::{PollFd, PollFlags};
use std::collections::VecDeque;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

const PROGRAM: usize = 0;
const INTERACTOR: usize = 1;
/// A side that is this far ahead of its reader has to wait.
const MAX_BACKLOG: usize = 1 << 20;

/// Once the program has failed, the interactor gets this many ticks to end before it is cancelled.
const GRACE_TICKS: u32 = 200;

struct Side<'a> {
    monitor: Option<Monitor<'a>>,
    outcome: Option<Outcome>,
    stdin: Option<Pipe>,
    stdout: Pipe,
    _far_stdin: OwnedFd,
    far_stdout: Option<OwnedFd>,
    has_closed_stdout: bool,
    /// What the other side has said and this one's pipe has had no room for.
    backlog: VecDeque<u8>,
    room_to_speak: u64,
    busy_time: Duration,
}

pub struct Exchange {
    pub program: Outcome,
    pub interactor: Outcome,
    /// The interactor ended without having seen the program end.
    pub interactor_ended_first: bool,
    pub transcript: Transcript,
}

pub fn run(
    [program, interactor]: [(&mut Instance, &Command); 2],
    accepts: &dyn Fn(&Outcome) -> bool,
    cancelled: &dyn Fn() -> bool,
) -> Result<Exchange> {
    let mut sides = [Side::start(program)?, Side::start(interactor)?];
    sides[INTERACTOR].far_stdout = None;
    let mut transcript = Transcript::default();
    let (relay_start, mut quiet_ticks, mut ticks_since_failure) = (own_busy_time(), 0, 0);
    loop {
        let ready = wait(&sides)?;
        for at in [INTERACTOR, PROGRAM] {
            let (side, other) = pair(&mut sides, at);
            let Readiness { ended, stdout, stderr } = ready[at];
            if stdout || ended {
                let said = side.listen(ended)?;
                side.has_closed_stdout |= said.is_empty();
                transcript.add(at == PROGRAM, &said);
                other.backlog.extend(&said);
            }
            other.feed()?;
            let Some(monitor) = &mut side.monitor else { continue };
            if ended {
                side.outcome = side.monitor.take().map(Monitor::finish).transpose()?;
            } else if cancelled() || ticks_since_failure > GRACE_TICKS {
                monitor.stop(End::Cancelled)?;
            } else if monitor.until_tick().is_zero() {
                monitor.excused = other.busy_time + own_busy_time().saturating_sub(relay_start);
                monitor.tick()?;
                side.busy_time = monitor.busy_time();
                if at == INTERACTOR && other.outcome.as_ref().is_some_and(|ending| !ending.succeeded()) {
                    ticks_since_failure += 1;
                    quiet_ticks = if monitor.is_active() { 0 } else { quiet_ticks + 1 };
                }
            } else if stderr {
                monitor.drain_stderr()?;
            }
        }
        let [program, interactor] = &mut sides;
        match (&program.outcome, &interactor.outcome) {
            (Some(ours), Some(theirs)) => {
                let interactor_ended_first = interactor.stdin.is_some();
                return Ok(Exchange {
                    program: ours.clone(),
                    interactor: theirs.clone(),
                    interactor_ended_first,
                    transcript,
                });
            }
            (None, None) if interactor.has_closed_stdout => program.end_input(),
            (None, Some(verdict)) if accepts(verdict) => program.end_input(),
            (None, Some(_)) => program.monitor.iter_mut().try_for_each(|it| it.stop(End::Cancelled))?,
            // After a crash the interactor first gets to finish with what was said before it.
            // Whether it rejects that then does not depend on which of the two was quicker.
            (Some(ending), None) if ending.succeeded() || quiet_ticks >= 2 => interactor.end_input(),
            _ => {}
        }
    }
}

fn pair<'s, 'a>(sides: &'s mut [Side<'a>; 2], at: usize) -> (&'s mut Side<'a>, &'s mut Side<'a>) {
    let [program, interactor] = sides;
    if at == PROGRAM { (program, interactor) } else { (interactor, program) }
}

#[derive(Clone, Copy, Default)]
struct Readiness {
    ended: bool,
    stdout: bool,
    stderr: bool,
}

fn wait(sides: &[Side; 2]) -> Result<[Readiness; 2]> {
    let (mut fds, mut first, mut timeout) = (Vec::with_capacity(8), [None; 2], Duration::MAX);
    for (at, side) in sides.iter().enumerate() {
        let Some(monitor) = &side.monitor else { continue };
        let has_room = sides[1 - at].backlog.len() < MAX_BACKLOG;
        first[at] = Some(fds.len());
        fds.push(PollFd::from_borrowed_fd(monitor.end_signal(), PollFlags::IN));
        // A closed pipe is always ready, so a descriptor that waits for nothing keeps its place in the list.
        fds.push(match side.has_closed_stdout {
            true => PollFd::from_borrowed_fd(monitor.end_signal(), PollFlags::empty()),
            false => PollFd::new(&side.stdout, if has_room { PollFlags::IN } else { PollFlags::empty() }),
        });
        fds.push(PollFd::new(&monitor.stderr, PollFlags::IN));
        let stalled = side.stdin.as_ref().filter(|_| !side.backlog.is_empty());
        fds.extend(stalled.map(|stdin| PollFd::new(stdin, PollFlags::OUT)));
        timeout = timeout.min(monitor.until_tick());
    }
    poll(&mut fds, timeout)?;
    let is_ready = |index: usize| !fds[index].revents().is_empty();
    let ready = |at| Readiness { ended: is_ready(at), stdout: is_ready(at + 1), stderr: is_ready(at + 2) };
    Ok(first.map(|at| at.map(ready).unwrap_or_default()))
}

impl<'a> Side<'a> {
    fn start((instance, command): (&'a mut Instance, &Command)) -> Result<Self> {
        let (stdin, far_stdin) = Pipe::to_program()?;
        let (stdout, far_stdout) = Pipe::from_program()?;
        Ok(Side {
            monitor: Some(Monitor::start(instance, command, far_stdin.as_fd(), far_stdout.as_fd())?),
            outcome: None,
            stdin: Some(stdin),
            stdout,
            _far_stdin: far_stdin,
            far_stdout: Some(far_stdout),
            has_closed_stdout: false,
            backlog: VecDeque::new(),
            room_to_speak: command.limits.output,
            busy_time: Duration::ZERO,
        })
    }

    fn listen(&mut self, to_the_end: bool) -> Result<Vec<u8>> {
        let mut said = Vec::new();
        match to_the_end {
            true => self.stdout.drain_rest(&mut said),
            false => self.stdout.drain(&mut said).map(drop),
        }
        .or_judge("relay a program's output")?;
        match (self.room_to_speak.checked_sub(said.len() as u64), &mut self.monitor) {
            (Some(room), _) => self.room_to_speak = room,
            (None, Some(monitor)) => monitor.stop(End::Exceeded(Limit::Output))?,
            (None, None) => {}
        }
        Ok(said)
    }

    fn feed(&mut self) -> Result<()> {
        match (&self.monitor, &mut self.stdin) {
            (Some(_), Some(stdin)) => stdin.feed(&mut self.backlog).or_judge("relay to a program")?,
            _ => self.backlog.clear(),
        }
        Ok(())
    }

    fn end_input(&mut self) {
        if self.backlog.is_empty() {
            self.stdin = None;
        }
    }
}
