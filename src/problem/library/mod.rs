//! Finds a problem by path, name, alias or URL: in the nearest `problems/`, then among the built-in
//! ones, then in the user's collections. The path may also be that of a solution which links to its problem.

pub mod collections;
mod detect;
mod linked;
mod search;
pub mod urls;

pub use detect::{has_loose_tests, has_manifest, implied_problem, own_problem, with_link};

use super::sites::link::Link;
use super::{Format, Problem, folder, graders, icpc, native, polygon};
use crate::cache::{Cache, Key};
use crate::error::{Context, Error, Result};
use crate::files::zip::{is_zip_file, unpack_package};
use crate::files::{Digest, UserFiles, config};
use crate::problem::{JudgingSpec, Metadata};
use crate::text::closest;
use crate::text::messages::message;
use include_dir::{Dir, include_dir};
use search::has_words;
use std::path::{Path, PathBuf};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");

const TESTCASE_AC: &str = "https://github.com/testcase-ac/testcase-ac";

pub struct SearchResult {
    pub problems: Vec<(String, Result<Problem>)>,
    /// How many more problems match the search than are listed.
    pub more: usize,
}

pub struct Library<'a> {
    cache: &'a Cache,
    user_files: &'a UserFiles,
    /// The nearest `problems/` folder.
    pub problems_folder: Option<PathBuf>,
}

impl<'a> Library<'a> {
    pub fn new(cache: &'a Cache, user_files: &'a UserFiles) -> Self {
        let depth = std::env::current_dir().map_or(1, |here| here.ancestors().count());
        let mut candidates = (0..depth).map(|up| PathBuf::from("../".repeat(up) + "problems"));
        Self { cache, user_files, problems_folder: candidates.find(|folder| folder.is_dir()) }
    }

    /// Finds a problem, and hides its files from the job's sandboxed runs, since a source can include any
    /// file that its compiler can read.
    pub fn find(&self, wanted: &str) -> Result<Problem> {
        let mut problem = self.find_as_stored(wanted)?;
        let own_name = problem.metadata.url.as_deref().and_then(urls::name_in);
        if let Some(name) = own_name.filter(|_| {
            problem.metadata.format == Format::Grade
                && problem.authoring.examples.is_empty()
                && !problem.spec.is_scored
        }) && let Some(lender) = self
            .in_collections(&name)?
            .filter(|problem| problem.metadata.format != Format::Grade && !problem.spec.is_scored)
        {
            problem.borrow_from(lender);
        }
        self.hide(&problem);
        Ok(problem)
    }

    fn hide(&self, problem: &Problem) {
        let folders = [
            Some(&problem.metadata.folder),
            problem.metadata.borrowed_folder.as_ref(),
            problem.metadata.archive.as_ref(),
        ];
        // A test's file may be a link to a file elsewhere, which must be hidden like the problem's own files.
        let own_folder = problem.metadata.folder.canonicalize().unwrap_or_default();
        let files = problem.spec.tests.iter().flat_map(|test| [&test.origin.input, &test.origin.answer]);
        let targets = files.filter(|file| file.is_symlink()).filter_map(|link| link.canonicalize().ok());
        for path in folders
            .into_iter()
            .flatten()
            .cloned()
            .chain(targets.filter(|target| !target.starts_with(&own_folder)))
        {
            self.user_files.hide(&path);
        }
    }

    fn find_as_stored(&self, wanted: &str) -> Result<Problem> {
        let path = Path::new(wanted);
        let may_link = path.exists() && !has_manifest(path) && !is_zip_file(path) && !is_manifest(path);

        // A folder's own tests go before its link, since they may be a teacher's secret ones.
        if let Some(problem) = self.at(path)? {
            return Ok(problem);
        } else if let Some(link) = may_link.then(|| Link::of(path)).flatten() {
            return self.linked(path, &link);
        } else if let Some(problem) = self.by_name(wanted)? {
            return Ok(problem);
        }
        let names = |(name, aliases, _): KnownProblem| std::iter::once(name).chain(aliases);
        let (known, collections) =
            (Vec::from_iter(self.catalogue()?.into_iter().flat_map(names)), collections::all()?);
        let is_a_judges = urls::is_url(wanted) || wanted.bytes().all(|byte| byte.is_ascii_digit());
        let likely = closest(wanted, known.iter().map(String::as_str)).filter(|_| !is_a_judges);
        let (cause, help) = match likely {
            _ if path.exists() => return Err(no_tests_in(path)),
            _ if wanted.starts_with(['.', '/']) => {
                return Err(
                    Error::input(message!("no-problem-at", path = wanted)).help(message!("check-the-path"))
                );
            }
            Some(likely) if !wanted.contains('/') => {
                (message!("unknown-problem", name = wanted), message!("did-you-mean", name = likely))
            }
            _ if !collections.is_empty() => {
                (message!("not-in-collections", name = wanted), message!("search-or-import"))
            }
            _ if is_a_judges => {
                (message!("unknown-problem", name = wanted), message!("add-a-collection", url = TESTCASE_AC))
            }
            _ => (message!("unknown-problem", name = wanted), message!("see-list")),
        };
        Err(Error::input(cause).help(help))
    }

    /// Finds a problem by its name, an alias or the address of its page.
    fn by_name(&self, wanted: &str) -> Result<Option<Problem>> {
        let name = urls::name_in(wanted).unwrap_or(wanted.into());
        for (own_name, aliases, place) in self.catalogue()? {
            let mut names = std::iter::once(&own_name).chain(&aliases);
            if names.any(|known| known.to_lowercase() == name.to_lowercase()) {
                return self.open(&own_name, place.as_deref()).map(Some);
            }
        }
        if let Some(problem) = self.in_collections(&name)? {
            return Ok(Some(problem));
        }
        let collections = if urls::is_url(wanted) { collections::all()? } else { Vec::new() };
        let imported =
            collections.iter().find_map(|collection| collection.find_by_url(wanted, self.user_files));
        imported.map(|place| self.open(wanted, Some(&place))).transpose()
    }

    fn in_collections(&self, name: &str) -> Result<Option<Problem>> {
        for collection in collections::all()? {
            if let Some(place) = collection.find(name)? {
                let mut problem = self.at(&place)?;
                if let Some(problem) = &mut problem {
                    problem.authoring.policies.stands_in_for_a_judge = true;
                }
                return Ok(problem);
            }
        }
        Ok(None)
    }

    /// The problems whose name or title has every word, under names that `find` takes. At most
    /// `limit` of them are from collections.
    pub fn search(&self, words: &[String], limit: usize) -> Result<SearchResult> {
        let fits = |(name, problem): &(String, Result<Problem>)| {
            let texts = problem
                .iter()
                .flat_map(|problem| problem.metadata.titles.values().chain(&problem.metadata.aliases))
                .chain([name]);
            has_words(&Vec::from_iter(texts.cloned()).join(" "), words)
        };
        let mut problems = Vec::from_iter(self.all()?.into_iter().filter(fits));
        let listed = Vec::from_iter(
            collections::all()?.iter().flat_map(|collection| collection.search(words, self.user_files)),
        );
        problems.extend(
            listed
                .iter()
                .take(limit)
                .map(|listed| (listed.name.clone(), self.open(&listed.name, Some(&listed.path)))),
        );
        Ok(SearchResult { problems, more: listed.len().saturating_sub(limit) })
    }

    /// Every problem that can be found by name.
    pub fn all(&self) -> Result<Vec<(String, Result<Problem>)>> {
        let open = |(name, _, place): KnownProblem| (name.clone(), self.open(&name, place.as_deref()));
        Ok(self.catalogue()?.into_iter().map(open).collect())
    }

    /// Replaces each named folder of problems by the problems in it. If nothing is named, the result is
    /// the current folder if that is a problem, or else the problems under `problems/`, or else the
    /// problems in the current folder.
    pub fn expand(&self, named: &[String]) -> Result<Vec<String>> {
        let texts =
            |paths: Vec<PathBuf>| paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>();
        if !named.is_empty() {
            let expand = |name: &String| {
                let members = texts(Self::members(Path::new(name))?);
                Ok(if members.is_empty() { vec![name.clone()] } else { members })
            };
            return Ok(named.iter().map(expand).collect::<Result<Vec<_>>>()?.concat());
        }
        let found = match &self.problems_folder {
            _ if has_manifest(Path::new(".")) || graders::is_grader(Path::new(".")) => vec![".".into()],
            Some(problems_folder) => folder::entries(problems_folder)?
                .into_iter()
                .filter(|path| path.is_dir() || is_zip_file(path))
                .collect(),
            None => Self::members(Path::new("."))?,
        };
        if found.is_empty() {
            return Err(Error::input("found no problem here or under problems/")
                .help("name one, or make one with `grade new`"));
        }
        Ok(texts(found))
    }

    /// The problems that a folder holds, unless the folder is itself a problem.
    fn members(folder: &Path) -> Result<Vec<PathBuf>> {
        let is_package = |path: &Path| match path.is_dir() {
            true => has_manifest(path) || graders::is_grader(path),
            false => is_zip_file(path),
        };
        let members = if is_package(folder) { Vec::new() } else { folder::entries(folder)? };
        // Clones of students' repositories may lie in a folder of loose tests, and each holds a grader.
        let is_member =
            |path: &Path| is_package(path) && !(graders::is_grader(path) && has_loose_tests(folder));
        Ok(members.into_iter().filter(|path| is_member(path)).collect())
    }

    fn catalogue(&self) -> Result<Vec<KnownProblem>> {
        let mut listings: Vec<KnownProblem> = Vec::new();
        for path in self.problems_folder.as_deref().map(folder::entries).transpose()?.unwrap_or_default() {
            if path.is_dir() || is_zip_file(&path) {
                let manifest = native::manifest_in(&path)
                    .and_then(|manifest| config::read(&manifest, self.user_files).ok())
                    .unwrap_or_default();
                listings.push((name_of(&path), native::aliases(&manifest), Some(path)));
            }
        }
        for problem in BUILT_IN.dirs() {
            let name = folder::file_name(problem.path());
            let manifest = problem.get_file(problem.path().join(native::MANIFEST));
            if let Some(manifest) = manifest.filter(|_| !listings.iter().any(|listed| listed.0 == name)) {
                listings.push((name, native::aliases(manifest.contents_utf8().unwrap_or_default()), None));
            }
        }
        Ok(listings)
    }

    fn open(&self, name: &str, place: Option<&Path>) -> Result<Problem> {
        if let Some(path) = place {
            return self.at(path)?.ok_or_else(|| no_tests_in(path));
        }
        let files = BUILT_IN.get_dir(name).map(embedded_files).unwrap_or_default();
        let folder = self.cache.made_folder(Key::Package { content: Digest::of(&files) }, || {
            self.cache.put_files(files.iter().copied())
        })?;
        let problem = Problem::read(&folder, self.user_files)?.ok_or_else(|| no_tests_in(&folder))?;
        Ok(Problem {
            spec: JudgingSpec { name: name.into(), ..problem.spec },
            metadata: Metadata { is_unpacked: true, is_built_in: true, ..problem.metadata },
            ..problem
        })
    }

    fn at(&self, path: &Path) -> Result<Option<Problem>> {
        if is_manifest(path) && path.is_file() {
            return self.at(&Path::new(".").join(path.parent().unwrap_or(path)));
        } else if let Some(folder) = graders::folder_defined_by(path) {
            return self.at(&folder);
        }
        let is_unpacked = is_zip_file(path);
        let folder = match is_unpacked {
            true => self.unpack(path)?,
            false if path.is_dir() => path.to_owned(),
            false => return Ok(None),
        };
        if let Some(member) = Self::members(&folder)?.first().filter(|member| member.is_dir()) {
            let message = message!("several-problems", path = path);
            return Err(
                Error::input(message).help(message!("name-one-problem", name = &*folder::file_name(member)))
            );
        }
        let problem = Problem::read(&folder, self.user_files)
            .map_err(|error| if is_unpacked { error.within(path.display()) } else { error })?;
        Ok(problem.map(|problem| Problem {
            spec: JudgingSpec {
                name: if problem.spec.name.is_empty() { name_of(path) } else { problem.spec.name.clone() },
                ..problem.spec
            },
            metadata: Metadata { is_unpacked, archive: is_unpacked.then(|| path.into()), ..problem.metadata },
            ..problem
        }))
    }

    fn unpack(&self, zip: &Path) -> Result<PathBuf> {
        let mut folder = self.cache.made_folder(
            Key::Package {
                content: Digest::of(&(Digest::of_file(zip).or_unreadable(zip)?, &self.user_files.decoder)),
            },
            || {
                self.cache.with_room(|| {
                    let draft = self.cache.draft()?;
                    unpack_package(zip, draft.path(), &self.user_files.decoder)?;
                    self.cache.put_folder(draft)
                })
            },
        )?;
        // A zip that was made from a folder has that one folder at its top, and the problem is inside it.
        while let [only] = &folder::entries(&folder)?[..]
            && only.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
            && !has_manifest(&folder)
            && !graders::is_grader(&folder)
        {
            folder = only.clone();
        }
        Ok(folder)
    }
}

/// A problem's name, its aliases, and its path, which is `None` for a built-in problem.
type KnownProblem = (String, Vec<String>, Option<PathBuf>);

fn is_manifest(path: &Path) -> bool {
    [native::MANIFEST, polygon::MANIFEST, icpc::MANIFEST].iter().any(|manifest| path.ends_with(manifest))
}

fn name_of(path: &Path) -> String {
    match path.is_dir() {
        true if path.file_name().is_none() => folder::file_name(&path.canonicalize().unwrap_or_default()),
        true => folder::file_name(path),
        false => folder::stem(path).split('$').next().unwrap_or_default().into(),
    }
}

fn no_tests_in(path: &Path) -> Error {
    let is_repository = path.join(".github/workflows").is_dir();
    let help = if is_repository { message!("what-classroom-needs") } else { message!("what-a-problem-is") };
    Error::input(message!("no-tests", path = path)).help(help)
}

/// Every file beneath a folder that is embedded in the executable, with its name relative to that folder.
pub fn embedded_files(root: &'static Dir) -> Vec<(&'static Path, &'static [u8])> {
    let (mut files, mut pending) = (Vec::new(), vec![root]);
    while let Some(folder) = pending.pop() {
        pending.extend(folder.dirs());
        files.extend(
            folder
                .files()
                .filter_map(|file| Some((file.path().strip_prefix(root.path()).ok()?, file.contents()))),
        );
    }
    files
}
