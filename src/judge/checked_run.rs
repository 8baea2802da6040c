//! Runs a program with its language's checks on, such as sanitizers, to name the line that goes wrong.

use super::Judge;
use super::case::TestCase;
use super::limits::LanguageLimits;
use super::prepared::PreparedProblem;
use super::runner::TestRunner;
use crate::error::Result;
use crate::program::{BuildResult, Source};
use crate::sandbox::End;
use crate::text::clip;
use crate::text::messages::{Message, message};
use crate::text::units::MB;
use regex_lite::Regex;
use std::time::Duration;

/// What runtimes and sanitizers say, and what that means. The first that fits is taken.
fn causes() -> [(&'static str, Message); 10] {
    [
        ("LeakSanitizer", message!("why-leak")),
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

/// A line of one of the program's own files, which is given by its place among them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceLine {
    pub file: usize,
    pub line: usize,
}

impl SourceLine {
    /// Such as `main.c:12`.
    pub fn shown_in(self, source: &Source) -> String {
        let name = source.files.keys().nth(self.file).map_or("", |name| source.real_name(name));
        format!("{name}:{}", self.line)
    }
}

/// What a run with checks has shown.
pub enum Checked {
    Fault {
        cause: Message,
        /// The runtime's own words, which may quote the input.
        said: String,
        place: Option<SourceLine>,
    },
    /// It ended with a status of its own choice, and nothing was reported.
    Exited {
        reason: String,
        said: String,
    },
    Passed,
    /// It had to be stopped.
    Unfinished,
}

impl Judge {
    /// The inner error is the compiler's words.
    pub fn checked_runner<'a>(
        &'a self,
        prepared: &'a PreparedProblem,
        source: &Source,
        time: Duration,
        finds_leaks: bool,
    ) -> Result<Result<TestRunner<'a>, String>> {
        let checked = source.with_checks(finds_leaks);
        // Checks cost memory.
        let usual = prepared.limits_for(&source.language);
        let limits = LanguageLimits { time, cutoff: time, memory: usual.memory * 3 + 512 * MB, ..usual };
        Ok(match self.build(&prepared.problem.spec, &checked)? {
            BuildResult::Ready(program) => Ok(self.runner_for(prepared, program, limits)),
            BuildResult::Rejected(said) => Err(said),
        })
    }
}

impl TestRunner<'_> {
    /// Call it on a runner from `Judge::checked_runner`.
    pub fn run_checked(&self, source: &Source, case: &TestCase) -> Result<Checked> {
        let outcome = self.observe(case)?;
        if !matches!(outcome.end, End::Exited(1..) | End::Signalled(_)) {
            return Ok(if outcome.succeeded() { Checked::Passed } else { Checked::Unfinished });
        }
        let stderr = self.program.with_real_names(&outcome.stderr);
        let telling = |(pattern, cause): (&str, Message)| {
            let pattern = Regex::new(pattern).ok()?;
            let is_telling =
                |line: &&str| pattern.is_match(line) && !line.trim_start().starts_with(['#', '|']);
            Some((cause, stderr.lines().find(is_telling)?))
        };
        let reason = self.program.language().crash_reason(&outcome);
        let report =
            stderr.lines().find(|line| line.contains("runtime error: ") || line.contains("Sanitizer: "));
        let (line, place) =
            (report.or(stderr.lines().last()).unwrap_or_default(), innermost_line(source, &stderr));
        Ok(match causes().into_iter().find_map(telling) {
            Some((cause, line)) => Checked::Fault { cause, said: essence(line), place },
            None if report.is_some() => {
                Checked::Fault { cause: message!("why-undefined"), said: essence(line), place }
            }
            None if place.is_none() && matches!(outcome.end, End::Exited(_)) => {
                Checked::Exited { reason, said: essence(line) }
            }
            None => {
                Checked::Fault { cause: message!("why-crash", reason = reason), said: essence(line), place }
            }
        })
    }
}

fn essence(line: &str) -> String {
    let words =
        line.split_once("runtime error: ").or(line.split_once("Sanitizer: ")).map_or(line, |(_, rest)| rest);
    clip(words.split(" on address").next().unwrap_or_default().trim(), 200)
}

/// Python lists the innermost call last. The program can print any number as a line's, such as a part of a secret
/// input, so only a line that has code is believed.
fn innermost_line(source: &Source, said: &str) -> Option<SourceLine> {
    let places = source.files.iter().enumerate().flat_map(|(file, (name, text))| {
        let name = regex_lite::escape(source.real_name(name));
        let pattern = Regex::new(&format!(r#"\b{name}(?:", line |:)(\d+)"#)).ok();
        let lines = Vec::from_iter(text.split(|&byte| byte == b'\n'));
        let has_code =
            |line: &usize| lines.get(line.wrapping_sub(1)).is_some_and(|code| !code.trim_ascii().is_empty());
        let found = pattern.iter().flat_map(|pattern| pattern.captures_iter(said));
        Vec::from_iter(
            found.filter_map(|found| {
                Some((found.get(0)?.start(), file, found[1].parse().ok().filter(has_code)?))
            }),
        )
    });
    if said.contains("most recent call last") { places.max() } else { places.min() }
        .map(|(_, file, line)| SourceLine { file, line })
}
