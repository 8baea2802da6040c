//! Finds all the files that make up a program, given the file at which it starts.

use super::flag::FileFlag;
use super::graph::{FileReference, Graph, SourceFile};
use super::starts::{Starts, is_generated};
use crate::program::source::names::{distance, folder_of, is_in_test_folder, stem_of};
use crate::program::syntax::Grammar;
use std::collections::BTreeSet;

/// The files of one program, as indices into the graph's units.
#[derive(Default)]
pub struct Members {
    pub start: Option<usize>,
    pub needed: BTreeSet<usize>,
    /// Sources that nothing seems to use, though the linker or the runtime may need them.
    pub optional: BTreeSet<usize>,
    /// What the teacher should know about how these files were chosen.
    pub flags: Vec<FileFlag>,
    /// How the problem's driver or its unit tests reach the program.
    pub callers_references: Vec<FileReference>,
    /// The problem's driver or unit tests call the program. They are laid beside it, so the program's folder
    /// must stay the top one.
    pub is_called: bool,
    /// The files that are named after another problem.
    pub foreign: BTreeSet<String>,
}

pub struct MemberFinder<'a> {
    pub graph: &'a Graph<'a>,
    pub sources: usize,
    pub starts: &'a Starts,
    /// The files that are named after another problem.
    pub foreign: BTreeSet<String>,
    pub is_called: bool,
}

impl MemberFinder<'_> {
    fn unit(&self, at: usize) -> &SourceFile {
        &self.graph.units[at]
    }

    fn is_foreign(&self, at: usize) -> bool {
        self.foreign.contains(&self.unit(at).name)
    }

    /// Another problem's file is taken only if it is imported, or if its Java class is named. It is not
    /// enough that the file happens to define a word that the program uses.
    pub fn may_follow(&self, reference: &FileReference) -> bool {
        let names_a_class = Grammar::of(&self.unit(reference.to).language) == Some(Grammar::Java);
        !self.is_foreign(reference.to) || reference.is_import || names_a_class
    }

    /// The files of the program that starts at the unit `start`. The error names two clashing files that only
    /// a person can choose between.
    pub fn starting_at(&self, start: usize) -> Result<Members, FileFlag> {
        self.gather(Some(start), &[start])
    }

    /// As `starting_at`, for a program that a problem's own files call.
    pub fn called_through(&self, references: &[FileReference]) -> Result<Members, FileFlag> {
        let roots = Vec::from_iter(references.iter().map(|reference| reference.to));
        Ok(Members { callers_references: references.to_vec(), ..self.gather(None, &roots)? })
    }

    fn gather(&self, start: Option<usize>, roots: &[usize]) -> Result<Members, FileFlag> {
        let (mut excluded, mut flags) = (self.starts.tests.clone(), Vec::new());
        excluded.retain(|at| !roots.contains(at));
        let follows = |reference: &FileReference| self.may_follow(reference);
        let needed = loop {
            let needed = self.graph.reach_through(roots, &excluded, follows);
            let Some(pair) = self.clash_among(&needed) else { break needed };
            let [one, other] = pair.map(|at| self.claim(at, start, roots[0], &needed));
            let [winner, loser] = if one > other { pair } else { [pair[1], pair[0]] };
            let [kept, dropped] = [winner, loser].map(|at| self.unit(at));
            let is_copy = kept.text == dropped.text;
            if one == other && !is_copy {
                return Err(FileFlag::Clash { one: dropped.name.clone(), other: kept.name.clone() });
            } else if !is_copy && !self.is_foreign(loser) {
                flags.push(FileFlag::LeftOutForClash {
                    dropped: dropped.name.clone(),
                    kept: kept.name.clone(),
                });
            }
            excluded.insert(loser);
        };
        let others =
            self.starts.candidates.iter().chain(&self.starts.tests).filter(|at| !needed.contains(at));
        let of_others = self.graph.reach(&Vec::from_iter(others.copied()), &BTreeSet::new());
        let is_spare = |at: &usize| {
            let unit = self.unit(*at);
            [&needed, &excluded, &of_others].iter().all(|set| !set.contains(at))
                && !self.is_foreign(*at)
                && unit.language.id == self.unit(roots[0]).language.id
                && !unit.outline.starts
                && !is_in_test_folder(&unit.name)
                && !is_generated(self.graph, unit)
                && !needed.iter().any(|&member| self.unit(member).clashes_with(unit))
        };
        let mut optional =
            self.graph.reach_through(&Vec::from_iter((0..self.sources).filter(is_spare)), &excluded, follows);
        optional.retain(|at| !needed.contains(at) && !self.unit(*at).outline.starts);
        let (is_called, foreign) = (self.is_called, self.foreign.clone());
        Ok(Members { start, needed, optional, flags, callers_references: Vec::new(), is_called, foreign })
    }

    fn clash_among(&self, members: &BTreeSet<usize>) -> Option<[usize; 2]> {
        let sources = || members.range(..self.sources).copied();
        let mut pairs = sources()
            .flat_map(|one| sources().filter(move |other| one < *other).map(move |other| [one, other]));
        pairs.find(|&[one, other]| self.unit(one).clashes_with(self.unit(other)))
    }

    /// Of two files that clash, the one with the greater claim stays.
    fn claim(
        &self,
        at: usize,
        start: Option<usize>,
        root: usize,
        members: &BTreeSet<usize>,
    ) -> impl Ord + use<> {
        let unit = self.unit(at);
        let references = members.iter().flat_map(|&member| &self.unit(member).references);
        let imported =
            Vec::from_iter(references.filter(|reference| reference.is_import).map(|reference| reference.to));
        let stem = stem_of(&unit.name);
        // For example, `add.c` is the namesake of an included `add.h`, and `Stack.java` of the class `Stack`.
        let is_namesake = imported.iter().any(|&header| stem_of(&self.unit(header).name) == stem)
            || unit
                .outline
                .defines
                .iter()
                .any(|definition| definition.signature.ends_with(&format!(".{stem}")));
        let is_beside = start.is_some() && folder_of(&unit.name) == folder_of(&self.unit(root).name);
        let nearness = std::cmp::Reverse(start.map(|_| distance(&self.unit(root).name, &unit.name)));
        (start == Some(at), imported.contains(&at), !self.is_foreign(at), is_beside, is_namesake, nearness)
    }
}
