//! One input's values, a column for each variable.

use super::expression::{ANYTHING, Expression, HUGE, Range};
use super::{Declaration, FormatElement, VariableKind};
use std::ops;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Number(i128),
    Text(Vec<char>),
}

impl Value {
    /// The number, or the length.
    pub fn size(&self) -> i128 {
        match self {
            Value::Number(number) => *number,
            Value::Text(text) => text.len() as i128,
        }
    }
}

/// The index of a scope, and the index of one instance of it, such as one line of a repetition.
pub type ScopeInstance = (usize, usize);

#[derive(Clone)]
pub struct InputValues<'a> {
    pub declaration: &'a Declaration,
    /// For each variable, its value in each instance of its scope.
    pub columns: Vec<Vec<Value>>,
    /// For each scope and each of its instances, the index of the parent scope's instance that contains it.
    pub parents: Vec<Vec<usize>>,
}

impl<'a> InputValues<'a> {
    pub fn new(declaration: &'a Declaration) -> Self {
        let mut parents = vec![Vec::new(); declaration.scopes.len()];
        parents[0].push(0);
        InputValues { declaration, columns: vec![Vec::new(); declaration.variables.len()], parents }
    }

    /// The instance of the scope `outer` that contains the given instance.
    pub fn around(&self, (scope, instance): ScopeInstance, outer: usize) -> usize {
        if scope <= outer {
            instance
        } else {
            self.around((self.declaration.scopes[scope].parent, self.parents[scope][instance]), outer)
        }
    }

    /// The instances of the scope `inner` that lie within `place`.
    pub fn inside(&self, place: ScopeInstance, inner: usize) -> ops::Range<usize> {
        if inner <= place.0 {
            return place.1..place.1 + 1;
        }
        let (outer, parents) =
            (self.inside(place, self.declaration.scopes[inner].parent), &self.parents[inner]);
        parents.partition_point(|&parent| parent < outer.start)
            ..parents.partition_point(|&parent| parent < outer.end)
    }

    pub fn values_inside(&self, place: ScopeInstance, variable: usize) -> ops::Range<usize> {
        self.inside(place, self.declaration.variables[variable].scope)
    }

    /// The range of an expression at `place`, which is a single value once all its variables have values.
    /// `probe` names a variable that is still to be chosen, and the range to assume for it.
    pub fn range(
        &self,
        expression: &Expression,
        place: ScopeInstance,
        probe: Option<(usize, Range)>,
    ) -> Range {
        let value =
            |at: usize| self.columns[at].get(self.around(place, self.declaration.variables[at].scope));
        expression.range(&|leaf| match (leaf, probe) {
            (Expression::Value(at), Some((probed, range))) if *at == probed => range,
            (Expression::Value(at), _) => {
                value(*at).map_or(self.declaration.variables[*at].range, |value| (value.size(), value.size()))
            }
            (Expression::Count(at, wanted), _) => {
                match value(*at).filter(|_| probe.is_none_or(|(probed, _)| probed != *at)) {
                    Some(Value::Text(text)) => {
                        [text.iter().filter(|character| wanted.contains(character)).count() as i128; 2].into()
                    }
                    _ => (0, HUGE),
                }
            }
            (Expression::Sum(inner, scope), Some((probed, _)))
                if inner.variables().iter().any(|&at| at >= probed)
                    || self.declaration.is_within(self.declaration.variables[probed].scope, *scope) =>
            {
                ANYTHING
            }
            (Expression::Sum(inner, scope), _) => {
                let parent = self.declaration.scopes[*scope].parent;
                let parts = self
                    .inside((parent, self.around(place, parent)), *scope)
                    .map(|at| self.range(inner, (*scope, at), None).0);
                [parts.fold(0, |sum: i128, part| (sum + part).clamp(-HUGE, HUGE)); 2].into()
            }
            _ => ANYTHING,
        })
    }

    pub fn exact(&self, expression: &Expression, place: ScopeInstance) -> i128 {
        self.range(expression, place, None).0
    }

    /// Calls `visit` with each variable and instance in reading order, and with `None` at
    /// the end of each line.
    pub fn walk(&self, place: ScopeInstance, visit: &mut impl FnMut(Option<(usize, usize)>)) {
        for element in &self.declaration.scopes[place.0].body {
            match *element {
                FormatElement::Value(variable) if self.declaration.variables[variable].is_implied => {}
                FormatElement::Value(variable) => visit(Some((variable, place.1))),
                FormatElement::Repeat(scope) => {
                    self.inside(place, scope).for_each(|instance| self.walk((scope, instance), visit))
                }
                FormatElement::LineEnd => visit(None),
            }
        }
    }

    pub fn show(&self, variable: usize, instance: usize) -> String {
        match (&self.columns[variable][instance], &self.declaration.variables[variable].kind) {
            (Value::Text(text), _) => text.iter().collect(),
            (Value::Number(number), &VariableKind::Number { places: places @ 1.. }) => {
                let (unit, width) = (10i128.pow(places), places as usize);
                format!(
                    "{}{}.{:0width$}",
                    if *number < 0 { "-" } else { "" },
                    number.abs() / unit,
                    number.abs() % unit
                )
            }
            (Value::Number(place), VariableKind::Choice { words }) => {
                words.get(*place as usize).cloned().unwrap_or_default()
            }
            (Value::Number(number), _) => number.to_string(),
        }
    }

    /// The values of variables that share a line.
    pub fn line(&self, variables: &[usize], instance: usize) -> Vec<Value> {
        variables.iter().map(|&at| self.columns[at][instance].clone()).collect()
    }

    pub fn text(&self) -> String {
        let (mut text, mut is_line_start) = (String::new(), true);
        self.walk((0, 0), &mut |value| {
            match value {
                Some((variable, instance)) => {
                    text.extend([if is_line_start { "" } else { " " }, &self.show(variable, instance)])
                }
                None => text.push('\n'),
            }
            is_line_start = value.is_none();
        });
        match &self.declaration.arguments {
            Some(arguments) => arguments.to_json(&text),
            None => text,
        }
    }

    /// Removes the instances of a scope that `keeps` does not mark, and everything nested in them.
    pub fn retain(&mut self, scope: usize, keeps: &[bool]) {
        fn filter<T>(items: &mut Vec<T>, keeps: &[bool]) {
            let mut marks = keeps.iter();
            items.retain(|_| marks.next().is_some_and(|keep| *keep));
        }
        let places: Vec<usize> = keeps
            .iter()
            .scan(0, |next, &keep| Some(std::mem::replace(next, *next + usize::from(keep))))
            .collect();
        filter(&mut self.parents[scope], keeps);
        for element in &self.declaration.scopes[scope].body {
            match *element {
                FormatElement::Value(variable) => filter(&mut self.columns[variable], keeps),
                FormatElement::Repeat(inner) => {
                    self.retain(
                        inner,
                        &Vec::from_iter(self.parents[inner].iter().map(|&parent| keeps[parent])),
                    );
                    for parent in &mut self.parents[inner] {
                        *parent = places[*parent];
                    }
                }
                FormatElement::LineEnd => {}
            }
        }
    }
}
