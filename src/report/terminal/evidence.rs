//! One run: its input, the expected and the actual output, and its stderr.

use super::{bold, dim, in_colour_of};
use crate::check::{Excerpt, Verdict};
use crate::judge::{Evidence, TestResult};
use crate::sandbox::Transcript;
use crate::text::display::{indent, safe, visible};
use crate::text::messages::{Locale, say};
use unicode_width::UnicodeWidthStr;

pub fn render(test: &TestResult, locale: Locale) -> String {
    let mut text = message_of(test, locale);
    let Some(evidence) = &test.evidence else { return text };
    if let Some(command) = &evidence.command {
        text += &section(&say!(locale, "command"), &indent(&safe(command), 4));
    }
    if evidence.is_unit_test {
        return text + &side_output(evidence, locale);
    }
    match &evidence.call {
        // The test's message already shows the call and both results, unless they were too long to fit.
        Some(call) if text.contains(call) && !text.contains('…') => {
            return text + &side_output(evidence, locale);
        }
        Some(call) if evidence.whole_call().is_some() => {
            text += &section(&say!(locale, "call"), &indent(&safe(call), 4))
        }
        _ => text += &section(&say!(locale, "input"), &listing(&evidence.input, locale)),
    }
    text + &outputs(test, evidence, locale, true)
}

/// What the program did, for a page that shows the input elsewhere. The expected output is included only if
/// `with_expected` is set.
pub fn of_run(test: &TestResult, locale: Locale, with_expected: bool) -> String {
    message_of(test, locale)
        + &test
            .evidence
            .as_ref()
            .map_or(String::new(), |evidence| outputs(test, evidence, locale, with_expected))
}

fn outputs(test: &TestResult, evidence: &Evidence, locale: Locale, with_expected: bool) -> String {
    let mut text = comparison(test, evidence, locale, with_expected);
    text.extend(evidence.transcript.iter().map(|transcript| exchange(transcript, locale)));
    text + &side_output(evidence, locale)
}

/// The expected and the actual output, around their first difference.
pub fn comparison(test: &TestResult, evidence: &Evidence, locale: Locale, with_expected: bool) -> String {
    let mut text = String::new();
    if let Some(expected) =
        evidence.expected.as_ref().filter(|_| with_expected && test.verdict != Verdict::Accepted)
    {
        text += &section(
            &title(say!(locale, "expected"), expected, locale),
            &marked_listing(expected, test.verdict, None, locale),
        );
    }
    let is_telling = |got: &&Excerpt| {
        !got.lines.is_empty() || !test.verdict.is_failure() || test.verdict == Verdict::WrongAnswer
    };
    if let Some(got) = evidence.got.as_ref().filter(is_telling) {
        let name = if test.verdict.is_failure() { say!(locale, "got") } else { say!(locale, "output") };
        text += &section(&title(name, got, locale), &marked_listing(got, test.verdict, got.mark, locale));
    }
    text
}

pub fn message_of(test: &TestResult, locale: Locale) -> String {
    test.message.as_ref().map_or(String::new(), |message| indent(&safe(&locale.say(message)), 2))
}

/// What a run printed beside its answer.
pub fn side_output(evidence: &Evidence, locale: Locale) -> String {
    let printed = match evidence.printed.trim().is_empty() {
        true => String::new(),
        false => section(&say!(locale, "printed"), &indent(&safe(&evidence.printed), 4)),
    };
    printed + &stderr_of(evidence, locale)
}

fn stderr_of(evidence: &Evidence, locale: Locale) -> String {
    let name = if evidence.stderr_is_cut { say!(locale, "end-of-stderr") } else { say!(locale, "stderr") };
    if evidence.stderr.is_empty() {
        String::new()
    } else {
        section(&name, &indent(&safe(&evidence.stderr), 4))
    }
}

pub fn section(title: &str, body: &str) -> String {
    format!("  {}\n{body}", bold(title))
}

fn title(name: String, excerpt: &Excerpt, locale: Locale) -> String {
    match excerpt.first_line as usize {
        ..=1 => name,
        line => format!("{name}, {}", say!(locale, "from-line", line = line)),
    }
}

pub fn listing(excerpt: &Excerpt, locale: Locale) -> String {
    marked_listing(excerpt, Verdict::Accepted, None, locale)
}

/// `pointer` is the line and the byte to point at.
fn marked_listing(
    excerpt: &Excerpt,
    verdict: Verdict,
    pointer: Option<(usize, usize)>,
    locale: Locale,
) -> String {
    let (mut text, in_red) = (String::new(), |words: String| in_colour_of(Verdict::WrongAnswer, words));
    for (at, line) in excerpt.lines.iter().enumerate() {
        let is_marked = excerpt.mark.is_some_and(|(marked, _)| marked == at);
        let shows_spaces = is_marked && (verdict == Verdict::PresentationError || line.ends_with(' '));
        let line = if shows_spaces { line } else { line.trim_end_matches('\r') };
        text += &format!("    {}\n", visible(line, shows_spaces));
        // With one short line, the difference needs no pointing out.
        let is_obvious = excerpt.lines.len() == 1 && !line.contains(' ') && line.len() <= 8 && !shows_spaces;
        if let Some((_, byte)) = pointer.filter(|(marked, _)| *marked == at && !is_obvious) {
            let column = 4 + visible(line.get(..byte).unwrap_or(line), shows_spaces).width();
            text += &format!("{:column$}{}\n", "", in_red(format!("^ {}", say!(locale, "first-difference"))));
        }
    }
    let last = match pointer {
        Some(_) if excerpt.lines.is_empty() => in_red(say!(locale, "nothing-printed")),
        Some((line, _)) if line >= excerpt.lines.len() => in_red(say!(locale, "output-ends")),
        _ if excerpt.continues => dim("…"),
        _ if excerpt.lines.is_empty() => dim(say!(locale, "nothing")),
        _ => return text,
    };
    text + &format!("    {last}\n")
}

pub fn exchange(transcript: &Transcript, locale: Locale) -> String {
    let mut text =
        format!("  {} {}\n", bold(say!(locale, "transcript")), dim(say!(locale, "transcript-key")));
    if transcript.earlier_lines > 0 {
        text += &format!(
            "    {}\n",
            dim(say!(locale, "earlier-lines", count = transcript.earlier_lines as usize))
        );
    }
    for line in &transcript.lines {
        text +=
            &format!("    {} {}\n", dim(if line.by_program { '>' } else { '<' }), visible(&line.text, false));
    }
    if !transcript.lines.iter().any(|line| line.by_program) && transcript.earlier_lines == 0 {
        text += &format!("    {}\n", dim(say!(locale, "nothing-sent")));
    }
    text
}
