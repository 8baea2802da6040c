//! A test that gives the program an input and checks its output, through every pass.

use super::checking::{NextPassFiles, PassChecker};
use super::function;
use super::{TestRunner, Variant};
use crate::check::{CheckResult, Excerpt, OUTPUT, Protocol, Verdict};
use crate::error::{Context, Error, Result};
use crate::files::Content;
use crate::judge::case::TestCase;
use crate::judge::jury::Checker;
use crate::judge::options::WHOLE_BYTES;
use crate::judge::test_run::{Evidence, TestRun};
use crate::problem::{Format, TestKind};
use crate::sandbox::{Command, End, Limit, Outcome, Output, Role, RunOptions};
use crate::text::messages::{Message, message};
use crate::text::tail;
use crate::text::units::MB;
use std::time::Duration;

const SCRATCH: u64 = 16 * MB;
const INPUT_LINES: usize = 12;
const OUTPUT_LINES: usize = 6;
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
        let mut best = self.run_passes(case, Variant::AS_WRITTEN, options)?;
        for variant in best.0.as_ref().map(|first| self.other_variants(case, first)).unwrap_or_default() {
            match self.run_passes(case, variant, options)? {
                (None, _) => return Ok((None, None)),
                (Some(run), output) if run.verdict == Verdict::Accepted => return Ok((Some(run), output)),
                // A run that only just missed the limit is tried again alone.
                (Some(run), output) if run.verdict == Verdict::TimeLimit && !run.was_stopped => {
                    best = (Some(run), output)
                }
                _ => {}
            }
        }
        Ok(best)
    }

    fn run_passes(
        &self,
        case: &TestCase,
        variant: Variant,
        options: RunOptions,
    ) -> Result<(Option<TestRun>, Option<Output>)> {
        let (mut carried, mut earlier) = (None::<NextPassFiles>, None::<TestRun>);
        for _ in 0..self.problem.limits.passes {
            let mut pass_checker =
                PassChecker::new(self.judge, self.problem, self.jury, case, carried.as_ref());
            pass_checker.variant = variant;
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

    /// How the first pass ends, with all of its stderr. A run that fails only for want of an optional line break is passed over.
    pub fn observe(&self, case: &TestCase) -> Result<Outcome> {
        let as_written = self.observe_in(case, Variant::AS_WRITTEN)?;
        if as_written.succeeded() || !case.test.newline_is_optional {
            return Ok(as_written);
        }
        Ok(Some(self.observe_in(case, Variant::WITH_NEWLINE)?)
            .filter(Outcome::succeeded)
            .unwrap_or(as_written))
    }

    fn observe_in(&self, case: &TestCase, variant: Variant) -> Result<Outcome> {
        let mut pass_checker = PassChecker::new(self.judge, self.problem, self.jury, case, None);
        pass_checker.variant = variant;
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

    /// Whether a run that used up the memory did so with its stack: with a small stack, it then crashes early.
    pub fn overflows_small_stack(&self, case: &TestCase) -> Result<bool> {
        let pass_checker = PassChecker::new(self.judge, self.problem, self.jury, case, None);
        let command = Command {
            stack: Some(self.limits.memory / 4),
            ..self.command(&pass_checker, self.output_limit(case))?
        };
        let (outcome, _) = self.collect(&command, RunOptions::default())?;
        let reason = self.program.language().crash_reason(&outcome);
        Ok(["Segfault", "StackOverflow"].contains(&&*reason))
    }

    /// What the program makes of an input, with no verdict on it, and the CPU time that took. The
    /// inner error completes "it …".
    pub fn answer(&self, case: &TestCase, options: RunOptions) -> Result<Result<(Output, Duration), String>> {
        self.answer_in(case, Variant::WITH_NEWLINE, options)
    }

    pub fn answer_in(
        &self,
        case: &TestCase,
        variant: Variant,
        options: RunOptions,
    ) -> Result<Result<(Output, Duration), String>> {
        let mut pass_checker = PassChecker::new(self.judge, self.problem, self.jury, case, None);
        pass_checker.variant = variant;
        let limit = self.problem.limits.jury().output;
        let command = self.command(&pass_checker, limit)?;
        let (outcome, output) = match &self.jury.interactor {
            None => match self.collect(&command, options)? {
                (outcome, Some(output)) if self.problem.function.is_some() => {
                    (outcome, function::split(&output.content)?.result.map(Output::from))
                }
                collected => collected,
            },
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
            None => Err(self.missing_output().to_string()),
            Some(output) => Ok((output, outcome.cpu)),
        })
    }

    /// Only where the answer's length says how long a right output is does the limit follow from it.
    pub(super) fn output_limit(&self, case: &TestCase) -> u64 {
        let stated = self.problem.limits.output;
        if self.jury.interactor.is_some() {
            return stated
                .filter(|_| self.problem.format == Format::Grade)
                .unwrap_or(self.problem.limits.jury().output);
        }
        let is_free_form = case.test.kind == TestKind::Unanswered
            || !self.jury.checkers.is_empty()
            || case.test.comparison.has_tolerance()
            || self.problem.function.is_some();
        stated.unwrap_or(2 * case.answer().size() + if is_free_form { 64 * MB } else { MB })
    }

    pub(super) fn command(&self, pass_checker: &PassChecker, output: u64) -> Result<Command> {
        let problem = self.problem;
        let scratch = SCRATCH + if problem.output_file.is_some() { output } else { 0 };
        let limits = self.limits.resources(output, scratch);
        let mut command = self.program.command(Role::Submission, &pass_checker.case.test.args, limits)?;
        // An output file that the author left there is not this run's.
        command.files.retain(|(name, _)| {
            pass_checker.variant.has_data_files && Some(name) != problem.output_file.as_ref()
        });
        command.files.extend(pass_checker.case.files());
        if self.evidence.is_whole {
            command.stderr_bytes = WHOLE_BYTES;
        }
        match (&problem.input_file, &problem.function) {
            _ if self.jury.interactor.is_some() => {}
            (Some(name), _) => command.files.push((name.clone(), pass_checker.programs_input()?)),
            (_, Some(signature)) => command.stdin = function::driver_input(signature, &pass_checker.input)?,
            _ => command.stdin = pass_checker.programs_input()?,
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

    fn missing_output(&self) -> Message {
        match &self.problem.output_file {
            Some(name) => message!("ending-no-file", file = name),
            None => message!("ending-no-return"),
        }
    }

    fn run_batch(&self, pass_checker: &PassChecker, options: RunOptions) -> Result<Option<Pass>> {
        let (outcome, mut output) =
            self.collect(&self.command(pass_checker, self.output_limit(pass_checker.case))?, options)?;
        if outcome.end == End::Cancelled {
            return Ok(None);
        }
        let returned = output
            .take_if(|_| self.problem.function.is_some())
            .map(|it| function::split(&it.content))
            .transpose()?;
        output = output.or_else(|| Some(returned.as_ref()?.result.clone()?.into()));
        let (mut difference_at, mut next, mut answer) = (None, None, pass_checker.case.answer().clone());
        let is_answered = pass_checker.case.test.kind != TestKind::Unanswered;
        let test_run =
            match (TestRun::of_failure(&outcome, self.program.language(), self.limits.time), &mut output) {
                (Some(failure), Some(output))
                    if self.only_waits_for_more(&failure, pass_checker, &output.content, options)? =>
                {
                    TestRun { doubt: Some(message!("doubt-waits-for-more")), ..failure }
                }
                (Some(failure), _) => failure,
                (None, None) => TestRun::ended(Verdict::WrongAnswer, self.missing_output()),
                (None, Some(_)) if !is_answered => TestRun::new(Verdict::Skipped, ""),
                (None, Some(output)) => {
                    output.content = pass_checker.case.read_like_answer(&output.content)?;
                    let (mut checked, mut doubt) = (pass_checker.check(&output.content)?, None);
                    if let Some(prompts) =
                        self.problem.prompts.as_ref().filter(|_| checked.result.verdict != Verdict::Accepted)
                    {
                        let bare =
                            self.check_without_prompts(prompts, pass_checker, &output.content, options)?;
                        if (options.cancelled)() {
                            return Ok(None);
                        }
                        doubt = bare.is_in_doubt.then(|| message!("doubt-prompt"));
                        (checked, answer, *output) = (bare.checked, bare.answer, bare.output.into());
                    }
                    (difference_at, next) = (checked.difference_at, checked.next);
                    TestRun { doubt, ..TestRun::from_check(&checked.result) }
                }
            };
        let mut test_run = self.with_usage(test_run, &outcome, &pass_checker.input)?;
        let is_failure = test_run.verdict.is_failure();
        if let Some(evidence) = &mut test_run.evidence {
            let around = |content: &Content, side: usize| {
                let offset = difference_at.map(|offsets: [u64; 2]| offsets[side]);
                match self.evidence.is_whole {
                    true => Excerpt::whole(content, offset, WHOLE_BYTES),
                    false if offset.is_none() => {
                        Excerpt::start(content, if is_failure { OUTPUT_LINES } else { INPUT_LINES })
                    }
                    false => Excerpt::around(content, offset),
                }
                .or_judge("read the output")
            };
            evidence.expected = is_answered.then(|| around(&answer, 0)).transpose()?;
            evidence.got = output.as_ref().map(|output| around(&output.content, 1)).transpose()?;
        }
        if let (Some(signature), Some(returned)) = (&self.problem.function, &returned) {
            function::describe(&mut test_run, signature, pass_checker.case, returned)?;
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
        } else if let Some(failure) =
            TestRun::of_failure(&run.exchange.program, self.program.language(), self.limits.time)
        {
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

    pub(in crate::judge) fn with_usage(
        &self,
        test_run: TestRun,
        outcome: &Outcome,
        input: &Content,
    ) -> Result<TestRun> {
        let mut test_run =
            TestRun { cpu: outcome.cpu, wall: outcome.wall, memory: outcome.memory, ..test_run };
        if test_run.verdict != Verdict::Accepted || test_run.credit.is_some() || self.evidence.of_passes {
            let input = match self.evidence.is_whole {
                true => Excerpt::whole(input, None, WHOLE_BYTES),
                false => Excerpt::start(input, INPUT_LINES),
            };
            let input = input.or_judge("read the input")?;
            test_run.evidence = Some(Box::new(Evidence {
                input,
                stderr: self.stderr_of(outcome),
                stderr_is_cut: !self.evidence.is_whole
                    && tail(&outcome.stderr, super::STDERR_LINES, super::STDERR_BYTES).len()
                        < outcome.stderr.trim_end().len(),
                read_input: outcome.read_input,
                ..Evidence::default()
            }));
        }
        Ok(test_run)
    }
}
