//! Judges an output without its prompts. If the output is wrong as it stands, the program is run again with
//! its input typed word by word, which shows what it prints before each read.

use super::KindOfProblem;
use crate::check::{Prompts, TypedOutput, Verdict};
use crate::error::{Context, Result};
use crate::files::Content;
use crate::judge::case::TestCase;
use crate::judge::runner::{CheckedPass, Decision, PassChecker, Passes, TestRunner, Variant};
use crate::judge::test_run::TestRun;
use crate::program::CrashReason;
use crate::sandbox::{End, Limit, RunOptions};
use crate::text::messages::message;
use std::time::Duration;

/// The extra time that a program gets for each typed byte of input, which may cost it a read and a write.
const TYPING_TIME: Duration = Duration::from_micros(100);

/// How much of the start of an endless output is searched for the answer.
const FIRST_ROUND_BYTES: u64 = 8 << 10;
const FIRST_ROUND_LINES: usize = 100;

/// An answer and an output with their prompts removed, and the result of comparing them.
struct Unprompted {
    pub answer: Content,
    pub output: Content,
    pub checked: CheckedPass,
    /// The output would pass if more of its text were taken for prompts. `answer` and `output` then keep
    /// their prompts.
    pub is_in_doubt: bool,
}

impl KindOfProblem for Prompts {}

impl Passes for Prompts {
    fn decide(
        &self,
        runner: &TestRunner,
        pass: &PassChecker,
        options: RunOptions,
    ) -> Result<Option<Decision>> {
        let Some(mut decision) = runner.decide_by_output(pass, options)? else { return Ok(None) };
        let Some(output) = decision.output.as_ref().map(|output| &output.content) else {
            return Ok(Some(decision));
        };
        match decision.test_run.verdict {
            Verdict::Accepted | Verdict::Skipped => {}
            // The exit status or a rule has failed the test, and no comparison with the answer.
            Verdict::WrongAnswer if pass.case.test.is_of_a_command() && decision.difference_at.is_none() => {}
            Verdict::WrongAnswer | Verdict::PresentationError => {
                let bare = runner.check_without_prompts(self, pass, output, options)?;
                if (options.cancelled)() {
                    return Ok(None);
                }
                let doubt = bare.is_in_doubt.then(|| message!("doubt-prompt"));
                decision.test_run = TestRun { doubt, ..TestRun::from_check(&bare.checked.result) };
                (decision.answer, decision.output) = (Some(bare.answer), Some(bare.output.into()));
                (decision.difference_at, decision.next) = (bare.checked.difference_at, bare.checked.next);
            }
            _ if runner.only_waits_for_more(self, &decision.test_run, pass, output, options)? => {
                decision.test_run.doubt = Some(message!("doubt-waits-for-more"));
            }
            _ => {}
        }
        Ok(Some(decision))
    }
}

impl TestRunner<'_> {
    /// What the program prints before each read when its input is typed, or `None` if it fails other than by
    /// running out of input. Its time has been judged already, so the limits here only end a hang.
    pub fn typed_output(
        &self,
        case: &TestCase,
        variant: Variant,
        options: RunOptions,
    ) -> Result<Option<TypedOutput>> {
        let mut command = self.command(&self.first_pass(case, variant))?;
        command.env.push(("PYTHONUNBUFFERED".into(), "1".into()));
        let extra = self.limits.time
            + TYPING_TIME.saturating_mul(command.stdin.size().try_into().unwrap_or(u32::MAX));
        (command.limits.cpu, command.limits.wall) = (command.limits.cpu + extra, command.limits.wall + extra);
        let run =
            |options| self.judge.sandbox.run_typed(&command, self.program.language().buffers_pipes, options);
        let mut typed = run(options)?;
        if matches!(typed.outcome.end, End::Exceeded(Limit::Cpu | Limit::Wall)) && !options.alone {
            typed = run(RunOptions { alone: true, ..options })?;
        }
        let mut before_reads =
            Vec::from_iter(typed.pieces.iter().map(|piece| String::from_utf8_lossy(piece).into_owned()));
        let reason = self.program.language().crash_reason(&typed.outcome);
        let has_ended_well = typed.outcome.end == End::Exited(case.test.expected_status());
        let rest = before_reads.pop().filter(|_| has_ended_well || reason.is_end_of_input());
        Ok(rest.map(|rest| TypedOutput { before_reads, rest, may_be_late: self.program.holds_output }))
    }

    /// Whether a program gave the right answer, and then crashed or asked "Again?" for ever at the end of its
    /// input.
    fn only_waits_for_more(
        &self,
        prompts: &Prompts,
        failure: &TestRun,
        first: &PassChecker,
        output: &Content,
        options: RunOptions,
    ) -> Result<bool> {
        if failure.verdict == Verdict::OutputLimit {
            let start_of = |content| text_of(content, FIRST_ROUND_BYTES);
            let ([answer, _], printed) =
                (prompts.taken_out_of(&start_of(first.case.answer())?), start_of(output)?);
            let mut rounds = printed.match_indices('\n').take(FIRST_ROUND_LINES).map(|(end, _)| {
                TypedOutput { before_reads: Vec::new(), rest: printed[..=end].into(), may_be_late: true }
            });
            return Ok(rounds.any(|round| prompts.could_leave(&answer, &round, &first.case.test.comparison)));
        } else if !failure.reason.as_ref().is_some_and(CrashReason::is_end_of_input) {
            return Ok(false);
        }
        let bare = self.check_without_prompts(prompts, first, output, options)?;
        Ok(bare.is_in_doubt || bare.checked.result.verdict == Verdict::Accepted)
    }

    fn check_without_prompts(
        &self,
        prompts: &Prompts,
        first: &PassChecker,
        output: &Content,
        options: RunOptions,
    ) -> Result<Unprompted> {
        let (case, printed) = (first.case, text_of(output, u64::MAX)?);
        let whole_answer = text_of(case.answer(), u64::MAX)?;
        let answers = prompts.taken_out_of(&whole_answer);
        let plain = self.best_of(case, &answers, &prompts.taken_out_of(&printed))?;
        if plain.checked.result.verdict == Verdict::Accepted {
            return Ok(plain);
        }
        let (typed, mut best) = match self.typed_output(case, first.variant, options)? {
            Some(typed) => {
                let is_wording_free = case.test.comparison.focus.is_some() || !self.jury.checkers.is_empty();
                let best = self.best_of(case, &answers, &prompts.readings(&typed, is_wording_free))?;
                (typed, best)
            }
            None => (TypedOutput { before_reads: Vec::new(), rest: printed, may_be_late: true }, plain),
        };
        let [barest, _] = prompts.with_doubtful_taken_out_of(&whole_answer);
        let could_leave = |answer: &String| prompts.could_leave(answer, &typed, &case.test.comparison);
        if best.checked.result.verdict == Verdict::WrongAnswer
            && [&answers[0], &barest].into_iter().any(could_leave)
        {
            (best.answer, best.output, best.is_in_doubt) = (case.answer().clone(), output.clone(), true);
            best.checked.difference_at = None;
        }
        Ok(best)
    }

    /// Compares each output with each answer. Gives the first pair that passes, or else the first pair that
    /// is wrong only in its spacing, or else the first pair.
    fn best_of(&self, case: &TestCase, answers: &[String; 2], outputs: &[String]) -> Result<Unprompted> {
        let check = |answer: &String, output: &String| {
            let [answer, output] = [answer, output].map(|text| Content::from(text.clone().into_bytes()));
            let bare = TestCase::new(case.test.clone(), case.input().clone(), answer.clone());
            let checked = self.first_pass(&bare, Variant::AS_WRITTEN).check(&output)?;
            Result::Ok(Unprompted { answer, output, checked, is_in_doubt: false })
        };
        let rank = |pair: &Unprompted| {
            [Verdict::PresentationError, Verdict::Accepted]
                .iter()
                .position(|verdict| *verdict == pair.checked.result.verdict)
        };
        let mut pairs = Vec::from_iter(
            outputs.iter().flat_map(|output| answers.iter().rev().map(move |answer| (answer, output))),
        );
        pairs.dedup();
        let mut best = check(pairs[0].0, pairs[0].1)?;
        for (answer, output) in pairs.into_iter().skip(1) {
            if best.checked.result.verdict != Verdict::Accepted {
                best = Some(check(answer, output)?).filter(|other| rank(other) > rank(&best)).unwrap_or(best);
            }
        }
        Ok(best)
    }
}

fn text_of(content: &Content, max_bytes: u64) -> Result<String> {
    Ok(String::from_utf8_lossy(&content.read(max_bytes).or_judge("read an output")?).into_owned())
}
