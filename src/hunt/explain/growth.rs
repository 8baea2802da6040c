//! Times a program on smaller versions of an input, to see how its time grows.

use crate::engine::Validators;
use crate::error::Result;
use crate::files::Content;
use crate::hunt::stopwatch::{Stopwatch, Timing, grouped, power, roughly};
use crate::hunt::{guess, text_of};
use crate::judge::{Judge, PreparedProblem, TestCase};
use crate::program::{BuildResult, Source};
use crate::text::messages::{Message, message};
use std::sync::Arc;

/// The longest timed run should take `TARGET_STARTS` times the program's start-up time, but stay within
/// this range of seconds.
const TARGET_SECONDS: (f64, f64) = (0.4, 2.5);
const TARGET_STARTS: f64 = 25.0;
/// A run is stopped at this many times the target.
const CUTOFF_FACTOR: f64 = 5.0;
const MAX_BISECTIONS: usize = 7;
/// `AGREEMENT` is how far two estimates of the exponent may differ. An estimate within `NEARLY_WHOLE` of a
/// whole number is rounded to it.
const AGREEMENT: f64 = 0.7;
const NEARLY_WHOLE: f64 = 0.3;
const MAX_EXPONENT: f64 = 5.5;

pub struct Growth {
    /// The power of the size that the time grows with, or `None` if the time grows exponentially.
    pub exponent: Option<f64>,
    pub message: Message,
}

/// How the program's time grows, or `None` unless the timings agree with each other and
/// account for the `TLE`.
pub fn measure(
    judge: &Judge,
    prepared: &PreparedProblem,
    source: &Source,
    case: &TestCase,
) -> Result<Option<Growth>> {
    let guessed = || {
        let inputs = Vec::from_iter(prepared.cases.iter().chain([case]).map(|case| case.input().clone()));
        if let Some(signature) = prepared.problem.spec.kind.signature() {
            return Ok(guess::GuessedRules::of(signature, &inputs, None)
                .declaration(signature)
                .map(Arc::new));
        }
        let declared = |inputs: &[Content]| {
            Ok(guess::from_inputs(judge, inputs)?.and_then(|guess| guess.with_small_sizes().declaration()))
        };
        let text = text_of(case.input(), u64::MAX)?;
        match declared(&inputs)?.filter(|declaration| declaration.validate(text.as_bytes()).is_ok()) {
            Some(declaration) => Ok(Some(Arc::new(declaration))),
            None => declared(std::slice::from_ref(case.input())).map(|declaration| declaration.map(Arc::new)),
        }
    };
    let Some(declaration) =
        prepared.problem.authoring.input.clone().map_or_else(guessed, |declaration| Ok(Some(declaration)))?
    else {
        return Ok(None);
    };
    let Some(input) = &declaration.scalable(&text_of(case.input(), u64::MAX)?) else { return Ok(None) };
    let BuildResult::Ready(program) = judge.build(&prepared.problem.spec, source)? else { return Ok(None) };
    let (limits, test) = (prepared.limits_for(&source.language), &case.test);
    let (runner, validators) =
        (judge.runner_for(prepared, program, limits), Validators::build(judge, &prepared.problem));
    let stopwatch = Stopwatch { runner, validators: &validators, test, input };
    let Some((start, top)) = stopwatch.start_and_top()? else { return Ok(None) };
    let explains = |seconds: f64| seconds + start >= 0.7 * limits.time.as_secs_f64();

    // Halving the size gives the clearest exponent. If the times then get lost in the noise of start-up,
    // smaller steps are tried.
    for ratio in [2.0, std::f64::consts::SQRT_2] {
        let sizes = [0, 1, 2].map(|steps| (top as f64 / ratio.powi(steps)).round() as u64);
        if let Some(seconds) = stopwatch.net_times(sizes, start)?
            && let Some(exponent) = exponent(sizes, seconds)
        {
            let at = |size: u64| seconds[0] * (size as f64 / top as f64).powf(exponent);
            let message = message!(
                "why-growth",
                growth = power(&input.name, exponent),
                time = roughly(at(input.most)),
                name = &input.name,
                size = grouped(input.most)
            );
            return Ok(explains(at(input.size)).then_some(Growth { exponent: Some(exponent), message }));
        }
    }
    let sizes = [0, 2, 4].map(|less| top.saturating_sub(less));
    let factor = (top <= 100)
        .then(|| stopwatch.net_times(sizes, start))
        .transpose()?
        .flatten()
        .and_then(factor_a_step);
    Ok(factor.map(|factor| Growth {
        exponent: None,
        message: message!("why-exponential", factor = format!("{factor:.1}"), name = &input.name),
    }))
}

impl Stopwatch<'_> {
    /// The seconds that the program takes to start, and a size at which it takes long enough to time.
    fn start_and_top(&self) -> Result<Option<(f64, u64)>> {
        let (mut start, mut quick, mut slow) = (None::<f64>, 0, None::<u64>);
        let (mut size, mut bisections) = ((self.input.size >> 24).max(2), 0);
        while size > quick && bisections <= MAX_BISECTIONS {
            let target = (start.unwrap_or(0.0) * TARGET_STARTS).clamp(TARGET_SECONDS.0, TARGET_SECONDS.1);
            let mut step = 2;
            match self.time(size, target * CUTOFF_FACTOR)? {
                Timing::Seconds(seconds) if seconds >= target || size == self.input.size => {
                    return Ok(start.map(|start| (start, size)));
                }
                Timing::Seconds(seconds) => {
                    let least = *start.insert(start.unwrap_or(seconds).min(seconds));
                    step = if size > 64 && seconds < least * 1.3 + 0.002 { 4 } else { 2 };
                    quick = size;
                }
                Timing::TooSlow => slow = Some(size),
                Timing::Unknown => quick = size,
            }
            bisections += usize::from(slow.is_some());
            size = slow.map_or((size * step).min(self.input.size), |slow| quick.midpoint(slow));
        }
        Ok(None)
    }

    /// The time at each size, as the better of two runs less the start-up time. The result is `None` if a run
    /// fails or is too short to trust.
    fn net_times(&self, sizes: [u64; 3], start: f64) -> Result<Option<[f64; 3]>> {
        let mut seconds = [f64::MAX; 3];
        for at in [2, 1, 0, 2, 1, 0] {
            match self.time(sizes[at], TARGET_SECONDS.1 * CUTOFF_FACTOR * 2.0)? {
                Timing::Seconds(time) if time - start > (start / 3.0).max(0.003) => {
                    seconds[at] = seconds[at].min(time - start)
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(seconds))
    }
}

/// Estimates the exponent from three sizes that fall by a constant ratio. JIT warm-up adds much the
/// same to each time, which makes the plain ratio of two times too small but cancels out in the ratio
/// of their differences.
fn exponent(sizes: [u64; 3], seconds: [f64; 3]) -> Option<f64> {
    let step = (sizes[0] as f64 / sizes[1] as f64).ln();
    let of_times = (seconds[0] / seconds[1]).ln() / step;
    let of_differences = ((seconds[0] - seconds[1]) / (seconds[1] - seconds[2])).ln() / step;
    let is_clear =
        (of_times - of_differences).abs() <= AGREEMENT && (0.4..=MAX_EXPONENT).contains(&of_differences);
    let between = of_times.midpoint(of_differences);
    let whole = [of_differences, between]
        .into_iter()
        .find(|estimate| (estimate - estimate.round()).abs() <= NEARLY_WHOLE);
    let fraction =
        ((of_times - of_differences).abs() <= NEARLY_WHOLE).then(|| (between * 10.0).round() / 10.0);
    whole.map(f64::round).or(fraction).filter(|_| is_clear)
}

/// The factor by which the time grows when the size grows by 1, if it is steady. The three sizes are 2 apart.
fn factor_a_step(seconds: [f64; 3]) -> Option<f64> {
    let [upper, lower] = [0, 1].map(|at| (seconds[at] / seconds[at + 1]).sqrt());
    (upper.min(lower) >= 1.3 && (upper / lower - 1.0).abs() <= 0.25).then_some((upper * lower).sqrt())
}

#[test]
fn an_exponent_is_given_only_where_the_timings_agree() {
    let sizes = [4000, 2000, 1000];
    assert_eq!(exponent(sizes, [0.8, 0.21, 0.06]), Some(2.0));
    assert_eq!(exponent(sizes, [0.8, 0.283, 0.1]), Some(1.5));
    assert_eq!(exponent(sizes, [1.85, 0.76, 0.43]), Some(2.0));
    assert_eq!(exponent(sizes, [0.8, 0.1, 0.07]), None);
    assert_eq!(exponent(sizes, [0.8, 0.79, 0.8]), None);
    assert_eq!(
        [93.0, 2.44, 1300.0].map(|seconds| roughly(seconds).to_string()),
        ["about 90 s", "about 2.4 s", "about 22 minutes"]
    );
}
