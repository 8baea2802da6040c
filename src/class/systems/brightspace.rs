//! Brightspace (D2L): a download of submissions, and the exported grades.

use super::{BlankSheet, CourseSystem, GradeColumn, NO_MAXIMUM, SheetLayout, number_after, parse_each};
use crate::class::hand_in::{HandIn, ParsedPath};
use crate::class::table::Table;
use crate::text::dates::parse_moment;

pub struct Brightspace;

impl CourseSystem for Brightspace {
    fn name(&self) -> &'static str {
        "brightspace"
    }

    fn parse_paths(&self, paths: &[&str]) -> Vec<Option<ParsedPath>> {
        // Some sites put a student number before the name. The time has no colon: `926 PM` is 9:26.
        let pattern = concat!(
            r"^(\d+)-\d+ - (?:([^/ ]*\d[^/ ]*) - )?([^/]+?) ?- ([^/-]*?\d{4}\.?|\d{4}-\d\d-\d\d|\d+-\w+-\d{4}),? ",
            r"(\d{1,2})[:_h]?(\d\d(?: ?[AaPp]\.?[Mm]\.?)?)(?:/| - )(.+)$"
        );
        parse_each(pattern, paths, |found| {
            let time = format!("{} {}:{}", &found[4], &found[5], &found[6]);
            Some(ParsedPath {
                id: found[1].into(),
                student_number: found.get(2).map(|number| number.as_str().into()),
                name: found[3].into(),
                file: found[7].into(),
                time: Some(parse_moment(&time)),
                attempt: time,
                ..ParsedPath::default()
            })
        })
    }

    fn recognise_sheet(&self, sheet: &Table, _hand_ins: &[HandIn]) -> Option<SheetLayout> {
        let key = sheet.column("end-of-line indicator").and(sheet.column("orgdefinedid|username"))?;
        let columns = sheet.header.iter().enumerate().filter(|(_, header)| header.contains(" Points Grade"));
        let column = |(at, header): (usize, &String)| GradeColumn {
            at,
            out_of: number_after(header, "MaxPoints:").ok_or(NO_MAXIMUM),
        };
        Some(SheetLayout::keyed_by(key, sheet, columns.map(column).collect()))
    }

    /// A download has neither the sheet's `OrgDefinedId` nor its `Username`, so students are matched by name.
    fn id_in_download(&self, _cell: &str) -> Option<String> {
        None
    }

    fn blank_sheet(&self, _title: &str) -> Option<BlankSheet> {
        None
    }
}
