//! How a run ended and what it used.

use crate::text::messages::{Message, message};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
    Tasks,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    Exceeded(Limit),
    /// Stopped because nobody needs the result any more.
    Cancelled,
}

/// How a run ended, and what it used.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub end: End,
    pub cpu: Duration,
    /// Elapsed time as the wall limit counts it.
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Standard error. If it was long, only its start and its end are kept.
    pub stderr: String,
    /// Whether the program read any of its standard input.
    pub read_input: bool,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }
}

impl End {
    /// Words that complete the sentence "the program …".
    pub fn message(self) -> Message {
        match self {
            End::Exited(status) => message!("ending-status", status = status.to_string()),
            End::Signalled(signal) => {
                let name = signal_hook::low_level::signal_name(signal);
                message!(
                    "ending-signal",
                    signal = name.map_or_else(|| format!("signal {signal}"), Into::into)
                )
            }
            End::Cancelled => message!("ending-cancelled"),
            End::Exceeded(Limit::Cpu) => message!("ending-cpu"),
            End::Exceeded(Limit::Wall) => message!("ending-wall"),
            End::Exceeded(Limit::Memory) => message!("ending-memory"),
            End::Exceeded(Limit::Output) => message!("ending-output"),
            End::Exceeded(Limit::Scratch) => message!("ending-scratch"),
            End::Exceeded(Limit::Tasks) => message!("ending-tasks"),
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(f)
    }
}
