//! How a run ended and what it used.

use std::fmt;
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
    Tasks,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    Exceeded(Limit),
    /// Stopped because nobody needs the result any more.
    Cancelled,
}

/// How a run ended, and what it used.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub end: End,
    pub cpu: Duration,
    /// Elapsed time as the wall limit counts it.
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// The start and the end of standard error, if it was long.
    pub stderr: String,
    /// It read from the standard input that it was given.
    pub read_input: bool,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            End::Exited(status) => write!(f, "exited with status {status}"),
            End::Signalled(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(f, "was killed by {name}"),
                None => write!(f, "was killed by signal {signal}"),
            },
            End::Cancelled => f.write_str("was cancelled"),
            End::Exceeded(limit) => f.write_str(match limit {
                Limit::Cpu => "ran out of CPU time",
                Limit::Wall => "sat waiting until the wall-clock limit",
                Limit::Memory => "ran out of memory",
                Limit::Output => "printed more than the output limit",
                Limit::Scratch => "wrote too much to files",
                Limit::Tasks => "started too many processes or threads",
            }),
        }
    }
}
