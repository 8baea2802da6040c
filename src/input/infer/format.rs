//! Names a shape's values, and writes it as a declaration's `format`.

use super::shape::{Count, Item, LineShape, Rest};
use std::collections::BTreeSet;

const COUNT_NAMES: &str = "NMKQLPRSUVW";
const VALUE_NAMES: &str = "abcdefghijklmnopqrstuvwxyz";

#[derive(Default)]
pub struct Format {
    pub text: String,
    /// The variables in reading order, which is how `Cursor::read` numbers them.
    pub variables: Vec<NamedVariable>,
    /// The words that `text` has in quotes.
    pub words: Vec<String>,
}

#[derive(Clone)]
pub struct NamedVariable {
    pub name: String,
    pub is_count: bool,
    /// The names of the earlier single values that are in view where this variable is read.
    pub in_view: Vec<String>,
}

#[derive(Default)]
struct Writer {
    format: Format,
    /// The single values that a count may refer to at this point, as indices into `format.variables`.
    in_view: Vec<usize>,
    counts: BTreeSet<usize>,
    counts_named: usize,
    values_named: usize,
}

impl Format {
    pub fn of(items: &[Item]) -> Format {
        // The format is written twice. The first pass finds which values are counts, so that the second can
        // give them capital letters.
        let mut first = Writer::default();
        first.items(items, "");
        let mut second = Writer { counts: first.counts, ..Writer::default() };
        second.items(items, "");
        second.format
    }
}

fn next_name(letters: &str, used: &mut usize) -> String {
    let (round, at) = (*used / letters.len(), *used % letters.len());
    *used += 1;
    format!("{}{}", &letters[at..=at], if round == 0 { String::new() } else { (round + 1).to_string() })
}

impl Writer {
    fn items(&mut self, items: &[Item], indent: &str) {
        for item in items {
            let (in_view, inner) = (self.in_view.len(), format!("{indent}  "));
            let (head, body) = match item {
                Item::Repeat(count, body) => (self.repetition(count), &body[..]),
                other => (String::new(), std::slice::from_ref(other)),
            };
            match body {
                [Item::Line(line)] => {
                    let line = Some(self.line(line)).filter(|text| !text.is_empty()).unwrap_or("''".into());
                    self.format.text +=
                        &format!("{indent}{head}{}{line}\n", if head.is_empty() { "" } else { ": " });
                }
                [Item::Kinds(kinds)] => {
                    self.format.text += &format!("{indent}{head} one of:\n");
                    for (word, line) in kinds {
                        let line = format!("{inner}'{word}' {}", self.line(line));
                        self.format.text += &format!("{}\n", line.trim_end());
                        self.format.words.push(word.clone());
                        self.in_view.truncate(in_view);
                    }
                }
                _ => {
                    self.format.text += &format!("{indent}{head}:\n");
                    self.items(body, &inner);
                }
            }
            if !head.is_empty() {
                self.in_view.truncate(in_view);
            }
        }
    }

    fn repetition(&mut self, count: &Count) -> String {
        let name = self.count(count);
        match count {
            Count::UntilEnd => format!("{name} times until end"),
            Count::UntilLine(last) => {
                self.format.words.push(last.clone());
                format!("{name} times until '{last}'")
            }
            _ => format!("{name} times"),
        }
    }

    fn count(&mut self, count: &Count) -> String {
        match *count {
            Count::Constant(count) => count.to_string(),
            Count::Computed(formula, a, b) => {
                let [a, b] = [a, b].map(|at| self.in_view[at]);
                self.counts.extend([a, b]);
                formula
                    .text
                    .replace("$1", &self.format.variables[a].name)
                    .replace("$2", &self.format.variables[b].name)
            }
            Count::UntilEnd | Count::UntilLine(_) => next_name(COUNT_NAMES, &mut self.counts_named),
        }
    }

    fn line(&mut self, line: &LineShape) -> String {
        let mut words = Vec::new();
        for _ in &line.values {
            words.push(self.variable());
            self.in_view.push(self.format.variables.len() - 1);
        }
        match &line.rest {
            Rest::Nothing => {}
            Rest::Text => words.push(self.variable()),
            Rest::Array(count) => {
                let until = if *count == Count::UntilEnd { " until end" } else { "" };
                words.push(format!("{}[{}{until}]", self.variable(), self.count(count)));
            }
        }
        words.join(" ")
    }

    fn variable(&mut self) -> String {
        let variables = &mut self.format.variables;
        let is_count = self.counts.contains(&variables.len());
        let name = match is_count {
            true => next_name(COUNT_NAMES, &mut self.counts_named),
            false => next_name(VALUE_NAMES, &mut self.values_named),
        };
        let in_view = self.in_view.iter().map(|&at| variables[at].name.clone()).collect();
        variables.push(NamedVariable { name: name.clone(), is_count, in_view });
        name
    }
}
