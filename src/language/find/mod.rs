//! Which files are the program. This one answer serves `grade FOLDER` and `grade class`.
//!
//! Each source is outlined from its syntax tree, and the outlines are joined into a graph of what
//! refers to what. A program starts at a file that nothing else uses, and is all that this leads to.

mod assemble;
mod choice;
mod graph;
mod members;
mod names;
mod neighbours;
mod outline;
mod sources;
mod starts;
mod unnamed;

pub use assemble::Found;
pub use names::is_called_main;
pub use neighbours::{Surroundings, with_neighbours};

use super::{Catalog, Language};
use crate::error::Result;
use crate::files::listing::Item;
use crate::store::Digest;
use graph::{Files, Graph, Unit};
use starts::{Starts, narrow};
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// A problem that a hand-in may have a program for.
#[derive(Clone, Default)]
pub struct Wanted {
    /// What a file for it may be called. Its own name comes first.
    pub names: Vec<String>,
    /// The files that it lays over a submission, which may hold a driver.
    pub added_files: Vec<(String, PathBuf)>,
    /// The ids of the languages that it allows. Empty allows all.
    pub languages: Vec<String>,
}

pub struct Finder<'a> {
    pub catalog: &'a Catalog,
    pub problems: &'a [Wanted],
    /// The user's choice, in place of what the files' names say.
    pub language: Option<Arc<Language>>,
    /// Files that most of a class has.
    pub starter_code: HashSet<Digest>,
}

/// What one hand-in's files come to.
#[derive(Default)]
pub struct Selection {
    /// By the problem's place.
    pub programs: BTreeMap<usize, Found>,
    pub fates: BTreeMap<String, Fate>,
    /// What a person should look at.
    pub flags: Vec<String>,
    /// A problem with no program may have one that only a person can find.
    pub is_unclear: bool,
}

/// What became of a file. Its text completes "this file …".
#[derive(Debug, Clone, PartialEq)]
pub enum Fate {
    /// With the problem's name.
    Judged(String),
    Unused,
    OwnTest,
    NotProgram,
    Empty,
    /// With its extension.
    OtherArchive(String),
    Unreadable(String),
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fate::Judged(problem) => write!(f, "is judged for {problem}"),
            Fate::Unused => f.write_str("is not part of a judged program"),
            Fate::OwnTest => f.write_str("is a test, and not part of the program"),
            Fate::NotProgram => f.write_str("is not a program"),
            Fate::Empty => f.write_str("is empty"),
            Fate::OtherArchive(extension) => write!(f, "is a .{extension} archive, and only zips are opened"),
            Fate::Unreadable(cause) => write!(f, "cannot be read: {cause}"),
        }
    }
}

impl Selection {
    pub fn doubt(&mut self, flag: String) {
        self.flags.push(flag);
        self.is_unclear = true;
    }
}

impl Finder<'_> {
    /// `chosen` has the teacher's choice of a file, by the problem's name.
    pub fn select(&self, items: &[Item], chosen: &BTreeMap<String, String>) -> Selection {
        let mut selection = Selection::default();
        let mut files = sources::readable(items, self.catalog, &mut selection);
        let has_source = selection.fates.values().any(|fate| *fate == Fate::Unused);
        let renamed = match has_source || self.language.is_some() {
            true => Vec::new(),
            false => unnamed::add_programs(&mut files, self.catalog, &mut selection),
        };
        if let Err(error) = self.select_among(&files, chosen, &mut selection) {
            selection.doubt(error.message);
        }
        for (new_name, name) in renamed {
            let fate = selection.fates.remove(&new_name).unwrap_or(Fate::Unused);
            selection.fates.insert(name, fate);
        }
        selection
    }

    /// Where a problem's own program of several files starts, if that is clear.
    pub fn start_among(catalog: &Catalog, files: &Files, language: &Arc<Language>) -> Option<String> {
        let finder =
            Finder { catalog, problems: &[], language: Some(language.clone()), starter_code: HashSet::new() };
        let sources = finder.read_sources(files, &[]).ok()?;
        let count = sources.len();
        let graph = Graph::new(files, sources).ok()?;
        let mut candidates = Starts::of(&graph, count).candidates;
        narrow(&mut candidates, |&at| is_called_main(&graph.units[at].name));
        (candidates.len() == 1).then(|| graph.units[candidates[0]].staged_name.clone())
    }

    fn select_among(
        &self,
        files: &Files,
        chosen: &BTreeMap<String, String>,
        selection: &mut Selection,
    ) -> Result<()> {
        let projects = self.projects(files);
        let sources = self.read_sources(files, &projects)?;
        let count = sources.len();
        let graph = Graph::new(files, sources)?;
        let starts = Starts::of(&graph, count);
        selection.fates.extend(starts.tests.iter().map(|&at| (graph.units[at].name.clone(), Fate::OwnTest)));
        let search = choice::Search { finder: self, graph: &graph, sources: count, starts, projects };
        search.run(chosen, selection)
    }

    /// Those that are not inside another, as a vendored crate is.
    fn projects(&self, files: &Files) -> Vec<(String, Arc<Language>)> {
        let is_allowed =
            |language: &&Arc<Language>| self.language.as_ref().is_none_or(|it| it.id == language.id);
        let mut projects = Vec::new();
        for language in self.catalog.languages.iter().filter(is_allowed) {
            let manifests =
                || files.keys().filter(|name| language.project_file.as_deref() == Some(names::file_of(name)));
            let is_outermost = |name: &&String| {
                !manifests().any(|other| other != *name && name.starts_with(names::folder_of(other)))
            };
            projects.extend(manifests().filter(is_outermost).map(|name| (name.clone(), language.clone())));
        }
        projects
    }

    fn read_sources(&self, files: &Files, projects: &[(String, Arc<Language>)]) -> Result<Vec<Unit>> {
        let is_in_project =
            |name: &str| projects.iter().any(|(manifest, _)| name.starts_with(names::folder_of(manifest)));
        let mut sources = Vec::new();
        for (name, path) in files.iter().filter(|(name, _)| !is_in_project(name)) {
            let language = match &self.language {
                Some(named) => Some(named.clone())
                    .filter(|it| it.is_source(name) || it.is_companion(name) && !it.is_compiled()),
                None => self.catalog.by_file_name(name),
            };
            let Some(language) = language.filter(|_| path.metadata().is_ok_and(|it| it.len() > 0)) else {
                continue;
            };
            let mut unit = Unit::read(name, path, language)?;
            unit.language = self
                .catalog
                .by_shebang(&unit.text)
                .filter(|_| self.language.is_none())
                .unwrap_or(unit.language);
            sources.push(unit);
        }
        Ok(sources)
    }
}
