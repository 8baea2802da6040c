//! The symbolic links in a package. A broken link looks like a missing file, and a missing checker or answer
//! changes verdicts in silence.

use super::{Problem, folder, icpc, library_checker, polygon, testcase_ac};
use crate::error::{Error, Result};
use crate::files::clutter::{is_leftover, is_tool_output};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Files and folders of these names decide verdicts, and a package that lacks one is read with no complaint.
const JUDGING_NAMES: [&str; 11] = [
    "checker",
    "data",
    "generators",
    "graders",
    "include",
    "interactor",
    "output_validator",
    "output_validators",
    "reference",
    "testdata",
    "tests",
];
const TEST_EXTENSIONS: [&str; 3] = ["in", "ans", "out"];
/// Settings have defaults, so a package that lacks a file of them is read with no complaint too.
const SETTINGS_EXTENSIONS: [&str; 3] = ["ini", "toml", "yaml"];
const DOCUMENTS: [&str; 7] = ["md", "tex", "pdf", "html", "png", "jpg", "svg"];

/// Every link beneath a folder. The links are not followed.
pub fn beneath(folder: &Path) -> Vec<PathBuf> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !is_leftover(&name) && !is_tool_output(&name)
    };
    let entries = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_wanted).flatten();
    let mut links = Vec::from_iter(entries.filter(DirEntry::path_is_symlink).map(DirEntry::into_path));
    links.sort();
    links
}

/// A manifest shows a folder's format. With a broken link in its place, the folder could be read as plain tests.
pub fn ensure_manifest_is_not_broken(folder: &Path) -> Result<()> {
    let manifests =
        [polygon::MANIFEST, icpc::MANIFEST, ".timelimit", testcase_ac::METADATA, library_checker::MANIFEST];
    manifests.iter().find_map(|name| Error::of_broken_link(&folder.join(name))).map_or(Ok(()), Err)
}

/// Takes the result of reading the package in `folder`. A broken link that may change a verdict is an error.
pub fn checked(folder: &Path, read: Result<Problem>) -> Result<Problem> {
    let is_generated = |link: &Path| {
        let mut origins = read.iter().flat_map(|problem| &problem.spec.tests).map(|test| &test.origin);
        origins.any(|origin| origin.recipe.is_some() && (origin.input == link || origin.answer == link))
    };
    let is_reference = |link: &Path| {
        let mut examples = read.iter().flat_map(|problem| &problem.authoring.examples);
        examples.any(|example| example.is_reference && example.source.path == link)
    };
    let (mut errors, mut warnings, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for link in beneath(folder) {
        let Some(error) = Error::of_broken_link(&link).filter(|_| !is_generated(&link)) else { continue };
        if is_reference(&link) || is_named_for_judging(folder, &link) {
            errors.push(Err::<(), _>(error));
        } else if folder::is_header(&link) {
            // A compiler that misses the header will not say that it is a link.
            warnings.push(error.message);
        } else {
            notes.push(error.message.to_string());
        }
    }
    Error::gather(errors)?;
    let mut problem = read?;
    problem.authoring.warnings.extend(warnings);
    problem.authoring.notes.extend(notes);
    Ok(problem)
}

fn is_named_for_judging(package: &Path, link: &Path) -> bool {
    let top = link.ancestors().find(|entry| entry.parent() == Some(package)).unwrap_or(link);
    let is_loose_test = TEST_EXTENSIONS.contains(&&*folder::extension(top));
    let has_settings = SETTINGS_EXTENSIONS.contains(&&*folder::extension(link));
    (is_loose_test || has_settings || JUDGING_NAMES.contains(&&*folder::stem(top)))
        && !DOCUMENTS.contains(&&*folder::extension(link))
}
