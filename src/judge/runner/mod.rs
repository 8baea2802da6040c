//! Runs one built program on one test. Each kind of test has a file here, and `checking.rs`
//! checks an output.

mod checking;
mod input_output;

use super::Judge;
use super::case::TestCase;
use super::hidden::HiddenProblem;
use super::jury::Jury;
use super::limits::LanguageLimits;
use super::prepared::PreparedProblem;
use super::test_run::TestRun;
use crate::check::Verdict;
use crate::error::Result;
use crate::problem::TestKind;
use crate::program::Program;
use crate::sandbox::{End, Limit, Outcome, RunOptions};
use crate::text::tail;
use std::time::Duration;

const STDERR_LINES: usize = 12;

#[derive(Clone)]
pub struct TestRunner<'a> {
    pub judge: &'a Judge,
    pub problem: &'a HiddenProblem,
    pub jury: &'a Jury,
    pub program: Program,
    pub limits: LanguageLimits,
}

impl<'a> TestRunner<'a> {
    pub fn new(
        judge: &'a Judge,
        prepared: &'a PreparedProblem,
        program: Program,
        limits: LanguageLimits,
    ) -> Self {
        TestRunner { judge, problem: &prepared.problem, jury: &prepared.jury, program, limits }
    }

    /// The same, stopped as soon as it has used `time`.
    pub fn stopped_at(&self, time: Duration) -> Self {
        TestRunner { limits: LanguageLimits { time, cutoff: time, ..self.limits }, ..self.clone() }
    }

    /// Gives nothing if the run was cancelled.
    pub fn run(&self, case: &TestCase, options: RunOptions) -> Result<Option<TestRun>> {
        let test_run = match case.test.kind {
            TestKind::InputOutput => self.run_keeping_output(case, options)?.0,
        };
        case.ensure_unchanged().map(|()| test_run)
    }

    /// The verdict that a run earns by how it ended, whatever it printed.
    fn failure(&self, outcome: &Outcome) -> Option<TestRun> {
        let language = self.program.language();
        let ending = format!("The program {}.", outcome.end);
        Some(match outcome.end {
            End::Exceeded(Limit::Wall) => {
                TestRun { was_stopped: true, ..TestRun::new(Verdict::TimeLimit, &ending) }
            }
            End::Exceeded(Limit::Cpu) => {
                TestRun { was_stopped: true, ..TestRun::new(Verdict::TimeLimit, "") }
            }
            _ if outcome.cpu > self.limits.time => TestRun::new(Verdict::TimeLimit, ""),
            End::Exited(0) => return None,
            End::Exceeded(Limit::Memory) => TestRun::new(Verdict::MemoryLimit, ""),
            End::Exceeded(Limit::Output | Limit::Scratch) => TestRun::new(Verdict::OutputLimit, &ending),
            _ if language.ran_out_of_memory(outcome) => {
                TestRun::new(Verdict::MemoryLimit, "The program asked for more memory than it may have.")
            }
            _ => TestRun {
                reason: Some(language.crash_reason(outcome)),
                ..TestRun::new(Verdict::RuntimeError, &ending)
            },
        })
    }

    fn stderr_of(&self, outcome: &Outcome) -> String {
        self.program.with_real_names(tail(&outcome.stderr, STDERR_LINES, 1500))
    }
}
