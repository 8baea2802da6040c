//! Sorts a download's files by student and attempt.

mod pattern;
mod plain;
pub mod served;
mod several;

pub use pattern::Pattern;
pub use several::read_all;

use super::decisions::Decisions;
use super::hand_in::{Attempt, HandIn, Member, ParsedPath};
use super::systems::{self, CourseSystem};
use crate::error::{Error, Result};
use crate::files::config;
use crate::files::listing::{ListedFile, Unpacker, is_clutter_item};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub struct Download {
    pub layout: &'static str,
    pub system: Option<&'static dyn CourseSystem>,
    pub hand_ins: Vec<HandIn>,
    /// The files that belong to no student.
    pub unclaimed: Vec<String>,
    /// Whether hand-ins lie at the top of the download under names that students chose. If so, any file
    /// there, even `assignment.toml`, could be a student's.
    pub has_loose_files: bool,
    pub served: Option<Served>,
}

/// What the server's download has beside the hand-ins.
pub struct Served {
    pub members: Vec<Member>,
    pub decisions: Decisions,
}

impl Download {
    pub fn of(layout: &'static str, hand_ins: Vec<HandIn>) -> Download {
        Download {
            layout,
            system: None,
            hand_ins,
            unclaimed: Vec::new(),
            has_loose_files: false,
            served: None,
        }
    }
}

/// `problems` are the problem names that a file's name may hold beside the student's.
pub fn read(
    path: &Path,
    unpacker: &mut Unpacker,
    pattern: Option<&Pattern>,
    problems: &[String],
) -> Result<Download> {
    let mut items = unpacker.list_class(path)?;
    items.retain(|item| !is_system_file(&item.name));
    let mut wrapper = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let (layout, system, parsed_paths) = loop {
        if let Some(list) = served::list_among(&items).filter(|_| pattern.is_none()) {
            return served::read(path, list, &items, unpacker);
        }
        let names: Vec<&str> = items.iter().map(|item| item.name.as_str()).collect();
        let by_pattern =
            pattern.map(|pattern| Vec::from_iter(names.iter().map(|name| pattern.parse_path(name))));
        if let Some(parsed_paths) = by_pattern.filter(|parsed_paths| parsed_paths.iter().any(Option::is_some))
        {
            break ("pattern", None, parsed_paths);
        } else if let Some((system, parsed_paths)) = recognise(&names).filter(|_| pattern.is_none()) {
            break (system.name(), Some(system), parsed_paths);
        }
        let Some(top) = only_folder(&names)
            .filter(|top| pattern.is_some() || wraps(top, &names, problems, path.is_dir()))
        else {
            let (layout, parsed_paths) = plain::parse_paths(&names, &wrapper, problems);
            break (layout, None, if pattern.is_some() { vec![None; names.len()] } else { parsed_paths });
        };
        wrapper = top.to_owned();
        for item in &mut items {
            drop(item.name.drain(..=wrapper.len()));
        }
        items.retain(|item| !is_system_file(&item.name));
    };
    let (mut hand_ins, mut unclaimed) = (BTreeMap::<String, HandIn>::new(), Vec::new());
    let is_loose = |(item, parsed): (&ListedFile, &Option<ParsedPath>)| {
        !item.name.contains('/')
            && (parsed.is_some() || pattern.is_some() && !plain::is_teachers_file(&item.name))
    };
    let has_loose_files = system.is_none() && items.iter().zip(&parsed_paths).any(is_loose);
    for (item, parsed) in items.into_iter().zip(parsed_paths) {
        match parsed {
            Some(parsed) => hand_ins.entry(parsed.id.clone()).or_default().add(item, parsed, system),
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
        return Err(Error::input(format!("found no student's files in {}{example}", path.display()))
            .help("check the path, or describe the names with --pattern"));
    }
    hand_ins.sort_by(|a, b| natord::compare(&a.id, &b.id));
    Ok(Download { layout, system, hand_ins, unclaimed, has_loose_files, served: None })
}

/// Whether an operating system left this file, so that it is no sign of a student.
fn is_system_file(name: &str) -> bool {
    name.starts_with('.')
        || name.split('/').any(|part| part == "__MACOSX")
        || !name.contains('/') && is_clutter_item(name)
}

type ParsedPaths = Vec<Option<ParsedPath>>;

/// The first course system whose way of naming fits at least half of the top-level entries, and the paths as
/// that system parses them.
fn recognise(names: &[&str]) -> Option<(&'static dyn CourseSystem, ParsedPaths)> {
    let top = |name: &str| name.split('/').next().unwrap_or_default().to_owned();
    let all: BTreeSet<String> =
        names.iter().filter(|name| !plain::is_teachers_file(name)).map(|name| top(name)).collect();
    systems::ALL.into_iter().find_map(|system| {
        let parsed_paths = system.parse_paths(names);
        let claimed: BTreeSet<_> = names
            .iter()
            .zip(&parsed_paths)
            .filter(|(_, parsed)| parsed.is_some())
            .map(|(name, _)| top(name))
            .collect();
        (!claimed.is_empty() && claimed.len() * 2 >= all.len()).then_some((system, parsed_paths))
    })
}

fn only_folder<'a>(names: &[&'a str]) -> Option<&'a str> {
    let (top, _) = names.first()?.split_once('/')?;
    names.iter().all(|name| name.split_once('/').is_some_and(|(folder, _)| folder == top)).then_some(top)
}

/// Whether `top`, the download's only folder, wraps the whole class. The alternative is that it is the
/// hand-in of the class's only student.
fn wraps(top: &str, names: &[&str], problems: &[String], is_on_disk: bool) -> bool {
    let inside: Vec<&str> =
        names.iter().map(|name| &name[top.len() + 1..]).filter(|name| !is_system_file(name)).collect();
    let entries: BTreeSet<String> =
        inside.iter().filter_map(|name| name.split('/').next()).map(str::to_lowercase).collect();

    let has_own_files = inside.iter().any(|name| !name.contains('/') && !plain::is_teachers_file(name));
    recognise(&inside).is_some()
        || only_folder(&inside).is_some_and(|inner| wraps(inner, &inside, problems, is_on_disk))
        || entries.len() > 1
            && !entries.iter().any(|entry| is_programs(entry, problems))
            && !(is_on_disk && has_own_files && entries.len() < 4)
}

/// Whether a file or a folder is named as a part of a program is, and not as a student.
fn is_programs(entry: &str, problems: &[String]) -> bool {
    let stem = entry.split('.').next().unwrap_or_default();
    let mut names =
        ["main", "src", "cargo", "solution"].into_iter().chain(problems.iter().map(String::as_str));
    names.any(|name| name.eq_ignore_ascii_case(stem))
}

impl HandIn {
    fn add(&mut self, item: ListedFile, parsed: ParsedPath, system: Option<&dyn CourseSystem>) {
        let receipt =
            item.place.as_ref().ok().filter(|_| parsed.is_receipt).and_then(|path| config::peek(path).ok());
        if self.id.is_empty() {
            (self.id, self.name, self.student_number) = (parsed.id, parsed.name, parsed.student_number);
        }
        // The receipt states the user name, while a file's name only suggests where the user name begins.
        if let Some((name, id)) = system.zip(receipt).and_then(|(system, text)| system.read_receipt(&text)) {
            (self.name, self.id) = (name, id);
        }
        self.feedback_file_name = self.feedback_file_name.take().or(parsed.feedback_file_name);
        if !self.attempts.iter().any(|attempt| attempt.label == parsed.attempt) {
            let (label, time, is_late) = (parsed.attempt.clone(), parsed.time.clone(), parsed.is_late);
            self.attempts.push(Attempt { label, time, is_late, ..Attempt::default() });
        }
        let attempt = self.attempts.iter_mut().find(|attempt| attempt.label == parsed.attempt);
        if let Some(attempt) = attempt
            && !parsed.is_receipt
        {
            attempt.files.push(item.renamed(parsed.file.clone()));
        }
    }
}
