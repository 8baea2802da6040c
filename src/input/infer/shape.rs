//! The shape of an input, which is the layout of its lines with no names or rules, and a cursor that reads
//! an input by its shape.

pub struct Sample<'a> {
    pub text: &'a str,
    pub lines: Vec<Line<'a>>,
}

#[derive(Default)]
pub struct Line<'a> {
    pub text: &'a str,
    pub tokens: Vec<&'a str>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    Line(LineShape),
    Repeat(Count, Vec<Item>),
    /// One line, whose first word says what follows it.
    Kinds(Vec<(String, LineShape)>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct LineShape {
    /// For each single value at the start of the line, whether that value must be a number.
    pub values: Vec<bool>,
    pub rest: Rest,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Rest {
    Nothing,
    Array(Count),
    Text,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Count {
    Constant(usize),
    /// A formula of two earlier values, which are given by their indices in `Cursor::values`.
    Computed(&'static Formula, usize, usize),
    UntilEnd,
    UntilLine(String),
}

#[derive(Debug)]
pub struct Formula {
    /// The formula as the format writes it, with `$1` and `$2` for the two values.
    pub text: &'static str,
    pub compute: fn(i64, i64) -> i64,
    /// The formula's cost in the search, which is higher for a rarer formula.
    pub cost: u32,
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

pub static FORMULAS: [Formula; 12] = [
    Formula { text: "$1", compute: |a, _| a, cost: 0 },
    Formula { text: "$1-1", compute: |a, _| a - 1, cost: 1 },
    Formula { text: "$1+1", compute: |a, _| a + 1, cost: 7 },
    Formula { text: "2*$1", compute: |a, _| 2 * a, cost: 3 },
    Formula { text: "$1*$2", compute: |a, b| a * b, cost: 4 },
    Formula { text: "$1+$2", compute: |a, b| a + b, cost: 4 },
    Formula { text: "$1*$1", compute: |a, _| a * a, cost: 4 },
    Formula { text: "3*$1", compute: |a, _| 3 * a, cost: 5 },
    Formula { text: "2^$1", compute: |a, _| 1 << a.min(40), cost: 5 },
    Formula { text: "2^$1-1", compute: |a, _| (1 << a.min(40)) - 1, cost: 6 },
    Formula { text: "2*$1-1", compute: |a, _| 2 * a - 1, cost: 6 },
    Formula { text: "$1*($1-1)/2", compute: |a, _| a * (a - 1) / 2, cost: 6 },
];

/// A place in an input.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub lines: &'a [Line<'a>],
    /// The single values that a count may refer to at this point. A value that cannot be a count is `None`.
    pub values: Vec<Option<u32>>,
}

/// A callback for each token read. It gets the variable's index in reading order, the token,
/// and the values in view.
pub type Visitor<'v, 'a> = &'v mut dyn FnMut(usize, &'a str, &[Option<u32>]);

/// Stands in for a line past the end of a sample. Tidying drops blank last lines, which may
/// have been empty arrays.
static BLANK: Line = Line { text: "", tokens: Vec::new() };

pub fn is_number(token: &str) -> bool {
    let (whole, fraction) = token.split_once('.').unwrap_or((token, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    is_digits(whole.strip_prefix('-').unwrap_or(whole)) && is_digits(fraction)
}

/// The token as a count, if it could be one. No input is long enough for a count of 2^30 or more.
pub fn as_count(token: &str) -> Option<u32> {
    let is_plain = token == "0" || !token.starts_with(['0', '+']);
    token.parse().ok().filter(|count| is_plain && *count < 1 << 30)
}

impl<'a> Sample<'a> {
    pub fn new(text: &'a str) -> Self {
        let line =
            |text: &'a str| Line { text, tokens: text.split(' ').filter(|_| !text.is_empty()).collect() };
        Sample { text, lines: text.lines().map(line).collect() }
    }

    pub fn start(&'a self) -> Cursor<'a> {
        Cursor { lines: &self.lines, values: Vec::new() }
    }

    pub fn fits(&'a self, items: &[Item]) -> bool {
        let mut cursor = self.start();
        cursor.read(items, 0, &mut |_, _, _| {}).is_some() && cursor.lines.is_empty()
    }
}

impl Count {
    /// The count's value, or `None` if it runs until an end marker or its formula gives no valid count.
    pub fn value(&self, values: &[Option<u32>]) -> Option<usize> {
        match *self {
            Count::Constant(count) => Some(count),
            Count::Computed(formula, a, b) => {
                (formula.compute)(values[a]?.into(), values[b]?.into()).try_into().ok()
            }
            Count::UntilEnd | Count::UntilLine(_) => None,
        }
    }
}

impl LineShape {
    fn variables(&self) -> usize {
        self.values.len() + usize::from(self.rest != Rest::Nothing)
    }
}

impl Item {
    fn variables(&self) -> usize {
        match self {
            Item::Line(line) => line.variables(),
            Item::Repeat(_, body) => body.iter().map(Item::variables).sum(),
            Item::Kinds(kinds) => kinds.iter().map(|(_, line)| line.variables()).sum(),
        }
    }
}

impl<'a> Cursor<'a> {
    pub fn line(&self) -> &'a Line<'a> {
        self.lines.first().unwrap_or(&BLANK)
    }

    /// Reads `items`, or returns `None` if they do not fit the lines. `first` is the index of
    /// their first variable.
    pub fn read(&mut self, items: &[Item], mut first: usize, visit: Visitor<'_, 'a>) -> Option<()> {
        for item in items {
            let in_view = self.values.len();
            match item {
                Item::Line(line) => self.read_line(line, 0, first, visit)?,
                Item::Repeat(count, body) => self.read_repeat(count, body, first, visit)?,
                Item::Kinds(kinds) => {
                    let at =
                        kinds.iter().position(|(word, _)| self.line().tokens.first() == Some(&&**word))?;
                    let before: usize = kinds[..at].iter().map(|(_, line)| line.variables()).sum();
                    self.read_line(&kinds[at].1, 1, first + before, visit)?;
                    self.values.truncate(in_view);
                }
            }
            first += item.variables();
        }
        Some(())
    }

    fn read_repeat(
        &mut self,
        count: &Count,
        body: &[Item],
        first: usize,
        visit: Visitor<'_, 'a>,
    ) -> Option<()> {
        let (in_view, wanted) = (self.values.len(), count.value(&self.values));
        for done in 0.. {
            match count {
                Count::UntilEnd if self.lines.is_empty() => break,
                Count::UntilLine(last) if self.line().text == last => self.lines = self.lines.get(1..)?,
                Count::Constant(_) | Count::Computed(..) if done == wanted? => break,
                _ => {
                    let unread = self.lines.len();
                    self.read(body, first, visit).filter(|()| self.lines.len() < unread)?;
                    self.values.truncate(in_view);
                    continue;
                }
            }
            break;
        }
        Some(())
    }

    /// The first `skipped` tokens have been read already.
    pub fn read_line(
        &mut self,
        shape: &LineShape,
        skipped: usize,
        first: usize,
        visit: Visitor<'_, 'a>,
    ) -> Option<()> {
        let line = self.line();
        let (values, rest) = line.tokens.get(skipped..)?.split_at_checked(shape.values.len())?;
        for (at, (token, must_be_number)) in values.iter().zip(&shape.values).enumerate() {
            (!token.is_empty() && (!must_be_number || is_number(token))).then_some(())?;
            visit(first + at, token, &self.values);
            self.values.push(as_count(token));
        }
        let last = first + values.len();
        match &shape.rest {
            Rest::Nothing => (rest.is_empty() && !self.lines.is_empty()).then_some(())?,
            Rest::Array(count) => {
                let fits = *count == Count::UntilEnd || count.value(&self.values) == Some(rest.len());
                (fits && !rest.contains(&"")).then_some(())?;
                for token in rest {
                    visit(last, token, &self.values);
                }
            }
            Rest::Text => {
                let before = &line.tokens[..skipped + values.len()];
                let start = before.iter().map(|token| token.len() + 1).sum();
                visit(last, line.text.get(start..).filter(|_| !self.lines.is_empty())?, &self.values);
            }
        }
        self.lines = self.lines.get(1..).unwrap_or_default();
        Some(())
    }
}
