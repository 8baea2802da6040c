//! A run that works through steps, each under limits of its own.
//!
//! The run's standard input is a socket, from which it first reads `Command::stdin`. At each step's start and
//! end, the run writes a line to the socket and waits for a line in reply, so that its time and its output
//! are counted in the right step.

use super::instance::Instance;
use super::monitor::Monitor;
use super::streams::{HeadAndTail, Pipe};
use super::supervise::{Conversation, supervise};
use crate::error::{Context, Result};
use crate::sandbox::command::{Command, ResourceLimits};
use crate::sandbox::outcome::{End, Outcome};
use rustix::event::{PollFd, PollFlags};
use std::collections::VecDeque;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

const MAX_LINE_BYTES: usize = 1 << 20;
const KEPT_BYTES: usize = 8 << 10;

/// What a run has used and printed since its step began. `end` is `Exited(0)` while the run goes on.
pub struct Step {
    pub outcome: Outcome,
    pub printed: String,
}

/// What to do after the run has written a line to its socket.
pub enum NextStep {
    /// The step goes on.
    Same,
    /// A new step begins, with these limits on time, memory and output.
    New(ResourceLimits),
    Stop,
}

pub type OnLine<'a> = &'a mut dyn FnMut(&str, &dyn Fn() -> Step) -> NextStep;

struct Stepper<'a> {
    channel: Pipe,
    to_send: VecDeque<u8>,
    received: Vec<u8>,
    on_line: OnLine<'a>,
    /// What the run has printed in this step.
    stdout: HeadAndTail,
    stderr: HeadAndTail,
}

/// Returns the step in which the run ended, and the whole run's stderr. Each step has its own limits, and the
/// command's limits are only a backstop for the whole run.
pub fn run(
    instance: &mut Instance,
    command: &Command,
    first: ResourceLimits,
    on_line: OnLine,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<(Step, String)> {
    let (near, far) = UnixStream::pair().or_judge("make a socket")?;
    let mut stepper = Stepper {
        channel: Pipe::unchanged(near.into()).or_judge("make a socket")?,
        to_send: command.stdin.read(u64::MAX).or_judge("read the input")?.into(),
        received: Vec::new(),
        on_line,
        stdout: HeadAndTail::new(KEPT_BYTES),
        stderr: HeadAndTail::new(KEPT_BYTES),
    };
    let (stdout, far_stdout) = Pipe::from_program()?;
    let mut monitor = Monitor::start(instance, command, [far.as_fd(), far_stdout.as_fd()], Some(stdout))?;
    monitor.begin_step(first);
    let [last] = supervise([monitor], &mut stepper, is_cancelled)?;
    let whole_stderr = last.stderr.clone();
    Ok((step_of(last, &stepper.stdout, &stepper.stderr), whole_stderr))
}

fn step_of(outcome: Outcome, stdout: &HeadAndTail, stderr: &HeadAndTail) -> Step {
    Step { outcome: Outcome { stderr: stderr.text(), ..outcome }, printed: stdout.text() }
}

impl Conversation for Stepper<'_> {
    fn take_turn(&mut self, monitors: &mut [Monitor], _: &[bool]) -> Result<()> {
        let monitor = &mut monitors[0];
        self.channel.drain(&mut self.received).or_judge("read from the program")?;
        // What was printed just before a line belongs to the step that the line ends.
        monitor.read_streams(true, true)?;
        self.stdout.push(&std::mem::take(&mut monitor.printed));
        self.stderr.push(&monitor.fresh_stderr);
        match self.received.iter().position(|&byte| byte == b'\n').filter(|_| monitor.is_running()) {
            Some(line_end) if !monitor.is_stopping() => self.answer_line(monitor, line_end)?,
            _ => self.received.truncate(MAX_LINE_BYTES),
        }
        self.channel.feed(&mut self.to_send).or_judge("write to the program")
    }

    fn wakers(&self) -> Vec<PollFd<'_>> {
        let wants_to_write = if self.to_send.is_empty() { PollFlags::empty() } else { PollFlags::OUT };
        let waker = PollFd::new(&self.channel, PollFlags::IN | wants_to_write);
        Vec::from_iter((!self.channel.is_closed).then_some(waker))
    }
}

impl Stepper<'_> {
    fn answer_line(&mut self, monitor: &mut Monitor, line_end: usize) -> Result<()> {
        monitor.tick()?;
        if monitor.is_stopping() {
            return Ok(());
        }
        // A driver writes one line and then waits. Anything after the line came from the
        // program under test, and is dropped.
        let line = String::from_utf8_lossy(&std::mem::take(&mut self.received)[..line_end]).into_owned();
        match (self.on_line)(&line, &|| step_of(monitor.step_so_far(), &self.stdout, &self.stderr)) {
            NextStep::Same => {}
            NextStep::New(limits) => {
                monitor.begin_step(limits);
                [self.stdout, self.stderr] = [KEPT_BYTES; 2].map(HeadAndTail::new);
            }
            NextStep::Stop => monitor.stop(End::Cancelled)?,
        }
        self.to_send.extend((self.to_send.len() < MAX_LINE_BYTES).then_some(b'\n'));
        Ok(())
    }
}
