//! Smaller inputs that differ a little from a given one, and are valid.

use super::data::{InputValues, Value};
use super::{Declaration, VariableKind};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

/// Makes one smaller input, or `None` if the result is not valid. In a list of edits, the boldest come first.
pub type Edit<'a> = Box<dyn Fn() -> Option<String> + Send + Sync + 'a>;

/// In a large input, only this many places are tried for each length of cut.
const PLACES: usize = 12;
/// Values are lowered one by one only in an input with at most this many values.
const FEW: usize = 300;

/// When a count of vertices or other labels is lowered, which unused labels are removed so that the
/// labels in use still fit.
#[derive(Clone, Copy, PartialEq)]
pub enum Renumbering {
    None,
    Lowest,
    Highest,
}

/// Stretches of a sequence: its halves, its quarters, and so on down to single items.
fn stretches(length: usize, longest: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes =
        std::iter::successors(Some(longest.min(length)), |size| Some(size.div_ceil(2)).filter(|_| *size > 1));
    sizes.filter(|&size| size > 0).flat_map(move |size| {
        let step = if length <= FEW { size } else { size.max(length / PLACES) };
        (0..length - size).step_by(step).chain([length - size]).rev().map(move |start| start..start + size)
    })
}

impl Declaration {
    pub fn edits<'a>(&'a self, input: &str) -> Vec<Edit<'a>> {
        let Ok(data) = self.read(input.as_bytes()).map(Arc::new) else { return Vec::new() };
        let mut edits: Vec<Edit> = Vec::new();
        let mut add = |change: Box<dyn Fn(&mut InputValues<'a>) + Send + Sync + 'a>| {
            let original = data.clone();
            edits.push(Box::new(move || {
                let mut data = (*original).clone();
                change(&mut data);
                Some(data.text()).filter(|text| self.validate(text.as_bytes()).is_ok())
            }));
        };
        let is_small = data.columns.iter().map(Vec::len).sum::<usize>() <= FEW;
        let (sizes, others): (Vec<usize>, Vec<usize>) =
            (0..self.variables.len()).filter(|&at| !self.is_choice(at)).partition(|&at| self.is_size(at));
        for &variable in &sizes {
            for (at, value) in
                data.columns[variable].iter().enumerate().take(if is_small { FEW } else { PLACES })
            {
                let (size, least) = (
                    value.size().clamp(0, 1 << 40) as usize,
                    self.variables[variable].range.0.max(0) as usize,
                );
                let ways = if data.bounded_by(variable).is_empty() { 1 } else { 3 };
                for cut in stretches(size, size.saturating_sub(least)) {
                    for way in
                        [Renumbering::None, Renumbering::Lowest, Renumbering::Highest].into_iter().take(ways)
                    {
                        let cut = cut.clone();
                        add(Box::new(move |data| {
                            data.lower(variable, at, cut.len() as i128, cut.start, way)
                        }));
                    }
                }
            }
        }
        for variable in others.into_iter().chain(sizes) {
            let (column, own) = (&data.columns[variable], &self.variables[variable]);
            let simplest = 0.clamp(own.range.0, own.range.1);
            if let VariableKind::Text { alphabet, .. } = &own.kind {
                let total = column.iter().map(|text| text.size() as usize).sum();
                for (cells, letter) in stretches(total, total).flat_map(|cells| {
                    alphabet.iter().take(2).map(move |character| (cells.clone(), *character))
                }) {
                    add(Box::new(move |data| data.overwrite(variable, cells.clone(), letter)));
                }
            } else if !self.is_size(variable) {
                for (rows, divisor) in stretches(column.len(), column.len())
                    .filter(|stretch| stretch.len() > 1)
                    .flat_map(|stretch| [(stretch.clone(), i128::MAX), (stretch, 2)])
                {
                    let scale = move |value: &mut Value| {
                        *value = Value::Number(simplest + (value.size() - simplest) / divisor)
                    };
                    add(Box::new(move |data| {
                        data.columns[variable][rows.clone()].iter_mut().for_each(scale)
                    }));
                }
                for (at, value) in
                    column.iter().map(Value::size).enumerate().take(if is_small { FEW } else { 1 })
                {
                    let steps = std::iter::successors(Some(value - simplest), |step| Some(step / 2))
                        .take_while(|&step| step != 0);
                    let is_shared =
                        data.columns.iter().flatten().filter(|other| **other == Value::Number(value)).count()
                            > 1;
                    // So `2 1 2` becomes `1 2 1`, where lowering either number would make them equal.
                    let least = column.iter().map(Value::size).min_by_key(|other| (other - simplest).abs());
                    if let Some(least) = least.filter(|&least| is_shared && least != value) {
                        add(Box::new(move |data| data.exchange(variable, value, least)));
                    }
                    for step in steps {
                        let way = if data.bounded_by(variable).is_empty() {
                            Renumbering::None
                        } else {
                            Renumbering::Highest
                        };
                        add(Box::new(move |data| data.lower(variable, at, step, usize::MAX, way)));
                        if is_shared {
                            add(Box::new(move |data| data.replace(value, value - step)));
                        }
                    }
                }
            }
        }
        edits
    }
}

impl InputValues<'_> {
    /// The repeated values that a rule ties to `variable`, as the ends of edges are tied to the vertex count.
    fn bounded_by(&self, variable: usize) -> Vec<usize> {
        let declaration = self.declaration;
        let tied = declaration
            .rules
            .iter()
            .filter(|rule| rule.variables.contains(&variable))
            .flat_map(|rule| &rule.variables);
        let is_label = |at: &usize| {
            let (own, other) = (declaration.variables[variable].scope, declaration.variables[*at].scope);
            other != own && declaration.is_within(other, own) && !declaration.is_size(*at)
        };
        BTreeSet::from_iter(tied.copied().filter(is_label)).into_iter().collect()
    }

    /// Lowers a number or shortens a string by `by`, and adjusts the other values to fit. Surplus lines,
    /// items and characters are removed starting at the index `from`.
    pub fn lower(&mut self, variable: usize, at: usize, by: i128, from: usize, way: Renumbering) {
        let before = self.columns[variable][at].size();
        resize(&mut self.columns[variable][at], before - by, from);
        self.drop_surplus(from);
        if way != Renumbering::None && at < self.columns[variable].len() {
            self.renumber(variable, at, (before, by), way);
        }
        let (rules, declaration) = (self.declaration.rules_by_variable(), self.declaration);
        // An earlier value may have to be lowered too: with fewer edges, a connected graph
        // needs fewer vertices.
        let scope = declaration.variables[variable].scope;
        for other in (0..variable).filter(|&other| declaration.variables[other].scope == scope) {
            let shared =
                rules[other].iter().filter(|rule| rule.scope == scope && rule.variables.contains(&variable));
            let high = self.bounds(other, at, &shared.copied().collect::<Vec<_>>()).map(|(_, high)| high);
            if let Some(surplus) =
                high.ok().map(|high| self.columns[other][at].size() - high).filter(|&excess| excess > 0)
            {
                self.lower(other, at, surplus, from, Renumbering::Lowest);
            }
        }
        let is_tied = |other: &usize| {
            *other > variable && rules[*other].iter().any(|rule| rule.variables.contains(&variable))
        };
        for other in (0..declaration.variables.len()).filter(is_tied) {
            let own: Vec<_> = rules[other]
                .iter()
                .filter(|rule| rule.variables.iter().all(|variable| *variable <= other))
                .copied()
                .collect();
            for at in 0..self.columns[other].len() {
                if let Ok((low, high)) = self.bounds(other, at, &own) {
                    let size = self.columns[other][at].size().clamp(low, high);
                    resize(&mut self.columns[other][at], size, from);
                }
            }
        }
        self.drop_surplus(from);
    }

    /// Removes the instances that a lowered count no longer calls for.
    fn drop_surplus(&mut self, from: usize) {
        for (at, scope) in self.declaration.scopes.iter().enumerate().skip(1) {
            let mut keeps = vec![true; self.parents[at].len()];
            for place in (0..self.parents[scope.parent].len()).map(|instance| (scope.parent, instance)) {
                let rows = self.inside(place, at);
                let wanted = self.exact(&scope.count, place).clamp(0, rows.len() as i128) as usize;
                let start = rows.start + from.min(wanted);
                keeps[start..start + rows.len() - wanted].fill(false);
            }
            if keeps.contains(&false) {
                self.retain(at, &keeps);
            }
        }
    }

    fn renumber(&mut self, variable: usize, at: usize, (top, by): (i128, i128), way: Renumbering) {
        let (labels, place) = (self.bounded_by(variable), (self.declaration.variables[variable].scope, at));
        let cells: Vec<(usize, usize)> = labels
            .iter()
            .flat_map(|&label| self.values_inside(place, label).map(move |at| (label, at)))
            .collect();
        let used = Vec::from_iter(BTreeSet::from_iter(
            cells.iter().map(|&(label, at)| self.columns[label][at].size()),
        ));
        let bottom = labels.iter().map(|&label| self.declaration.variables[label].range.0).max().unwrap_or(0);
        let top =
            top - i128::from(labels.iter().any(|&label| self.declaration.variables[label].range.0 == 0));
        for (label, at) in cells {
            let value = self.columns[label][at].size();
            let rank = used.partition_point(|&other| other < value);
            let given_up = match way {
                Renumbering::Lowest => {
                    value - bottom - (rank - used.partition_point(|&other| other < bottom).min(rank)) as i128
                }
                _ => by - (top - value - (used.len() - 1 - rank) as i128),
            };
            self.columns[label][at] = Value::Number(value - given_up.clamp(0, by.max(0)));
        }
    }

    /// Equal numbers are often what breaks a program, so they are lowered together.
    fn replace(&mut self, old: i128, new: i128) {
        for variable in (0..self.columns.len())
            .filter(|&at| !self.declaration.is_size(at) && !self.declaration.is_choice(at))
        {
            self.columns[variable]
                .iter_mut()
                .filter(|value| **value == Value::Number(old))
                .for_each(|value| *value = Value::Number(new));
        }
    }

    fn exchange(&mut self, variable: usize, a: i128, b: i128) {
        for value in self.columns[variable].iter_mut().filter(|value| [a, b].contains(&value.size())) {
            *value = Value::Number(if value.size() == a { b } else { a });
        }
    }

    fn overwrite(&mut self, variable: usize, cells: Range<usize>, letter: char) {
        let texts = self.columns[variable]
            .iter_mut()
            .filter_map(|value| if let Value::Text(text) = value { Some(text) } else { None });
        for cell in texts.flatten().skip(cells.start).take(cells.len()) {
            *cell = letter.min(*cell);
        }
    }
}

/// Sets a number to `size`, or shortens a string to `size` by removing characters at the index `from`.
/// A string never grows.
fn resize(value: &mut Value, size: i128, from: usize) {
    match value {
        Value::Number(number) => *number = size,
        Value::Text(text) => {
            let kept = size.clamp(0, text.len() as i128) as usize;
            text.drain(from.min(kept)..from.min(kept) + text.len() - kept);
        }
    }
}
