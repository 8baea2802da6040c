//! One failed run on a student's page: its data whole, and then what the program did.

use super::block::Block;
use crate::check::Excerpt;
use crate::class::feedback::{OwnRun, ShownFailure};
use crate::hunt::Counterexample;
use crate::judge::TestResult;
use crate::report::terminal::{evidence, plain};
use crate::text::clip;
use crate::text::display::safe;
use crate::text::messages::{Locale, say};

/// A browser cannot open a page with much more. A counterexample is seldom near it.
pub const MAX_WHOLE_BYTES: usize = 8 << 20;
const MAX_OUTPUT_BYTES: usize = 64 << 10;

/// Whether the program read an input and printed an answer, so that a student can repeat the run by hand.
pub fn is_plain_run(test: &TestResult) -> bool {
    let kept = test.evidence.as_deref();
    kept.is_some_and(|evidence| {
        evidence.call.is_none()
            && !evidence.is_unit_test
            && evidence.transcript.is_none()
            && evidence.command.is_none()
    })
}

/// An input or an answer of over `max_bytes` is shown only in part.
pub fn of_counterexample(found: &Counterexample, max_bytes: usize, locale: Locale) -> Vec<Block> {
    let whole = |text: &String| (text.len() <= max_bytes).then(|| text.clone());
    let shown = ShownFailure {
        result: found.test.clone(),
        input: whole(&found.input),
        expected: whole(&found.expected),
    };
    let mut blocks = of_test(&shown, locale);
    blocks.extend(shown.input.is_none().then(|| Block::Paragraph(say!(locale, "page-input-too-long"))));
    blocks.extend(found.doubt.iter().map(|doubt| Block::Paragraph(safe(&locale.say(doubt)))));
    let guess = |format: &String| Block::Data([say!(locale, "page-guessed"), safe(format)]);
    blocks.extend(found.guessed_format.iter().map(guess));
    blocks
}

/// What a program did on an input of the student's own.
pub fn of_own_run(OwnRun { result, hint }: &OwnRun, locale: Locale) -> Vec<Block> {
    let ending = match result.verdict.is_failure() {
        true => locale.verdict(result.verdict, result.reason.as_ref()).in_a_line(),
        false => say!(locale, "page-ran"),
    };
    let mut blocks =
        vec![Block::Paragraph(safe(&format!("{ending} · {} ms · {} KB", result.time_ms, result.memory_kb)))];
    blocks.extend(result.message.iter().chain(hint).map(|said| Block::Paragraph(safe(&locale.say(said)))));
    let Some(kept) = &result.evidence else { return blocks };
    let data = |title: String, text: &str| Block::Data([title, safe(&clip(text, MAX_OUTPUT_BYTES))]);
    match &kept.transcript {
        Some(transcript) => blocks.push(Block::Code(plain(&evidence::exchange(transcript, locale)))),
        None => blocks.extend(kept.got.iter().map(|got| data(say!(locale, "output"), &got.lines.join("\n")))),
    }
    let beside = [(say!(locale, "printed"), &kept.printed), (say!(locale, "stderr"), &kept.stderr)];
    blocks.extend(
        beside.into_iter().filter(|(_, text)| !text.is_empty()).map(|(title, text)| data(title, text)),
    );
    blocks
}

pub fn of_test(shown: &ShownFailure, locale: Locale) -> Vec<Block> {
    match (&shown.input, &shown.expected) {
        (Some(input), expected) => {
            with_data(&shown.result, input, expected.as_deref().unwrap_or_default(), locale)
        }
        _ => vec![Block::Code(plain(&evidence::render(&shown.result, locale)))],
    }
}

/// `expected` is whole or empty. Where the outputs are long, their excerpts show the first difference.
fn with_data(test: &TestResult, input: &str, expected: &str, locale: Locale) -> Vec<Block> {
    let Some(kept) =
        test.evidence.as_deref().filter(|kept| !kept.is_unit_test && kept.whole_call().is_none())
    else {
        return vec![Block::Code(plain(&evidence::render(test, locale)))];
    };
    let command = kept.command.iter().map(|command| Block::Data([say!(locale, "command"), safe(command)]));
    let mut blocks = Vec::from_iter(command);
    if kept.command.is_none() || !input.is_empty() {
        blocks.push(Block::Data([say!(locale, "input"), safe(input)]));
    }
    let is_cut = kept.expected.iter().chain(&kept.got).any(Excerpt::is_cut);
    if kept.transcript.is_none() && (!expected.is_empty() || kept.expected.is_some() && !is_cut) {
        blocks.push(Block::Data([say!(locale, "expected"), safe(expected)]));
    }
    let rest = plain(&evidence::of_run(test, locale, is_cut));
    let has_difference = is_cut && kept.got.as_ref().is_some_and(|got| got.mark.is_some());
    let title =
        if has_difference { say!(locale, "page-where-differs") } else { say!(locale, "page-your-output") };
    blocks.extend((!rest.is_empty()).then_some(Block::Data([title, rest])));
    blocks
}
