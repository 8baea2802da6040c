//! A run whose input is typed: each word is sent only once the program waits for it.

use super::instance::Instance;
use super::monitor::{Monitor, poll};
use super::streams::Pipe;
use super::supervise::{Conversation, Pause, supervise};
use crate::error::{Context, Result};
use crate::sandbox::command::Command;
use crate::sandbox::os::terminal::{self, END_OF_INPUT};
use crate::sandbox::outcome::Outcome;
use rustix::event::{PollFd, PollFlags};
use std::collections::VecDeque;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

/// Each time a program has read this many more words without printing, we send one more word at a time. That
/// keeps a long input from being slow.
const SILENT_WORDS: usize = 50;
/// The most bytes typed before a line is flushed to the program. A terminal drops whatever a line has beyond
/// about twice this length.
const MAX_UNSENT_BYTES: usize = 500;
const PAUSE: Duration = Duration::from_micros(200);
/// How many checks in a row must find the program waiting before we type. A single check could fall just as
/// one thread hands over to another.
const QUIET_LOOKS: u32 = 2;

pub struct TypedRun {
    pub outcome: Outcome,
    /// What the program printed before each read. The last piece is what it printed after its last read.
    pub pieces: Vec<Vec<u8>>,
}

struct Typist<'a> {
    uses_terminal: bool,
    stdin: Option<Pipe>,
    far_stdin: BorrowedFd<'a>,
    unsent: &'a [u8],
    pending: VecDeque<u8>,
    has_sent_end: bool,
    pieces: Vec<Vec<u8>>,
    piece: Vec<u8>,
    quiet_looks: u32,
    silent_words: usize,
    last_look: Instant,
}

pub fn run(
    instance: &mut Instance,
    command: &Command,
    uses_terminal: bool,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<TypedRun> {
    let input = command.stdin.read(u64::MAX).or_judge("read the input")?;
    let ((stdin, far_stdin), (stdout, far_stdout)) = match uses_terminal {
        true => {
            let (near, far) = terminal::open().or_judge("open a terminal")?;
            let ends = || std::io::Result::Ok((Pipe::unchanged(near.try_clone()?)?, far.try_clone()?));
            (ends().or_judge("open a terminal")?, ends().or_judge("open a terminal")?)
        }
        false => (Pipe::to_program()?, Pipe::from_program()?),
    };
    let monitor = Monitor::start(instance, command, [far_stdin.as_fd(), far_stdout.as_fd()], Some(stdout))?;
    let mut typist = Typist {
        uses_terminal,
        stdin: Some(stdin),
        far_stdin: far_stdin.as_fd(),
        unsent: &input,
        pending: VecDeque::new(),
        has_sent_end: false,
        pieces: Vec::new(),
        piece: Vec::new(),
        quiet_looks: 0,
        silent_words: 0,
        last_look: Instant::now(),
    };
    let [outcome] = supervise([monitor], &mut typist, is_cancelled)?;
    typist.pieces.push(typist.piece);
    Ok(TypedRun { outcome, pieces: typist.pieces })
}

impl Conversation for Typist<'_> {
    fn take_turn(&mut self, monitors: &mut [Monitor], _: &[bool]) -> Result<()> {
        let (monitor, mut unread) =
            (&mut monitors[0], [PollFd::from_borrowed_fd(self.far_stdin, PollFlags::IN)]);
        poll(&mut unread, Duration::ZERO)?;
        let has_read_all = self.pending.is_empty() && unread[0].revents().is_empty();
        let is_waiting = monitor.is_running() && has_read_all && monitor.is_waiting_for_input()?;
        // The program may have printed its prompt after the loop looked, and before it began to wait.
        monitor.read_streams(true, true)?;
        let is_quiet = is_waiting && monitor.printed.is_empty() && monitor.fresh_stderr.is_empty();
        self.piece.append(&mut monitor.printed);
        self.quiet_looks = if is_quiet { self.quiet_looks + 1 } else { 0 };
        // Time that the program spends waiting for us to type does not count as its wall time.
        let since_last_look = std::mem::replace(&mut self.last_look, Instant::now()).elapsed();
        if is_waiting && !self.has_sent_end {
            monitor.excused += since_last_look;
        }
        if self.quiet_looks >= QUIET_LOOKS {
            self.type_more();
        }
        self.stdin.as_mut().map_or(Ok(()), |stdin| stdin.feed(&mut self.pending)).or_judge("type the input")
    }

    fn pause(&self) -> Pause {
        if self.stdin.is_some() { Pause::AtMost(PAUSE) } else { Pause::UntilNeeded }
    }
}

impl Typist<'_> {
    fn type_more(&mut self) {
        if !self.piece.is_empty() {
            self.silent_words = 0;
        }
        if !self.has_sent_end && (self.pieces.is_empty() || !self.piece.is_empty()) {
            self.pieces.push(std::mem::take(&mut self.piece));
        }
        let count = 1 + self.silent_words / SILENT_WORDS;
        (self.silent_words, self.quiet_looks) = (self.silent_words + count, 0);
        match (take_words(&mut self.unsent, count), self.uses_terminal) {
            (Some(words), true) => self.pending.extend(keys_for(words)),
            (Some(words), false) => self.pending.extend(words),
            (None, true) => (self.pending, self.has_sent_end) = ([END_OF_INPUT].into(), true),
            (None, false) => (self.stdin, self.has_sent_end) = (None, true),
        }
    }
}

/// Takes up to `count` words, each with the space or line end that follows it. It takes at most half of those
/// left, rounded up, so the last words come one by one and a final prompt is seen.
fn take_words<'a>(input: &mut &'a [u8], count: usize) -> Option<&'a [u8]> {
    let is_same_word = |before: &u8, after: &u8| {
        *before != b'\n' && (!before.is_ascii_whitespace() || after.is_ascii_whitespace())
    };
    let lengths = Vec::from_iter(input.chunk_by(is_same_word).take(2 * count).map(<[u8]>::len));
    input.split_off(..lengths.iter().take(lengths.len().div_ceil(2)).sum()).filter(|words| !words.is_empty())
}

/// The keys that type these bytes. Ctrl-D follows each part that has no line end: after text, that key does
/// not end the input, but hands the program what has been typed so far.
fn keys_for(word: &[u8]) -> impl Iterator<Item = u8> {
    let parts = word.split_inclusive(|&byte| byte == b'\n').flat_map(|line| line.chunks(MAX_UNSENT_BYTES));
    parts.flat_map(|part| part.iter().copied().chain((!part.ends_with(b"\n")).then_some(END_OF_INPUT)))
}
