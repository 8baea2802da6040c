//! Comparisons that look at only a part of an output: its numbers, its words, or what a pattern finds.

use super::number;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Focus {
    Numbers,
    /// In lower case, with no punctuation.
    Words,
    /// Its groups or, if it has none, all that it matches.
    Pattern(String),
}

/// A piece of a text, and its offset there.
pub type Piece = (usize, String);

impl Focus {
    /// Every piece counts, so an output that lists all possible answers has too many.
    pub fn pieces(&self, text: &str) -> Vec<Piece> {
        match self {
            Focus::Numbers => numbers(text).collect(),
            Focus::Words => words(text),
            Focus::Pattern(pattern) => {
                let Ok(pattern) = Regex::new(&format!("(?m){pattern}")) else { return Vec::new() };
                let groups = |found: regex_lite::Captures| {
                    let wanted = found.iter().skip(usize::from(found.len() > 1)).flatten();
                    Vec::from_iter(wanted.map(|it| (it.start(), it.as_str().trim().to_owned())))
                };
                pattern.captures_iter(text).flat_map(groups).collect()
            }
        }
    }
}

/// A hyphen after a letter or a digit is no minus sign.
fn numbers(text: &str) -> impl Iterator<Item = Piece> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:\B-)?(?:\d+(?:\.\d+)?|\B\.\d+)(?:[eE][-+]?\d+)?").expect("it is valid")
    });
    NUMBER.find_iter(text).map(|found| (found.start(), found.as_str().into()))
}

/// A number keeps its sign and its point.
fn words(text: &str) -> Vec<Piece> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, number) in numbers(text).chain([(text.len(), String::new())]) {
        for word in text[start..at].split_inclusive(|it: char| !it.is_alphanumeric() && !"'’".contains(it))
        {
            pieces.push((start, crate::text::squashed(word)));
            start += word.len();
        }
        start += number.len();
        pieces.push((at, number));
    }
    pieces.retain(|(_, piece)| !piece.is_empty());
    pieces
}

/// `2.50` is `2.5`. Long integers are compared by their digits, which a float would round.
pub fn is_same_number(expected: &str, actual: &str) -> bool {
    match (expected.parse::<i128>(), actual.parse::<i128>()) {
        (Ok(expected), Ok(actual)) => expected == actual,
        _ if [expected, actual].iter().all(|it| !it.contains(['.', 'e', 'E'])) => false,
        _ => number::is_close(expected.as_bytes(), actual.as_bytes(), Some(0.0), None),
    }
}

#[test]
fn each_focus_keeps_its_own_pieces() {
    let text = "It's -2.50, (rows 1-3): DONE.\nx=.5";
    let pieces = |focus: Focus| Vec::from_iter(focus.pieces(text).into_iter().map(|it| it.1)).join(" ");
    assert_eq!(pieces(Focus::Numbers), "-2.50 1 3 .5");
    assert_eq!(pieces(Focus::Words), "its -2.50 rows 1 3 done x .5");
    assert_eq!(pieces(Focus::Pattern(r"(\d)-(\d)|^x=(.*)".into())), "1 3 .5");
}
