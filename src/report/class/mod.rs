//! The files that `grade class` writes.

mod feedback;
mod gradebook;
mod overview;
mod sources;
mod upload;

use crate::class::results::{ClassResults, Student};
use crate::class::sheet::Destination;
use crate::error::Result;
use crate::store::outbox::Outbox;
use std::collections::HashSet;

pub const RESULTS: &str = "results.json";
pub const ALWAYS_WRITTEN: [&str; 4] = ["report.html", "gradebook.csv", "gradebook.xlsx", RESULTS];

/// `json` is the results' document. It is added last, so that it stands for a complete set.
pub fn write(
    results: &ClassResults,
    json: &str,
    destination: &Destination,
    outbox: &mut Outbox,
) -> Result<()> {
    let (names, pages) = (file_names(&results.students), feedback::pages(results)?);
    for (name, page) in names.iter().zip(&pages) {
        outbox.add(&format!("feedback/{name}.html"), page.as_bytes())?;
    }
    sources::write(results, &names, outbox)?;
    upload::write(destination, results, &pages, outbox)?;
    let rows = gradebook::rows(results);
    outbox.add(ALWAYS_WRITTEN[0], overview::page(results).as_bytes())?;
    outbox.add(ALWAYS_WRITTEN[1], &gradebook::csv(&rows)?)?;
    outbox.add(ALWAYS_WRITTEN[2], &gradebook::workbook(&rows)?)?;
    outbox.add(RESULTS, json.as_bytes())
}

/// A name for each student's files, which no file system takes for another's.
fn file_names(students: &[Student]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |student: &Student| {
        let plain = student.id.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "_");
        let base = crate::text::clip(&plain, 100);
        let mut forms = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}~{number}")));
        forms.find(|form| taken.insert(form.to_lowercase())).unwrap_or_default()
    };
    students.iter().map(name).collect()
}

/// What the terminal would show, with no colours.
fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

/// A cell that a spreadsheet will not run as a formula.
fn inert(cell: &str) -> String {
    let is_harmless = cell == "-" || cell.parse::<f64>().is_ok();
    let is_formula =
        cell.starts_with(['\t', '\r', '\n']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && !is_harmless { format!("'{cell}") } else { cell.into() }
}

/// A terminal that shows the file would obey an escape byte.
fn without_controls(cell: &str) -> String {
    cell.replace(|it: char| it.is_control() && !matches!(it, '\t' | '\n' | '\r'), "\u{fffd}")
}

/// With CRLF line ends and no BOM.
fn delimited(rows: impl IntoIterator<Item = Vec<String>>, delimiter: u8) -> Result<String> {
    use crate::error::Error;
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::new());
    let printable = |row: Vec<String>| row.into_iter().map(|cell| without_controls(&cell));
    rows.into_iter().try_for_each(|row| writer.write_record(printable(row))).map_err(Error::judge)?;
    String::from_utf8(writer.into_inner().map_err(Error::judge)?).map_err(Error::judge)
}
