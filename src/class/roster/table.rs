//! A sheet of cells, from CSV, tab-separated text or `.xlsx`.

use crate::error::{Error, Result};
use crate::store::archive;
use crate::text::{config, encoding};
use calamine::{Data, Reader, Xlsx};
use std::io::Cursor;
use std::path::Path;

const MAX_CELLS: usize = 2_500_000;
const MAX_ROWS: usize = 100_000;
const MAX_UNPACKED_BYTES: u64 = 256 << 20;
/// Cells of a workbook can share one long text, so a long one counts as several.
const BYTES_IN_A_CELL: usize = 64;
const MAX_TITLE_ROWS: usize = 20;

#[derive(Debug, Clone)]
pub struct Table {
    pub header: Vec<String>,
    /// Each is as long as the header. Empty ones are left out.
    pub rows: Vec<Vec<String>>,
    pub delimiter: u8,
    pub is_utf16: bool,
}

/// `First Name`, `first_name` and `FirstName` are one header.
pub fn squashed(text: &str) -> String {
    text.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}

impl Table {
    /// The header is the first row with a cell that `is_header` knows.
    pub fn read(path: &Path, is_header: impl Fn(&str) -> bool) -> Result<Table> {
        let bytes = config::read_bytes(path)?;
        let blame = |cause: String| {
            Error::input(format!("cannot read {}: {cause}", path.display())).help("save it as CSV or .xlsx")
        };
        let text = encoding::decode(if bytes.starts_with(b"PK") { &[] } else { &bytes });
        let readings = match &bytes[..] {
            [b'P', b'K', 3, 4, ..] => vec![(b',', from_workbook(&bytes).map_err(blame)?)],
            [0xd0, 0xcf, ..] => return Err(blame("it is in Excel's old format".into())),
            _ => [b'\t', b';', b',']
                .map(|it| Ok((it, from_text(&text, it)?)))
                .into_iter()
                .collect::<Result<_, _>>()
                .map_err(blame)?,
        };
        let known = |row: &Vec<String>| row.iter().filter(|cell| is_header(cell)).count();
        let headers = readings.iter().filter_map(|(delimiter, rows)| {
            let best = rows.iter().take(MAX_TITLE_ROWS).map(known).max().filter(|&count| count > 0)?;
            let at = rows.iter().position(|row| known(row) == best)?;
            Some((best, rows[at].len(), *delimiter, &rows[at..]))
        });
        let Some((_, width, delimiter, rows)) = headers.max_by_key(|it| (it.0, it.1)) else {
            return Err(Error::input(format!(
                "{} has no header that says which column is which",
                path.display()
            ))
            .help("add a first row such as: id,name,team"));
        };
        let is_filled = |cell: &String| !cell.trim().is_empty();
        if let Some(long) = rows.iter().find(|row| row.iter().skip(width).any(is_filled)) {
            let message =
                format!("{}: the row `{}` has more cells than the header", path.display(), long.join(" | "));
            return Err(Error::input(message).help("put quotes round a cell that holds a comma"));
        }
        let padded = |row: &Vec<String>| {
            row.iter().cloned().chain(std::iter::repeat(String::new())).take(width).collect()
        };
        if width.saturating_mul(rows.len()) > MAX_CELLS {
            return Err(blame(too_large()));
        }
        let body = rows[1..].iter().filter(|row| row.iter().any(is_filled)).map(padded).collect();
        Ok(Table {
            header: rows[0].clone(),
            rows: body,
            delimiter,
            is_utf16: bytes.starts_with(&[0xff, 0xfe]),
        })
    }

    /// The column with the first of these headers, which `|` separates.
    pub fn column(&self, headers: &str) -> Option<usize> {
        self.columns(headers).next()
    }

    pub fn columns(&self, headers: &str) -> impl Iterator<Item = usize> {
        headers
            .split('|')
            .filter_map(|wanted| self.header.iter().position(|it| squashed(it) == squashed(wanted)))
    }
}

fn too_large() -> String {
    format!("it has more than the limit of {MAX_ROWS} rows or {MAX_CELLS} cells")
}

fn from_text(text: &str, delimiter: u8) -> Result<Vec<Vec<String>>, String> {
    if text.bytes().filter(|&byte| byte == delimiter).count() > MAX_CELLS {
        return Err(too_large());
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let cells = |row: csv::StringRecord| row.iter().map(Into::into).collect();
    let rows = reader.records().take(MAX_ROWS + 1).map(|row| row.map(cells).map_err(|it| it.to_string()));
    Some(rows.collect::<Result<Vec<_>, _>>()?).filter(|rows| rows.len() <= MAX_ROWS).ok_or_else(too_large)
}

fn from_workbook(bytes: &[u8]) -> Result<Vec<Vec<String>>, String> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| cause.to_string())?;
    if archive::unpacked_size(&mut zip) > MAX_UNPACKED_BYTES {
        return Err("it unpacks to more than the limit of 256 MB".into());
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|cause| cause.to_string())?;
    let first = workbook.sheet_names().first().cloned().unwrap_or_default();
    let (mut cells, mut rows) =
        (workbook.worksheet_cells_reader(&first).map_err(|it| it.to_string())?, Vec::<Vec<String>>::new());
    let (mut last_row, mut count) = (None, 0);
    // Cell by cell, since a stray one far down would make the whole range huge.
    while let Some(cell) = cells.next_cell().map_err(|cause| cause.to_string())? {
        let ((row, column), value) = (cell.get_position(), Data::from(cell.get_value().clone()));
        let text = match value {
            Data::Empty => continue,
            Data::DateTime(moment) => {
                let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
            other => other.to_string(),
        };
        rows.extend((last_row.replace(row) != Some(row)).then(Vec::new));
        let row_count = rows.len();
        let Some(row) = rows.last_mut() else { continue };
        count += (column as usize).saturating_sub(row.len()) + 1 + text.len() / BYTES_IN_A_CELL;
        if count > MAX_CELLS || row_count > MAX_ROWS {
            return Err(too_large());
        }
        row.resize(row.len().max(column as usize), String::new());
        row.push(text);
    }
    Ok(rows)
}
