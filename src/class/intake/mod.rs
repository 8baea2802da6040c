//! Sorts a download's files by student and attempt.

mod pattern;
mod plain;

pub use pattern::Pattern;

use super::systems::{self, CourseSystem};
use crate::error::{Error, Result};
use crate::files::listing::{Item, Unpacker, is_clutter_item};
use jiff::civil::DateTime;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// What a file's path says of it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Claim {
    pub id: String,
    pub name: String,
    pub student_number: Option<String>,
    /// The file's name within the hand-in.
    pub file: String,
    /// The same for all files of one attempt.
    pub attempt: String,
    /// When it was handed in, or why that cannot be read.
    pub time: Option<Result<DateTime, String>>,
    /// Set where the system says whether it was late, but not by how much.
    pub is_late: Option<bool>,
    /// It is the system's own note on the attempt.
    pub is_receipt: bool,
    /// What the system wants a file of feedback to be called.
    pub reply_name: Option<String>,
}

#[derive(Debug, Default)]
pub struct HandIn {
    pub id: String,
    pub name: String,
    pub student_number: Option<String>,
    pub reply_name: Option<String>,
    /// The earliest comes first.
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Default)]
pub struct Attempt {
    pub label: String,
    pub time: Option<Result<DateTime, String>>,
    pub is_late: Option<bool>,
    pub files: Vec<Item>,
    /// How many files of clutter were left out.
    pub clutter: usize,
}

pub struct Intake {
    pub layout: &'static str,
    pub system: Option<&'static dyn CourseSystem>,
    pub hand_ins: Vec<HandIn>,
    /// Files that are nobody's.
    pub unclaimed: Vec<String>,
    /// Students choose the names of the files at the top, so any file there could be a student's.
    pub has_loose_files: bool,
}

/// `problems` are the names that a file a student may have beside the student's own.
pub fn read(
    download: &Path,
    unpacker: &mut Unpacker,
    pattern: Option<&Pattern>,
    problems: &[String],
) -> Result<Intake> {
    let mut items = unpacker.list_class(download)?;
    items.retain(|item| !is_the_systems(&item.name));
    let mut wrapper = download.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let (layout, system, claims) = loop {
        let names: Vec<&str> = items.iter().map(|item| item.name.as_str()).collect();
        let by_pattern = pattern.map(|pattern| Vec::from_iter(names.iter().map(|name| pattern.claim(name))));
        if let Some(claims) = by_pattern.filter(|claims| claims.iter().any(Option::is_some)) {
            break ("pattern", None, claims);
        } else if let Some((system, claims)) = recognise(&names).filter(|_| pattern.is_none()) {
            break (system.name(), Some(system), claims);
        }
        let Some(top) = only_folder(&names)
            .filter(|top| pattern.is_some() || wraps(top, &names, problems, download.is_dir()))
        else {
            let (layout, claims) = plain::claims(&names, &wrapper, problems);
            break (layout, None, if pattern.is_some() { vec![None; names.len()] } else { claims });
        };
        wrapper = top.to_owned();
        items.iter_mut().for_each(|item| drop(item.name.drain(..=wrapper.len())));
        items.retain(|item| !is_the_systems(&item.name));
    };
    let (mut hand_ins, mut unclaimed) = (BTreeMap::<String, HandIn>::new(), Vec::new());
    let is_loose = |(item, claim): (&Item, &Option<Claim>)| {
        !item.name.contains('/')
            && (claim.is_some() || pattern.is_some() && !plain::is_the_teachers(&item.name))
    };
    let has_loose_files = system.is_none() && items.iter().zip(&claims).any(is_loose);
    for (item, claim) in items.into_iter().zip(claims) {
        match claim {
            Some(claim) => hand_ins.entry(claim.id.clone()).or_default().add(item, claim, system),
            None => unclaimed.extend((!is_clutter_item(&item.name)).then_some(item.name)),
        }
    }
    let mut hand_ins: Vec<HandIn> = hand_ins.into_values().collect();
    for hand_in in &mut hand_ins {
        hand_in
            .attempts
            .sort_by(|a, b| a.time.cmp(&b.time).then_with(|| natord::compare(&a.label, &b.label)));
        for attempt in &mut hand_in.attempts {
            let work = unpacker.open_work(std::mem::take(&mut attempt.files))?;
            (attempt.files, attempt.clutter) = (work.files, work.clutter);
        }
    }
    if hand_ins.is_empty() {
        let example =
            unclaimed.first().map_or(String::new(), |name| format!("; it holds, for example, {name}"));
        return Err(Error::input(format!("found no student's files in {}{example}", download.display()))
            .help("check the path, or describe the names with --pattern"));
    }
    hand_ins.sort_by(|a, b| natord::compare(&a.id, &b.id));
    Ok(Intake { layout, system, hand_ins, unclaimed, has_loose_files })
}

/// Not even a sign that a student's folder is there.
fn is_the_systems(name: &str) -> bool {
    name.starts_with('.')
        || name.split('/').any(|part| part == "__MACOSX")
        || !name.contains('/') && is_clutter_item(name)
}

type Claims = Vec<Option<Claim>>;

/// The course system whose names most of the topmost entries have.
fn recognise(names: &[&str]) -> Option<(&'static dyn CourseSystem, Claims)> {
    let top = |name: &str| name.split('/').next().unwrap_or_default().to_owned();
    let all: BTreeSet<String> =
        names.iter().filter(|name| !plain::is_the_teachers(name)).map(|name| top(name)).collect();
    systems::ALL.into_iter().find_map(|system| {
        let claims = system.claims(names);
        let claimed: BTreeSet<_> =
            names.iter().zip(&claims).filter(|it| it.1.is_some()).map(|it| top(it.0)).collect();
        (!claimed.is_empty() && claimed.len() * 2 >= all.len()).then_some((system, claims))
    })
}

fn only_folder<'a>(names: &[&'a str]) -> Option<&'a str> {
    let (top, _) = names.first()?.split_once('/')?;
    names.iter().all(|name| name.split_once('/').is_some_and(|it| it.0 == top)).then_some(top)
}

/// Whether the one folder holds the class, and is not that of a class's only student.
fn wraps(top: &str, names: &[&str], problems: &[String], is_on_disk: bool) -> bool {
    let inside: Vec<&str> =
        names.iter().map(|name| &name[top.len() + 1..]).filter(|it| !is_the_systems(it)).collect();
    let entries: BTreeSet<String> =
        inside.iter().filter_map(|name| name.split('/').next()).map(str::to_lowercase).collect();
    let is_programs = |entry: &String| {
        let stem = entry.split('.').next().unwrap_or_default();
        ["main", "src", "cargo", "solution"].contains(&stem)
            || problems.iter().any(|it| it.eq_ignore_ascii_case(stem))
    };
    let has_own_files = inside.iter().any(|name| !name.contains('/') && !plain::is_the_teachers(name));
    recognise(&inside).is_some()
        || only_folder(&inside).is_some_and(|inner| wraps(inner, &inside, problems, is_on_disk))
        || entries.len() > 1
            && !entries.iter().any(is_programs)
            && !(is_on_disk && has_own_files && entries.len() < 4)
}

impl HandIn {
    fn add(&mut self, item: Item, claim: Claim, system: Option<&dyn CourseSystem>) {
        let receipt = item
            .place
            .as_ref()
            .ok()
            .filter(|_| claim.is_receipt)
            .and_then(|it| crate::text::config::read(it).ok());
        if self.id.is_empty() {
            (self.id, self.name, self.student_number) = (claim.id, claim.name, claim.student_number);
        }
        // A file's name can only suggest where the user name begins.
        if let Some((name, id)) = system.zip(receipt).and_then(|(system, text)| system.read_receipt(&text)) {
            (self.name, self.id) = (name, id);
        }
        self.reply_name = self.reply_name.take().or(claim.reply_name);
        if !self.attempts.iter().any(|attempt| attempt.label == claim.attempt) {
            let (label, time, is_late) = (claim.attempt.clone(), claim.time.clone(), claim.is_late);
            self.attempts.push(Attempt { label, time, is_late, ..Attempt::default() });
        }
        let attempt = self.attempts.iter_mut().find(|attempt| attempt.label == claim.attempt);
        attempt
            .filter(|_| !claim.is_receipt)
            .into_iter()
            .for_each(|it| it.files.push(item.renamed(claim.file.clone())));
    }
}
