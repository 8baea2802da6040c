//! Writes text for a spreadsheet, so that nothing a user wrote is run as a formula.

use crate::error::{Error, Result};

/// A cell that a spreadsheet will not run as a formula.
pub fn inert(cell: &str) -> String {
    let is_harmless = cell == "-" || cell.parse::<f64>().is_ok();
    let is_formula =
        cell.starts_with(['\t', '\r', '\n']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && !is_harmless { format!("'{cell}") } else { cell.into() }
}

/// Replaces control characters, since a terminal that shows the file would obey an escape byte.
pub fn without_controls(cell: &str) -> String {
    cell.replace(
        |character: char| character.is_control() && !matches!(character, '\t' | '\n' | '\r'),
        "\u{fffd}",
    )
}

/// The rows as CSV text, with this delimiter, CRLF line ends and no BOM.
pub fn delimited(rows: impl IntoIterator<Item = Vec<String>>, delimiter: u8) -> Result<String> {
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .delimiter(delimiter)
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::new());
    let printable = |row: Vec<String>| row.into_iter().map(|cell| without_controls(&cell));
    rows.into_iter().try_for_each(|row| writer.write_record(printable(row))).map_err(Error::internal)?;
    String::from_utf8(writer.into_inner().map_err(Error::internal)?).map_err(Error::internal)
}
