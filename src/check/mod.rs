//! Turns a program's output into a verdict: by comparing it, or by reading what a checker said.

mod comparison;
mod excerpt;
mod focus;
mod number;
mod prompts;
mod protocol;
mod scanner;
mod text_rules;
mod verdict;

pub use comparison::{Comparison, Difference, OtherAnswers, Spacing};
pub use excerpt::Excerpt;
pub use focus::Focus;
pub use prompts::{Prompts, TypedOutput};
pub use protocol::{
    ANSWER, CheckResult, CheckerOutput, Credit, FEEDBACK, INPUT, NEXT_PASS, OUTPUT, Protocol,
};
pub use text_rules::TextRules;
pub use verdict::Verdict;
