//! Checks an accepted program's speed, where no test of the problem comes near the bounds.

use super::stopwatch::{Stopwatch, Timing, grouped, power, roughly, time_of};
use super::{guess, text_of};
use crate::engine::{Reference, Validators, settings_for_new_input};
use crate::error::Result;
use crate::input::{Declaration, Random, ScalableInput, Style};
use crate::judge::{Judge, PreparedProblem, TestCase, TestRunner};
use crate::problem::Test;
use crate::program::{BuildResult, Source};
use crate::text::messages::{Message, in_json, message};
use crate::text::units::show_time;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// A test of this many bytes is large, whatever the bounds are.
const LARGE_BYTES: u64 = 200_000;
/// A test is near the bounds if the largest input is at most this many times its size, or has at most
/// `TINY_BYTES` more.
const NEAR: u64 = 4;
const TINY_BYTES: u64 = 200;
const SAMPLE_DRAWS: u64 = 12;
const DRAWING_TIME: Duration = Duration::from_secs(3);
/// A timed run is stopped after this many seconds.
const CUTOFF: f64 = 1.0;
/// A run of this many seconds is long enough to measure growth by.
const CLEAR: f64 = 0.25;
/// Shorter times than this many seconds are mostly noise.
const NOISE: f64 = 0.004;
/// A warning needs the exponent of the program's growth to exceed the reference's by this much.
const FASTER: f64 = 0.4;
/// A warning also needs the program's expected time to be this many times the limit.
const MARGIN: f64 = 1.5;

/// The fields are those of the JSON document.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Speed {
    /// The program's time grows faster than the reference's, and would pass the limit.
    pub too_slow: bool,
    #[serde(flatten, with = "in_json::message")]
    pub message: Message,
}

impl Speed {
    fn noted(message: Message) -> Speed {
        Speed { too_slow: false, message }
    }
}

/// What is known of the program's speed, or `None` if the tests have checked it.
pub fn check_speed(judge: &Judge, prepared: &PreparedProblem, source: &Source) -> Result<Option<Speed>> {
    let (problem, inputs) =
        (&prepared.problem, Vec::from_iter(prepared.cases.iter().map(|case| case.input().clone())));
    let longest = inputs.iter().map(|input| input.size()).max().unwrap_or(0);
    if !(1..LARGE_BYTES).contains(&longest) || !problem.spec.kind.is_batch() {
        return Ok(None);
    }
    let untimed = || Ok(Some(Speed::noted(message!("speed-no-input"))));
    let validators = Validators::build(judge, problem);
    let guess = guess::from_inputs(judge, &inputs)?.filter(|_| validators.can_validate());
    let guess = guess.and_then(|guess| guess::corrected(judge, problem, &validators, &guess));
    let Some(declaration) = guess.and_then(|guess| guess.declaration()) else { return untimed() };
    let start = Instant::now();
    let is_late = || start.elapsed() > DRAWING_TIME;
    let Ok(largest) = declaration.generate_in_time(Style::LargestSpread, &mut Random::new(1, 0), &is_late)
    else {
        return untimed();
    };
    let scalable = declaration.scalable(&largest);
    let test = &settings_for_new_input(problem);
    let is_long_enough = largest.len() as u64 <= longest * NEAR + TINY_BYTES
        && draws_are_valid(&declaration, &validators, test);
    let Some(input) = &scalable else { return if is_long_enough { Ok(None) } else { untimed() } };
    if is_long_enough && largest_size(input, &prepared.cases)?.saturating_mul(NEAR) >= input.size {
        return Ok(None);
    }
    let BuildResult::Ready(program) = judge.build(&problem.spec, source)? else { return untimed() };
    let runner = judge.runner_for(prepared, program, prepared.limits_for(&source.language));
    let stopwatch = Stopwatch { runner, validators: &validators, test, input };
    stopwatch.beside(&Reference::new(judge, problem, &prepared.jury)).map(Some)
}

/// Whether the validators accept a sample of inputs drawn from a guessed declaration. If they do not, the guess
/// lacks a rule, such as one bound that depends on another, and its sizes may be far too small.
fn draws_are_valid(declaration: &Declaration, validators: &Validators, test: &Test) -> bool {
    let draw = |seed| declaration.generate(Style::Wide(3), &mut Random::new(seed, 0));
    (0..SAMPLE_DRAWS).all(|seed| draw(seed).is_ok_and(|input| validators.accepts(test, &input)))
}

/// The largest value that a test has for the size by which `input` is scaled.
fn largest_size(input: &ScalableInput, cases: &[TestCase]) -> Result<u64> {
    let texts = cases.iter().map(|case| text_of(case.input(), LARGE_BYTES)).collect::<Result<Vec<_>>>()?;
    Ok(texts.iter().map(|text| input.size_in(text)).max().unwrap_or(0))
}

/// A valid input, its size, and the seconds that the program takes on it beyond starting.
struct Point {
    size: u64,
    case: TestCase,
    seconds: f64,
}

impl Stopwatch<'_> {
    fn beside(&self, reference: &Reference) -> Result<Speed> {
        let (name, size, limit) = (&self.input.name, grouped(self.input.size), self.runner.limits.time);
        let Some(largest) = self.case(self.input.size) else {
            return Ok(Speed::noted(message!("speed-no-input")));
        };
        let unclear = match time_of(&self.runner, &largest, CUTOFF.min(limit.as_secs_f64()))? {
            Timing::Seconds(seconds) => {
                let time = format!("{:.0} ms", seconds * 1000.0);
                return Ok(Speed::noted(message!("speed-fine", time = time, name = name, size = size)));
            }
            Timing::Unknown => return Ok(Speed::noted(message!("speed-failed", name = name, size = size))),
            Timing::TooSlow => Speed::noted(message!("speed-unclear", name = name, size = &size)),
        };
        let Some((smaller, larger)) = self.last_two_points()? else { return Ok(unclear) };
        let own = exponent([smaller.seconds, larger.seconds], [smaller.size, larger.size]);
        let expected = larger.seconds * (self.input.size as f64 / larger.size as f64).powf(own);
        let time = roughly(expected);
        if expected < MARGIN * limit.as_secs_f64() {
            return Ok(Speed::noted(message!(
                "speed-estimate",
                time = time,
                name = name,
                size = size,
                limit = show_time(limit)
            )));
        }
        let Some(theirs) = self.growth_of(reference.runner()?, [&smaller, &larger], &largest)? else {
            return Ok(unclear);
        };
        let growth = power(
            name,
            if (own - own.round()).abs() <= 0.3 { own.round() } else { (own * 10.0).round() / 10.0 },
        );
        let message = message!(
            "speed-too-slow",
            growth = growth,
            time = time,
            name = name,
            size = size,
            limit = show_time(limit)
        );
        Ok(if own >= theirs + FASTER { Speed { too_slow: true, message } } else { unclear })
    }

    /// Runs the program on ever larger inputs, until it takes a time that is clear of noise. Both times err
    /// towards slower growth: a shorter one is raised to the noise, and a run that was stopped counts as ended.
    fn last_two_points(&self) -> Result<Option<(Point, Point)>> {
        let (mut start, mut previous, mut size) =
            (None::<f64>, None::<Point>, (self.input.size >> 24).max(2));
        while size < self.input.size {
            let timed = self
                .case(size)
                .map(|case| Result::Ok((time_of(&self.runner, &case, CUTOFF + start.unwrap_or(0.0))?, case)));
            let (seconds, case) = match timed.transpose()? {
                Some((Timing::Seconds(seconds), case)) => (seconds, case),
                Some((Timing::TooSlow, case)) => (CUTOFF + start.unwrap_or(0.0), case),
                _ => {
                    size *= 2;
                    continue;
                }
            };
            let least = *start.insert(start.unwrap_or(seconds).min(seconds));
            let point = Point { size, case, seconds: (seconds - least).max(NOISE).max(least / 2.0) };
            let is_idle = seconds - least < NOISE.max(least / 2.0);
            size = match size {
                ..32 => size + size.div_ceil(2),
                _ if is_idle => size * 4,
                _ => size * 2,
            };
            if seconds - least >= CLEAR || size >= self.input.size && !is_idle {
                return Ok(previous.map(|previous| (previous, point)));
            }
            previous = Some(point);
        }
        Ok(None)
    }

    /// The power by which the reference's time grows up to the largest input, unless it fails or is too slow there.
    fn growth_of(
        &self,
        reference: &TestRunner,
        [smaller, larger]: [&Point; 2],
        largest: &TestCase,
    ) -> Result<Option<f64>> {
        let limit = self.runner.limits.time.as_secs_f64();
        let seconds = |case| {
            Result::Ok(if let Timing::Seconds(seconds) = time_of(reference, case, limit)? {
                Some(seconds)
            } else {
                None
            })
        };
        let (Some(first), Some(second), Some(last)) =
            (seconds(&smaller.case)?, seconds(&larger.case)?, seconds(largest)?)
        else {
            return Ok(None);
        };
        // Most of a short run is the start, which does not grow.
        let net = |seconds: f64| (seconds - first.min(second) / 2.0).max(NOISE / 4.0);
        Ok(Some(exponent([net(second), net(last)], [larger.size, self.input.size])))
    }
}

fn exponent(seconds: [f64; 2], sizes: [u64; 2]) -> f64 {
    (seconds[1] / seconds[0]).ln() / (sizes[1] as f64 / sizes[0] as f64).ln()
}
