//! The search: small inputs first, then shrinking, then a look for something smaller still.

use super::oracle::{self, Oracle, Outcome};
use super::{Counterexample, text_of, weight};
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::input::{Random, Style};
use crate::judge::{Case, Contestant, Judge, Progress, Task};
use crate::language::{Built, Source, SourceSpec};
use crate::prepare::Generators;
use crate::problem::{Recipe, Test};
use crate::sandbox::Turn;
use crate::store::Digest;
use crate::sync::lock;
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The share of the budget after which the search leaves the rest to shrinking.
const SEARCH_SHARE: f64 = 0.85;
/// After a find, this many inputs are drawn in the hope of a smaller one, within a share of the budget.
const SECOND_LOOK: u64 = 3000;
const SECOND_LOOK_SHARE: f64 = 0.3;
/// Once an input has this few values, lowering them gets only a share of the budget.
const TINY: u64 = 12;
const POLISH_SHARE: f64 = 0.12;
const MAX_TEST_BYTES: u64 = 64 << 20;

pub struct Hunt<'a> {
    pub judge: &'a Judge,
    pub task: &'a Task,
    pub budget: Duration,
    pub seed: u64,
    /// Prints an input for a seed, in place of the declaration's generator.
    pub generator: Option<SourceSpec>,
    /// No secret test may be looked at or found.
    pub keeps_secrets: bool,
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
    pub elapsed: Duration,
    /// How the reference or the checker failed on some other input.
    pub fault: Option<Error>,
}

#[derive(Clone)]
struct Suspect {
    input: String,
    verdict: Verdict,
}

struct Search<'a> {
    hunt: &'a Hunt<'a>,
    oracle: Oracle<'a>,
    /// Of the budget.
    start: Mutex<Instant>,
    fault: Mutex<Option<Error>>,
    seen: Mutex<HashSet<Digest>>,
    tried: AtomicUsize,
    progress: Progress<'a>,
}

impl<'a> Hunt<'a> {
    pub fn new(judge: &'a Judge, task: &'a Task, budget: Duration) -> Self {
        Hunt { judge, task, budget, seed: 1, generator: None, keeps_secrets: false, is_hasty: false }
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
        self.generator
            .iter()
            .try_for_each(|generator| self.judge.build_jury(generator, "the generator").map(drop))?;
        let secrets = self.task.cases.iter().filter(|case| self.keeps_secrets && !case.test.is_sample);
        let seen = secrets
            .map(|case| text_of(&case.input, MAX_TEST_BYTES).map(|text| key(&text)))
            .collect::<Result<_>>()?;
        Search {
            hunt: self,
            oracle,
            start: Mutex::new(Instant::now()),
            fault: Mutex::default(),
            seen: Mutex::new(seen),
            tried: AtomicUsize::new(0),
            progress,
        }
        .run()
    }
}

fn key(input: &str) -> Digest {
    Digest::of_bytes(input.as_bytes())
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
        let (hunt, template) = (self.hunt, oracle::template(self.hunt.task));
        let (can_draw, start) = (self.can_draw(), Instant::now());
        let (mut next, mut found, mut origin) = (0, None, None);
        let mut tests = hunt
            .task
            .cases
            .iter()
            .filter(|case| !hunt.keeps_secrets && case.input.size() <= MAX_TEST_BYTES)
            .collect::<Vec<_>>();
        tests.sort_by_key(|case| std::cmp::Reverse(case.input.size()));
        // The problem's own tests get their turn half way, since one of them may be all that breaks it.
        for share in [SEARCH_SHARE / 2.0, SEARCH_SHARE] {
            while can_draw
                && found.is_none()
                && let Some(suspect) = self.draw(&template, &mut next, u64::MAX, share, None)?
            {
                found = self.pursue(&template, suspect, None)?;
            }
            while found.is_none()
                && (!can_draw || !self.is_past(1.0))
                && let Some(case) = tests.pop()
            {
                self.tried.fetch_add(1, Relaxed);
                let Outcome::Breaks(verdict) = self.oracle.screen_test(case)? else { continue };
                if !can_draw {
                    // Judging on the tests is no search, so the whole budget goes to shrinking.
                    *lock(&self.start) = Instant::now();
                }
                let suspect = Suspect { input: text_of(&case.input, MAX_TEST_BYTES)?, verdict };
                found = self.pursue(if can_draw { &template } else { &case.test }, suspect, Some(case))?;
                origin = found.is_some().then(|| (case.test.name.clone(), case.input.size()));
            }
        }
        let is_unshrunk = found.is_some() && !self.oracle.validators.can_vouch();
        Ok(Findings {
            tried: self.tried.load(Relaxed),
            counterexample: found,
            origin,
            is_unshrunk,
            elapsed: start.elapsed(),
            fault: lock(&self.fault).take(),
        })
    }

    fn can_draw(&self) -> bool {
        self.hunt.generator.is_some() || self.hunt.task.problem.input.is_some()
    }

    /// Once there is a counterexample to show, the problem's fault on another input is only noted.
    fn tolerating<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|fault| _ = lock(&self.fault).get_or_insert(fault)).ok()
    }

    fn is_past(&self, share: f64) -> bool {
        self.spent() > share
    }

    /// The share of the budget that is gone.
    fn spent(&self) -> f64 {
        lock(&self.start).elapsed().div_duration_f64(self.hunt.budget)
    }

    /// Makes a suspect small and confirms it. `origin` is the problem's test that it is, if any.
    fn pursue(&self, test: &Test, first: Suspect, origin: Option<&Case>) -> Result<Option<Counterexample>> {
        // Shrinking a slow run is slow, and a small input may make the program hang.
        let mut best = if first.verdict == Verdict::TimeLimit {
            first.clone()
        } else {
            self.shrink(test, first.clone())?
        };
        let (mut next, share) = (1 << 32, (self.spent() + SECOND_LOOK_SHARE).min(0.95));
        while self.can_draw()
            && !self.hunt.is_hasty
            && let Some(smaller) =
                self.draw(test, &mut next, (1 << 32) + SECOND_LOOK, share, Some(&best.input))?
        {
            best = self.shrink(test, smaller)?;
        }
        if first.verdict == Verdict::TimeLimit {
            best = self.shrink(test, best)?;
        }
        let shrunk =
            (best.input != first.input).then(|| self.tolerating(self.oracle.confirm(test, &best.input)));
        let confirmed = match (shrunk.flatten().flatten(), origin) {
            (Some(confirmed), _) => Some(confirmed),
            (None, Some(case)) => self.oracle.confirm_test(case, &first.input)?,
            (None, None) => self.oracle.confirm(test, &first.input)?,
        };
        if confirmed.is_none() {
            self.oracle.grow_patient();
        }
        Ok(confirmed)
    }

    /// Draws inputs from number `next` on. With `to_beat`, it tries only those with fewer values.
    fn draw(
        &self,
        test: &Test,
        next: &mut u64,
        end: u64,
        share: f64,
        to_beat: Option<&str>,
    ) -> Result<Option<Suspect>> {
        let (hunt, most) = (self.hunt, to_beat.map_or(u64::MAX, |input| weight(input).0));
        let make = |number: u64| {
            let mut random = Random::new(hunt.seed, number);
            let input = match (&hunt.generator, &hunt.task.problem.input) {
                (Some(generator), _) => {
                    let recipe = Recipe::Program {
                        generator: generator.clone(),
                        args: vec![random.below(1 << 31).to_string()],
                    };
                    text_of(
                        &Generators::new(hunt.judge, &hunt.task.problem).run(test, &recipe)?.content,
                        MAX_TEST_BYTES,
                    )?
                }
                (None, Some(declaration)) => {
                    let size = random.of_any_magnitude(most.min(40).into()) as u32;
                    match declaration.generate(
                        if to_beat.is_some() { Style::Small(size) } else { style(number, &mut random) },
                        &mut random,
                    ) {
                        Ok(input) => input,
                        Err(obstacle) if number == 0 => {
                            return Err(Error::input(format!("no input can be made: {obstacle}"))
                                .help("check the rules"));
                        }
                        Err(_) => return Ok(None),
                    }
                }
                (None, None) => return Ok(None),
            };
            Ok(Some(input).filter(|input| weight(input).0 < most))
        };
        let mut fruitless = 0;
        // A long run of inputs that were all seen before means that there are no more.
        while *next < end && !self.is_past(share) && fruitless < 2000 {
            let (first, tried) = (*next, self.tried.load(Relaxed));
            let batch = ((first & 0xffff_ffff) / 2).clamp(2, 64);
            if let Some((at, suspect)) =
                self.first_break(test, batch as usize, share, to_beat.is_some(), &|at| {
                    make(first + at as u64)
                })?
            {
                *next += at as u64 + 1;
                return Ok(Some(suspect));
            }
            (*next, fruitless) =
                (*next + batch, if self.tried.load(Relaxed) == tried { fruitless + batch } else { 0 });
        }
        Ok(None)
    }

    /// Takes the first edit that still breaks the program, until none does.
    fn shrink(&self, test: &Test, mut best: Suspect) -> Result<Suspect> {
        let (mut resume, mut share, mut values) = (0, 1.0, u64::MAX);
        while self.oracle.validators.can_vouch() && !self.is_past(share) {
            let (input, heaviest) = (best.input.clone(), weight(&best.input));
            if std::mem::replace(&mut values, heaviest.0) > heaviest.0 && heaviest.0 <= TINY {
                share = (self.spent() + POLISH_SHARE).min(1.0);
            }
            let edits = super::edits(self.hunt.task, &input);
            let make =
                |at: usize| Ok(edits[(resume + at) % edits.len()]().filter(|input| weight(input) < heaviest));
            let Some((at, smaller)) = self.first_break(test, edits.len(), share, true, &make)? else { break };
            // After a small gain, the edits that have just failed would fail again.
            resume =
                if weight(&smaller.input).0 * 10 < heaviest.0 * 9 { 0 } else { (resume + at) % edits.len() };
            best = smaller;
        }
        Ok(best)
    }

    /// Tries inputs in parallel. The first in order wins, so a seed gives the same on any machine.
    fn first_break(
        &self,
        test: &Test,
        count: usize,
        share: f64,
        is_tolerant: bool,
        make: &(dyn Fn(usize) -> Result<Option<String>> + Sync),
    ) -> Result<Option<(usize, Suspect)>> {
        let (next, winner) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let seen = || lock(&self.seen);
        let try_one = |at: usize| {
            let Some(input) = make(at)?.filter(|input| !seen().contains(&key(input))) else {
                return Ok(None);
            };
            let outcome = match self.oracle.screen(
                test,
                &input,
                Turn { alone: false, cancelled: &|| self.is_past(1.0) },
            ) {
                screened if is_tolerant => self.tolerating(screened).unwrap_or(Outcome::Invalid),
                screened => screened?,
            };
            (self.progress)(self.tried.fetch_add(usize::from(!matches!(outcome, Outcome::Invalid)), Relaxed));
            if let Outcome::Breaks(verdict) = outcome {
                return Ok(Some(Suspect { input, verdict }));
            }
            seen().insert(key(&input));
            Ok(None)
        };
        let work = |_| {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let mut open =
                places.take_while(|&at| at < count.min(winner.load(Relaxed)) && !self.is_past(share));
            open.find_map(|at| Some((at, try_one(at).transpose()?)))
                .inspect(|(at, _)| _ = winner.fetch_min(*at, Relaxed))
        };
        let first = (0..rayon::current_num_threads())
            .into_par_iter()
            .with_max_len(1)
            .filter_map(work)
            .min_by_key(|(at, _)| *at);
        first.map(|(at, found): (usize, Result<Suspect>)| Ok((at, found?))).transpose()
    }
}
