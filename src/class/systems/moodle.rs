//! Moodle: "Download all submissions" and the offline grading worksheet.

use super::{BlankRow, CourseSystem, GradeColumn, claim_each};
use crate::class::intake::Claim;
use crate::class::roster::Table;
use crate::text::units::parse_decimal;

pub struct Moodle;

/// Headers are in the teacher's language.
const GRADE: &str = "grade|bewertung|성적|ocena|оцена";
const MAXIMUM: &str = "maximum grade|bestwertung|최고 성적|maksimalna ocena|максимална оцена";
const COMMENT: &str = "feedback comments|feedback als kommentar";

impl CourseSystem for Moodle {
    fn name(&self) -> &'static str {
        "moodle"
    }

    fn claims(&self, paths: &[&str]) -> Vec<Option<Claim>> {
        claim_each(r"^([^/]*?)(?:_(\d*))?_assignsubmission_[a-z]+(?:_?/|_)(.+)$", paths, |found| {
            let (name, id) = (&found[1], found.get(2).map(|id| id.as_str()).filter(|id| !id.is_empty()));
            Some(Claim {
                id: id.unwrap_or(name).into(),
                name: name.into(),
                file: found[3].into(),
                reply_name: id.map(|id| reply_name(name, id)),
                ..Claim::default()
            })
        })
    }

    /// The first column, if its cells are such as `Participant 4021`.
    fn key_column(&self, sheet: &Table) -> Option<usize> {
        let has_word = |cell: &str| {
            cell.starts_with(char::is_alphabetic) && cell.ends_with(|it: char| it.is_ascii_digit())
        };
        let has_grade_time =
            sheet.header.iter().any(|header| header.ends_with(')')) && sheet.column(GRADE).is_some();
        let key = sheet.column("identifier|id").unwrap_or(0);
        (has_grade_time && sheet.rows.iter().all(|row| has_word(&row[key]))).then_some(key)
    }

    fn id_in_download(&self, cell: &str) -> Option<String> {
        cell.rsplit(|it: char| !it.is_ascii_digit()).next().map(Into::into)
    }

    fn grade_columns(&self, sheet: &Table) -> Vec<GradeColumn> {
        let stated = sheet.column(MAXIMUM).and_then(|at| parse_decimal(&sheet.rows.first()?[at]));
        Vec::from_iter(sheet.column(GRADE).map(|at| GradeColumn { at, out_of: stated.unwrap_or(100.0) }))
    }

    fn comment_column(&self, sheet: &Table) -> Option<usize> {
        sheet.column(COMMENT)
    }

    fn blank_sheet(&self, _title: &str) -> Option<(Vec<String>, BlankRow)> {
        let header = ["Identifier", "Full name", "Grade", "Last modified (grade)"].map(Into::into).into();
        Some((header, |id, name| vec![format!("Participant {id}"), name.into(), String::new(), "-".into()]))
    }
}

/// Only the id picks the student, so the name must hold no `_`.
fn reply_name(name: &str, id: &str) -> String {
    format!(
        "{}_{id}_assignsubmission_file_/feedback.html",
        name.trim_start_matches(['.', '~']).replace(['_', '/', '\\'], " ")
    )
}
