//! Whole files that say nothing of their author: those that the teacher gave, or that most of the class has.

use super::SMALL_CLASS;
use super::work::{CodeFile, Work};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

/// The files that most works have, character for character. Identical works count once, so such a file is
/// common among works that otherwise differ.
pub fn common_files(works: &[Work]) -> Vec<Arc<CodeFile>> {
    let mut seen = HashSet::new();
    let distinct =
        Vec::from_iter(works.iter().filter(|work| !work.files.is_empty() && seen.insert(work.texts())));
    let mut holders = BTreeMap::<&str, (&Arc<CodeFile>, BTreeSet<usize>)>::new();
    for (at, work) in distinct.iter().enumerate() {
        for file in work.files.iter().filter(|file| !file.text.trim().is_empty()) {
            holders.entry(file.text.trim()).or_insert((file, BTreeSet::new())).1.insert(at);
        }
    }
    let is_common = |count: usize| count >= SMALL_CLASS && count * 2 > distinct.len();
    holders.into_values().filter(|(_, works)| is_common(works.len())).map(|(file, _)| file.clone()).collect()
}

/// The works without their blank files and their untouched starter files.
pub fn own_parts(works: &[Work], starter: &[Arc<CodeFile>]) -> Vec<Work> {
    let given = HashSet::<&str>::from_iter(starter.iter().map(|file| file.text.trim()).chain([""]));
    let mut works = works.to_vec();
    for work in &mut works {
        work.files.retain(|file| !given.contains(file.text.trim()));
    }
    works
}
