//! Lets a validator correct a guess. A few tests show narrow ranges and rules that hold by chance,
//! so inputs just beyond the guess are drawn, and the guess grows by whatever the validator accepts.

use super::guess::{Bound, Guess, Kind, Order};
use crate::input::generate::Style;
use crate::input::random::Random;
use std::collections::BTreeSet;

const MAX_SIZE: i128 = 1_000_000;
/// An input of up to this size takes little time to draw, even where it is a grid.
const CHEAP_SIZE: i128 = 1000;
/// Most limits on sizes start with 1, 2, 3 or 5. 6 is here so that a limit of 500,000 is settled by
/// trying 600,000, and not 1,000,000.
const COMMON_FIRST_DIGITS: [i128; 5] = [1, 2, 3, 5, 6];
const MAX_NUMBER: i128 = 1_000_000_000_000_000_000;
/// `FIRST_DRAWS` inputs are drawn to measure how often the guess is valid. `BREACHES` inputs that break a
/// rule are tried to see whether the rule is needed.
const FIRST_DRAWS: u64 = 12;
const BREACHES: usize = 5;

struct Corrector<'a> {
    is_valid: &'a dyn Fn(&str) -> bool,
    is_late: &'a dyn Fn() -> bool,
    /// The share of inputs drawn from the uncorrected guess that the validator accepts.
    valid_share: f64,
}

impl Guess {
    /// The guess, widened by what the validator accepts, or `None` if it accepts no input drawn from the
    /// guess. Widening stops once `is_late` returns true.
    pub fn corrected(mut self, is_valid: &dyn Fn(&str) -> bool, is_late: &dyn Fn() -> bool) -> Option<Guess> {
        let mut corrector = Corrector { is_valid, is_late, valid_share: 0.0 };
        let drawn = corrector.draws(&self, Style::Wide(3), FIRST_DRAWS);
        corrector.valid_share = drawn.filter(|input| is_valid(input)).count() as f64 / FIRST_DRAWS as f64;
        (corrector.valid_share > 0.0).then_some(())?;

        corrector.drop_structures(&mut self);
        corrector.drop_orders(&mut self);
        corrector.widen_alphabets(&mut self);
        // A count's lower bound can fall only after those of the values that it bounds,
        // so go backwards first.
        for at in (0..self.bounds.len()).rev().chain(0..self.bounds.len()) {
            corrector.lower(&mut self, at);
        }
        // A count's upper bound can rise only once there are enough distinct values, so free values go first.
        let is_free =
            |bound: &Bound| !bound.is_size && self.orders.iter().all(|order| order.lesser != bound.subject);
        let (free, tied): (Vec<usize>, Vec<usize>) =
            (0..self.bounds.len()).partition(|&at| is_free(&self.bounds[at]));
        for at in free.into_iter().chain(tied) {
            corrector.raise(&mut self, at);
        }
        corrector.raise_products(&mut self);
        Some(self)
    }
}

impl Corrector<'_> {
    fn draws(&self, guess: &Guess, style: Style, count: u64) -> impl Iterator<Item = String> + use<'_> {
        let declaration = guess.declaration();
        let draw = move |seed| {
            declaration.as_ref()?.generate_in_time(style, &mut Random::new(seed, 0), self.is_late).ok()
        };
        (0..count).take_while(|_| !(self.is_late)()).map_while(draw)
    }

    /// Whether the validator accepts an input drawn from `probe`. A guess that is often
    /// invalid gets more tries.
    fn allows(&self, probe: &Guess) -> bool {
        let tries = if self.valid_share > 0.9 { 1 } else { 4 };
        self.draws(probe, Style::Small(0), tries).any(|input| (self.is_valid)(&input))
    }

    /// Whether the inputs that `wider` allows and `guess` does not are valid about as
    /// often as the guess's own.
    fn allows_beyond(&self, guess: &Guess, wider: &Guess) -> bool {
        let Some(narrower) = guess.declaration() else { return false };
        let beyond = self
            .draws(wider, Style::Wide(4), 60)
            .filter(|input| narrower.validate(input.as_bytes()).is_err());
        let results = Vec::from_iter(beyond.take(BREACHES).map(|input| (self.is_valid)(&input)));
        let valid = results.iter().filter(|is_valid| **is_valid).count();
        valid > 0 && valid as f64 >= (self.valid_share - 0.1) * results.len() as f64
    }

    fn drop_structures(&self, guess: &mut Guess) {
        for at in (0..guess.structures.len()).rev() {
            let mut wider = guess.clone();
            wider.structures.remove(at);
            if self.allows_beyond(guess, &wider) {
                *guess = wider;
            }
        }
    }

    fn drop_orders(&self, guess: &mut Guess) {
        for at in (0..guess.orders.len()).rev() {
            let Order { lesser, greater, is_strict } = guess.orders[at].clone();
            let allows_excess = |excess: i128| {
                let mut probe = guess.clone();
                probe.orders.remove(at);
                probe.orders.retain(|other| other.lesser != lesser);
                probe.structures.push(format!("{lesser} == {greater} + {excess}"));
                let moved = probe.bounds.iter().position(|bound| bound.subject == lesser);
                // Drop one side's bound so that the equation can hold. That is the lesser side, unless it is
                // a size and the greater side is not.
                let falls = probe.bound(&lesser).is_some_and(|bound| bound.is_size)
                    && probe.bound(&greater).is_some_and(|bound| !bound.is_size);
                let moved = if falls {
                    probe.bounds.iter().position(|bound| bound.subject == greater)
                } else {
                    moved
                };
                moved.map(|at| probe.bounds.remove(at));
                self.allows(&probe)
            };
            let is_needed = guess.bound(&lesser).is_some_and(|bound| bound.high.is_none())
                && guess.bound(&greater).is_some_and(|bound| bound.is_size);
            if is_needed || is_strict && !allows_excess(0) {
                continue;
            } else if allows_excess(1) {
                guess.orders.remove(at);
            } else {
                guess.orders[at].is_strict = false;
            }
        }
    }

    fn widen_alphabets(&self, guess: &mut Guess) {
        for (at, class) in (0..guess.kinds.len())
            .flat_map(|at| ['a'..='z', 'A'..='Z', '0'..='9'].map(|letters| (at, letters)))
        {
            let mut wider = guess.clone();
            if let Kind::Text { alphabet, .. } = &mut wider.kinds[at].1
                && alphabet.contains(|character| class.contains(&character))
            {
                *alphabet = BTreeSet::from_iter(alphabet.chars().chain(class)).into_iter().collect();
                if self.allows_beyond(guess, &wider) {
                    *guess = wider;
                }
            }
        }
    }

    /// Whether the validator lets the subject of bound `at` be `wanted`. Distinct values cannot all be equal,
    /// so they are drawn from a range that ends at `wanted`.
    fn allows_value(&self, guess: &Guess, at: usize, wanted: i128) -> bool {
        let (mut probe, own) = (guess.clone(), &guess.bounds[at]);
        let is_rise = wanted > own.low;
        probe.products.clear();
        for (place, other) in probe.bounds.iter_mut().enumerate().filter(|_| is_rise) {
            if let Some(order) = guess
                .orders
                .iter()
                .find(|order| order.lesser == own.subject && order.greater == other.subject)
            {
                other.low = other.low.max(wanted + i128::from(order.is_strict));
            }
            // Later sizes may have to grow too, as more vertices need more edges.
            if place > at && other.is_size {
                other.high = other.high.map(|high| high.max(2 * MAX_SIZE));
            }
        }
        let is_distinct = guess.structures.iter().any(|rule| {
            rule.starts_with("distinct") && rule.split(['(', ',', ' ', ')']).any(|word| word == own.subject)
        });
        let (low, high) = match is_distinct {
            true if is_rise => (own.low.max(wanted - 1000), wanted),
            true => (wanted, own.high.unwrap_or(wanted).min(wanted + 1000)),
            false => (wanted, wanted),
        };
        (probe.bounds[at].low, probe.bounds[at].high) = (low, Some(high));
        if !is_distinct {
            return self.allows(&probe);
        }
        let has_it = |input: &String| {
            own.places > 0 || input.split_whitespace().any(|token| token.parse() == Ok(wanted))
        };
        self.draws(&probe, Style::Boundary, 10).find(has_it).is_some_and(|input| (self.is_valid)(&input))
    }

    fn lower(&self, guess: &mut Guess, at: usize) {
        let Bound { low, high, is_size, .. } = guess.bounds[at];
        let allows = |value: i128| self.allows_value(guess, at, value);
        let least = match [0, 1, 2, 3]
            .into_iter()
            .take_while(|bound| *bound < low)
            .find(|bound| allows(*bound))
            .unwrap_or(low)
        {
            ..=0 if !is_size && high.is_some() => -furthest(-low.min(0), MAX_NUMBER, &|value| allows(-value)),
            least => least,
        };
        guess.bounds[at].low = least;
    }

    fn raise(&self, guess: &mut Guess, at: usize) {
        let Bound { subject, high: Some(high @ 0..), is_size, .. } = &guess.bounds[at] else { return };
        let caps = guess.orders.iter().filter(|order| order.lesser == *subject);
        let caps =
            caps.filter_map(|order| Some(guess.bound(&order.greater)?.high? - i128::from(order.is_strict)));
        let (cap, allows) = (caps.min(), |value: i128| self.allows_value(guess, at, value));
        let most = if *is_size { MAX_SIZE } else { MAX_NUMBER };
        let ceiling = cap.unwrap_or(most).min(most);
        guess.bounds[at].high = Some(match cap.filter(|cap| cap > high && *cap <= most) {
            Some(cap) if allows(cap) => cap,
            _ if *is_size => furthest_size(*high, ceiling, &allows),
            _ => furthest(*high, ceiling, &allows),
        });
    }

    /// Raises the limit on each product of two sizes, if the validator accepts the largest inputs. Sizes that
    /// were raised one at a time are not always allowed to be large together.
    fn raise_products(&self, guess: &mut Guess) {
        for at in 0..guess.products.len() {
            let highs = guess.products[at].factors.iter().filter_map(|factor| guess.bound(factor)?.high);
            guess.products[at].most = highs.fold(guess.products[at].most, i128::max);
            let mut wider = guess.clone();
            wider.products[at].most = wider.products[at].most.max(MAX_SIZE);
            let mut largest = self.draws(&wider, Style::Largest, 2).peekable();
            if wider.rules() != guess.rules()
                && largest.peek().is_some()
                && largest.all(|input| (self.is_valid)(&input))
            {
                *guess = wider;
            }
        }
    }
}

/// As `furthest`, for a size. A probe takes as long as its size is large, so large sizes are tried in rising
/// order, and none is far above the limit.
fn furthest_size(known: i128, most: i128, allows: &dyn Fn(i128) -> bool) -> i128 {
    let start = furthest(known, most.min(CHEAP_SIZE), allows);
    if start < CHEAP_SIZE {
        return start;
    }
    let units = std::iter::successors(Some(CHEAP_SIZE), |unit| Some(unit * 10));
    let round_sizes = units.flat_map(|unit| (1..10).map(move |digit| (digit, digit * unit)));
    let mut good = start;
    // The sizes between `good` and the next common size. They are tried only if that size is refused.
    let mut skipped = Vec::new();
    for (digit, size) in
        round_sizes.take_while(|(_, size)| *size <= most).skip_while(|(_, size)| *size <= start)
    {
        if !COMMON_FIRST_DIGITS.contains(&digit) {
            skipped.push(size);
        } else if allows(size) {
            (good, skipped) = (size, Vec::new());
        } else {
            // For a large size, a limit such as 99,999 is not worth the time of another probe.
            skipped.extend(Some(size - 1).filter(|size| *size < 10_000));
            break;
        }
    }
    skipped.into_iter().take_while(|size| allows(*size)).last().unwrap_or(good)
}

/// The highest number from `known` to `most` that `allows` accepts. To save probes, the limit is assumed to
/// be a round number or one less.
fn furthest(known: i128, most: i128, allows: &dyn Fn(i128) -> bool) -> i128 {
    let (mut good, mut bad) = (known, most + 1);
    if known >= most || !allows(known + 1) && !allows((known + 10) / 10 * 10) {
        return known;
    }
    let mut bisect = |candidates: &dyn Fn(i128) -> Vec<i128>| {
        let mut open = candidates(good);
        open.retain(|bound| good < *bound && *bound < bad);
        while let Some(&middle) = open.get(open.len() / 2) {
            *(if allows(middle) { &mut good } else { &mut bad }) = middle;
            open.retain(|bound| good < *bound && *bound < bad);
        }
    };
    let unit = |number: i128| 10i128.pow(number.max(1).ilog10());
    bisect(&|_| (1..=18).map(|power| 10i128.pow(power)).collect());
    bisect(&|good| (1..10).map(|digit| digit * unit(good)).collect());
    bisect(&|good| if good < 100 { (good..good + 10).collect() } else { Vec::new() });
    // Try limits just below a round number, such as 99,999 and 2^31 - 1.
    let just_below = [bad - 1, i32::MAX.into()].into_iter().filter(|bound| good < *bound && *bound < bad);
    just_below.into_iter().find(|bound| allows(*bound)).unwrap_or(good)
}

#[test]
fn a_limit_on_a_size_is_found_with_no_probe_far_above_it() {
    let round_limits = (1..=5).flat_map(|power| (1..=10).map(move |digit| digit * 10i128.pow(power)));
    for limit in round_limits.chain([7, 26, 999, 1999, 9999]) {
        for known in [5, limit / 2, limit] {
            let allows = |size: i128| {
                assert!(size <= CHEAP_SIZE.max(2 * limit), "{size} was tried for a limit of {limit}");
                size <= limit
            };
            assert_eq!(furthest_size(known, MAX_SIZE, &allows), limit, "from {known}");
        }
    }
    assert_eq!(furthest_size(5, 4000, &|_| true), 4000);
}
