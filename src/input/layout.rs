//! Reads the `format`: lines of values, arrays, lines that repeat, and lines of several kinds.

use super::expression::{ANYTHING, Expression, Operator};
use super::parser::Parser;
use super::{Declaration, FormatElement, Scope, Until, Variable, VariableKind};

const MAX_NESTING: usize = 8;
const MAX_VARIABLES: usize = 100;
const QUOTES: [char; 2] = ['\'', '"'];

/// What the indented lines under a colon belong to.
#[derive(Clone, Copy)]
enum Block {
    Lines {
        scope: usize,
    },
    /// Each indented line describes one kind of line. `keyword` is the variable that holds the first word.
    Kinds {
        keyword: usize,
    },
}

pub fn parse(format: &str) -> Result<Declaration, String> {
    let whole = Scope { parent: 0, count: Expression::Constant(1), body: Vec::new(), until: None };
    let mut declaration =
        Declaration { variables: Vec::new(), scopes: vec![whole], rules: Vec::new(), arguments: None };
    // The blocks that are open, each with the indentation of the line that opened it.
    let mut open: Vec<(usize, Block)> = Vec::new();
    for line in format.lines().filter(|line| !line.trim().is_empty()) {
        let indentation = line.len() - line.trim_start().len();
        open.retain(|(outer, _)| *outer < indentation);
        let block = match open.last().map_or(Block::Lines { scope: 0 }, |(_, block)| *block) {
            Block::Lines { scope } => declaration.add_line(line.trim(), scope),
            Block::Kinds { keyword } => declaration.add_kind(line.trim(), keyword).map(|()| None),
        };
        let block = block.map_err(|mistake| format!("in `{}`: {mistake}", line.trim()))?;
        open.extend(block.map(|block| (indentation, block)));
        if open.len() > MAX_NESTING || declaration.variables.len() > MAX_VARIABLES {
            return Err(format!("the limit is {MAX_VARIABLES} names and {MAX_NESTING} levels of repetition"));
        }
    }
    if declaration
        .variables
        .iter()
        .any(|variable| variable.kind == VariableKind::Choice { words: Vec::new() })
    {
        return Err("nothing follows a `one of:`; indent a line for each kind".into());
    }
    match declaration.scopes.iter().position(|scope| scope.body.is_empty()) {
        Some(0) => Err("the format is empty".into()),
        Some(_) => {
            Err("nothing follows a `times:`; put it on the same line, or indent the lines that repeat".into())
        }
        None => Ok(declaration),
    }
}

/// The text in quotes at the start, and what follows it.
fn split_quoted(text: &str) -> Result<(&str, &str), String> {
    let quote = text.chars().next().filter(|character| QUOTES.contains(character));
    let quote = quote.ok_or("expected a word in quotes, such as 'push'")?;
    text[1..].split_once(quote).ok_or("a quote is not closed".into())
}

fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    let mut quote = None;
    line.split_once(|character: char| {
        if quote.take_if(|open| *open == character).is_none() && QUOTES.contains(&character) {
            quote.get_or_insert(character);
        }
        character == ':' && quote.is_none()
    })
}

impl Declaration {
    /// Returns the block that the line opens, if it opens one.
    fn add_line(&mut self, line: &str, scope: usize) -> Result<Option<Block>, String> {
        let Some((head, rest)) = split_at_colon(line) else {
            return self.add_values(line, scope).map(|()| None);
        };
        let repetition =
            head.trim_end().strip_suffix("one of").map(|start| start.trim_end_matches([' ', ',']));
        let scope = match repetition.unwrap_or(head.trim_end()) {
            "" if repetition.is_some() => scope,
            head => self.add_repeated_lines(head, scope)?,
        };
        match rest.trim_start() {
            "" if repetition.is_some() => Ok(Some(Block::Kinds { keyword: self.add_words(&[], scope) })),
            "" => Ok(Some(Block::Lines { scope })),
            _ if repetition.is_some() => Err("after `one of:`, indent a line for each kind".into()),
            rest => self.add_values(rest, scope).map(|()| None),
        }
    }

    /// `head` is the text before the colon, such as `N times`, `T times until end` or `T times until '0 0'`.
    fn add_repeated_lines(&mut self, head: &str, parent: usize) -> Result<usize, String> {
        let Some((name, end)) = head.split_once(" times until ") else {
            let count = head.strip_suffix("times").ok_or("expected `times` before the colon")?;
            return self.add_counted(count, parent);
        };
        match end.trim() {
            "end" => self.add_uncounted(name, Until::EndOfInput, parent),
            quoted => {
                let Ok((last_line, "")) = split_quoted(quoted) else {
                    return Err(
                        "expected `until end`, or the last line in quotes, such as `until '0 0'`".into()
                    );
                };
                let scope = self.add_uncounted(name, Until::Line(last_line.into()), parent)?;
                self.add_words(&[last_line], parent);
                self.scopes[parent].body.push(FormatElement::LineEnd);
                Ok(scope)
            }
        }
    }

    /// Adds one kind of line to a `one of:` block. The values after its keyword form a repetition that runs
    /// once if the line has this keyword, and otherwise not at all.
    fn add_kind(&mut self, line: &str, keyword: usize) -> Result<(), String> {
        let ((word, rest), variable) = (split_quoted(line)?, &mut self.variables[keyword]);
        let VariableKind::Choice { words } = &mut variable.kind else { return Ok(()) };
        if words.iter().any(|known| known == word) {
            return Err(format!("two kinds start with `{word}`"));
        }
        variable.range.1 = words.len() as i128;
        words.push(word.into());
        let (place, parent) = (Expression::Constant(variable.range.1), variable.scope);
        let count = Expression::binary(Operator::Equal, Expression::Value(keyword), place);
        let scope = self.add_scope(count, None, parent);
        self.add_values(rest.trim_start(), scope)
    }

    fn add_values(&mut self, mut rest: &str, scope: usize) -> Result<(), String> {
        while !rest.is_empty() {
            let (name, after) = rest.split_at(
                rest.find(|character: char| !character.is_alphanumeric() && character != '_')
                    .unwrap_or(rest.len()),
            );
            let after = if rest.starts_with(QUOTES) {
                let (word, after) = split_quoted(rest)?;
                self.add_words(&[word], scope);
                after
            } else if rest.starts_with(['.', '…']) {
                return Err("write an array as `a[N]`, and repeated lines as `N times: x y`".into());
            } else if !name.starts_with(char::is_alphabetic) {
                return Err(format!("expected a name at `{rest}`"));
            } else if let Some(inside) = after.strip_prefix('[') {
                let (count, after) = inside.split_once(']').ok_or("a `[` is not closed")?;
                let array = match count.trim_end().strip_suffix(" until end") {
                    Some(name) => self.add_uncounted(name, Until::EndOfLine, scope)?,
                    None => self.add_counted(count, scope)?,
                };
                self.add_number(name, array).map(|_| after)?
            } else {
                self.add_number(name, scope).map(|_| after)?
            };
            rest = after.trim_start();
        }
        self.scopes[scope].body.push(FormatElement::LineEnd);
        Ok(())
    }

    fn add_number(&mut self, name: &str, scope: usize) -> Result<usize, String> {
        if self.variables.iter().any(|variable| variable.name == name) {
            return Err(format!("`{name}` is there twice; give each value a name of its own"));
        }
        let kind = VariableKind::Number { places: 0 };
        Ok(self.add_variable(Variable { name: name.into(), scope, kind, range: ANYTHING, is_implied: false }))
    }

    /// Adds a variable for fixed words. The variable has no name, so no rule can refer to it.
    fn add_words(&mut self, words: &[&str], scope: usize) -> usize {
        let kind = VariableKind::Choice { words: words.iter().map(|word| word.to_string()).collect() };
        self.add_variable(Variable { name: "''".into(), scope, kind, range: (0, 0), is_implied: false })
    }

    fn add_variable(&mut self, variable: Variable) -> usize {
        self.scopes[variable.scope].body.push(FormatElement::Value(self.variables.len()));
        self.variables.push(variable);
        self.variables.len() - 1
    }

    fn add_counted(&mut self, count: &str, parent: usize) -> Result<usize, String> {
        let mut parser = Parser::new(self, count)?;
        let (count, ()) = (parser.expression()?, parser.expect("")?);
        if count.places > 0 || !self.is_within(parent, count.scope) {
            return Err("a count must be a whole number, and use no value from another repetition".into());
        }
        Ok(self.add_scope(count.expression, None, parent))
    }

    fn add_uncounted(&mut self, name: &str, until: Until, parent: usize) -> Result<usize, String> {
        let name = name.trim();
        if !name.starts_with(char::is_alphabetic)
            || name.contains(|character: char| !character.is_alphanumeric() && character != '_')
        {
            return Err("before `until`, give the count a new name, so that a rule can bound it".into());
        }
        let count = self.add_number(name, parent)?;
        self.variables[count].is_implied = true;
        self.variables[count].range.0 = 0;
        Ok(self.add_scope(Expression::Value(count), Some(until), parent))
    }

    fn add_scope(&mut self, count: Expression, until: Option<Until>, parent: usize) -> usize {
        let scope = self.scopes.len();
        self.scopes[parent].body.push(FormatElement::Repeat(scope));
        self.scopes.push(Scope { parent, count, body: Vec::new(), until });
        scope
    }
}
