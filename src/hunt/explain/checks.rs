//! Runs a failing input again with the language's checks on, to name the line that goes wrong.

use super::{Explanation, SourceLine};
use crate::error::Result;
use crate::judge::{Judge, LanguageLimits, PreparedProblem, TestCase, TestRunner};
use crate::program::{BuildResult, Layout, Source};
use crate::sandbox::End;
use crate::text::clip;
use crate::text::messages::{Message, message};
use crate::text::units::MB;
use regex_lite::Regex;
use std::time::Duration;

/// What runtimes and sanitizers say, and what that means. The first that fits is taken.
fn causes() -> [(&'static str, Message); 9] {
    [
        (
            "(?i)stack-overflow|RecursionError|StackOverflow|overflowed its stack|call stack size",
            message!("why-recursion"),
        ),
        (
            "(?i)division by zero|divide by zero|/ by zero|ZeroDivision|divisor of zero|DivideByZero",
            message!("why-division"),
        ),
        (
            "(?i)integer overflow|with overflow|cannot be represented in type|shift exponent|left shift of",
            message!("why-overflow"),
        ),
        (
            "(?i)buffer-(over|under)flow|out[ _]?of[ _]?(bounds|range)|IndexError|< this->size|insufficient space",
            message!("why-index"),
        ),
        ("!this->empty", message!("why-empty")),
        ("(?i)use-after-|double-free", message!("why-freed")),
        ("(?i)null ?pointer|SEGV on unknown address", message!("why-pointer")),
        ("reached the end of a value-returning function", message!("why-no-return")),
        ("(?i)assertion", message!("why-assertion")),
    ]
}

/// What a run with checks has shown.
pub enum Checked {
    Fault(Box<Explanation>),
    Passed,
    /// It had to be stopped, or could not be built.
    Unfinished,
}

pub fn run(
    judge: &Judge,
    prepared: &PreparedProblem,
    source: &Source,
    case: &TestCase,
    time: Duration,
) -> Result<Checked> {
    let layout = Layout { makefile: None, ..source.layout.clone() };
    let checked = Source { language: source.language.with_checks().into(), layout, ..source.clone() };
    let BuildResult::Ready(program) = judge.build(&prepared.problem, &checked)? else {
        return Ok(Checked::Unfinished);
    };
    // Checks cost memory.
    let usual = prepared.limits_for(&source.language);
    let limits = LanguageLimits { time, cutoff: time, memory: usual.memory * 3 + 512 * MB, ..usual };
    let outcome = TestRunner::new(judge, prepared, program, limits).observe(case)?;
    let said = outcome.stderr.as_str();
    let telling = |(pattern, cause): (&str, Message)| {
        let pattern = Regex::new(pattern).ok()?;
        Some((
            cause,
            said.lines().find(|line| pattern.is_match(line) && !line.trim_start().starts_with(['#', '|']))?,
        ))
    };
    let has_crashed = matches!(outcome.end, End::Exited(1..) | End::Signalled(_));
    let reason = || {
        (
            message!("why-crash", reason = checked.language.crash_reason(&outcome)),
            said.lines().last().unwrap_or_default(),
        )
    };
    let Some((cause, message)) =
        has_crashed.then(|| causes().into_iter().find_map(telling).unwrap_or_else(reason))
    else {
        return Ok(if outcome.succeeded() { Checked::Passed } else { Checked::Unfinished });
    };
    let message = message
        .split_once("runtime error: ")
        .or(message.split_once("Sanitizer: "))
        .map_or(message, |(_, rest)| rest);
    let message = Some(clip(message.split(" on address").next().unwrap_or_default().trim(), 200));
    Ok(Checked::Fault(
        Explanation { message, ..Explanation::of(cause) }.at(source, innermost_line(source, said)).into(),
    ))
}

/// Python lists the innermost call last.
fn innermost_line(source: &Source, said: &str) -> Option<SourceLine> {
    let places = source.files.keys().enumerate().flat_map(|(file, name)| {
        let pattern = Regex::new(&format!(r#"\b{}(?:", line |:)(\d+)"#, regex_lite::escape(name))).ok();
        let found = pattern.iter().flat_map(|it| it.captures_iter(said));
        found
            .filter_map(|found| Some((found.get(0)?.start(), file, found[1].parse().ok()?)))
            .collect::<Vec<_>>()
    });
    if said.contains("most recent call last") { places.max() } else { places.min() }
        .map(|(_, file, line)| SourceLine { file, line })
}
