//! The nine verdicts, and `SKIP` for a test that was not judged.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema,
)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "PE")]
    PresentationError,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    #[serde(rename = "JE")]
    #[schemars(skip)]
    JudgeError,
    /// The test was not run, or has no answer. A whole submission gets this if none of its tests was judged.
    #[serde(rename = "SKIP")]
    #[schemars(skip)]
    Skipped,
}

impl Verdict {
    /// What a program that compiles can get for failing a test.
    pub const OF_FAILED_TESTS: [Verdict; 6] = [
        Verdict::WrongAnswer,
        Verdict::PresentationError,
        Verdict::TimeLimit,
        Verdict::MemoryLimit,
        Verdict::OutputLimit,
        Verdict::RuntimeError,
    ];

    pub fn is_failure(self) -> bool {
        !matches!(self, Verdict::Accepted | Verdict::Skipped)
    }

    /// The one character that stands for this verdict in a grid of tests.
    pub fn letter(self) -> char {
        match self {
            Verdict::Accepted => '.',
            Verdict::Skipped => '-',
            failure => failure.to_string().remove(0),
        }
    }

    /// Lists verdicts in words, such as "WA or TLE". A verdict that is only a variant of another one in the
    /// list, as `PE` is of `WA`, is left out.
    pub fn main_ones(all: &[Verdict]) -> String {
        let is_implied = |verdict: &Verdict| match verdict {
            Verdict::PresentationError => all.contains(&Verdict::WrongAnswer),
            Verdict::MemoryLimit => all.contains(&Verdict::RuntimeError),
            Verdict::OutputLimit => all.len() > 1,
            _ => false,
        };
        let named: std::collections::BTreeSet<_> =
            all.iter().filter(|verdict| !is_implied(verdict)).collect();
        if named.is_empty() {
            "any".into()
        } else {
            Vec::from_iter(named.iter().map(|verdict| verdict.to_string())).join(" or ")
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Accepted => "AC",
            Verdict::WrongAnswer => "WA",
            Verdict::PresentationError => "PE",
            Verdict::TimeLimit => "TLE",
            Verdict::MemoryLimit => "MLE",
            Verdict::OutputLimit => "OLE",
            Verdict::RuntimeError => "RE",
            Verdict::CompileError => "CE",
            Verdict::JudgeError => "JE",
            Verdict::Skipped => "SKIP",
        })
    }
}
