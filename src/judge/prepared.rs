//! A problem that is ready to judge: its programs are built and its tests are at hand.

use super::case::TestCase;
use super::judgement::Judgement;
use super::jury::Jury;
use super::limits::{LanguageLimits, UNKNOWN_TIME_LIMIT};
use crate::error::Result;
use crate::files::Digest;
use crate::problem::{Group, Problem, TestKind};
use crate::program::Language;
use crate::text::messages::message;
use std::time::Duration;

#[derive(Clone)]
pub struct PreparedProblem {
    pub problem: Problem,
    pub jury: Jury,
    /// One case for each of the problem's tests.
    pub cases: Vec<TestCase>,
    /// The problem states no time limit, so ours comes from its example solutions.
    pub time_is_inferred: bool,
    /// The optional tests that were left out for a fault, each as its name and the fault.
    pub left_out: Vec<String>,
    /// The names of the inputs and answers that do not match the stated hashes of the original judge's files.
    pub unofficial: Vec<String>,
    /// What the problem's own grader makes of a hand-in with no files.
    pub trial: Option<Judgement>,
}

impl PreparedProblem {
    pub fn with_inferred_time_limit(mut self, time: Duration) -> PreparedProblem {
        self.problem.spec.limits.time = Some(time);
        PreparedProblem { time_is_inferred: true, ..self }
    }

    /// The same problem with these tests in place of its own, and no score.
    pub fn with_cases(mut self, cases: Vec<TestCase>) -> PreparedProblem {
        self.problem.spec.tests = cases.iter().map(|case| case.test.clone()).collect();
        self.problem.spec.root = Group::of_tests("", 0..cases.len());
        self.problem.spec.is_scored = false;
        self.problem.spec.checks.clear();
        PreparedProblem { cases, ..self }
    }

    /// As `with_cases`, for one input of the user's.
    pub fn with_only(mut self, case: TestCase) -> PreparedProblem {
        let is_answered = case.test.kind != TestKind::Unanswered;
        self.problem.spec.caveat = Some(if is_answered {
            message!("caveat-own-input")
        } else {
            message!("caveat-unanswered", count = 1)
        });
        self.with_cases(vec![case])
    }

    pub fn time_limit(&self) -> Duration {
        self.problem.spec.limits.time.unwrap_or(UNKNOWN_TIME_LIMIT)
    }

    pub fn limits_for(&self, language: &Language) -> LanguageLimits {
        LanguageLimits::of(&self.problem.spec, language, None)
    }

    /// A hash of everything that can change a judgement: the spec, the tests' data, and the jury's programs.
    pub fn digest(&self) -> Result<Digest> {
        let cases = self.cases.iter().map(TestCase::digest).collect::<Result<Vec<_>>>()?;
        Ok(Digest::of(&(self.problem.spec.digest()?, cases, self.jury.digest_with(&self.problem.spec))))
    }
}
