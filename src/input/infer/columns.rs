//! Says from a value's tokens whether it is an integer, a decimal, a string, text or one of a few words.

use super::format::Format;
use super::guess::Kind;
use super::shape::{Item, Sample, is_number};
use std::collections::BTreeSet;

const MAX_WORDS: usize = 40;
const MAX_DIGITS: usize = 30;
const MAX_PLACES: usize = 15;

/// What the tokens of one variable have in common.
#[derive(Default)]
struct Column<'a> {
    count: usize,
    /// The different tokens seen. Collecting stops once there are more than `MAX_WORDS`.
    tokens: BTreeSet<&'a str>,
    alphabet: BTreeSet<char>,
    lengths: BTreeSet<usize>,
    places: usize,
    has_other_than_numbers: bool,
    has_stray_spaces: bool,
    /// The indices of the earlier values in view that some token's length differs from. Any value not listed
    /// may be the stated length of the string.
    other_lengths: BTreeSet<usize>,
}

/// The name and kind of each variable that is not an integer.
pub fn kinds(items: &[Item], format: &Format, samples: &[&Sample]) -> Vec<(String, Kind)> {
    let mut columns = Vec::from_iter(format.variables.iter().map(|_| Column::default()));
    for sample in samples {
        sample.start().read(items, 0, &mut |variable, token, in_view| columns[variable].add(token, in_view));
    }
    let variables = format.variables.iter().zip(columns).filter(|(variable, _)| !variable.is_count);
    variables
        .filter_map(|(variable, column)| Some((variable.name.clone(), column.kind(variable.in_view.len())?)))
        .collect()
}

impl<'a> Column<'a> {
    fn add(&mut self, token: &'a str, in_view: &[Option<u32>]) {
        let length = token.chars().count();
        self.count += 1;
        self.tokens.extend((self.tokens.len() <= MAX_WORDS).then_some(token));
        self.alphabet.extend(token.chars());
        self.lengths.insert(length);
        let (whole, fraction) =
            token.trim_start_matches('-').split_once('.').unwrap_or((token.trim_start_matches('-'), ""));
        self.places = self.places.max(fraction.len());
        self.has_other_than_numbers |=
            !is_number(token) || whole.len() > 1 && whole.starts_with('0') || token == "-0";
        self.has_stray_spaces |= token.starts_with(' ') || token.contains("  ");
        self.other_lengths.extend((0..in_view.len()).filter(|&at| in_view[at] != Some(length as u32)));
    }

    fn kind(self, in_view: usize) -> Option<Kind> {
        let longest = self.lengths.last().copied().unwrap_or(0);
        let has_stated_length = self.other_lengths.len() < in_view && (self.lengths.len() > 1 || longest > 3);
        let is_numeric = !self.has_other_than_numbers && longest <= MAX_DIGITS && self.places <= MAX_PLACES;
        let alphabet = String::from_iter(&self.alphabet);
        if is_numeric && self.places > 0 {
            Some(Kind::Decimal { places: self.places as u32 })
        } else if is_numeric && !has_stated_length {
            None
        } else if !has_stated_length && self.is_vocabulary() {
            Some(Kind::OneOf { words: self.tokens.iter().map(|word| word.to_string()).collect() })
        } else {
            Some(Kind::Text { is_words: self.alphabet.contains(&' ') && !self.has_stray_spaces, alphabet })
        }
    }

    /// Whether the tokens are best drawn from a fixed list. That suits a few words that recur, and tokens
    /// such as times and dates, which random characters would not form.
    fn is_vocabulary(&self) -> bool {
        let is_quotable =
            self.tokens.iter().all(|token| !token.is_empty() && !token.contains('\'') && token.len() <= 30);
        let letters = self.alphabet.iter().filter(|character| character.is_alphabetic()).count();
        // Short strings of a few letters recur by chance.
        let times = if letters > 4 || self.tokens.len() == 1 { 2 } else { 4 };
        let recur = self.tokens.len() <= 12 && self.count >= times * self.tokens.len();
        let classes = |token: &str| {
            Vec::from_iter(token.chars().map(|character| match character {
                _ if character.is_ascii_digit() => '0',
                _ if character.is_uppercase() => 'A',
                _ if character.is_alphabetic() => 'a',
                other => other,
            }))
        };
        let pattern = |token: &&str| {
            let mut pattern = classes(token);
            pattern.dedup();
            pattern
        };
        let patterns = BTreeSet::from_iter(self.tokens.iter().map(pattern));
        let is_patterned = patterns.len() == 1 && patterns.iter().all(|pattern| pattern.len() > 1);
        is_quotable
            && self.tokens.len() <= MAX_WORDS
            && self.lengths.last() > Some(&1)
            && (recur || is_patterned)
    }
}
