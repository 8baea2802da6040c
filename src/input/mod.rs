//! A problem's input, described once. From the description come a validator, a generator and a
//! shrinker. docs/input.md is the manual of its language.

mod alphabet;
mod arguments;
mod bounds;
mod data;
mod expression;
mod generate;
mod infer;
mod layout;
mod parser;
mod random;
mod rules;
mod scale;
mod shrink;
mod structures;
#[cfg(test)]
mod tests;
mod used_values;
mod validate;

pub use arguments::guess_rules;
pub use generate::Style;
pub use infer::{Guess, infer};
pub use random::Random;
pub use scale::ScalableInput;
pub use shrink::Edit;

use crate::error::{Error, Result};
use crate::files::{UserFiles, config};
use crate::signature::Signature;
use expression::{Expression, Range};
use rules::{Requirement, Rule};
use std::path::Path;
use toml::Spanned;

const MAX_TEXT_BYTES: usize = 10_000;
const MAX_RULES: usize = 200;

/// How the input is laid out, and what holds for its values.
#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeclarationText {
    /// A line for each line of the input, such as "N M", "a[N]" or "M times: u v". A [function] needs none.
    #[schemars(with = "Option<String>")]
    format: Option<Spanned<String>>,
    /// Such as "1 <= N <= 100" or "distinct(a)".
    #[schemars(with = "Vec<String>")]
    rules: Vec<Spanned<String>>,
}

#[derive(Debug, Clone)]
pub struct Declaration {
    /// The variables, in the order in which they are read.
    variables: Vec<Variable>,
    /// Scope 0 is the whole input. Each repetition follows as a scope of its own, in reading order.
    scopes: Vec<Scope>,
    rules: Vec<Rule>,
    /// Set if the input is a function's arguments, in JSON.
    arguments: Option<arguments::ShapedArguments>,
}

#[derive(Debug, Clone)]
struct Variable {
    name: String,
    scope: usize,
    kind: VariableKind,
    /// The range of the number, or of the string's length, in any input.
    range: Range,
    /// The variable counts a repetition that runs until an end marker, so its value is not
    /// written in the input.
    is_implied: bool,
}

#[derive(Debug, Clone, PartialEq)]
enum VariableKind {
    /// The number is held as an integer, in units of its last decimal place: 1.25 is 125.
    Number { places: u32 },
    Text {
        alphabet: Vec<char>,
        /// The text consists of words, with one space between them.
        is_words: bool,
    },
    /// The value is held as its index in `words`. A quoted word in the format is a choice with only one word.
    Choice { words: Vec<String> },
}

#[derive(Debug, Clone)]
struct Scope {
    parent: usize,
    count: Expression,
    body: Vec<FormatElement>,
    /// Where the repetition ends, if its count is not in the input.
    until: Option<Until>,
}

#[derive(Debug, Clone, PartialEq)]
enum Until {
    EndOfInput,
    EndOfLine,
    Line(String),
}

#[derive(Debug, Clone, Copy)]
enum FormatElement {
    Value(usize),
    Repeat(usize),
    LineEnd,
}

impl DeclarationText {
    /// Reads a declaration from a file of its own, where the `[input]` header may be left out.
    pub fn read(
        path: &Path,
        function: Option<DeclaredFunction>,
        user_files: &UserFiles,
    ) -> Result<Declaration> {
        #[derive(serde::Deserialize)]
        struct InProblemFile {
            #[serde(alias = "Input", alias = "INPUT")]
            input: DeclarationText,
        }
        let text = config::read(path, user_files)?;
        let description = match text.to_lowercase().contains("[input]") {
            true => config::parse_toml::<InProblemFile>(path, &text, 1)?.input,
            false => config::parse_unversioned(path, &text)?,
        };
        description.declare(&[], function, path, &text)
    }

    /// `tighter` holds a test group's extra rules. `path` and `text` belong to the file that holds all the
    /// rules, and let an error point at its line.
    pub fn declare(
        &self,
        tighter: &[Spanned<String>],
        function: Option<DeclaredFunction>,
        path: &Path,
        text: &str,
    ) -> Result<Declaration> {
        let rules: Vec<&Spanned<String>> = self.rules.iter().chain(tighter).collect();
        let texts: Vec<&str> = rules.iter().map(|rule| rule.get_ref().as_str()).collect();
        let declared = match (&self.format, function) {
            (Some(format), None) => Declaration::new(format.get_ref(), &texts),
            (None, Some(function)) => Declaration::of_function(function.signature, &texts, function.examples),
            (Some(_), Some(_)) => {
                Err((None, "beside [function], [input] has only `rules`; remove `format`".into()))
            }
            (None, None) => {
                Err((None, "[input] needs a `format`, with a line for each line of the input".into()))
            }
        };
        declared.map_err(|(rule, message)| {
            let place = rule.map(|at| rules[at]).or(self.format.as_ref()).or(rules.first().copied());
            Error::input(message).at(path, text, place.map_or(0..0, Spanned::span))
        })
    }
}

/// A function whose parameters the rules refer to.
#[derive(Clone, Copy)]
pub struct DeclaredFunction<'a> {
    pub signature: &'a Signature,
    /// Reads the arguments of the function's tests.
    pub examples: &'a dyn Fn() -> Vec<Vec<serde_json::Value>>,
}

/// The index of the rule at fault, or `None` if no single rule is, and the message.
type DeclarationError = (Option<usize>, String);

impl Declaration {
    fn new(format: &str, rules: &[&str]) -> Result<Declaration, DeclarationError> {
        if rules.len() > MAX_RULES || rules.iter().chain([&format]).any(|text| text.len() > MAX_TEXT_BYTES) {
            return Err((
                None,
                format!(
                    "the limit is {MAX_RULES} rules, and {MAX_TEXT_BYTES} bytes for a rule or the format"
                ),
            ));
        }
        let mut declaration = layout::parse(format).map_err(|message| (None, message))?;
        rules::add(&mut declaration, rules)?;
        declaration.settle_ranges().map(|()| declaration)
    }

    /// Whether the scope `inner` is the scope `outer` or lies within it.
    fn is_within(&self, inner: usize, outer: usize) -> bool {
        inner == outer || inner > outer && self.is_within(self.scopes[inner].parent, outer)
    }

    fn is_choice(&self, variable: usize) -> bool {
        matches!(self.variables[variable].kind, VariableKind::Choice { .. })
    }

    /// Whether the variable is a size: a string, or a number that counts repetitions, characters or vertices.
    fn is_size(&self, variable: usize) -> bool {
        if self.is_choice(variable) {
            return false;
        }
        let is_text = |at: usize| matches!(self.variables[at].kind, VariableKind::Text { .. });
        let fixes_length = |rule: &Rule| rule.equates_length(variable, &is_text);
        let counts_vertices = |rule: &Rule| matches!(&rule.demand, Requirement::Graph { vertices, .. } if vertices.mentions(variable));
        self.rules.iter().any(counts_vertices)
            || is_text(variable)
            || self.scopes.iter().any(|scope| scope.count.mentions(variable))
            || self.rules.iter().any(fixes_length)
    }
}
