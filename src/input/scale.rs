//! The same input at smaller sizes, to see how a program's time grows.

use super::data::{InputValues, Value};
use super::generate::Style;
use super::random::Random;
use super::shrink::Renumbering;
use super::{Declaration, VariableKind};

/// A size counts as large if the input's largest size is at most this many times as large.
const LARGE_RATIO: i128 = 100;
/// Large sizes are lowered one at a time, so an input with more than this many is generated afresh instead.
const MAX_LOWERED: usize = 20;

pub struct ScalableInput<'a> {
    data: InputValues<'a>,
    /// The variables and instances that are lowered together.
    large: Vec<(usize, usize)>,
    variable: usize,
    /// The name of the input's largest size. `size` is its value in this input, and
    /// `most` is its upper bound.
    pub name: String,
    pub size: u64,
    pub most: u64,
}

impl Declaration {
    /// Prepares an input for scaling. The input's size is its largest count or, if no count reaches 10, the
    /// largest integer among the variables that have only one value.
    pub fn scalable(&self, input: &str) -> Option<ScalableInput<'_>> {
        let data = self.read(input.as_bytes()).ok()?;
        let cells = |fits: &dyn Fn(usize) -> bool| {
            let variables = (0..self.variables.len()).filter(|&at| fits(at));
            Vec::from_iter(
                variables.flat_map(|at| (0..data.columns[at].len()).map(move |instance| (at, instance))),
            )
        };
        let value = |&(at, instance): &(usize, usize)| data.columns[at][instance].size();
        let is_lone_integer = |at: usize| {
            self.variables[at].kind == VariableKind::Number { places: 0 } && data.columns[at].len() == 1
        };
        let counts =
            Some(cells(&|at| self.is_size(at))).filter(|all| all.iter().any(|cell| value(cell) >= 10));
        let mut large = counts.unwrap_or_else(|| cells(&is_lone_integer));
        let largest = *large.iter().rev().max_by_key(|cell| value(cell))?;
        let (size, own) = (value(&largest), &self.variables[largest.0]);
        large.retain(|cell| value(cell) >= (size / LARGE_RATIO).max(10));
        let name = match own.kind {
            VariableKind::Text { .. } => format!("len({})", own.name),
            _ => own.name.clone(),
        };
        let (size, most) = (u64::try_from(size).ok()?, u64::try_from(own.range.1).ok()?);
        (!large.is_empty()).then_some(ScalableInput { data, large, variable: largest.0, name, size, most })
    }
}

impl ScalableInput<'_> {
    /// The largest value that another input has for the same size, or 0 if the input cannot be read.
    pub fn size_in(&self, input: &str) -> u64 {
        let data = self.data.declaration.read(input.as_bytes()).ok();
        let largest = data.and_then(|data| data.columns[self.variable].iter().map(Value::size).max());
        largest.and_then(|size| size.try_into().ok()).unwrap_or(0)
    }

    /// The input at a smaller size. The original is cut down where the rules allow, since the order of its
    /// values may be what makes the program slow. Otherwise a new input is generated.
    pub fn at_size(&self, size: u64) -> Option<String> {
        let declaration = self.data.declaration;
        let scaled = |value: i128| (value.saturating_mul(size.into()) / i128::from(self.size)).max(1);
        let cut_down = |way: Renumbering| {
            let mut data = self.data.clone();
            for &(at, instance) in self.large.iter().rev() {
                let wanted = scaled(self.data.columns[at][instance].size());
                let surplus = data.columns[at].get(instance).map_or(0, |value| value.size() - wanted);
                if surplus > 0 {
                    data.lower(at, instance, surplus, usize::MAX, way);
                }
            }
            Some(data.text()).filter(|text| declaration.validate(text.as_bytes()).is_ok())
        };
        let drawn = || {
            let mut bounded = declaration.clone();
            for (at, variable) in bounded.variables.iter_mut().enumerate() {
                let is_large = self.large.iter().any(|cell| cell.0 == at);
                let most = self.data.columns[at].iter().map(|value| value.size()).max();
                if let Some(most) = most.filter(|_| is_large || declaration.is_size(at)) {
                    variable.range.1 = if is_large { scaled(most) } else { most };
                }
            }
            bounded.generate(Style::Largest, &mut Random::new(1, 0)).ok()
        };
        let ways = [Renumbering::None, Renumbering::Lowest].into_iter();
        ways.filter(|_| self.large.len() <= MAX_LOWERED).find_map(cut_down).or_else(drawn)
    }
}
