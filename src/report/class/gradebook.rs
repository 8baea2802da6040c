//! The marks as a table, in CSV and in `.xlsx`.

use crate::class::results::{ClassResults, ProblemEntry, Student};
use crate::error::{Error, Result};
use crate::files::spreadsheet::{delimited, inert, without_controls};
use crate::judge::Score;
use crate::text::clip;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

/// Excel's limit is 32,767 characters.
const LONGEST_CELL: usize = 30_000;

pub enum SheetCell {
    Text(String),
    Number(Option<Score>),
}

impl SheetCell {
    pub fn text(text: &str) -> SheetCell {
        SheetCell::Text(clip(&without_controls(text), LONGEST_CELL))
    }
}

/// The columns of one check: its points and, if the teacher marks it for anyone, the comment.
struct CheckColumn<'a> {
    problem: &'a str,
    check: &'a str,
    has_comment: bool,
}

impl<'a> CheckColumn<'a> {
    fn all(results: &'a ClassResults) -> Vec<CheckColumn<'a>> {
        let mut columns = Vec::<CheckColumn>::new();
        for ProblemEntry { problem, .. } in &results.problems {
            let judgements = results.students.iter().filter_map(|student| student.result(problem));
            for check in judgements.flat_map(|judgement| &judgement.checks) {
                match columns.iter_mut().find(|known| known.problem == problem && known.check == check.name) {
                    Some(known) => known.has_comment |= check.manual,
                    None => {
                        columns.push(CheckColumn { problem, check: &check.name, has_comment: check.manual })
                    }
                }
            }
        }
        columns
    }

    fn header(&self) -> impl Iterator<Item = SheetCell> {
        let titles = ["points"].into_iter().chain(self.has_comment.then_some("comment"));
        titles.map(|title| SheetCell::text(&format!("{} {} {title}", self.problem, self.check)))
    }

    fn cells(&self, student: &Student) -> Vec<SheetCell> {
        let mut checks = student.result(self.problem).into_iter().flat_map(|judgement| &judgement.checks);
        let check = checks.find(|check| check.name == self.check);
        let comment = SheetCell::text(check.and_then(|check| check.comment.as_deref()).unwrap_or_default());
        let points = SheetCell::Number(check.and_then(|check| check.score));
        [points].into_iter().chain(self.has_comment.then_some(comment)).collect()
    }
}

/// The gradebook's rows: the header, and then a row for each student.
pub fn rows(results: &ClassResults) -> Vec<Vec<SheetCell>> {
    let text = SheetCell::text;
    let mut header = Vec::from(["id", "name", "score", "status"].map(text));
    for entry in &results.problems {
        header.extend(
            ["score", "verdict", "passed", "late penalty"]
                .map(|column| text(&format!("{} {column}", entry.problem))),
        );
    }
    header.extend(["roster id", "team", "comment", "flags", "so far"].map(text));
    let checks = CheckColumn::all(results);
    header.extend(checks.iter().flat_map(CheckColumn::header));
    let row = |student: &Student| {
        let mut row = vec![
            text(&student.id),
            text(&student.name),
            SheetCell::Number(student.score.filter(|_| !student.excused)),
            text(student.standing()),
        ];
        for mark in &student.marks {
            let result = student.result(&mark.problem);
            let verdict = result.map_or(String::new(), |judgement| judgement.verdict.to_string());
            let passed = result
                .filter(|judgement| judgement.score.is_some())
                .map(|judgement| Score(judgement.passed as f64));
            row.extend([
                SheetCell::Number(mark.score.filter(|_| !student.excused)),
                text(&verdict),
                SheetCell::Number(passed),
                SheetCell::Number(mark.late_penalty),
            ]);
        }
        row.extend(
            [&student.roster_id, &student.team, &student.comment]
                .map(|cell| text(cell.as_deref().unwrap_or_default())),
        );
        row.push(text(
            &[student.changes_by_teacher(), student.flags.iter().map(ToString::to_string).collect()]
                .concat()
                .join("; "),
        ));
        row.push(SheetCell::Number(student.so_far.filter(|_| !student.excused)));
        row.extend(checks.iter().flat_map(|column| column.cells(student)));
        row
    };
    std::iter::once(header).chain(results.students.iter().map(row)).collect()
}

/// Excel reads UTF-8 only after a BOM.
pub fn csv(rows: &[Vec<SheetCell>]) -> Result<Vec<u8>> {
    let show = |cell: &SheetCell| match cell {
        SheetCell::Text(text) => inert(text),
        SheetCell::Number(number) => number.map_or(String::new(), |number| number.to_string()),
    };
    Ok(format!("\u{feff}{}", delimited(rows.iter().map(|row| row.iter().map(show).collect()), b',')?)
        .into_bytes())
}

pub fn workbook(rows: &[Vec<SheetCell>]) -> Result<Vec<u8>> {
    let build = || -> Result<Vec<u8>, XlsxError> {
        let (mut workbook, heading, as_text) =
            (Workbook::new(), Format::new().set_bold(), Format::new().set_num_format("@"));
        // The creation date is fixed, so that the same marks always make the same file.
        workbook.set_properties(
            &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
        );
        let sheet = workbook.add_worksheet().set_name("Marks")?.set_freeze_panes(1, 2)?;
        for (row, cells) in (0..).zip(rows) {
            for (column, cell) in (0..).zip(cells) {
                match cell {
                    SheetCell::Text(text) => sheet.write_string_with_format(
                        row,
                        column,
                        text,
                        if row == 0 { &heading } else { &as_text },
                    )?,
                    SheetCell::Number(Some(number)) => sheet.write_number(row, column, number.0)?,
                    SheetCell::Number(None) => continue,
                };
            }
        }
        sheet
            .autofilter(0, 0, rows.len() as u32 - 1, rows[0].len() as u16 - 1)?
            .set_autofit_max_width(400)
            .autofit();
        workbook.save_to_buffer()
    };
    build().map_err(|cause| Error::judge(format!("cannot make the workbook: {cause}")))
}
