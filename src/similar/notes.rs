//! What a teacher should know beside the pairs: what was left out, and what the scores cannot tell.

use super::SMALL_CLASS;
use super::work::{CodeFile, Work, holders_of_files};
use crate::text::{count, some_of};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A shorter file can be the same by chance, and is not named.
const LEAST_TWIN_LINES: usize = 20;

/// `unexplained` is how many flagged pairs have no reasons.
pub fn on_class(compared: usize, is_too_short: bool, unexplained: usize) -> Vec<String> {
    let too_short = "this exercise is too short to tell: its programs have little code of their own, and \
                     independent answers can be the same";
    let too_few =
        "with so few programs, what the task forces everyone to write cannot be told from shared code";
    let notes = [
        is_too_short.then(|| too_short.into()),
        (2..SMALL_CLASS).contains(&compared).then(|| too_few.into()),
        (unexplained > 0).then(|| {
            format!(
                "{unexplained} of the flagged pairs have only a score; if they share starter code, name it"
            )
        }),
    ];
    notes.into_iter().flatten().collect()
}

/// `common` is what was taken for starter code, and the `untouched` works have nothing else.
pub fn on_starter_code<'a>(
    common: &[Arc<CodeFile>],
    untouched: impl Iterator<Item = &'a Work>,
) -> Vec<String> {
    let lists: [(&str, Vec<String>); 2] = [
        (
            "left out as starter code, since nearly all hand-ins have the very same file:",
            common.iter().map(|file| file.name.clone()).collect(),
        ),
        (
            "nothing but starter code or blank files came from",
            untouched.filter(|work| !work.is_earlier).map(Work::label).collect(),
        ),
    ];
    let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
    lists.map(|(what, names)| format!("{what} {}", some_of(names))).collect()
}

/// Names each long file that several works have, if their other files keep them out of one group.
pub fn on_twin_files(works: &[Work], groups: &[BTreeSet<usize>]) -> Vec<String> {
    let mut names = BTreeMap::<BTreeSet<usize>, Vec<&str>>::new();
    for (file, holders) in holders_of_files(works.iter()) {
        let is_long = || file.text.lines().filter(|line| !line.trim().is_empty()).count() >= LEAST_TWIN_LINES;
        let may_pair = |&a: &usize| holders.range(a + 1..).any(|&b| works[a].may_pair_with(&works[b]));
        if holders.iter().any(may_pair)
            && is_long()
            && !groups.iter().any(|group| group.is_superset(&holders))
        {
            names.entry(holders).or_default().push(&file.name);
        }
    }
    let note = |(holders, files): (BTreeSet<usize>, Vec<&str>)| {
        let labels = Vec::from_iter(holders.iter().map(|&at| works[at].label())).join(", ");
        format!(
            "{} have the very same {}, among other code: {labels}",
            count(holders.len(), "hand-in"),
            some_of(files)
        )
    };
    names.into_iter().map(note).collect()
}
