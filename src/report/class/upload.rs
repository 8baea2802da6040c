//! What goes back into the course system: its grade sheet, filled in, and a zip of feedback.

use super::{delimited, inert};
use crate::class::results::{ClassResults, Student};
use crate::class::roster::{Roster, Table};
use crate::class::systems::{CourseSystem, GradeColumn};
use crate::error::{Context, Result};
use crate::judge::Score;
use crate::store::outbox::Outbox;
use std::collections::HashSet;
use std::io::{Cursor, Write};

pub struct Upload<'a> {
    pub system: Option<&'static dyn CourseSystem>,
    /// The teacher's own, and the column to fill in.
    pub sheet: Option<(&'a Roster, GradeColumn)>,
}

impl Upload<'_> {
    pub(super) fn write(&self, results: &ClassResults, pages: &[String], outbox: &mut Outbox) -> Result<()> {
        let name = self.system.map_or("sheet", |system| system.name());
        let table = match &self.sheet {
            Some((sheet, column)) => Some(self.filled_in(&sheet.table, column, &results.students)),
            None => self.system.and_then(|system| from_nothing(system, results)),
        };
        if let Some(Table { header, rows, delimiter, is_utf16 }) = table {
            let text = format!("\u{feff}{}", delimited(std::iter::once(header).chain(rows), delimiter)?);
            let bytes = if is_utf16 {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            } else {
                text.into_bytes()
            };
            // Blackboard calls its tab-separated text `.xls`.
            let extension = if delimiter == b'\t' && name == "blackboard" { "xls" } else { "csv" };
            outbox.add(&format!("upload/{name}.{extension}"), &bytes)?;
        }
        let mut seen = HashSet::new();
        let named = results
            .students
            .iter()
            .zip(pages)
            .filter_map(|(student, page)| Some((student.in_download.as_ref()?.1.as_ref()?, page)));
        let replies: Vec<_> = named.filter(|(name, _)| seen.insert(*name)).collect();
        if replies.is_empty() {
            Ok(())
        } else {
            outbox.add("upload/feedback.zip", &zipped(&replies).or_judge("make the feedback zip")?)
        }
    }

    /// A student with no mark keeps what the sheet has, and a comment that is there stays.
    fn filled_in(&self, sheet: &Table, column: &GradeColumn, students: &[Student]) -> Table {
        let mut table = sheet.clone();
        let (key, comments) =
            self.system.map_or((None, None), |it| (it.key_column(sheet), it.comment_column(sheet)));
        for student in students {
            let Some(row) = student.sheet_row.map(|at| &mut table.rows[at]) else { continue };
            if let Some(score) = student.score {
                row[column.at] = Score((score.0 * column.out_of).round() / 100.0).to_string();
            }
            if let Some((at, comment)) =
                comments.zip(student.comment.as_ref()).filter(|(at, _)| row[*at].trim().is_empty())
            {
                // They are shown as HTML.
                row[at] = comment.replace('&', "&amp;").replace('<', "&lt;").replace('\\', "&#92;");
            }
        }
        let cells = table.rows.iter_mut().flat_map(|row| row.iter_mut().enumerate());
        cells.filter(|(at, _)| Some(*at) != key).for_each(|(_, cell)| *cell = inert(cell));
        table
    }
}

fn from_nothing(system: &dyn CourseSystem, results: &ClassResults) -> Option<Table> {
    let (header, blank_row) = system.blank_sheet(&inert(&results.title))?;
    let row = |student: &Student| {
        let mut row: Vec<String> =
            blank_row(&student.in_download.as_ref()?.0, &student.name).iter().map(|it| inert(it)).collect();
        let at = header.iter().position(|it| it == "Grade").unwrap_or(row.len() - 1);
        row[at] = student.score?.to_string();
        Some(row)
    };
    Some(Table {
        rows: results.students.iter().filter_map(row).collect(),
        header,
        delimiter: b',',
        is_utf16: false,
    })
}

fn zipped(files: &[(&String, &String)]) -> std::io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::DEFAULT)?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
