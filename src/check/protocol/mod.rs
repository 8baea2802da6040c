//! How checkers and interactors are called, and how their results are read. Each protocol has its own file.

mod baekjoon;
mod cms;
mod icpc;
mod testlib;

use super::verdict::Verdict;
use crate::sandbox::{End, Outcome, Workdir};
use serde::{Deserialize, Serialize};

/// Names in a checker's working folder.
pub const INPUT: &str = "input";
pub const ANSWER: &str = "answer";
pub const OUTPUT: &str = "output";
pub const FEEDBACK: &str = "feedback/";
pub const NEXT_PASS: &str = "feedback/nextpass.in";

#[derive(Debug, Clone, Copy, Default, PartialEq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Arguments: input, output, answer. Exit 0 accepts, 1 and 2 reject.
    #[default]
    Testlib,
    /// Arguments: input, answer, feedback folder; the output on stdin. Exit 42 accepts, 43 rejects.
    Icpc,
    /// Arguments: input, answer, output. Prints a score from 0 to 1.
    Cms,
    /// Arguments: input, answer, output. Exit 0 accepts; a failed assertion rejects.
    Baekjoon,
}

/// What a checker or an interactor left behind when it ended.
pub struct CheckerOutput<'a> {
    pub outcome: &'a Outcome,
    pub stdout: &'a str,
    pub workdir: &'a Workdir,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Credit {
    /// A share of the test's points, from 0 to 1.
    Share(f64),
    Points(f64),
    /// The checker gave no number, only a note for the contest's own scoring program, as testlib's `quitpi`
    /// does.
    Unstated,
}

#[derive(Debug, Clone)]
pub struct CheckResult {
    pub verdict: Verdict,
    pub credit: Option<Credit>,
    pub message: String,
}

impl CheckResult {
    pub fn new(verdict: Verdict, message: &str) -> CheckResult {
        CheckResult { verdict, credit: None, message: message.trim().to_owned() }
    }

    pub fn earns_nothing(&self) -> bool {
        self.verdict != Verdict::Accepted
            || matches!(self.credit, Some(Credit::Share(0.0) | Credit::Points(0.0)))
    }

    /// Combines this result, which must be an acceptance, with a later checker's result on the same run. The
    /// later verdict wins, and so do the later credit and message if there are any.
    pub fn and(self, later: CheckResult) -> CheckResult {
        let message = if later.message.is_empty() { self.message } else { later.message };
        CheckResult { verdict: later.verdict, credit: later.credit.or(self.credit), message }
    }

    /// Reads the checker's points as a percentage of the test's points. The error completes "the checker …".
    pub fn with_points_as_percent(self) -> Result<CheckResult, String> {
        match self.credit {
            Some(Credit::Points(percent)) if percent > 100.0 + 1e-6 => {
                Err(format!("gave {percent} per cent"))
            }
            Some(Credit::Points(percent)) => {
                Ok(CheckResult { credit: Some(Credit::Share(percent.min(100.0) / 100.0)), ..self })
            }
            _ => Ok(self),
        }
    }

    /// An acceptance with this credit, or a wrong answer if the credit is zero.
    fn partial(credit: Credit, message: &str) -> CheckResult {
        match credit {
            Credit::Share(0.0) | Credit::Points(0.0) => CheckResult::new(Verdict::WrongAnswer, message),
            _ => CheckResult { credit: Some(credit), ..CheckResult::new(Verdict::Accepted, message) },
        }
    }
}

trait Convention {
    fn arguments(&self) -> &'static [&'static str];
    /// Reads the result of a checker that has ended. The error is its fault, and completes "the checker …".
    fn result(&self, output: &CheckerOutput) -> Result<CheckResult, String>;
}

impl Protocol {
    fn convention(self) -> &'static dyn Convention {
        match self {
            Protocol::Testlib => &testlib::Testlib,
            Protocol::Icpc => &icpc::Icpc,
            Protocol::Cms => &cms::Cms,
            Protocol::Baekjoon => &baekjoon::Baekjoon,
        }
    }

    /// A checker that is not given the output by name reads it on standard input.
    pub fn arguments(self) -> &'static [&'static str] {
        self.convention().arguments()
    }

    /// Reads the result of a checker that has ended. The error is its fault, and completes "the checker …".
    pub fn result(self, output: &CheckerOutput) -> Result<CheckResult, String> {
        self.convention().result(output)
    }

    pub fn rejects_by_assertion(self) -> bool {
        self == Protocol::Baekjoon
    }

    /// Whether an interactor that ended with this outcome has certainly rejected the program, or has itself
    /// failed.
    pub fn is_final(self, outcome: &Outcome) -> bool {
        match self {
            Protocol::Icpc => outcome.end != End::Exited(icpc::ACCEPT),
            _ => !outcome.succeeded() && !testlib::gives_credit(outcome),
        }
    }
}

fn number(text: &str) -> Option<f64> {
    text.split_whitespace().next()?.parse().ok().filter(|number: &f64| number.is_finite())
}
