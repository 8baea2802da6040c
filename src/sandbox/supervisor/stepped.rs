//! A run that works through steps, each under limits of its own.
//!
//! Its standard input is a socket. It first reads `Command::stdin` from there. It then writes a line at each
//! step's start and end, and waits for a line in reply, so that its time and its output belong to the right step.

use super::instance::Instance;
use super::monitor::{Monitor, poll};
use super::streams::{HeadAndTail, Pipe};
use crate::error::{Context, Result};
use crate::sandbox::command::{Command, ResourceLimits};
use crate::sandbox::outcome::{End, Limit, Outcome};
use rustix::event::{PollFd, PollFlags};
use std::collections::VecDeque;
use std::io::Write;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

const MAX_LINE_BYTES: usize = 1 << 20;
const KEPT_BYTES: usize = 8 << 10;

/// What a run has used and printed since its step began. `end` is `Exited(0)` while the run goes on.
pub struct Step {
    pub outcome: Outcome,
    pub printed: String,
}

/// The answer to one of the run's lines.
pub enum NextStep {
    /// The step goes on.
    Same,
    /// Its time, memory and output limits hold from now.
    New(ResourceLimits),
    Stop,
}

pub type OnLine<'a> = &'a mut dyn FnMut(&str, &dyn Fn() -> Step) -> NextStep;

#[derive(Clone)]
struct StepOutput {
    stdout: HeadAndTail,
    stderr: HeadAndTail,
    room: i64,
}

impl StepOutput {
    fn new(limits: ResourceLimits) -> StepOutput {
        let [stdout, stderr] = [KEPT_BYTES; 2].map(HeadAndTail::new);
        StepOutput { stdout, stderr, room: limits.output as i64 }
    }

    fn collect(&mut self, stdout: &mut Pipe, monitor: &mut Monitor) -> Result<()> {
        self.room -= stdout.drain(&mut self.stdout).or_judge("keep the program's output")? as i64;
        self.stderr.write_all(&monitor.take_stderr(false)?).or_judge("keep the program's stderr")
    }

    fn into_step(self, outcome: Outcome) -> Step {
        Step {
            outcome: Outcome { stderr: self.stderr.into_text(), ..outcome },
            printed: self.stdout.into_text(),
        }
    }
}

/// Returns the step in which the run ended, and the whole run's stderr. The command's own limits only bound the whole.
pub fn run(
    instance: &mut Instance,
    command: &Command,
    first: ResourceLimits,
    on_line: OnLine,
    cancelled: &dyn Fn() -> bool,
) -> Result<(Step, String)> {
    let (near, far) = UnixStream::pair().or_judge("make a socket")?;
    let mut channel = Pipe::unchanged(near.into()).or_judge("make a socket")?;
    let mut to_send = VecDeque::from(command.stdin.read(u64::MAX).or_judge("read the input")?);
    let (mut stdout, stdout_writer) = Pipe::from_program()?;
    let mut monitor = Monitor::start(instance, command, far.as_fd(), stdout_writer.as_fd())?;
    monitor.begin_step(first);
    let (mut output, mut received) = (StepOutput::new(first), Vec::new());
    loop {
        channel.feed(&mut to_send).or_judge("write to the program")?;
        let watched = [monitor.end_signal(), channel.as_fd(), stdout.as_fd(), monitor.stderr.as_fd()];
        let mut fds = watched.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        poll(&mut fds, monitor.until_tick())?;
        let has_ended = !fds[0].revents().is_empty();
        channel.drain(&mut received).or_judge("read from the program")?;
        output.collect(&mut stdout, &mut monitor)?;
        if output.room < 0 {
            monitor.stop(End::Exceeded(Limit::Output))?;
        } else if cancelled() {
            monitor.stop(End::Cancelled)?;
        }
        if has_ended {
            break;
        }
        let line_end = received.iter().position(|&byte| byte == b'\n');
        if line_end.is_some() || monitor.until_tick().is_zero() {
            monitor.tick()?;
        }
        let Some(end) = line_end.filter(|_| !monitor.is_stopping()) else {
            received.truncate(MAX_LINE_BYTES);
            continue;
        };
        // A driver writes one line at a time, so what came with it is the program's own.
        let line = String::from_utf8_lossy(&std::mem::take(&mut received)[..end]).into_owned();
        match on_line(&line, &|| output.clone().into_step(monitor.step_so_far())) {
            NextStep::Same => {}
            NextStep::New(limits) => {
                monitor.begin_step(limits);
                output = StepOutput::new(limits);
            }
            NextStep::Stop => monitor.stop(End::Cancelled)?,
        }
        to_send.extend((to_send.len() < MAX_LINE_BYTES).then_some(b'\n'));
    }
    let last = monitor.finish()?;
    let whole_stderr = last.stderr.clone();
    Ok((output.into_step(last), whole_stderr))
}
