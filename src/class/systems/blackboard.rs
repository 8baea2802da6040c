//! Blackboard Learn: "Assignment File Download" and the Grade Center's sheet.

use super::{BlankSheet, CourseSystem, GradeColumn, NO_MAXIMUM, SheetLayout, number_after, parse_each};
use crate::class::hand_in::{HandIn, ParsedPath};
use crate::class::table::Table;
use jiff::civil::DateTime;

pub struct Blackboard;

impl CourseSystem for Blackboard {
    fn name(&self) -> &'static str {
        "blackboard"
    }

    fn parse_paths(&self, paths: &[&str]) -> Vec<Option<ParsedPath>> {
        // The word before the time is `attempt`, or its translation.
        let pattern = r"^([^/]+?_[^/]+?)_[^_/]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))$";
        let mut parsed_paths = parse_each(pattern, paths, |found| {
            Some(ParsedPath {
                id: found[1].into(),
                file: found.get(3).map_or("", |file| file.as_str()).into(),
                attempt: found[2].into(),
                time: Some(
                    DateTime::strptime("%Y-%m-%d-%H-%M-%S", &found[2]).map_err(|error| error.to_string()),
                ),
                is_receipt: found.get(3).is_none(),
                ..ParsedPath::default()
            })
        });
        // The assignment's title and a user name may both hold `_`, so the title is taken to be the prefix
        // that all the file names share.
        let first = parsed_paths.iter().flatten().next().map_or(String::new(), |parsed| parsed.id.clone());
        let is_shared = |start: &&str| {
            parsed_paths.iter().flatten().all(|parsed| parsed.id.starts_with(start) && parsed.id != *start)
        };
        let title =
            first.rmatch_indices('_').map(|(at, _)| &first[..=at]).find(is_shared).unwrap_or_default();
        for parsed in parsed_paths.iter_mut().flatten() {
            parsed.id.drain(..title.len());
            parsed.name.clone_from(&parsed.id);
        }
        parsed_paths
    }

    /// Reads the name and the user name from a first line such as `Name: Mira Tolvan (mtolvan)`.
    fn read_receipt(&self, text: &str) -> Option<(String, String)> {
        let (name, user) =
            text.lines().next()?.split_once(':')?.1.trim().strip_suffix(')')?.rsplit_once('(')?;
        Some((name.trim().into(), user.into()))
    }

    fn ids_are_user_names(&self) -> bool {
        true
    }

    fn recognise_sheet(&self, sheet: &Table, hand_ins: &[HandIn]) -> Option<SheetLayout> {
        let column = |(at, header): (usize, &String)| {
            header.rsplit_once('|')?.1.trim().parse::<u64>().ok()?;
            let is_total = header.starts_with("Total") || header.starts_with("Weighted Total");
            let out_of =
                header.rsplit_once('[').and_then(|(_, scale)| number_after(scale, ":")).ok_or(NO_MAXIMUM);
            (!is_total).then_some(GradeColumn { at, out_of })
        };
        let grades: Vec<GradeColumn> = sheet.header.iter().enumerate().filter_map(column).collect();
        // The header `Username` may be translated, so that column is also recognised by the ids in it.
        let has_user = |at: &usize| {
            sheet.rows.iter().any(|row| hand_ins.iter().any(|hand_in| hand_in.id == row[*at].trim()))
        };
        let first_grade = grades.first()?.at;
        let key = sheet.column("username").or_else(|| (0..first_grade).find(has_user))?;
        Some(SheetLayout {
            comment: sheet.column("feedback to learner"),
            ..SheetLayout::keyed_by(key, sheet, grades)
        })
    }

    fn tab_separated_extension(&self) -> &'static str {
        "xls"
    }

    fn blank_sheet(&self, title: &str) -> Option<BlankSheet> {
        let header = vec!["Username".into(), title.into()];
        Some(BlankSheet { header, row: |id, _, mark| vec![id.into(), mark.into()] })
    }
}
