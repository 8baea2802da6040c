//! A run whose input is typed: each word is sent only once the program waits for it.

use super::instance::Instance;
use super::monitor::{Monitor, poll};
use super::streams::Pipe;
use crate::error::{Context, Result};
use crate::sandbox::command::Command;
use crate::sandbox::os::meter::own_busy_time;
use crate::sandbox::os::terminal::{self, END_OF_INPUT};
use crate::sandbox::outcome::{End, Limit, Outcome};
use rustix::event::{PollFd, PollFlags};
use std::collections::VecDeque;
use std::os::fd::AsFd;
use std::time::Duration;

/// The rest of a longer input is sent at once.
const MAX_WORDS: usize = 2000;
/// A terminal drops what a line has beyond about twice this.
const MAX_UNSENT_BYTES: usize = 500;
const PAUSE: Duration = Duration::from_micros(200);
/// One look could fall between two threads' turns.
const QUIET_LOOKS: u32 = 2;

pub struct TypedRun {
    pub outcome: Outcome,
    /// What it printed before each read, and last what it printed after them all.
    pub pieces: Vec<Vec<u8>>,
}

pub fn run(
    instance: &mut Instance,
    command: &Command,
    uses_terminal: bool,
    cancelled: &dyn Fn() -> bool,
) -> Result<TypedRun> {
    let input = command.stdin.read(u64::MAX).or_judge("read the input")?;
    let ((stdin, far_stdin), (mut stdout, far_stdout)) = match uses_terminal {
        true => {
            let (near, far) = terminal::open().or_judge("open a terminal")?;
            let ends = || std::io::Result::Ok((Pipe::unchanged(near.try_clone()?)?, far.try_clone()?));
            (ends().or_judge("open a terminal")?, ends().or_judge("open a terminal")?)
        }
        false => (Pipe::to_program()?, Pipe::from_program()?),
    };
    let mut monitor = Monitor::start(instance, command, far_stdin.as_fd(), far_stdout.as_fd())?;
    let (mut stdin, mut words, mut pending) = (Some(stdin), words(&input).into_iter(), VecDeque::new());
    let (mut pieces, mut piece, mut printed) = (Vec::new(), Vec::new(), 0);
    let (mut quiet_looks, mut has_sent_end, own_start) = (0, false, own_busy_time());
    loop {
        let mut fds =
            [monitor.end_signal(), stdout.as_fd()].map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        poll(&mut fds, if stdin.is_some() { PAUSE } else { monitor.until_tick() })?;
        if !fds[0].revents().is_empty() {
            break;
        }
        let mut unread = [PollFd::new(&far_stdin, PollFlags::IN)];
        poll(&mut unread, Duration::ZERO)?;
        let is_waiting =
            pending.is_empty() && unread[0].revents().is_empty() && monitor.is_waiting_for_input()?;
        let read = stdout.drain(&mut piece).or_judge("keep the program's output")?;
        printed += read as u64;
        quiet_looks = if is_waiting && read + monitor.drain_stderr()? == 0 { quiet_looks + 1 } else { 0 };
        if quiet_looks >= QUIET_LOOKS {
            if !has_sent_end {
                pieces.push(std::mem::take(&mut piece));
            }
            match (words.next(), uses_terminal) {
                (Some(word), true) => pending.extend(keys_for(word)),
                (Some(word), false) => pending.extend(word),
                (None, true) => (pending, has_sent_end) = ([END_OF_INPUT].into(), true),
                (None, false) => (stdin, has_sent_end) = (None, true),
            }
            quiet_looks = 0;
        }
        stdin.iter_mut().try_for_each(|it| it.feed(&mut pending)).or_judge("type the input")?;
        monitor.drain_stderr()?;
        if printed > command.limits.output {
            monitor.stop(End::Exceeded(Limit::Output))?;
        } else if cancelled() {
            monitor.stop(End::Cancelled)?;
        } else if monitor.until_tick().is_zero() {
            monitor.excused = (own_busy_time().saturating_sub(own_start) + PAUSE * 4 * pieces.len() as u32)
                .min(command.limits.wall * 10);
            monitor.tick()?;
        }
    }
    stdout.drain_rest(&mut piece).or_judge("keep the program's output")?;
    pieces.push(piece);
    Ok(TypedRun { outcome: monitor.finish()?, pieces })
}

/// Each with the space or the line's end that follows it.
fn words(input: &[u8]) -> Vec<&[u8]> {
    let is_same_word = |before: &u8, after: &u8| {
        *before != b'\n' && (!before.is_ascii_whitespace() || after.is_ascii_whitespace())
    };
    let mut words = Vec::from_iter(input.chunk_by(is_same_word).take(MAX_WORDS));
    let rest = &input[words.iter().map(|word| word.len()).sum()..];
    words.extend(Some(rest).filter(|it| !it.is_empty()));
    words
}

/// After text, the key for the end of input only hands over the part of a line that has been typed.
fn keys_for(word: &[u8]) -> impl Iterator<Item = u8> {
    let parts = word.split_inclusive(|&byte| byte == b'\n').flat_map(|line| line.chunks(MAX_UNSENT_BYTES));
    parts.flat_map(|part| part.iter().copied().chain((!part.ends_with(b"\n")).then_some(END_OF_INPUT)))
}
