//! Makes each problem's candidates into programs, and says what is left in doubt.

use super::assemble::{self, FoundProgram};
use super::candidates::{Candidate, Candidates};
use super::flag::FileFlag;
use super::graph::{FileReference, SourceFile};
use super::members::{MemberFinder, Members};
use super::{FileStatus, Rivals, Selection};
use crate::error::Result;
use crate::program::source::names::{file_of, folder_of, loosely};
use std::collections::{BTreeMap, BTreeSet};

/// Every program on a shortlist is judged, so a shortlist is cut to this length.
const MAX_TRIED: usize = 8;

/// The programs that could be meant for one problem, the likeliest first.
#[derive(Default)]
struct Shortlist {
    entries: Vec<Entry>,
    /// The first two entries are equally likely.
    is_tie: bool,
}

enum Entry {
    /// A program's files. The error names two clashing files that only a person can choose between.
    Files(Result<Members, FileFlag>),
    Project(usize),
}

/// `drivers` has, for each problem, its own files that call the program. `chosen` has the teacher's
/// choice of a file, by the problem's name.
pub fn choose(
    candidates: &Candidates,
    drivers: &[Vec<SourceFile>],
    chosen: &BTreeMap<String, String>,
    selection: &mut Selection,
) -> Result<()> {
    let (problems, mut claimed) = (candidates.finder.problems, BTreeSet::new());
    for (at, problem) in problems.iter().enumerate() {
        let (chooser, name) = (Chooser::new(candidates, at), &problem.names[0]);
        let shortlist = match problem.names.iter().find_map(|name| chosen.get(name)) {
            Some(file) if candidates.called(file).is_empty() => {
                selection.doubt(FileFlag::ChoiceIsMissing { file: file.clone() });
                continue;
            }
            Some(file) => chooser.starting_at(candidates.called(file)),
            None => chooser
                .used_by(&drivers[at])
                .unwrap_or_else(|| chooser.starting_at(candidates.for_problem(at))),
        };
        let mut programs = Vec::new();
        for (rank, entry) in shortlist.entries.iter().enumerate().take(MAX_TRIED) {
            match entry {
                Entry::Files(Ok(members)) => {
                    selection.flags.extend(members.flags.iter().filter(|_| rank == 0).cloned());
                    claimed.extend(members.needed.iter().map(|&unit| Candidate::SourceFile(unit)));
                    programs.push(assemble::assemble(candidates.graph, members)?);
                }
                Entry::Files(Err(flag)) if rank == 0 => {
                    selection.doubt(flag.clone());
                    break;
                }
                Entry::Files(Err(_)) => {}
                Entry::Project(project) => {
                    let (manifest, language) = &candidates.projects[*project];
                    claimed.insert(Candidate::Project(*project));
                    programs.push(assemble::project(
                        candidates.graph.files,
                        manifest,
                        language.clone(),
                        candidates.finder.user_files,
                    )?);
                }
            }
        }
        if shortlist.entries.len() > MAX_TRIED && shortlist.is_tie {
            let files = programs.iter().map(FoundProgram::title).collect();
            selection.doubt(FileFlag::TooManyCandidates { problem: name.clone(), limit: MAX_TRIED, files });
        } else if !programs.is_empty() {
            chooser.record(programs, shortlist.is_tie, selection);
        }
    }
    if problems.len() > 1 {
        let lacks_program = selection.programs.len() < problems.len();
        for candidate in candidates
            .all()
            .filter(|candidate| !claimed.contains(candidate) && !candidates.is_starter_code(*candidate))
        {
            let name = candidates.name(candidate);
            let flag = FileFlag::NamedAfterNoProblem { file: name.into() };
            match candidates.problem_of(name) {
                None if file_of(name) == "module-info.java" => {}
                None if lacks_program => selection.doubt(flag),
                None if candidates.starts_by_itself(candidate) => selection.flags.push(flag),
                _ => {}
            }
        }
        if lacks_program {
            doubt_misplaced(candidates, selection);
        }
    }
    Ok(())
}

/// A folder that is named after one problem may hold a whole lab. An unjudged file there could be a missing
/// program.
fn doubt_misplaced(candidates: &Candidates, selection: &mut Selection) {
    let names = Vec::from_iter(candidates.all().map(|candidate| candidates.name(candidate)));
    let is_misplaced = |name: &&&str| {
        let by_folder = candidates.problem_of(folder_of(name));
        by_folder.is_some() && candidates.problem_of(name) != by_folder
    };
    let mixed_folders = BTreeSet::from_iter(names.iter().filter(is_misplaced).map(|name| folder_of(name)));
    for name in names.iter().filter(|name| mixed_folders.contains(folder_of(name))) {
        if candidates.problem_of(file_of(name)).is_none()
            && selection.statuses.get(*name) == Some(&FileStatus::Unused)
        {
            selection.doubt(FileFlag::AmongOtherPrograms { file: name.to_string() });
        }
    }
}

struct Chooser<'a> {
    candidates: &'a Candidates<'a>,
    problem: usize,
    members: MemberFinder<'a>,
}

impl<'a> Chooser<'a> {
    fn new(candidates: &'a Candidates<'a>, problem: usize) -> Self {
        let Candidates { graph, sources, starts, finder, .. } = candidates;
        let foreign =
            graph.files.keys().filter(|name| candidates.is_foreign(name, problem)).cloned().collect();
        let is_called = finder.problems[problem].calls_the_program;
        let members = MemberFinder { graph, sources: *sources, starts, foreign, is_called };
        Chooser { candidates, problem, members }
    }

    fn starting_at(&self, candidates: Vec<Candidate>) -> Shortlist {
        let ranked = self.candidates.ranked(candidates, self.problem);
        let entry = |candidate: &Candidate| match *candidate {
            Candidate::SourceFile(start) => Entry::Files(self.members.starting_at(start)),
            Candidate::Project(at) => Entry::Project(at),
        };
        Shortlist {
            is_tie: matches!(&ranked[..], [first, second, ..] if first.0 == second.0),
            entries: ranked.iter().map(|(_, candidate)| entry(candidate)).collect(),
        }
    }

    /// The files that the problem's own main program, or its unit tests, refer to.
    fn used_by(&self, drivers: &[SourceFile]) -> Option<Shortlist> {
        let Candidates { graph, starts, finder, .. } = self.candidates;
        let wanted = &finder.problems[self.problem];
        let is_usable = |reference: &FileReference| {
            let unit = &graph.units[reference.to];
            let is_replaced = wanted
                .added_files
                .iter()
                .chain(&wanted.test_files)
                .any(|(name, _)| file_of(name) == file_of(&unit.name));
            !is_replaced
                && self.members.may_follow(reference)
                && (reference.is_import || !starts.tests.contains(&reference.to))
        };
        let mut references =
            Vec::from_iter(drivers.iter().flat_map(|driver| graph.references_of(driver)).filter(is_usable));
        if let Some(file) = &wanted.module_file {
            references.insert(0, graph.reference_to(file)?);
        }
        let first = references.first()?.to;
        let mut shortlist = Shortlist {
            entries: vec![Entry::Files(self.members.called_through(&references))],
            is_tie: false,
        };
        // `calc.py` in another folder, or `calc (1).py`, may be the one that is meant.
        let depth = |unit: &SourceFile| unit.name.matches('/').count();
        let found = &graph.units[first];
        let used = graph.reach(&[first], &BTreeSet::new());
        for (at, namesake) in graph.units.iter().enumerate().filter(|_| references[0].is_import) {
            // So may a module that neither uses the found file nor is used by it, such as finished work
            // beside the starter code's stub.
            let stands_apart = || {
                wanted.module_file.is_some()
                    && namesake.language.id == found.language.id
                    && !starts.tests.contains(&at)
                    && !used.contains(&at)
                    && !namesake.name.ends_with("__init__.py")
                    && !graph.reach(&[at], &BTreeSet::new()).contains(&first)
            };
            let is_namesake = loosely(file_of(&namesake.name)) == loosely(file_of(&found.name));
            if (is_namesake || stands_apart())
                && namesake.text != found.text
                && !self.members.foreign.contains(&namesake.name)
            {
                shortlist.is_tie |=
                    depth(namesake) == depth(found) && file_of(&namesake.name) == file_of(&found.name);
                let reference = FileReference::as_file_beside(at, &namesake.name, file_of(&found.name));
                shortlist.entries.push(Entry::Files(self.members.called_through(&[reference])));
            }
        }
        Some(shortlist)
    }

    fn record(&self, mut programs: Vec<FoundProgram>, is_tie: bool, selection: &mut Selection) {
        let Candidates { finder, .. } = self.candidates;
        let wanted = &finder.problems[self.problem];
        for program in &mut programs {
            program.source.language =
                finder.catalog.allowed_variant(&program.source.language, &wanted.languages);
        }
        let likeliest = programs.remove(0);
        if likeliest.files.iter().all(|file| self.candidates.problem_of(file).is_none()) {
            let is_named = |name: &&String| self.candidates.problem_of(name) == Some(self.problem);
            let unrun =
                self.candidates.all().filter(|&candidate| !self.candidates.is_allowed(candidate, wanted));
            let forbidden = Vec::from_iter(unrun.map(|candidate| self.candidates.name(candidate).to_owned()));
            let foreign_code =
                selection.statuses.iter().filter(|(_, status)| **status == FileStatus::CannotRun);
            let passed_over =
                Vec::from_iter(forbidden.iter().chain(foreign_code.map(|(name, _)| name)).filter(is_named));
            if !passed_over.is_empty() {
                let others = passed_over.into_iter().cloned().collect();
                selection.flags.push(FileFlag::JudgedInPlaceOf {
                    judged: likeliest.title(),
                    problem: wanted.names[0].clone(),
                    others,
                });
            }
        }
        for file in &likeliest.data_files {
            if let Some(status @ (FileStatus::NotProgram | FileStatus::CannotRun)) =
                selection.statuses.get_mut(file)
            {
                *status = FileStatus::Data;
            }
        }
        selection
            .flags
            .extend(likeliest.too_large.iter().map(|file| FileFlag::TooLarge { file: file.clone() }));
        let judged = FileStatus::Judged(wanted.names[0].clone());
        selection.statuses.extend(likeliest.files.iter().map(|file| (file.clone(), judged.clone())));
        selection.programs.insert(self.problem, likeliest);
        if !programs.is_empty() {
            selection.rivals.insert(self.problem, Rivals { programs, is_tie });
        }
    }
}
