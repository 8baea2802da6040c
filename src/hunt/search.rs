//! The search: small inputs first, then the problem's tests, then shrinking, then a look for
//! something smaller still.

use super::hunter::{Hunter, Purpose};
use super::inputs::{Draw, FIRST_INPUTS, style};
use super::oracle::Oracle;
use super::screener::{FailingInput, Phase, Screener};
use super::{Counterexample, OnInputs, size_of_input, text_of};
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::input::{Random, Style};
use crate::judge::{JudgeOptions, StopRule, TestCase, TestResult, does_not_compile};
use crate::problem::Test;
use crate::program::{BuildResult, Source};
use crate::text::messages::{Message, message};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// The share of the budget after which the search leaves the rest to shrinking.
const SEARCH_SHARE: f64 = 0.85;
/// However long the budget is, the problem's tests are tried after this much searching at most.
const LONGEST_BEFORE_TESTS: Duration = Duration::from_secs(5);
/// After a counterexample is found, up to this many more inputs are drawn in the hope of a smaller one,
/// within `SECOND_LOOK_SHARE` of the budget.
const SECOND_LOOK: u64 = 3000;
const SECOND_LOOK_SHARE: f64 = 0.3;
/// Once an input has this few values, lowering them further gets only `POLISH_SHARE` of the budget.
const TINY: u64 = 12;
const POLISH_SHARE: f64 = 0.12;
/// The share of the budget that drawing one input may take.
const DRAW_SHARE: f64 = 0.3;
/// After this many draws in a row with no new input, the hunt assumes that there are no more.
const FRUITLESS_DRAWS: u64 = 2000;
const MAX_SHRUNK_BYTES: usize = 64 << 20;

pub struct HuntResult {
    pub tried: usize,
    pub counterexample: Option<Counterexample>,
    /// The name and size in bytes of the test that the counterexample was shrunk from.
    pub origin: Option<(String, u64)>,
    /// The counterexample was not shrunk, because nothing could tell whether a changed input is valid.
    pub is_unshrunk: bool,
    /// Time ran out, so there may be a smaller counterexample.
    pub is_cut_short: bool,
    /// Advice on how to get more inputs, if they ran out before the time did.
    pub exhausted: Option<Message>,
    /// The search used the quick runner to the end, so most runs did not start the program's runtime afresh.
    pub used_shortcut: bool,
    pub elapsed: Duration,
    /// A failure of the reference, the checker or a generator that did not stop the hunt. It was on another
    /// input than the counterexample.
    pub fault: Option<Error>,
}

struct Search<'a, 's> {
    hunter: &'a Hunter<'a>,
    source: &'s Source,
    screener: Screener<'a, 's>,
    is_cut_short: AtomicBool,
    is_exhausted: AtomicBool,
    /// Drawing an input of the largest size has failed, for lack of time or otherwise.
    skips_largest: AtomicBool,
}

struct Find<'a> {
    counterexample: Counterexample,
    /// The problem's test that the counterexample comes from, if any.
    origin: Option<&'a TestCase>,
}

impl<'a> Hunter<'a> {
    /// `progress` is told of each input tried. The budget starts once everything is compiled.
    pub fn hunt(&'a self, source: &Source, progress: OnInputs) -> Result<HuntResult> {
        let Hunter { judge, prepared, .. } = *self;
        let program = match judge.build(&prepared.problem.spec, source)? {
            BuildResult::Ready(program) => program,
            BuildResult::Rejected(words) => {
                let words = words.map_text(&|said| source.with_typed_paths(said));
                return Err(Error::input(does_not_compile(&source.path.to_string_lossy(), words)));
            }
        };
        let runner = judge.runner_for(prepared, program, prepared.limits_for(&source.language));
        let screener = Screener::new(Oracle::new(self, runner), self.options.budget, progress);
        for secret in prepared.cases.iter().filter(|case| !case.test.is_sample && !self.may_use(case)) {
            screener.rule_out(&text_of(secret.input(), MAX_SHRUNK_BYTES as u64)?);
        }
        screener.refund_to(0.0);
        let (is_cut_short, skips_largest) = Default::default();
        let is_exhausted = AtomicBool::new(!self.inputs.can_draw());
        let (search, start) = (
            Search { hunter: self, source, screener, is_cut_short, is_exhausted, skips_largest },
            Instant::now(),
        );
        let find = search.find()?;
        let origin = find.as_ref().and_then(|find| find.origin);
        Ok(HuntResult {
            tried: search.screener.tried(),
            origin: origin.map(|case| (case.test.name.clone(), case.input().size())),
            is_unshrunk: find.is_some() && !self.inputs.can_shrink(),
            is_cut_short: find.is_some() && search.is_cut_short.load(Relaxed),
            exhausted: (find.is_none() && search.is_exhausted.load(Relaxed))
                .then(|| self.inputs.advice_when_exhausted()),
            counterexample: find.map(|find| find.counterexample),
            used_shortcut: search.screener.oracle.uses_shortcut(),
            elapsed: start.elapsed(),
            fault: search.screener.fault(),
        })
    }
}

impl<'a> Search<'a, '_> {
    fn find(&self) -> Result<Option<Find<'a>>> {
        let mut numbers = 0..FIRST_INPUTS;
        let early =
            self.hunter.answers.as_ref().map_err(Clone::clone).and_then(|_| self.search_early(&mut numbers));
        if let Ok(Some(find)) = early {
            return Ok(Some(find));
        }
        // The problem's tests are tried by half way through the budget, and even if the reference has failed.
        if let Some(find) = self.failing_test()? {
            self.screener.noting_fault(early);
            return Ok(Some(find));
        }
        early?;
        let late = self.search(&mut numbers, SEARCH_SHARE)?;
        // If the inputs ran out with time to spare, repeat with plain runs those that passed
        // only in a quick run.
        if late.is_none() && self.is_exhausted.load(Relaxed) && self.screener.oracle.drop_shortcut() {
            self.is_exhausted.store(false, Relaxed);
            let plain = self.search(&mut (0..numbers.start), SEARCH_SHARE);
            self.is_exhausted.store(true, Relaxed);
            return plain;
        }
        Ok(late)
    }

    fn search_early(&self, numbers: &mut Range<u64>) -> Result<Option<Find<'a>>> {
        let until =
            (SEARCH_SHARE / 2.0).min(LONGEST_BEFORE_TESTS.div_duration_f64(self.hunter.options.budget));
        let first = self.search(numbers, until)?;
        let spent = self.screener.spent();
        if first.is_some() || spent > SEARCH_SHARE {
            return Ok(first);
        }
        self.hunter.inputs.correct_guess(&self.hunter.validators);
        self.screener.refund_to(spent);
        *numbers = FIRST_INPUTS..u64::MAX;
        self.search(numbers, until)
    }

    fn search(&self, numbers: &mut Range<u64>, until: f64) -> Result<Option<Find<'a>>> {
        let (test, oracle) = (&self.hunter.settings, &self.screener.oracle);
        while !self.is_exhausted.load(Relaxed)
            && let Some(failing) = self.draw(Phase { test, until, has_find: false }, numbers, None)?
        {
            match oracle.confirm(test, &failing.input)? {
                Some(first) => {
                    let is_guessed = !self.hunter.inputs.has_generators();
                    return Ok(Some(Find {
                        counterexample: self.smallest(test, first, is_guessed)?,
                        origin: None,
                    }));
                }
                None if failing.verdict == Verdict::TimeLimit => oracle.allow_more_time(),
                None => self.drop_shortcuts(),
            }
        }
        Ok(None)
    }

    fn drop_shortcuts(&self) {
        self.screener.oracle.drop_shortcut();
        if let Ok(answers) = &self.hunter.answers {
            _ = answers.drop_shortcut();
        }
    }

    /// The smallest test that the program fails when it is judged as usual.
    fn failing_test(&self) -> Result<Option<Find<'a>>> {
        let Hunter { judge, prepared, inputs, .. } = self.hunter;
        let mut cases = Vec::from_iter(prepared.cases.iter().filter(|case| self.hunter.may_use(case)));
        cases.sort_by_key(|case| case.input().size());
        if cases.is_empty() {
            return Ok(None);
        }
        let by_size = (*prepared).clone().with_cases(cases.iter().copied().cloned().collect());
        let options = JudgeOptions { reuses_results: true, ..JudgeOptions::new(StopRule::AtFailure) };
        let judgement = judge.judge(&by_size, self.source, options, &|_| {});
        if judgement.verdict == Verdict::JudgeError {
            return Err(Error::judge(judgement.message.unwrap_or_default()));
        }
        self.screener.count(judgement.passed);
        let is_failure = |(_, result): &(&TestCase, TestResult)| result.verdict.is_failure();
        let Some((case, result)) = cases.into_iter().zip(judgement.tests).find(is_failure) else {
            return Ok(None);
        };
        self.screener.count(1);

        // The test is run again to get the program's output. The verdict stands even if
        // that second run passes.
        let input = text_of(case.input(), u64::MAX)?;
        let again =
            (result.verdict != Verdict::TimeLimit).then(|| self.screener.oracle.confirm_case(case, &input));
        let shown = result.evidence.iter().flat_map(|evidence| &evidence.got).flat_map(|got| &got.lines);
        let got = shown.map(|line| format!("{line}\n")).collect();
        let first = again
            .transpose()?
            .flatten()
            .map_or_else(|| Counterexample::new(case, &input, got, result), Ok)?;
        if self.hunter.answers.is_err() || input.len() > MAX_SHRUNK_BYTES {
            return Ok(Some(Find { counterexample: first, origin: Some(case) }));
        }
        self.screener.refund_to(if inputs.can_draw() { SEARCH_SHARE / 2.0 } else { 0.0 });
        let has_own_rules =
            prepared.problem.authoring.input.is_none() && self.hunter.options.purpose == Purpose::OwnProgram;
        let counterexample =
            self.smallest(if has_own_rules { &case.test } else { &self.hunter.settings }, first, false)?;
        Ok(Some(Find { counterexample, origin: Some(case) }))
    }

    /// Shrinks the confirmed counterexample `first`, and confirms the result. `is_guessed` says that `first`
    /// was drawn from the guessed declaration, if there is one.
    fn smallest(&self, test: &Test, first: Counterexample, is_guessed: bool) -> Result<Counterexample> {
        let oracle = &self.screener.oracle;
        let confirmed = |best: FailingInput| {
            (best.input != first.input)
                .then(|| self.screener.noting_fault(oracle.confirm(test, &best.input)).flatten())
        };
        let mut smaller = confirmed(self.reduce(test, &first)?);
        if matches!(smaller, Some(None)) && first.verdict != Verdict::TimeLimit && oracle.uses_shortcut() {
            self.drop_shortcuts();
            smaller = confirmed(self.reduce(test, &first)?);
        }
        let smaller = smaller.flatten();
        let guess = self.hunter.inputs.unvalidated_guess().filter(|_| is_guessed || smaller.is_some());
        Ok(Counterexample { guessed_format: guess.map(Into::into), ..smaller.unwrap_or(first) })
    }

    fn reduce(&self, test: &Test, first: &Counterexample) -> Result<FailingInput> {
        let (screener, is_slow) = (&self.screener, first.verdict == Verdict::TimeLimit);
        let (first, can_draw) = (
            FailingInput { input: first.input.clone(), verdict: first.verdict },
            self.hunter.inputs.can_draw(),
        );
        // Shrinking a `TLE` is slow, so it waits until after the second look, which may find a small input
        // that makes the program hang.
        let mut best = if is_slow { first } else { self.shrink(test, first)? };
        let second_look =
            Phase { test, until: (screener.spent() + SECOND_LOOK_SHARE).min(0.95), has_find: true };
        let mut numbers = 1 << 32..(1 << 32) + SECOND_LOOK;
        while can_draw
            && self.hunter.options.purpose != Purpose::Mutant
            && let Some(smaller) = self.draw(second_look, &mut numbers, Some(size_of_input(&best.input).0))?
        {
            best = self.shrink(test, smaller)?;
        }
        let has_looked = !can_draw || screener.spent() <= second_look.until;
        if is_slow {
            best = self.shrink(test, best)?;
        }
        self.is_cut_short.store(!has_looked || screener.spent() > 1.0, Relaxed);
        Ok(best)
    }

    /// Tries the inputs with these numbers until one fails, and removes the used numbers from the range.
    fn draw(
        &self,
        phase: Phase,
        numbers: &mut Range<u64>,
        to_beat: Option<u64>,
    ) -> Result<Option<FailingInput>> {
        let mut fruitless = 0;
        while !numbers.is_empty() && self.screener.spent() <= phase.until {
            let (first, known) = (numbers.start, self.screener.known());
            let batch = ((first & 0xffff_ffff) / 2).clamp(2, 64).min(numbers.end - first);
            let make = |at: usize| self.input(first + at as u64, to_beat);
            if let Some((at, failing)) = self.screener.first_failing(phase, batch as usize, &make)? {
                numbers.start += at as u64 + 1;
                return Ok(Some(failing));
            }
            numbers.start += batch;
            fruitless = if self.screener.known() == known { fruitless + batch } else { 0 };
            if fruitless >= FRUITLESS_DRAWS {
                self.is_exhausted.fetch_or(!phase.has_find, Relaxed);
                break;
            }
        }
        Ok(None)
    }

    /// The input with this number, or `None` if it cannot be made or has at least `to_beat` values.
    fn input(&self, number: u64, to_beat: Option<u64>) -> Result<Option<String>> {
        let (inputs, most) = (&self.hunter.inputs, to_beat.unwrap_or(u64::MAX));
        let mut random = Random::new(self.hunter.options.seed, number);
        let (declaration, is_guessed) = match inputs.source(number) {
            None => return Ok(None),
            Some(Draw::Generator(at)) => {
                return match inputs.generate(at, random.below(1 << 31)) {
                    Err(fault) if inputs.is_broken(at) => Err(fault),
                    input => {
                        Ok(self.screener.noting_fault(input).filter(|input| size_of_input(input).0 < most))
                    }
                };
            }
            Some(Draw::Declared(declaration)) => (declaration, false),
            Some(Draw::Guessed(declaration)) => (declaration, true),
        };
        let size = random.of_any_magnitude(most.min(40).into()) as u32;
        let style =
            if to_beat.is_some() { Style::Small(size) } else { style(number, is_guessed, &mut random) };
        if style == Style::Largest && self.skips_largest.load(Relaxed) {
            return Ok(None);
        }
        let until = (self.screener.spent() + DRAW_SHARE).min(1.0);
        // The first input, which is the smallest, shows whether the rules can be met at all.
        let is_late = || number > 0 && self.screener.spent() > until;
        match declaration.generate_in_time(style, &mut random, &is_late) {
            Ok(input) => Ok(Some(input).filter(|input| size_of_input(input).0 < most)),
            Err(obstacle) if number == 0 && !is_guessed => {
                Err(Error::input(message!("hunt-no-input", cause = obstacle))
                    .help(message!("hunt-check-rules")))
            }
            Err(_) => {
                self.skips_largest.fetch_or(style == Style::Largest, Relaxed);
                Ok(None)
            }
        }
    }

    /// Repeatedly applies the first edit that still breaks the program, until no edit does.
    fn shrink(&self, test: &Test, mut best: FailingInput) -> Result<FailingInput> {
        let (mut phase, mut resume, mut values) = (Phase { test, until: 1.0, has_find: true }, 0, u64::MAX);
        while self.hunter.inputs.can_shrink() && self.screener.spent() <= phase.until {
            let (input, heaviest) = (best.input.clone(), size_of_input(&best.input));
            if std::mem::replace(&mut values, heaviest.0) > heaviest.0 && heaviest.0 <= TINY {
                phase.until = (self.screener.spent() + POLISH_SHARE).min(1.0);
            }
            let edits = self.hunter.inputs.edits(&input);
            let make = |at: usize| {
                Ok(edits[(resume + at) % edits.len()]().filter(|input| size_of_input(input) < heaviest))
            };
            let Some((at, smaller)) = self.screener.first_failing(phase, edits.len(), &make)? else { break };
            // After a small gain, the edits that have just failed would fail again, so
            // resume where they stopped.
            resume = if size_of_input(&smaller.input).0 * 10 < heaviest.0 * 9 {
                0
            } else {
                (resume + at) % edits.len()
            };
            best = smaller;
        }
        Ok(best)
    }
}
