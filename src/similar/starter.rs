//! Whole files that say nothing of their author: those that the teacher gave, or that nearly everyone has.

use super::reading;
use super::work::{CodeFile, Work, holders_of_files};
use std::collections::HashSet;
use std::sync::Arc;

/// What two hand-ins have, one may have copied.
const FEWEST_HOLDERS: usize = 3;

/// The files that over three quarters of the works have, character for character. Identical works count
/// once, so such a file is common among works that otherwise differ.
pub fn common_files(works: &[Work]) -> Vec<Arc<CodeFile>> {
    let mut seen = HashSet::new();
    let distinct =
        Vec::from_iter(works.iter().filter(|work| !work.files.is_empty() && seen.insert(work.texts())));
    let is_common = |holders: usize| holders >= FEWEST_HOLDERS && holders * 4 > distinct.len() * 3;
    let files = holders_of_files(distinct.iter().copied()).into_iter();
    let common =
        Vec::from_iter(files.filter(|(_, holders)| is_common(holders.len())).map(|(file, _)| file.clone()));
    if !common.is_empty() && differ_in_code(&own_parts(works, &common)) { common } else { Vec::new() }
}

/// Whether the works differ in more than comments and layout, as they would not by a file with a student's name.
fn differ_in_code(works: &[Work]) -> bool {
    let mut programs = HashSet::new();
    works.iter().any(|work| {
        let tokens = reading::read(&Vec::from_iter(&work.files)).as_written;
        programs.insert(Vec::from_iter(tokens.iter().map(|token| token.text)));
        programs.len() >= FEWEST_HOLDERS
    })
}

/// The works without their blank files, their untouched starter files, and second copies of their own files.
pub fn own_parts(works: &[Work], starter: &[Arc<CodeFile>]) -> Vec<Work> {
    let given = HashSet::<&str>::from_iter(starter.iter().map(|file| file.text.trim()).chain([""]));
    let own_part = |work: &Work| {
        let mut seen = HashSet::new();
        let own = work
            .files
            .iter()
            .filter(|file| !given.contains(file.text.trim()) && seen.insert(file.text.trim()));
        Work { files: own.cloned().collect(), ..work.clone() }
    };
    works.iter().map(own_part).collect()
}
