//! Course systems: the names in their downloads, and their grade sheets. One file a system.

mod blackboard;
mod brightspace;
mod canvas;
mod moodle;

use super::intake::Claim;
use super::roster::Table;
use regex_lite::{Captures, Regex};

/// Canvas comes last, since its names say the least.
pub const ALL: [&dyn CourseSystem; 4] =
    [&moodle::Moodle, &blackboard::Blackboard, &brightspace::Brightspace, &canvas::Canvas];

/// A column of a sheet that takes marks.
#[derive(Debug, Clone)]
pub struct GradeColumn {
    pub at: usize,
    /// What a full mark is there.
    pub out_of: f64,
}

pub trait CourseSystem: Sync {
    fn name(&self) -> &'static str;

    /// What each path in a download says, if it is one of this system's.
    fn claims(&self, paths: &[&str]) -> Vec<Option<Claim>>;

    fn name_in_receipt(&self, _text: &str) -> Option<String> {
        None
    }

    /// The column that names a sheet's students, if the sheet is this system's.
    fn key_column(&self, sheet: &Table) -> Option<usize>;

    /// The id that a download has for the student with this cell in the key column.
    fn id_in_download(&self, cell: &str) -> Option<String> {
        Some(cell.into())
    }

    fn grade_columns(&self, sheet: &Table) -> Vec<GradeColumn>;

    fn comment_column(&self, _sheet: &Table) -> Option<usize> {
        None
    }

    /// The header of a sheet made from nothing, and its row for an id and a name.
    fn blank_sheet(&self, title: &str) -> Option<(Vec<String>, BlankRow)>;
}

pub type BlankRow = fn(&str, &str) -> Vec<String>;

fn claim_each(
    pattern: &str,
    paths: &[&str],
    claim: impl Fn(&Captures) -> Option<Claim>,
) -> Vec<Option<Claim>> {
    let pattern = Regex::new(pattern).expect("the patterns of the course systems are valid");
    paths.iter().map(|path| claim(&pattern.captures(path)?)).collect()
}

/// The first number after `label`.
fn number_after(text: &str, label: &str) -> Option<f64> {
    let rest = text.split_once(label)?.1.trim_start_matches(|it: char| !it.is_ascii_digit());
    crate::text::units::parse_decimal(
        rest.split(|it: char| !it.is_ascii_digit() && !".,".contains(it)).next()?,
    )
}
