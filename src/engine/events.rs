//! What a job tells its listener while it works.

use crate::check::Verdict;
use crate::text::messages::Message;
use std::path::Path;
use std::sync::Arc;

pub type Listener = Arc<dyn Fn(Event) + Send + Sync>;

pub enum Event<'a> {
    /// A new stage has begun, which ends the stage before it.
    Began(Stage<'a>),
    /// Sent once for each test of each submission: when the test has run, or else when it is known to need no
    /// run.
    TestFinished {
        submission: &'a Path,
        test: &'a str,
        verdict: Verdict,
    },
    /// This many more of the stage's inputs or programs are done.
    Advanced(usize),
    Note(Message),
    Warning(Message),
}

pub enum Stage<'a> {
    Preparing,
    Judging {
        tests: usize,
    },
    JudgingClass {
        tests: usize,
    },
    /// The program has been accepted, and is timed on larger inputs.
    Timing,
    JudgingSolutions {
        count: usize,
    },
    Hunting,
    HuntingForClass {
        programs: usize,
    },
    Verifying {
        problem: &'a str,
    },
    Generating {
        problem: &'a str,
    },
    Converting,
    TryingLanguages,
    Mutating {
        solution: &'a str,
    },
    JudgingMutants {
        solution: &'a str,
        mutants: usize,
        tests: usize,
    },
    HuntingOnMutant {
        solution: &'a str,
        line: usize,
        remaining: usize,
    },
}
