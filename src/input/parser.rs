//! Reads the arithmetic in rules and counts.

use super::expression::{Expression, HUGE, Operator};
use super::{Declaration, VariableKind};
use crate::text::suggest;

const MAX_NESTING: usize = 40;
const MAX_TOKENS: usize = 400;
const MAX_PLACES: u32 = 15;

/// An expression whose value is to be divided by ten to the power of `places`.
#[derive(Clone)]
pub struct ScaledExpression {
    pub expression: Expression,
    pub places: u32,
    /// The innermost repetition that the expression depends on. It has one value in each
    /// instance of that scope.
    pub scope: usize,
}

impl ScaledExpression {
    pub fn with_places(&self, places: u32) -> Expression {
        match places - self.places {
            0 => self.expression.clone(),
            more => Expression::binary(
                Operator::Multiply,
                self.expression.clone(),
                Expression::Constant(10i128.saturating_pow(more)),
            ),
        }
    }
}

pub struct Parser<'a> {
    declaration: &'a Declaration,
    /// The tokens still to read, in reverse order.
    tokens: Vec<String>,
    nesting: usize,
}

impl<'a> Parser<'a> {
    pub fn new(declaration: &'a Declaration, text: &str) -> Result<Self, String> {
        let signs = [("≤", "<="), ("≥", ">="), ("≠", "!="), ("×", "*"), ("·", "*"), ("−", "-"), ("**", "^")];
        let text = signs.iter().fold(text.to_owned(), |text, (sign, plain)| text.replace(sign, plain));
        let (mut tokens, mut rest) = (Vec::new(), text.trim());
        while let Some(first) = rest.chars().next() {
            let word = rest
                .find(|character: char| !character.is_alphanumeric() && !"_.".contains(character))
                .unwrap_or(rest.len());
            let length = match first {
                '[' => return Err("write `a` with no index: a rule holds for each of its values".into()),
                '|' => {
                    return Err(
                        "write `|a| <= 5` as `-5 <= a <= 5`, and a string's length as `len(s)`".into()
                    );
                }
                '"' | '\'' => 2 + rest[1..].find(first).ok_or("a quote is not closed")?,
                '<' | '>' | '=' | '!' if rest[1..].starts_with('=') => 2,
                _ => word.max(first.len_utf8()),
            };
            let digits_after = rest[length..]
                .strip_prefix(',')
                .map(|after| after.bytes().take_while(u8::is_ascii_digit).count());
            if first.is_ascii_digit() && digits_after == Some(3) {
                return Err("write a large number with no commas, such as 100000 or 1e5".into());
            }
            tokens.push(rest[..length].to_owned());
            rest = rest[length..].trim_start();
        }
        tokens.reverse();
        if tokens.len() > MAX_TOKENS {
            Err("the expression is too long".into())
        } else {
            Ok(Parser { declaration, tokens, nesting: 0 })
        }
    }

    pub fn peek(&self, ahead: usize) -> &str {
        self.tokens.iter().rev().nth(ahead).map_or("", String::as_str)
    }

    pub fn next(&mut self) -> String {
        self.tokens.pop().unwrap_or_default()
    }

    pub fn take(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| next == token).is_some()
    }

    /// Takes the next token, which must be `token`. An empty `token` stands for the end of the text.
    pub fn expect(&mut self, token: &str) -> Result<(), String> {
        let name = |token: &str| if token.is_empty() { "the end".into() } else { format!("`{token}`") };
        let found = self.next();
        if found == token { Ok(()) } else { Err(format!("expected {}, not {}", name(token), name(&found))) }
    }

    pub fn variable(&mut self) -> Result<usize, String> {
        let (name, known) = (self.next(), &self.declaration.variables);
        known.iter().position(|variable| variable.name == name).ok_or_else(|| {
            match name.starts_with(char::is_alphabetic) {
                true => format!(
                    "`{name}` is not in the format, or not yet; {}",
                    suggest(&name, known.iter().map(|variable| &*variable.name))
                ),
                false => format!("expected a name or a number, not `{name}`"),
            }
        })
    }

    /// The text inside the next token's quotes, or `None` if that token is not a quoted,
    /// non-empty line of text.
    pub fn quoted(&mut self) -> Option<String> {
        let token = self.next();
        let inside = token.strip_prefix(['"', '\'']).map(|rest| &rest[..rest.len() - 1]);
        inside.filter(|text| !text.is_empty() && !text.contains(['\n', '\r'])).map(Into::into)
    }

    /// One or more quoted words, with commas between.
    pub fn words(&mut self) -> Result<Vec<String>, String> {
        let mut words = Vec::new();
        while words.is_empty() || self.take(",") {
            words.push(self.quoted().ok_or("expected a word in quotes")?);
        }
        Ok(words)
    }

    /// Quoted characters, with ranges such as `a-z` written out.
    pub fn alphabet(&mut self) -> Result<Vec<char>, String> {
        let mut inside = self.quoted().ok_or("expected characters in quotes, such as 'a-z'")?;
        // Adjacent quoted pieces are joined, so that an alphabet can hold both kinds of quote.
        while self.peek(0).starts_with(['"', '\'']) {
            inside += &self.quoted().unwrap_or_default();
        }
        let (listed, mut alphabet) = (Vec::from_iter(inside.chars()), Vec::new());
        let mut rest = &listed[..];
        while !rest.is_empty() {
            let (all, used) = match *rest {
                [from, '-', to, ..] if from.is_alphanumeric() && to.is_alphanumeric() && from < to => {
                    (from..=to, 3)
                }
                _ => (rest[0]..=rest[0], 1),
            };
            alphabet.extend(
                all.filter(|character| !character.is_control())
                    .take(20_000usize.saturating_sub(alphabet.len())),
            );
            rest = &rest[used..];
        }
        alphabet.sort();
        alphabet.dedup();
        if alphabet.is_empty() { Err("the alphabet is empty".into()) } else { Ok(alphabet) }
    }

    /// Of two scopes, the one that lies within the other.
    pub fn inner(&self, a: usize, b: usize) -> Result<usize, String> {
        let apart = || "these values are in different repetitions, so they cannot be paired".into();
        self.declaration.is_within(a.max(b), a.min(b)).then_some(a.max(b)).ok_or_else(apart)
    }

    fn combine(
        &self,
        operator: Operator,
        a: ScaledExpression,
        b: ScaledExpression,
    ) -> Result<ScaledExpression, String> {
        let (scope, widest) = (self.inner(a.scope, b.scope)?, a.places.max(b.places));
        let (places, left, right) = match operator {
            Operator::Multiply => (a.places + b.places, a.expression, b.expression),
            Operator::Divide | Operator::Remainder | Operator::Power if widest > 0 => {
                return Err("`/`, `%` and `^` work on integers only".into());
            }
            _ => (widest, a.with_places(widest), b.with_places(widest)),
        };
        let scaled =
            ScaledExpression { expression: Expression::binary(operator, left, right), places, scope };
        if places > 2 * MAX_PLACES { Err("this has too many decimal places".into()) } else { Ok(scaled) }
    }

    pub fn expression(&mut self) -> Result<ScaledExpression, String> {
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], |parser| {
            parser.chain(
                &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
                Self::signed,
            )
        })
    }

    fn chain(
        &mut self,
        signs: &[(&str, Operator)],
        part: fn(&mut Self) -> Result<ScaledExpression, String>,
    ) -> Result<ScaledExpression, String> {
        let mut whole = part(self)?;
        while let Some((_, operator)) = signs.iter().find(|(sign, _)| self.take(sign)) {
            let next = part(self)?;
            whole = self.combine(*operator, whole, next)?;
        }
        Ok(whole)
    }

    fn signed(&mut self) -> Result<ScaledExpression, String> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err("the expression is nested too deeply".into());
        }
        let is_negated = self.take("-");
        let first = if is_negated { whole(0) } else { self.atom()? };
        let operator =
            if is_negated { Some(Operator::Subtract) } else { self.take("^").then_some(Operator::Power) };
        let result = match operator {
            Some(operator) => self.signed().and_then(|second| self.combine(operator, first, second)),
            None => Ok(first),
        };
        self.nesting -= 1;
        result
    }

    fn atom(&mut self) -> Result<ScaledExpression, String> {
        if self.peek(0).starts_with(|character: char| character.is_ascii_digit()) {
            let token = self.next();
            return literal(&token).ok_or(format!("`{token}` is not a number"));
        } else if self.take("(") {
            return self.expression().and_then(|inner| self.expect(")").map(|()| inner));
        } else if self.peek(1) == "(" {
            let (function, _) = (self.next(), self.next());
            return self.call(&function).and_then(|value| self.expect(")").map(|()| value));
        }
        let at = self.variable()?;
        let variable = &self.declaration.variables[at];
        match variable.kind {
            VariableKind::Number { places } => {
                Ok(ScaledExpression { expression: Expression::Value(at), places, scope: variable.scope })
            }
            VariableKind::Text { .. } => {
                Err(format!("`{0}` is a string; its length is `len({0})`", variable.name))
            }
            VariableKind::Choice { .. } => Err(format!("`{}` is a word, not a number", variable.name)),
        }
    }

    fn call(&mut self, function: &str) -> Result<ScaledExpression, String> {
        match function {
            "min" | "max" => {
                let operator = if function == "min" { Operator::Min } else { Operator::Max };
                let (first, (), second) = (self.expression()?, self.expect(",")?, self.expression()?);
                self.combine(operator, first, second)
            }
            "sum" => {
                let inner = self.expression()?;
                let outer = (inner.scope > 0).then(|| self.declaration.scopes[inner.scope].parent);
                let expression = Expression::Sum(inner.expression.into(), inner.scope);
                Ok(ScaledExpression {
                    expression,
                    places: inner.places,
                    scope: outer.ok_or("`sum` takes a value that is repeated")?,
                })
            }
            "len" | "count" => {
                let at = self.variable()?;
                let variable = &self.declaration.variables[at];
                let expression = match variable.kind {
                    VariableKind::Number { .. } => {
                        return Err(format!(
                            "`{0}` is a number; say that it is a string with `string({0}, 'a-z')`",
                            variable.name
                        ));
                    }
                    VariableKind::Choice { .. } => {
                        return Err(format!("`{}` is a fixed word", variable.name));
                    }
                    _ if function == "len" => Expression::Value(at),
                    _ => Expression::Count(at, self.expect(",").and_then(|()| self.alphabet())?),
                };
                Ok(ScaledExpression { expression, places: 0, scope: variable.scope })
            }
            _ => {
                let known = "min max sum len count distinct distinct_lines sorted permutation tree simple connected \
                    string text oneof decimal";
                Err(format!("`{function}` cannot be used here; {}", suggest(function, known.split(' '))))
            }
        }
    }
}

fn whole(value: i128) -> ScaledExpression {
    ScaledExpression { expression: Expression::Constant(value), places: 0, scope: 0 }
}

/// Such as `12`, `100_000`, `0.25` or `2.5e5`.
fn literal(token: &str) -> Option<ScaledExpression> {
    let token = token.replace('_', "").to_lowercase();
    let (digits, exponent) = token
        .split_once('e')
        .map_or(Some((&*token, 0)), |(digits, exponent)| Some((digits, exponent.parse::<u32>().ok()?)))?;
    let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as u32);
    let value = digits
        .replacen('.', "", 1)
        .parse::<i128>()
        .ok()?
        .checked_mul(10i128.checked_pow(exponent.saturating_sub(places))?)?;
    (value < HUGE && places <= MAX_PLACES)
        .then(|| ScaledExpression { places: places.saturating_sub(exponent), ..whole(value) })
}
