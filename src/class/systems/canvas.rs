//! Canvas: "Download Submissions" and the gradebook's CSV.

use super::{BlankRow, CourseSystem, GradeColumn, claim_each};
use crate::class::intake::Claim;
use crate::class::roster::Table;
use crate::text::units::parse_decimal;

pub struct Canvas;

impl CourseSystem for Canvas {
    fn name(&self) -> &'static str {
        "canvas"
    }

    fn claims(&self, paths: &[&str]) -> Vec<Option<Claim>> {
        // Canvas writes names in lower case and with no punctuation.
        let named = r"([^/A-Z .-]*?)_(LATE_)?(\d+)";
        let pattern = format!(
            r"^(?:(LATE_)?anon_([A-Za-z0-9]+)|{named})_(?:(\d{{3,}})_([^/]+)|((?:text|link)\.html))$"
        );
        claim_each(&pattern, paths, |found| {
            let text = |at: usize| found.get(at).map(|text| text.as_str());
            let file = text(7).or(text(8))?;
            Some(Claim {
                id: text(2).or(text(5))?.into(),
                name: text(3).unwrap_or("anonymous").into(),
                file: file.into(),
                is_late: Some(text(1).or(text(4)).is_some()),
                reply_name: text(6)
                    .map(|_| format!("{}feedback.html", &found[0][..found[0].len() - file.len()])),
                ..Claim::default()
            })
        })
    }

    fn key_column(&self, sheet: &Table) -> Option<usize> {
        sheet.column("student|lastname").and(sheet.column("section")).and(sheet.column("id"))
    }

    fn grade_columns(&self, sheet: &Table) -> Vec<GradeColumn> {
        let possible = sheet.rows.iter().find(|row| row[0].trim() == "Points Possible");
        let has_id = |header: &str| {
            header
                .strip_suffix(')')
                .and_then(|it| it.rsplit_once('('))
                .is_some_and(|it| it.1.parse::<u64>().is_ok())
        };
        let columns = (0..sheet.header.len()).filter(|&at| has_id(sheet.header[at].trim()));
        let out_of = |at: usize| possible.and_then(|row| parse_decimal(&row[at])).unwrap_or(100.0);
        columns.map(|at| GradeColumn { at, out_of: out_of(at) }).collect()
    }

    fn blank_sheet(&self, title: &str) -> Option<(Vec<String>, BlankRow)> {
        let header = ["Student", "ID", "Section", title].map(Into::into).into();
        Some((header, |id, name| [name, id, "", ""].map(Into::into).into()))
    }
}
