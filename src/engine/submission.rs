//! Reads the submissions that the user named: a file with what it imports, or a folder or a zip.

use super::Job;
use crate::error::{Context, Error, Result};
use crate::files::listing::Unpacker;
use crate::files::zip::is_zip_file;
use crate::judge::Judge;
use crate::problem::Problem;
use crate::problem::sites::page::as_typed;
use crate::program::find::{FileFlag, FileStatus, Finder, FoundProgram, NeighbourSearch};
use crate::program::{Language, Source, SourceSpec};
use crate::text::listing;
use crate::text::messages::{Message, message};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Job {
    /// Reads each submission, hides its files from every run, and sends notes on how the files were chosen.
    pub fn load_submissions(
        &self,
        problem: &Problem,
        paths: &[PathBuf],
        language: Option<&str>,
    ) -> Result<Vec<Source>> {
        let judge = &*self.judge;
        for path in paths {
            self.user_files.hide(path);
        }
        let language = language.map(|id| judge.catalog.by_id(id)).transpose()?;
        let all = Vec::from_iter(paths.iter().filter_map(|path| path.canonicalize().ok()));
        let load = |path: &PathBuf| {
            let own = path.canonicalize().or_unreadable(path)?;
            let private = private_paths(problem, &own).into_iter().chain(all.iter().cloned());
            let private: HashSet<PathBuf> = private.filter(|other| !own.starts_with(other)).collect();
            let is_private = |file: &Path| {
                file.canonicalize().is_ok_and(|real| real.ancestors().any(|above| private.contains(above)))
            };
            let is_taken_whole =
                language.as_ref().is_some_and(|language| language.source_extensions().next().is_none());
            let is_zip = is_zip_file(path)
                && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
            let reader =
                SubmissionReader { judge, problem, language: language.clone(), is_private: &is_private };
            if (path.is_dir() || is_zip) && !is_taken_whole || problem.spec.takes_whole_hand_in() {
                reader.folder(path)
            } else {
                reader.file(path)
            }
        };
        let loaded = Error::gather(paths.iter().map(load).collect())?;
        for note in loaded.iter().flat_map(|(_, notes)| notes) {
            self.note(note.clone());
        }
        let mut sources = Vec::from_iter(loaded.into_iter().map(|(source, _)| source));
        if problem.authoring.policies.sources_are_from_a_page {
            for bytes in sources.iter_mut().flat_map(|source| source.files.values_mut()) {
                if let Ok(text) = std::str::from_utf8(bytes) {
                    *bytes = as_typed(text).into_bytes().into();
                }
            }
        }
        Ok(sources)
    }

    /// Loads and hides a program that the user supplies in place of one of the problem's, such as a
    /// reference.
    pub fn load_helper(&self, path: &Path) -> Result<SourceSpec> {
        let spec = SourceSpec::trusted(path);
        self.user_files.hide(path);
        self.judge.load(&spec).map(|_| spec)
    }
}

/// The problem's paths that must not become part of a submission. That is usually the whole folder, but if a
/// learner works inside that folder, it is only the problem's own files.
fn private_paths(problem: &Problem, submission: &Path) -> Vec<PathBuf> {
    let folder = problem.metadata.folder.canonicalize().ok();
    let is_inside = folder.as_ref().is_some_and(|folder| submission.starts_with(folder));
    let tests = problem.spec.tests.iter().flat_map(|test| {
        [&test.origin.input, &test.origin.answer]
            .into_iter()
            .chain(test.origin.files.iter().map(|(_, path)| path))
    });
    let own = tests
        .filter(|path| is_inside || path.is_symlink())
        .chain(problem.programs().map(|spec| &spec.path))
        .chain(&problem.metadata.archive)
        .chain(&problem.metadata.borrowed_folder);
    own.filter_map(|path| path.canonicalize().ok()).chain(folder.filter(|_| !is_inside)).collect()
}

struct SubmissionReader<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    language: Option<Arc<Language>>,
    is_private: &'a dyn Fn(&Path) -> bool,
}

impl SubmissionReader<'_> {
    fn file(&self, path: &Path) -> Result<(Source, Vec<Message>)> {
        let of_header =
            || self.problem.wanted(&[]).language_of_header(&path.to_string_lossy(), &self.judge.catalog);
        let language = self.language.clone().or_else(of_header).map(|language| language.id.clone());
        let mut lone =
            self.judge.load(&SourceSpec { path: path.into(), language, ..SourceSpec::default() })?;
        if self.language.is_none() {
            lone.language = self.judge.catalog.allowed_variant(&lone.language, &self.problem.spec.languages);
        }
        // A library folder that the sandbox cannot show whole is searched here for the files that are
        // imported.
        let unshown = lone
            .language
            .search_path()
            .map(|(_, folder)| folder)
            .filter(|folder| !self.judge.sandbox.may_show(folder));
        let search = NeighbourSearch {
            search_path: unshown.collect(),
            is_off_limits: self.is_private,
            user_files: &self.judge.user_files,
        };
        let source = lone.with_neighbours(&search)?.source;
        let others = source
            .files
            .keys()
            .filter(|name| source.layout.start.as_ref().is_some_and(|start| start != *name));
        let others = Vec::from_iter(others);
        let note =
            (!others.is_empty()).then(|| message!("note-judged-with", path = path, files = listing(others)));
        Ok((source, Vec::from_iter(note)))
    }

    fn folder(&self, path: &Path) -> Result<(Source, Vec<Message>)> {
        let (cache, catalog) = (&self.judge.cache, &self.judge.catalog);
        let (work, _unpacked) = cache.with_room(|| {
            let mut unpacker = Unpacker::new(cache.draft()?, &self.judge.user_files);
            Ok((unpacker.list_work(path, self.is_private)?, unpacker))
        })?;
        let problems = &[self.problem.wanted(&[])];
        let finder = Finder {
            catalog,
            user_files: &self.judge.user_files,
            problems,
            other_problems: &[],
            language: self.language.clone(),
            starter_code: HashSet::new(),
        };
        let mut selection = finder.select(&work.files, &work.clutter, &BTreeMap::new());
        let mut titles = Vec::from_iter(selection.shortlist(0).map(FoundProgram::title));
        if selection.is_tie(0) {
            titles.sort();
            selection.programs.clear();
            selection.doubt(FileFlag::Tie { files: titles });
        } else if let [likeliest, _, ..] = &titles[..] {
            selection
                .flags
                .push(FileFlag::HasRivals { judged: likeliest.clone(), others: titles[1..].into() });
        }
        let Some(found) = selection.programs.remove(&0) else {
            return Err(match &self.language {
                _ if !selection.flags.is_empty() => {
                    let flags = Message::join(selection.flags.iter().map(FileFlag::message), "; ");
                    Error::input(flags).within(path.display()).help(message!("name-the-program"))
                }
                Some(language) => {
                    Error::input(message!("no-source-in", path = path, language = &language.name))
                        .help(message!("check-language-flag"))
                }
                None => Error::input(message!("no-program-in", path = path)).help(message!("see-doctor")),
            });
        };
        let unused = selection
            .statuses
            .iter()
            .filter(|(_, status)| matches!(status, FileStatus::Unused | FileStatus::OwnTest));
        let files = Vec::from_iter(unused.map(|(name, _)| name.clone()));
        if !files.is_empty() {
            selection.flags.push(FileFlag::NotPartOfProgram { files });
        }
        Ok((
            Source { path: path.into(), ..found.source },
            selection.flags.iter().map(FileFlag::message).collect(),
        ))
    }
}
