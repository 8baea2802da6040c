//! The rules that a function's examples obey.

use super::layout::{Layout, Subject};
use super::shape::{ShapedArguments, items, on_one_line};
use crate::input::alphabet::quoted;
use crate::input::infer::CHANCE;
use crate::signature::{Signature, Type};
use serde_json::Value;
use std::collections::BTreeSet;

const MAX_PLACES: usize = 9;
const MAX_WORDS: usize = 12;
/// With fewer pairs of neighbouring items than this, lists may be sorted by mere chance.
const MIN_NEIGHBOURS: usize = 6;

impl Subject {
    /// The rules that the examples obey, or default rules if there are no examples. A word is quoted in a
    /// rule only if `is_public` accepts it.
    pub fn guessed_rules(&self, is_public: &dyn Fn(&str) -> bool) -> Vec<String> {
        let (written, values) = (&self.written, || self.seen.iter().flatten());
        let bounds = |subject: &str, numbers: Vec<f64>, usual: (f64, f64)| {
            let [low, high] = [f64::min, f64::max].map(|extreme| numbers.iter().copied().reduce(extreme));
            format!("{} <= {subject} <= {}", low.unwrap_or(usual.0), high.unwrap_or(usual.1))
        };
        let numbers = || Vec::from_iter(values().filter_map(Value::as_f64));
        match &self.kind {
            None => vec![bounds(written, numbers(), (0.0, 10.0))],
            Some(Type::Bool) => vec![format!("0 <= {written} <= 1")],
            Some(Type::Float) => {
                let places =
                    |number: f64| number.to_string().split_once('.').map_or(0, |(_, rest)| rest.len());
                let places = numbers().into_iter().map(places).max().unwrap_or(2).clamp(1, MAX_PLACES);
                vec![format!("decimal({written}, {places})"), bounds(written, numbers(), (-100.0, 100.0))]
            }
            Some(kind @ (Type::Str | Type::Char)) => {
                let texts = Vec::from_iter(values().filter_map(Value::as_str).map(on_one_line));
                let words = BTreeSet::from_iter(texts.iter().map(String::as_str));
                let is_word = |word: &&str| {
                    !word.is_empty() && word.chars().all(char::is_alphanumeric) && is_public(word)
                };
                if (1..=MAX_WORDS).contains(&words.len())
                    && words.len() * 3 <= texts.len()
                    && words.iter().all(is_word)
                {
                    return vec![format!("oneof({written}, '{}')", Vec::from_iter(words).join("', '"))];
                }
                let alphabet =
                    String::from_iter(BTreeSet::from_iter(texts.iter().flat_map(|text| text.chars())));
                let lengths = texts.iter().map(|text| text.chars().count() as f64).collect();
                let letters = if alphabet.is_empty() { "'a-z'".into() } else { quoted(&alphabet) };
                let length =
                    (*kind == Type::Str).then(|| bounds(&format!("len({written})"), lengths, (0.0, 10.0)));
                [format!("string({written}, {letters})")].into_iter().chain(length).collect()
            }
            Some(_) => {
                let integers = || values().filter_map(Value::as_i64);
                vec![format!(
                    "{} <= {written} <= {}",
                    integers().min().unwrap_or(-100),
                    integers().max().unwrap_or(100)
                )]
            }
        }
    }

    /// The rules `sorted` and `distinct`, where every list in the examples obeys them and that is unlikely to
    /// be an accident.
    fn guessed_structure(&self) -> Vec<String> {
        let lists = Vec::from_iter(
            self.seen.iter().map(|list| Vec::from_iter(list.iter().filter_map(Value::as_i64))),
        );
        let neighbours: usize = lists.iter().map(|list| list.len().saturating_sub(1)).sum();
        if !self.is_in_list || self.kind.is_none() || neighbours < MIN_NEIGHBOURS {
            return Vec::new();
        }
        let all = BTreeSet::from_iter(lists.iter().flatten().copied());
        let choices = all.last().zip(all.first()).map_or(1.0, |(high, low)| *high as f64 - *low as f64 + 1.0);
        let chance: f64 =
            lists.iter().flat_map(|list| 0..list.len()).map(|taken| 1.0 - taken as f64 / choices).product();
        let is_sorted = lists.iter().all(|list| list.is_sorted());
        let is_distinct =
            chance < CHANCE && lists.iter().all(|list| BTreeSet::from_iter(list).len() == list.len());
        let rules = [("sorted", is_sorted), ("distinct", is_distinct)];
        rules
            .iter()
            .filter(|(_, holds)| *holds)
            .map(|(rule, _)| format!("{rule}({})", self.written))
            .collect()
    }

    /// The subject's value in each example, if it is a length or an integer outside every list.
    fn lone_numbers(&self) -> Option<Vec<i64>> {
        (!self.is_in_list).then(|| self.seen.iter().map(|group| group.first()?.as_i64()).collect())?
    }
}

/// The rules that the examples obey. Each example is a test's arguments. A word is quoted in a rule only if
/// `is_public` accepts it.
pub fn guess_rules(
    signature: &Signature,
    examples: &[Vec<Value>],
    is_public: &dyn Fn(&str) -> bool,
) -> Vec<String> {
    let grids = Vec::from_iter(signature.parameters.iter().enumerate().filter_map(|(at, (name, kind))| {
        let is_grid = !signature.is_class() && kind.depth_and_item().0 == 2 && are_grids(examples, at);
        is_grid.then_some(name.as_str())
    }));
    let arguments = ShapedArguments::new(signature, |name| grids.contains(&name));
    let subjects = Layout::of(&arguments.shape, &super::shaped(&arguments, examples)).subjects;
    let of_one =
        subjects.iter().flat_map(|subject| [subject.guessed_rules(is_public), subject.guessed_structure()]);
    let of_grids = grids.iter().map(|name| format!("len({name}[]) == {name}.columns"));
    of_one.flatten().chain(of_grids).chain(equal_lengths(&subjects)).collect()
}

/// Whether each example's rows have one length, and the examples have several lengths.
fn are_grids(examples: &[Vec<Value>], parameter: usize) -> bool {
    let widths = |arguments: &Vec<Value>| {
        BTreeSet::from_iter(items(&arguments[parameter]).iter().map(|row| items(row).len()))
    };
    let all = BTreeSet::from_iter(examples.iter().map(widths));
    all.len() > 1
        && all.iter().all(|own| own.len() == 1)
        && examples.iter().any(|own| items(&own[parameter]).len() > 1)
}

/// Rules such as `len(a) == n`, where the two are equal in examples of several sizes.
fn equal_lengths(subjects: &[Subject]) -> Vec<String> {
    let rule = |(at, later): (usize, &Subject)| {
        let own = later.lone_numbers().filter(|own| own.iter().any(|number| *number != own[0]))?;
        let is_equal = |earlier: &&Subject| {
            (earlier.kind.is_none() || later.kind.is_none()) && earlier.lone_numbers().as_ref() == Some(&own)
        };
        Some(format!("{} == {}", later.written, subjects[..at].iter().find(is_equal)?.written))
    };
    subjects.iter().enumerate().filter_map(rule).collect()
}
