//! A test that gives the program an input and checks its output, through every pass.

use super::TestRunner;
use super::checking::{NextPassFiles, PassChecker};
use crate::check::{CheckResult, Excerpt, OUTPUT, Protocol, Verdict};
use crate::error::{Context, Error, Result};
use crate::files::Content;
use crate::judge::case::TestCase;
use crate::judge::jury::Checker;
use crate::judge::test_run::{Evidence, TestRun};
use crate::problem::Format;
use crate::sandbox::{Command, End, Limit, Outcome, Output, ResourceLimits, Role, RunOptions};
use crate::text::units::MB;
use std::time::Duration;

const SCRATCH: u64 = 16 * MB;
const INPUT_LINES: usize = 12;
/// One run of the program, and the result on it.
struct Pass {
    test_run: TestRun,
    /// Present if the jury asked for another pass.
    next: Option<NextPassFiles>,
    output: Option<Output>,
}

impl TestRunner<'_> {
    /// The output is that of the last pass.
    pub fn run_keeping_output(
        &self,
        case: &TestCase,
        options: RunOptions,
    ) -> Result<(Option<TestRun>, Option<Output>)> {
        let (mut carried, mut earlier) = (None::<NextPassFiles>, None::<TestRun>);
        for _ in 0..self.problem.limits.passes {
            let pass_checker = PassChecker::new(self.judge, self.problem, self.jury, case, carried.as_ref());
            let pass = match &self.jury.interactor {
                Some(interactor) => self.run_interactive(&pass_checker, interactor, options)?,
                None => self.run_batch(&pass_checker, options)?,
            };
            let Some(Pass { mut test_run, next, output }) = pass else { return Ok((None, None)) };
            // A test's usage is the most that any of its passes used.
            if let Some(earlier) = &earlier {
                test_run.cpu = test_run.cpu.max(earlier.cpu);
                test_run.wall = test_run.wall.max(earlier.wall);
                test_run.memory = test_run.memory.max(earlier.memory);
            }
            if next.is_none() {
                return Ok((Some(test_run), output));
            }
            carried = next;
            earlier = Some(test_run);
        }
        let passes = self.problem.limits.passes;
        Err(Error::judge(format!("the checker asked for another pass after {passes}, which is the limit")))
    }

    /// How the first pass ends, with all of its stderr.
    pub fn observe(&self, case: &TestCase) -> Result<Outcome> {
        let pass_checker = PassChecker::new(self.judge, self.problem, self.jury, case, None);
        let command = self.command(&pass_checker, self.output_limit(case))?;
        match &self.jury.interactor {
            None => Ok(self.collect(&command, RunOptions::default())?.0),
            Some(interactor) => Ok(pass_checker
                .run_interactive(interactor, &command, RunOptions::default())?
                .0
                .exchange
                .program),
        }
    }

    /// What the program makes of an input, with no verdict on it, and the CPU time that took. The
    /// inner error completes "it …".
    pub fn answer(&self, case: &TestCase, options: RunOptions) -> Result<Result<(Output, Duration), String>> {
        let (pass_checker, limit) = (
            PassChecker::new(self.judge, self.problem, self.jury, case, None),
            self.problem.limits.jury().output,
        );
        let command = self.command(&pass_checker, limit)?;
        let (outcome, output) = match &self.jury.interactor {
            None => self.collect(&command, options)?,
            Some(interactor) => {
                let (run, result) = pass_checker.run_interactive(interactor, &command, options)?;
                match result {
                    Some(result)
                        if result.verdict != Verdict::Accepted && run.exchange.program.succeeded() =>
                    {
                        return Ok(Err(format!("was rejected by the interactor: {}", result.message)));
                    }
                    _ => {}
                }
                let written =
                    run.interactor_workdir.read(OUTPUT, limit).or_judge("read the interactor's output")?;
                (run.exchange.program.clone(), Some(written.unwrap_or_default()))
            }
        };
        Ok(match output {
            _ if !outcome.succeeded() => {
                Err(format!("{}\n{}", outcome.end, self.stderr_of(&outcome)).trim_end().into())
            }
            None => Err(self.missing_output()),
            Some(output) => Ok((output, outcome.cpu)),
        })
    }

    /// Only where the answer's length says how long a right output is does the limit follow from it.
    fn output_limit(&self, case: &TestCase) -> u64 {
        let stated = self.problem.limits.output;
        if self.jury.interactor.is_some() {
            return stated
                .filter(|_| self.problem.format == Format::Grade)
                .unwrap_or(self.problem.limits.jury().output);
        }
        let is_free_form = !self.jury.checkers.is_empty() || case.test.comparison.has_tolerance();
        stated.unwrap_or(2 * case.answer().size() + if is_free_form { 64 * MB } else { MB })
    }

    fn command(&self, pass_checker: &PassChecker, output: u64) -> Result<Command> {
        let (problem, limits) = (self.problem, &self.limits);
        let scratch = SCRATCH + if problem.output_file.is_some() { output } else { 0 };
        let limits = ResourceLimits {
            cpu: limits.cutoff,
            wall: limits.wall(),
            memory: limits.memory,
            output,
            scratch,
        };
        let mut command = self.program.command(Role::Submission, &pass_checker.case.test.args, limits)?;
        command.files.extend(pass_checker.case.files());
        match &problem.input_file {
            _ if self.jury.interactor.is_some() => {}
            Some(name) => command.files.push((name.clone(), pass_checker.input.clone())),
            None => command.stdin = pass_checker.input.clone(),
        }
        Ok(command)
    }

    /// The output is missing if the program did not write the file that the problem names.
    fn collect(&self, command: &Command, options: RunOptions) -> Result<(Outcome, Option<Output>)> {
        let finished = self.judge.sandbox.run(command, options)?;
        let Some(name) = &self.problem.output_file else {
            return Ok((finished.outcome, Some(finished.stdout)));
        };
        let (limit, mut outcome) = (command.limits.output, finished.outcome.clone());
        let output = finished.workdir.read(name, limit + 1).or_judge("keep the program's output")?;
        if output.as_ref().is_some_and(|output| output.content.size() > limit)
            && outcome.end != End::Cancelled
        {
            outcome.end = End::Exceeded(Limit::Output);
        }
        Ok((outcome, output))
    }

    fn missing_output(&self) -> String {
        format!("did not write the file {}", self.problem.output_file.as_deref().unwrap_or_default())
    }

    fn run_batch(&self, pass_checker: &PassChecker, options: RunOptions) -> Result<Option<Pass>> {
        let (outcome, output) =
            self.collect(&self.command(pass_checker, self.output_limit(pass_checker.case))?, options)?;
        if outcome.end == End::Cancelled {
            return Ok(None);
        }
        let (mut difference_at, mut next) = (None, None);
        let test_run = match (self.failure(&outcome), &output) {
            (Some(failure), _) => failure,
            (None, None) => {
                TestRun::new(Verdict::WrongAnswer, &format!("The program {}.", self.missing_output()))
            }
            (None, Some(output)) => {
                let checked = pass_checker.check(&output.content)?;
                (difference_at, next) = (checked.difference_at, checked.next);
                TestRun::from_check(&checked.result)
            }
        };
        let mut test_run = self.with_usage(test_run, &outcome, &pass_checker.input)?;
        if let Some(evidence) = &mut test_run.evidence {
            let around = |content: &Content, side: usize| {
                Excerpt::around(content, difference_at.map(|at: [u64; 2]| at[side]))
                    .or_judge("read the output")
            };
            evidence.expected = Some(around(pass_checker.case.answer(), 0)?);
            evidence.got = output.as_ref().map(|output| around(&output.content, 1)).transpose()?;
        }
        Ok(Some(Pass { test_run, next, output }))
    }

    fn run_interactive(
        &self,
        pass_checker: &PassChecker,
        interactor: &Checker,
        options: RunOptions,
    ) -> Result<Option<Pass>> {
        let command = self.command(pass_checker, self.output_limit(pass_checker.case))?;
        let (run, result) = pass_checker.run_interactive(interactor, &command, options)?;
        let mut result = match result {
            Some(result) => result,
            None if (options.cancelled)() || run.exchange.program.succeeded() => return Ok(None),
            // The interactor was cancelled because the program had failed, and that failure decides.
            None => CheckResult::new(Verdict::Accepted, ""),
        };
        let mut next = pass_checker.next_pass(interactor, &result, &run.interactor_workdir)?;
        // A rejected program often hangs or crashes afterwards, which must not hide the rejection.
        let test_run = if result.verdict != Verdict::Accepted && run.exchange.interactor_ended_first {
            TestRun::from_check(&result)
        } else if run.exchange.program.end == End::Cancelled && (options.cancelled)() {
            return Ok(None);
        } else if let Some(failure) = self.failure(&run.exchange.program) {
            next = None;
            failure
        } else {
            let needs_checker = interactor.protocol == Protocol::Testlib && !self.jury.checkers.is_empty();
            if needs_checker && result.verdict == Verdict::Accepted {
                let written =
                    run.interactor_workdir.read(OUTPUT, u64::MAX).or_judge("read the interactor's output")?;
                let checked = pass_checker.check(&written.unwrap_or_default().content)?;
                (result, next) = (result.and(checked.result), checked.next);
            }
            TestRun::from_check(&result)
        };
        let mut test_run = self.with_usage(test_run, &run.exchange.program, &pass_checker.input)?;
        test_run
            .evidence
            .iter_mut()
            .for_each(|evidence| evidence.transcript = Some(run.exchange.transcript.clone()));
        Ok(Some(Pass { test_run, next, output: None }))
    }

    fn with_usage(&self, test_run: TestRun, outcome: &Outcome, input: &Content) -> Result<TestRun> {
        let mut test_run =
            TestRun { cpu: outcome.cpu, wall: outcome.wall, memory: outcome.memory, ..test_run };
        if test_run.verdict != Verdict::Accepted || test_run.credit.is_some() {
            let input = Excerpt::start(input, INPUT_LINES).or_judge("read the input")?;
            test_run.evidence = Some(Box::new(Evidence {
                input,
                stderr: self.stderr_of(outcome),
                read_input: outcome.read_input,
                ..Evidence::default()
            }));
        }
        Ok(test_run)
    }
}
