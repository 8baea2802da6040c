//! Proposes rules, and keeps those that every input obeys.

use super::CHANCE;
use super::format::Format;
use super::guess::{Bound, Guess, Kind, Order, Product};
use crate::input::alphabet::quoted;
use crate::input::data::{InputValues, Value};
use crate::input::generate::Style;
use crate::input::random::Random;
use crate::input::{Declaration, VariableKind, layout, rules};
use std::collections::BTreeSet;

/// An input with fewer values than this is never too large, so no product of two sizes is bounded below it.
const SMALL_PRODUCT: i128 = 10_000;
/// The most rules of the form `a <= b` or `a < b` in one guess.
const MAX_ORDERS: usize = 60;

/// A rule is tested against chance, with `TRIALS` sets of random values, in inputs with at most `FEW_VALUES`.
const FEW_VALUES: usize = 300;
const TRIALS: u64 = 200;

/// The inputs, as read with a format that has no rules yet.
struct Evidence<'a> {
    declaration: &'a Declaration,
    inputs: Vec<InputValues<'a>>,
}

pub fn guess(format: Format, kinds: Vec<(String, Kind)>, texts: &[&str]) -> Option<Guess> {
    let mut declaration = layout::parse(&format.text).ok()?;
    let kind_rules = Vec::from_iter(kinds.iter().map(|(name, kind)| kind.rule(name)));
    rules::add(&mut declaration, &Vec::from_iter(kind_rules.iter().map(String::as_str))).ok()?;
    // Tidying removed the blank lines at the end, which may have been empty arrays, so try adding some back.
    let read = |text: &&str| {
        (0..3).find_map(|blanks| declaration.read(format!("{text}{}", "\n".repeat(blanks)).as_bytes()).ok())
    };
    let evidence = Evidence { declaration: &declaration, inputs: texts.iter().filter_map(read).collect() };
    (evidence.inputs.len() * 10 >= texts.len() * 9).then_some(())?;

    let measured = Vec::from_iter((0..declaration.variables.len()).filter(|&at| !declaration.is_choice(at)));
    let mut guess = Guess {
        format: format.text,
        words: format.words,
        kinds,
        bounds: measured.iter().map(|&at| evidence.bound(at)).collect::<Option<_>>()?,
        orders: Vec::new(),
        products: Vec::new(),
        structures: Vec::new(),
    };
    for &at in &measured {
        evidence.add_relations(&mut guess, at);
        evidence.add_rules_of_one(&mut guess, at);
    }
    for scope in 1..declaration.scopes.len() {
        evidence.add_rules_of_lines(&mut guess, scope);
    }
    evidence.add_products(&mut guess);
    drawable(guess)
}

/// Drops rules until an input can be generated from the guess. The last rules go first, as they
/// are the least certain.
fn drawable(mut guess: Guess) -> Option<Guess> {
    loop {
        let draws =
            |declaration: Declaration| declaration.generate(Style::Small(2), &mut Random::new(1, 0)).is_ok();
        if guess.declaration().is_some_and(draws) {
            return Some(guess);
        } else if guess.structures.pop().is_none() {
            guess.orders.pop()?;
        }
    }
}

impl Evidence<'_> {
    fn holds(&self, texts: &[&str]) -> bool {
        let mut extended = self.declaration.clone();
        let is_kept = |extended: &Declaration, data: &InputValues| {
            extended.rules.iter().all(|rule| {
                (0..data.parents[rule.scope].len()).all(|at| data.breach(rule, (rule.scope, at)).is_none())
            })
        };
        rules::add(&mut extended, texts).is_ok() && self.inputs.iter().all(|data| is_kept(&extended, data))
    }

    fn add_if_kept(&self, guess: &mut Guess, rule: String) -> bool {
        let is_kept = self.holds(&[&rule]);
        guess.structures.extend(is_kept.then_some(rule));
        is_kept
    }

    /// As `add_if_kept`, for a rule about `variables` that a few values may obey by chance.
    fn add_if_telling(&self, guess: &mut Guess, rule: String, variables: &[usize]) -> bool {
        self.holds(&[&rule]) && !self.may_be_chance(&rule, variables) && self.add_if_kept(guess, rule)
    }

    /// Whether the inputs would often obey a rule even with random values for `variables`. Sizes and strings are
    /// not redrawn, so a rule about them is never put down to chance.
    fn may_be_chance(&self, rule: &str, variables: &[usize]) -> bool {
        let is_free = |&at: &usize| self.is_integer(at) && !self.declaration.is_size(at);
        let count: usize = self.inputs.iter().flat_map(|data| &data.columns).map(Vec::len).sum();
        if count > FEW_VALUES || !variables.iter().all(is_free) {
            return false;
        }
        let all = || variables.iter().flat_map(|&at| self.values(at));
        let (low, high) = (all().min().unwrap_or(0), all().max().unwrap_or(0));
        let holds_by_chance = |trial: &u64| {
            let (mut inputs, mut random) = (self.inputs.clone(), Random::new(1, *trial));
            for data in &mut inputs {
                for &at in variables {
                    data.columns[at].fill_with(|| Value::Number(random.between(low, high)));
                }
            }
            Evidence { declaration: self.declaration, inputs }.holds(&[rule])
        };
        (0..TRIALS).filter(holds_by_chance).count() as f64 > CHANCE * TRIALS as f64
    }

    fn values(&self, variable: usize) -> impl Iterator<Item = i128> {
        self.inputs.iter().flat_map(move |data| data.columns[variable].iter().map(Value::size))
    }

    fn subject(&self, variable: usize) -> String {
        let own = &self.declaration.variables[variable];
        if self.is_text(variable) { format!("len({})", own.name) } else { own.name.clone() }
    }

    fn is_text(&self, variable: usize) -> bool {
        matches!(self.declaration.variables[variable].kind, VariableKind::Text { .. })
    }

    fn is_integer(&self, variable: usize) -> bool {
        self.declaration.variables[variable].kind == VariableKind::Number { places: 0 }
    }

    fn bound(&self, variable: usize) -> Option<Bound> {
        let places = match self.declaration.variables[variable].kind {
            VariableKind::Number { places } => places,
            _ => 0,
        };
        let (low, high) = (self.values(variable).min()?, self.values(variable).max());
        Some(Bound {
            subject: self.subject(variable),
            low,
            high,
            places,
            is_size: self.declaration.is_size(variable),
        })
    }

    /// The earlier integers and strings that have a single value at the point where `variable` is read.
    fn in_view(&self, variable: usize) -> impl Iterator<Item = usize> {
        let declaration = self.declaration;
        (0..variable).filter(move |&other| {
            (self.is_integer(other) || self.is_text(other))
                && declaration
                    .is_within(declaration.variables[variable].scope, declaration.variables[other].scope)
        })
    }

    /// The most values that a variable has in one run of its repetition, such as the longest array.
    fn longest_run(&self, variable: usize) -> usize {
        let scope = self.declaration.variables[variable].scope;
        let runs = self.inputs.iter().flat_map(|data| data.parents[scope].chunk_by(|a, b| a == b));
        runs.map(<[usize]>::len).max().unwrap_or(0)
    }

    fn add_relations(&self, guess: &mut Guess, variable: usize) {
        let (own, scope_of) = (self.subject(variable), |at: usize| self.declaration.variables[at].scope);
        for earlier in self.in_view(variable).filter(|_| self.is_integer(variable) || self.is_text(variable))
        {
            let (other, are_peers) = (self.subject(earlier), scope_of(earlier) == scope_of(variable));
            let varies = self.values(earlier).min() < self.values(earlier).max();
            if self.is_text(variable) && self.add_if_kept(guess, format!("{own} == {other}")) {
                guess
                    .bounds
                    .iter_mut()
                    .filter(|bound| bound.subject == own)
                    .for_each(|bound| (bound.low, bound.high) = (0, None));
                guess
                    .bounds
                    .iter_mut()
                    .filter(|bound| bound.subject == other)
                    .for_each(|bound| bound.is_size = true);
                return;
            } else if self.declaration.variables[earlier].is_implied
                || self.is_text(variable) != self.is_text(earlier)
                    && (self.is_text(variable) || !are_peers || scope_of(variable) > 0)
                || are_peers && varies && self.add_if_kept(guess, format!("{own} == {other}"))
            {
                continue;
            }
            let order = |lesser: &String, greater: &String, is_strict| Order {
                lesser: lesser.clone(),
                greater: greater.clone(),
                is_strict,
            };
            let mut orders = vec![order(&own, &other, true), order(&own, &other, false)];
            orders.extend(
                [true, false]
                    .into_iter()
                    .filter(|_| are_peers)
                    .map(|is_strict| order(&other, &own, is_strict)),
            );
            let is_telling = |order: &Order| {
                self.holds(&[&order.rule()])
                    && !(are_peers && self.may_be_chance(&order.rule(), &[earlier, variable]))
            };
            match orders.into_iter().find(is_telling) {
                Some(order) if guess.orders.len() < MAX_ORDERS => guess.orders.push(order),
                _ if are_peers
                    && [earlier, variable].iter().all(|&at| !self.declaration.is_size(at))
                    && self.values(variable).nth(2).is_some() =>
                {
                    self.add_if_telling(guess, format!("{other} != {own}"), &[earlier, variable]);
                }
                _ => {}
            }
        }
    }

    fn add_rules_of_one(&self, guess: &mut Guess, variable: usize) {
        let own = &self.declaration.variables[variable];
        let (name, is_repeated) = (&own.name, self.longest_run(variable) >= 3);
        if let VariableKind::Text { alphabet, .. } = &own.kind {
            self.add_counts_of_characters(guess, variable, alphabet);
            let has_room = self.values(variable).max() > Some(1) || alphabet.len() > 4;
            if is_repeated
                && has_room
                && guess.bound(&self.subject(variable)).is_some_and(|bound| bound.high.is_some())
            {
                self.add_if_kept(guess, format!("distinct({name})"));
            }
            return;
        }
        let different = BTreeSet::from_iter(self.values(variable).take(1000));
        if is_repeated && self.add_if_kept(guess, format!("permutation({name})")) {
            let count = &self.declaration.scopes[own.scope].count;
            if !count.variables().is_empty() {
                guess
                    .bounds
                    .iter_mut()
                    .filter(|bound| bound.subject == *name)
                    .for_each(|bound| bound.high = None);
            }
            return;
        } else if is_repeated && different.len() > 1 && !self.declaration.is_size(variable) {
            self.add_if_telling(guess, format!("distinct({name})"), &[variable]);
            self.add_if_telling(guess, format!("sorted({name})"), &[variable]);
            for total in
                self.in_view(variable).filter(|&at| self.declaration.variables[at].scope != own.scope)
            {
                self.add_if_kept(guess, format!("sum({name}) == {}", self.subject(total)));
            }
        }
        if self.is_integer(variable) && different.len() >= 3 {
            let parts = ["% 10 == 0", "% 5 == 0", "% 2 == 0", "% 2 == 1"];
            parts.iter().any(|part| self.add_if_telling(guess, format!("{name} {part}"), &[variable]));
        }
        if different.first() < Some(&0) && different.last() > Some(&0) {
            self.add_if_telling(guess, format!("{name} != 0"), &[variable]);
        }
    }

    /// Adds rules on how often a character occurs in a grid, such as that a maze has exactly one start.
    fn add_counts_of_characters(&self, guess: &mut Guess, variable: usize, alphabet: &[char]) {
        let name = &self.declaration.variables[variable].name;
        let is_grid = self.longest_run(variable) > 1;
        for character in alphabet.iter().filter(|_| (2..=12).contains(&alphabet.len()) && is_grid) {
            let count = format!("sum(count({name}, {}))", quoted(&character.to_string()));
            ["== 1", "== 2", "== 3", ">= 1"]
                .iter()
                .any(|part| self.add_if_kept(guess, format!("{count} {part}")));
        }
    }

    /// Adds rules about the pairs of integers on a repeated line: that they form a graph, or
    /// that no pair repeats.
    fn add_rules_of_lines(&self, guess: &mut Guess, scope: usize) {
        let variables = &self.declaration.variables;
        let is_plain = |&at: &usize| {
            variables[at].scope == scope && self.is_integer(at) && !self.declaration.is_size(at)
        };
        let on_line = Vec::from_iter((0..variables.len()).filter(is_plain));
        if on_line.len() < 2 || self.longest_run(on_line[0]) < 2 {
            return;
        }
        let has_graph = on_line.windows(2).any(|ends| self.add_graph(guess, [ends[0], ends[1]]));
        let [u, v] = [0, 1].map(|at| &variables[on_line[at]].name);
        let is_distinct = |name: &String| guess.structures.contains(&format!("distinct({name})"));
        if !has_graph && !is_distinct(u) && !is_distinct(v) {
            self.add_if_telling(guess, format!("distinct_lines({u}, {v})"), &on_line[..2]);
        }
    }

    fn add_graph(&self, guess: &mut Guess, ends: [usize; 2]) -> bool {
        let variables = &self.declaration.variables;
        let [u, v] = ends.map(|at| &variables[at].name);
        let first = ends.iter().flat_map(|&at| self.values(at)).min().unwrap_or(1).min(1);
        let start = format!("{first} <= {u}, {v}");
        let outer = self.in_view(ends[0]).filter(|&at| variables[at].scope != variables[ends[0]].scope);
        for vertices in outer.filter(|_| first >= 0).map(|at| self.subject(at)) {
            let holds = |rule: &String| self.holds(&[&start, rule]);
            let [tree, simple, connected] =
                ["tree", "simple", "connected"].map(|shape| format!("{shape}({vertices}, {u}, {v})"));
            let kept = if holds(&tree) {
                vec![tree]
            } else {
                [simple, connected].into_iter().filter(holds).collect()
            };
            // A value is taken for the vertex count only if the highest vertex number is at least half of it.
            let highest = ends.iter().flat_map(|&at| self.values(at)).max();
            let is_near = guess
                .bound(&vertices)
                .and_then(|bound| bound.high)
                .zip(highest)
                .is_some_and(|(count, highest)| highest * 2 >= count);
            if kept.is_empty() || !is_near {
                continue;
            }
            // A graph's edges are generated as a whole, so separate rules about their ends could not be met.
            let is_end = |name: &String| [u, v].contains(&name);
            let mentions_end = |rule: &String| {
                rule.split(|character: char| !character.is_alphanumeric()).any(|word| word == u || word == v)
            };
            guess.structures.retain(|rule| !mentions_end(rule) || *rule == format!("{u} != {v}"));
            guess.orders.retain(|order| is_end(&order.lesser) == is_end(&order.greater));
            for end in [u, v] {
                guess.orders.push(Order {
                    lesser: end.clone(),
                    greater: vertices.clone(),
                    is_strict: first == 0,
                });
                guess
                    .bounds
                    .iter_mut()
                    .filter(|bound| bound.subject == *end)
                    .for_each(|bound| (bound.low, bound.high) = (first, None));
            }
            guess
                .bounds
                .iter_mut()
                .filter(|bound| bound.subject == vertices)
                .for_each(|bound| bound.is_size = true);
            guess.structures.splice(..0, kept);
            return true;
        }
        false
    }

    fn add_products(&self, guess: &mut Guess) {
        let Declaration { scopes, variables, .. } = self.declaration;
        let sizes_of =
            |scope: usize| scopes[scope].count.variables().into_iter().filter(|&at| self.is_integer(at));
        let counted =
            (1..scopes.len()).flat_map(|scope| sizes_of(scope).map(move |size| (size, scopes[scope].parent)));
        let lengths = (0..variables.len()).filter(|&at| self.is_text(at)).map(|at| (at, variables[at].scope));
        for (inner, within) in counted.chain(lengths) {
            for outer in sizes_of(within).filter(|&outer| outer != inner) {
                let (later, earlier) = (inner.max(outer), inner.min(outer));
                let products = self.inputs.iter().flat_map(|data| {
                    data.columns[later].iter().enumerate().map(move |(at, value)| {
                        let around = data.around((variables[later].scope, at), variables[earlier].scope);
                        value.size().saturating_mul(data.columns[earlier][around].size())
                    })
                });
                let (factors, most) =
                    ([outer, inner].map(|at| self.subject(at)), products.max().unwrap_or(0));
                // If a rule says `len(row) == C`, the product is written with `C` in place of the length.
                let stated = |factor: String| {
                    let equal =
                        guess.structures.iter().find_map(|rule| rule.strip_prefix(&format!("{factor} == ")));
                    equal.map_or(factor, Into::into)
                };
                let factors = factors.map(stated);
                if factors[0] != factors[1] && guess.products.iter().all(|known| known.factors != factors) {
                    guess.products.push(Product { factors, most: most.max(SMALL_PRODUCT) });
                }
            }
        }
    }
}
