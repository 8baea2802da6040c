//! Decides which files are the program, for both `grade FOLDER` and `grade class`.
//!
//! Each source is outlined from its syntax tree, and the outlines are joined into a graph of what
//! refers to what. A program starts at a file that nothing else uses, and takes in every file that can
//! be reached from there.

mod assemble;
mod candidates;
mod choice;
mod data_files;
mod flag;
mod graph;
mod members;
mod neighbours;
mod notebooks;
mod outline;
mod sources;
mod starts;
mod unnamed;
mod whole;

pub use assemble::{FoundProgram, MAKEFILES, with_vendored_crates};
pub use data_files::OUTSIDE;
pub use flag::FileFlag;
pub use neighbours::{NeighbourSearch, neighbouring_folders, with_neighbours};
pub use whole::{ExpectedPaths, WHOLE_HAND_IN};

use super::language::{Catalog, Language};
use super::source::{is_called_main, names};
use crate::error::Result;
use crate::files::listing::ListedFile;
use crate::files::{Digest, UserFiles};
use crate::signature::Signature;
use crate::text::messages::{Message, message};
use candidates::Candidates;
use graph::{FilesByName, Graph, SourceFile};
use starts::{Starts, narrow};
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use whole::WholeHandIn;

/// A problem that a hand-in may have a program for.
#[derive(Clone, Default)]
pub struct WantedProblem {
    /// The names that a file for this problem may have. The problem's own name comes first.
    pub names: Vec<String>,
    /// The files that the problem lays over a submission, which may hold a driver.
    pub added_files: Vec<(String, PathBuf)>,
    /// The ids of the languages that the problem allows. An empty list allows all.
    pub languages: Vec<String>,
    /// The function that the problem asks for, if any. The program is then the file that defines it.
    pub function: Option<Signature>,
    /// The problem's unit tests. The program is then the files that they use.
    pub test_files: Vec<(String, PathBuf)>,
    /// The file that the unit tests import, such as `calc.py`, if they import just one.
    pub module_file: Option<String>,
    /// The problem's driver or unit tests call the program, which then needs no `main`.
    pub calls_the_program: bool,
    /// Set if the hand-in is taken whole, and no program is looked for in it.
    pub whole: Option<ExpectedPaths>,
    /// A course's own grader decides what a file of the wrong name or encoding earns.
    pub has_grader: bool,
}

impl WantedProblem {
    /// Where unit tests include it, a header may be the whole program.
    pub fn language_of_header(&self, name: &str, catalog: &Catalog) -> Option<Arc<Language>> {
        let mut languages = self.languages.iter().filter_map(|id| catalog.by_id(id).ok());
        languages.find(|language| language.is_companion(name) && !self.test_files.is_empty())
    }
}

pub struct Finder<'a> {
    pub catalog: &'a Catalog,
    pub user_files: &'a UserFiles,
    pub problems: &'a [WantedProblem],
    /// Exercises that are handed in beside the problems, and are not judged.
    pub other_problems: &'a [String],
    /// The language that the user has chosen, in place of what the files' extensions say.
    pub language: Option<Arc<Language>>,
    /// Files that most of a class has.
    pub starter_code: HashSet<Digest>,
}

/// The programs that were found in one hand-in, and what became of each file.
#[derive(Default)]
pub struct Selection {
    /// The likeliest program for each problem, by the problem's index.
    pub programs: BTreeMap<usize, FoundProgram>,
    pub rivals: BTreeMap<usize, Rivals>,
    pub statuses: BTreeMap<String, FileStatus>,
    /// What a person should look at.
    pub flags: Vec<FileFlag>,
    /// A problem for which no program was found may still have one in the hand-in, so a person should look.
    pub is_unclear: bool,
}

/// The other programs that could be meant for a problem.
pub struct Rivals {
    pub programs: Vec<FoundProgram>,
    /// The first rival is as likely as the program that was chosen.
    pub is_tie: bool,
}

/// What became of a file. Its text completes "this file …".
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum FileStatus {
    /// The file is judged for the problem with this name.
    Judged(String),
    Unused,
    OwnTest,
    /// The file is put in the program's working folder for each run.
    Data,
    NotProgram,
    /// The file may be code, in a language that is not known here.
    CannotRun,
    Empty,
    /// The file is an archive with this extension, which is not opened.
    OtherArchive(String),
    Unreadable(Message),
}

impl FileStatus {
    pub fn message(&self) -> Message {
        match self {
            FileStatus::Judged(problem) => message!("file-judged", problem = problem),
            FileStatus::Unused => message!("file-unused"),
            FileStatus::OwnTest => message!("file-own-test"),
            FileStatus::NotProgram => message!("file-not-program"),
            FileStatus::Data => message!("file-data"),
            FileStatus::CannotRun => message!("file-cannot-run"),
            FileStatus::Empty => message!("file-empty"),
            FileStatus::OtherArchive(extension) => message!("file-archive", extension = extension),
            FileStatus::Unreadable(cause) => message!("file-unreadable", cause = cause),
        }
    }
}

impl Selection {
    /// The likeliest program for a problem, and then its rivals.
    pub fn shortlist(&self, problem: usize) -> impl Iterator<Item = &FoundProgram> {
        let rivals = self.rivals.get(&problem).into_iter().flat_map(|rivals| &rivals.programs);
        self.programs.get(&problem).into_iter().chain(rivals)
    }

    pub fn is_tie(&self, problem: usize) -> bool {
        self.rivals.get(&problem).is_some_and(|rivals| rivals.is_tie)
    }

    pub fn doubt(&mut self, flag: FileFlag) {
        self.flags.push(flag);
        self.is_unclear = true;
    }
}

impl Finder<'_> {
    /// `chosen` has the teacher's choice of a file, by the problem's name.
    pub fn select(
        &self,
        files: &[ListedFile],
        clutter: &[ListedFile],
        chosen: &BTreeMap<String, String>,
    ) -> Selection {
        let (whole, searched): (Vec<usize>, Vec<usize>) =
            (0..self.problems.len()).partition(|&at| self.problems[at].whole.is_some());
        if whole.is_empty() {
            return self.search(files, chosen);
        }
        let mut selection = Selection::default();
        if searched.is_empty() {
            sources::readable(files, self.catalog, &mut selection);
        } else {
            let problems = &Vec::from_iter(searched.iter().map(|&at| self.problems[at].clone()));
            let of_whole = whole.iter().flat_map(|&at| &self.problems[at].names);
            let other_problems = &Vec::from_iter(self.other_problems.iter().chain(of_whole).cloned());
            let (language, starter_code) = (self.language.clone(), self.starter_code.clone());
            selection =
                Finder { problems, other_problems, language, starter_code, ..*self }.search(files, chosen);
            selection.programs =
                selection.programs.into_iter().map(|(at, found)| (searched[at], found)).collect();
            selection.rivals =
                selection.rivals.into_iter().map(|(at, rivals)| (searched[at], rivals)).collect();
        }
        let hand_in = WholeHandIn { finder: self, files, clutter };
        for at in whole {
            let wanted = &self.problems[at];
            hand_in.select(at, wanted, wanted.names.iter().find_map(|name| chosen.get(name)), &mut selection);
        }
        selection
    }

    fn search(&self, items: &[ListedFile], chosen: &BTreeMap<String, String>) -> Selection {
        let mut selection = Selection::default();
        let mut files = sources::readable(items, self.catalog, &mut selection);
        let notebooks = notebooks::add_scripts(&mut files);
        for (script, notebook) in &notebooks {
            selection.statuses.remove(notebook);
            selection.statuses.insert(script.clone(), FileStatus::Unused);
        }
        let sources = selection.statuses.iter().filter(|(_, status)| **status == FileStatus::Unused);
        let owners = Vec::from_iter(sources.map(|(name, _)| self.problem_of(name)));
        // Where there is only one problem, a source with no problem's name is a source for that problem.
        let has_source = |problem: usize| {
            owners.contains(&Some(problem)) || self.problems.len() == 1 && owners.contains(&None)
        };
        // A text file may be code if the hand-in has no source at all, or none for the problem that the file
        // is named after.
        let may_be_code = |name: &str| {
            let judged_problem = self.problem_of(name).filter(|problem| *problem < self.problems.len());
            self.language.is_none()
                && (owners.is_empty() || judged_problem.is_some_and(|problem| !has_source(problem)))
        };
        let renamed = unnamed::add_programs(&mut files, may_be_code, self.catalog, &mut selection);
        if let Err(error) = self.select_among(&files, chosen, &mut selection) {
            selection.doubt(FileFlag::Failed(error.message));
        }
        notebooks::restore_names(&mut selection, &notebooks);
        for (new_name, name) in renamed.into_iter().chain(notebooks) {
            let status = selection.statuses.remove(&new_name).unwrap_or(FileStatus::Unused);
            selection.statuses.insert(name, status);
        }
        if selection.programs.len() < self.problems.len() {
            let mut suspects = sources::that_may_be_code(&files, self.catalog);
            suspects
                .retain(|name| !matches!(selection.statuses.get(*name), Some(FileStatus::OtherArchive(_))));
            for name in suspects {
                selection.doubt(match name.ends_with(".ipynb") {
                    true => FileFlag::Notebook { file: name.clone() },
                    false => FileFlag::UnknownLanguage { file: name.clone() },
                });
            }
        }
        selection
    }

    /// The index of the problem that a path is named after. The unjudged exercises count as one more problem.
    /// All the names compete, so that `sum-twice.c` is not taken for `sum`, whichever of the two is judged.
    fn problem_of(&self, path: &str) -> Option<usize> {
        let judged = self.problems.iter().map(|problem| &problem.names[..]);
        names::problem_named_in(path, &Vec::from_iter(judged.chain([self.other_problems])))
    }

    /// The main file of a problem's own program that has several files, if it is clear which that is.
    pub fn start_among(
        catalog: &Catalog,
        files: &FilesByName,
        language: &Arc<Language>,
        user_files: &UserFiles,
    ) -> Option<String> {
        let finder = Finder {
            catalog,
            user_files,
            problems: &[],
            other_problems: &[],
            language: Some(language.clone()),
            starter_code: HashSet::new(),
        };
        let sources = finder.read_sources(files, &[]).ok()?;
        let count = sources.len();
        let graph = Graph::new(files, sources, &[], user_files).ok()?;
        let mut candidates = Starts::of(&graph, count).candidates;
        narrow(&mut candidates, |&at| is_called_main(&graph.units[at].name));
        (candidates.len() == 1).then(|| graph.units[candidates[0]].staged_name.clone())
    }

    fn select_among(
        &self,
        files: &FilesByName,
        chosen: &BTreeMap<String, String>,
        selection: &mut Selection,
    ) -> Result<()> {
        let projects = self.projects(files);
        let sources = self.read_sources(files, &projects)?;
        let count = sources.len();
        let drivers =
            self.problems.iter().map(|problem| self.drivers_of(problem)).collect::<Result<Vec<_>>>()?;
        let graph = Graph::new(files, sources, &Vec::from_iter(drivers.iter().flatten()), self.user_files)?;
        let starts = Starts::of(&graph, count);
        selection
            .statuses
            .extend(starts.tests.iter().map(|&at| (graph.units[at].name.clone(), FileStatus::OwnTest)));
        let candidates = Candidates {
            finder: self,
            graph: &graph,
            sources: count,
            starts,
            projects,
            owners: Default::default(),
        };
        choice::choose(&candidates, &drivers, chosen, selection)
    }

    /// The problem's own main programs and test files, as if they lay at the top of the hand-in.
    fn drivers_of(&self, problem: &WantedProblem) -> Result<Vec<SourceFile>> {
        let mut drivers = Vec::new();
        for (name, path) in problem.added_files.iter().chain(&problem.test_files) {
            let Some(language) = self.catalog.by_file_name(name) else { continue };
            let driver = SourceFile::read(names::file_of(name), path, language, self.user_files)?;
            if driver.outline.starts || !problem.test_files.is_empty() {
                drivers.push(driver);
            }
        }
        Ok(drivers)
    }

    /// The manifests of the hand-in's projects. A project inside another, such as a
    /// vendored crate, is left out.
    fn projects(&self, files: &FilesByName) -> Vec<(String, Arc<Language>)> {
        let is_allowed =
            |language: &&Arc<Language>| self.language.as_ref().is_none_or(|chosen| chosen.id == language.id);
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

    fn language_of_header(&self, name: &str) -> Option<Arc<Language>> {
        self.problems.iter().find_map(|problem| problem.language_of_header(name, self.catalog))
    }

    fn read_sources(
        &self,
        files: &FilesByName,
        projects: &[(String, Arc<Language>)],
    ) -> Result<Vec<SourceFile>> {
        let is_in_project =
            |name: &str| projects.iter().any(|(manifest, _)| name.starts_with(names::folder_of(manifest)));
        let (mut sources, has_source) =
            (Vec::new(), files.keys().any(|name| self.catalog.by_file_name(name).is_some()));
        for (name, path) in files.iter().filter(|(name, _)| !is_in_project(name)) {
            let language = match &self.language {
                Some(named) => Some(named.clone()).filter(|language| {
                    language.is_source(name) || language.is_companion(name) && !language.is_compiled()
                }),
                None => self
                    .catalog
                    .by_file_name(name)
                    .or_else(|| self.language_of_header(name).filter(|_| !has_source)),
            };
            let Some(language) =
                language.filter(|_| path.metadata().is_ok_and(|metadata| metadata.len() > 0))
            else {
                continue;
            };
            let mut unit = SourceFile::read(name, path, language, self.user_files)?;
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
