//! The one loop that watches every run. It reads what the run prints, holds it to its limits and stops it
//! when it is cancelled. What is said to the run is up to a `Conversation`.

use super::monitor::{Monitor, poll};
use crate::error::{Error, Result};
use crate::sandbox::outcome::{End, Outcome};
use rustix::event::{PollFd, PollFlags};
use std::time::Duration;

/// One way to feed input to runs and to use their output. Each implementation has a file in this folder.
pub trait Conversation {
    /// Called whenever something may have happened, and once more after the last run has ended.
    /// `is_woken` says which of `wakers` are ready.
    fn take_turn(&mut self, monitors: &mut [Monitor], is_woken: &[bool]) -> Result<()>;

    /// The conversation's own descriptors. The loop wakes when any of them is ready.
    fn wakers(&self) -> Vec<PollFd<'_>> {
        Vec::new()
    }

    fn pause(&self) -> Pause {
        Pause::UntilNeeded
    }

    /// Called when the run at index `place` of `monitors` has just been measured.
    fn after_tick(&mut self, _place: usize, _monitors: &mut [Monitor]) {}
}

/// How the loop waits before the next turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Pause {
    UntilNeeded,
    AtMost(Duration),
    /// For this long, only the end of a run wakes the loop.
    IgnoringOutput(Duration),
}

/// Which of one run's descriptors are ready.
#[derive(Clone, Copy, Default)]
struct Readiness {
    has_ended: bool,
    stdout: bool,
    stderr: bool,
}

/// Returns once every run has ended.
pub fn supervise<const N: usize>(
    mut monitors: [Monitor; N],
    conversation: &mut dyn Conversation,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<[Outcome; N]> {
    while monitors.iter().any(Monitor::is_running) {
        let (ready, is_woken) = wait(&monitors, conversation)?;
        for (monitor, ready) in monitors.iter_mut().zip(ready) {
            monitor.fresh_stderr.clear();
            match ready.has_ended {
                true => monitor.finish()?,
                false => monitor.read_streams(ready.stdout, ready.stderr)?,
            }
        }
        conversation.take_turn(&mut monitors, &is_woken)?;
        for place in 0..N {
            let monitor = &mut monitors[place];
            if monitor.is_running() && is_cancelled() {
                monitor.stop(End::Cancelled)?;
            }
            if monitor.is_running() && monitor.until_tick().is_zero() {
                monitor.tick()?;
                conversation.after_tick(place, &mut monitors);
            }
        }
    }
    let outcomes = Vec::from_iter(monitors.into_iter().filter_map(|monitor| monitor.outcome));
    outcomes.try_into().map_err(|_| Error::judge("a run ended with no outcome"))
}

fn wait<const N: usize>(
    monitors: &[Monitor; N],
    conversation: &dyn Conversation,
) -> Result<([Readiness; N], Vec<bool>)> {
    let (pause, mut fds) = (conversation.pause(), conversation.wakers());
    let (waker_count, ignores_output) = (fds.len(), matches!(pause, Pause::IgnoringOutput(_)));
    let mut timeout = match pause {
        Pause::UntilNeeded => Duration::MAX,
        Pause::AtMost(time) | Pause::IgnoringOutput(time) => time,
    };
    // For each run, the places in `fds` of its end signal, its stdout and its stderr.
    let mut places = [[None; 3]; N];
    for (monitor, places) in monitors.iter().zip(&mut places).filter(|(monitor, _)| monitor.is_running()) {
        let [stdout, stderr] = if ignores_output { [None; 2] } else { monitor.streams() };
        *places = [Some(monitor.end_signal()), stdout, stderr].map(|fd| {
            fds.push(PollFd::from_borrowed_fd(fd?, PollFlags::IN));
            Some(fds.len() - 1)
        });
        timeout = timeout.min(monitor.until_tick());
    }
    poll(&mut fds, timeout)?;
    let is_ready = |place: usize| !fds[place].revents().is_empty();
    let ready = places.map(|places| {
        let [has_ended, stdout, stderr] = places.map(|place| place.is_some_and(is_ready));
        Readiness { has_ended, stdout: stdout || ignores_output, stderr: stderr || ignores_output }
    });
    Ok((ready, (0..waker_count).map(is_ready).collect()))
}
