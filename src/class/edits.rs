//! Tells whether the teacher has edited `assignment.toml` or `manual.csv` since a class was graded.

use super::results::ClassResults;
use super::{assignment, manual_marks};
use crate::files::{Digest, config};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

fn digest_of(file: &Path) -> String {
    let digest = Some(file).filter(|file| file.is_file()).and_then(|file| Digest::of_file(file).ok());
    digest.map_or(String::new(), |digest| format!("{:.16}", digest.to_string()))
}

/// The path `assignment` is empty if the class was graded with no settings. A settings file of another name gets no
/// digest, since `grade gradebook` could not find that file.
pub(super) fn digests(assignment: &Path, out: &Path) -> BTreeMap<String, String> {
    let has_usual_name = assignment.file_name().is_none_or(|name| name == assignment::FILE);
    let files =
        [(assignment::FILE, assignment.to_owned()), (manual_marks::FILE, out.join(manual_marks::FILE))];
    let found_again = files.into_iter().filter(|(name, _)| has_usual_name || *name != assignment::FILE);
    found_again.map(|(name, file)| (name.into(), digest_of(&file))).collect()
}

/// A file in the assignment's `folder`, or in the folder `out` of its results, that is no longer as it was.
pub fn edited_since(results: &ClassResults, folder: &Path, out: &Path) -> Option<PathBuf> {
    [(folder, assignment::FILE), (out, manual_marks::FILE)].into_iter().find_map(|(folder, name)| {
        let (then, file) = (results.settings.get(name)?, config::find(folder, name)?);
        (*then != digest_of(&file)).then_some(file)
    })
}
