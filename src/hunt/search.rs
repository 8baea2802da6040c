//! The search: small inputs first, then shrinking, then a look for something smaller still.

use super::oracle::{self, Oracle, Outcome};
use super::trials::{Round, Suspect, Trials};
use super::{Counterexample, text_of, weight};
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::input::{Random, Style};
use crate::judge::{Case, Contestant, Judge, Progress, Task};
use crate::language::{Built, Program, Source, SourceSpec};
use crate::prepare::Generators;
use crate::problem::Test;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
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
const GENERATOR: &str = "the generator";
const MAX_TEST_BYTES: u64 = 64 << 20;

pub struct Hunt<'a> {
    pub judge: &'a Judge,
    pub task: &'a Task,
    pub budget: Duration,
    pub seed: u64,
    /// Prints an input for a seed, in place of the declaration's generator.
    pub generator: Option<SourceSpec>,
    /// No test is looked at, and no secret one may be found.
    pub avoids_tests: bool,
    /// An input takes its files and arguments from a sample, and never from a secret test.
    pub is_for_students: bool,
    /// Any counterexample will do, so there is no second look.
    pub is_hasty: bool,
}

pub struct Findings {
    pub tried: usize,
    pub counterexample: Option<Counterexample>,
    /// The test that it was shrunk from, and that test's bytes.
    pub origin: Option<(String, u64)>,
    /// Nothing could vouch for a changed input, so it is as it was found.
    pub is_unshrunk: bool,
    /// Time ran out, so there may be a smaller one.
    pub is_cut_short: bool,
    pub elapsed: Duration,
    /// How the reference or the checker failed on some other input.
    pub fault: Option<Error>,
}

struct Search<'a> {
    hunt: &'a Hunt<'a>,
    generator: Option<Program>,
    trials: Trials<'a>,
    is_cut_short: AtomicBool,
    /// Drawing an input of the largest size has failed, for lack of time or otherwise.
    skips_largest: AtomicBool,
}

impl<'a> Hunt<'a> {
    pub fn new(judge: &'a Judge, task: &'a Task, budget: Duration) -> Self {
        Hunt {
            judge,
            task,
            budget,
            seed: 1,
            generator: None,
            avoids_tests: false,
            is_for_students: false,
            is_hasty: false,
        }
    }

    /// `progress` is told how many inputs have been tried. The budget starts once all is compiled.
    pub fn run(&self, source: &Source, progress: Progress) -> Result<Findings> {
        let program = match self.judge.build(&self.task.problem, source)? {
            Built::Ready(program) => program,
            Built::Rejected(words) => {
                return Err(Error::input(format!("{} does not compile:\n{words}", source.path.display())));
            }
        };
        let oracle = Oracle::new(Contestant::new(
            self.judge,
            self.task,
            program,
            self.task.allowance(&source.language, None),
        ))?;
        if let Some(missing) = oracle.validators.skipped.first().filter(|_| self.task.problem.input.is_some())
        {
            return Err(missing.clone());
        }
        let generator = self
            .generator
            .as_ref()
            .map(|it| self.judge.build_jury(&self.task.problem, it, GENERATOR))
            .transpose()?;
        let trials = Trials::new(oracle, self.budget, progress);
        for secret in self.task.cases.iter().filter(|case| self.avoids_tests && !case.test.is_sample) {
            trials.rule_out(&text_of(&secret.input, MAX_TEST_BYTES)?);
        }
        trials.restart_budget();
        let (is_cut_short, skips_largest) = Default::default();
        Search { hunt: self, generator, trials, is_cut_short, skips_largest }.run()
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
    fn run(&self) -> Result<Findings> {
        let (hunt, trials) = (self.hunt, &self.trials);
        let template = if hunt.is_for_students {
            oracle::public_template(hunt.task)
        } else {
            oracle::template(hunt.task)
        };
        let (can_draw, start) = (self.can_draw(), Instant::now());
        let (mut numbers, mut found, mut origin) = (0..u64::MAX, None, None);
        let is_usable = |case: &&Case| !hunt.avoids_tests && case.input.size() <= MAX_TEST_BYTES;
        let mut tests = Vec::from_iter(hunt.task.cases.iter().filter(is_usable));
        tests.sort_by_key(|case| std::cmp::Reverse(case.input.size()));
        // The problem's own tests get their turn half way, since one of them may be all that breaks it.
        for until in [SEARCH_SHARE / 2.0, SEARCH_SHARE] {
            while can_draw
                && found.is_none()
                && let Some(suspect) =
                    self.draw(Round { test: &template, until, has_find: false }, &mut numbers, None)?
            {
                found = self.pursue(&template, suspect, None)?;
            }
            while found.is_none()
                && (!can_draw || trials.spent() <= 1.0)
                && let Some(case) = tests.pop()
            {
                trials.count_one();
                let Outcome::Breaks(verdict) = trials.oracle.screen_test(case)? else { continue };
                if !can_draw {
                    // Judging on the tests is no search, so the whole budget goes to shrinking.
                    trials.restart_budget();
                }
                let suspect = Suspect { input: text_of(&case.input, MAX_TEST_BYTES)?, verdict };
                found = self.pursue(if can_draw { &template } else { &case.test }, suspect, Some(case))?;
                origin = found.is_some().then(|| (case.test.name.clone(), case.input.size()));
            }
        }
        Ok(Findings {
            tried: trials.tried(),
            is_unshrunk: found.is_some() && !trials.oracle.validators.can_vouch(),
            is_cut_short: found.is_some() && self.is_cut_short.load(Relaxed),
            counterexample: found,
            origin,
            elapsed: start.elapsed(),
            fault: trials.fault(),
        })
    }

    fn can_draw(&self) -> bool {
        self.generator.is_some() || self.hunt.task.problem.input.is_some()
    }

    /// Makes a suspect small and confirms it. `origin` is the problem's test that it is, if any.
    fn pursue(&self, test: &Test, first: Suspect, origin: Option<&Case>) -> Result<Option<Counterexample>> {
        let (trials, is_slow) = (&self.trials, first.verdict == Verdict::TimeLimit);
        // Shrinking a slow run is slow, and a small input may make the program hang.
        let mut best = if is_slow { first.clone() } else { self.shrink(test, first.clone())? };
        let second_look =
            Round { test, until: (trials.spent() + SECOND_LOOK_SHARE).min(0.95), has_find: true };
        let mut numbers = 1 << 32..(1 << 32) + SECOND_LOOK;
        while self.can_draw()
            && !self.hunt.is_hasty
            && let Some(smaller) = self.draw(second_look, &mut numbers, Some(weight(&best.input).0))?
        {
            best = self.shrink(test, smaller)?;
        }
        let has_looked = !self.can_draw() || trials.spent() <= second_look.until;
        if is_slow {
            best = self.shrink(test, best)?;
        }
        self.is_cut_short.store(!has_looked || trials.spent() > 1.0, Relaxed);
        let shrunk =
            (best.input != first.input).then(|| trials.tolerating(trials.oracle.confirm(test, &best.input)));
        let confirmed = match (shrunk.flatten().flatten(), origin) {
            (Some(confirmed), _) => Some(confirmed),
            (None, Some(case)) => trials.oracle.confirm_test(case, &first.input)?,
            (None, None) => trials.oracle.confirm(test, &first.input)?,
        };
        if confirmed.is_none() {
            trials.oracle.grow_patient();
        }
        Ok(confirmed)
    }

    /// Tries the inputs with these numbers, and takes off those that it has used.
    fn draw(&self, round: Round, numbers: &mut Range<u64>, to_beat: Option<u64>) -> Result<Option<Suspect>> {
        let mut fruitless = 0;
        // A long run of inputs that were all seen before means that there are no more.
        while !numbers.is_empty() && self.trials.spent() <= round.until && fruitless < 2000 {
            let (first, tried) = (numbers.start, self.trials.tried());
            let batch = ((first & 0xffff_ffff) / 2).clamp(2, 64);
            let make = |at: usize| self.input(first + at as u64, to_beat);
            if let Some((at, suspect)) = self.trials.first_break(round, batch as usize, &make)? {
                numbers.start += at as u64 + 1;
                return Ok(Some(suspect));
            }
            numbers.start += batch;
            fruitless = if self.trials.tried() == tried { fruitless + batch } else { 0 };
        }
        Ok(None)
    }

    /// The input with this number, unless it has as many values as `to_beat` or cannot be made.
    fn input(&self, number: u64, to_beat: Option<u64>) -> Result<Option<String>> {
        let (Hunt { judge, task, seed, .. }, most) = (self.hunt, to_beat.unwrap_or(u64::MAX));
        let mut random = Random::new(*seed, number);
        let input = match (&self.generator, &task.problem.input) {
            (Some(program), _) => {
                let args = [random.below(1 << 31).to_string()];
                let output = Generators::new(judge, &task.problem).run_built(program, GENERATOR, &args)?;
                text_of(&output.content, MAX_TEST_BYTES)?
            }
            (None, Some(declaration)) => {
                let size = random.of_any_magnitude(most.min(40).into()) as u32;
                let style = if to_beat.is_some() { Style::Small(size) } else { style(number, &mut random) };
                if style == Style::Largest && self.skips_largest.load(Relaxed) {
                    return Ok(None);
                }
                let until = (self.trials.spent() + DRAW_SHARE).min(1.0);
                // The first input, which is the smallest, shows whether the rules can be met at all.
                let is_late = || number > 0 && self.trials.spent() > until;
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
        Ok(Some(input).filter(|input| weight(input).0 < most))
    }

    /// Takes the first edit that still breaks the program, until none does.
    fn shrink(&self, test: &Test, mut best: Suspect) -> Result<Suspect> {
        let (mut round, mut resume, mut values) = (Round { test, until: 1.0, has_find: true }, 0, u64::MAX);
        while self.trials.oracle.validators.can_vouch() && self.trials.spent() <= round.until {
            let (input, heaviest) = (best.input.clone(), weight(&best.input));
            if std::mem::replace(&mut values, heaviest.0) > heaviest.0 && heaviest.0 <= TINY {
                round.until = (self.trials.spent() + POLISH_SHARE).min(1.0);
            }
            let edits = super::edits(self.hunt.task, &input);
            let make =
                |at: usize| Ok(edits[(resume + at) % edits.len()]().filter(|input| weight(input) < heaviest));
            let Some((at, smaller)) = self.trials.first_break(round, edits.len(), &make)? else { break };
            // After a small gain, the edits that have just failed would fail again.
            resume =
                if weight(&smaller.input).0 * 10 < heaviest.0 * 9 { 0 } else { (resume + at) % edits.len() };
            best = smaller;
        }
        Ok(best)
    }
}
