//! Who is in the class: a teacher's own list, or a course system's grade sheet.

mod matching;
mod table;

pub use matching::{Seeker, pair_up};
pub use table::{Table, squashed};

use super::systems::{self, CourseSystem, GradeColumn};
use crate::error::{Error, Result};
use crate::text::{dates::parse_moment, suggest};
use jiff::civil::DateTime;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

/// Headers, the likeliest first.
const IDS: &str = "id|student id|student number|student no|학번|broj indeksa|indeks|identifier|id number|number|\
    orgdefinedid|sis user id|username|user|login|sis login id|github username|github|email|email address|e-mail";
const NAMES: &str = "name|full name|student name|student|이름|성명|ime i prezime|vollständiger name";
const FIRST_NAMES: &str = "first name|given name|ime|vorname";
const LAST_NAMES: &str = "last name|surname|family name|prezime|nachname";
const TEAMS: &str = "team|team name|group name|팀|조|tim";
const TIMES: &str = "submitted|submitted at|submission time|handed in|last modified (submission)|\
    zuletzt geändert (abgabe)|제출 시각|제출일시";

pub struct Roster {
    pub path: PathBuf,
    pub table: Table,
    /// Set if it is that system's grade sheet.
    pub system: Option<&'static dyn CourseSystem>,
    pub people: Vec<Person>,
    /// The marks are to be written into a copy of it.
    pub is_filled_in: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Person {
    pub row: usize,
    /// The course system's id for them in a download.
    pub download_id: Option<String>,
    /// Numbers, user names and addresses. The main one comes first.
    pub keys: Vec<String>,
    pub name: String,
    pub team: Option<String>,
    /// When they handed in, or why that cannot be read.
    pub time: Option<Result<DateTime, String>>,
}

impl Person {
    pub fn id(&self) -> &str {
        self.download_id.as_ref().or(self.keys.first()).unwrap_or(&self.name)
    }
}

/// Without what spreadsheets and web pages add: odd spaces, a mark for text, and `.0` after an id.
fn tidy(cell: &str) -> Option<String> {
    let cell = cell.trim().trim_start_matches(['#', '\'']);
    let whole = cell.strip_suffix(".0").filter(|digits| digits.bytes().all(|it| it.is_ascii_digit()));
    let words = Vec::from_iter(whole.unwrap_or(cell).split_whitespace()).join(" ");
    Some(words.nfc().collect()).filter(|it: &String| !it.is_empty() && it != "-")
}

impl Roster {
    /// The last is to be filled in if it is a course system's, or is named as the sheet, or if a
    /// column is.
    pub fn read_both(roster: Option<&Path>, sheet: Option<&Path>, names_column: bool) -> Result<Vec<Roster>> {
        let mut rosters: Vec<Roster> =
            roster.into_iter().chain(sheet).map(Roster::read).collect::<Result<_>>()?;
        if let Some(last) = rosters.last_mut() {
            last.is_filled_in = last.system.is_some() || sheet.is_some() || names_column;
        }
        Ok(rosters)
    }

    fn read(path: &Path) -> Result<Roster> {
        let lists = [IDS, NAMES, FIRST_NAMES, LAST_NAMES, TEAMS];
        let known: Vec<String> = lists.iter().flat_map(|list| list.split('|')).map(squashed).collect();
        let table = Table::read(path, |cell| known.contains(&squashed(cell)))?;
        let keyed = systems::ALL.into_iter().find_map(|system| Some((system, system.key_column(&table)?)));
        let (ids, time) = (Vec::from_iter(table.columns(IDS)), table.column(TIMES));
        // In a teacher's own list a group is more often a section than a team.
        let team = table.column(TEAMS).or(table.column("group|gruppe").filter(|_| keyed.is_some()));
        let name_parts = match table.column(NAMES) {
            Some(whole) if table.column(FIRST_NAMES).is_none() => vec![whole],
            whole => {
                table.column(FIRST_NAMES).into_iter().chain(table.column(LAST_NAMES).or(whole)).collect()
            }
        };
        let person = |(row, cells): (usize, &Vec<String>)| {
            let cell = |at: usize| tidy(&cells[at]);
            if keyed.is_some_and(|(_, key)| cell(key).is_none()) {
                return None;
            }
            let download_id = keyed.and_then(|(system, key)| system.id_in_download(&cell(key)?));
            let own_ids =
                ids.iter().filter(|&&at| download_id.is_none() || keyed.is_none_or(|it| it.1 != at));
            let person = Person {
                row,
                keys: own_ids.filter_map(|&at| cell(at)).collect(),
                download_id,
                name: name_parts.iter().filter_map(|&at| cell(at)).collect::<Vec<_>>().join(" "),
                team: team.and_then(cell),
                time: time.and_then(cell).map(|text| parse_moment(&text)),
            };
            Some(person).filter(|person| !person.id().is_empty())
        };
        let people: Vec<Person> = table.rows.iter().enumerate().filter_map(person).collect();
        let mut seen = std::collections::HashSet::new();
        if let Some(twice) = people.iter().find(|it| it.id() != it.name && !seen.insert(it.id())) {
            return Err(Error::input(format!("{} lists the id {} twice", path.display(), twice.id()))
                .help("remove one row"));
        } else if people.is_empty() {
            return Err(Error::input(format!("{} lists nobody", path.display()))
                .help("check that it is the right file"));
        }
        Ok(Roster { path: path.into(), system: keyed.map(|it| it.0), table, people, is_filled_in: false })
    }

    /// The column to fill in. `wanted` is its header, or the start of that.
    pub fn grade_column(&self, wanted: Option<&str>, title: Option<&str>) -> Result<GradeColumn> {
        let (header, path) = (&self.table.header, self.path.display());
        let known = self.system.map(|system| system.grade_columns(&self.table)).unwrap_or_default();
        let named = |name: &str| {
            let starts = |at: &usize| {
                let (own, name) = (header[*at].trim().to_lowercase(), name.trim().to_lowercase());
                own.strip_prefix(&name).is_some_and(|rest| {
                    rest.is_empty() || [" (", " [", " points grade"].iter().any(|it| rest.starts_with(it))
                })
            };
            let [at] = (0..header.len()).filter(starts).collect::<Vec<_>>()[..] else { return None };
            Some(
                known
                    .iter()
                    .find(|column| column.at == at)
                    .cloned()
                    .unwrap_or(GradeColumn { at, out_of: 100.0 }),
            )
        };
        let choices = || {
            header
                .iter()
                .enumerate()
                .filter(|(at, _)| known.is_empty() || known.iter().any(|it| it.at == *at))
        };
        match (wanted, &known[..]) {
            (Some(name), _) => named(name).ok_or_else(|| {
                Error::input(format!("{path} has no one column `{name}`"))
                    .help(suggest(name, choices().map(|it| it.1.as_str())))
            }),
            (None, [only]) => Ok(only.clone()),
            (None, _) => title.and_then(named).ok_or_else(|| {
                let choices = Vec::from_iter(choices().map(|it| it.1.as_str())).join(", ");
                Error::input(format!("cannot tell which column of {path} takes the marks"))
                    .help(format!("choose with --column: {choices}"))
            }),
        }
    }
}
