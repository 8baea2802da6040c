//! Brightspace (D2L): a download of submissions, and the exported grades.

use super::{BlankRow, CourseSystem, GradeColumn, claim_each, number_after};
use crate::class::intake::Claim;
use crate::class::roster::Table;
use crate::text::dates::parse_moment;

pub struct Brightspace;

impl CourseSystem for Brightspace {
    fn name(&self) -> &'static str {
        "brightspace"
    }

    fn claims(&self, paths: &[&str]) -> Vec<Option<Claim>> {
        // The time has no colon: `926 PM` is 9:26.
        let pattern = r"^(\d+)-\d+ - ([^/]+?) ?- ([^/]*?\d{4},? \d{1,2})[:_]?(\d\d(?: ?[AaPp]\.?[Mm]\.?)?)(?:/| - )(.+)$";
        claim_each(pattern, paths, |found| {
            let time = format!("{}:{}", &found[3], &found[4]);
            Some(Claim {
                id: found[1].into(),
                name: found[2].into(),
                file: found[5].into(),
                time: parse_moment(&time).ok(),
                attempt: time,
                ..Claim::default()
            })
        })
    }

    fn key_column(&self, sheet: &Table) -> Option<usize> {
        sheet.column("end-of-line indicator").and(sheet.column("orgdefinedid|username"))
    }

    /// A download shows neither of the sheet's keys, so the two are joined by name.
    fn id_in_download(&self, _cell: &str) -> Option<String> {
        None
    }

    fn grade_columns(&self, sheet: &Table) -> Vec<GradeColumn> {
        let columns = sheet.header.iter().enumerate().filter(|(_, header)| header.contains(" Points Grade"));
        columns
            .map(|(at, header)| GradeColumn {
                at,
                out_of: number_after(header, "MaxPoints:").unwrap_or(100.0),
            })
            .collect()
    }

    fn blank_sheet(&self, _title: &str) -> Option<(Vec<String>, BlankRow)> {
        None
    }
}
