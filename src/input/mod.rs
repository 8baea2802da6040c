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
use crate::files::UserFiles;
use crate::files::config;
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
    /// In reading order.
    variables: Vec<Variable>,
    /// The whole input comes first, then each repetition in reading order.
    scopes: Vec<Scope>,
    rules: Vec<Rule>,
    /// Set if the input is a function's arguments, in JSON.
    signature: Option<Signature>,
}

#[derive(Debug, Clone)]
struct Variable {
    name: String,
    scope: usize,
    kind: VariableKind,
    /// The range of the number, or of the string's length, in any input.
    range: Range,
    /// It counts a repetition that runs until something, and is not itself in the input.
    is_implied: bool,
}

#[derive(Debug, Clone, PartialEq)]
enum VariableKind {
    /// Held as a whole multiple of its last decimal place.
    Number { places: u32 },
    Text {
        alphabet: Vec<char>,
        /// It is words, with one space between them.
        is_words: bool,
    },
    /// Held as the place of its word. A quoted word in the format is a choice of one.
    Choice { words: Vec<String> },
}

#[derive(Debug, Clone)]
struct Scope {
    parent: usize,
    count: Expression,
    body: Vec<FormatElement>,
    /// Where it ends, if its count is not in the input.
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
    /// From a file of its own, where the `[input]` header may be left out.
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

    /// `tighter` are a group's further rules. `path` and `text` are of the file that holds them all.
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

/// A function whose parameters the rules speak of.
#[derive(Clone, Copy)]
pub struct DeclaredFunction<'a> {
    pub signature: &'a Signature,
    /// Reads the arguments of its tests.
    pub examples: &'a dyn Fn() -> Vec<Vec<serde_json::Value>>,
}

/// A mistake in a rule, by its place, or else in the format.
type DeclarationError = (Option<usize>, String);

impl Declaration {
    fn new(format: &str, rules: &[&str]) -> Result<Declaration, DeclarationError> {
        if rules.len() > MAX_RULES || rules.iter().chain([&format]).any(|text| text.len() > MAX_TEXT_BYTES) {
            return Err((
                None,
                format!(
                    "the limit is {MAX_RULES} rules, and {MAX_TEXT_BYTES} bytes for each and for the format"
                ),
            ));
        }
        let mut declaration = layout::parse(format).map_err(|message| (None, message))?;
        rules::add(&mut declaration, rules)?;
        declaration.settle_ranges().map(|()| declaration)
    }

    /// Whether `inner` is `outer` or lies within it.
    fn is_within(&self, inner: usize, outer: usize) -> bool {
        inner == outer || inner > outer && self.is_within(self.scopes[inner].parent, outer)
    }

    fn is_choice(&self, variable: usize) -> bool {
        matches!(self.variables[variable].kind, VariableKind::Choice { .. })
    }

    /// Whether it counts repetitions, characters or vertices.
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
