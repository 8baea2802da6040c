//! Chooses, among the programs of a hand-in, the one for each problem.

use super::assemble::{self, FoundProgram};
use super::graph::{Graph, SourceFile};
use super::members::{MemberFinder, Members};
use super::starts::{Starts, narrow};
use super::{FileStatus, Finder, Selection, WantedProblem};
use crate::error::Result;
use crate::files::{Digest, config};
use crate::program::driver::{self, Dialect};
use crate::program::language::Language;
use crate::program::source::is_called_main;
use crate::program::source::names::{file_of, folder_of, problem_named_in, stem_of};
use crate::program::source::syntax::Grammar;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

pub struct ProgramChooser<'a> {
    pub finder: &'a Finder<'a>,
    pub graph: &'a Graph<'a>,
    /// How many of the graph's units are sources.
    pub sources: usize,
    pub starts: Starts,
    /// Manifests such as `Cargo.toml`.
    pub projects: Vec<(String, Arc<Language>)>,
}

/// A place where a program could start, by its place among the units or the projects.
#[derive(Clone, Copy, PartialEq)]
enum Candidate {
    SourceFile(usize),
    Project(usize),
}

impl ProgramChooser<'_> {
    pub fn run(&self, chosen: &BTreeMap<String, String>, selection: &mut Selection) -> Result<()> {
        let problems = self.finder.problems;
        let mut all = self.candidates();
        all.retain(|&it| !self.is_for_other_problem(self.name(it)));
        for (at, problem) in problems.iter().enumerate() {
            let chosen = problem.names.iter().find_map(|name| chosen.get(name));
            let Some(mut found) = self.program_for(at, &all, chosen, selection)? else { continue };
            found.source.language =
                self.finder.catalog.allowed_variant(&found.source.language, &problem.languages);
            let statuses =
                found.files.iter().map(|name| (name.clone(), FileStatus::Judged(problem.names[0].clone())));
            selection.statuses.extend(statuses);
            selection.programs.insert(at, found);
        }
        if problems.len() > 1 && selection.programs.len() < problems.len() {
            for name in all.iter().filter(|&&it| !self.is_starter_code(it)).map(|&it| self.name(it)) {
                if self.problem_of(name).is_none()
                    && !matches!(selection.statuses.get(name), Some(FileStatus::Judged(_)))
                {
                    selection
                        .doubt(format!("{name} is named after none of the problems, so it is not judged"));
                }
            }
        }
        Ok(())
    }

    /// Where nothing starts a program, each source that no other uses may be one: the problem may
    /// add a driver, and otherwise the compiler will say what is missing.
    fn candidates(&self) -> Vec<Candidate> {
        let mut units = self.starts.candidates.clone();
        if units.is_empty() && self.projects.is_empty() {
            units.extend((0..self.sources).filter(|at| !self.starts.tests.contains(at)));
            let users = units.clone();
            narrow(&mut units, |at| {
                users.iter().all(|&user| self.unit(user).references.iter().all(|it| it.to != *at))
            });
        }
        units
            .into_iter()
            .map(Candidate::SourceFile)
            .chain((0..self.projects.len()).map(Candidate::Project))
            .collect()
    }

    fn unit(&self, at: usize) -> &SourceFile {
        &self.graph.units[at]
    }

    fn name(&self, candidate: Candidate) -> &str {
        match candidate {
            Candidate::SourceFile(at) => &self.unit(at).name,
            Candidate::Project(at) => &self.projects[at].0,
        }
    }

    fn problem_of(&self, path: &str) -> Option<usize> {
        problem_named_in(path, &Vec::from_iter(self.finder.problems.iter().map(|it| &it.names[..])))
    }

    /// All the names compete, so that `sum-twice.c` is not taken for `sum`, whichever of the two is judged.
    fn is_for_other_problem(&self, path: &str) -> bool {
        let Finder { problems, other_problems, .. } = self.finder;
        let names = Vec::from_iter(problems.iter().map(|it| &it.names[..]).chain([*other_problems]));
        problem_named_in(path, &names) == Some(problems.len())
    }

    fn is_starter_code(&self, candidate: Candidate) -> bool {
        let digest = || Digest::of_file(&self.graph.files[self.name(candidate)]);
        !self.finder.starter_code.is_empty()
            && digest().is_ok_and(|it| self.finder.starter_code.contains(&it))
    }

    fn program_for(
        &self,
        problem: usize,
        all: &[Candidate],
        chosen: Option<&String>,
        selection: &mut Selection,
    ) -> Result<Option<FoundProgram>> {
        let is_foreign =
            |at: &usize| self.problem_of(&self.unit(*at).name).is_some_and(|other| other != problem);
        let foreign = (0..self.sources).filter(is_foreign).collect();
        let gatherer =
            MemberFinder { graph: self.graph, sources: self.sources, starts: &self.starts, foreign };
        let driven = self.used_by_driver(problem, &gatherer.foreign)?;
        let defining = self.defining_function(problem);
        let candidates = match chosen {
            Some(file) => self.called(file, selection),
            None if !defining.is_empty() => defining,
            None if !driven.is_empty() => return self.finish(gatherer.gather(None, &driven), selection),
            None if self.finder.problems.len() == 1 => all.to_vec(),
            None => {
                all.iter().copied().filter(|&it| self.problem_of(self.name(it)) == Some(problem)).collect()
            }
        };
        match self.choose(problem, candidates, selection) {
            None => Ok(None),
            Some(Candidate::SourceFile(start)) => {
                self.finish(gatherer.gather(Some(start), &[start]), selection)
            }
            Some(Candidate::Project(at)) => {
                let (manifest, language) = &self.projects[at];
                assemble::project(self.graph.files, manifest, language.clone()).map(Some)
            }
        }
    }

    fn finish(
        &self,
        members: Result<Members, String>,
        selection: &mut Selection,
    ) -> Result<Option<FoundProgram>> {
        match members {
            Ok(members) => {
                selection.flags.extend_from_slice(&members.flags);
                assemble::assemble(self.graph, &members).map(Some)
            }
            Err(flag) => {
                selection.doubt(flag);
                Ok(None)
            }
        }
    }

    /// The sources that define the problem's function, whatever they are called.
    fn defining_function(&self, problem: usize) -> Vec<Candidate> {
        let Some(signature) = &self.finder.problems[problem].function else { return Vec::new() };
        let defines = |at: &usize| {
            let SourceFile { language, text, .. } = self.unit(*at);
            Dialect::of(language)
                .is_some_and(|it| driver::defines(signature, it, &String::from_utf8_lossy(text)))
        };
        let mut units = Vec::from_iter((0..self.sources).filter(defines));
        narrow(&mut units, |at| !self.starts.tests.contains(at));
        units.into_iter().map(Candidate::SourceFile).collect()
    }

    /// The units that the problem's own main program, or its unit tests, refer to.
    fn used_by_driver(&self, problem: usize, foreign: &BTreeSet<usize>) -> Result<Vec<usize>> {
        let WantedProblem { added_files, test_files, .. } = &self.finder.problems[problem];
        let (added, mut used) = ([&added_files[..], test_files].concat(), BTreeSet::new());
        for (name, path) in added.iter().filter(|_| self.sources > 1 || !test_files.is_empty()) {
            let Some(language) = self.finder.catalog.by_file_name(name) else { continue };
            let driver = SourceFile::read(name, path, language)?;
            if driver.outline.starts || !test_files.is_empty() {
                used.extend(self.graph.references_of(&driver).iter().map(|it| it.to));
            }
        }
        let is_replaced = |at: &usize| added.iter().any(|(name, _)| name == file_of(&self.unit(*at).name));
        used.retain(|at| {
            *at < self.sources && !foreign.contains(at) && !self.starts.tests.contains(at) && !is_replaced(at)
        });
        Ok(used.into_iter().collect())
    }

    /// What the teacher's choice of a file names. It is flagged if that is nothing.
    fn called(&self, file: &str, selection: &mut Selection) -> Vec<Candidate> {
        let is_it = |name: &str| Path::new(name).ends_with(file);
        let has_it = |at: &usize| {
            self.graph
                .files
                .keys()
                .any(|name| is_it(name) && name.starts_with(folder_of(&self.projects[*at].0)))
        };
        let units = (0..self.sources).filter(|&at| is_it(&self.unit(at).name)).map(Candidate::SourceFile);
        let found =
            Vec::from_iter(units.chain((0..self.projects.len()).filter(has_it).map(Candidate::Project)));
        if found.is_empty() {
            selection.doubt(format!("the assignment chooses {file}, and no such source was handed in"));
        }
        found
    }

    fn choose(
        &self,
        problem: usize,
        mut candidates: Vec<Candidate>,
        selection: &mut Selection,
    ) -> Option<Candidate> {
        // Copies of one program are one program.
        let mut seen = HashSet::new();
        candidates.sort_by_key(|&it| {
            self.problem_of(self.name(it)) != Some(problem) && !is_called_main(self.name(it))
        });
        candidates.retain(|&candidate| seen.insert(self.content(candidate)));
        narrow(&mut candidates, |&it| !self.is_starter_code(it));
        let own = Vec::from_iter(BTreeSet::from_iter(candidates.iter().map(|&it| self.name(it))));
        narrow(&mut candidates, |&it| self.problem_of(self.name(it)) == Some(problem));
        // An editor's untouched template is often called `main`.
        narrow(&mut candidates, |&it| self.may_read_input(it));
        narrow(&mut candidates, |&it| matches!(it, Candidate::Project(_)) || is_called_main(self.name(it)));
        narrow(&mut candidates, |&it| self.is_in_makefile(self.name(it)));
        let (listed, name) = (own.join(", "), &self.finder.problems[problem].names[0]);
        match candidates[..] {
            [] => None,
            [only] => {
                let flag = || format!("of {listed}, {} is judged for {name}", self.name(only));
                selection.flags.extend((own.len() > 1).then(flag));
                Some(only)
            }
            _ => {
                selection
                    .doubt(format!("any of {listed} could be the program for {name}, so none is judged"));
                None
            }
        }
    }

    fn may_read_input(&self, candidate: Candidate) -> bool {
        let Candidate::SourceFile(start) = candidate else { return true };
        let members = self.graph.reach(&[start], &BTreeSet::new());
        Grammar::of(&self.unit(start).language).is_none()
            || members.into_iter().any(|at| self.unit(at).outline.may_read_input())
    }

    /// The same for two copies of a program.
    fn content(&self, candidate: Candidate) -> BTreeSet<Digest> {
        let Candidate::SourceFile(start) = candidate else {
            return [Digest::of(&self.name(candidate))].into();
        };
        let members = self.graph.reach(&[start], &BTreeSet::new());
        let identity = |at: usize| Digest::of(&(at == start, &self.unit(at).text));
        members.into_iter().map(identity).collect()
    }

    fn is_in_makefile(&self, name: &str) -> bool {
        let makefile = assemble::nearest(self.graph.files, name, &assemble::MAKEFILES);
        let text = makefile.and_then(|it| config::read(&self.graph.files[it]).ok()).unwrap_or_default();
        let mut words = text
            .lines()
            .flat_map(|line| line.split('#').next().unwrap_or_default().split([' ', '\t', ':', '=']));
        words.any(|word| word.contains('.') && stem_of(word) == stem_of(name))
    }
}
