//! What a program uses: its calls, imports and constructs. The syntax tree finds keywords and names, and one
//! of the language's own tools says what a name means. Where that depends on the types of values, a run of
//! the program with a watcher in it decides.

mod call_graph;
mod item;
mod tools;
mod watch;
mod written;

pub use item::Item;
pub use watch::Watched;
pub use written::Entry;

use super::runnable::Program;
use super::source::Source;
use super::{Builder, Grammar, Purpose};
use crate::error::Result;
use item::Name;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tools::Resolved;
use written::{Region, Written};

/// A line of a file, by the name that its author gave the file.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

/// Where an item is used, or may be. With no place at all, it is not used.
#[derive(Debug, Default)]
pub struct Sightings {
    pub sure: Option<Place>,
    /// Possible uses, which a watched run can confirm or rule out.
    pub to_watch: Vec<Place>,
    /// A possible use that only a person can confirm or rule out.
    pub unsure: Option<Place>,
}

/// The program that is examined for what it uses. Only its author's own files are read.
pub struct Subject<'a> {
    pub builder: &'a Builder,
    /// The source as it was handed in.
    pub source: &'a Source,
    /// The program as the problem built it, with any files that the problem adds.
    pub program: &'a Program,
    /// The author's code, by the files' real names.
    pub files: BTreeMap<&'a str, String>,
}

impl Subject<'_> {
    /// The author's place for a line that a tool reports by its path in the build, or `None` if the file is
    /// not the author's.
    fn place(&self, path: &str, line: usize) -> Option<Place> {
        let path = super::joined("", path)?;
        let file = self.program.source.real_name(&path);
        self.files.contains_key(file).then(|| Place { file: file.into(), line })
    }

    /// The program's source, set up to be built for another purpose, as a library that needs no `main`.
    fn as_library(&self, purpose: Purpose) -> Source {
        let mut source = self.program.source.built_for(purpose);
        source.layout.is_library = true;
        source
    }

    /// The author's files, by their names in the build.
    fn staged_files(&self) -> impl Iterator<Item = &String> {
        self.program.source.files.keys().filter(|name| self.place(name, 0).is_some())
    }
}

pub struct Usage {
    written: Written,
    /// Files that lie beside the program, and that nothing seems to use.
    spare_files: Vec<String>,
    /// What the language's tool found, or `None` if there is no tool to ask or the tool failed.
    resolved: Option<Resolved>,
}

impl Usage {
    /// Finds what a program uses. Returns `None` for a language with no grammar here.
    pub fn of(subject: &Subject, entry: Entry) -> Result<Option<Usage>> {
        let Some(grammar) = Grammar::of(&subject.source.language) else { return Ok(None) };
        let resolved = tools::resolve(grammar, subject)?;
        let expanded = resolved.as_ref().map(|resolved| &resolved.expanded[..]).unwrap_or_default();
        let (source, layout) = (subject.source, &subject.source.layout);
        let is_unimported = |name: &String| {
            !source.language.is_compiled()
                && source.language.is_source(name)
                && layout.compiled.as_ref().is_some_and(|used| !used.contains(name))
        };
        let spare = source.files.keys().filter(|name| layout.optional.contains(*name) || is_unimported(name));
        let spare_files = spare.map(|name| source.real_name(name).into()).collect();
        Ok(Some(Usage { spare_files, written: Written::read(subject, grammar, expanded, entry), resolved }))
    }

    /// Where the program uses an item. Calling its own function of the same name is not a use. A use in a
    /// function that nothing calls counts against a ban, but does not meet a requirement.
    pub fn sightings(&self, item: &Item, is_required: bool) -> Sightings {
        let found = if item.is_recursion() { self.recursion() } else { self.uses_of(item) };
        let mut sightings = Sightings { unsure: self.written.unread_mention(item), ..Sightings::default() };
        for (place, is_sure) in found {
            match (self.written.region_of(&place), is_sure) {
                (Region::Spared, _) => {}
                (Region::Uncalled, _) if is_required => {}
                (region, _) if region == Region::Loose || self.spare_files.contains(&place.file) => {
                    sightings.unsure = sightings.unsure.or(Some(place))
                }
                (_, true) => sightings.sure = sightings.sure.or(Some(place)),
                (_, false) => sightings.to_watch.push(place),
            }
        }
        sightings
    }

    /// Whether the program has a function, macro or type of its own by that name.
    pub fn defines(&self, item: &Item) -> bool {
        self.written.defines(item)
    }

    fn recursion(&self) -> Vec<(Place, bool)> {
        match &self.resolved {
            Some(resolved) => resolved.calls.recursive_calls(&|name| self.written.has_function(name)),
            None => self.written.calls.recursive_calls(&|_| true),
        }
    }

    fn uses_of(&self, item: &Item) -> Vec<(Place, bool)> {
        let Some(resolved) = &self.resolved else { return self.written.uses_of(item).collect() };
        // A compiler adds calls of its own, such as `memcpy` for an assignment. So its references count only
        // if the source mentions the item.
        let is_written = resolved.is_whole || self.written.mentions(item);
        let references = resolved.references.iter().filter(|_| is_written).filter_map(|reference| {
            Some((reference.place.clone(), item.is_meant_by(&reference.name)? && reference.is_sure))
        });
        let plain = self.written.uses_of(item).filter(|(_, is_sure)| *is_sure && !resolved.is_whole);
        references.chain(plain).chain(self.written.constructs(item).map(|place| (place, true))).collect()
    }
}

/// A use of something that the author did not write.
#[derive(Debug, Deserialize)]
struct Reference {
    name: Name,
    place: Place,
    /// False if the name may turn out to be the author's own.
    is_sure: bool,
}
