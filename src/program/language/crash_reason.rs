//! Why a program crashed, in a word. A variant's name is the word that people see, unless it is renamed.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum CrashReason {
    /// The program exited with a status other than 0, and its runtime named no cause.
    #[serde(rename = "NZEC")]
    ExitStatus,
    Segfault,
    DivisionByZero,
    BusError,
    IllegalInstruction,
    ForbiddenSystemCall,
    TooManyProcesses,
    /// The process ended in the middle of a unit test.
    EarlyExit,
    /// A file of unit tests does not compile with the program.
    TestsDoNotCompile,
    /// A test framework reported an error, and did not say of what kind.
    Error,
    StackOverflow,
    /// Node.js has run out of stack.
    StackSizeExceeded,
    /// Ruby has run out of stack.
    SystemStackError,
    /// Python has reached its own limit on the depth of calls.
    RecursionError,
    /// Python or Ruby has read past the end of the input.
    #[serde(rename = "EOFError")]
    EndOfFile,
    /// Java's `Scanner` has read past the end of the input.
    NoSuchElement,
    NameError,
    /// Any other word that a row of `languages.toml` takes from stderr. A program controls its stderr, and so
    /// can choose this word.
    #[serde(untagged)]
    Other(String),
}

impl CrashReason {
    pub fn named(word: &str) -> CrashReason {
        serde_json::from_value(word.into()).unwrap_or_else(|_| CrashReason::Other(word.into()))
    }

    pub fn is_stack_overflow(&self) -> bool {
        matches!(self, Self::StackOverflow | Self::StackSizeExceeded | Self::SystemStackError)
    }

    pub fn is_end_of_input(&self) -> bool {
        matches!(self, Self::EndOfFile | Self::NoSuchElement)
    }

    /// Each runtime has its own name for a failed assertion, and Rust's has a line number in it.
    pub fn is_failed_assertion(&self) -> bool {
        matches!(self, Self::Other(word) if word.starts_with("Assertion"))
    }
}

impl fmt::Display for CrashReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[test]
fn a_reason_is_shown_as_the_word_that_it_was_read_from() {
    for (word, reason) in [
        ("NZEC", CrashReason::ExitStatus),
        ("EOFError", CrashReason::EndOfFile),
        ("Segfault", CrashReason::Segfault),
        ("Panic, line 3", CrashReason::Other("Panic, line 3".into())),
    ] {
        assert_eq!((CrashReason::named(word), reason.to_string()), (reason, word.into()));
    }
}
