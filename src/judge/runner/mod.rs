//! Runs one built program on one input. Each kind of problem has a file here, and `checking.rs`
//! checks an output.

mod checking;
mod function;
mod input_output;
mod prompts;

mod variants;

pub use variants::Variant;

use super::Judge;
use super::case::TestCase;
use super::jury::Jury;
use super::limits::LanguageLimits;
use super::options::EvidenceOptions;
use super::prepared::PreparedProblem;
use super::test_run::TestRun;
use crate::error::Result;
use crate::problem::Problem;

use crate::program::Program;
use crate::sandbox::{Outcome, RunOptions};
use crate::text::tail;
use std::time::Duration;

const STDERR_LINES: usize = 12;
const STDERR_BYTES: usize = 1500;

#[derive(Clone)]
pub struct TestRunner<'a> {
    pub judge: &'a Judge,
    pub problem: &'a Problem,
    pub jury: &'a Jury,
    pub program: Program,
    pub limits: LanguageLimits,
    pub evidence: EvidenceOptions,
}

impl<'a> TestRunner<'a> {
    pub fn new(
        judge: &'a Judge,
        prepared: &'a PreparedProblem,
        program: Program,
        limits: LanguageLimits,
    ) -> Self {
        TestRunner {
            judge,
            problem: &prepared.problem,
            jury: &prepared.jury,
            program,
            limits,
            evidence: EvidenceOptions::default(),
        }
    }

    /// The same, stopped as soon as it has used `time`.
    pub fn stopped_at(&self, time: Duration) -> Self {
        TestRunner { limits: LanguageLimits { time, cutoff: time, ..self.limits }, ..self.clone() }
    }

    /// Gives nothing if the run was cancelled.
    pub fn run(&self, case: &TestCase, options: RunOptions) -> Result<Option<TestRun>> {
        let (test_run, _) = self.run_keeping_output(case, options)?;
        case.ensure_unchanged().map(|()| test_run)
    }

    fn stderr_of(&self, outcome: &Outcome) -> String {
        self.last_lines(&outcome.stderr)
    }

    /// As much of a text as evidence keeps.
    pub(super) fn last_lines(&self, text: &str) -> String {
        let kept =
            if self.evidence.is_whole { text.trim_end() } else { tail(text, STDERR_LINES, STDERR_BYTES) };
        self.program.with_real_names(kept)
    }
}
