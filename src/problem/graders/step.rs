//! One of GitHub Classroom's tests, in whichever form it was written.

use crate::error::Result;
use crate::problem::yaml::Yaml;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// GitHub stops any job after this many minutes.
const LONGEST_MINUTES: f64 = 360.0;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Step {
    pub name: String,
    pub kind: StepKind,
    pub setup: String,
    pub run: String,
    pub input: String,
    /// The runner leaves stdin open when it has no input to give, so a read waits until the time is up.
    pub waits_for_input: bool,
    pub variables: Vec<(String, String)>,
    pub expected: Option<Expected>,
    pub time: Duration,
    /// `setup` and `run` have `time` between them. Otherwise each has all of it.
    pub shares_time: bool,
    pub points: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum StepKind {
    #[default]
    Test,
    /// pytest runs in place of `run`, and its tests share the points.
    Pytest,
    /// A workflow's own step, which earns nothing. If it must succeed and fails, no later step runs.
    Preparation { must_succeed: bool },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Expected {
    pub text: String,
    pub method: Method,
    /// The output's CRLF line ends are read as LF.
    pub joins_line_ends: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Method {
    Exact,
    Contains,
    /// A regular expression of JavaScript.
    Regex,
}

/// A number, which the forms of Classroom may have saved as text.
pub fn number(value: &Yaml) -> Result<Option<f64>> {
    let Some(text) = value.text().filter(|text| !text.trim().is_empty()) else { return Ok(None) };
    let number = text.trim().parse().ok().filter(|number| (0.0..=1e6).contains(number));
    number.map(Some).ok_or_else(|| value.blame("expected a number from 0 up"))
}

pub fn time(minutes: &Yaml, usual_minutes: f64) -> Result<Duration> {
    let minutes = number(minutes)?.filter(|minutes| *minutes > 0.0).unwrap_or(usual_minutes);
    Ok(Duration::from_secs_f64(minutes.min(LONGEST_MINUTES) * 60.0))
}
