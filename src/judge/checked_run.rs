//! Runs a program with its language's checks on, such as sanitizers, to name the line that goes wrong.

use super::Judge;
use super::case::TestCase;
use super::limits::LanguageLimits;
use super::prepared::PreparedProblem;
use super::runner::TestRunner;
use crate::error::Result;
use crate::program::{BuildResult, CrashReason, Source};
use crate::sandbox::End;
use crate::text::clip;
use crate::text::messages::{Message, message};
use crate::text::units::MB;
use regex_lite::Regex;
use std::time::Duration;

/// What a program does wrong, as a run with checks shows it.
#[derive(Debug, Clone, PartialEq)]
pub enum Defect {
    Leak,
    DeepRecursion,
    DivisionByZero,
    Overflow,
    BadIndex,
    EmptyContainer,
    UseAfterFree,
    BadPointer,
    NoReturn,
    FailedAssertion,
    UndefinedBehaviour,
    OtherCrash(CrashReason),
}

/// What runtimes and sanitizers say, and what that means. The first pattern that fits is taken.
const DEFECTS: [(&str, Defect); 10] = [
    ("LeakSanitizer", Defect::Leak),
    (
        "(?i)stack-overflow|RecursionError|StackOverflow|overflowed its stack|call stack size",
        Defect::DeepRecursion,
    ),
    (
        "(?i)division by zero|divide by zero|/ by zero|ZeroDivision|divisor of zero|DivideByZero",
        Defect::DivisionByZero,
    ),
    (
        "(?i)integer overflow|with overflow|cannot be represented in type|shift exponent|left shift of",
        Defect::Overflow,
    ),
    (
        "(?i)buffer-(over|under)flow|out[ _]?of[ _]?(bounds|range)|IndexError|< this->size|insufficient space",
        Defect::BadIndex,
    ),
    ("!this->empty", Defect::EmptyContainer),
    ("(?i)use-after-|double-free", Defect::UseAfterFree),
    ("(?i)null ?pointer|SEGV on unknown address", Defect::BadPointer),
    ("reached the end of a value-returning function", Defect::NoReturn),
    ("(?i)assertion", Defect::FailedAssertion),
];

impl Defect {
    pub fn message(&self) -> Message {
        match self {
            Defect::Leak => message!("why-leak"),
            Defect::DeepRecursion => message!("why-recursion"),
            Defect::DivisionByZero => message!("why-division"),
            Defect::Overflow => message!("why-overflow"),
            Defect::BadIndex => message!("why-index"),
            Defect::EmptyContainer => message!("why-empty"),
            Defect::UseAfterFree => message!("why-freed"),
            Defect::BadPointer => message!("why-pointer"),
            Defect::NoReturn => message!("why-no-return"),
            Defect::FailedAssertion => message!("why-assertion"),
            Defect::UndefinedBehaviour => message!("why-undefined"),
            Defect::OtherCrash(reason) => message!("why-crash", reason = reason.to_string()),
        }
    }

    /// As `message`, but without the name of the crash. A program can choose that name, such as an
    /// exception's, and could use it to spell out a secret input.
    pub fn message_for_secret_test(&self) -> Message {
        match self {
            Defect::OtherCrash(_) => message!("page-crashes"),
            known => known.message(),
        }
    }
}

/// A line in one of the program's own files. `file` is an index into `Source::files`.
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
        cause: Defect,
        /// The runtime's own words, which may quote the input.
        said: String,
        place: Option<SourceLine>,
    },
    /// The program chose to exit with a failing status, and no check reported a fault.
    Exited {
        reason: CrashReason,
        said: String,
    },
    Passed,
    /// The run had to be stopped before the program ended.
    Unfinished,
}

impl Judge {
    /// Builds a source with its checks on, and gives a runner for it. The inner error is the compiler's
    /// message.
    pub fn checked_runner<'a>(
        &'a self,
        prepared: &'a PreparedProblem,
        source: &Source,
        time: Duration,
        finds_leaks: bool,
    ) -> Result<Result<TestRunner<'a>, Message>> {
        let checked = source.with_checks(finds_leaks);
        // A program with checks on needs more memory than usual.
        let usual = prepared.limits_for(&source.language);
        let limits = LanguageLimits { time, cutoff: time, memory: usual.memory * 3 + 512 * MB, ..usual };
        Ok(match self.build(&prepared.problem.spec, &checked)? {
            BuildResult::Ready(program) => Ok(self.runner_for(prepared, program, limits)),
            BuildResult::Rejected(said) => Err(said),
        })
    }
}

impl TestRunner<'_> {
    /// Runs one test and says what the checks found. The runner must come from `Judge::checked_runner`.
    pub fn run_checked(&self, source: &Source, case: &TestCase) -> Result<Checked> {
        let outcome = self.observe(case)?;
        if !matches!(outcome.end, End::Exited(1..) | End::Signalled(_)) {
            return Ok(if outcome.succeeded() { Checked::Passed } else { Checked::Unfinished });
        }
        let stderr = self.program.with_real_files(&outcome.stderr);
        let telling = |(pattern, cause): (&str, Defect)| {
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
        Ok(match DEFECTS.into_iter().find_map(telling) {
            Some((cause, line)) => Checked::Fault { cause, said: essence(line), place },
            None if report.is_some() => {
                Checked::Fault { cause: Defect::UndefinedBehaviour, said: essence(line), place }
            }
            None if outcome.end == End::Exited(case.test.expected_status()) => Checked::Passed,
            None if place.is_none() && matches!(outcome.end, End::Exited(_)) => {
                Checked::Exited { reason, said: essence(line) }
            }
            None => Checked::Fault { cause: Defect::OtherCrash(reason), said: essence(line), place },
        })
    }
}

fn essence(line: &str) -> String {
    let words =
        line.split_once("runtime error: ").or(line.split_once("Sanitizer: ")).map_or(line, |(_, rest)| rest);
    clip(words.split(" on address").next().unwrap_or_default().trim(), 200)
}

/// The line of the innermost call in a stack trace. Python lists that call last, and others list it first. A
/// program could print a part of a secret input as a line number, so only a line with code is believed.
fn innermost_line(source: &Source, said: &str) -> Option<SourceLine> {
    let places = source.files.iter().enumerate().flat_map(|(file, (name, text))| {
        let name = regex_lite::escape(source.real_name(name));
        let pattern = Regex::new(&format!(r#"(?:^|\W){name}(?:", line |:)(\d+)"#)).ok();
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
