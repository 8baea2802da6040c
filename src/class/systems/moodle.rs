//! Moodle: "Download all submissions" and the offline grading worksheet.
//!
//! A worksheet's headers are in the teacher's language, so its columns are found by their order:
//! identifier, name, …, team, grade, maximum, …, time (submission), …, time (grade), comments.

use super::{BlankSheet, CourseSystem, GradeColumn, NO_MAXIMUM, SheetLayout, maximum_in, parse_each};
use crate::class::hand_in::{HandIn, ParsedPath};
use crate::class::table::Table;
use crate::text::units::parse_decimal;
use crate::text::{squashed, words};
use std::collections::HashSet;

pub struct Moodle;

/// Known headers, for a sheet whose columns were moved or removed and so cannot be found by their order.
const GRADE: &str = "grade|bewertung|성적|ocena|оцена";
const MAXIMUM: &str = "maximum grade|bestwertung|최대 성적|최고 성적|maksimalna ocena|максимална оцена";
const COMMENT: &str = "feedback comments|feedback als kommentar";
const TEAM_WORDS: &str = "team group gruppe groupe équipe grupo equipo equipe gruppo groep grupp grupa tim \
    группа команда група тим";
const TEAM_ENDINGS: [&str; 6] = ["팀", "모둠", "그룹", "班", "组", "グループ"];

impl CourseSystem for Moodle {
    fn name(&self) -> &'static str {
        "moodle"
    }

    fn parse_paths(&self, paths: &[&str]) -> Vec<Option<ParsedPath>> {
        parse_each(r"^([^/]*?)(?:_(\d*))?_assignsubmission_[a-z]+(?:_?/|_)(.+)$", paths, |found| {
            let (name, id) = (&found[1], found.get(2).map(|id| id.as_str()).filter(|id| !id.is_empty()));
            Some(ParsedPath {
                id: id.unwrap_or(name).into(),
                name: name.into(),
                file: found[3].into(),
                feedback_file_name: id.map(|id| feedback_file_name(name, id)),
                ..ParsedPath::default()
            })
        })
    }

    fn recognise_sheet(&self, sheet: &Table, hand_ins: &[HandIn]) -> Option<SheetLayout> {
        let key = sheet.column("identifier|id").unwrap_or(0);
        let word = sheet.rows.iter().find_map(|row| participant(&row[key])).map(|(word, _)| word)?;
        let is_student =
            |row: &usize| participant(&sheet.rows[*row][key]).is_some_and(|(own_word, _)| own_word == word);
        let students = Vec::from_iter((0..sheet.rows.len()).filter(is_student));
        let cells =
            |column: usize| Vec::from_iter(students.iter().map(|&row| sheet.rows[row][column].trim()));
        let times = Vec::from_iter((0..sheet.header.len()).filter(|&at| is_time_header(&sheet.header[at])));
        let maximum = sheet
            .column(MAXIMUM)
            .or_else(|| (key + 2..*times.first()?).rev().find(|&at| is_maximum(&cells(at), &cells(at - 1))));
        let grade = sheet.column(GRADE).or(maximum.map(|at| at.saturating_sub(1)));
        let scale = (key + 2..sheet.header.len()).find(|&at| maximum.is_none() && is_scale(&cells(at)));
        let grade = grade.or(scale.map(|at| at - 1));
        // A teacher's own list may have ids such as `s1234`, and headers with brackets.
        let has_long_word = word.len() > 3;
        let ids =
            HashSet::<&str>::from_iter(cells(key).into_iter().filter_map(|cell| Some(participant(cell)?.1)));
        let fits_download =
            hand_ins.iter().any(|hand_in| hand_in.feedback_file_name.is_some() && ids.contains(&*hand_in.id));
        let is_worksheet = !times.is_empty()
            && (sheet.column(GRADE).is_some() || has_long_word && grade.is_some())
            || has_long_word && fits_download && grade.is_some();
        is_worksheet.then_some(())?;

        let out_of = match maximum.and_then(|at| maximum_in(cells(at)[0])) {
            None if scale.is_some() => Err("takes a scale's labels, and not numbers"),
            stated => stated.ok_or(NO_MAXIMUM),
        };
        // A team's hand-in has the team's name, and an id that is no participant's.
        let names: HashSet<String> = hand_ins.iter().map(|hand_in| squashed(&hand_in.name)).collect();
        let has_handed_in =
            |at: &usize| cells(*at).iter().any(|cell| !cell.is_empty() && names.contains(&squashed(cell)));
        let name = Some(key + 1).filter(|&at| {
            let distinct = HashSet::<&str>::from_iter(cells(at)).len();
            Some(at) < grade && (has_handed_in(&at) || distinct > 3 || distinct == students.len())
        });
        Some(SheetLayout {
            key,
            grades: Vec::from_iter(grade.map(|at| GradeColumn { at, out_of })),
            name,
            team: (key + 2..grade?).rev().find(has_handed_in),
            time: times.first().copied().filter(|_| times.len() > 1),
            comment: sheet
                .column(COMMENT)
                .or(times.last().map(|at| at + 1).filter(|at| at + 1 == sheet.header.len())),
            students,
        })
    }

    fn id_in_download(&self, cell: &str) -> Option<String> {
        Some(participant(cell)?.1.into())
    }

    fn doubt_about_id(&self, hand_in: &HandIn) -> Option<&'static str> {
        let is_team_word = |word: &String| {
            TEAM_WORDS.split_whitespace().any(|known| known == word)
                || TEAM_ENDINGS.iter().any(|ending| word.ends_with(ending))
        };
        let is_numbered_team = hand_in
            .name
            .strip_suffix('조')
            .is_some_and(|start| start.ends_with(|c: char| c.is_ascii_digit()));
        let is_team = hand_in.feedback_file_name.is_none()
            || is_numbered_team
            || words(&hand_in.name).iter().any(is_team_word);
        is_team.then_some("the download is of teams, whose numbers are not participants' ids")
    }

    fn blank_sheet(&self, _title: &str) -> Option<BlankSheet> {
        let header = ["Identifier", "Full name", "Grade", "Last modified (grade)"].map(Into::into).into();
        let row = |id: &str, name: &str, mark: &str| {
            [&format!("Participant {id}"), name, mark, "-"].map(Into::into).into()
        };
        Some(BlankSheet { header, row })
    }
}

/// The word and the number of a cell such as `Participant 4021`.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let cell = cell.trim();
    let word = cell.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_one = word.starts_with(char::is_alphabetic) && word.len() < cell.len();
    is_one.then(|| (word.trim_end(), &cell[word.len()..]))
}

/// In any language, the header of a time ends with a bracket, as `Last modified (grade)` does.
fn is_time_header(header: &str) -> bool {
    header.trim_end().ends_with([')', '）'])
}

/// Whether a column is the maximum grade: it has the same number in every row, and no grade in the column
/// before it is higher.
fn is_maximum(cells: &[&str], grades: &[&str]) -> bool {
    let Some(maximum) = maximum_in(cells[0]) else { return false };
    let is_grade =
        |cell: &&str| ["", "-"].contains(cell) || parse_decimal(cell).is_some_and(|grade| grade <= maximum);
    cells.iter().all(|cell| maximum_in(cell) == Some(maximum)) && grades.iter().all(is_grade)
}

/// Whether a column lists a scale's labels. Moodle then puts them in every row, one on a line, in place of
/// the maximum grade.
fn is_scale(cells: &[&str]) -> bool {
    cells[0].contains('\n') && cells.iter().all(|cell| *cell == cells[0])
}

/// Moodle finds the student by the id after the first `_`, so the name before it must hold no `_`.
fn feedback_file_name(name: &str, id: &str) -> String {
    format!(
        "{}_{id}_assignsubmission_file_/feedback.html",
        name.trim_start_matches(['.', '~']).replace(['_', '/', '\\'], " ")
    )
}
