//! Hints from how a program ended.

use crate::check::Verdict;
use crate::judge::judgement::TestResult;
use crate::judge::test_run::Evidence;
use crate::program::{CrashReason, Grammar, Source};
use crate::text::messages::{Message, message};
use regex_lite::Regex;

pub fn hint(test: &TestResult, source: &Source) -> Option<Message> {
    let has = |pattern: &str| {
        Regex::new(pattern).is_ok_and(|pattern| {
            source.named_files().any(|(_, bytes)| pattern.is_match(&String::from_utf8_lossy(bytes)))
        })
    };
    match &test.reason {
        Some(CrashReason::RecursionError) => Some(message!("hint-recursion-limit")),
        Some(reason) if reason.is_stack_overflow() => Some(message!("hint-too-deep")),
        Some(CrashReason::EndOfFile) if waits_after_answer(test.evidence.as_ref()?) => {
            Some(message!("hint-final-input"))
        }
        // C leaves the exit status of a `void main` to chance.
        Some(CrashReason::ExitStatus)
            if Grammar::of(&source.language) == Some(Grammar::C) && has(r"\bvoid\s+main\s*\(") =>
        {
            Some(message!("hint-void-main"))
        }
        _ if test.verdict == Verdict::MemoryLimit && has(r"setrecursionlimit\s*\(") => {
            Some(message!("hint-raised-recursion-limit"))
        }
        _ => None,
    }
}

/// Whether a Python program printed something, and then ran out of input at an `input(…)` whose result it
/// does not use, as in "Press Enter to exit".
fn waits_after_answer(evidence: &Evidence) -> bool {
    let bare_input = Regex::new(r"(?m)^    input\(.*\)\s*(#.*)?\n( *[~^]+\n)?EOFError");
    let has_printed = evidence.got.as_ref().is_some_and(|got| !got.lines.is_empty());
    has_printed && bare_input.is_ok_and(|pattern| pattern.is_match(&evidence.stderr))
}
