//! A problem that is ready to judge: its programs are built and its tests are at hand.

use super::case::TestCase;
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
    /// One for each of the problem's tests.
    pub cases: Vec<TestCase>,
    /// The problem states no time limit, so ours comes from its example solutions.
    pub time_is_inferred: bool,
    /// For each optional test that had a fault, its name and the fault.
    pub left_out: Vec<String>,
    /// The inputs and answers that differ from the judge's own, by their stated hashes.
    pub unofficial: Vec<String>,
}

impl PreparedProblem {
    pub fn with_inferred_time_limit(mut self, time: Duration) -> PreparedProblem {
        self.problem.limits.time = Some(time);
        PreparedProblem { time_is_inferred: true, ..self }
    }

    /// The same problem with these tests in place of its own, and no score.
    pub fn with_cases(mut self, cases: Vec<TestCase>) -> PreparedProblem {
        self.problem.tests = cases.iter().map(|case| case.test.clone()).collect();
        self.problem.root = Group::of_tests("", 0..cases.len());
        self.problem.is_scored = false;
        self.problem.checks.clear();
        PreparedProblem { cases, ..self }
    }

    /// As `with_cases`, for one input of the user's.
    pub fn with_only(mut self, case: TestCase) -> PreparedProblem {
        let is_answered = case.test.kind != TestKind::Unanswered;
        self.problem.caveat = Some(if is_answered {
            message!("caveat-own-input")
        } else {
            message!("caveat-unanswered", count = 1)
        });
        self.with_cases(vec![case])
    }

    pub fn time_limit(&self) -> Duration {
        self.problem.limits.time.unwrap_or(UNKNOWN_TIME_LIMIT)
    }

    pub fn limits_for(&self, language: &Language) -> LanguageLimits {
        LanguageLimits::of(&self.problem, language, None)
    }

    /// Covers the tests, the limits, the declaration, and the problem's programs and added files.
    pub fn digest(&self) -> Result<Digest> {
        let problem = &self.problem;
        let cases = self.cases.iter().map(TestCase::digest).collect::<Result<Vec<_>>>()?;
        let validators = problem.validators.iter().map(|validator| &validator.source);
        let programs = validators.chain(problem.examples.first().map(|reference| &reference.source));
        let programs = Vec::from_iter(programs.map(|spec| Digest::of_folder(&spec.path).ok()));
        let includes = problem.includes.iter().flat_map(|(language, files)| {
            files.iter().map(move |(name, path)| (language, name, Digest::of_file(path).ok()))
        });
        Ok(Digest::of(&(
            self.jury.digest,
            Vec::from_iter(includes),
            cases,
            programs,
            format!(
                "{:?}",
                (
                    &problem.limits,
                    &problem.input,
                    &problem.prompts,
                    &problem.builds,
                    &problem.function,
                    &problem.constants,
                    &problem.unit_tests
                )
            ),
        )))
    }
}
