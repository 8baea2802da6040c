//! The search: small inputs first, then the problem's tests, then shrinking, then a look for
//! something smaller still.

use super::hunter::{Hunter, Purpose};
use super::inputs::{Draw, FIRST_INPUTS, Reach, style};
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
/// Where the validators may be loose, the generators get the budget up to the first share, and small changes to
/// their inputs up to the second. Only then is the guess tried.
const LOOSE_SHARES: [(Reach, f64); 3] =
    [(Reach::Generated, 0.4), (Reach::Changed, 0.55), (Reach::Guessed, SEARCH_SHARE)];
/// On a slow machine, the generators may overrun their share to make this many inputs.
const LEAST_DRAWS: u64 = 24;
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
    /// Some input was tried that is no sample. A format that is guessed from one sample may allow no other.
    pub has_tried_new_input: bool,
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
    /// A warning that the references disagreed on some input, which was therefore passed over.
    pub dispute: Option<Message>,
    /// The guessed declaration, if nothing was found and every new input was drawn from it.
    pub fruitless_guess: Option<String>,
    /// How many inputs were passed over, as invalid or for a failure of the reference.
    pub passed_over: usize,
    /// What the reader should know of where the counterexample's input and answer come from.
    pub remarks: Vec<Message>,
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
    reach: Reach,
    /// The input is no longer the one that was first found.
    is_shrunk: bool,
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
        let samples = prepared.cases.iter().filter(|case| case.test.is_sample);
        let samples =
            samples.map(|case| text_of(case.input(), MAX_SHRUNK_BYTES as u64)).collect::<Result<_>>()?;
        let screener = Screener::new(Oracle::new(self, runner), self.options.budget, samples, progress);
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
        let mut find =
            if self.has_loose_validators() { search.find_near_generators()? } else { search.find()? };
        if let Some(find) = &mut find {
            let is_a_test = find.origin.is_some() && !find.is_shrunk;
            find.counterexample.doubt = self.doubt(&find.counterexample.input, find.reach, is_a_test);
        }
        let origin = find.as_ref().and_then(|find| find.origin);
        Ok(HuntResult {
            tried: search.screener.tried(),
            has_tried_new_input: search.screener.has_tried_new_input(),
            origin: origin.map(|case| (case.test.name.clone(), case.input().size())),
            is_unshrunk: find.is_some() && !self.inputs.can_shrink(),
            is_cut_short: find.is_some() && search.is_cut_short.load(Relaxed),
            exhausted: (find.is_none() && search.is_exhausted.load(Relaxed))
                .then(|| self.inputs.advice_when_exhausted()),
            fruitless_guess: self.inputs.only_guess().filter(|_| find.is_none()).map(Into::into),
            passed_over: search.screener.known().saturating_sub(search.screener.tried()),
            dispute: search
                .screener
                .dispute()
                .map(|(input, dissenter)| self.disagreement(&input, &dissenter)),
            remarks: find
                .as_ref()
                .map(|find| self.remarks(&find.counterexample, find.origin, find.is_shrunk))
                .unwrap_or_default(),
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
        let late = self.search(&mut numbers, SEARCH_SHARE, Reach::AnyValid)?;
        // If the inputs ran out with time to spare, repeat with plain runs those that passed
        // only in a quick run.
        if late.is_none() && self.is_exhausted.load(Relaxed) && self.screener.oracle.drop_shortcut() {
            self.is_exhausted.store(false, Relaxed);
            let plain = self.search(&mut (0..numbers.start), SEARCH_SHARE, Reach::AnyValid);
            self.is_exhausted.store(true, Relaxed);
            return plain;
        }
        Ok(late)
    }

    /// Tries the generators, the tests, and only then inputs of our own making.
    fn find_near_generators(&self) -> Result<Option<Find<'a>>> {
        let Hunter { inputs, validators, answers, options, .. } = self.hunter;
        let mut has_more = false;
        for (reach, until) in LOOSE_SHARES {
            if reach != Reach::Generated && options.purpose != Purpose::OwnProgram {
                break;
            } else if reach == Reach::Guessed {
                let spent = self.screener.spent();
                inputs.correct_guess(validators);
                self.screener.refund_to(spent);
            }
            self.is_exhausted.store(inputs.source(0, reach).is_none(), Relaxed);
            let drawn = answers.as_ref().map_err(Clone::clone).and_then(|_| {
                match self.search(
                    &mut (0..LEAST_DRAWS),
                    if reach == Reach::Generated { SEARCH_SHARE } else { until },
                    reach,
                )? {
                    None => self.search(&mut (LEAST_DRAWS..u64::MAX), until, reach),
                    found => Ok(found),
                }
            });
            has_more |= !self.is_exhausted.load(Relaxed);
            if reach == Reach::Generated && !matches!(drawn, Ok(Some(_))) {
                if let Some(find) = self.failing_test()? {
                    self.screener.noting_fault(drawn);
                    return Ok(Some(find));
                }
                self.screener.refund_to(until);
            }
            if let Some(find) = drawn? {
                return Ok(Some(find));
            }
        }
        self.is_exhausted.store(!has_more, Relaxed);
        Ok(None)
    }

    fn search_early(&self, numbers: &mut Range<u64>) -> Result<Option<Find<'a>>> {
        let until =
            (SEARCH_SHARE / 2.0).min(LONGEST_BEFORE_TESTS.div_duration_f64(self.hunter.options.budget));
        let first = self.search(numbers, until, Reach::AnyValid)?;
        let spent = self.screener.spent();
        if first.is_some() || spent > SEARCH_SHARE {
            return Ok(first);
        }
        self.hunter.inputs.correct_guess(&self.hunter.validators);
        self.screener.refund_to(spent);
        *numbers = FIRST_INPUTS..u64::MAX;
        self.search(numbers, until, Reach::AnyValid)
    }

    fn search(&self, numbers: &mut Range<u64>, until: f64, reach: Reach) -> Result<Option<Find<'a>>> {
        let (test, oracle) = (&self.hunter.settings, &self.screener.oracle);
        while !self.is_exhausted.load(Relaxed)
            && let Some(failing) = self.draw(Phase { test, reach, until, has_find: false }, numbers, None)?
        {
            match oracle.confirm(test, &failing.input)? {
                Some(first) => {
                    let is_guessed = !self.hunter.inputs.has_generators();
                    return self.smallest(test, first, is_guessed, reach).map(Some);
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

    /// The smallest test that the program fails when it is judged as usual, and on which the references agree.
    fn first_undisputed_failure(&self) -> Result<Option<(&'a TestCase, TestResult)>> {
        let Hunter { judge, prepared, .. } = self.hunter;
        let mut cases = Vec::from_iter(prepared.cases.iter().filter(|case| self.hunter.may_use(case)));
        cases.sort_by_key(|case| case.input().size());
        while !cases.is_empty() {
            let by_size = (*prepared).clone().with_cases(cases.iter().copied().cloned().collect());
            let options = JudgeOptions { reuses_results: true, ..JudgeOptions::new(StopRule::AtFailure) };
            let judgement = judge.judge(&by_size, self.source, options, &|_| {});
            if judgement.verdict == Verdict::JudgeError {
                return Err(Error::judge(judgement.message.unwrap_or_default()));
            }
            self.screener.count(judgement.passed);
            let Some((at, result)) =
                judgement.tests.into_iter().enumerate().find(|(_, result)| result.verdict.is_failure())
            else {
                break;
            };
            let case = cases[at];
            if case.test.has_stored_answer()
                || !self.screener.is_disputed(&case.test, &text_of(case.input(), u64::MAX)?)?
            {
                return Ok(Some((case, result)));
            }
            cases.drain(..=at);
        }
        Ok(None)
    }

    fn failing_test(&self) -> Result<Option<Find<'a>>> {
        let Hunter { prepared, inputs, .. } = self.hunter;
        let reach = if self.hunter.has_loose_validators() { Reach::Generated } else { Reach::AnyValid };
        let Some((case, result)) = self.first_undisputed_failure()? else { return Ok(None) };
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
            return Ok(Some(Find { counterexample: first, origin: Some(case), reach, is_shrunk: false }));
        }
        self.screener.refund_to(if inputs.can_draw() { SEARCH_SHARE / 2.0 } else { 0.0 });
        let has_own_rules =
            prepared.problem.authoring.input.is_none() && self.hunter.options.purpose == Purpose::OwnProgram;
        let find = self.smallest(
            if has_own_rules { &case.test } else { &self.hunter.settings },
            first,
            false,
            reach,
        )?;
        Ok(Some(Find { origin: Some(case), ..find }))
    }

    /// Shrinks the confirmed counterexample `first`, and confirms the result. `is_guessed` says that `first`
    /// was drawn from the guessed declaration, if there is one.
    fn smallest(
        &self,
        test: &Test,
        first: Counterexample,
        is_guessed: bool,
        reach: Reach,
    ) -> Result<Find<'a>> {
        let oracle = &self.screener.oracle;
        let confirmed = |best: FailingInput| {
            (best.input != first.input)
                .then(|| self.screener.noting_fault(oracle.confirm(test, &best.input)).flatten())
        };
        let mut smaller = confirmed(self.reduce(test, &first, reach)?);
        if matches!(smaller, Some(None)) && first.verdict != Verdict::TimeLimit && oracle.uses_shortcut() {
            self.drop_shortcuts();
            smaller = confirmed(self.reduce(test, &first, reach)?);
        }
        let smaller = smaller.flatten();
        let guess = self.hunter.inputs.unvalidated_guess().filter(|_| is_guessed || smaller.is_some());
        let is_shrunk = smaller.is_some();
        let counterexample =
            Counterexample { guessed_format: guess.map(Into::into), ..smaller.unwrap_or(first) };
        Ok(Find { counterexample, origin: None, reach, is_shrunk })
    }

    fn reduce(&self, test: &Test, first: &Counterexample, reach: Reach) -> Result<FailingInput> {
        let (screener, is_slow) = (&self.screener, first.verdict == Verdict::TimeLimit);
        let (first, can_draw) = (
            FailingInput { input: first.input.clone(), verdict: first.verdict },
            self.hunter.inputs.can_draw(),
        );
        // Shrinking a `TLE` is slow, so it waits until after the second look, which may find a small input
        // that makes the program hang.
        let mut best = if is_slow { first } else { self.shrink(test, first)? };
        let second_look =
            Phase { test, reach, until: (screener.spent() + SECOND_LOOK_SHARE).min(0.95), has_find: true };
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
            let make = |at: usize| self.input(first + at as u64, to_beat, phase.reach);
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
    fn input(&self, number: u64, to_beat: Option<u64>, reach: Reach) -> Result<Option<String>> {
        let (inputs, most) = (&self.hunter.inputs, to_beat.unwrap_or(u64::MAX));
        let mut random = Random::new(self.hunter.options.seed, number);
        let is_smaller = |input: &String| size_of_input(input).0 < most;
        let mut generated = |at| match inputs.generate(at, random.below(1 << 31)) {
            Err(fault) if inputs.is_broken(at) => Err(fault),
            input => Ok(self.screener.noting_fault(input)),
        };
        let (declaration, is_guessed) = match inputs.source(number, reach) {
            None => return Ok(None),
            Some(Draw::Generator(at)) => return Ok(generated(at)?.filter(is_smaller)),
            Some(Draw::Changed(at)) => {
                let original = at.map(generated).transpose()?.flatten();
                return Ok(inputs.changed(original, &mut random)?.filter(is_smaller));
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
            Ok(input) => Ok(Some(input).filter(is_smaller)),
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
        let (mut phase, mut resume, mut values) =
            (Phase { test, reach: Reach::AnyValid, until: 1.0, has_find: true }, 0, u64::MAX);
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
