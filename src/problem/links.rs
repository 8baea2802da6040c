//! The symbolic links in a package. A broken link looks like a missing file, and a missing checker or answer
//! changes verdicts in silence.

use super::{Problem, folder};
use crate::error::{Error, Result};
use crate::files::clutter::{is_leftover, is_tool_output};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Nothing in these folders of a package can change a submission's verdict.
const FOLDERS_FOR_PEOPLE: [&str; 8] = [
    "attachments",
    "problem_slide",
    "problem_statement",
    "solution",
    "solutions",
    "statement",
    "statements",
    "submissions",
];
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

/// Takes the result of reading the package in `folder`. A broken link that judging may need is an error, and
/// any other is a note for `grade verify`.
pub fn checked(folder: &Path, read: Result<Problem>) -> Result<Problem> {
    let is_generated = |link: &Path| {
        let mut origins = read.iter().flat_map(|problem| &problem.spec.tests).map(|test| &test.origin);
        origins.any(|origin| origin.recipe.is_some() && (origin.input == link || origin.answer == link))
    };
    let is_for_people = |link: &Path| {
        FOLDERS_FOR_PEOPLE.iter().any(|name| link.starts_with(folder.join(name)))
            || DOCUMENTS.contains(&&*folder::extension(link))
    };
    let (mut errors, mut notes) = (Vec::new(), Vec::new());
    for link in beneath(folder) {
        match Error::of_broken_link(&link).filter(|_| !is_generated(&link)) {
            Some(error) if is_for_people(&link) => notes.push(error.message.to_string()),
            error => errors.extend(error.map(Err::<(), _>)),
        }
    }
    Error::gather(errors)?;
    let mut problem = read?;
    problem.authoring.notes.extend(notes);
    Ok(problem)
}
