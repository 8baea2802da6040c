//! A hand-in that is taken whole, because a teacher's commands or grader say what to do with its files. The only
//! question is which of its folders those commands start in.

use super::flag::FileFlag;
use super::{FileStatus, FoundProgram, Rivals, Selection, WantedProblem};
use crate::error::Result;
use crate::files::listing::ListedFile;
use crate::program::language::{Catalog, extension};
use crate::program::source::files::{ensure_within_limits, read};
use crate::program::source::names::{common_folder, file_of, problem_named_in, without_copy_suffix};
use crate::program::source::{Layout, Source};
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
        let mut alike =
            self.0.iter().filter(|path| extension(path).is_some() && extension(path) == extension(file));
        alike.next().filter(|_| alike.next().is_none())
    }
}

pub struct WholeHandIn<'a> {
    pub catalog: &'a Catalog,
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
        if tops.is_empty() {
            // What the commands expect may be in a file that could not be opened.
            if selection.is_unclear || self.files.iter().all(|file| file.place.is_err()) {
                return;
            }
            tops.push(common_folder(self.files.iter().map(|file| file.name.as_str())));
        }
        let found = tops.iter().take(1 + MAX_RIVALS).map(|top| self.program(top, expected));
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
            selection.rivals.insert(at, Rivals { programs, is_tie: true });
        }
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

    fn program(&self, top: &str, expected: &ExpectedPaths) -> Result<FoundProgram> {
        let (mut files, mut layout, mut names) = (BTreeMap::new(), Layout::default(), Vec::new());
        let mut places = BTreeSet::new();
        let all =
            self.files.iter().map(|file| (file, false)).chain(self.clutter.iter().map(|file| (file, true)));
        for (file, is_clutter) in all {
            let Some((own, place)) = file.unopened_beneath(top) else { continue };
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
            let (name, bytes) = (if is_renamed { original } else { own.to_owned() }, read(place)?);
            if is_clutter || bytes.contains(&0) {
                layout.support.insert(name.clone());
            }
            files.insert(name, bytes);
            ensure_within_limits(Path::new(&file.name), &files)?;
        }
        let title = match &names[..] {
            [only] => only,
            _ if top.is_empty() => ".",
            _ => top.trim_end_matches('/'),
        };
        let source = Source::new(Path::new(title), self.catalog.by_id(WHOLE_HAND_IN)?, files);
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
