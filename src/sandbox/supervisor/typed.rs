//! A run whose input is typed: each word is sent only once the program waits for it.

use super::instance::Instance;
use super::monitor::{Monitor, poll};
use super::streams::Pipe;
use crate::error::{Context, Result};
use crate::sandbox::command::Command;

use crate::sandbox::os::terminal::{self, END_OF_INPUT};
use crate::sandbox::outcome::{End, Limit, Outcome};
use rustix::event::{PollFd, PollFlags};
use std::collections::VecDeque;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

/// For each so many words that a program has read in a row without printing, one more is sent at a time.
const SILENT_WORDS: usize = 50;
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
    let (mut stdin, mut unsent, mut pending) = (Some(stdin), &input[..], VecDeque::new());
    let (mut pieces, mut piece, mut printed) = (Vec::new(), Vec::new(), 0);
    let (mut quiet_looks, mut silent_words, mut has_sent_end, mut last_look) = (0, 0, false, Instant::now());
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
        // The time in which it waits for us is not its own.
        let since_last_look = std::mem::replace(&mut last_look, Instant::now()).elapsed();
        if is_waiting && !has_sent_end {
            monitor.excused += since_last_look;
        }
        if quiet_looks >= QUIET_LOOKS {
            silent_words = if piece.is_empty() { silent_words } else { 0 };
            if !has_sent_end && (pieces.is_empty() || !piece.is_empty()) {
                pieces.push(std::mem::take(&mut piece));
            }
            let count = 1 + silent_words / SILENT_WORDS;
            silent_words += count;
            match (take_words(&mut unsent, count), uses_terminal) {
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
            monitor.tick()?;
        }
    }
    stdout.drain_rest(&mut piece).or_judge("keep the program's output")?;
    pieces.push(piece);
    Ok(TypedRun { outcome: monitor.finish()?, pieces })
}

/// Each word has the space or the line's end that follows it. The last ones come singly, so that a last prompt is seen.
fn take_words<'a>(input: &mut &'a [u8], count: usize) -> Option<&'a [u8]> {
    let is_same_word = |before: &u8, after: &u8| {
        *before != b'\n' && (!before.is_ascii_whitespace() || after.is_ascii_whitespace())
    };
    let lengths = Vec::from_iter(input.chunk_by(is_same_word).take(2 * count).map(<[u8]>::len));
    input.split_off(..lengths.iter().take(lengths.len().div_ceil(2)).sum()).filter(|words| !words.is_empty())
}

/// After text, the key for the end of input only hands over the part of a line that has been typed.
fn keys_for(word: &[u8]) -> impl Iterator<Item = u8> {
    let parts = word.split_inclusive(|&byte| byte == b'\n').flat_map(|line| line.chunks(MAX_UNSENT_BYTES));
    parts.flat_map(|part| part.iter().copied().chain((!part.ends_with(b"\n")).then_some(END_OF_INPUT)))
}
