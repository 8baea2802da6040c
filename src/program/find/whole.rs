//! A hand-in that is taken whole, because a teacher's commands or grader say what to do with its files. The
//! questions are which of its folders those commands start in, and which file stands in for a missing one.

use super::flag::FileFlag;
use super::{FileStatus, Finder, FoundProgram, Rivals, Selection, WantedProblem};
use crate::error::Result;
use crate::files::listing::ListedFile;
use crate::program::language::extension;
use crate::program::source::files::{ensure_within_limits, read};
use crate::program::source::names::{
    common_folder, file_of, folder_of, problem_named_in, without_copy_suffix,
};
use crate::program::source::{Layout, Source};
use crate::text::encoding::decode_as;
use encoding_rs::Encoding;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The row of `languages.toml` for such a hand-in.
pub const WHOLE_HAND_IN: &str = "files";
const MAX_RIVALS: usize = 5;

/// The paths that a teacher's commands expect in a hand-in. A folder has a trailing `/`.
#[derive(Debug, Clone, Default)]
pub struct ExpectedPaths(pub BTreeSet<String>);

impl ExpectedPaths {
    fn fit(&self, path: &str) -> bool {
        let top = path.find('/').map(|end| &path[..=end]);
        self.0.contains(path)
            || self.0.contains(&without_copy_suffix(path))
            || top.is_some_and(|top| {
                self.0.contains(top) || top.ends_with(".zip/") && self.0.contains(&top[..top.len() - 1])
            })
    }

    /// The only expected file with this file's extension. It serves a lone file whose own name says nothing, such
    /// as `reference.py` or one that is named after its author.
    pub fn name_for(&self, file: &str) -> Option<&String> {
        let only_like = |file: &str| {
            let is_alike = |path: &&String| {
                extension(path)
                    .zip(extension(file))
                    .is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
            };
            let mut alike = self.0.iter().filter(is_alike);
            alike.next().filter(|_| alike.next().is_none())
        };
        // Notepad adds `.txt`.
        file.strip_suffix(".txt").and_then(only_like).or_else(|| only_like(file))
    }
}

pub struct WholeHandIn<'a> {
    pub finder: &'a Finder<'a>,
    pub files: &'a [ListedFile],
    /// Hidden files and the like, which no other kind of problem is given.
    pub clutter: &'a [ListedFile],
}

impl WholeHandIn<'_> {
    /// Adds the program for one problem to the selection. `chosen` is a file that the teacher has named.
    pub fn select(
        &self,
        at: usize,
        wanted: &WantedProblem,
        chosen: Option<&String>,
        selection: &mut Selection,
    ) {
        let Some(expected) = &wanted.whole else { return };
        let mut tops = self.fitting_folders(expected, &wanted.names, chosen);
        let (mut stand_ins, mut is_tie) = (Vec::new(), true);
        if !wanted.has_grader {
            let is_own = |path: &str| self.finder.problem_of(path) == Some(at);
            let is_only_problem = self.finder.problems.len() == 1;
            tops.retain(|top| chosen.is_some() || is_own(top) || self.finder.problem_of(top).is_none());
            stand_ins = self.stand_ins(at, expected, chosen);
            let unnamed = Vec::from_iter(
                stand_ins.extract_if(.., |file| !is_only_problem && chosen.is_none() && !is_own(&file.name)),
            );
            // With several problems, a file that has this one's name outranks one that could serve them all.
            if !tops.is_empty() && (is_only_problem || chosen.is_some() || tops.iter().any(|top| is_own(top)))
            {
                stand_ins.clear();
            } else if tops.is_empty() && stand_ins.is_empty() && !unnamed.is_empty() {
                let flag = |file: &ListedFile| FileFlag::NamedAfterNoProblem { file: file.name.clone() };
                return unnamed.into_iter().for_each(|file| selection.doubt(flag(file)));
            }
            let likelihood = |file: &ListedFile| Reverse((is_own(&file.name), !file.name.ends_with(".txt")));
            stand_ins.sort_by_key(|file| likelihood(file));
            is_tie = !matches!(stand_ins[..], [first, second, ..] if likelihood(first) != likelihood(second));
        }
        if tops.is_empty() && stand_ins.is_empty() {
            // What the commands expect may be in a file that could not be opened.
            if selection.is_unclear || self.files.iter().all(|file| file.place.is_err()) {
                return;
            }
            tops.push(common_folder(self.files.iter().map(|file| file.name.as_str())));
        }
        let starts = match stand_ins.is_empty() {
            true => Vec::from_iter(tops.into_iter().map(|top| (top, None))),
            false => Vec::from_iter(stand_ins.into_iter().map(|file| (folder_of(&file.name), Some(file)))),
        };
        if starts.len() > 1 + MAX_RIVALS && is_tie && starts[0].1.is_some() {
            let files = starts.iter().filter_map(|(_, file)| Some((*file)?.name.clone())).collect();
            let (problem, limit) = (wanted.names[0].clone(), 1 + MAX_RIVALS);
            return selection.doubt(FileFlag::TooManyCandidates { problem, limit, files });
        }
        let found = starts.into_iter().take(1 + MAX_RIVALS);
        let found = found.map(|(top, stand_in)| self.program(top, stand_in, wanted, expected));
        let mut programs = match found.collect::<Result<Vec<_>>>() {
            Ok(programs) => programs,
            Err(error) => return selection.doubt(FileFlag::Failed(error.message)),
        };
        let first = programs.remove(0);
        for name in &first.files {
            selection.statuses.insert(name.clone(), FileStatus::Judged(wanted.names[0].clone()));
        }
        selection.programs.insert(at, first);
        if !programs.is_empty() {
            selection.rivals.insert(at, Rivals { programs, is_tie });
        }
    }

    /// The files that could be an expected one under another name. Those of other problems are left out.
    fn stand_ins(&self, at: usize, expected: &ExpectedPaths, chosen: Option<&String>) -> Vec<&ListedFile> {
        let may_be_meant = |name: &str| match chosen {
            Some(chosen) => Path::new(name).ends_with(chosen),
            None => self.finder.problem_of(name).is_none_or(|owner| owner == at),
        };
        let readable = self.files.iter().filter(|file| file.place.is_ok() && file.size > 0);
        readable.filter(|file| expected.name_for(&file.name).is_some() && may_be_meant(&file.name)).collect()
    }

    /// The highest folders that hold something expected. Of several, those named after the problem win.
    fn fitting_folders(
        &self,
        expected: &ExpectedPaths,
        names: &[String],
        chosen: Option<&String>,
    ) -> Vec<&str> {
        let mut tops = BTreeSet::new();
        let files = self.files.iter().chain(self.clutter).map(|file| file.name.as_str());
        for name in files.filter(|name| chosen.is_none_or(|chosen| Path::new(name).ends_with(chosen))) {
            let starts = std::iter::once(0).chain(name.match_indices('/').map(|(at, _)| at + 1));
            tops.extend(starts.filter(|&start| expected.fit(&name[start..])).map(|start| &name[..start]));
        }
        tops.retain(|top| self.files.iter().any(|file| file.name.starts_with(top)));
        let rank = |top: &str| (top.matches('/').count(), problem_named_in(top, &[names]).is_none());
        let best = tops.iter().map(|top| rank(top)).min();
        tops.into_iter().filter(|top| Some(rank(top)) == best).collect()
    }

    fn program(
        &self,
        top: &str,
        stand_in: Option<&ListedFile>,
        wanted: &WantedProblem,
        expected: &ExpectedPaths,
    ) -> Result<FoundProgram> {
        let (mut files, mut layout, mut names) = (BTreeMap::new(), Layout::default(), Vec::new());
        let mut places = BTreeSet::new();
        let all =
            self.files.iter().map(|file| (file, false)).chain(self.clutter.iter().map(|file| (file, true)));
        let new_name = stand_in.and_then(|file| expected.name_for(&file.name));
        for (file, is_clutter) in all {
            let Some((own, place)) = file.unopened_beneath(top) else { continue };
            let own = match new_name {
                Some(name) if stand_in.is_some_and(|own| own.name == file.name) => name,
                // The other files of its kind are rivals, or answers to other problems.
                Some(name) if expected.name_for(own) == Some(name) => continue,
                _ => own,
            };
            names.extend((!is_clutter).then(|| file.name.clone()));
            // One zip stands for all the files in it.
            if !places.insert((own, place)) {
                continue;
            }
            // A course system adds a suffix to the name of a file that is handed in again.
            let original = without_copy_suffix(own);
            let is_renamed = expected.0.contains(&original)
                && !expected.0.contains(own)
                && !files.contains_key(&original)
                && !self.files.iter().any(|other| other.name.strip_prefix(top) == Some(&original));
            let (name, mut bytes) = (if is_renamed { original } else { own.to_owned() }, read(place)?);
            if !wanted.has_grader && expected.0.contains(&name) && Encoding::for_bom(&bytes).is_some() {
                bytes = decode_as(None, &bytes).as_bytes().into();
            }
            if is_clutter || bytes.contains(&0) {
                layout.support.insert(name.clone());
            }
            files.insert(name, bytes);
            ensure_within_limits(Path::new(&file.name), &files)?;
        }
        let title = match &names[..] {
            _ if let Some(file) = stand_in => &file.name,
            [only] => only,
            _ if top.is_empty() => ".",
            _ => top.trim_end_matches('/'),
        };
        let source = Source::new(Path::new(title), self.finder.catalog.by_id(WHOLE_HAND_IN)?, files);
        Ok(FoundProgram::new(Source { layout, ..source }, names))
    }
}

impl WantedProblem {
    /// A lone file that is named after its author, under the name that the problem's commands expect.
    pub fn renamed_for_commands(&self, file: &ListedFile) -> Option<ListedFile> {
        let name = self.whole.as_ref()?.name_for(file_of(&file.name))?;
        Some(file.renamed(name.clone()))
    }
}
