//! The files or projects that could be the program for one problem, in order of likelihood.

use super::assemble::{MAKEFILES, nearest};
use super::graph::{Graph, SourceFile};
use super::starts::{Starts, narrow};
use super::{Finder, WantedProblem};
use crate::files::{Digest, config};
use crate::program::driver::{self, Dialect};
use crate::program::language::Language;
use crate::program::source::is_called_main;
use crate::program::source::names::{folder_of, stem_of};
use crate::program::syntax::Grammar;
use crate::sync::Memo;
use crate::text::squashed;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

/// Where a program could start, as an index into the graph's units or into the projects.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Candidate {
    SourceFile(usize),
    Project(usize),
}

/// One hand-in's sources and projects, which are matched to problems by their names.
pub struct Candidates<'a> {
    pub finder: &'a Finder<'a>,
    pub graph: &'a Graph<'a>,
    /// How many of the graph's units are sources.
    pub sources: usize,
    pub starts: Starts,
    /// Manifests such as `Cargo.toml`.
    pub projects: Vec<(String, Arc<Language>)>,
    /// The problem that each path is named after, kept because each problem's search asks for the same paths.
    pub owners: Memo<String, Option<usize>>,
}

/// The signs that a candidate is the program, the strongest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Likelihood {
    /// An editor's untouched template is often called `main`, and reads nothing.
    may_read_input: bool,
    has_exactly_the_name: bool,
    is_named_after_problem: bool,
    is_main: bool,
    is_in_makefile: bool,
    is_own_work: bool,
}

impl Candidates<'_> {
    pub fn unit(&self, at: usize) -> &SourceFile {
        &self.graph.units[at]
    }

    pub fn name(&self, candidate: Candidate) -> &str {
        match candidate {
            Candidate::SourceFile(at) => &self.unit(at).name,
            Candidate::Project(at) => &self.projects[at].0,
        }
    }

    pub fn problem_of(&self, path: &str) -> Option<usize> {
        self.owners.get(path.into(), || self.finder.problem_of(path))
    }

    pub fn is_foreign(&self, path: &str, problem: usize) -> bool {
        self.problem_of(path).is_some_and(|owner| owner != problem)
    }

    /// Every source that is not the student's own test, and every project.
    pub fn all(&self) -> impl Iterator<Item = Candidate> {
        let units = (0..self.sources).filter(|at| !self.starts.tests.contains(at));
        units.map(Candidate::SourceFile).chain((0..self.projects.len()).map(Candidate::Project))
    }

    pub fn starts_by_itself(&self, candidate: Candidate) -> bool {
        match candidate {
            Candidate::SourceFile(at) => self.starts.candidates.contains(&at),
            Candidate::Project(_) => true,
        }
    }

    /// The candidates that no other candidate uses, or all of them if each one is used.
    fn unused_among(&self, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
        let references = candidates.iter().flat_map(|&candidate| match candidate {
            Candidate::SourceFile(at) => &self.unit(at).references[..],
            Candidate::Project(_) => &[],
        });
        let used = BTreeSet::from_iter(references.map(|reference| Candidate::SourceFile(reference.to)));
        narrow(&mut candidates, |candidate| !used.contains(candidate));
        candidates
    }

    /// A file that is named after the problem belongs to it, even if it does not parse or has no `main`.
    /// Files with no problem's name compete with it only if there is one problem.
    pub fn for_problem(&self, problem: usize) -> Vec<Candidate> {
        let wanted = &self.finder.problems[problem];
        let is_only_problem = self.finder.problems.len() == 1;
        let owned_by = |owner: Option<usize>| {
            Vec::from_iter(self.all().filter(|&candidate| self.problem_of(self.name(candidate)) == owner))
        };
        let (mut named, mut unnamed) = (owned_by(Some(problem)), owned_by(None));
        // A problem may itself be called `test1`.
        let own_tests = self.starts.tests.iter().map(|&at| Candidate::SourceFile(at));
        named.extend(own_tests.filter(|&candidate| self.has_exactly_the_name(candidate, wanted)));
        let is_allowed = |candidate: &Candidate| self.is_allowed(*candidate, wanted);
        if named.iter().chain(unnamed.iter().filter(|_| is_only_problem)).any(is_allowed) {
            named.retain(is_allowed);
            unnamed.retain(is_allowed);
        }
        let defining = |candidates: &[Candidate]| {
            Vec::from_iter(
                candidates.iter().copied().filter(|&candidate| self.defines_function(candidate, wanted)),
            )
        };
        // The file with the problem's name may be only the starter's stub.
        let with_function = [defining(&named), defining(&unnamed)].concat();
        if !with_function.is_empty() {
            return with_function;
        }
        let is_entry = |candidate: &Candidate| {
            let has_main = matches!(*candidate, Candidate::SourceFile(at) if self.unit(at).outline.starts);
            self.starts_by_itself(*candidate) || has_main && self.has_exactly_the_name(*candidate, wanted)
        };
        let unnamed_entries = Vec::from_iter(unnamed.iter().copied().filter(is_entry));
        let users =
            unnamed_entries.iter().copied().filter(|&candidate| self.uses_only_files_of(candidate, problem));
        let mut found = Vec::from_iter(named.iter().copied().filter(is_entry).chain(users));
        if found.is_empty() {
            found = self.unused_among(named);
            found.extend(unnamed_entries.into_iter().filter(|_| is_only_problem));
        } else if is_only_problem && found.iter().all(|&candidate| self.is_starter_code(candidate)) {
            // The student may have left the starter file as it was, and done the work under another name.
            found.extend(unnamed_entries);
        }
        // A problem with unit tests or a driver needs no `main`, and otherwise the compiler says what is
        // missing.
        if is_only_problem && (found.is_empty() || wanted.calls_the_program) {
            let libraries = unnamed.into_iter().filter(|candidate| !is_entry(candidate));
            let has_named = found.iter().any(|&candidate| self.problem_of(self.name(candidate)).is_some());
            found.extend(self.unused_among(libraries.filter(|_| !has_named).collect()));
        }
        // One file may hold the functions of several problems.
        if found.is_empty() { defining(&Vec::from_iter(self.all())) } else { found }
    }

    /// The units that the candidate uses, directly or not, and its own unit.
    fn reach(&self, candidate: Candidate) -> impl Iterator<Item = &SourceFile> {
        let start = if let Candidate::SourceFile(at) = candidate { vec![at] } else { Vec::new() };
        self.graph.reach(&start, &BTreeSet::new()).into_iter().map(|at| self.unit(at))
    }

    fn uses_only_files_of(&self, candidate: Candidate, problem: usize) -> bool {
        let owners =
            BTreeSet::from_iter(self.reach(candidate).filter_map(|unit| self.problem_of(&unit.name)));
        owners.into_iter().eq([problem])
    }

    pub fn is_allowed(&self, candidate: Candidate, wanted: &WantedProblem) -> bool {
        let language = match candidate {
            Candidate::SourceFile(at) => &self.unit(at).language,
            Candidate::Project(at) => &self.projects[at].1,
        };
        let language = self.finder.catalog.allowed_variant(language, &wanted.languages);
        wanted.languages.is_empty() || wanted.languages.iter().any(|id| language.answers_to(id))
    }

    fn defines_function(&self, candidate: Candidate, wanted: &WantedProblem) -> bool {
        let (Candidate::SourceFile(at), Some(signature)) = (candidate, &wanted.function) else {
            return false;
        };
        let SourceFile { language, text, .. } = self.unit(at);
        Dialect::of(language)
            .is_some_and(|dialect| driver::defines(signature, dialect, &String::from_utf8_lossy(text)))
    }

    /// The candidates that match the file name which the teacher has chosen.
    pub fn called(&self, file: &str) -> Vec<Candidate> {
        let is_chosen = |name: &str| Path::new(name).ends_with(file);
        let holds_chosen = |at: &usize| {
            let folder = folder_of(&self.projects[*at].0);
            self.graph.files.keys().any(|name| is_chosen(name) && name.starts_with(folder))
        };
        let units = (0..self.sources)
            .filter(|&at| {
                is_chosen(&self.unit(at).name) || is_chosen(&self.unit(at).name.replace(".py", ".ipynb"))
            })
            .map(Candidate::SourceFile);
        units.chain((0..self.projects.len()).filter(holds_chosen).map(Candidate::Project)).collect()
    }

    /// Sorts the candidates with the likeliest first, and keeps only one of several copies of a program.
    pub fn ranked(&self, candidates: Vec<Candidate>, problem: usize) -> Vec<(Likelihood, Candidate)> {
        let mut ranked = Vec::from_iter(
            candidates.into_iter().map(|candidate| (self.likelihood(candidate, problem), candidate)),
        );
        ranked.sort_by(|one, other| other.0.cmp(&one.0));
        let mut seen = HashSet::new();
        ranked.retain(|&(_, candidate)| seen.insert(self.content(candidate)));
        ranked
    }

    fn likelihood(&self, candidate: Candidate, problem: usize) -> Likelihood {
        let (name, wanted) = (self.name(candidate), &self.finder.problems[problem]);
        let is_project = matches!(candidate, Candidate::Project(_));
        let may_read =
            |unit: &SourceFile| Grammar::of(&unit.language).is_none() || unit.outline.may_read_input();
        Likelihood {
            may_read_input: is_project || wanted.calls_the_program || self.reach(candidate).any(may_read),
            has_exactly_the_name: self.has_exactly_the_name(candidate, wanted),
            is_named_after_problem: self.problem_of(name) == Some(problem),
            // Where the problem calls the program, a `main` is only its author's way to try it out.
            is_main: is_project || is_called_main(name) != wanted.calls_the_program,
            is_in_makefile: self.is_in_makefile(name),
            is_own_work: !self.is_starter_code(candidate),
        }
    }

    fn has_exactly_the_name(&self, candidate: Candidate, wanted: &WantedProblem) -> bool {
        let stem = squashed(&stem_of(self.name(candidate)));
        wanted.names.iter().any(|name| squashed(name) == stem)
    }

    pub fn is_starter_code(&self, candidate: Candidate) -> bool {
        let starter_code = &self.finder.starter_code;
        !starter_code.is_empty()
            && Digest::of_file(&self.graph.files[self.name(candidate)])
                .is_ok_and(|digest| starter_code.contains(&digest))
    }

    /// Digests of the candidate's files, which are equal for two copies of a program.
    fn content(&self, candidate: Candidate) -> BTreeSet<Digest> {
        let name = self.name(candidate);
        match candidate {
            Candidate::Project(_) => [Digest::of(&name)].into(),
            Candidate::SourceFile(_) => {
                self.reach(candidate).map(|unit| Digest::of(&(unit.name == name, &unit.text))).collect()
            }
        }
    }

    fn is_in_makefile(&self, name: &str) -> bool {
        let makefile = nearest(self.graph.files, name, &MAKEFILES);
        let text =
            makefile.and_then(|makefile| config::peek(&self.graph.files[makefile]).ok()).unwrap_or_default();
        let mut words = text
            .lines()
            .flat_map(|line| line.split('#').next().unwrap_or_default().split([' ', '\t', ':', '=']));
        words.any(|word| word.contains('.') && stem_of(word) == stem_of(name))
    }
}
