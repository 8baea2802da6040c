//! What goes back into the course system: its grade sheet, filled in, and a zip of feedback.

use crate::class::Table;
use crate::class::results::{ClassResults, Student};
use crate::class::roster::Roster;
use crate::class::systems::CourseSystem;
use crate::class::upload_target::UploadTarget;
use crate::error::{Context, Result};
use crate::files::results_folder::ResultsFolder;
use crate::files::spreadsheet::inert;
use crate::judge::Score;
use std::collections::HashSet;
use std::io::{Cursor, Write};

pub fn write_sheet(
    target: &UploadTarget,
    title: &str,
    students: &[Student],
    results_folder: &mut ResultsFolder,
) -> Result<()> {
    sheet(target, title, students)?
        .map_or(Ok(()), |(name, bytes)| results_folder.add(&format!("upload/{name}"), &bytes))
}

/// The name and the content of the file to upload, if there is one.
pub fn sheet(target: &UploadTarget, title: &str, students: &[Student]) -> Result<Option<(String, Vec<u8>)>> {
    let (system, table) = match *target {
        UploadTarget::Sheet { ref sheet, column, out_of } => {
            (sheet.course_system(), Some(filled_in(sheet, column, out_of, students)))
        }
        UploadTarget::Blank { system, out_of } => {
            (Some(system), from_nothing(system, out_of, title, students))
        }
        UploadTarget::Nowhere(_) => (None, None),
    };
    let Some(table) = table else { return Ok(None) };
    let bytes = table.to_bytes(table.has_bom || system.is_none_or(|system| system.accepts_bom()))?;
    let extension =
        system.filter(|_| table.delimiter == b'\t').map_or("csv", |system| system.tab_separated_extension());
    Ok(Some((format!("{}.{extension}", system.map_or("sheet", |system| system.name())), bytes)))
}

pub fn write<'a>(
    target: &UploadTarget,
    results: &'a ClassResults,
    pages: &[String],
    as_text: &dyn Fn(usize) -> String,
    results_folder: &mut ResultsFolder,
) -> Result<()> {
    if matches!(target, UploadTarget::Nowhere(_)) {
        return Ok(());
    }
    write_sheet(target, &results.title, &results.students, results_folder)?;
    let mut seen = HashSet::new();
    let names = results
        .students
        .iter()
        .enumerate()
        .filter_map(|(at, student)| Some((at, student.in_download.as_ref()?.1.as_ref()?)));
    // Plain-text feedback starts with a BOM, so that any editor reads it as UTF-8.
    let reply = |(at, name): (usize, &'a String)| {
        (name, if name.ends_with(".txt") { format!("\u{feff}{}", as_text(at)) } else { pages[at].clone() })
    };
    let replies = Vec::from_iter(names.filter(|(_, name)| seen.insert(*name)).map(reply));
    if replies.is_empty() {
        return Ok(());
    }
    results_folder.add("upload/feedback.zip", &zipped(&replies).or_judge("make the feedback zip")?)
}

fn scaled(score: Score, out_of: f64) -> String {
    Score((score.0 * out_of).round() / 100.0).to_string()
}

/// The teacher's sheet with the marks filled in. A student who has no mark, or is excused, keeps the grade
/// that the sheet has. A comment that is already in the sheet is never replaced.
fn filled_in(sheet: &Roster, column: usize, out_of: f64, students: &[Student]) -> Table {
    // A course system wants its header first.
    let mut table = Table { preamble: Vec::new(), ..sheet.table.clone() };
    let layout = sheet.system.as_ref().map(|(_, layout)| layout);
    for student in students {
        let Some(row) = student.sheet_row.map(|at| &mut table.rows[at]) else { continue };
        if let Some(score) = student.score.filter(|_| !student.excused) {
            row[column] = scaled(score, out_of);
        }
        let free_cell = layout.and_then(|layout| layout.comment).filter(|&at| row[at].trim().is_empty());
        if let Some(at) = free_cell {
            row[at] = student.comment_to_upload();
        }
    }
    let cells = table.rows.iter_mut().flat_map(|row| row.iter_mut().enumerate());
    cells
        .filter(|(at, _)| Some(*at) != layout.map(|layout| layout.key))
        .for_each(|(_, cell)| *cell = inert(cell));
    table
}

fn from_nothing(system: &dyn CourseSystem, out_of: f64, title: &str, students: &[Student]) -> Option<Table> {
    let blank = system.blank_sheet(&inert(title))?;
    let row = |student: &Student| {
        let cells =
            (blank.row)(&student.in_download.as_ref()?.0, &student.name, &scaled(student.score?, out_of));
        Some(cells.iter().map(|cell| inert(cell)).collect())
    };
    let rows = Some(Vec::from_iter(students.iter().filter_map(row))).filter(|rows| !rows.is_empty())?;
    Some(Table {
        preamble: Vec::new(),
        header: blank.header,
        rows,
        delimiter: b',',
        is_utf16: false,
        has_bom: false,
        sheet: None,
    })
}

fn zipped(files: &[(&String, String)]) -> std::io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::DEFAULT)?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
