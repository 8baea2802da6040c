//! Tells a problem's folder from any other, without reading the problem.

use crate::problem::sites::link::Link;
use crate::problem::{folder, icpc, library_checker, native, pairs, polygon, testcase_ac};
use std::path::{Path, PathBuf};

pub fn has_manifest(folder: &Path) -> bool {
    native::manifest_in(folder).is_some()
        || folder.join(polygon::MANIFEST).is_file()
        || icpc::is_package(folder)
        || library_checker::is_problem(folder)
        || testcase_ac::is_problem(folder)
}

/// Whether a folder holds test inputs. Only its top level and the usual subfolders for tests are searched,
/// since the folder may be as large as someone's home folder.
pub fn has_loose_tests(folder: &Path) -> bool {
    files_near(folder).iter().any(|name| pairs::is_input(name))
}

/// As `has_loose_tests`, but a lone pair such as `input.txt` and `output.txt` counts too.
pub fn has_any_tests(folder: &Path) -> bool {
    has_loose_tests(folder) || pairs::has_pair(&files_near(folder))
}

fn files_near(folder: &Path) -> Vec<String> {
    let files = ["", "tests", "test", "samples", "input", "in"]
        .map(|inner| folder::entries(&folder.join(inner)).unwrap_or_default());
    let name = |file: &PathBuf| file.strip_prefix(folder).unwrap_or(file).display().to_string();
    files.iter().flatten().filter(|file| file.is_file()).map(name).collect()
}

/// The problem that a command means when it has no `--problem`. The surest sign goes first: a manifest here or
/// beside the submission, a link that a tool wrote, loose tests, a manifest above, and any other link.
pub fn implied_problem(submission: Option<&Path>) -> Option<String> {
    let (here, own) = (Path::new("."), submission.unwrap_or(Path::new(".")));
    let beside = submission.and_then(Path::parent).filter(|folder| !folder.as_os_str().is_empty());
    let near = |fits: fn(&Path) -> bool| {
        [Some(here), beside].into_iter().flatten().find(|folder| fits(folder)).map(Path::to_owned)
    };
    let mut above = (1..=3).map(|levels| PathBuf::from(vec![".."; levels].join("/")));
    let (link, with_tests) = (Link::of(own), near(|folder| has_manifest(folder) || has_loose_tests(folder)));
    let found = with_tests
        .clone()
        .filter(|folder| has_manifest(folder))
        .or_else(|| link.as_ref().filter(|link| link.is_sure()).map(|link| linking_file(own, link)))
        .or(with_tests)
        .or_else(|| above.find(|folder| has_manifest(folder)))
        .or_else(|| link.map(|link| linking_file(own, &link)))
        .or_else(|| near(has_any_tests));
    found.map(|path| path.display().to_string())
}

/// Replaces a folder's name by the path of its README, if a browser extension wrote that README. The README
/// stands for the linked problem plus the folder's tests, while the folder stands for those tests alone.
pub fn with_link(name: &str) -> String {
    let path = Path::new(name);
    let link = (path.is_dir() && !has_manifest(path)).then(|| Link::of(path)).flatten();
    link.filter(Link::is_sure).map_or(name.into(), |link| linking_file(path, &link).display().to_string())
}

fn linking_file(path: &Path, link: &Link) -> PathBuf {
    link.readme().filter(|_| path.is_dir()).unwrap_or(path).into()
}

/// The problem of one solution among many: that of its folder's manifest, its link, or the tests in its folder.
pub fn own_problem(solution: &Path) -> Option<String> {
    let folder = folder::holding(solution);
    let found = match () {
        () if has_manifest(&folder) => &folder,
        () if Link::of(solution).is_some() => solution,
        () if has_any_tests(&folder) => &folder,
        () => return None,
    };
    Some(found.display().to_string())
}
