//! A guessed declaration, in parts that can still be changed.

use crate::input::Declaration;
use crate::input::alphabet::quoted;
use serde::{Deserialize, Serialize};

/// Numbers below this are too common to reveal anything about a secret test.
const COMMON: i128 = 100;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Guess {
    pub format: String,
    /// The words that `format` quotes.
    pub(super) words: Vec<String>,
    /// The name and kind of each value that is not an integer.
    pub(super) kinds: Vec<(String, Kind)>,
    pub(super) bounds: Vec<Bound>,
    pub(super) orders: Vec<Order>,
    pub(super) products: Vec<Product>,
    /// All other rules, such as `distinct(a)`.
    pub(super) structures: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Kind {
    Decimal { places: u32 },
    Text { alphabet: String, is_words: bool },
    OneOf { words: Vec<String> },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Bound {
    /// Such as `N` or `len(s)`.
    pub subject: String,
    /// In units of the last decimal place.
    pub low: i128,
    /// The upper bound, or `None` if another rule limits the value, as the vertex count
    /// limits the ends of edges.
    pub high: Option<i128>,
    pub places: u32,
    pub is_size: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub lesser: String,
    pub greater: String,
    pub is_strict: bool,
}

/// A limit on the product of two nested sizes, such as a grid's rows and columns.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Product {
    pub factors: [String; 2],
    pub most: i128,
}

impl Kind {
    pub fn rule(&self, name: &str) -> String {
        match self {
            Kind::Decimal { places } => format!("decimal({name}, {places})"),
            Kind::Text { alphabet, is_words: false } => format!("string({name}, {})", quoted(alphabet)),
            Kind::Text { alphabet, .. } => format!("text({name}, {})", quoted(&alphabet.replace(' ', ""))),
            Kind::OneOf { words } => format!("oneof({name}, '{}')", words.join("', '")),
        }
    }
}

impl Bound {
    fn rule(&self) -> String {
        let shown = |units: i128| match self.places {
            0 => units.to_string(),
            places => {
                let (unit, sign) = (10i128.pow(places), if units < 0 { "-" } else { "" });
                let text =
                    format!("{sign}{}.{:02$}", units.abs() / unit, units.abs() % unit, places as usize);
                text.trim_end_matches('0').trim_end_matches('.').into()
            }
        };
        match self.high {
            Some(high) if high == self.low => format!("{} == {}", self.subject, shown(high)),
            Some(high) => format!("{} <= {} <= {}", shown(self.low), self.subject, shown(high)),
            None => format!("{} <= {}", shown(self.low), self.subject),
        }
    }
}

impl Order {
    pub fn rule(&self) -> String {
        format!("{} {} {}", self.lesser, if self.is_strict { "<" } else { "<=" }, self.greater)
    }
}

impl Guess {
    /// The text of every rule, except for orders and products that the bounds already imply.
    pub fn rules(&self) -> Vec<String> {
        let high = |subject: &str| self.bound(subject).and_then(|bound| bound.high);
        let is_implied = |order: &&Order| {
            let ends = high(&order.lesser).zip(self.bound(&order.greater));
            ends.is_some_and(|(high, greater)| high + i128::from(order.is_strict) <= greater.low)
        };
        let binds = |Product { factors: [a, b], most }: &&Product| {
            high(a).zip(high(b)).is_none_or(|(a, b)| a.saturating_mul(b) > *most)
        };
        let product = |Product { factors: [a, b], most }: &Product| format!("{a} * {b} <= {most}");
        let kinds = self.kinds.iter().map(|(name, kind)| kind.rule(name));
        kinds
            .chain(self.bounds.iter().map(Bound::rule))
            .chain(self.orders.iter().filter(|order| !is_implied(order)).map(Order::rule))
            .chain(self.products.iter().filter(binds).map(product))
            .chain(self.structures.iter().cloned())
            .collect()
    }

    pub(super) fn bound(&self, subject: &str) -> Option<&Bound> {
        self.bounds.iter().find(|bound| bound.subject == subject)
    }

    /// The guess as a declaration, or `None` if its rules contradict each other.
    pub fn declaration(&self) -> Option<Declaration> {
        Declaration::new(&self.format, &Vec::from_iter(self.rules().iter().map(String::as_str))).ok()
    }

    /// The `[input]` table of a `problem.toml`.
    pub fn to_toml(&self) -> String {
        let format = toml::Value::from(self.format.as_str()).to_string();
        let rules: String =
            self.rules().into_iter().map(|rule| format!("  {},\n", toml::Value::from(rule))).collect();
        format!("[input]\nformat = {format}\nrules = [\n{rules}]\n")
    }

    /// The same guess, with every count and integer allowed to be as low as 1.
    pub fn with_small_sizes(mut self) -> Guess {
        self.bounds
            .iter_mut()
            .filter(|bound| bound.places == 0)
            .for_each(|bound| bound.low = bound.low.min(1));
        self
    }

    /// The same guess with its numbers rounded, so that none reveals a value from a secret test. The result
    /// is `None` if the guess quotes a word that is not in `public`.
    pub fn without_secrets(mut self, public: &str) -> Option<Guess> {
        let chosen = self
            .kinds
            .iter()
            .flat_map(|(_, kind)| if let Kind::OneOf { words } = kind { &words[..] } else { &[] });
        let is_common = |token: &str| token.parse::<i128>().is_ok_and(|number| number.abs() < COMMON);
        let mut tokens = self.words.iter().chain(chosen).flat_map(|words| words.split(' '));
        tokens.all(|token| is_common(token) || public.contains(token)).then_some(())?;
        let (down, up) = (rounded_down, |number: i128| -rounded_down(-number));
        for Bound { low, high, .. } in &mut self.bounds {
            let has_round_inside = high.is_none_or(|high| up(*low) <= down(high));
            (*low, *high) =
                if has_round_inside { (up(*low), high.map(down)) } else { (down(*low), high.map(up)) };
        }
        for product in &mut self.products {
            product.most = up(product.most);
        }
        Some(self)
    }
}

/// Rounds down to one significant digit, unless the number is small enough to be common.
fn rounded_down(number: i128) -> i128 {
    if number.abs() < COMMON { number } else { number - number.rem_euclid(10i128.pow(number.abs().ilog10())) }
}
