//! One submission's verdict, and what led to it.

use super::{bold, dim, evidence, headline, in_colour_of, table};
use crate::check::Verdict;
use crate::judge::{Judgement, TestResult};
use crate::report::words::Locale;
use crate::text::display::{indent, inline, safe};
use crate::text::units::{show_size, show_time};
use std::time::Duration;

const COMPILER_LINES: usize = 40;
const COMPILER_COLUMNS: usize = 300;

/// With `lists_tests`, each test that ran gets a line.
pub fn render(judgement: &Judgement, locale: Locale, lists_tests: bool) -> String {
    let mut text = headline(&locale.headline(judgement));
    let has_run = !matches!(judgement.verdict, Verdict::CompileError | Verdict::JudgeError);
    if has_run {
        text += &format!("  {} ms  {} KB", judgement.time_ms, judgement.memory_kb);
    }
    text += &format!("\n{}\n", dim(context(judgement, has_run)));
    if let Some(message) = &judgement.message {
        text += &format!("\n{}", long_message(message));
    }
    if !judgement.groups.is_empty() {
        text += &format!("\n{}", groups(judgement));
    }
    if lists_tests && has_run {
        text += &format!("\n{}", table(&judgement.tests.iter().map(test_row).collect::<Vec<_>>(), 2));
    }
    if let Some(test) = judgement.first_failure().filter(|_| has_run) {
        text += &format!("\n{}\n{}", bold(format!("Test {}", inline(&test.name))), evidence::render(test));
    }
    let notes = judgement.notes.iter().filter(|note| Some(*note) != judgement.hint.as_ref());
    text.extend(notes.map(|note| format!("\n{} {}\n", bold("Note:"), inline(note))));
    text.extend(judgement.hint.iter().map(|hint| format!("\n{} {}\n", bold("Hint:"), inline(hint))));
    text
}

fn context(judgement: &Judgement, has_run: bool) -> String {
    let time = show_time(Duration::from_millis(judgement.time_limit_ms));
    let mut parts =
        vec![format!("{} ({})", judgement.submission, judgement.language), judgement.problem.clone()];
    if has_run {
        parts.push(format!("{}/{} tests", judgement.passed, judgement.total));
        parts.push(format!("limits {time}, {}", show_size(judgement.memory_limit_kb << 10)));
    }
    parts.push(format!("sandbox {}", judgement.sandbox));
    inline(&parts.join(" · "))
}

/// The start of a message that may be a compiler's pages of template errors.
pub fn long_message(message: &str) -> String {
    let message = safe(message);
    let lines: Vec<String> = message.lines().map(|line| crate::text::clip(line, COMPILER_COLUMNS)).collect();
    let mut text = indent(&lines[..lines.len().min(COMPILER_LINES)].join("\n"), 2);
    if lines.len() > COMPILER_LINES {
        text += &format!("  {}\n", dim("… (--json has more)"));
    }
    text
}

fn groups(judgement: &Judgement) -> String {
    let rows = judgement.groups.iter().map(|group| {
        let points = group.max_score.map_or(group.score.to_string(), |max| format!("{}/{max}", group.score));
        let verdict = match group.verdict {
            Verdict::Skipped => "skipped".to_owned(),
            verdict => verdict.to_string(),
        };
        vec![inline(&group.name), points, in_colour_of(group.verdict, verdict)]
    });
    table(&rows.collect::<Vec<_>>(), 2)
}

fn test_row(test: &TestResult) -> Vec<String> {
    let mut row = vec![inline(&test.name), in_colour_of(test.verdict, test.verdict)];
    if test.verdict != Verdict::Skipped {
        row.extend([format!("{:>5} ms", test.time_ms), format!("{:>7} KB", test.memory_kb)]);
        row.extend(test.reason.as_deref().map(inline));
    }
    row
}
