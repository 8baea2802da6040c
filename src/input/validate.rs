//! Reads an input as it is declared, and finds the first rule that it breaks.

use super::data::{InputValues, ScopeInstance, Value};
use super::expression::{Expression, HUGE};
use super::rules::{Requirement, Rule};
use super::{Declaration, FormatElement, Until, VariableKind, structures};
use crate::text::clip;
use crate::text::display::inline;
use crate::text::messages::{Message, message};
use std::collections::HashSet;

struct InputReader<'t> {
    rest: &'t str,
    line: usize,
    is_line_start: bool,
}

impl Declaration {
    /// The error names the line, and either the broken rule or what was expected there.
    pub fn validate(&self, input: &[u8]) -> Result<(), Message> {
        self.read(input).map(drop)
    }

    pub(super) fn read(&self, input: &[u8]) -> Result<InputValues<'_>, Message> {
        let Some(arguments) = &self.arguments else {
            let text = str::from_utf8(input).map_err(|_| message!("invalidity-not-text"))?;
            return self
                .read_lines(text)
                .map_err(|(line, mistake)| message!("invalidity-at-line", line = line, mistake = mistake));
        };
        self.read_lines(&arguments.to_lines(input)?).map_err(|(_, mistake)| mistake)
    }

    /// The error holds the number of the line at fault, and the message.
    fn read_lines(&self, text: &str) -> Result<InputValues<'_>, (usize, Message)> {
        let (mut data, mut reader) =
            (InputValues::new(self), InputReader { rest: text, line: 1, is_line_start: true });
        let read = reader.read_scope(&mut data, (0, 0)).and_then(|()| match reader.rest {
            "" => Ok(()),
            rest => Err(expected(quoted(""), rest)),
        });
        read.map_err(|mistake| (reader.line, mistake))?;
        let Some((rule, culprits)) = data.first_violation() else { return Ok(data) };
        let (mut line, mut found) = (1, 1);
        data.walk((0, 0), &mut |value| match value {
            Some(value) if culprits.contains(&value) => found = line,
            Some(_) => {}
            None => line += 1,
        });
        let show = |&(variable, at): &(usize, usize)| {
            format!("{} = {}", self.variables[variable].name, inline(&clip(&data.show(variable, at), 40)))
        };
        let values = Vec::from_iter(culprits.iter().map(show)).join(", ");
        Err((
            found,
            match values.is_empty() {
                true => message!("invalidity-rule", rule = &rule.text),
                false => message!("invalidity-rule-with", rule = &rule.text, values = values),
            },
        ))
    }
}

fn expected(wanted: impl Into<Message>, rest: &str) -> Message {
    message!("invalidity-expected", wanted = wanted.into(), found = quoted(rest))
}

fn quoted(rest: &str) -> Message {
    match rest.split('\n').next().unwrap_or_default() {
        _ if rest.is_empty() => message!("invalidity-end-of-input"),
        "" => message!("invalidity-end-of-line"),
        line => format!("`{}`", inline(&clip(line, 30))).into(),
    }
}

impl InputReader<'_> {
    fn read_scope(&mut self, data: &mut InputValues, place: ScopeInstance) -> Result<(), Message> {
        let declaration = data.declaration;
        for element in &declaration.scopes[place.0].body {
            match *element {
                FormatElement::Value(at) if declaration.variables[at].is_implied => {
                    data.columns[at].push(Value::Number(0))
                }
                FormatElement::Value(at) => {
                    data.columns[at].push(self.read_value(&declaration.variables[at])?)
                }
                FormatElement::LineEnd => {
                    let unended = || expected(quoted("\n"), self.rest);
                    (self.rest, self.line, self.is_line_start) =
                        (self.rest.strip_prefix('\n').ok_or_else(unended)?, self.line + 1, true);
                }
                FormatElement::Repeat(scope) if declaration.scopes[scope].until.is_some() => {
                    self.read_uncounted(data, scope, place.1)?
                }
                FormatElement::Repeat(scope) => {
                    let count = data.exact(&declaration.scopes[scope].count, place);
                    if !(0..=self.rest.len() as i128 + 1000).contains(&count) {
                        return Err(message!("invalidity-count", count = count.to_string()));
                    }
                    for _ in 0..count {
                        data.parents[scope].push(place.1);
                        self.read_scope(data, (scope, data.parents[scope].len() - 1))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn read_uncounted(&mut self, data: &mut InputValues, scope: usize, parent: usize) -> Result<(), Message> {
        let (own, first) = (&data.declaration.scopes[scope], data.parents[scope].len());
        let has_ended = |rest: &str| match &own.until {
            Some(Until::Line(last)) => rest.split('\n').next() == Some(last),
            Some(Until::EndOfLine) => rest.starts_with('\n'),
            _ => false,
        };
        let mut unread = usize::MAX;
        while !self.rest.is_empty() && !has_ended(self.rest) && self.rest.len() < unread {
            unread = self.rest.len();
            data.parents[scope].push(parent);
            self.read_scope(data, (scope, data.parents[scope].len() - 1))?;
        }
        if let Expression::Value(count) = own.count {
            data.columns[count][parent] = Value::Number((data.parents[scope].len() - first) as i128);
        }
        Ok(())
    }

    fn read_choice(&mut self, words: &[String]) -> Result<Value, Message> {
        let rest = if self.is_line_start { Some(self.rest) } else { self.rest.strip_prefix(' ') };
        let after = |word: &String| {
            rest?
                .strip_prefix(word.as_str())
                .filter(|after| after.is_empty() || after.starts_with([' ', '\n']))
        };
        let fitting = words.iter().zip(0..).filter_map(|(word, place)| Some((after(word)?, place)));
        let Some((after, place)) = fitting.min_by_key(|(after, _)| after.len()) else {
            return Err(expected(format!("`{}`", words.join("` or `")), rest.unwrap_or(self.rest)));
        };
        (self.rest, self.is_line_start) = (after, false);
        Ok(Value::Number(place))
    }

    fn read_value(&mut self, variable: &super::Variable) -> Result<Value, Message> {
        if let VariableKind::Choice { words } = &variable.kind {
            return self.read_choice(words);
        }
        let missing = |rest: &str| expected(format!("`{}`", variable.name), rest);
        let rest = if self.is_line_start {
            self.rest
        } else {
            self.rest.strip_prefix(' ').ok_or_else(|| missing(self.rest))?
        };
        let takes_spaces =
            matches!(&variable.kind, VariableKind::Text { alphabet, .. } if alphabet.contains(&' '));
        let (token, after) = rest.split_at(
            rest.find(|character| character == '\n' || character == ' ' && !takes_spaces)
                .unwrap_or(rest.len()),
        );
        (self.rest, self.is_line_start) = (after, false);
        match &variable.kind {
            _ if token.is_empty() && rest.starts_with(' ') => {
                Err(message!("invalidity-space-before", name = &variable.name))
            }
            VariableKind::Text { is_words: true, .. }
                if token.ends_with(' ') || token.starts_with(' ') || token.contains("  ") =>
            {
                Err(message!("invalidity-space-in", name = &variable.name))
            }
            VariableKind::Text { alphabet, .. } if !rest.is_empty() => {
                match token.chars().find(|character| alphabet.binary_search(character).is_err()) {
                    Some(odd) => Err(message!(
                        "invalidity-character",
                        name = &variable.name,
                        character = quoted(&odd.to_string())
                    )),
                    None => Ok(Value::Text(token.chars().collect())),
                }
            }
            VariableKind::Number { places } if !token.is_empty() => {
                number(token, *places).map(Value::Number).ok_or_else(|| {
                    let wanted = match *places as usize {
                        0 => message!("invalidity-integer", name = &variable.name),
                        places => message!("invalidity-decimal", places = places, name = &variable.name),
                    };
                    expected(wanted, token)
                })
            }
            _ => Err(missing(rest)),
        }
    }
}

/// Parses a number into units of its last decimal place. A plus sign, a needless leading zero and a negative
/// zero are all rejected.
fn number(token: &str, places: u32) -> Option<i128> {
    let unsigned = token.strip_prefix('-').unwrap_or(token);
    let (whole, fraction) =
        unsigned.split_once('.').filter(|(_, fraction)| !fraction.is_empty()).unwrap_or((unsigned, ""));
    let is_plain = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit())
        && (whole == "0" || !whole.starts_with('0'));
    let unit = 10i128.pow(places.checked_sub(fraction.len() as u32)?);
    let parts = whole
        .parse::<i128>()
        .ok()?
        .checked_mul(10i128.pow(places))?
        .checked_add(fraction.parse::<i128>().unwrap_or(0) * unit)?;
    let is_negative = unsigned.len() < token.len();
    (is_plain && parts < HUGE && !(is_negative && parts == 0)).then_some(if is_negative {
        -parts
    } else {
        parts
    })
}

impl<'a> InputValues<'a> {
    /// The first rule that is broken, and the values that break it, each as a variable and an instance.
    pub fn first_violation(&self) -> Option<(&'a Rule, Vec<(usize, usize)>)> {
        let breach = |rule: &'a Rule| {
            (0..self.parents[rule.scope].len())
                .find_map(|at| Some((rule, self.breach(rule, (rule.scope, at))?)))
        };
        self.declaration.rules.iter().find_map(breach)
    }

    pub fn breach(&self, rule: &Rule, place: ScopeInstance) -> Option<Vec<(usize, usize)>> {
        let first = *rule.variables.first().unwrap_or(&0);
        match &rule.demand {
            Requirement::Compare(left, relation, right) => {
                let scope_of = |at: usize| self.declaration.variables[at].scope;
                let single =
                    rule.variables.iter().filter(|&&at| self.declaration.is_within(rule.scope, scope_of(at)));
                let holds = relation.may_hold(self.range(left, place, None), self.range(right, place, None));
                (!holds).then(|| {
                    Vec::from_iter(std::collections::BTreeSet::from_iter(
                        single.map(|&at| (at, self.around(place, scope_of(at)))),
                    ))
                })
            }
            Requirement::Distinct => {
                let (mut seen, all) = (HashSet::new(), rule.variables.iter());
                let mut all = all
                    .flat_map(|&variable| self.values_inside(place, variable).map(move |at| (variable, at)));
                all.find(|&(variable, at)| !seen.insert(&self.columns[variable][at]))
                    .map(|repeated| vec![repeated])
            }
            Requirement::DistinctLines => {
                let mut seen = HashSet::new();
                let repeated = self
                    .values_inside(place, first)
                    .find(|&at| !seen.insert(self.line(&rule.variables, at)))?;
                Some(rule.variables.iter().map(|&variable| (variable, repeated)).collect())
            }
            Requirement::Sorted => {
                let (column, mut later) = (&self.columns[first], self.values_inside(place, first).skip(1));
                later.find(|&at| column[at - 1] > column[at]).map(|at| vec![(first, at - 1), (first, at)])
            }
            Requirement::Graph { .. } => structures::graph_breach(self, rule, place),
        }
    }
}
