//! The format that follows from a `Shape`, with one value on a line, and the things in it that rules speak of.

use super::shape::{Shape, items};
use crate::signature::Type;
use regex_lite::{Captures, Regex};
use serde_json::Value;

/// One thing that rules can speak of: a list's length, or a number, a boolean or a string.
pub struct Subject {
    /// The subject's name in the rules, such as `len(grid[])`.
    pub written: String,
    /// The subject's name in the generated format, such as `len1__grid`.
    pub name: String,
    /// The type of the value, or `None` if the subject is a list's length.
    pub kind: Option<Type>,
    /// The subject's values in the examples, grouped by the list that they are in.
    pub seen: Vec<Vec<Value>>,
    pub is_in_list: bool,
}

#[derive(Default)]
pub struct Layout {
    pub format: String,
    pub subjects: Vec<Subject>,
    /// The rules that the types themselves impose, with the format's names.
    pub fixed_rules: Vec<String>,
}

impl Layout {
    /// Each example is a value of `shape`.
    pub fn of(shape: &Shape, examples: &[Value]) -> Layout {
        let mut layout = Layout::default();
        layout.add(shape, examples.iter().map(|example| vec![example.clone()]).collect(), 0);
        layout
    }

    /// `depth` counts the lists around the value.
    fn add(&mut self, shape: &Shape, seen: Vec<Vec<Value>>, depth: usize) {
        let (indentation, is_in_list) = (" ".repeat(depth), depth > 0);
        let each = |change: &dyn Fn(&Value) -> Value| {
            Vec::from_iter(seen.iter().map(|group| Vec::from_iter(group.iter().map(change))))
        };
        match shape {
            Shape::List { path, lists, item } => {
                let (name, written) =
                    (length_name(path, *lists), format!("len({path}{})", "[]".repeat(*lists)));
                self.format += &format!("{indentation}{name}\n{indentation}{name} times:\n");
                self.fixed_rules.push(format!("0 <= {name}"));
                let lengths = each(&|list| items(list).len().into());
                self.subjects.push(Subject { written, name, kind: None, seen: lengths, is_in_list });
                self.add(item, seen.iter().flatten().map(|list| items(list).to_vec()).collect(), depth + 1);
            }
            Shape::Optional { path, lists, item } => {
                let name = presence_name(path, *lists);
                self.format += &format!("{indentation}{name}\n");
                self.fixed_rules.push(format!("0 <= {name} <= 1"));
                if !matches!(&**item, Shape::Fields(fields) if fields.is_empty()) {
                    self.format += &format!("{indentation}{name} times:\n");
                    self.add(
                        item,
                        seen.iter().flatten().map(|list| items(list).to_vec()).collect(),
                        depth + 1,
                    );
                }
            }
            Shape::Fields(fields) => {
                for (at, field) in fields.iter().enumerate() {
                    self.add(field, each(&|fields| fields[at].clone()), depth);
                }
            }
            Shape::Children { path } => {
                let name = format!("children__{}", path.replace('.', "__"));
                self.format += &format!("{indentation}{name}\n");
                self.fixed_rules.push(format!("0 <= {name} <= 3"));
            }
            Shape::Scalar { path, lists, kind } => {
                let name = value_name(path);
                self.format += &format!("{indentation}{name}\n");
                self.fixed_rules.extend((*kind == Type::Char).then(|| format!("len({name}) == 1")));
                let written =
                    format!("{path}{}", if *kind == Type::Str { "[]".repeat(*lists) } else { String::new() });
                self.subjects.push(Subject { written, name, kind: Some(kind.clone()), seen, is_in_list });
            }
        }
    }

    /// Rewrites a rule so that it uses the generated format's names in place of those that the user wrote.
    pub fn translate(&self, rule: &str) -> String {
        let pattern =
            r#"'[^']*'|"[^"]*"|\blen\(\s*([\w.]+)((?:\[\w*\])*)\s*\)|\w+\(|\b([A-Za-z_][\w.]*)(?:\[\w*\])*"#;
        let known = |name: String| self.subjects.iter().any(|subject| subject.name == name).then_some(name);
        let replace = |found: &Captures| {
            let length = found.get(1).and_then(|path| {
                let of_text = || Some(format!("len({})", known(value_name(path.as_str()))?));
                known(length_name(path.as_str(), found[2].matches('[').count())).or_else(of_text)
            });
            length.or_else(|| known(value_name(found.get(3)?.as_str()))).unwrap_or(found[0].to_owned())
        };
        Regex::new(pattern).map_or(rule.into(), |pattern| pattern.replace_all(rule, replace).into_owned())
    }

    /// The reverse of `translate`.
    pub fn as_written(&self, text: &str) -> String {
        let written = |found: &Captures| {
            let subject = self.subjects.iter().find(|subject| subject.name == found[0]);
            subject.map_or(found[0].to_owned(), |subject| subject.written.clone())
        };
        Regex::new(r"\w+__\w+").map_or(text.into(), |name| name.replace_all(text, written).into_owned())
    }
}

/// The prefix keeps a parameter such as `text` or `times` apart from the declaration's own words.
fn value_name(path: &str) -> String {
    format!("value__{}", path.replace('.', "__"))
}

fn length_name(path: &str, lists: usize) -> String {
    format!("len{lists}__{}", path.replace('.', "__"))
}

pub fn presence_name(path: &str, lists: usize) -> String {
    format!("has{lists}__{}", path.replace('.', "__"))
}
