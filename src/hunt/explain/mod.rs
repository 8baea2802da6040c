//! Says why a program fails on an input: the line that goes wrong, or where its time goes.

mod growth;
mod narrowing;
mod profile;

use crate::check::Verdict;
use crate::error::Result;
use crate::judge::{Checked, Defect, Judge, PreparedProblem, SourceLine, TestCase, TestResult, overflow};
use crate::program::{Source, notebook};
use crate::text::clip;
use crate::text::messages::{Message, in_json, message};
use serde::Serialize;

/// Runtime checks slow a program down, so a run with them gets this many times the time limit.
const CHECKED_TIME_FACTOR: u32 = 5;

/// The fields are those of the JSON document.
#[derive(Debug, Default, Serialize)]
pub struct Explanation {
    /// Why the program fails, or `None` if the runtime checks found nothing.
    #[serde(flatten, with = "in_json::cause")]
    pub cause: Option<Message>,
    #[serde(skip)]
    pub defect: Option<Defect>,
    pub file: Option<String>,
    /// The line where the program goes wrong or, after a `TLE`, where it spends most of its time.
    pub line: Option<usize>,
    pub code: Option<String>,
    /// The runtime's own words.
    #[serde(flatten, with = "in_json::message")]
    pub message: Option<Message>,
    /// The exponent of time against the input's size.
    pub growth: Option<f64>,
    /// The part of the time that goes to `line`, from 0 to 1.
    pub share: Option<f64>,
    /// Whether `cause` is about running time. Such a cause already names the line in its own text.
    #[serde(skip)]
    pub is_about_time: bool,
    /// With no `cause`: what the run has shown, and what it could not show.
    #[serde(flatten, with = "in_json::caveat", skip_serializing_if = "Option::is_none")]
    pub caveat: Option<Message>,
}

impl Explanation {
    fn of(defect: Defect, said: String) -> Explanation {
        Explanation {
            cause: Some(defect.message()),
            defect: Some(defect),
            message: Some(said.into()),
            ..Explanation::default()
        }
    }

    fn at(mut self, source: &Source, place: Option<SourceLine>) -> Explanation {
        if let Some(SourceLine { file, line }) = place
            && let Some((name, bytes)) = source.files.iter().nth(file)
        {
            self.code = String::from_utf8_lossy(bytes)
                .lines()
                .nth(line.saturating_sub(1))
                .map(|code| clip(code.trim(), 200));
            let file = source.real_name(name);
            (self.file, self.line) =
                match notebook::is_script(bytes).then(|| notebook::place_in(bytes, line)).flatten() {
                    Some((cell, line)) => (Some(format!("{file}, cell {cell}")), Some(line)),
                    None => (Some(file.into()), Some(line)),
                };
        }
        self
    }
}

pub fn explain(
    judge: &Judge,
    prepared: &PreparedProblem,
    source: &Source,
    case: &TestCase,
    failure: &TestResult,
) -> Result<Explanation> {
    let (is_slow, limit) =
        (failure.verdict == Verdict::TimeLimit, prepared.limits_for(&source.language).time);
    // A unit test's failure message already names the line.
    if prepared.problem.spec.kind.unit_tests().is_some() {
        return Ok(Explanation { caveat: Some(message!("why-unit-test")), ..Explanation::default() });
    }
    let run_checked = |time| match judge.checked_runner(prepared, source, time, false)? {
        Ok(runner) => runner.run_checked(source, case),
        Err(_) => Ok(Checked::Unfinished),
    };
    // A slow program is unlikely to finish with checks on, so it gets no extra time. If its language has no
    // checked build, the run would show nothing new and is skipped.
    let checked = match is_slow {
        true if source.language.compile_checked.is_none() => Checked::Unfinished,
        true => run_checked(limit)?,
        false => run_checked(limit * CHECKED_TIME_FACTOR)?,
    };
    let without_fault = match checked {
        Checked::Fault { cause, said, place } => return Ok(Explanation::of(cause, said).at(source, place)),
        Checked::Exited { reason, said } => return Ok(Explanation::of(Defect::OtherCrash(reason), said)),
        Checked::Passed
            if overflow(failure).is_some()
                && let Some((place, said)) = narrowing::only_line(judge, prepared, source)? =>
        {
            let (cause, message) = (Some(message!("why-narrowing")), Some(said.into()));
            return Ok(Explanation { cause, message, ..Explanation::default() }.at(source, Some(place)));
        }
        Checked::Passed => Explanation { caveat: Some(what_was_checked(source)), ..Explanation::default() },
        Checked::Unfinished => {
            Explanation { cause: Some(message!("why-unfinished")), ..Explanation::default() }
        }
    };
    if is_slow { slowness(judge, prepared, source, case, without_fault) } else { Ok(without_fault) }
}

fn what_was_checked(source: &Source) -> Message {
    let language = &source.language;
    match &language.wide_integer {
        _ if source.with_checks(false).plan.is_diagnostic(language) => message!("why-nothing"),
        Some(wide) => message!("why-overflow-unchecked", language = &language.name, wide = wide),
        None => message!("why-no-error"),
    }
}

fn slowness(
    judge: &Judge,
    prepared: &PreparedProblem,
    source: &Source,
    case: &TestCase,
    checked: Explanation,
) -> Result<Explanation> {
    let (growth, hottest) = (
        growth::measure(judge, prepared, source, case)?,
        profile::hottest_line(judge, prepared, source, case)?,
    );
    let located = Explanation::default().at(source, hottest.as_ref().map(|hottest| hottest.place));
    let place =
        hottest.as_ref().zip(located.file.as_ref().zip(located.line)).map(|(hottest, (file, line))| {
            let percent = (hottest.share * 100.0).round() as usize;
            message!("why-hottest", percent = percent, line = line.to_string(), file = file)
        });
    let cause = match (growth.as_ref().map(|growth| growth.message.clone()), place) {
        (Some(growth), Some(place)) => message!("why-both", first = growth, second = place),
        (Some(only), None) | (None, Some(only)) => only,
        (None, None) => return Ok(checked),
    };
    Ok(Explanation {
        cause: Some(cause),
        message: checked.cause,
        growth: growth.and_then(|growth| growth.exponent),
        share: hottest.map(|hottest| (hottest.share * 100.0).round() / 100.0),
        is_about_time: true,
        ..located
    })
}
