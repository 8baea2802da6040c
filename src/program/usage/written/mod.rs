//! The uses that the syntax trees alone show. A name that the program declares nowhere must be a library's.
//! For a name that the program does declare, a tree cannot tell which is meant.

mod reach;
mod uses;

pub use reach::Entry;

use super::call_graph::CallGraph;
use super::item::{Item, Name};
use super::tools::Expanded;
use super::{Place, Subject};
use crate::program::source::names::file_of;
use crate::program::syntax::{Grammar, Syntax, UNKNOWN, parse_plain_c};
use reach::{Mentions, Reach};
use std::collections::HashSet;
use uses::FileUses;

#[derive(Debug, Clone, Copy, PartialEq)]
enum UseKind {
    Call,
    /// A name that is passed or assigned, which may be a function's.
    Value,
    Type,
    Import,
    /// A keyword, or our word for a family of constructs, such as `loop` for `for` and `while`.
    Construct,
}

#[derive(Debug)]
struct Use {
    kind: UseKind,
    name: Name,
    place: Place,
}

/// Whether what a line uses is held against the program.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Region {
    Counted,
    /// A function that nothing calls.
    Uncalled,
    /// The author's own `main` or tests, and what only those call.
    Spared,
    /// A top-level statement, or a function that only such statements call. It may test the wanted function,
    /// or prepare that function's work.
    Loose,
}

#[derive(Debug, Default)]
pub struct Written {
    uses: Vec<Use>,
    pub calls: CallGraph,
    /// The functions and macros that the program defines.
    functions: HashSet<String>,
    /// The types and modules that the program defines.
    types: HashSet<String>,
    variables: HashSet<String>,
    mentions: Mentions,

    /// The name and text of each file that could not be parsed, or that is C or C++ and was not preprocessed.
    unread: Vec<(String, String)>,
}

impl Written {
    pub fn read(subject: &Subject, grammar: Grammar, expanded: &[Expanded], entry: Entry) -> Written {
        let mut written = Written::default();
        let is_plain_c = subject.source.language.source_extensions().next() == Some("c");
        let parse = |text: &str| if is_plain_c { parse_plain_c(text) } else { grammar.parse(text) };
        for (&file, text) in &subject.files {
            written
                .types
                .extend(file_of(file).split('.').next().filter(|_| grammar == Grammar::Rust).map(Into::into));
            let expanded = expanded.iter().find(|expanded| expanded.file == file);
            // Only the preprocessor knows which lines of C are compiled, and what a macro stands for.
            let is_trusted = grammar != Grammar::C || expanded.is_some();
            let mut read = |text: &str, line_at: &dyn Fn(usize) -> Option<usize>| {
                let tree = parse(text).filter(|_| is_trusted)?;
                FileUses { syntax: &Syntax::of_tree(grammar, &tree, text), grammar, file, line_at, entry }
                    .add_to(&mut written);
                Some(())
            };
            let whole = match expanded {
                Some(expanded) => {
                    read(text, &|row| Some(row + 1).filter(|line| expanded.compiled_lines.contains(line)));
                    read(&expanded.text, &|row| *expanded.lines.get(row)?)
                }
                None => read(text, &|row| Some(row + 1)),
            };
            if whole.is_none() {
                written.unread.push((file.into(), text.clone()));
            }
        }
        written.mentions.trace_from(if written.unread.is_empty() { entry } else { Entry::Anywhere });
        written
    }

    pub fn constructs(&self, item: &Item) -> impl Iterator<Item = Place> {
        let is_use_of_item = |found: &&Use| found.kind == UseKind::Construct && found.name == item.0;
        self.uses.iter().filter(is_use_of_item).map(|found| found.place.clone())
    }

    /// The places that may use an item, each with whether the name there is surely the library's.
    pub fn uses_of(&self, item: &Item) -> impl Iterator<Item = (Place, bool)> {
        self.uses
            .iter()
            .filter_map(|found| Some((self.is_library_use(found, item)?, found)))
            .map(|(is_sure, found)| (found.place.clone(), is_sure))
    }

    /// `Some(true)` if `found` is surely a use of the library's item, `Some(false)` if it may be, and `None`
    /// if it is surely something else.
    fn is_library_use(&self, found: &Use, item: &Item) -> Option<bool> {
        let (first, last) = (found.name.0.first()?, found.name.last());
        let is_declared =
            [&self.functions, &self.types, &self.variables].iter().any(|names| names.contains(last));
        match found.kind {
            UseKind::Construct => (found.name == item.0).then_some(true),
            UseKind::Import => {
                let is_own = self.types.contains(first) || ["crate", "self", "super"].contains(&&**first);
                (!is_own && item.is_imported_as(&found.name)).then_some(true)
            }
            UseKind::Type => (item.is_word(last) && !self.types.contains(last)).then_some(true),
            UseKind::Value => (item.is_word(last) && !is_declared).then_some(false),
            UseKind::Call if found.name.0.len() == 1 => {
                (item.0.last() == last).then_some(!is_declared && item.is_word(last))
            }
            UseKind::Call => {
                let may_be_variable = first == UNKNOWN || self.variables.contains(first);
                let by_name = item
                    .is_meant_by(&found.name)
                    .or((may_be_variable && item.0.last() == last).then_some(false));
                Some(by_name? && !is_declared)
            }
        }
    }

    pub fn defines(&self, item: &Item) -> bool {
        [&self.functions, &self.types]
            .iter()
            .flat_map(|names| names.get(item.0.last()))
            .any(|name| item.is_word(name))
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.functions.contains(name) || !self.unread.is_empty()
    }

    pub fn mentions(&self, item: &Item) -> bool {
        self.mentions.has(item.0.last()) || self.unread_mention(item).is_some()
    }

    /// The first line that could be a use of the item, in the files that could not be read.
    pub fn unread_mention(&self, item: &Item) -> Option<Place> {
        let is_in = |line: &str| match item.0.last() {
            "recursion" | "lambda" | "comprehension" => true,
            "loop" => uses::LOOP_WORDS.iter().any(|word| line.contains(word)),
            word => line.contains(word),
        };
        let place_in = |(file, text): &(String, String)| {
            Some(Place { file: file.clone(), line: text.lines().position(is_in)? + 1 })
        };
        self.unread.iter().find_map(place_in)
    }

    pub fn region_of(&self, place: &Place) -> Region {
        match self.mentions.reach_of(place) {
            [_, Reach::FromOwnMain] => Region::Spared,
            [_, Reach::Never] => Region::Uncalled,
            [Reach::Never | Reach::FromTests, Reach::FromTests] => Region::Counted,
            // This also covers a line with both the author's `main` and code that counts, since a use on it
            // could belong to either.
            _ => Region::Loose,
        }
    }
}
