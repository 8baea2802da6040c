//! The result of running one program on one test.

use crate::check::{CheckResult, Credit, Excerpt, Verdict};
use crate::error::Error;
use crate::problem::{Scoring, Test};
use crate::program::{CrashReason, Language};
use crate::sandbox::{End, Limit, Outcome, Transcript};
use crate::text::clip;
use crate::text::messages::{Message, message};
use crate::text::units::show_points;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const MAX_MESSAGE_BYTES: usize = 1000;
/// Floating-point rounding may put a sum of points off by this much.
pub(super) const ROUNDING: f64 = 1e-6;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TestRun {
    pub verdict: Verdict,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// The run had to be stopped, so the time that the program needs is not known.
    pub was_stopped: bool,
    pub reason: Option<CrashReason>,
    /// What the checker said, or how the program ended.
    pub message: Option<Message>,
    pub credit: Option<Credit>,
    /// The share of its points that a unit test awarded, whether or not the test passed.
    pub own_share: Option<f64>,
    /// Why this failure may be undeserved, in words that reveal nothing of the test.
    pub doubt: Option<Message>,
    pub evidence: Option<Box<Evidence>>,
}

/// Enough of a failed run for a person to see what went wrong.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub input: Excerpt,
    pub expected: Option<Excerpt>,
    pub got: Option<Excerpt>,
    /// Whether the program read from its standard input.
    pub read_input: bool,
    /// The last lines of stderr.
    pub stderr: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stderr_is_cut: bool,
    pub transcript: Option<Transcript>,
    /// How the program was started, if the test has arguments or a command.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The call of a function, such as `f(1, [2])`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// The last lines that a function or a unit test printed, which do not count.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub printed: String,
    /// The test is a unit test, which has no input and no output to show.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unit_test: bool,
}

impl Evidence {
    /// The call of a function, unless its arguments were too long to keep.
    pub fn whole_call(&self) -> Option<&str> {
        self.call.as_deref().filter(|call| !call.contains('…'))
    }
}

impl TestRun {
    pub(super) fn new(verdict: Verdict, message: &str) -> TestRun {
        TestRun {
            verdict,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: 0,
            was_stopped: false,
            reason: None,
            message: Some(clip(message, MAX_MESSAGE_BYTES))
                .filter(|text| !text.is_empty())
                .map(Message::from),
            credit: None,
            own_share: None,
            doubt: None,
            evidence: None,
        }
    }

    /// `ending` completes "the program …".
    pub(super) fn ended(verdict: Verdict, ending: Message) -> TestRun {
        TestRun::saying(verdict, message!("program-ended", ending = ending))
    }

    pub(super) fn saying(verdict: Verdict, message: Message) -> TestRun {
        TestRun { message: Some(message), ..TestRun::new(verdict, "") }
    }

    /// The failure that a run earns by how it ended, whatever it printed, or `None` if it ended well and in
    /// time.
    pub fn of_failure(outcome: &Outcome, language: &Language, time_limit: Duration) -> Option<TestRun> {
        let ended = |verdict| TestRun::ended(verdict, outcome.end.message());
        Some(match outcome.end {
            End::Exceeded(Limit::Wall) => TestRun { was_stopped: true, ..ended(Verdict::TimeLimit) },
            End::Exceeded(Limit::Cpu) => {
                TestRun { was_stopped: true, ..TestRun::new(Verdict::TimeLimit, "") }
            }
            _ if outcome.cpu > time_limit => TestRun::new(Verdict::TimeLimit, ""),
            End::Exited(0) => return None,
            End::Exceeded(Limit::Memory) => TestRun::new(Verdict::MemoryLimit, ""),
            End::Exceeded(Limit::Output | Limit::Scratch) => ended(Verdict::OutputLimit),
            _ if language.ran_out_of_memory(outcome) => {
                TestRun::ended(Verdict::MemoryLimit, message!("ending-allocation"))
            }
            _ => TestRun { reason: Some(language.crash_reason(outcome)), ..ended(Verdict::RuntimeError) },
        })
    }

    /// As `of_failure`, for a test that may expect an exit status other than 0.
    pub(super) fn of_ending(
        outcome: &Outcome,
        test: &Test,
        language: &Language,
        time_limit: Duration,
    ) -> Option<TestRun> {
        let expected = test.expected_status();
        match outcome.end {
            End::Exited(status) if expected != 0 && outcome.cpu <= time_limit => {
                let has_crashed = language.died_uncaught(outcome) || language.ran_out_of_memory(outcome);
                if status == expected {
                    None
                } else if has_crashed && status != 0 {
                    TestRun::of_failure(outcome, language, time_limit)
                } else {
                    let [status, expected] = [status, expected].map(|number| number.to_string());
                    Some(TestRun::saying(
                        Verdict::WrongAnswer,
                        message!("other-status", status = status, expected = expected),
                    ))
                }
            }
            _ => TestRun::of_failure(outcome, language, time_limit),
        }
    }

    pub(super) fn from_check(result: &CheckResult) -> TestRun {
        TestRun { credit: result.credit, ..TestRun::new(result.verdict, &result.message) }
    }

    pub(super) fn faulted(error: &Error) -> TestRun {
        TestRun::saying(Verdict::JudgeError, error.to_message())
    }

    /// Checks the credit that a checker gave against the test's way of scoring. Credit that the test does not
    /// allow is a judge error, and partial credit on a pass-or-fail test is a wrong answer.
    pub fn with_credit_checked(mut self, test: &Test) -> TestRun {
        let fault = match (test.scoring, self.credit) {
            _ if self.verdict != Verdict::Accepted => return self,
            (Scoring::PassFail, Some(Credit::Share(share))) if share < 1.0 => {
                self.verdict = Verdict::WrongAnswer;
                return self;
            }
            (Scoring::UpToPoints | Scoring::ByChecker, Some(Credit::Unstated)) => {
                "gave `points_info` that is no number, and scoring programs are not supported".into()
            }
            (Scoring::PassFail, Some(Credit::Points(_))) => {
                "gave points on a test that can only be passed or failed".into()
            }
            (Scoring::UpToPoints, Some(Credit::Points(points)))
                if test.points > 0.0 && !(0.0..=test.points + ROUNDING).contains(&points) =>
            {
                format!("gave {} points on a test worth {}", show_points(points), show_points(test.points))
            }
            (Scoring::ByChecker, None | Some(Credit::Share(_))) => {
                "accepted the output and gave no score".into()
            }
            _ => return self,
        };
        TestRun::faulted(&Error::judge(format!("the checker {fault}")))
    }

    /// The points earned. Call it only after `with_credit_checked`.
    pub(super) fn points(&self, test: &Test) -> f64 {
        match self.credit {
            _ if let Some(share) = self.own_share.filter(|_| test.scoring != Scoring::PassFail) => {
                test.points * share
            }
            _ if self.verdict != Verdict::Accepted => test.points_if_rejected,
            None | Some(Credit::Unstated) => test.points,
            Some(Credit::Share(share)) => test.points * share,
            Some(Credit::Points(points)) if test.scoring == Scoring::ByChecker => points,
            Some(Credit::Points(points)) => points.min(test.points),
        }
    }
}
