//! Which functions the tests can reach. Any mention of a function's name is treated as a call, so a function
//! that is out of reach here is surely never called.

use crate::program::usage::Place;
use crate::text::squashed;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// The name for all code outside plain functions. Such code, a method for example, may run without being
/// mentioned, so it is always reached.
pub const ALWAYS: &str = "";
pub const MAIN: &str = "main";
/// The name for the top-level statements of a file, when the tests call one function in it.
pub const LOOSE: &str = "(loose)";
pub const OWN_TESTS: &str = "(tests)";

/// Where the tests enter a program.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry<'a> {
    Main,
    Function(&'a str),
    /// Unit tests may call any function.
    Anywhere,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Never,
    /// Only from a `main` or a test of the author's, which the problem's tests do not run.
    FromOwnMain,
    FromLooseCode,
    FromTests,
}

#[derive(Debug, Default)]
pub struct Mentions {
    /// The names that each outermost function mentions.
    names: HashMap<Rc<str>, HashSet<String>>,
    /// The outermost functions on each line.
    holders: HashMap<String, HashMap<usize, HashSet<Rc<str>>>>,
    reach: HashMap<Rc<str>, Reach>,
    /// The reach that a function is given if nothing leads to it.
    unreached: Reach,
}

impl Mentions {
    pub fn add(&mut self, holder: &str, word: &str, place: Place) {
        let holder = Rc::<str>::from(holder);
        self.names.entry(holder.clone()).or_default().insert(word.into());
        self.holders.entry(place.file).or_default().entry(place.line).or_default().insert(holder.clone());
    }

    pub fn has(&self, word: &str) -> bool {
        self.names.values().any(|names| names.contains(word))
    }

    pub fn trace_from(&mut self, entry: Entry) {
        // When the tests call one function, code that they cannot reach is spared, like the author's own
        // `main`.
        self.unreached = if matches!(entry, Entry::Function(_)) { Reach::FromOwnMain } else { Reach::Never };
        let is_start = |name: &&Rc<str>| match entry {
            _ if ***name == *ALWAYS => true,
            _ if name.starts_with('(') => false,
            Entry::Main => ***name == *MAIN,
            Entry::Function(wanted) => squashed(name) == squashed(wanted),
            Entry::Anywhere => true,
        };
        let of_tests = Vec::from_iter(self.names.keys().filter(is_start).map(|name| &**name));
        for (mut pending, reach) in [
            (of_tests, Reach::FromTests),
            (vec![LOOSE], Reach::FromLooseCode),
            (vec![MAIN, OWN_TESTS], Reach::FromOwnMain),
        ] {
            while let Some(name) = pending.pop() {
                if let Some((function, names)) =
                    self.names.get_key_value(name).filter(|_| !self.reach.contains_key(name))
                {
                    self.reach.insert(function.clone(), reach);
                    // A top-level call of `main` only starts the program, so it does not make `main` a part
                    // of the loose code.
                    pending.extend(
                        names.iter().map(String::as_str).filter(|next| name != LOOSE || *next != MAIN),
                    );
                }
            }
        }
    }

    /// The lowest and the highest reach of the code on a line, which may hold several functions.
    pub fn reach_of(&self, place: &Place) -> [Reach; 2] {
        let holders = self.holders.get(&place.file).and_then(|lines| lines.get(&place.line));
        let all = Vec::from_iter(
            holders.into_iter().flatten().map(|name| self.reach.get(name).copied().unwrap_or(self.unreached)),
        );
        [all.iter().min(), all.iter().max()].map(|reach| reach.copied().unwrap_or(Reach::FromTests))
    }
}
