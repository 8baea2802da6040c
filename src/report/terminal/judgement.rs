//! One submission's verdict, and what led to it.

use super::{bold, coloured, dim, evidence, headline, hunt, in_colour_of, table};
use crate::check::{Excerpt, Verdict};
use crate::hunt::Speed;
use crate::judge::{CheckOutcome, Evidence, Judgement, Score, TestResult};
use crate::report::words::PARTIAL_COLOUR;
use crate::submit::SubmissionResult;
use crate::text::display::{indent, inline, safe};
use crate::text::messages::{Locale, Message, say};
use crate::text::units::{show_size, show_time};
use std::time::Duration;

const COMPILER_LINES: usize = 40;
const COMPILER_COLUMNS: usize = 300;

/// The verdict, with any caveat on the same line.
pub fn verdict_line(judgement: &Judgement, locale: Locale) -> String {
    let mut line = headline(&locale.headline(judgement));
    if has_run(judgement) {
        line += &format!("  {} ms  {} KB", judgement.time_ms, judgement.memory_kb);
        let caveat = judgement.caveat.as_ref().map(|caveat| locale.say(caveat));
        line.extend(
            caveat.map(|caveat| format!("  {}", coloured(format!("({})", inline(&caveat)), PARTIAL_COLOUR))),
        );
    }
    line + "\n"
}

fn has_run(judgement: &Judgement) -> bool {
    !matches!(judgement.verdict, Verdict::CompileError | Verdict::JudgeError)
}

/// With `lists_tests`, each test gets a line in a table. With `shows_passes`, the input and output of passed
/// tests are shown too, and not only those of the first failure.
pub fn render(result: &SubmissionResult, locale: Locale, lists_tests: bool, shows_passes: bool) -> String {
    let judgement = &result.judgement;
    let mut text = verdict_line(judgement, locale) + &dim(context(result, locale)) + "\n";
    if let Some(message) = &judgement.message {
        // An editor finds a compiler's `file:line` only at the start of a line.
        let margin = if judgement.verdict == Verdict::CompileError { 0 } else { 2 };
        text += &format!("\n{}", long_message_at(message, locale, margin));
    }
    if !judgement.groups.is_empty() {
        text += &format!("\n{}", groups(judgement, locale));
    }
    if let Some(output) = judgement.grader.as_ref().and_then(|run| run.output.clone()) {
        text += &format!("\n{}\n{}", bold(say!(locale, "grader-says")), long_message(&output.into(), locale));
    }
    if !judgement.checks.is_empty() && has_run(judgement) {
        text += &format!("\n{}", checks(judgement, locale));
    }
    if lists_tests && has_run(judgement) {
        text += &format!("\n{}", table(&judgement.tests.iter().map(test_row).collect::<Vec<_>>(), 2));
    }
    let first_failure = judgement.first_failure().map(|test| &test.name);
    let is_shown = |test: &&TestResult| {
        Some(&test.name) == first_failure
            || test.evidence.is_some() && (shows_passes || test.verdict == Verdict::Skipped)
    };
    let shown = Vec::from_iter(judgement.tests.iter().filter(is_shown).filter(|_| has_run(judgement)));
    text.extend(shown.iter().map(|test| {
        format!("\n{}\n{}", test_title(test, locale, shows_passes), evidence::render(test, locale))
    }));
    let is_cut = |evidence: &Evidence| {
        evidence.stderr_is_cut
            || evidence.expected.iter().chain(&evidence.got).chain([&evidence.input]).any(Excerpt::is_cut)
    };
    if shown.iter().filter_map(|test| test.evidence.as_deref()).any(is_cut) {
        text += &format!("  {}\n", dim(say!(locale, "more-with-full")));
    }
    let notes = judgement.notes.iter().filter(|note| Some(*note) != judgement.hint.as_ref());
    let labelled = |label: String, message| format!("\n{} {}\n", bold(label), inline(&locale.say(message)));
    text.extend(
        notes.chain(&judgement.doubt).map(|note| labelled(say!(locale, "label-judgement-note"), note)),
    );
    text.extend(judgement.hint.iter().map(|hint| labelled(say!(locale, "label-hint"), hint)));
    text.extend(result.speed.iter().map(|speed| format!("\n{}\n", speed_line(speed, locale))));
    text.extend(result.explanation.iter().map(|explanation| hunt::explanation(explanation, locale)));
    text.extend(result.hunt.iter().map(|summary| format!("\n{}", hunt::summary(summary, locale))));
    text
}

pub fn speed_line(speed: &Speed, locale: Locale) -> String {
    let label = match speed.too_slow {
        true => coloured(say!(locale, "label-warning"), PARTIAL_COLOUR),
        false => bold(say!(locale, "label-speed")),
    };
    format!("{label} {}", inline(&locale.say(&speed.message)))
}

fn test_title(test: &TestResult, locale: Locale, has_verdict: bool) -> String {
    let name =
        inline(&test.title.as_ref().map_or(test.name.clone(), |title| format!("{} ({title})", test.name)));
    match test.verdict {
        Verdict::Skipped if test.message.is_none() => bold(say!(locale, "test-without-answer", name = name)),
        verdict if has_verdict => {
            format!("{}  {}", bold(say!(locale, "test-title", name = name)), in_colour_of(verdict, verdict))
        }
        _ => bold(say!(locale, "test-title", name = name)),
    }
}

fn context(result: &SubmissionResult, locale: Locale) -> String {
    let judgement = &result.judgement;
    let time = show_time(Duration::from_millis(judgement.time_limit_ms));
    let mut parts =
        vec![format!("{} ({})", judgement.submission, judgement.language), locale.say(&result.problem())];
    if has_run(judgement) {
        parts.push(say!(locale, "tests-passed", passed = judgement.passed, total = judgement.total));
        parts.push(say!(locale, "limits", time = time, memory = show_size(judgement.memory_limit_kb << 10)));
    }
    parts.push(say!(locale, "sandbox", tier = judgement.sandbox.name()));
    inline(&parts.join(" · "))
}

/// Only the start of a message, since a compiler may print pages of template errors.
pub fn long_message(message: &Message, locale: Locale) -> String {
    long_message_at(message, locale, 2)
}

fn long_message_at(message: &Message, locale: Locale, margin: usize) -> String {
    let message = safe(&locale.say(message));
    let lines: Vec<String> = message.lines().map(|line| crate::text::clip(line, COMPILER_COLUMNS)).collect();
    let mut text = indent(&lines[..lines.len().min(COMPILER_LINES)].join("\n"), margin);
    if lines.len() > COMPILER_LINES {
        text += &format!("  {}\n", dim(say!(locale, "more-in-json")));
    }
    text
}

fn groups(judgement: &Judgement, locale: Locale) -> String {
    let rows = judgement.groups.iter().map(|group| {
        let points = group.max_score.map_or(group.score.to_string(), |max| format!("{}/{max}", group.score));
        let verdict = match group.verdict {
            Verdict::Skipped => say!(locale, "label-skipped"),
            verdict => verdict.to_string(),
        };
        vec![inline(&group.name), points, in_colour_of(group.verdict, verdict)]
    });
    table(&rows.collect::<Vec<_>>(), 2)
}

fn checks(judgement: &Judgement, locale: Locale) -> String {
    let most = judgement.points_of_tests();
    let earned = Score(judgement.share_of_tests().unwrap_or_default() * most);
    let mut rows = vec![vec![say!(locale, "label-tests"), format!("{earned}/{}", Score(most))]];
    rows.extend(judgement.checks.iter().map(|check| match check.score {
        Some(score) => vec![inline(&check.name), format!("{score}/{}", check.max_score)],
        None => {
            vec![inline(&check.name), format!("-/{}", check.max_score), dim(say!(locale, "check-by-teacher"))]
        }
    }));
    let reason = |check: &CheckOutcome| {
        let message = long_message(check.message.as_ref()?, locale);
        Some(format!("\n{}\n{message}", bold(inline(&check.name))))
    };
    table(&rows, 2) + &String::from_iter(judgement.checks.iter().filter_map(reason))
}

fn test_row(test: &TestResult) -> Vec<String> {
    let mut row = vec![inline(&test.name), in_colour_of(test.verdict, test.verdict)];
    if test.verdict != Verdict::Skipped {
        row.extend([format!("{:>5} ms", test.time_ms), format!("{:>7} KB", test.memory_kb)]);
        row.extend(test.reason.iter().map(|reason| inline(&reason.to_string())));
    }
    row
}
