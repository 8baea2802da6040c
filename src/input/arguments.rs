//! A function's arguments as a declared input. Their JSON is read and written through a format that
//! follows from the signature, with one value on a line.

use super::alphabet::quoted;
use super::{Declaration, DeclarationError};
use crate::signature::{Signature, Type, show};
use crate::text::messages::Message;
use regex_lite::{Captures, Regex};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Visible symbols stand in for the control characters that one line of the format cannot hold.
const STAND_INS: [(char, &str); 3] = [('\n', "\u{240a}"), ('\t', "\u{2409}"), ('\r', "\u{240d}")];
const MAX_PLACES: usize = 9;
const MAX_WORDS: usize = 12;
/// With fewer pairs of neighbouring items than this, lists may be sorted or distinct by mere chance.
const MIN_NEIGHBOURS: usize = 6;

/// One thing that rules can speak of: a list's length, or a number, a boolean or a string.
struct Subject<'a> {
    /// The subject's name in the rules, such as `len(grid[])`.
    written: String,
    /// The subject's name in the generated format, such as `len1__grid`.
    name: String,
    /// The type of the value, or `None` if the subject is a list's length.
    kind: Option<&'a Type>,
    /// The subject's values in the examples, grouped by the list that they are in.
    seen: Vec<Vec<Value>>,
    is_in_list: bool,
}

#[derive(Default)]
struct Layout<'a> {
    format: String,
    subjects: Vec<Subject<'a>>,
}

impl<'a> Layout<'a> {
    fn of(signature: &'a Signature, examples: &[Vec<Value>]) -> Layout<'a> {
        let mut layout = Layout::default();
        for (at, (name, kind)) in signature.parameters.iter().enumerate() {
            let seen = examples.iter().map(|arguments| vec![arguments[at].clone()]).collect();
            layout.add(name, kind, seen, 0, 0);
        }
        layout
    }

    /// `lists` counts the lists entered since `path` last gained a tuple field. `depth` counts all the
    /// lists around the value.
    fn add(&mut self, path: &str, kind: &'a Type, seen: Vec<Vec<Value>>, lists: usize, depth: usize) {
        let (indentation, is_in_list) = (" ".repeat(depth), depth > 0);
        let arrays = || seen.iter().flatten().filter_map(Value::as_array);
        match kind {
            Type::List { item, .. } => {
                let (name, written) =
                    (length_name(path, lists), format!("len({path}{})", "[]".repeat(lists)));
                self.format += &format!("{indentation}{name}\n{indentation}{name} times:\n");
                let lengths = |values: &Vec<Value>| {
                    values.iter().filter_map(Value::as_array).map(|items| items.len().into()).collect()
                };
                self.subjects.push(Subject {
                    written,
                    name,
                    kind: None,
                    seen: seen.iter().map(lengths).collect(),
                    is_in_list,
                });
                self.add(path, item, arrays().cloned().collect(), lists + 1, depth + 1);
            }
            Type::Tuple(fields) => {
                for (at, field) in fields.iter().enumerate() {
                    let column = |values: &Vec<Value>| values.iter().map(|tuple| tuple[at].clone()).collect();
                    self.add(&format!("{path}.{at}"), field, seen.iter().map(column).collect(), 0, depth);
                }
            }
            _ => {
                let name = plain_name(path);
                self.format += &format!("{indentation}{name}\n");
                let written =
                    format!("{path}{}", if *kind == Type::Str { "[]".repeat(lists) } else { String::new() });
                self.subjects.push(Subject { written, name, kind: Some(kind), seen, is_in_list });
            }
        }
    }

    /// Rewrites a rule so that it uses the generated format's names in place of those that the user wrote.
    fn translate(&self, rule: &str) -> String {
        let pattern =
            r#"'[^']*'|"[^"]*"|\blen\(\s*([\w.]+)((?:\[\w*\])*)\s*\)|\b([A-Za-z_][\w.]*)(?:\[\w*\])*"#;
        let replace = |found: &Captures| match (found.get(1), found.get(3)) {
            (Some(path), _) => {
                let length = length_name(path.as_str(), found[2].matches('[').count());
                let is_list = self.subjects.iter().any(|subject| subject.name == length);
                if is_list { length } else { format!("len({})", plain_name(path.as_str())) }
            }
            (_, Some(path)) => plain_name(path.as_str()),
            _ => found[0].to_owned(),
        };
        Regex::new(pattern).map_or(rule.into(), |pattern| pattern.replace_all(rule, replace).into_owned())
    }
}

fn plain_name(path: &str) -> String {
    path.replace('.', "__")
}

fn length_name(path: &str, lists: usize) -> String {
    format!("len{lists}__{}", plain_name(path))
}

impl Subject<'_> {
    /// The rules that the examples obey, or default rules if there are no examples. A word is quoted in a
    /// rule only if `is_public` accepts it.
    fn guessed_rules(&self, is_public: &dyn Fn(&str) -> bool) -> Vec<String> {
        let (written, values) = (&self.written, || self.seen.iter().flatten());
        let bounds = |subject: &str, numbers: Vec<f64>, usual: (f64, f64)| {
            let [low, high] = [f64::min, f64::max].map(|extreme| numbers.iter().copied().reduce(extreme));
            format!("{} <= {subject} <= {}", low.unwrap_or(usual.0), high.unwrap_or(usual.1))
        };
        let numbers = || Vec::from_iter(values().filter_map(Value::as_f64));
        match self.kind {
            None => vec![bounds(written, numbers(), (0.0, 10.0))],
            Some(Type::Bool) => vec![format!("0 <= {written} <= 1")],
            Some(Type::Float) => {
                let places =
                    |number: f64| number.to_string().split_once('.').map_or(0, |(_, rest)| rest.len());
                let places = numbers().into_iter().map(places).max().unwrap_or(2).clamp(1, MAX_PLACES);
                vec![format!("decimal({written}, {places})"), bounds(written, numbers(), (-100.0, 100.0))]
            }
            Some(Type::Str) => {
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
                vec![
                    format!(
                        "string({written}, {})",
                        if alphabet.is_empty() { "'a-z'".into() } else { quoted(&alphabet) }
                    ),
                    bounds(&format!("len({written})"), lengths, (0.0, 10.0)),
                ]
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

    /// The rules `sorted` and `distinct`, where every list in the examples obeys them and the lists are long
    /// enough for that to be no accident.
    fn guessed_structure(&self) -> Vec<String> {
        let lists = Vec::from_iter(
            self.seen.iter().map(|list| Vec::from_iter(list.iter().filter_map(Value::as_i64))),
        );
        let neighbours: usize = lists.iter().map(|list| list.len().saturating_sub(1)).sum();
        if !self.is_in_list || self.kind.is_none() || neighbours < MIN_NEIGHBOURS {
            return Vec::new();
        }
        let is_sorted = lists.iter().all(|list| list.is_sorted());
        let is_distinct = lists.iter().all(|list| BTreeSet::from_iter(list).len() == list.len());
        let rules = [("sorted", is_sorted), ("distinct", is_distinct)];
        rules
            .iter()
            .filter(|(_, holds)| *holds)
            .map(|(rule, _)| format!("{rule}({})", self.written))
            .collect()
    }
}

/// The rules that the examples obey. A word is quoted in a rule only if `is_public` accepts it.
pub fn guess_rules(
    signature: &Signature,
    examples: &[Vec<Value>],
    is_public: &dyn Fn(&str) -> bool,
) -> Vec<String> {
    let subjects = Layout::of(signature, examples).subjects;
    subjects
        .iter()
        .flat_map(|subject| [subject.guessed_rules(is_public), subject.guessed_structure()])
        .flatten()
        .collect()
}

impl Declaration {
    /// Declares a function's arguments. A kind or a bound that the rules leave out is
    /// guessed from the examples.
    pub fn of_function(
        signature: &Signature,
        rules: &[&str],
        examples: &dyn Fn() -> Vec<Vec<Value>>,
    ) -> Result<Declaration, DeclarationError> {
        let layout = Layout::of(signature, &[]);
        let mut translated = Vec::from_iter(rules.iter().map(|rule| layout.translate(rule)));
        // Says whether a rule states the kind of the value `name`, and whether it states that value's bounds.
        let topic = |rule: &str, name: &str| {
            let is_named = rule
                .split(|character: char| !character.is_alphanumeric() && character != '_')
                .any(|word| word == name);
            let function = rule.split('(').next().unwrap_or_default().trim();
            match function {
                _ if !is_named => [false, false],
                "oneof" => [true, true],
                "string" | "text" | "decimal" => [true, false],
                "sorted" | "distinct" | "distinct_lines" => [false, false],
                _ => [false, true],
            }
        };
        let missing = |layout: &Layout, stated: &[String]| {
            let of_subject = |subject: &Subject| {
                let is_stated = |side: usize| stated.iter().any(|rule| topic(rule, &subject.name)[side]);
                let guessed =
                    subject.guessed_rules(&|_| false).into_iter().map(|rule| layout.translate(&rule));
                Vec::from_iter(guessed.filter(|rule| !is_stated(usize::from(!topic(rule, &subject.name)[0]))))
            };
            Vec::from_iter(layout.subjects.iter().flat_map(of_subject))
        };
        if !missing(&layout, &translated).is_empty() {
            translated.extend(missing(&Layout::of(signature, &examples()), &translated));
        }
        let written =
            BTreeMap::from_iter(layout.subjects.iter().map(|subject| (&subject.name, &subject.written)));
        let as_written = |text: &str| {
            written.iter().rev().fold(text.to_owned(), |text, (name, written)| match name.contains("__") {
                true => text.replace(*name, written),
                false => text,
            })
        };
        let lengths = layout.subjects.iter().filter(|subject| subject.kind.is_none());
        translated.extend(lengths.map(|subject| format!("0 <= {}", subject.name)));
        let mut declaration =
            Declaration::new(&layout.format, &Vec::from_iter(translated.iter().map(String::as_str)))
                .map_err(|(rule, message)| (rule.filter(|&at| at < rules.len()), as_written(&message)))?;
        for rule in &mut declaration.rules {
            rule.text = as_written(&rule.text);
        }
        for variable in &mut declaration.variables {
            variable.name = as_written(&variable.name);
        }
        Ok(Declaration { signature: Some(signature.clone()), ..declaration })
    }
}

fn on_one_line(text: &str) -> String {
    STAND_INS.iter().fold(text.into(), |text, (real, stand_in)| text.replace(*real, stand_in))
}

/// Converts arguments in JSON to the generated format, with one value on each line.
pub fn to_lines(signature: &Signature, input: &[u8]) -> Result<String, Message> {
    fn write(kind: &Type, value: &Value, lines: &mut String) {
        match (kind, value) {
            (Type::List { item, .. }, Value::Array(items)) => {
                *lines += &format!("{}\n", items.len());
                for value in items {
                    write(item, value, lines);
                }
            }
            (Type::Tuple(fields), Value::Array(items)) => {
                fields.iter().zip(items).for_each(|(field, value)| write(field, value, lines))
            }
            (_, Value::String(text)) => *lines += &format!("{}\n", on_one_line(text)),
            (_, Value::Bool(truth)) => *lines += &format!("{}\n", u8::from(*truth)),
            // Adding zero turns -0 into 0.
            (Type::Float, _) => *lines += &format!("{}\n", value.as_f64().unwrap_or_default() + 0.0),
            _ => *lines += &format!("{value}\n"),
        }
    }
    let mut lines = String::new();
    for ((_, kind), value) in signature.parameters.iter().zip(signature.arguments(input)?) {
        write(kind, &value, &mut lines);
    }
    Ok(lines)
}

/// The reverse of `to_lines`.
pub fn to_json(signature: &Signature, lines: &str) -> String {
    fn read<'t>(kind: &Type, lines: &mut impl Iterator<Item = &'t str>) -> Value {
        if let Type::Tuple(fields) = kind {
            return fields.iter().map(|field| read(field, lines)).collect();
        }
        let line = lines.next().unwrap_or_default();
        match kind {
            Type::List { item, .. } => {
                (0..line.parse().unwrap_or(0)).map(|_: usize| read(item, lines)).collect()
            }
            Type::Str => STAND_INS
                .iter()
                .fold(line.to_owned(), |text, (real, stand_in)| text.replace(stand_in, &real.to_string()))
                .into(),
            Type::Bool => (line != "0").into(),
            Type::Float => line.parse::<f64>().ok().into(),
            _ => line.parse::<i64>().ok().into(),
        }
    }
    let mut lines = lines.split('\n');
    show(&signature.parameters.iter().map(|(_, kind)| read(kind, &mut lines)).collect()) + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Random, Style};

    fn signature(parameters: &[(&str, &str)]) -> Signature {
        let parameters = parameters.iter().map(|(name, kind)| (name.to_string(), Type::parse(kind).unwrap()));
        Signature { name: "f".into(), parameters: parameters.collect(), returns: Type::Int }
    }

    #[test]
    fn rules_speak_of_the_parameters() {
        let signature =
            signature(&[("grid", "list[list[int]]"), ("people", "list[tuple[str, int]]"), ("k", "int")]);
        let rules = [
            "1 <= len(grid), len(grid[]) <= 3",
            "0 <= grid <= 9",
            "0 <= k <= len(grid)",
            "len(people) <= 2",
            "oneof(people.0, 'M', 'F')",
        ];
        let declaration = Declaration::of_function(&signature, &rules, &Vec::new).unwrap();
        assert_eq!(declaration.validate(br#"[[[1, 2], [3]], [["M", 5]], 2]"#), Ok(()));
        let fault = declaration.validate(b"[[[1, 2, 3, 4]], [], 0]").unwrap_err();
        assert_eq!(
            fault.to_string(),
            "`1 <= len(grid), len(grid[]) <= 3` does not hold, with len(grid[]) = 4"
        );
        assert!(declaration.validate(b"[[[1]], [], 2]").unwrap_err().to_string().contains("k <= len(grid)"));
    }

    #[test]
    fn what_is_drawn_from_a_signature_alone_fits_it() {
        let signature = signature(&[("a", "list[str]"), ("b", "float"), ("c", "list[bool]"), ("d", "str")]);
        let declaration = Declaration::of_function(&signature, &[], &Vec::new).unwrap();
        for seed in 0..50 {
            let input = declaration.generate(Style::Wide(5), &mut Random::new(seed, 0)).unwrap();
            assert_eq!(declaration.validate(input.as_bytes()), Ok(()), "{input}");
        }
    }
}
