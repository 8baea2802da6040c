//! A sheet of cells, from CSV, tab-separated text or `.xlsx`.

use crate::error::{Error, Result};
use crate::files::spreadsheet::delimited;
use crate::files::zip::unpacked_size;
use crate::files::{UserFiles, config};
use crate::text::squashed;
use calamine::{Data, Reader, Xlsx};
use std::cmp::Reverse;
use std::io::Cursor;
use std::path::Path;

const MAX_CELLS: usize = 2_500_000;
const MAX_ROWS: usize = 100_000;
const MAX_UNPACKED_BYTES: u64 = 256 << 20;
/// Many cells of a small workbook can share one long text, so each run of this many bytes counts as another
/// cell towards `MAX_CELLS`.
const BYTES_IN_A_CELL: usize = 64;
const MAX_TITLE_ROWS: usize = 20;

#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    /// The rows above the header, such as a title.
    pub preamble: Vec<Vec<String>>,
    pub header: Vec<String>,
    /// The rows below the header, each as wide as the header. Empty rows are left out.
    pub rows: Vec<Vec<String>>,
    pub delimiter: u8,
    pub is_utf16: bool,
    pub has_bom: bool,
    /// The name of the sheet that was read, if the workbook has several.
    pub sheet: Option<String>,
}

/// One way to read a file: with one delimiter, or as one sheet of a workbook.
struct Interpretation {
    rows: Vec<Vec<String>>,
    /// The line on which a quote opens and is not closed.
    open_quote: Option<usize>,
    delimiter: u8,
    sheet: Option<String>,
}

/// Tests on cells that help to tell the real table from a title, a note or another sheet.
pub struct HeaderHints<'a> {
    pub is_header: &'a dyn Fn(&str) -> bool,
    pub is_student: &'a dyn Fn(&str) -> bool,
}

impl Interpretation {
    /// The index of the header row, and how many known headers it has. The header is the first row with the
    /// most known headers or, for a sheet in another language, a row shaped like a course system's header.
    fn header(&self, clues: &HeaderHints) -> Option<(usize, usize)> {
        let top = || self.rows.iter().take(MAX_TITLE_ROWS).enumerate();
        let known = top().map(|(at, row)| (at, row.iter().filter(|cell| (clues.is_header)(cell)).count()));
        let is_marked = |cell: &String| cell.trim_end().ends_with([')', '）']) || cell.contains("] |");
        let shaped =
            || top().find(|(_, row)| row.len() > 3 && row.iter().any(is_marked)).map(|(at, _)| (at, 0));
        known.filter(|(_, count)| *count > 0).min_by_key(|(_, count)| Reverse(*count)).or_else(shaped)
    }
}

impl Table {
    pub fn read(path: &Path, clues: &HeaderHints, user_files: &UserFiles) -> Result<Table> {
        user_files.hide(path);
        let bytes = config::read_bytes(path)?;
        let blame = |cause: String| {
            Error::input(format!("cannot read {}: {cause}", path.display())).help("save it as CSV or .xlsx")
        };
        let is_workbook = bytes.starts_with(b"PK\x03\x04");
        let readings = match &bytes[..] {
            _ if is_workbook => from_workbook(&bytes),
            [0xd0, 0xcf, ..] => Err("it is in Excel's old format".into()),
            _ => {
                let text = user_files.decoder.decode(&bytes, path.display());
                if text.contains('\0') {
                    return Err(blame("it has NUL bytes, as UTF-16 with no BOM does".into()));
                }
                [b',', b';', b'\t'].into_iter().map(|delimiter| from_text(&text, delimiter)).collect()
            }
        };
        let readings = readings.map_err(blame)?;
        let candidates = readings.iter().filter_map(|reading| {
            let (at, known) = reading.header(clues)?;
            let students = reading
                .rows
                .iter()
                .filter(|row| is_workbook && row.iter().any(|cell| (clues.is_student)(cell)));
            Some((Reverse((students.count(), known, reading.rows[at].len())), reading, &reading.rows[at..]))
        });
        let Some((_, reading, rows)) = candidates.min_by_key(|(rank, ..)| *rank) else {
            return Err(Error::input(format!(
                "{} has no header that says which column is which",
                path.display()
            ))
            .help("add a first row such as: id,name,team"));
        };
        if let Some(line) = reading.open_quote {
            let message = format!("{}: a quote on line {line} is not closed", path.display());
            return Err(Error::input(message).help("close the quote at the end of its cell, or remove it"));
        }
        let (width, is_filled) = (rows[0].len(), |cell: &String| !cell.trim().is_empty());
        // In a workbook, a cell beyond the header's last column is only a note. In a text file, it may mean
        // that an unquoted delimiter has split a cell in two.
        if let Some(long) = rows.iter().find(|row| !is_workbook && row.iter().skip(width).any(is_filled)) {
            let message =
                format!("{}: the row `{}` has more cells than the header", path.display(), long.join(" | "));
            return Err(Error::input(message).help("put quotes round a cell that holds a comma"));
        } else if width.saturating_mul(rows.len()) > MAX_CELLS {
            return Err(blame(too_large()));
        }
        let padded = |row: &Vec<String>| -> Vec<String> {
            row.iter().cloned().chain(std::iter::repeat(String::new())).take(width).collect()
        };
        Ok(Table {
            preamble: reading.rows[..reading.rows.len() - rows.len()].to_vec(),
            header: rows[0].iter().map(|header| header.trim().into()).collect(),
            rows: rows[1..].iter().map(padded).filter(|row| row.iter().any(is_filled)).collect(),
            delimiter: reading.delimiter,
            is_utf16: bytes.starts_with(&[0xff, 0xfe]),
            has_bom: encoding_rs::Encoding::for_bom(&bytes).is_some(),
            sheet: reading.sheet.clone().filter(|_| readings.len() > 1),
        })
    }

    pub fn to_bytes(&self, with_bom: bool) -> Result<Vec<u8>> {
        let rows = self.preamble.iter().chain([&self.header]).chain(&self.rows).cloned();
        let text = format!("{}{}", if with_bom { "\u{feff}" } else { "" }, delimited(rows, self.delimiter)?);
        Ok(if self.is_utf16 {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else {
            text.into_bytes()
        })
    }

    /// The column with the first of these headers, which `|` separates.
    pub fn column(&self, headers: &str) -> Option<usize> {
        self.columns(headers).next()
    }

    pub fn columns(&self, headers: &str) -> impl Iterator<Item = usize> {
        headers
            .split('|')
            .filter_map(|wanted| self.header.iter().position(|header| squashed(header) == squashed(wanted)))
    }
}

fn too_large() -> String {
    format!("it has more than the limit of {MAX_ROWS} rows or {MAX_CELLS} cells")
}

fn from_text(text: &str, delimiter: u8) -> Result<Interpretation, String> {
    if text.bytes().filter(|&byte| byte == delimiter).count() > MAX_CELLS {
        return Err(too_large());
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let cells = |row: csv::StringRecord| row.iter().map(Into::into).collect();
    let rows =
        reader.records().take(MAX_ROWS + 1).map(|row| row.map(cells).map_err(|error| error.to_string()));
    let rows: Vec<_> = rows.collect::<Result<_, _>>()?;
    if rows.len() > MAX_ROWS {
        return Err(too_large());
    }
    Ok(Interpretation { rows, open_quote: open_quote(text, delimiter), delimiter, sheet: None })
}

/// The CSV reader accepts a quote that is never closed, and takes the rows after it into one cell. A later
/// quote in the middle of another row does not count as closing it.
fn open_quote(text: &str, delimiter: u8) -> Option<usize> {
    let is_cell_end = |byte: u8| [delimiter, b'\n', b'\r'].contains(&byte);
    let (mut bytes, mut line, mut starts_cell) = (text.bytes().peekable(), 1, true);
    let mut opened_on = None;
    while let Some(byte) = bytes.next() {
        match (byte, opened_on) {
            (b'"', None) if starts_cell => opened_on = Some(line),
            (b'"', Some(_)) if bytes.next_if_eq(&b'"').is_some() => {}
            (b'"', Some(first)) if first < line && bytes.peek().is_some_and(|&next| !is_cell_end(next)) => {
                break;
            }
            (b'"', Some(_)) => opened_on = None,
            _ => {}
        }
        line += usize::from(byte == b'\n');
        starts_cell = is_cell_end(byte);
    }
    opened_on
}

fn from_workbook(bytes: &[u8]) -> Result<Vec<Interpretation>, String> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| cause.to_string())?;
    if unpacked_size(&mut zip) > MAX_UNPACKED_BYTES {
        return Err("it unpacks to more than the limit of 256 MB".into());
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|cause| cause.to_string())?;
    let sheets =
        workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    let (names, mut count) = (Vec::from_iter(sheets.map(|sheet| sheet.name.clone())), 0);
    let read = |name: String| {
        Ok(Interpretation {
            rows: from_sheet(&mut workbook, &name, &mut count)?,
            open_quote: None,
            delimiter: b',',
            sheet: Some(name),
        })
    };
    names.into_iter().map(read).collect()
}

/// `count` is the number of cells read from the whole workbook so far.
fn from_sheet(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    count: &mut usize,
) -> Result<Vec<Vec<String>>, String> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(|cause| cause.to_string())?;
    let (mut rows, mut last_row) = (Vec::<Vec<String>>::new(), None);
    // The sheet is read cell by cell, since one stray cell far down would make its whole range huge.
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
        *count += (column as usize).saturating_sub(row.len()) + 1 + text.len() / BYTES_IN_A_CELL;
        if *count > MAX_CELLS || row_count > MAX_ROWS {
            return Err(too_large());
        }
        row.resize(row.len().max(column as usize), String::new());
        row.push(text);
    }
    Ok(rows)
}

#[test]
fn a_quote_that_swallows_later_rows_is_found() {
    for (text, line) in [
        ("a,\"b\nc\",d\n", None),
        ("a,5\" disk,\"say \"\"hi\"\"\"\n", None),
        ("a,\"nice\" work\nb\n", None),
        ("a,b\nc,\"d\ne,f\n", Some(2)),
        ("a,\"b\nc,\"d, e\"\n", Some(1)),
    ] {
        assert_eq!(open_quote(text, b','), line, "{text}");
    }
}
