//! Times a program on one input at several sizes, and puts such times into words.

use crate::engine::Validators;
use crate::error::Result;
use crate::files::Content;
use crate::input::ScalableInput;
use crate::judge::{LanguageLimits, TestCase, TestRunner};
use crate::problem::{Test, TestKind, TestOrigin};
use crate::sandbox::{End, Limit};
use crate::text::messages::{Message, message};
use std::time::Duration;

pub struct Stopwatch<'a> {
    pub runner: TestRunner<'a>,
    pub validators: &'a Validators<'a>,
    /// The settings that each input is run under.
    pub test: &'a Test,
    pub input: &'a ScalableInput<'a>,
}

#[derive(Clone, Copy)]
pub enum Timing {
    Seconds(f64),
    TooSlow,
    /// No valid input of this size could be made, or the program crashed on it.
    Unknown,
}

impl Stopwatch<'_> {
    /// The input at this size, if the validators accept it.
    pub fn case(&self, size: u64) -> Option<TestCase> {
        // A declaration's lower bounds would refuse the small sizes. With no answer, the output may be long.
        let origin = TestOrigin { declaration: None, ..self.test.origin.clone() };
        let test = Test { origin, kind: TestKind::Unanswered, ..self.test.clone() };
        let case = TestCase::new(test, self.input.at_size(size)?.into_bytes().into(), Content::empty());
        matches!(self.validators.rejection(&case), Ok(None)).then_some(case)
    }

    /// The run is stopped after `cutoff` seconds.
    pub fn time(&self, size: u64, cutoff: f64) -> Result<Timing> {
        self.case(size).map_or(Ok(Timing::Unknown), |case| time_of(&self.runner, &case, cutoff))
    }
}

pub fn time_of(runner: &TestRunner, case: &TestCase, cutoff: f64) -> Result<Timing> {
    let time = Duration::from_secs_f64(cutoff);
    let runner =
        TestRunner { limits: LanguageLimits { time, cutoff: time, ..runner.limits }, ..runner.clone() };
    let outcome = runner.observe(case)?;
    Ok(match outcome.end {
        End::Exited(0) => Timing::Seconds(outcome.cpu.as_secs_f64()),
        End::Exceeded(Limit::Cpu | Limit::Wall) => Timing::TooSlow,
        _ => Timing::Unknown,
    })
}

/// Such as `N²`.
pub fn power(name: &str, exponent: f64) -> String {
    match exponent {
        1.0 => name.into(),
        2.0 => format!("{name}²"),
        3.0 => format!("{name}³"),
        _ => format!("{name}^{exponent}"),
    }
}

pub fn roughly(seconds: f64) -> Message {
    let rounded = |value: f64| {
        let unit = 10f64.powi(value.log10().floor() as i32 - i32::from(!(30.0..100.0).contains(&value)));
        format!("{}", ((value / unit).round() * unit * 10.0).round() / 10.0)
    };
    match seconds {
        ..300.0 => message!("about-seconds", count = rounded(seconds)),
        ..10_800.0 => message!("about-minutes", count = rounded(seconds / 60.0)),
        ..86_400.0 => message!("about-hours", count = rounded(seconds / 3600.0)),
        _ => message!("over-a-day"),
    }
}

/// The number with commas between thousands, such as `200,000`.
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}
