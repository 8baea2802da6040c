//! What a session tells its listener while it works.

use crate::text::messages::Message;
use std::sync::Arc;

pub type Listener = Arc<dyn Fn(Event) + Send + Sync>;

pub enum Event<'a> {
    /// It ends the stage before it.
    Began(Stage<'a>),
    /// So many more of the stage's tests, inputs or programs are done.
    Advanced(usize),
    Note(Message),
    Warning(Message),
}

pub enum Stage<'a> {
    Preparing,
    Judging { tests: usize },
    JudgingClass { tests: usize },
    Hunting,
    HuntingForClass { programs: usize },
    Verifying { problem: &'a str },
    Generating { problem: &'a str },
    Converting,
    TryingLanguages,
    Mutating { solution: &'a str },
    JudgingMutants { solution: &'a str, mutants: usize, tests: usize },
    HuntingOnMutant { solution: &'a str, line: usize, remaining: usize },
}
