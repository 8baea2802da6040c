//! Hints from how an output differs from the answer.

use crate::check::{Excerpt, Verdict};
use crate::judge::judgement::TestResult;
use crate::judge::test_run::Evidence;
use crate::program::Source;
use crate::text::messages::{Message, message};

pub fn hint(test: &TestResult, source: &Source) -> Option<Message> {
    let evidence = test.evidence.as_ref().filter(|_| test.verdict == Verdict::WrongAnswer)?;
    let returned =
        evidence.got.as_ref().and_then(|got| got.lines.first()).filter(|_| evidence.call.is_some());
    if returned.is_some_and(|result| ["None", "undefined", "null"].contains(&result.trim())) {
        return Some(if evidence.printed.is_empty() {
            message!("hint-no-return")
        } else {
            message!("hint-return")
        });
    }
    if evidence.call.is_none() && only_defines_solution(evidence, source) {
        return Some(message!("hint-only-defines"));
    }
    let of_overflow =
        overflow(test).zip(source.language.wide_integer.as_ref()).map(|((expected, got), wide)| {
            message!("hint-overflow", got = got.to_string(), expected = expected.to_string(), wide = wide)
        });
    of_overflow.or_else(|| wrong_form(evidence))
}

/// Whether the program is a function for a site that calls one, and so neither reads nor prints.
fn only_defines_solution(evidence: &Evidence, source: &Source) -> bool {
    let defines = |(_, bytes): (&str, &[u8])| {
        let text = String::from_utf8_lossy(bytes);
        ["def solution(", "function solution(", "class Solution"].iter().any(|start| text.contains(start))
    };
    !evidence.read_input
        && evidence.got.as_ref().is_some_and(|got| got.lines.is_empty())
        && source.named_files().any(defines)
}

/// The integer at the first difference.
fn marked_integer(excerpt: &Option<Excerpt>) -> Option<i128> {
    let excerpt = excerpt.as_ref()?;
    let (line, column) = excerpt.mark?;
    let line = excerpt.lines.get(line)?;
    let start = line.get(..column)?.rfind([' ', '\t']).map_or(0, |at| at + 1);
    line[start..].split_whitespace().next()?.parse().ok()
}

/// The expected integer and the printed one, if their difference looks like an overflow.
pub fn overflow(test: &TestResult) -> Option<(i128, i128)> {
    let evidence = test.evidence.as_ref()?;
    let (expected, got) = (marked_integer(&evidence.expected)?, marked_integer(&evidence.got)?);
    looks_like_overflow(expected, got).then_some((expected, got))
}

fn looks_like_overflow(expected: i128, got: i128) -> bool {
    let fits_32_bits = |number: i128| i32::try_from(number).is_ok();
    let has_wrapped = expected != got && expected.wrapping_sub(got) % (1 << 32) == 0;
    // An overflow before a division or a remainder does not leave the result off by a multiple of 2^32.
    let is_large_and_cut = !fits_32_bits(expected) && fits_32_bits(got) && got.unsigned_abs() > 1 << 24;
    has_wrapped || is_large_and_cut || expected > 1 << 20 && got < -(1 << 20) && got != -expected
}

fn wrong_form(evidence: &Evidence) -> Option<Message> {
    let whole = |excerpt: &Option<Excerpt>| {
        let excerpt = excerpt
            .as_ref()
            .filter(|excerpt| excerpt.mark.is_some() && excerpt.first_line == 1 && !excerpt.continues)?;
        Some(excerpt.lines.join("\n")).filter(|text| !text.contains('…'))
    };
    let (expected, actual) = (whole(&evidence.expected)?, whole(&evidence.got)?);
    let [wanted, got] = [&expected, &actual].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let all_pairs = |fits: fn(&str, &str) -> bool| {
        wanted.len() == got.len() && wanted.iter().zip(&got).all(|(a, b)| a == b || fits(a, b))
    };
    let is_close = |a: &str, b: &str| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(x), Ok(y)) => {
            (a.contains('.') || b.contains(['.', 'e'])) && (x - y).abs() <= 0.005 * x.abs().max(1.0)
        }
        _ => false,
    };
    let mut words = actual
        .split(|character: char| character.is_whitespace() || ":=>".contains(character))
        .filter(|word| !word.is_empty());
    let has_stray_words =
        words.clone().any(|word| word.chars().any(char::is_alphabetic) && !wanted.contains(&word));
    if all_pairs(|a, b| a.to_lowercase() == b.to_lowercase()) {
        Some(message!("hint-case"))
    } else if all_pairs(is_close) {
        Some(message!("hint-precision"))
    } else if has_stray_words
        && !wanted.is_empty()
        && wanted.iter().all(|token| words.any(|word| word == *token))
    {
        Some(message!("hint-prompts"))
    } else {
        None
    }
}

#[test]
fn only_a_likely_overflow_is_called_one() {
    for (expected, got, is_overflow) in [
        (4_000_000_000, -294_967_296, true),
        (1 << 32, 0, true),
        (5_000_050_000, 705_082_704, true),
        (499_999_993, -371_365_433, true),
        (5_000_050_000, 5_000_050_001, false),
        (5_000_050_000, 0, false),
        (7, -1, false),
        (9_000_000, -9_000_000, false),
    ] {
        assert_eq!(looks_like_overflow(expected, got), is_overflow, "{expected} {got}");
    }
}
