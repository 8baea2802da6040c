//! `course.toml`: a term's assignments, and the rules that hold across them.

use crate::class::assignment::{Amount, Deadline, text_of, time_zone};
use crate::error::{Error, Result};
use crate::files::{UserFiles, config};
use crate::problem::folder;
use crate::text::{count, dates, suggest};
use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use toml::Spanned;

pub const FILE: &str = "course.toml";
const FORMAT: u32 = 1;
const MAX_ASSIGNMENTS: usize = 500;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Course {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub title: Option<String>,
    pub roster: Option<PathBuf>,
    /// The zone of the server's times, for an assignment that names none.
    #[serde(deserialize_with = "time_zone")]
    pub time_zone: Option<TimeZone>,
    /// The days by which each student may move deadlines, over the whole term.
    pub slip_days: u16,
    /// Every deadline counts as this much later.
    #[serde(deserialize_with = "duration")]
    pub grace: SignedDuration,
    /// So many of each student's lowest marks do not count.
    pub drop_lowest: usize,
    pub assignments: Vec<AssignmentEntry>,
    pub students: BTreeMap<Spanned<String>, StudentRules>,
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AssignmentEntry {
    folder: Spanned<String>,
    /// The folder that `grade class` wrote, within `folder`.
    results: Option<PathBuf>,
    weight: Option<Amount>,
    /// With `false`, the mark counts even if it is among the lowest, as an exam's does.
    may_drop: Option<bool>,
    /// With `false`, no slip day can be spent on it.
    may_slip: Option<bool>,
    /// When the server takes work, and how many attempts for each problem.
    #[serde(default, deserialize_with = "moment")]
    pub opens: Option<DateTime>,
    pub closes: Option<Deadline>,
    pub max_attempts: Option<NonZeroU32>,
    /// Students may ask the server for a counterexample.
    #[serde(default)]
    pub hunt: bool,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StudentRules {
    /// The assignments that do not count for this student.
    pub excused: Vec<Spanned<String>>,
    /// In place of the course's number.
    pub slip_days: Option<u16>,
}

fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SignedDuration, D::Error> {
    let value = toml::Value::deserialize(deserializer)?;
    let parsed = value.as_str().and_then(|text| text.trim().parse::<SignedDuration>().ok());
    parsed
        .filter(|time| !time.is_negative())
        .ok_or_else(|| D::Error::custom(format!("{value} is not a time such as \"15 min\" or \"2 hours\"")))
}

/// Unlike a deadline, a day or a minute stands for its start.
fn moment<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<DateTime>, D::Error> {
    dates::parse_moment(&text_of(toml::Value::deserialize(deserializer)?)).map(Some).map_err(D::Error::custom)
}

impl AssignmentEntry {
    pub fn name(&self) -> String {
        folder::file_name(Path::new(self.folder.get_ref()))
    }

    pub fn weight(&self) -> f64 {
        self.weight.map_or(1.0, |weight| weight.0)
    }

    pub fn may_drop(&self) -> bool {
        self.may_drop != Some(false)
    }

    pub fn may_slip(&self) -> bool {
        self.may_slip != Some(false)
    }
}

impl Course {
    /// A course with no file, whose one assignment is always open and allows hunts.
    pub fn for_practice(name: &str) -> Course {
        let entry = AssignmentEntry {
            folder: Spanned::new(0..0, name.into()),
            results: None,
            weight: None,
            may_drop: None,
            may_slip: None,
            opens: None,
            closes: None,
            max_attempts: None,
            hunt: true,
        };
        Course { assignments: vec![entry], ..Course::default() }
    }

    /// `path` is the file, or the folder that holds it.
    pub fn read(path: &Path, user_files: &UserFiles) -> Result<Course> {
        let Some(path) = (if path.is_dir() { config::find(path, FILE) } else { Some(path.into()) }) else {
            return Err(Error::input(format!("there is no {FILE} in {}", path.display())).help(
                "write one with an [[assignments]] table for each assignment, such as folder = \"hw1\"",
            ));
        };
        let path = path.strip_prefix(".").map(Path::to_owned).unwrap_or(path);
        let text = config::read(&path, user_files)?;
        let mut course: Course = config::parse_toml(&path, &text, FORMAT)?;
        course.roster = course.roster.map(|roster| path.with_file_name(roster));
        let course = Course { path, text, ..course };
        course.ensure_sound().map(|()| course)
    }

    fn ensure_sound(&self) -> Result<()> {
        if self.assignments.len() > MAX_ASSIGNMENTS
            || self.assignments.iter().all(|entry| entry.weight() == 0.0)
        {
            return Err(Error::input(format!(
                "{} must have from 1 to {MAX_ASSIGNMENTS} assignments that count",
                self.path.display()
            ))
            .help("add an [[assignments]] table with folder = \"hw1\""));
        }
        let names = Vec::from_iter(self.assignments.iter().map(AssignmentEntry::name));
        for (at, entry) in self.assignments.iter().enumerate() {
            if !self.folder(entry).is_dir() {
                return Err(self
                    .blame(&entry.folder, "there is no such folder")
                    .help(format!("write its path from the folder of {FILE}")));
            } else if names[..at].contains(&names[at]) {
                return Err(self
                    .blame(&entry.folder, format!("two assignments are called {}", names[at]))
                    .help("rename one folder"));
            } else if entry.opens.zip(entry.closes).is_some_and(|(opens, closes)| closes.0 < opens) {
                return Err(self
                    .blame(&entry.folder, "this assignment closes before it opens")
                    .help("check both dates"));
            }
        }
        let mut excused = self.students.values().flat_map(|rules| &rules.excused);
        if let Some(unknown) = excused.find(|name| !names.contains(name.get_ref())) {
            let help = suggest(unknown.get_ref(), names.iter().map(String::as_str));
            return Err(self.blame(unknown, format!("there is no assignment `{unknown}`")).help(help));
        }
        Ok(())
    }

    pub fn grace_seconds(&self) -> u64 {
        self.grace.as_secs().unsigned_abs()
    }

    pub fn folder(&self, entry: &AssignmentEntry) -> PathBuf {
        self.path.with_file_name(entry.folder.get_ref())
    }

    pub fn results_folder(&self, entry: &AssignmentEntry) -> PathBuf {
        self.folder(entry).join(entry.results.as_deref().unwrap_or("results".as_ref()))
    }

    pub fn blame(
        &self,
        value: &Spanned<String>,
        message: impl Into<crate::text::messages::Message>,
    ) -> Error {
        Error::input(message).at(&self.path, &self.text, value.span())
    }

    /// Notes that tell the teacher how the rules were understood.
    pub fn notes(&self) -> Vec<String> {
        let of_slip = format!(
            "each student has {}, spent where they bring back the most",
            count(self.slip_days.into(), "slip day")
        );
        let of_dropping = format!(
            "of each student's marks, the lowest {} left out",
            if self.drop_lowest == 1 { "is".into() } else { format!("{} are", self.drop_lowest) }
        );
        let notes = [
            (self.slip_days > 0).then_some(of_slip),
            (!self.grace.is_zero()).then(|| format!("every deadline counts as {:#} later", self.grace)),
            (self.drop_lowest > 0).then_some(of_dropping),
        ];
        notes.into_iter().flatten().collect()
    }
}
