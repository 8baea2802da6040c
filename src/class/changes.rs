//! Whose marks moved since the last results, and why.

use super::results::{Change, Student};
use crate::error::{Error, Result};
use crate::text::{count, some_of};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

const NAMED_TESTS: usize = 3;

/// One student's id may equal another's roster id, so the two are never compared.
#[derive(PartialEq, Eq, Hash)]
enum StudentKey {
    Id(String),
    RosterId(String),
}

/// Fails if a student whose work was graded into `out` has none now. New results replace the old ones whole, so
/// that student's mark would be lost.
pub fn ensure_nobody_is_dropped(before: &[Student], now: &[Student], out: &Path) -> Result<()> {
    let keys = |student: &Student| {
        let of_roster = student.roster_id.clone().map(StudentKey::RosterId);
        Vec::from_iter(of_roster.into_iter().chain([StudentKey::Id(student.id.clone())]))
    };
    let programs = |student: &Student| {
        BTreeSet::from_iter(student.marks.iter().filter_map(|mark| mark.fingerprint.clone()))
    };
    let marked = Vec::from_iter(before.iter().filter(|student| !student.results.is_empty()));
    let with_work = Vec::from_iter(now.iter().filter(|student| !student.files.is_empty()));
    let [known, present] = [&marked, &with_work]
        .map(|students| HashSet::<_>::from_iter(students.iter().flat_map(|student| keys(student))));
    let is_among = |student: &Student, all: &HashSet<_>| keys(student).iter().any(|key| all.contains(key));
    // Another pattern, roster or encoding gives the same work another id.
    let newcomers = with_work.iter().filter(|student| !is_among(student, &known));
    let mut renamed = Vec::from_iter(newcomers.map(|student| programs(student)));
    let dropped = Vec::from_iter(marked.into_iter().filter(|student| !is_among(student, &present)));
    let is_renamed = |student: &&Student| {
        let own = programs(student);
        renamed.iter().position(|other| *other == own).map(|at| renamed.swap_remove(at)).is_some()
    };
    if dropped.iter().all(is_renamed) {
        return Ok(());
    }
    let (count, names) =
        (count(dropped.len(), "student"), some_of(dropped.iter().map(|student| student.label())));
    Err(Error::input(format!("this run would drop the marks of {count} from {}, since the downloads have no work of theirs: {names}", out.display()))
        .help("name every download, the earliest first, as in `grade class first.zip late.zip`; or choose another --out, or add --drop-absent"))
}

pub fn between(before: &[Student], after: &[Student]) -> Vec<Change> {
    let mut earlier: HashMap<&str, &Student> = before.iter().map(|student| (&*student.id, student)).collect();
    let change = |student: &Student, before, after, why| Change {
        id: student.id.clone(),
        name: student.name.clone(),
        before,
        after,
        why,
    };
    let mut changes = Vec::new();
    for now in after {
        match earlier.remove(&*now.id) {
            Some(then) if then.score == now.score => {}
            Some(then) => changes.push(change(now, then.score, now.score, why(then, now))),
            None => changes.push(change(now, None, now.score, "new in the class".into())),
        }
    }
    let gone = before.iter().filter(|then| earlier.contains_key(&*then.id));
    changes.extend(gone.map(|then| change(then, then.score, None, "no longer in the class".into())));
    changes
}

fn why(then: &Student, now: &Student) -> String {
    if then.overridden || now.overridden {
        return if now.overridden { "the teacher's override" } else { "the override was removed" }.into();
    }
    let mut reasons =
        Vec::from_iter((then.adjustment != now.adjustment).then(|| "the teacher's adjustment".to_owned()));
    for mark in &now.marks {
        let (problem, earlier) =
            (&mark.problem, then.marks.iter().find(|before| before.problem == mark.problem));
        let Some(earlier) = earlier.filter(|earlier| earlier.score != mark.score) else { continue };
        let reason = match (then.result(problem), now.result(problem)) {
            _ if mark.overridden => "the teacher's override".into(),
            _ if earlier.overridden => "the override was removed".into(),
            _ if earlier.adjustment != mark.adjustment => "the teacher's adjustment".into(),
            (None, Some(_)) => "a program arrived".into(),
            (_, None) => now.status.words().into(),
            _ if earlier.fingerprint != mark.fingerprint => "the program changed".into(),
            _ if mark.so_far.is_some() => "a manual mark is missing".into(),
            (_, Some(new)) if earlier.so_far.is_some() && new.checks.is_empty() => {
                "the doubt is settled".into()
            }
            _ if earlier.so_far.is_some() => "the manual marks are in".into(),
            (Some(old), _) if old.score.is_none() => "the judge error is gone".into(),
            (_, Some(new)) if new.score.is_none() => "a judge error".into(),
            _ if earlier.score.is_none() => "the doubt is settled".into(),
            _ if mark.score.is_none() => now.status.words().into(),
            _ if earlier.late_penalty != mark.late_penalty => "the late penalty changed".into(),
            (Some(old), Some(new)) => {
                let moved = new.tests.iter().filter_map(|test| {
                    match old.tests.iter().find(|before| before.name == test.name) {
                        Some(was) if was.verdict == test.verdict => None,
                        Some(was) => {
                            Some(format!("test {} went from {} to {}", test.name, was.verdict, test.verdict))
                        }
                        None => Some(format!("test {} is new", test.name)),
                    }
                });
                let removed =
                    old.tests.iter().filter(|test| !new.tests.iter().any(|after| after.name == test.name));
                let mut all: Vec<String> =
                    moved.chain(removed.map(|test| format!("test {} is gone", test.name))).collect();
                all.extend(new.checks.iter().filter_map(|check| {
                    let before = old
                        .checks
                        .iter()
                        .find(|earlier| earlier.name == check.name)
                        .and_then(|check| check.score);
                    let now = check.score.filter(|_| check.score != before)?;
                    Some(match before {
                        Some(before) => format!("`{}` went from {before} to {now}", check.name),
                        None => format!("the check `{}` is new", check.name),
                    })
                }));
                if all.len() > NAMED_TESTS {
                    let more = all.split_off(NAMED_TESTS).len();
                    all.push(format!("and {more} more"));
                }
                if all.is_empty() { continue } else { all.join(", ") }
            }
        };
        reasons.push(format!("{problem}: {reason}"));
    }
    if reasons.is_empty() { "the problems, weights or marking changed".into() } else { reasons.join("; ") }
}
