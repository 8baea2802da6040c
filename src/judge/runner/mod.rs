//! Runs one built program on one test, through every pass, and checks its output.
//! What differs between the kinds of problem is behind the trait `Passes`.

mod checking;
mod passes;
mod variants;

pub use checking::{CheckedPass, PassChecker};
pub use passes::{Decision, Execution};
pub use variants::Variant;

use super::Judge;
use super::case::TestCase;
use super::jury::Jury;
use super::limits::LanguageLimits;
use super::options::EvidenceOptions;
use super::test_run::TestRun;
use crate::check::{Difference, OtherAnswers, Verdict};
use crate::error::{Context, Result};
use crate::files::Content;
use crate::files::Digest;
use crate::problem::JudgingSpec;
use crate::program::Program;
use crate::sandbox::{Command, Outcome, RunOptions};
use crate::text::tail;
use std::time::Duration;

pub const STDERR_LINES: usize = 12;
pub const STDERR_BYTES: usize = 1500;

/// How one kind of problem runs its program once. By default, the program reads standard input and prints its
/// answer.
pub trait Passes: Sync {
    fn give_input(&self, command: &mut Command, pass: &PassChecker) -> Result<()> {
        command.stdin = pass.programs_input()?;
        Ok(())
    }

    fn output_limit(&self, runner: &TestRunner, case: &TestCase) -> u64 {
        runner.limit_beside_answer(case, false)
    }

    /// Runs the program and collects its output, without judging it.
    fn execute(
        &self,
        runner: &TestRunner,
        _pass: &PassChecker,
        command: &Command,
        options: RunOptions,
    ) -> Result<Execution> {
        let finished = runner.judge.sandbox.run(command, options)?;
        Ok(Execution { outcome: finished.outcome, output: Ok(finished.stdout), printed: String::new() })
    }

    /// Compares an output with the answer, where the problem has no checker.
    fn compare(&self, case: &TestCase, output: &Content) -> Result<Option<Difference>> {
        let comparison = &case.test.comparison;
        let difference = comparison.compare(case.answer(), output).or_judge("compare outputs")?;
        Ok(difference.map(|difference| match comparison.other_answers {
            OtherAnswers::Any => Difference { verdict: Verdict::Skipped, ..difference },
            _ => difference,
        }))
    }

    /// Runs the program and gives its verdict, or `None` if the run was cancelled.
    fn decide(
        &self,
        runner: &TestRunner,
        pass: &PassChecker,
        options: RunOptions,
    ) -> Result<Option<Decision>> {
        runner.decide_by_output(pass, options)
    }

    /// Adds the evidence that is special to this kind of problem, after the usual evidence has been gathered.
    fn describe(&self, _decision: &mut Decision, _case: &TestCase) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone)]
pub struct TestRunner<'a> {
    pub judge: &'a Judge,
    pub spec: &'a JudgingSpec,
    pub kind: &'a dyn Passes,
    pub jury: &'a Jury,
    pub program: Program,
    pub limits: LanguageLimits,
    pub evidence: EvidenceOptions,
}

impl<'a> TestRunner<'a> {
    /// A copy of this runner that stops the program as soon as it has used `time`.
    pub fn stopped_at(&self, time: Duration) -> Self {
        TestRunner { limits: LanguageLimits { time, cutoff: time, ..self.limits }, ..self.clone() }
    }

    /// A digest of the built program, and of any tools that the tests' shell lines start.
    pub fn digest_of_program(&self) -> Result<Digest> {
        let lines = self.spec.tests.iter().filter_map(|test| test.run.as_deref()).collect();
        let tools = self.judge.builder.tools_of_tests(self.program.language(), &lines)?;
        Ok(tools.map_or(self.program.key, |tools| Digest::of(&(self.program.key, tools))))
    }

    /// Runs and judges one test. Gives `None` if the run was cancelled.
    pub fn run(&self, case: &TestCase, options: RunOptions) -> Result<Option<TestRun>> {
        let (test_run, _) = self.run_keeping_output(case, options)?;
        case.ensure_unchanged().map(|()| test_run)
    }

    fn stderr_of(&self, outcome: &Outcome) -> String {
        self.last_lines(&outcome.stderr)
    }

    /// The end of a text, cut to the length that is kept as evidence.
    pub(super) fn last_lines(&self, text: &str) -> String {
        let kept =
            if self.evidence.is_whole { text.trim_end() } else { tail(text, STDERR_LINES, STDERR_BYTES) };
        self.program.with_real_names(kept)
    }
}
