//! Tells a problem's folder from any other, without reading the problem.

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
    let files = ["", "tests", "test", "samples", "input", "in"]
        .map(|inner| folder::entries(&folder.join(inner)).unwrap_or_default());
    let name = |file: &PathBuf| file.strip_prefix(folder).unwrap_or(file).display().to_string();
    files.iter().flatten().any(|file| file.is_file() && pairs::is_input(&name(file)))
}

/// The problem that a command means when it has no `--problem`: the current folder or the submission's
/// folder, or else a folder above that has a manifest.
pub fn implied_problem(submission: Option<&Path>) -> Option<String> {
    let beside = submission.and_then(Path::parent).filter(|folder| !folder.as_os_str().is_empty());
    let near = std::iter::once(Path::new("."))
        .chain(beside)
        .find(|folder| has_manifest(folder) || has_loose_tests(folder));
    let above =
        (1..=3).map(|levels| PathBuf::from(vec![".."; levels].join("/"))).find(|folder| has_manifest(folder));
    near.map(Path::to_owned).or(above).map(|folder| folder.display().to_string())
}
