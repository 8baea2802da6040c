//! The arithmetic expressions in rules and counts, which are evaluated to a range of possible values.

/// Stands for "no bound". Every result is clamped to this magnitude, so that arithmetic never overflows.
pub const HUGE: i128 = 1 << 120;

/// The lowest and the highest value.
pub type Range = (i128, i128);
pub const ANYTHING: Range = (-HUGE, HUGE);

#[derive(Debug, Clone, PartialEq)]
pub enum Expression {
    Constant(i128),
    /// A number, or a string's length.
    Value(usize),
    /// How many characters of a string variable are among the listed ones.
    Count(usize, Vec<char>),
    /// The sum of an expression over all instances of the repetition with this scope index.
    Sum(Box<Expression>, usize),
    Binary(Operator, Box<Expression>, Box<Expression>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    /// 1 if both are equal, and else 0.
    Equal,
}

impl Expression {
    pub fn binary(operator: Operator, left: Expression, right: Expression) -> Expression {
        match (left, right) {
            (Expression::Constant(a), Expression::Constant(b)) => {
                Expression::Constant(operator.apply((a, a), (b, b)).0)
            }
            (left, right) => Expression::Binary(operator, left.into(), right.into()),
        }
    }

    pub fn variables(&self) -> Vec<usize> {
        match self {
            Expression::Constant(_) => Vec::new(),
            Expression::Value(variable) | Expression::Count(variable, _) => vec![*variable],
            Expression::Sum(inner, _) => inner.variables(),
            Expression::Binary(_, left, right) => [left.variables(), right.variables()].concat(),
        }
    }

    pub fn mentions(&self, variable: usize) -> bool {
        self.variables().contains(&variable)
    }

    /// `leaf` gives the range of each value, count and sum.
    pub fn range(&self, leaf: &dyn Fn(&Expression) -> Range) -> Range {
        match self {
            Expression::Constant(value) => (*value, *value),
            Expression::Binary(operator, left, right) => operator.apply(left.range(leaf), right.range(leaf)),
            other => leaf(other),
        }
    }
}

impl Operator {
    /// The result is exact if both ranges are single values, and otherwise covers every possible result.
    /// Division rounds down, and division by zero gives zero.
    fn apply(self, a: Range, b: Range) -> Range {
        let corners = |of: fn(i128, i128) -> i128| {
            let all = [of(a.0, b.0), of(a.0, b.1), of(a.1, b.0), of(a.1, b.1)];
            all.into_iter()
                .fold((i128::MAX, i128::MIN), |(low, high), value| (low.min(value), high.max(value)))
        };
        let are_single = a.0 == a.1 && b.0 == b.1;
        let (low, high) = match self {
            Operator::Add => corners(|a, b| a + b),
            Operator::Subtract => corners(|a, b| a - b),
            Operator::Multiply => corners(i128::saturating_mul),
            Operator::Min => corners(i128::min),
            Operator::Max => corners(i128::max),
            Operator::Divide if are_single || b.0 > 0 => corners(|a, b| a.checked_div_euclid(b).unwrap_or(0)),
            Operator::Remainder if are_single => corners(|a, b| a.checked_rem_euclid(b).unwrap_or(0)),
            Operator::Remainder => (0, b.0.abs().max(b.1.abs())),
            Operator::Power if are_single || a.0 >= 0 && b.0 >= 0 => {
                corners(|a, b| a.saturating_pow(b.clamp(0, 200) as u32))
            }
            Operator::Equal if are_single => corners(|a, b| i128::from(a == b)),
            Operator::Equal => (0, 1),
            Operator::Divide | Operator::Power => ANYTHING,
        };
        (low.clamp(-HUGE, HUGE), high.clamp(-HUGE, HUGE))
    }
}
