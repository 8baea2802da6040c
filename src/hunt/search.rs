//! The search: small inputs first, then shrinking, then a look for something smaller still.

use super::oracle::{Oracle, Screening};
use super::screener::{FailingInput, Phase, Screener};
use super::{Counterexample, size_of_input, text_of};
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::input::{Random, Style};
use crate::judge::{Judge, PreparedProblem, Progress, TestCase, TestRunner};
use crate::problem::Test;
use crate::program::{BuildResult, Source, SourceSpec};
use crate::session::{Generator, Generators, public_settings_for_new_input, settings_for_new_input};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// The share of the budget after which the search leaves the rest to shrinking.
const SEARCH_SHARE: f64 = 0.85;
/// After a find, this many inputs are drawn in the hope of a smaller one, within a share of the budget.
const SECOND_LOOK: u64 = 3000;
const SECOND_LOOK_SHARE: f64 = 0.3;
/// Once an input has this few values, lowering them gets only a share of the budget.
const TINY: u64 = 12;
const POLISH_SHARE: f64 = 0.12;
/// The share of the budget that drawing one input may take.
const DRAW_SHARE: f64 = 0.3;
const MAX_TEST_BYTES: u64 = 64 << 20;

pub struct Hunt<'a> {
    pub judge: &'a Judge,
    pub prepared: &'a PreparedProblem,
    pub budget: Duration,
    pub seed: u64,
    /// Each prints an input for a seed. They are used in place of the declaration.
    pub generators: Vec<SourceSpec>,
    /// No test is looked at, and no secret one may be found.
    pub avoids_tests: bool,
    /// An input takes its files and arguments from a sample, and never from a secret test.
    pub is_for_students: bool,
    /// Any counterexample will do, so there is no second look.
    pub takes_first_find: bool,
}

pub struct HuntResult {
    pub tried: usize,
    pub counterexample: Option<Counterexample>,
    /// The test that it was shrunk from, and that test's bytes.
    pub origin: Option<(String, u64)>,
    /// Nothing could validate a changed input, so it is as it was found.
    pub is_unshrunk: bool,
    /// Time ran out, so there may be a smaller one.
    pub is_cut_short: bool,
    pub elapsed: Duration,
    /// How the reference or the checker failed on some other input.
    pub fault: Option<Error>,
}

struct Search<'a> {
    hunt: &'a Hunt<'a>,
    generators: Vec<Generator>,
    screener: Screener<'a>,
    is_cut_short: AtomicBool,
    /// Drawing an input of the largest size has failed, for lack of time or otherwise.
    skips_largest: AtomicBool,
}

impl<'a> Hunt<'a> {
    pub fn new(judge: &'a Judge, prepared: &'a PreparedProblem, budget: Duration) -> Self {
        Hunt {
            judge,
            prepared,
            budget,
            seed: 1,
            generators: prepared.problem.generators.clone(),
            avoids_tests: false,
            is_for_students: false,
            takes_first_find: false,
        }
    }

    /// `progress` is told of each input tried. The budget starts once all is compiled.
    pub fn run(&self, source: &Source, progress: Progress) -> Result<HuntResult> {
        let program = match self.judge.build(&self.prepared.problem, source)? {
            BuildResult::Ready(program) => program,
            BuildResult::Rejected(words) => {
                return Err(Error::input(format!("{} does not compile:\n{words}", source.path.display())));
            }
        };
        let oracle = Oracle::new(
            self.prepared,
            TestRunner::new(self.judge, self.prepared, program, self.prepared.limits_for(&source.language)),
        )?;
        if let Some(missing) =
            oracle.validators.skipped.first().filter(|_| self.prepared.problem.input.is_some())
        {
            return Err(missing.clone());
        }
        let builder = Generators::new(self.judge, &self.prepared.problem);
        let generators = self.generators.iter().map(|spec| builder.build(spec)).collect::<Result<_>>()?;
        let screener = Screener::new(oracle, self.budget, progress);
        for secret in self.prepared.cases.iter().filter(|case| self.avoids_tests && !case.test.is_sample) {
            screener.rule_out(&text_of(secret.input(), MAX_TEST_BYTES)?);
        }
        screener.restart_budget();
        let (is_cut_short, skips_largest) = Default::default();
        Search { hunt: self, generators, screener, is_cut_short, skips_largest }.run()
    }
}

/// The style of the input with this number: mostly small at first, and ever larger.
fn style(number: u64, random: &mut Random) -> Style {
    let size = random.of_any_magnitude((number / 4 + number * number / 4000).min(3000).into()) as u32;
    match number {
        _ if number % 400 == 150 => Style::Largest,
        30.. if number.is_multiple_of(10) => Style::Boundary,
        30.. if number % 5 == 1 || number > 600 && number % 2 == 1 => Style::Wide(size),
        _ => Style::Small(size),
    }
}

impl Search<'_> {
    fn run(&self) -> Result<HuntResult> {
        let (hunt, screener) = (self.hunt, &self.screener);
        let settings = if hunt.is_for_students {
            public_settings_for_new_input(&hunt.prepared.problem)
        } else {
            settings_for_new_input(&hunt.prepared.problem)
        };
        let (can_draw, start) = (self.can_draw(), Instant::now());
        let (mut numbers, mut found, mut origin) = (0..u64::MAX, None, None);
        let is_usable = |case: &&TestCase| !hunt.avoids_tests && case.input().size() <= MAX_TEST_BYTES;
        let mut tests = Vec::from_iter(hunt.prepared.cases.iter().filter(is_usable));
        tests.sort_by_key(|case| std::cmp::Reverse(case.input().size()));
        // The problem's own tests get their turn half way, since one of them may be all that breaks it.
        for until in [SEARCH_SHARE / 2.0, SEARCH_SHARE] {
            while can_draw
                && found.is_none()
                && let Some(failing) =
                    self.draw(Phase { test: &settings, until, has_find: false }, &mut numbers, None)?
            {
                found = self.shrink_and_confirm(&settings, failing, None)?;
            }
            while found.is_none()
                && (!can_draw || screener.spent() <= 1.0)
                && let Some(case) = tests.pop()
            {
                screener.count_one();
                let Screening::Breaks(verdict) = screener.oracle.screen_test(case)? else { continue };
                if !can_draw {
                    // With nothing to draw from, running the tests does not count, and the whole budget goes to shrinking.
                    screener.restart_budget();
                }
                let failing = FailingInput { input: text_of(case.input(), MAX_TEST_BYTES)?, verdict };
                found = self.shrink_and_confirm(
                    if can_draw { &settings } else { &case.test },
                    failing,
                    Some(case),
                )?;
                origin = found.is_some().then(|| (case.test.name.clone(), case.input().size()));
            }
        }
        Ok(HuntResult {
            tried: screener.tried(),
            is_unshrunk: found.is_some() && !screener.oracle.validators.can_validate(),
            is_cut_short: found.is_some() && self.is_cut_short.load(Relaxed),
            counterexample: found,
            origin,
            elapsed: start.elapsed(),
            fault: screener.fault(),
        })
    }

    fn can_draw(&self) -> bool {
        !self.generators.is_empty() || self.hunt.prepared.problem.input.is_some()
    }

    /// Shrinks a failing input and confirms it. `origin` is the problem's test that it is, if any.
    fn shrink_and_confirm(
        &self,
        test: &Test,
        first: FailingInput,
        origin: Option<&TestCase>,
    ) -> Result<Option<Counterexample>> {
        let (screener, is_slow) = (&self.screener, first.verdict == Verdict::TimeLimit);
        // Shrinking a slow run is slow, and a small input may make the program hang.
        let mut best = if is_slow { first.clone() } else { self.shrink(test, first.clone())? };
        let second_look =
            Phase { test, until: (screener.spent() + SECOND_LOOK_SHARE).min(0.95), has_find: true };
        let mut numbers = 1 << 32..(1 << 32) + SECOND_LOOK;
        while self.can_draw()
            && !self.hunt.takes_first_find
            && let Some(smaller) = self.draw(second_look, &mut numbers, Some(size_of_input(&best.input).0))?
        {
            best = self.shrink(test, smaller)?;
        }
        let has_looked = !self.can_draw() || screener.spent() <= second_look.until;
        if is_slow {
            best = self.shrink(test, best)?;
        }
        self.is_cut_short.store(!has_looked || screener.spent() > 1.0, Relaxed);
        let shrunk = (best.input != first.input)
            .then(|| screener.noting_fault(screener.oracle.confirm(test, &best.input)));
        let confirmed = match (shrunk.flatten().flatten(), origin) {
            (Some(confirmed), _) => Some(confirmed),
            (None, Some(case)) => screener.oracle.confirm_test(case, &first.input)?,
            (None, None) => screener.oracle.confirm(test, &first.input)?,
        };
        if confirmed.is_none() {
            screener.oracle.allow_more_time();
        }
        Ok(confirmed)
    }

    /// Tries the inputs with these numbers, and takes off those that it has used.
    fn draw(
        &self,
        phase: Phase,
        numbers: &mut Range<u64>,
        to_beat: Option<u64>,
    ) -> Result<Option<FailingInput>> {
        let mut fruitless = 0;
        // A long run of inputs that were all seen before means that there are no more.
        while !numbers.is_empty() && self.screener.spent() <= phase.until && fruitless < 2000 {
            let (first, tried) = (numbers.start, self.screener.tried());
            let batch = ((first & 0xffff_ffff) / 2).clamp(2, 64);
            let make = |at: usize| self.input(first + at as u64, to_beat);
            if let Some((at, failing)) = self.screener.first_failing(phase, batch as usize, &make)? {
                numbers.start += at as u64 + 1;
                return Ok(Some(failing));
            }
            numbers.start += batch;
            fruitless = if self.screener.tried() == tried { fruitless + batch } else { 0 };
        }
        Ok(None)
    }

    /// The input with this number, unless it has as many values as `to_beat` or cannot be made.
    fn input(&self, number: u64, to_beat: Option<u64>) -> Result<Option<String>> {
        let (Hunt { judge, prepared, seed, .. }, most) = (self.hunt, to_beat.unwrap_or(u64::MAX));
        let mut random = Random::new(*seed, number);
        let input = match (
            self.generators.get(number as usize % self.generators.len().max(1)),
            &prepared.problem.input,
        ) {
            (Some(generator), _) => {
                let args = [random.below(1 << 31).to_string()];
                let output = Generators::new(judge, &prepared.problem).output(generator, &args)?;
                text_of(&output.content, MAX_TEST_BYTES)?
            }
            (None, Some(declaration)) => {
                let size = random.of_any_magnitude(most.min(40).into()) as u32;
                let style = if to_beat.is_some() { Style::Small(size) } else { style(number, &mut random) };
                if style == Style::Largest && self.skips_largest.load(Relaxed) {
                    return Ok(None);
                }
                let until = (self.screener.spent() + DRAW_SHARE).min(1.0);
                // The first input, which is the smallest, shows whether the rules can be met at all.
                let is_late = || number > 0 && self.screener.spent() > until;
                match declaration.generate_in_time(style, &mut random, &is_late) {
                    Ok(input) => input,
                    Err(obstacle) if number == 0 => {
                        return Err(
                            Error::input(format!("no input can be made: {obstacle}")).help("check the rules")
                        );
                    }
                    Err(_) => {
                        self.skips_largest.fetch_or(style == Style::Largest, Relaxed);
                        return Ok(None);
                    }
                }
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(input).filter(|input| size_of_input(input).0 < most))
    }

    /// Takes the first edit that still breaks the program, until none does.
    fn shrink(&self, test: &Test, mut best: FailingInput) -> Result<FailingInput> {
        let (mut phase, mut resume, mut values) = (Phase { test, until: 1.0, has_find: true }, 0, u64::MAX);
        while self.screener.oracle.validators.can_validate() && self.screener.spent() <= phase.until {
            let (input, heaviest) = (best.input.clone(), size_of_input(&best.input));
            if std::mem::replace(&mut values, heaviest.0) > heaviest.0 && heaviest.0 <= TINY {
                phase.until = (self.screener.spent() + POLISH_SHARE).min(1.0);
            }
            let edits = super::edits(self.hunt.prepared, &input);
            let make = |at: usize| {
                Ok(edits[(resume + at) % edits.len()]().filter(|input| size_of_input(input) < heaviest))
            };
            let Some((at, smaller)) = self.screener.first_failing(phase, edits.len(), &make)? else { break };
            // After a small gain, the edits that have just failed would fail again.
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
