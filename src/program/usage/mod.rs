//! What a program uses: its calls, imports and constructs. The syntax tree finds keywords and names, a tool of the
//! language says what a name means, and a watched run settles what only the types of values decide.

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
    /// A watched run can settle these.
    pub to_watch: Vec<Place>,
    /// Only a person can settle this one.
    pub unsure: Option<Place>,
}

/// A program whose author's files are to be read.
pub struct Subject<'a> {
    pub builder: &'a Builder,
    /// As it was handed in.
    pub source: &'a Source,
    /// As the problem built it.
    pub program: &'a Program,
    /// The author's code, by the files' real names.
    pub files: BTreeMap<&'a str, String>,
}

impl Subject<'_> {
    /// `path` is a tool's name for a file of the build. There is no place in code that is not the author's.
    fn place(&self, path: &str, line: usize) -> Option<Place> {
        let path = super::joined("", path)?;
        let file = self.program.source.real_name(&path);
        self.files.contains_key(file).then(|| Place { file: file.into(), line })
    }

    /// The program as its problem builds it, for another purpose and with no need of a `main`.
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
    /// There is none if the language has no tool to ask, or the tool failed.
    resolved: Option<Resolved>,
}

impl Usage {
    /// There is none for a language with no grammar here.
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

    /// The program's own function of the same name is no use of an item. A function that nothing calls breaks a ban,
    /// and meets no requirement.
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
        // A compiler makes calls of its own, as of `memcpy` for an assignment.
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
    /// Otherwise it may be the author's own after all.
    is_sure: bool,
}
