//! Looks for problems in one collection. A search by name tries a few likely paths, so that it never has to
//! list a huge folder of problems.

use super::collections::Collection;
use super::detect::{has_loose_tests, has_manifest};
use crate::error::{Error, Result};
use crate::files::UserFiles;
use crate::files::clutter::is_tool_output;
use crate::files::zip::is_zip_file;
use crate::problem::{Problem, folder, library_checker, native, testcase_ac};
use crate::text::messages::message;
use crate::text::some_of;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

const MAX_DEPTH: usize = 7;
/// The folders in which collections usually keep their problems. The empty name is the
/// collection's top folder.
const USUAL_FOLDERS: [&str; 5] = ["", "problems", "testcase", "testcase/boj", "boj"];
/// If a collection's top folder has more entries than this, they are taken for problems
/// and not for categories.
const MAX_CATEGORIES: usize = 300;

fn is_problem(path: &Path) -> bool {
    has_manifest(path) || is_zip_file(path) && folder::extension(path) == "zip"
}

/// A problem's place in a collection, and its name for `--problem`.
pub struct ListedProblem {
    pub path: PathBuf,
    pub name: String,
}

impl Collection {
    /// The path of the problem called `name`. The name may start with the collection's own name and a slash.
    pub fn find(&self, name: &str) -> Result<Option<PathBuf>> {
        let within = name.strip_prefix(&format!("{}/", self.name)).unwrap_or(name);
        if within.split('/').any(|part| part.is_empty() || part.starts_with('.')) {
            return Ok(None);
        }
        let candidates = |folder: &Path| [folder.join(within), folder.join(format!("{within}.zip"))];
        let is_meant = |path: &PathBuf| is_problem(path) || has_loose_tests(path);
        if let Some(found) =
            USUAL_FOLDERS.iter().flat_map(|usual| candidates(&self.path.join(usual))).find(is_meant)
        {
            return Ok(Some(found));
        }
        let categories =
            Vec::from_iter(self.path.read_dir().into_iter().flatten().flatten().take(MAX_CATEGORIES + 1));
        let categories = categories.iter().filter(|_| categories.len() <= MAX_CATEGORIES);
        let mut found = Vec::from_iter(
            categories.flat_map(|entry| candidates(&entry.path())).filter(|path| is_problem(path)),
        );
        found.sort();
        if found.len() > 1 {
            let names = some_of(found.iter().map(|path| self.name_of(path)));
            return Err(Error::input(message!("could-mean", typed = format!("`{name}`"), names = names))
                .help(message!("give-in-full")));
        }
        Ok(found.pop())
    }

    /// The name that `--problem` takes for the problem at `path`, such as `testcase-ac/1753`.
    fn name_of(&self, path: &Path) -> String {
        let within = USUAL_FOLDERS
            .iter()
            .filter_map(|usual| path.strip_prefix(self.path.join(usual)).ok())
            .min_by_key(|path| path.iter().count());
        format!("{}/{}", self.name, within.unwrap_or(path).display())
    }

    pub fn problems(&self) -> Vec<ListedProblem> {
        let mut paths = problems_beneath(&self.path, MAX_DEPTH);
        paths.sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()));
        paths.into_iter().map(|path| ListedProblem { name: self.name_of(&path), path }).collect()
    }

    /// The problems whose name or title has every one of `words`.
    pub fn search(&self, words: &[String], user_files: &UserFiles) -> Vec<ListedProblem> {
        let fits = |problem: &ListedProblem| {
            let title = testcase_ac::title(&problem.path).or_else(|| library_checker::title(&problem.path));
            let titles = title.or_else(|| {
                Some(
                    Vec::from_iter(
                        Problem::read(&problem.path, user_files).ok()??.metadata.titles.into_values(),
                    )
                    .join(" "),
                )
            });
            has_words(&format!("{} {}", &problem.name[self.name.len()..], titles.unwrap_or_default()), words)
        };
        self.problems().into_par_iter().filter(fits).collect()
    }

    /// Finds an imported problem by the address of its page.
    pub fn find_by_url(&self, url: &str, user_files: &UserFiles) -> Option<PathBuf> {
        let has_that_url = |path: &PathBuf| {
            native::manifest_in(path).is_some()
                && Problem::read(path, user_files)
                    .ok()
                    .flatten()
                    .and_then(|problem| problem.metadata.url)
                    .is_some_and(|own| own.trim_end_matches('/') == url.trim_end_matches('/'))
        };
        problems_beneath(&self.path, 2).into_iter().find(has_that_url)
    }
}

pub fn has_words(text: &str, words: &[String]) -> bool {
    let plain = |text: &str| text.nfc().collect::<String>().to_lowercase().replace(' ', "");
    words.iter().all(|word| plain(text).contains(&plain(word)))
}

fn problems_beneath(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let look_into = |path: PathBuf| match depth {
        _ if is_problem(&path) => vec![path],
        2.. if path.is_dir() && !path.is_symlink() && !is_tool_output(&folder::file_name(&path)) => {
            problems_beneath(&path, depth - 1)
        }
        _ => Vec::new(),
    };
    folder::entries(folder).unwrap_or_default().into_par_iter().flat_map_iter(look_into).collect()
}
