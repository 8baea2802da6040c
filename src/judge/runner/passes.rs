//! Takes one test through all its passes, and keeps the evidence of the last pass.

use super::checking::{NextPassFiles, PassChecker};
use super::variants::Variant;
use super::{STDERR_BYTES, STDERR_LINES, TestRunner};
use crate::check::{Excerpt, Verdict};
use crate::error::{Context, Error, Result};
use crate::files::Content;
use crate::judge::case::TestCase;
use crate::judge::options::WHOLE_BYTES;
use crate::judge::test_run::{Evidence, TestRun};
use crate::problem::TestKind;
use crate::program::{CrashReason, shell_line};
use crate::sandbox::{Command, End, Outcome, Output, Role, RunOptions, Transcript};
use crate::text::messages::{Message, message};
use crate::text::tail;
use crate::text::units::MB;
use std::time::Duration;

const SCRATCH: u64 = 16 * MB;
/// A test's shell command may compile the program.
const SCRATCH_OF_COMMAND: u64 = 256 * MB;
const INPUT_LINES: usize = 12;
const OUTPUT_LINES: usize = 6;

/// One run of the program.
pub struct Execution {
    pub outcome: Outcome,
    /// The output, or else why there is none, in words that complete "the program …".
    pub output: Result<Output, Message>,
    /// The end of what the program printed beside its output, which does not count.
    pub printed: String,
}

/// The verdict on one run, and what it rests on.
pub struct Decision {
    pub test_run: TestRun,
    pub outcome: Outcome,
    /// The answer and the output as they were compared.
    pub answer: Option<Content>,
    pub output: Option<Output>,
    /// The offsets in `answer` and in `output` of their first difference.
    pub difference_at: Option<[u64; 2]>,
    pub printed: String,
    pub transcript: Option<Transcript>,
    /// The files for the next pass, if the jury asked for another.
    pub next: Option<NextPassFiles>,
}

impl Decision {
    pub fn new(test_run: TestRun, outcome: Outcome) -> Decision {
        let (answer, output, difference_at, printed, transcript, next) = Default::default();
        Decision { test_run, outcome, answer, output, difference_at, printed, transcript, next }
    }
}

impl TestRunner<'_> {
    /// As `run`, but also gives the output of the last pass. Both are `None` if the run was cancelled.
    pub fn run_keeping_output(
        &self,
        case: &TestCase,
        options: RunOptions,
    ) -> Result<(Option<TestRun>, Option<Output>)> {
        let Some(mut best) = self.run_passes(case, Variant::AS_WRITTEN, options)? else {
            return Ok((None, None));
        };
        for variant in self.other_variants(case, &best.test_run) {
            let Some(other) = self.run_passes(case, variant, options)? else { return Ok((None, None)) };
            match other.test_run.verdict {
                Verdict::Accepted => return Ok((Some(other.test_run), other.output)),
                // This run only just missed the limit. Reporting it makes the scheduler try the test again
                // alone.
                Verdict::TimeLimit if !other.test_run.was_stopped => best = other,
                _ => {}
            }
        }
        Ok((Some(best.test_run), best.output))
    }

    fn run_passes(&self, case: &TestCase, variant: Variant, options: RunOptions) -> Result<Option<Decision>> {
        let (mut earlier, passes) = (None::<(TestRun, NextPassFiles)>, self.spec.limits.passes);
        for _ in 0..passes {
            let mut pass = self.first_pass(case, variant);
            if let Some((_, carried)) = &earlier {
                pass = pass.continuing(carried);
            }
            let Some(decision) = self.kind.decide(self, &pass, options)? else { return Ok(None) };
            let mut decision = self.with_evidence(decision, &pass)?;
            // A test's usage is the most that any of its passes used.
            if let Some((earlier, _)) = &earlier {
                let TestRun { cpu, wall, memory, .. } = &mut decision.test_run;
                (*cpu, *wall, *memory) =
                    (earlier.cpu.max(*cpu), earlier.wall.max(*wall), earlier.memory.max(*memory));
            }
            match decision.next.take() {
                Some(next) => earlier = Some((decision.test_run, next)),
                None => return Ok(Some(decision)),
            }
        }
        Err(Error::judge(format!("the checker asked for another pass after {passes}, which is the limit")))
    }

    pub fn first_pass<'p>(&'p self, case: &'p TestCase, variant: Variant) -> PassChecker<'p> {
        let mut pass = PassChecker::new(self.judge, self.spec, self.kind, self.jury, case);
        pass.variant = variant;
        pass
    }

    /// How the first pass ends, with all of its stderr. If the program fails only because the input lacks an
    /// optional last line break, the run with that line break is given instead.
    pub fn observe(&self, case: &TestCase) -> Result<Outcome> {
        let observe = |variant| {
            let pass = self.first_pass(case, variant);
            Result::Ok(self.kind.execute(self, &pass, &self.command(&pass)?, RunOptions::default())?.outcome)
        };
        let as_written = observe(Variant::AS_WRITTEN)?;
        if as_written.succeeded() || !case.test.newline_is_optional {
            return Ok(as_written);
        }
        Ok(Some(observe(Variant::WITH_NEWLINE)?).filter(Outcome::succeeded).unwrap_or(as_written))
    }

    /// Whether a run that used up the memory did so with its stack. Such a program crashes early when it is
    /// run again with a small stack.
    pub fn overflows_small_stack(&self, case: &TestCase) -> Result<bool> {
        let pass = self.first_pass(case, Variant::AS_WRITTEN);
        let command = Command { stack: Some(self.limits.memory / 4), ..self.command(&pass)? };
        let outcome = self.kind.execute(self, &pass, &command, RunOptions::default())?.outcome;
        let reason = self.program.language().crash_reason(&outcome);
        Ok(matches!(reason, CrashReason::Segfault | CrashReason::StackOverflow))
    }

    /// The program's output for an input, unjudged, and the CPU time that it took. The inner error says how
    /// the program failed, in words that complete "the program …".
    pub fn answer(&self, case: &TestCase, options: RunOptions) -> Result<Result<(Output, Duration), String>> {
        self.answer_in(case, Variant::WITH_NEWLINE, options)
    }

    pub fn answer_in(
        &self,
        case: &TestCase,
        variant: Variant,
        options: RunOptions,
    ) -> Result<Result<(Output, Duration), String>> {
        let pass = self.first_pass(case, variant);
        let command = self.command_with(&pass, self.spec.limits.jury().output)?;
        let Execution { outcome, output, .. } = self.kind.execute(self, &pass, &command, options)?;
        Ok(match output {
            _ if outcome.end != End::Exited(case.test.expected_status()) => {
                Err(format!("{}\n{}", outcome.end, self.stderr_of(&outcome)).trim_end().into())
            }
            Err(why) => Err(why.to_string()),
            Ok(output) => Ok((output, outcome.cpu)),
        })
    }

    /// The output limit that the problem states, or else twice the answer's size and a margin. The margin is
    /// wide where a right output may be much longer than the answer.
    pub fn limit_beside_answer(&self, case: &TestCase, is_free_form: bool) -> u64 {
        let is_free_form = is_free_form
            || case.test.kind == TestKind::Unanswered
            || case.test.needs_no_answer
            || !self.jury.checkers.is_empty()
            || case.test.comparison.has_tolerance();
        self.spec.limits.output.unwrap_or(2 * case.answer().size() + if is_free_form { 64 * MB } else { MB })
    }

    pub fn command(&self, pass: &PassChecker) -> Result<Command> {
        self.command_with(pass, self.kind.output_limit(self, pass.case))
    }

    fn command_with(&self, pass: &PassChecker, output_limit: u64) -> Result<Command> {
        let test = &pass.case.test;
        let mut command = match &test.run {
            Some(line) => {
                let limits = self.limits.resources(output_limit, SCRATCH_OF_COMMAND);
                self.judge.builder.command_among_files(&self.program, line, &test.args, limits)?
            }
            None => self.program.command(
                Role::Submission,
                &test.args,
                self.limits.resources(output_limit, SCRATCH),
            )?,
        };
        command.files.retain(|_| pass.variant.has_data_files || test.run.is_some());
        command.files.extend(pass.case.files());
        if self.evidence.is_whole {
            command.stderr_bytes = WHOLE_BYTES;
        }
        self.kind.give_input(&mut command, pass).map(|()| command)
    }

    /// Runs the program, and judges it by how it ended and by its output.
    pub fn decide_by_output(&self, pass: &PassChecker, options: RunOptions) -> Result<Option<Decision>> {
        let (test, command) = (&pass.case.test, self.command(pass)?);
        let Execution { outcome, mut output, printed } = self.kind.execute(self, pass, &command, options)?;
        if outcome.end == End::Cancelled {
            return Ok(None);
        }
        if let Some(line) = &test.run {
            let printed = output.as_ref().map(Output::start).unwrap_or_default();
            let said = printed + &outcome.stderr;
            shell_line::ensure_commands_were_found(line, &command, &said)?;
            shell_line::ensure_tier_was_no_obstacle(self.judge.sandbox.tier, &said)?;
        }
        let has_answer = test.kind != TestKind::Unanswered && !test.needs_no_answer;
        let answer = has_answer.then(|| pass.case.answer().clone());
        let broken_rule = match &output {
            Ok(output) if !test.text_rules.is_empty() => {
                let bytes = output.content.read(u64::MAX).or_judge("read the output")?;
                test.text_rules.broken_by(&String::from_utf8_lossy(&bytes))
            }
            _ => None,
        };
        let (mut difference_at, mut next) = (None, None);
        let test_run = match (
            TestRun::of_ending(&outcome, test, self.program.language(), self.limits.time),
            &mut output,
        ) {
            (Some(failure), _) => failure,
            (None, Err(why)) => TestRun::ended(Verdict::WrongAnswer, why.clone()),
            (None, Ok(_)) if let Some(rule) = broken_rule => TestRun::saying(Verdict::WrongAnswer, rule),
            (None, Ok(_)) if test.needs_no_answer => TestRun::new(Verdict::Accepted, ""),
            (None, Ok(_)) if answer.is_none() => TestRun::new(Verdict::Skipped, ""),
            (None, Ok(output)) => {
                output.content = pass.case.read_like_answer(&output.content)?;
                let checked = pass.check(&output.content)?;
                (difference_at, next) = (checked.difference_at, checked.next);
                match checked.result.verdict {
                    Verdict::Skipped => TestRun::saying(Verdict::Skipped, message!("may-be-right")),
                    _ => TestRun::from_check(&checked.result),
                }
            }
        };
        Ok(Some(Decision {
            answer,
            output: output.ok(),
            difference_at,
            printed,
            next,
            ..Decision::new(test_run, outcome)
        }))
    }

    fn with_evidence(&self, mut decision: Decision, pass: &PassChecker) -> Result<Decision> {
        decision.test_run = self.with_usage(decision.test_run, &decision.outcome, &pass.input)?;
        let lines = if decision.test_run.verdict.is_failure() { OUTPUT_LINES } else { INPUT_LINES };
        let Some(evidence) = &mut decision.test_run.evidence else { return Ok(decision) };
        let excerpt = |content: &Content, side: usize| {
            let excerpt = match decision.difference_at.map(|offsets| offsets[side]) {
                offset if self.evidence.is_whole => Excerpt::whole(content, offset, WHOLE_BYTES),
                None => Excerpt::start(content, lines),
                offset => Excerpt::around(content, offset),
            };
            excerpt.or_judge("read the output")
        };
        evidence.command = pass.case.test.shown_command();
        evidence.expected = decision.answer.as_ref().map(|answer| excerpt(answer, 0)).transpose()?;
        evidence.got = decision.output.as_ref().map(|output| excerpt(&output.content, 1)).transpose()?;
        (evidence.printed, evidence.transcript) = (decision.printed.clone(), decision.transcript.take());
        self.kind.describe(&mut decision, pass.case).map(|()| decision)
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
            let is_cut =
                tail(&outcome.stderr, STDERR_LINES, STDERR_BYTES).len() < outcome.stderr.trim_end().len();
            test_run.evidence = Some(Box::new(Evidence {
                input: input.or_judge("read the input")?,
                stderr: self.stderr_of(outcome),
                stderr_is_cut: is_cut && !self.evidence.is_whole,
                read_input: outcome.read_input,
                ..Evidence::default()
            }));
        }
        Ok(test_run)
    }
}
