//! Reads the submissions that the user named: a file with what it imports, or a folder or a zip.

use crate::error::{Context, Error, Result};
use crate::files::listing::Unpacker;
use crate::judge::Judge;
use crate::language::find::{Fate, Finder, Surroundings};
use crate::language::{Language, Source, SourceSpec};
use crate::problem::Problem;
use crate::store::archive;
use crate::text::some_of;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Each comes with what the user should know of the choice of its files. Hides the problem and the
/// submissions from every run.
pub fn submissions(
    judge: &Judge,
    problem: &Problem,
    paths: &[PathBuf],
    language: Option<&str>,
) -> Result<Vec<(Source, Vec<String>)>> {
    super::hide(judge, problem);
    paths.iter().for_each(|path| judge.sandbox.hide(path));
    let language = language.map(|id| judge.catalog.by_id(id)).transpose()?;
    let all = Vec::from_iter(paths.iter().filter_map(|path| path.canonicalize().ok()));
    let load = |path: &PathBuf| {
        let own = path.canonicalize().or_unreadable(path)?;
        let private = private_paths(problem, &own).into_iter().chain(all.iter().cloned());
        let private: HashSet<PathBuf> = private.filter(|other| !own.starts_with(other)).collect();
        let is_private = |file: &Path| {
            file.canonicalize().is_ok_and(|real| real.ancestors().any(|it| private.contains(it)))
        };
        let is_taken_whole = language.as_ref().is_some_and(|it| it.source_extensions().next().is_none());
        let is_zip =
            archive::is_archive(path) && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"));
        let reader = Reader { judge, problem, language: language.clone(), is_private: &is_private };
        if (path.is_dir() || is_zip) && !is_taken_whole { reader.folder(path) } else { reader.file(path) }
    };
    Error::gather(paths.iter().map(load).collect())
}

/// A learner may work in the problem's folder. Then only the problem's own files are kept from them.
fn private_paths(problem: &Problem, submission: &Path) -> Vec<PathBuf> {
    let folder = problem.folder.canonicalize().ok();
    let is_inside = folder.as_ref().is_some_and(|folder| submission.starts_with(folder));
    let tests = problem
        .tests
        .iter()
        .flat_map(|test| [&test.input, &test.answer].into_iter().chain(test.files.iter().map(|it| &it.1)));
    let own = tests
        .filter(|path| is_inside || path.is_symlink())
        .chain(problem.programs().map(|spec| &spec.path))
        .chain(&problem.archive);
    own.filter_map(|path| path.canonicalize().ok()).chain(folder.filter(|_| !is_inside)).collect()
}

struct Reader<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    language: Option<Arc<Language>>,
    is_private: &'a dyn Fn(&Path) -> bool,
}

impl Reader<'_> {
    fn file(&self, path: &Path) -> Result<(Source, Vec<String>)> {
        let language = self.language.as_ref().map(|it| it.id.clone());
        let mut lone =
            self.judge.load(&SourceSpec { path: path.into(), language, ..SourceSpec::default() })?;
        if self.language.is_none() {
            lone.language = self.judge.catalog.allowed_variant(&lone.language, &self.problem.languages);
        }
        // What the sandbox cannot be shown whole is searched here, file by file.
        let unshown = lone
            .language
            .search_path()
            .map(|(_, folder)| folder)
            .filter(|it| !self.judge.sandbox.may_show(it));
        let surroundings = Surroundings { search_path: unshown.collect(), is_off_limits: self.is_private };
        let source = lone.with_neighbours(&surroundings)?.source;
        let others = source
            .files
            .keys()
            .filter(|name| source.layout.start.as_ref().is_some_and(|start| start != *name));
        let brought = Some(some_of(others)).filter(|names| !names.is_empty());
        let notes = Vec::from_iter(brought.map(|names| format!("{} is judged with {names}", path.display())));
        Ok((source, notes))
    }

    fn folder(&self, path: &Path) -> Result<(Source, Vec<String>)> {
        let (store, catalog) = (&self.judge.store, &*self.judge.catalog);
        let (work, _unpacked) = store.with_room(|| {
            let mut unpacker = Unpacker::new(store.draft()?);
            Ok((unpacker.list_work(path, self.is_private)?, unpacker))
        })?;
        let problems = &[self.problem.wanted(&[])];
        let finder =
            Finder { catalog, problems, language: self.language.clone(), starter_code: HashSet::new() };
        let mut selection = finder.select(&work.files, &BTreeMap::new());
        let Some(found) = selection.programs.remove(&0) else {
            return Err(match (selection.flags.join("; "), &self.language) {
                (flags, _) if !flags.is_empty() => Error::input(format!("{}: {flags}", path.display()))
                    .help("name the program's own file or folder, or choose with --language"),
                (_, Some(language)) => {
                    Error::input(format!("{} holds no {} source", path.display(), language.name))
                        .help("check --language")
                }
                (_, None) => Error::input(format!("{} holds no program in a known language", path.display()))
                    .help("`grade doctor` lists the languages"),
            });
        };
        let unused = selection.fates.iter().filter(|(_, fate)| matches!(fate, Fate::Unused | Fate::OwnTest));
        let unused = Some(some_of(unused.map(|(name, _)| name))).filter(|names| !names.is_empty());
        selection.flags.extend(unused.map(|names| format!("not part of the program: {names}")));
        Ok((Source { path: path.into(), ..found.source }, selection.flags))
    }
}
