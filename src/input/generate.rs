//! Generates an input value by value, drawing each from the range that the rules and earlier values allow.

use super::data::{InputValues, ScopeInstance, Value};
use super::expression::{Expression, Range};
use super::random::Random;
use super::rules::{Relation, Requirement, Rule};
use super::used_values::UsedValues;
use super::{Declaration, FormatElement, Scope, VariableKind, structures};
use std::collections::HashSet;

const ATTEMPTS: usize = 300;
const TRIES_A_VALUE: usize = 30;
/// Once the random tries have failed, up to this many of the nearest unused values are tried.
const FREE_VALUES_TRIED: usize = 200;
const TRIES_A_LINE: usize = 20;
/// The most values and characters in one input. `MAX_WORK` is the limit over all attempts at that input.
const MAX_VALUES: i128 = 12_000_000;
const MAX_WORK: i128 = 3 * MAX_VALUES;
/// How far from zero a value may be in the `Small` style.
const NARROW: i128 = 128;

#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub enum Style {
    /// Each count is at most this much above its minimum, and values stay near zero.
    Small(u32),
    /// Counts are as in `Small`, but values come from their whole range.
    Wide(u32),
    /// Few lines, with values at the ends of their ranges.
    Boundary,
    Largest,
    /// As `Largest`, with values spread evenly over their ranges.
    LargestSpread,
}

/// How one variable's values are drawn throughout an input.
#[derive(Clone, Copy)]
enum ValueDistribution {
    Tiny,
    Uniform,
    AnyMagnitude,
    Ends,
    Highest,
    Repeating,
    NearTheLast,
}

struct Generator<'a, 'r> {
    data: InputValues<'a>,
    random: &'r mut Random,
    style: Style,
    manners: Vec<ValueDistribution>,
    sizes: Vec<bool>,
    rules: &'r [Vec<&'a Rule>],
    /// The values taken under each `distinct` rule, by the rule's index in `Declaration::rules`.
    used_values: Vec<UsedValues>,
    /// The lines seen under each `distinct_lines` rule, as the rule's index, the enclosing instance
    /// and the line's values.
    used_lines: HashSet<(usize, usize, Vec<Value>)>,
    /// For each variable whose sum a rule bounds: the instance being summed over, the index of the first
    /// value not yet added, and the sum so far.
    spent: Vec<(usize, usize, i128)>,
    /// For each scope, how many instances are still to come after the current one.
    to_come: Vec<i128>,
    last: i128,
    work: i128,
    is_late: &'r dyn Fn() -> bool,
}

impl Declaration {
    /// The generated input is always valid. The error says which rule could not be met.
    pub fn generate(&self, style: Style, random: &mut Random) -> Result<String, String> {
        self.generate_in_time(style, random, &|| false)
    }

    /// Gives up soon after `is_late` says so.
    pub fn generate_in_time(
        &self,
        style: Style,
        random: &mut Random,
        is_late: &dyn Fn() -> bool,
    ) -> Result<String, String> {
        use ValueDistribution::*;
        let (rules, mut work, mut obstacle) = (self.rules_by_variable(), 0, String::new());
        let sizes: Vec<bool> = (0..self.variables.len()).map(|at| self.is_size(at)).collect();
        for attempt in 0..ATTEMPTS {
            // Some rules can be met only by an input that is larger, or less extreme.
            let style = match style {
                Style::Small(size) | Style::Wide(size) if attempt >= 20 => {
                    Style::Wide(size.saturating_add(attempt as u32 / 10))
                }
                Style::Boundary | Style::Largest | Style::LargestSpread if attempt >= 40 => {
                    Style::Wide(attempt as u32 / 4)
                }
                style => style,
            };
            let choices: &[ValueDistribution] = match style {
                Style::Small(_) => &[Tiny, Tiny, Uniform, Uniform, Uniform, Uniform, NearTheLast],
                Style::Wide(_) => {
                    &[Tiny, Uniform, Uniform, AnyMagnitude, Ends, Highest, Repeating, NearTheLast]
                }
                Style::Boundary => &[Ends, Ends, Highest],
                Style::Largest => &[Tiny, Uniform, Uniform, Uniform, Highest, Repeating],
                Style::LargestSpread => &[Uniform],
            };
            let style = if style == Style::LargestSpread { Style::Largest } else { style };
            let shared = Some(random.pick(choices)).filter(|_| random.below(2) == 0);
            let is_lone =
                |at: usize| style == Style::Largest && self.variables[at].scope == 0 && attempt < 20;
            let manners = (0..sizes.len())
                .map(|at| if is_lone(at) { Highest } else { shared.unwrap_or_else(|| random.pick(choices)) })
                .collect();
            let mut generator = Generator {
                data: InputValues::new(self),
                random,
                style,
                manners,
                sizes: sizes.clone(),
                rules: &rules,
                used_values: vec![UsedValues::default(); self.rules.len()],
                used_lines: HashSet::new(),
                spent: vec![(usize::MAX, 0, 0); sizes.len()],
                to_come: vec![0; self.scopes.len()],
                last: 0,
                work: 0,
                is_late,
            };
            match generator.whole() {
                Ok(text) => return Ok(text),
                Err(cause) => (obstacle, work) = (cause, work + generator.work),
            }
            if work > MAX_WORK || is_late() {
                break;
            }
        }
        Err(obstacle)
    }
}

/// Whether the variable counts test cases: repeated blocks that each have a size of their own.
fn counts_cases(declaration: &Declaration, variable: usize) -> bool {
    let has_own_size = |scope: &&Scope| {
        scope
            .count
            .variables()
            .iter()
            .any(|&at| declaration.variables[at].scope > 0 && !declaration.is_choice(at))
    };
    declaration
        .scopes
        .iter()
        .filter(has_own_size)
        .any(|scope| declaration.scopes[scope.parent].count.mentions(variable))
}

fn unmet(rule: &Rule) -> String {
    format!("`{}` cannot be met", rule.text)
}

impl<'a> Generator<'a, '_> {
    fn whole(&mut self) -> Result<String, String> {
        self.fill((0, 0))?;
        structures::impose(&mut self.data, self.random);
        // The text is checked, since values may meet the rules and yet make an invalid input, as when sorting
        // has moved a count away from the items that it counts.
        let text = self.data.text();
        let Err(mistake) = self.data.declaration.validate(text.as_bytes()) else { return Ok(text) };
        Err(match self.data.first_violation() {
            Some((rule, _)) => unmet(rule),
            None => format!("the drawn input is not valid: {mistake}"),
        })
    }

    fn spend(&mut self, work: i128) -> Result<(), String> {
        self.work = self.work.saturating_add(work);
        if self.work > MAX_VALUES {
            Err(format!("it would have more than {MAX_VALUES} values; bound a sum, as in `sum(N) <= 1e5`"))
        } else {
            Ok(())
        }
    }

    fn fill(&mut self, place: ScopeInstance) -> Result<(), String> {
        let declaration = self.data.declaration;
        let starting = declaration
            .rules
            .iter()
            .filter(|rule| rule.scope == place.0 && matches!(rule.demand, Requirement::Distinct));
        for rule in starting {
            self.taken_under(rule).clear();
        }
        for element in &declaration.scopes[place.0].body {
            match *element {
                FormatElement::Value(variable) => self.draw(variable, place)?,
                FormatElement::Repeat(scope) => {
                    let count = self.data.exact(&declaration.scopes[scope].count, place);
                    if count < 0 {
                        return Err("a count is negative".into());
                    }
                    self.spend(count)?;
                    for to_come in (0..count).rev() {
                        if self.data.parents[scope].len() % 1024 == 1023 && (self.is_late)() {
                            return Err("time ran out".into());
                        }
                        self.to_come[scope] = to_come;
                        self.add_instance(scope, place.1)?;
                    }
                }
                FormatElement::LineEnd => {}
            }
        }
        Ok(())
    }

    fn taken_under(&mut self, rule: &Rule) -> &mut UsedValues {
        let at = self.data.declaration.rules.iter().position(|other| std::ptr::eq(other, rule)).unwrap_or(0);
        &mut self.used_values[at]
    }

    /// Adds one instance of a repetition. A single line whose values cannot meet the rules is drawn again.
    fn add_instance(&mut self, scope: usize, parent: usize) -> Result<(), String> {
        let (body, instance) = (&self.data.declaration.scopes[scope].body, self.data.parents[scope].len());
        let is_one_line = !body.iter().any(|element| matches!(element, FormatElement::Repeat(_)));
        self.data.parents[scope].push(parent);
        let mut drawn = self.fill_distinctly((scope, instance));
        for _ in (0..TRIES_A_LINE).filter(|_| is_one_line) {
            if drawn.is_ok() {
                break;
            }
            for variable in body
                .iter()
                .filter_map(|element| if let FormatElement::Value(at) = element { Some(*at) } else { None })
            {
                self.manners[variable] = ValueDistribution::Uniform;
                let undone = self.data.columns[variable].split_off(instance);
                for rule in &self.rules[variable] {
                    for value in &undone {
                        self.taken_under(rule).release(value);
                    }
                }
            }
            drawn = self.spend(1).and_then(|()| self.fill_distinctly((scope, instance)));
        }
        drawn
    }

    fn fill_distinctly(&mut self, place: ScopeInstance) -> Result<(), String> {
        self.fill(place)?;
        let declaration = self.data.declaration;
        for (at, rule) in declaration.rules.iter().enumerate() {
            let applies = matches!(rule.demand, Requirement::DistinctLines)
                && declaration.variables[rule.variables[0]].scope == place.0;
            let parent = self.data.parents[place.0][place.1];
            if applies && !self.used_lines.insert((at, parent, self.data.line(&rule.variables, place.1))) {
                return Err(unmet(rule));
            }
        }
        Ok(())
    }

    fn draw(&mut self, variable: usize, place: ScopeInstance) -> Result<(), String> {
        let (rules, own) = (&self.rules[variable], &self.data.declaration.variables[variable]);
        let range = self.data.bounds(variable, place.1, rules).map_err(unmet)?;
        let range = rules.iter().try_fold(range, |range, rule| {
            self.within_budget(rule, variable, place, range).ok_or_else(|| unmet(rule))
        })?;
        let distinct = || rules.iter().filter(|rule| matches!(rule.demand, Requirement::Distinct));
        // Where nearly all values are taken, the last tries go straight to the free ones.
        let scanned = distinct().next().filter(|_| matches!(own.kind, VariableKind::Number { .. }));
        let (mut obstacle, mut size) = (None, 0);
        for tries in 0..=TRIES_A_VALUE + scanned.map_or(0, |_| FREE_VALUES_TRIED) {
            size = match tries {
                0..3 => self.number(variable, range),
                3..TRIES_A_VALUE if self.sizes[variable] => self.number(variable, range),
                3..10 if matches!(self.style, Style::Small(_)) => {
                    self.random.between(range.0, range.1.min(range.0 + NARROW))
                }
                3..TRIES_A_VALUE => self.random.between(range.0, range.1),
                _ => {
                    let mut free_from = |start| {
                        let free = scanned.map_or(start, |rule| self.taken_under(rule).first_free(start));
                        Some(free).filter(|free| *free <= range.1)
                    };
                    let Some(free) = free_from(size + 1).or_else(|| free_from(range.0)) else { break };
                    free
                }
            };
            let value = match &own.kind {
                VariableKind::Number { .. } | VariableKind::Choice { .. } => Value::Number(size),
                VariableKind::Text { alphabet, is_words: true } => {
                    let letters =
                        self.spend(size).map(|()| self.text(variable, &alphabet[1..], size, tries))?;
                    self.with_spaces(letters)
                }
                VariableKind::Text { alphabet, .. } => {
                    self.spend(size).map(|()| self.text(variable, alphabet, size, tries))?
                }
            };
            let clash = distinct().find(|rule| self.taken_under(rule).contains(&value));
            let breaks = |rule: &&&Rule| match &rule.demand {
                Requirement::Compare(left, relation, right) if rule.scope == place.0 => {
                    let [left, right] = [left, right]
                        .map(|side| self.data.range(side, place, Some((variable, (size, size)))));
                    !relation.may_hold(left, right)
                }
                _ => false,
            };
            let Some(rule) = clash.or_else(|| rules.iter().find(breaks)) else {
                for rule in distinct() {
                    self.taken_under(rule).take(value.clone());
                }
                self.data.columns[variable].push(value);
                self.last = size;
                return Ok(());
            };
            if tries < TRIES_A_VALUE {
                obstacle = Some(*rule);
            }
            self.spend(i128::from(tries % 16 == 15))?;
        }
        Err(obstacle.map(unmet).unwrap_or_default())
    }

    /// Narrows a value's range so that enough of a bound such as `sum(N) <= 200000` is left for the
    /// instances still to come.
    fn within_budget(
        &mut self,
        rule: &Rule,
        variable: usize,
        place: ScopeInstance,
        (low, high): Range,
    ) -> Option<Range> {
        let is_its_sum = |side: &Expression| matches!(side, Expression::Sum(inner, _) if **inner == Expression::Value(variable));
        let (relation, budget) = match &rule.demand {
            Requirement::Compare(left, relation, right)
                if is_its_sum(left) && *relation != Relation::Unequal =>
            {
                (*relation, right)
            }
            Requirement::Compare(left, Relation::Equal, right) if is_its_sum(right) => {
                (Relation::Equal, left)
            }
            _ => return Some((low, high)),
        };
        let outer = self.data.around(place, rule.scope);
        let most = self.data.range(budget, (rule.scope, outer), Some((variable, (low, high)))).1
            - i128::from(relation == Relation::Below);
        let (owner, counted, spent) = &mut self.spent[variable];
        if *owner != outer || *counted > place.1 {
            (*owner, *counted, *spent) = (outer, self.data.inside((rule.scope, outer), place.0).start, 0);
        }
        *spent += self.data.columns[variable][*counted..place.1].iter().map(Value::size).sum::<i128>();
        *counted = place.1;
        let (any, to_come) = (self.data.declaration.variables[variable].range, self.to_come[place.0]);
        let left = |each: i128| (most - *spent).saturating_sub(to_come.saturating_mul(each));
        Some((if relation == Relation::Equal { low.max(left(any.1)) } else { low }, high.min(left(any.0))))
            .filter(|(least, most)| *least <= *most)
    }

    fn number(&mut self, variable: usize, (low, high): Range) -> i128 {
        let (random, base) = (&mut *self.random, 0.clamp(low, high));
        if self.data.declaration.is_choice(variable) {
            return random.between(low, high);
        }
        let around = |reach: i128| (low.max(base - reach), high.min(base + reach));
        let ((low, high), reach) = match (self.style, self.sizes[variable]) {
            (Style::Small(size) | Style::Wide(size), true) => {
                return random.between(base, around(size.into()).1);
            }
            (Style::Boundary, true) => return random.between(base, around(2).1),
            // An input with several test cases gets either as few as possible, which can be huge, or
            // as many as possible.
            (Style::Largest, true) if counts_cases(self.data.declaration, variable) => {
                return random.pick(&[base, high]);
            }
            (Style::Largest, true) => return high,
            (Style::Small(size), false) => (around(NARROW), i128::from(size)),
            _ => ((low, high), 8),
        };
        let previous = self.data.columns[variable].last().map(Value::size).filter(|_| random.below(8) > 0);
        let value = match self.manners[variable] {
            ValueDistribution::Tiny => random.between(around(reach + 2).0, around(reach + 2).1),
            ValueDistribution::AnyMagnitude if low < base && random.below(2) == 0 => {
                base - random.of_any_magnitude(base - low)
            }
            ValueDistribution::AnyMagnitude => base + random.of_any_magnitude(high - base),
            ValueDistribution::Ends => random.pick(&[low, low, low + 1, base, high - 1, high, high]),
            ValueDistribution::Highest => {
                high - random.pick(&[0, 0, 0, 1, 2])
                    * i128::from(self.data.declaration.variables[variable].scope > 0)
            }
            ValueDistribution::Repeating => previous.unwrap_or_else(|| random.between(low, high)),
            ValueDistribution::NearTheLast if random.below(2) == 0 => self.last + random.between(-7, 7),
            ValueDistribution::Uniform | ValueDistribution::NearTheLast => random.between(low, high),
        };
        value.clamp(low, high)
    }

    /// Turns some characters into spaces, but never the first, the last or two in a row.
    fn with_spaces(&mut self, mut value: Value) -> Value {
        if let Value::Text(text) = &mut value {
            let mut at = 1 + self.random.below(6);
            while at + 1 < text.len() {
                text[at] = ' ';
                at += 2 + self.random.below(6);
            }
        }
        value
    }

    fn text(&mut self, variable: usize, alphabet: &[char], length: i128, tries: usize) -> Value {
        let letters = match self.manners[variable] {
            _ if tries > 2 => alphabet,
            ValueDistribution::Tiny | ValueDistribution::NearTheLast => &alphabet[..alphabet.len().min(2)],
            ValueDistribution::Highest => &alphabet[alphabet.len() - 1..],
            ValueDistribution::Ends if self.random.below(2) == 0 => &alphabet[..1],
            _ => alphabet,
        };
        let (usual, is_skewed) = (
            self.random.pick(letters),
            matches!(self.manners[variable], ValueDistribution::Repeating | ValueDistribution::AnyMagnitude),
        );
        Value::Text(
            (0..length)
                .map(
                    |_| if is_skewed && self.random.below(5) > 0 { usual } else { self.random.pick(letters) },
                )
                .collect(),
        )
    }
}
