//! Works out the range that the comparisons allow a variable: in any input, or given the other
//! values of one input.

use super::data::InputValues;
use super::expression::{ANYTHING, Expression, HUGE, Range};
use super::rules::{Relation, Requirement, Rule};
use super::{Declaration, DeclarationError, VariableKind};

const ROUNDS: usize = 12;

/// Narrows the variable's range to the values for which the rule's comparison may hold. The result is empty
/// if there are none. `range_of` gives an expression's range, given a range for the variable.
fn narrowed(
    rule: &Rule,
    variable: usize,
    range: Range,
    range_of: &dyn Fn(&Expression, Range) -> Range,
) -> Range {
    let (Requirement::Compare(left, relation, right), (low, high)) = (&rule.demand, range) else {
        return range;
    };
    let is_alone = |side: &Expression| {
        *side == Expression::Value(variable)
            && rule.variables.iter().filter(|&&other| other == variable).count() == 1
    };
    let (step, is_equal) = (i128::from(*relation == Relation::Below), *relation == Relation::Equal);
    if *relation != Relation::Unequal && is_alone(left) {
        let other = range_of(right, range);
        return (if is_equal { low.max(other.0) } else { low }, high.min(other.1 - step));
    } else if *relation != Relation::Unequal && is_alone(right) {
        let other = range_of(left, range);
        return (low.max(other.0 + step), if is_equal { high.min(other.1) } else { high });
    }
    let may_hold = |range: Range| relation.may_hold(range_of(left, range), range_of(right, range));
    if low > high || !may_hold(range) {
        return (1, 0);
    }
    // Bisects from `from` towards `to`, to find the first value at which the comparison may hold.
    let shaved = |from: i128, to: i128| {
        let (mut hopeless, mut possible) = (from, if may_hold((from, from)) { from } else { to });
        while hopeless.abs_diff(possible) > 1 {
            let middle = hopeless.midpoint(possible);
            *(if may_hold((from.min(middle), from.max(middle))) { &mut possible } else { &mut hopeless }) =
                middle;
        }
        possible
    };
    (shaved(low, high), shaved(high, low))
}

impl Declaration {
    pub(super) fn settle_ranges(&mut self) -> Result<(), DeclarationError> {
        for _ in 0..ROUNDS {
            let before: Vec<Range> = self.variables.iter().map(|variable| variable.range).collect();
            for rule in &self.rules {
                // A rule inside a repetition does not narrow a value outside it, since the
                // repetition may run zero times.
                for &at in rule.variables.iter().filter(|&&at| before[at].0 <= before[at].1) {
                    let range_of = |expression: &Expression, probe: Range| {
                        expression.range(&|leaf| match leaf {
                            Expression::Value(other) => {
                                if *other == at {
                                    probe
                                } else {
                                    self.variables[*other].range
                                }
                            }
                            _ => ANYTHING,
                        })
                    };
                    if self.variables[at].scope == rule.scope {
                        self.variables[at].range = narrowed(rule, at, self.variables[at].range, &range_of);
                    }
                    if self.variables[at].range.0 > self.variables[at].range.1 {
                        return Err((
                            Some(rule.origin),
                            format!(
                                "no value of `{}` meets this rule and the others",
                                self.variables[at].name
                            ),
                        ));
                    }
                }
            }
            if self.variables.iter().map(|variable| variable.range).eq(before) {
                break;
            }
        }
        let is_open = |(low, high): Range| low < -HUGE >> 4 || high > HUGE >> 4;
        let Some(open) = self.variables.iter().find(|variable| is_open(variable.range)) else {
            return Ok(());
        };
        let value = if matches!(open.kind, VariableKind::Text { .. }) {
            format!("len({})", open.name)
        } else {
            open.name.clone()
        };
        Err((
            None,
            format!("`{}` needs a lower and an upper bound, such as \"1 <= {value} <= 100\"", open.name),
        ))
    }
}

impl InputValues<'_> {
    /// The range that the other values allow one instance of a variable. `rules` are the rules that mention
    /// the variable, and the error is the rule that allows no value.
    pub fn bounds<'r>(
        &self,
        variable: usize,
        instance: usize,
        rules: &[&'r Rule],
    ) -> Result<Range, &'r Rule> {
        let own = &self.declaration.variables[variable];
        rules.iter().filter(|rule| self.declaration.is_within(rule.scope, own.scope)).try_fold(
            own.range,
            |range, rule| {
                let range = self.inside((own.scope, instance), rule.scope).fold(range, |range, at| {
                    narrowed(rule, variable, range, &|expression, probe| {
                        self.range(expression, (rule.scope, at), Some((variable, probe)))
                    })
                });
                if range.0 <= range.1 { Ok(range) } else { Err(*rule) }
            },
        )
    }
}

impl Declaration {
    /// For each variable, the rules that mention it.
    pub(super) fn rules_by_variable(&self) -> Vec<Vec<&Rule>> {
        (0..self.variables.len())
            .map(|at| self.rules.iter().filter(|rule| rule.variables.contains(&at)).collect())
            .collect()
    }
}
