//! Comparisons that look at only a part of an output: its numbers, its words, or what a pattern finds.

use super::number;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Focus {
    Numbers,
    /// The words and numbers, in lower case and with no punctuation.
    Words,
    /// The groups that a regular expression captures or, if it has no groups, its whole matches.
    Pattern(String),
}

/// A piece of a text, and its offset there.
pub type Piece = (usize, String);

impl Focus {
    /// The focus to use for this answer. If this focus finds nothing in the answer, almost any output would
    /// pass, so the words are compared instead.
    pub fn for_answer(&self, answer: &str) -> &Focus {
        if self.pieces(answer).is_empty() { &Focus::Words } else { self }
    }

    /// All the pieces that this focus finds in a text. Each one counts, so a program cannot pass by printing
    /// every possible answer.
    pub fn pieces(&self, text: &str) -> Vec<Piece> {
        match self {
            Focus::Numbers => {
                numbers(&without_colours(text)).map(|(place, number)| (place.start, number)).collect()
            }
            Focus::Words => words(&without_colours(text)),
            Focus::Pattern(pattern) => {
                let Ok(pattern) = Regex::new(&format!("(?m){pattern}")) else { return Vec::new() };
                let groups = |found: regex_lite::Captures| {
                    let wanted = found.iter().skip(usize::from(found.len() > 1)).flatten();
                    Vec::from_iter(wanted.map(|found| (found.start(), found.as_str().trim().to_owned())))
                };
                pattern.captures_iter(text).flat_map(groups).collect()
            }
        }
    }
}

/// Replaces a terminal's escape codes with as many spaces, so that no offset changes.
fn without_colours(text: &str) -> Cow<'_, str> {
    static CODE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").expect("it is valid"));
    CODE.replace_all(text, |code: &regex_lite::Captures| " ".repeat(code[0].len()))
}

/// Each number in a text, with its place. A hyphen after a letter or a digit is not a minus sign, and a
/// currency sign may stand between the minus and the digits. A row of dots or hyphens is only padding.
fn numbers(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"\.{2,}|-{3,}|(\B-(?:[A-Z]{0,2}[$¢£¥₠-₿￦] ?)?|−(?:[$¢£¥₠-₿￦] ?)?)?((?:\d+(?:\.\d+)?|\B\.\d+)(?:[eE][-+]?\d+)?)";
        Regex::new(pattern).expect("it is valid")
    });
    NUMBER.captures_iter(text).filter_map(|found| {
        Some((
            found.get(0)?.range(),
            format!("{}{}", found.get(1).map_or("", |_| "-"), found.get(2)?.as_str()),
        ))
    })
}

pub fn without_thousands_separators(text: &str) -> Cow<'_, str> {
    static DIGITS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\.{2,}|\.?\d+(?:,\d+)+").expect("it is valid"));
    DIGITS.replace_all(text, |found: &regex_lite::Captures| {
        let (first, rest) = found[0].split_once(',').unwrap_or_default();
        let is_grouped = first.len() <= 3
            && !first.starts_with(['.', '0'])
            && rest.split(',').all(|group| group.len() == 3);
        if is_grouped { found[0].replace(',', "") } else { found[0].into() }
    })
}

/// Splits a text into words and numbers. Punctuation is dropped, but a number keeps its sign and its point.
fn words(text: &str) -> Vec<Piece> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (place, number) in numbers(text).chain([(text.len()..text.len(), String::new())]) {
        for word in text[start..place.start]
            .split_inclusive(|character: char| !character.is_alphanumeric() && !"'’".contains(character))
        {
            pieces.push((start, crate::text::squashed(word)));
            start += word.len();
        }
        start = place.end;
        pieces.push((place.start, number));
    }
    pieces.retain(|(_, piece)| !piece.is_empty());
    pieces
}

/// Whether two numbers have the same value, as `2.50` and `2.5` do. Long integers are not compared as floats,
/// which would round them.
pub fn is_same_number(expected: &str, actual: &str) -> bool {
    match (expected.parse::<i128>(), actual.parse::<i128>()) {
        (Ok(expected), Ok(actual)) => expected == actual,
        _ if [expected, actual].iter().all(|number| !number.contains(['.', 'e', 'E'])) => false,
        _ => number::is_close(expected.as_bytes(), actual.as_bytes(), Some(0.0), None),
    }
}

#[test]
fn each_focus_keeps_its_own_pieces() {
    let text = "\x1b[2JIt's \x1b[1;92m-2.50\x1b[0m, (rows 1-3): DONE.\nx=.5";
    let pieces =
        |focus: Focus| Vec::from_iter(focus.pieces(text).into_iter().map(|(_, piece)| piece)).join(" ");
    assert_eq!(pieces(Focus::Numbers), "-2.50 1 3 .5");
    assert_eq!(pieces(Focus::Words), "its -2.50 rows 1 3 done x .5");
    assert_eq!(pieces(Focus::Pattern(r"(\d)-(\d)|^x=(.*)".into())), "1 3 .5");
}

#[test]
fn a_number_keeps_its_sign_beside_a_currency_and_may_be_grouped() {
    let text = without_thousands_separators(
        "-$5.00 $-6 −7 3-$4 12,600.5 1,2,300 0.125,250 1234,567 a....81.5 b---9 c...1,000 5--3",
    );
    let numbers = Vec::from_iter(numbers(&text).map(|(_, number)| number));
    assert_eq!(numbers.join(" "), "-5.00 -6 -7 3 4 12600.5 1 2 300 0.125 250 1234 567 81.5 9 1000 5 -3");
}
