//! Says whether one input breaks the program.

use super::{Counterexample, text_of};
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::judge::{Case, Contestant, Judge, Task, TestResult};
use crate::prepare::{Reference, Validators};
use crate::problem::{Format, Test};
use crate::sandbox::{Output, Turn};
use crate::store::Content;
use crate::text::{clip, display::indent};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

const MAX_BLANK_LINES: usize = 100;
const KEPT_OUTPUT: u64 = 64 << 10;
/// A program that has not been seen to pass is taken to start within this many microseconds.
const USUAL_START: u64 = 60_000;

pub struct Oracle<'a> {
    pub contestant: Contestant<'a>,
    /// The same program, started in the quickest way. What it gets is only a suspicion.
    screener: Contestant<'a>,
    pub validators: Validators<'a>,
    reference: Reference<'a>,
    /// The least CPU time of a run that passed, in microseconds.
    quickest: AtomicU64,
    /// How many times its usual time a run gets before it is suspected of hanging.
    patience: AtomicU64,
}

pub enum Outcome {
    Invalid,
    Passes,
    /// A `TLE` is only a suspicion until it is confirmed.
    Breaks(Verdict),
}

/// The settings for an input that is none of the problem's tests: those of its loosest group.
pub fn template(task: &Task) -> Test {
    let last = task.problem.tests.last().cloned().unwrap_or_default();
    let validator_args =
        if task.problem.format == Format::Grade { Default::default() } else { last.validator_args.clone() };
    Test {
        name: "input".into(),
        is_sample: true,
        recipe: None,
        validator_args,
        declaration: task.problem.input.clone(),
        ..last
    }
}

/// As `template`, with nothing that a run could print of a secret test.
pub fn public_template(task: &Task) -> Test {
    let sample = task.problem.tests.iter().rfind(|test| test.is_sample).cloned().unwrap_or_default();
    let usual = template(task);
    // Arguments that all tests share, such as a tolerance, say nothing of any one.
    let is_shared = task.problem.tests.len() > 1
        && task.problem.tests.iter().all(|it| it.checker_args == usual.checker_args);
    let checker_args = if is_shared { usual.checker_args.clone() } else { sample.checker_args };
    Test { files: sample.files, args: sample.args, checker_args, ..usual }
}

/// An input of the user's, checked and with the reference's answer. `origin` names it in messages.
pub fn case_for(judge: &Judge, task: &Task, input: &str, origin: &str) -> Result<(Case, Option<String>)> {
    let (validators, test) =
        (Validators::build(judge, &task.problem), Test { name: origin.into(), ..template(task) });
    validators.broken.first().cloned().map_or(Ok(()), Err)?;
    let case_of = |input: &str| Case::new(test.clone(), input.as_bytes().to_vec().into(), Content::empty());
    // Blank lines at the end come from pasting, unless they are empty arrays or strings.
    let mut text = input.trim_end_matches('\n').to_owned() + if input.trim().is_empty() { "" } else { "\n" };
    let (mut objection, mut first_objection) = (validators.objection(&case_of(&text))?, None);
    while let Some(words) = objection {
        let words = first_objection.get_or_insert(words);
        if text.len() > input.len() || text.ends_with(&"\n".repeat(MAX_BLANK_LINES + 1)) {
            let message = format!("{origin} is not a valid input of {}: {words}", task.problem.name);
            return Err(Error::input(message).help("a program need not handle it"));
        }
        text.push('\n');
        objection = validators.objection(&case_of(&text))?;
    }
    let unanswered = case_of(&text);
    let answer = Content::File(Reference::new(judge, task).cached_answer(&unanswered)?);
    let doubt =
        (!validators.can_vouch()).then(|| format!("nothing here can tell whether {origin} is a valid input"));
    Ok((Case::new(test, unanswered.input, answer), doubt))
}

impl<'a> Oracle<'a> {
    pub fn new(contestant: Contestant<'a>) -> Result<Self> {
        let (judge, task) = (contestant.judge, contestant.task);
        let reference = Reference::new(judge, task);
        let (validators, built) =
            rayon::join(|| Validators::build(judge, &task.problem), || reference.contestant().map(drop));
        built.and(validators.broken.first().cloned().map_or(Ok(()), Err))?;
        let program = judge.builder.for_searching(&contestant.program);
        Ok(Oracle {
            screener: Contestant { program, ..contestant.clone() },
            contestant,
            validators,
            reference,
            quickest: AtomicU64::new(u64::MAX),
            patience: AtomicU64::new(1),
        })
    }

    /// Call after a suspicion of hanging has turned out wrong.
    pub fn grow_patient(&self) {
        self.patience.store(self.patience.load(Relaxed).saturating_mul(4), Relaxed);
    }

    /// The case with its answer, which lives as long as the output, unless the input is not valid.
    fn answered(&self, test: &Test, input: &str, turn: Turn) -> Result<Option<(Case, Output, Duration)>> {
        let case = Case::new(test.clone(), input.as_bytes().to_vec().into(), Content::empty());
        if self.validators.objection_in(&case, turn)?.is_some() {
            return Ok(None);
        }
        let (answer, time) = match self.reference.answer(&case, turn)? {
            Err(_) if (turn.cancelled)() => return Ok(None),
            answered => answered.map_err(|failure| self.blame_problem(&failure, input))?,
        };
        Ok(Some((Case::new(test.clone(), case.input, answer.content.clone()), answer, time)))
    }

    fn blame_problem(&self, failure: &str, input: &str) -> Error {
        let shown = indent(&clip(input, 600), 2);
        Error::judge(format!(
            "the problem is at fault, and not the program: {failure}\non this input:\n{}",
            shown.trim_end()
        ))
        .help("mend the reference or, if the input should not be allowed, tighten the rules or the validator")
    }

    /// A run that takes far longer than usual is stopped long before the time limit.
    pub fn screen(&self, test: &Test, input: &str, turn: Turn) -> Result<Outcome> {
        match self.answered(test, input, turn)? {
            Some((case, _answer, reference_time)) => self.screen_case(&case, reference_time),
            None => Ok(Outcome::Invalid),
        }
    }

    /// One of the problem's own tests, with its own answer and the whole time limit.
    pub fn screen_test(&self, case: &Case) -> Result<Outcome> {
        self.screen_case(case, self.contestant.allowance.time)
    }

    fn screen_case(&self, case: &Case, reference_time: Duration) -> Result<Outcome> {
        let start =
            Some(self.quickest.load(Relaxed)).filter(|&known| known < u64::MAX).unwrap_or(USUAL_START);
        let usual = Duration::from_micros(start * 4 + 40_000) + reference_time * 20;
        let allowance = self.contestant.allowance;
        let time = usual.saturating_mul(self.patience.load(Relaxed).min(1 << 20) as u32).min(allowance.time);
        let trial = self
            .screener
            .held_to(time)
            .attempt(case, Turn::default())?
            .ok_or(Error::judge("a run was called off"))?
            .settled(&case.test);
        match trial.verdict {
            Verdict::JudgeError => Err(Error::judge(trial.message.unwrap_or_default())),
            Verdict::Accepted => {
                self.quickest.fetch_min(trial.cpu.as_micros() as u64, Relaxed);
                Ok(Outcome::Passes)
            }
            verdict => Ok(Outcome::Breaks(verdict)),
        }
    }

    /// Runs it again, alone and under the real limits.
    pub fn confirm(&self, test: &Test, input: &str) -> Result<Option<Counterexample>> {
        let Some((case, _answer, _)) = self.answered(test, input, Turn::default())? else { return Ok(None) };
        let (judge, task) = (self.contestant.judge, self.contestant.task);
        if task.problem.interactor.is_none()
            && let Some(ruling) =
                judge.check(task, &case, &case.answer)?.filter(|it| it.verdict != Verdict::Accepted)
        {
            return Err(self.blame_problem(
                &format!("the checker rejects the reference's answer: {}", ruling.message),
                input,
            ));
        }
        self.run_strictly(&case, input)
    }

    /// A package's own test is taken as valid, since its validators can take minutes on a large one.
    pub fn confirm_test(&self, case: &Case, input: &str) -> Result<Option<Counterexample>> {
        if case.test.declaration.is_some() && self.validators.objection(case)?.is_some() {
            Ok(None)
        } else {
            self.run_strictly(case, input)
        }
    }

    fn run_strictly(&self, case: &Case, input: &str) -> Result<Option<Counterexample>> {
        let (judge, allowance, test) = (self.contestant.judge, self.contestant.allowance, &case.test);
        let strict = self.contestant.held_to(allowance.time);
        let (trial, got) = strict.attempt_keeping_output(case, Turn { alone: true, ..Turn::default() })?;
        let Some(trial) = trial.map(|trial| trial.settled(test)).filter(|trial| trial.verdict.is_failure())
        else {
            return Ok(None);
        };
        if matches!(trial.verdict, Verdict::RuntimeError | Verdict::MemoryLimit)
            && self.quickest.load(Relaxed) == u64::MAX
        {
            judge.builder.ensure_working(self.contestant.program.language())?;
        }
        let (expected, got) =
            (text_of(&case.answer, u64::MAX)?, text_of(&got.unwrap_or_default().content, KEPT_OUTPUT)?);
        Ok(Some(Counterexample {
            input: input.into(),
            expected,
            got,
            verdict: trial.verdict,
            test: TestResult::of("counterexample", trial),
        }))
    }
}
