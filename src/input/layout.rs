//! Reads the `format`: lines of values, arrays, and lines that repeat.

use super::expression::{ANYTHING, Expression};
use super::parser::Parser;
use super::{Declaration, FormatElement, Scope, Variable, VariableKind};

const MAX_NESTING: usize = 8;
const MAX_VARIABLES: usize = 100;

pub fn parse(format: &str) -> Result<Declaration, String> {
    let whole = Scope { parent: 0, count: Expression::Constant(1), body: Vec::new() };
    let mut declaration = Declaration { variables: Vec::new(), scopes: vec![whole], rules: Vec::new() };
    // The blocks that are open, each with the indentation of its `times:` line.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for line in format.lines().filter(|line| !line.trim().is_empty()) {
        let indentation = line.len() - line.trim_start().len();
        open.retain(|(outer, _)| *outer < indentation);
        let scope = open.last().map_or(0, |(_, scope)| *scope);
        let block = declaration
            .add_line(line.trim(), scope)
            .map_err(|mistake| format!("in `{}`: {mistake}", line.trim()))?;
        open.extend(block.map(|block| (indentation, block)));
        if open.len() > MAX_NESTING || declaration.variables.len() > MAX_VARIABLES {
            return Err(format!("the limit is {MAX_VARIABLES} names and {MAX_NESTING} levels of repetition"));
        }
    }
    match declaration.scopes.iter().position(|scope| scope.body.is_empty()) {
        Some(0) => Err("the format is empty".into()),
        Some(_) => {
            Err("nothing follows a `times:`; put it on the same line, or indent the lines that repeat".into())
        }
        None => Ok(declaration),
    }
}

impl Declaration {
    /// Returns the scope of the block that the line opens, if it does.
    fn add_line(&mut self, line: &str, mut scope: usize) -> Result<Option<usize>, String> {
        let mut rest = line;
        if let Some((count, after)) = line.split_once(':') {
            let count = count.trim_end().strip_suffix("times").ok_or("expected `times` before the colon")?;
            (scope, rest) = (self.add_repeat(count, scope)?, after.trim_start());
            if rest.is_empty() {
                return Ok(Some(scope));
            }
        }
        while !rest.is_empty() {
            let (name, after) =
                rest.split_at(rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len()));
            if rest.starts_with(['.', '…']) {
                return Err("write an array as `a[N]`, and repeated lines as `N times: x y`".into());
            } else if !name.starts_with(char::is_alphabetic) {
                return Err(format!("expected a name at `{rest}`"));
            } else if self.variables.iter().any(|variable| variable.name == name) {
                return Err(format!("`{name}` is there twice; give each value a name of its own"));
            }
            let (own_scope, after) = match after.strip_prefix('[') {
                Some(inside) => {
                    let (count, after) = inside.split_once(']').ok_or("a `[` is not closed")?;
                    (self.add_repeat(count, scope)?, after)
                }
                None => (scope, after),
            };
            self.scopes[own_scope].body.push(FormatElement::Value(self.variables.len()));
            self.variables.push(Variable {
                name: name.into(),
                scope: own_scope,
                kind: VariableKind::Number { places: 0 },
                range: ANYTHING,
            });
            rest = after.trim_start();
        }
        self.scopes[scope].body.push(FormatElement::LineEnd);
        Ok(None)
    }

    fn add_repeat(&mut self, count: &str, parent: usize) -> Result<usize, String> {
        let mut parser = Parser::new(self, count)?;
        let (count, ()) = (parser.expression()?, parser.expect("")?);
        if count.places > 0 || !self.is_within(parent, count.scope) {
            return Err("a count is a whole number, from values that have one value at this place".into());
        }
        let scope = self.scopes.len();
        self.scopes[parent].body.push(FormatElement::Repeat(scope));
        self.scopes.push(Scope { parent, count: count.expression, body: Vec::new() });
        Ok(scope)
    }
}
