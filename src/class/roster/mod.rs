//! Who is in the class: a teacher's own list, or a course system's grade sheet.

mod matching;

pub use matching::{Identity, key, pair_up};

use super::hand_in::HandIn;
use super::systems::{self, CourseSystem, SheetLayout};
use super::table::{HeaderHints, Table};
use crate::error::{Error, Result};
use crate::files::UserFiles;
use crate::text::{clip, dates, some_of, squashed};
use jiff::civil::DateTime;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

/// The headers that each kind of column may have, the likeliest first.
const IDS: &str = "id|student id|student number|student no|학번|broj indeksa|indeks|identifier|id number|number|\
    orgdefinedid|sis user id|matrikelnummer|matricule|matricola|matrícula|numéro étudiant|\
    mssv|mã sinh viên|nim|学号|學號|学籍番号|öğrenci no|nr albumu|neptun kód|\
    username|user|login|sis login id|github username|github|email|email address|e-mail|이메일 주소|이메일";
const NAMES: &str = "name|full name|student name|student|이름|성명|ime i prezime|vollständiger name|nom complet|\
    nombre completo|nome completo|alumno|estudiante|étudiant|họ và tên|họ tên|nama|姓名|氏名|ad soyad|фио";
const FIRST_NAMES: &str = "first name|given name|forename|ime|vorname|prénom|nombre|nome";
const LAST_NAMES: &str =
    "last name|surname|family name|prezime|nachname|nom|apellidos|apellido|cognome|sobrenome";
const TEAMS: &str = "team|team name|group name|팀|조|tim|équipe|equipo";
const ROLES: &str = "role|역할";
/// The roles of people who get no mark.
const TEACHERS: [&str; 3] = ["teacher", "교사", "교수"];
const ASSISTANTS: [&str; 3] = ["assistant", "ta", "조교"];
const STUDENTS: [&str; 4] = ["", "student", "학생", "수강생"];
const TIMES: &str = "submitted|submitted at|submission time|handed in|last modified (submission)|\
    zuletzt geändert (abgabe)|제출 시각|제출일시|timestamp|타임스탬프";

pub struct Roster {
    pub path: PathBuf,
    pub table: Table,
    /// The course system and the sheet's layout, if the file is a course system's grade sheet.
    pub system: Option<(&'static dyn CourseSystem, SheetLayout)>,
    pub people: Vec<Person>,
    /// The teachers and assistants, whom a `role` column tells from the students.
    pub staff: Vec<Person>,
    /// Whether the marks are to be written into a copy of this file.
    pub receives_marks: bool,
    /// Notes that tell the teacher how the file was understood.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Person {
    pub row: usize,
    /// The id that the course system gives this person in a download.
    pub download_id: Option<String>,
    /// Student numbers, user names and email addresses. The main id comes first.
    pub keys: Vec<String>,
    pub name: String,
    pub team: Option<String>,
    /// When this person handed in, or why that time cannot be read.
    pub time: Option<Result<DateTime, String>>,
}

impl Person {
    pub fn id(&self) -> &str {
        self.download_id.as_ref().or(self.keys.first()).unwrap_or(&self.name)
    }

    /// The id that holds for a whole term, unlike a course system's id in one download.
    pub fn lasting_id(&self) -> &str {
        self.keys.first().map_or(self.id(), |key| key)
    }
}

/// A cell's text without what spreadsheets and web pages add: odd spaces, a leading `'` or `#`, and `.0`
/// after an id. An empty cell or a lone `-` gives `None`.
fn tidy(cell: &str) -> Option<String> {
    let cell = cell.trim().trim_start_matches(['#', '\'']);
    let whole = cell.strip_suffix(".0").filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    let words = Vec::from_iter(whole.unwrap_or(cell).split_whitespace()).join(" ");
    Some(words.nfc().collect()).filter(|cell: &String| !cell.is_empty() && cell != "-")
}

impl Roster {
    /// Reads the roster and then the sheet, where given. The sheet always receives the marks. With no sheet,
    /// the roster receives them if it is a course system's grade sheet, or if the teacher named a column.
    pub fn read_both(
        roster: Option<&Path>,
        sheet: Option<&Path>,
        names_column: bool,
        hand_ins: &[HandIn],
        user_files: &UserFiles,
    ) -> Result<Vec<Roster>> {
        let mut rosters: Vec<Roster> = roster
            .into_iter()
            .chain(sheet)
            .map(|path| Roster::read(path, hand_ins, user_files))
            .collect::<Result<_>>()?;
        if let Some(last) = rosters.last_mut() {
            last.receives_marks = last.system.is_some() || sheet.is_some() || names_column;
        }
        Ok(rosters)
    }

    pub fn course_system(&self) -> Option<&'static dyn CourseSystem> {
        self.system.as_ref().map(|(system, _)| *system)
    }

    pub fn is_teacher(&self, person: &Person) -> bool {
        has_role(&self.table, person, &TEACHERS)
    }

    /// The first person who is taken for a student only because their role is not known, and that role.
    pub fn unknown_role(&self) -> Option<(&Person, &str)> {
        let (column, mut people) = (self.table.column(ROLES)?, self.people.iter());
        let person = people.find(|person| !has_role(&self.table, person, &STUDENTS))?;
        Some((person, self.table.rows[person.row][column].trim()))
    }

    fn read(path: &Path, hand_ins: &[HandIn], user_files: &UserFiles) -> Result<Roster> {
        let lists = [IDS, NAMES, FIRST_NAMES, LAST_NAMES, TEAMS];
        let headers: HashSet<String> = lists.iter().flat_map(|list| list.split('|')).map(squashed).collect();
        let students: HashSet<String> =
            hand_ins.iter().flat_map(|hand_in| [squashed(&hand_in.id), squashed(&hand_in.name)]).collect();
        let is_header = &|cell: &str| headers.contains(&squashed(cell));
        let table = Table::read(
            path,
            &HeaderHints { is_header, is_student: &|cell| students.contains(&squashed(cell)) },
            user_files,
        )?;
        Roster::of(path, table, hand_ins)
    }

    pub(super) fn of(path: &Path, table: Table, hand_ins: &[HandIn]) -> Result<Roster> {
        let system = systems::ALL
            .into_iter()
            .find_map(|system| Some((system, system.recognise_sheet(&table, hand_ins)?)));
        let (people, other_rows) = people(&table, system.as_ref());
        let is_staff =
            |person: &Person| has_role(&table, person, &TEACHERS) || has_role(&table, person, &ASSISTANTS);
        let (staff, people): (Vec<_>, Vec<_>) = people.into_iter().partition(is_staff);
        let mut seen = HashSet::new();
        if let Some(twice) =
            people.iter().find(|person| person.id() != person.name && !seen.insert(person.id()))
        {
            return Err(Error::input(format!("{} lists the id {} twice", path.display(), twice.id()))
                .help("remove one row"));
        } else if people.is_empty() {
            return Err(Error::input(format!("{} lists nobody", path.display()))
                .help("check that it is the right file, and that it has a header such as: id,name"));
        }
        let mut notes = Vec::from_iter(
            table.sheet.iter().map(|sheet| format!("{}: the sheet `{sheet}` is read", path.display())),
        );
        let quoted = other_rows.iter().filter_map(|&row| table.rows[row].iter().find_map(|cell| tidy(cell)));
        let quoted = some_of(quoted.map(|cell| format!("`{}`", clip(&cell, 40))));
        notes.extend(
            (!quoted.is_empty()).then(|| format!("{}: rows that are no student's: {quoted}", path.display())),
        );
        let names = some_of(staff.iter().map(Person::id));
        notes.extend(
            (!staff.is_empty()).then(|| format!("{}: staff, who get no mark: {names}", path.display())),
        );
        Ok(Roster { path: path.into(), system, table, people, staff, receives_marks: false, notes })
    }
}

fn has_role(table: &Table, person: &Person, roles: &[&str]) -> bool {
    table.column(ROLES).is_some_and(|at| roles.contains(&&*table.rows[person.row][at].trim().to_lowercase()))
}

/// The students in a table, and the indices of its other rows, such as a total or a note.
fn people(table: &Table, system: Option<&(&dyn CourseSystem, SheetLayout)>) -> (Vec<Person>, Vec<usize>) {
    let found = system.map(|(_, layout)| layout.clone()).unwrap_or_default();
    let ids = Vec::from_iter(table.columns(IDS));
    // In a teacher's own list a group is more often a section than a team.
    let group = table.column("group|gruppe|모둠").filter(|_| system.is_some());
    let (team, time) = (found.team.or(table.column(TEAMS)).or(group), table.column(TIMES).or(found.time));
    let name_parts = match (table.column(NAMES), table.column(FIRST_NAMES)) {
        (whole, None) if whole.or(found.name).is_some() => Vec::from_iter(whole.or(found.name)),
        (whole, first) => first.into_iter().chain(table.column(LAST_NAMES).or(whole)).collect(),
    };
    let time_cells =
        Vec::from_iter(table.rows.iter().map(|row| time.and_then(|at| tidy(&row[at])).unwrap_or_default()));
    let times = dates::parse_column(&Vec::from_iter(time_cells.iter().map(String::as_str)));
    let person = |(row, time): (usize, Result<DateTime, String>)| {
        let cell = |at: usize| tidy(&table.rows[row][at]);
        let download_id = system.and_then(|(system, layout)| system.id_in_download(&cell(layout.key)?));
        let own_ids = ids.iter().filter(|&&at| download_id.is_none() || at != found.key);
        Person {
            row,
            keys: own_ids.filter_map(|&at| cell(at)).collect(),
            download_id,
            name: Vec::from_iter(name_parts.iter().filter_map(|&at| cell(at))).join(" "),
            team: team.and_then(cell),
            time: (!time_cells[row].is_empty()).then_some(time),
        }
    };
    let all: Vec<Person> = times.into_iter().enumerate().map(person).collect();
    let is_number = |person: &&Person| {
        person
            .keys
            .first()
            .is_some_and(|id| id.contains(|character: char| character.is_ascii_digit()) && !id.contains(' '))
    };
    let has_numbers = !name_parts.is_empty() && all.iter().filter(is_number).count() * 2 >= all.len();
    let is_student = |person: &Person| match system {
        Some((_, layout)) => layout.students.binary_search(&person.row).is_ok(),
        None => {
            !person.id().is_empty()
                && (!has_numbers || is_number(&person) || person.name.contains(char::is_alphabetic))
        }
    };
    let (people, others): (Vec<_>, Vec<_>) = all.into_iter().partition(is_student);
    // Rows above the first student, such as `Points Possible`, are the course system's own and need no note.
    let first = people.first().map_or(0, |person| person.row);
    (
        people,
        others.into_iter().map(|person| person.row).filter(|&row| system.is_none() || row > first).collect(),
    )
}
