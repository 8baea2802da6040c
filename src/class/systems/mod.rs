//! Course systems: the names in their downloads, and their grade sheets. One file a system.

mod blackboard;
mod brightspace;
mod canvas;
mod moodle;

use super::hand_in::{HandIn, ParsedPath};
use super::table::Table;
use regex_lite::{Captures, Regex};

/// The first system that fits is chosen. Canvas comes last, since its file names are the least distinctive.
pub const ALL: [&dyn CourseSystem; 4] =
    [&moodle::Moodle, &blackboard::Blackboard, &brightspace::Brightspace, &canvas::Canvas];

/// A column of a sheet that takes marks.
#[derive(Debug, Clone)]
pub struct GradeColumn {
    pub at: usize,
    /// The column's full mark, or why that is not known. The reason completes "the column …".
    pub out_of: Result<f64, &'static str>,
}

const NO_MAXIMUM: &str = "does not say what a full mark is";

/// Where things are in a course system's grade sheet.
#[derive(Debug, Clone, Default)]
pub struct SheetLayout {
    /// The column by which the system knows a student.
    pub key: usize,
    /// The indices of the rows that hold a student.
    pub students: Vec<usize>,
    pub grades: Vec<GradeColumn>,
    /// The columns of the name, team, time and comment. The roster also looks for the first three by header.
    pub name: Option<usize>,
    pub team: Option<usize>,
    pub time: Option<usize>,
    pub comment: Option<usize>,
}

impl SheetLayout {
    /// Every row with something in the key column is a student's.
    fn keyed_by(key: usize, sheet: &Table, grades: Vec<GradeColumn>) -> SheetLayout {
        let students = (0..sheet.rows.len()).filter(|&row| !sheet.rows[row][key].trim().is_empty()).collect();
        SheetLayout { key, students, grades, ..SheetLayout::default() }
    }
}

pub trait CourseSystem: Sync {
    fn name(&self) -> &'static str;

    /// What each path in a download says, if it is one of this system's.
    fn parse_paths(&self, paths: &[&str]) -> Vec<Option<ParsedPath>>;

    /// The student's name and id, from the system's note on an attempt.
    fn read_receipt(&self, _text: &str) -> Option<(String, String)> {
        None
    }

    /// Whether the ids in a download are user names, which any roster may have.
    fn ids_are_user_names(&self) -> bool {
        false
    }

    /// The sheet's columns, or `None` if it is not this system's. `hand_ins` are those of the download.
    fn recognise_sheet(&self, sheet: &Table, hand_ins: &[HandIn]) -> Option<SheetLayout>;

    /// The id that a download has for the student with this cell in the key column.
    fn id_in_download(&self, cell: &str) -> Option<String> {
        Some(cell.into())
    }

    /// Whether a grade cell means that the student is excused, and must stay.
    fn is_excused(&self, _cell: &str) -> bool {
        false
    }

    /// Why the id of this hand-in may be someone else's in an upload, if that is so.
    fn doubt_about_id(&self, _hand_in: &HandIn) -> Option<&'static str> {
        None
    }

    /// Whether a team's hand-in has the id of one of its members.
    fn teams_use_a_members_id(&self) -> bool {
        false
    }

    /// Whether the system's importer accepts a byte-order mark (BOM) that the exported sheet did not have.
    fn accepts_bom(&self) -> bool {
        true
    }

    /// The file extension that the system uses for a tab-separated sheet.
    fn tab_separated_extension(&self) -> &'static str {
        "csv"
    }

    /// The form of an upload for when the teacher gives no sheet, or `None` if a download lacks the ids that
    /// the system's sheet needs.
    fn blank_sheet(&self, title: &str) -> Option<BlankSheet>;
}

pub struct BlankSheet {
    pub header: Vec<String>,
    /// Makes a student's row from an id, a name and a mark.
    pub row: fn(&str, &str, &str) -> Vec<String>,
}

fn parse_each(
    pattern: &str,
    paths: &[&str],
    parsed: impl Fn(&Captures) -> Option<ParsedPath>,
) -> Vec<Option<ParsedPath>> {
    let pattern = Regex::new(pattern).expect("the patterns of the course systems are valid");
    paths.iter().map(|path| parsed(&pattern.captures(path)?)).collect()
}

/// The first number after `label`.
fn number_after(text: &str, label: &str) -> Option<f64> {
    let rest = text.split_once(label)?.1.trim_start_matches(|character: char| !character.is_ascii_digit());
    maximum_in(rest.split(|character: char| !character.is_ascii_digit() && !".,".contains(character)).next()?)
}

fn maximum_in(cell: &str) -> Option<f64> {
    crate::text::units::parse_decimal(cell).filter(|maximum| *maximum > 0.0)
}
