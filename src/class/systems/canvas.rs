//! Canvas: "Download Submissions" and the gradebook's CSV.

use super::{BlankSheet, CourseSystem, GradeColumn, NO_MAXIMUM, SheetLayout, maximum_in, parse_each};
use crate::class::hand_in::{HandIn, ParsedPath};
use crate::class::table::Table;

pub struct Canvas;

const ANONYMOUS: &str = "anonymous";

impl CourseSystem for Canvas {
    fn name(&self) -> &'static str {
        "canvas"
    }

    fn parse_paths(&self, paths: &[&str]) -> Vec<Option<ParsedPath>> {
        // Canvas writes names in lower case and with no punctuation.
        let named = r"([^/A-Z .-]*?)_(LATE_)?(\d+)";
        let pattern = format!(
            r"^(?:(LATE_)?anon_([A-Za-z0-9]+)|{named})_(?:(\d{{3,}})_([^/]+)|((?:text|link)\.html))$"
        );
        parse_each(&pattern, paths, |found| {
            let text = |at: usize| found.get(at).map(|text| text.as_str());
            let file = text(7).or(text(8))?;
            Some(ParsedPath {
                id: text(2).or(text(5))?.into(),
                name: text(3).unwrap_or(ANONYMOUS).into(),
                file: file.into(),
                is_late: Some(text(1).or(text(4)).is_some()),
                // Canvas renames an uploaded file after the student's own file, so HTML feedback would be
                // shown as source code. The feedback is plain text instead.
                feedback_file_name: text(6)
                    .map(|_| format!("{}feedback.txt", &found[0][..found[0].len() - file.len()])),
                ..ParsedPath::default()
            })
        })
    }

    fn recognise_sheet(&self, sheet: &Table, _hand_ins: &[HandIn]) -> Option<SheetLayout> {
        let key = sheet.column("student|lastname").and(sheet.column("section")).and(sheet.column("id"))?;
        let has_id = |header: &str| {
            let id = header.strip_suffix(')').and_then(|start| start.rsplit_once('('));
            id.is_some_and(|(_, id)| id.parse::<u64>().is_ok())
        };
        // `Points Possible`, in any language, is among the rows with no id above the students.
        let above_students = || sheet.rows.iter().take_while(|row| row[key].trim().is_empty());
        let labelled = sheet.rows.iter().filter(|row| row[0].trim() == "Points Possible");
        let out_of =
            |at: usize| labelled.clone().chain(above_students()).find_map(|row| maximum_in(&row[at]));
        let columns = (0..sheet.header.len()).filter(|&at| has_id(sheet.header[at].trim()));
        let grades = columns.map(|at| GradeColumn { at, out_of: out_of(at).ok_or(NO_MAXIMUM) }).collect();
        Some(SheetLayout::keyed_by(key, sheet, grades))
    }

    fn is_excused(&self, cell: &str) -> bool {
        ["ex", "excused"].contains(&&*cell.trim().to_lowercase())
    }

    fn doubt_about_id(&self, hand_in: &HandIn) -> Option<&'static str> {
        (hand_in.name == ANONYMOUS).then_some("the download is anonymous, so it has no user ids")
    }

    fn teams_use_a_members_id(&self) -> bool {
        true
    }

    fn accepts_bom(&self) -> bool {
        false
    }

    fn blank_sheet(&self, title: &str) -> Option<BlankSheet> {
        let header = ["Student", "ID", "Section", title].map(Into::into).into();
        Some(BlankSheet { header, row: |id, name, mark| [name, id, "", mark].map(Into::into).into() })
    }
}
