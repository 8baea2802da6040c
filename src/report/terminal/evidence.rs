//! A failed run: its input, the outputs as a short diff, and the end of stderr.

use super::{bold, dim, in_colour_of};
use crate::check::{Excerpt, Verdict};
use crate::judge::TestResult;
use crate::sandbox::Transcript;
use crate::text::display::{indent, safe, visible};
use similar::{ChangeTag, TextDiff};
use unicode_width::UnicodeWidthStr;

pub fn render(test: &TestResult) -> String {
    let mut text = test.message.as_ref().map_or(String::new(), |message| indent(&safe(message), 2));
    let Some(evidence) = &test.evidence else { return text };
    text += &section("Input", &listing(&evidence.input));
    match (&evidence.expected, &evidence.got) {
        (Some(expected), Some(actual)) if expected.mark.is_some() => {
            let key = dim("(- expected, + got)");
            text += &format!("  {} {key}\n{}", bold("Output"), diff(expected, actual, test.verdict));
        }
        (expected, actual) => {
            text.extend(expected.iter().map(|expected| section("Expected", &listing(expected))));
            let is_telling =
                |actual: &&Excerpt| !actual.lines.is_empty() || test.verdict == Verdict::WrongAnswer;
            text.extend(actual.iter().filter(is_telling).map(|actual| section("Got", &listing(actual))));
        }
    }
    text.extend(evidence.transcript.iter().map(exchange));
    if !evidence.stderr.is_empty() {
        text += &section("End of stderr", &indent(&safe(&evidence.stderr), 4));
    }
    text
}

pub fn section(title: &str, body: &str) -> String {
    format!("  {}\n{body}", bold(title))
}

pub fn listing(excerpt: &Excerpt) -> String {
    let mut text: String =
        excerpt.lines.iter().map(|line| format!("    {}\n", visible(line, false))).collect();
    if excerpt.continues || excerpt.lines.is_empty() {
        text += &format!("    {}\n", dim(if excerpt.continues { "…" } else { "(nothing)" }));
    }
    text
}

fn diff(expected: &Excerpt, actual: &Excerpt, verdict: Verdict) -> String {
    let [old, new] = [expected, actual]
        .map(|it| it.lines.iter().map(|line| line.trim_end_matches('\r')).collect::<Vec<_>>());
    // An output that ends too soon has no line of its own to point at.
    let has_ended = actual.mark.is_some_and(|(line, _)| line >= actual.lines.len());
    let is_same = old == new;
    let [old, new] = if is_same {
        [expected, actual].map(|it| it.lines.iter().map(|it| &**it).collect())
    } else {
        [old, new]
    };
    let mut text = String::new();
    for change in TextDiff::from_slices(&old, &new).iter_all_changes() {
        let (excerpt, index, sign, colour) = match change.tag() {
            ChangeTag::Delete => (expected, change.old_index(), '-', Some(Verdict::Accepted)),
            ChangeTag::Insert => (actual, change.new_index(), '+', Some(Verdict::WrongAnswer)),
            ChangeTag::Equal => (actual, change.new_index(), ' ', None),
        };
        let index = index.unwrap_or(0);
        let (line, number) = (change.value(), format!("{:>5}", excerpt.first_line + index as u64));
        let marks_spaces = colour.is_some() && (verdict == Verdict::PresentationError || line.ends_with(' '));
        let shown = format!("{sign} {}", visible(line, marks_spaces));
        text +=
            &format!("{} {}\n", dim(&number), colour.map_or(shown.clone(), |it| in_colour_of(it, &shown)));
        if let Some((_, byte)) = actual.mark.filter(|(line, _)| sign != '-' && *line == index) {
            let before = visible(line.get(..byte).unwrap_or(line), marks_spaces);
            let column = number.len() + 3 + before.width();
            text += &format!("{:column$}{}\n", "", in_colour_of(Verdict::WrongAnswer, "^ first difference"));
        }
    }
    if has_ended {
        let words = if actual.lines.is_empty() { "(nothing was printed)" } else { "(the output ends here)" };
        text += &format!("      {}\n", in_colour_of(Verdict::WrongAnswer, format!("+ {words}")));
    } else if expected.continues || actual.continues {
        text += &format!("        {}\n", dim("…"));
    }
    text
}

pub fn exchange(transcript: &Transcript) -> String {
    let mut text = format!("  {} {}\n", bold("Transcript"), dim("(< to the program, > from it)"));
    if transcript.earlier_lines > 0 {
        text += &format!("    {}\n", dim(format!("… {} earlier lines", transcript.earlier_lines)));
    }
    for said in &transcript.lines {
        text +=
            &format!("    {} {}\n", dim(if said.by_program { '>' } else { '<' }), visible(&said.text, false));
    }
    if !transcript.lines.iter().any(|said| said.by_program) && transcript.earlier_lines == 0 {
        text += &format!(
            "    {}\n",
            dim("(the program sent nothing; output that is not flushed does not arrive)")
        );
    }
    text
}
