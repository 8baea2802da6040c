//! What `grade gradebook` writes and prints.

use super::class::gradebook::{self, SheetCell};
use super::class::{file_names, upload};
use super::student::{self, Block};
use super::terminal::{bold, dim, table};
use crate::class::results::Student;
use crate::class::upload_target::UploadTarget;
use crate::class::{GRADEBOOK_CSV, GRADEBOOK_XLSX};
use crate::course::{AssignmentMark, Gradebook, Standing, TermMark};
use crate::error::Result;
use crate::files::results_folder::ResultsFolder;
use crate::judge::Score;
use crate::text::count;
use crate::text::display::{inline, safe};
use crate::text::messages::{Locale, say};

pub const TERM_FILE: &str = "gradebook.json";

pub fn publish(
    book: &Gradebook,
    json: &str,
    target: &UploadTarget,
    locale: Locale,
    mut folder: ResultsFolder,
) -> Result<()> {
    let students = as_students(book, target);
    for (term, name) in book.students.iter().zip(file_names(&students)) {
        let page = student::page_of(&book.title, &blocks(&book.title, term, locale), locale)?;
        folder.add(&format!("feedback/{name}.html"), page.as_bytes())?;
    }
    upload::write_sheet(target, &book.title, &students, &mut folder)?;
    let rows = rows(book);
    folder.add(GRADEBOOK_CSV, &gradebook::csv(&rows)?)?;
    folder.add(GRADEBOOK_XLSX, &gradebook::workbook(&rows)?)?;
    folder.add(TERM_FILE, json.as_bytes())?;
    folder.publish()
}

/// The term's marks in the form that fills in a sheet.
pub fn as_students(book: &Gradebook, target: &UploadTarget) -> Vec<Student> {
    let excused_rows = target.excused_rows();
    let as_student = |term: &TermMark| Student {
        id: term.id.clone(),
        score: term.score,
        sheet_row: term.sheet_row,
        excused: term.sheet_row.is_some_and(|row| excused_rows.contains(&row)),
        ..Student::default()
    };
    book.students.iter().map(as_student).collect()
}

pub fn blocks(title: &str, term: &TermMark, locale: Locale) -> Vec<Block> {
    let mark = term.score.map_or(say!(locale, "page-not-marked"), |score| format!("{score} / 100"));
    let mut blocks = vec![Block::Title(safe(title)), Block::Paragraph(safe(&label(term))), Block::Mark(mark)];
    blocks.extend(student::sum(&term.sum, locale));
    if term.slip_days_left > 0 || term.marks.iter().any(|mark| mark.slip_days > 0) {
        blocks.push(Block::Paragraph(say!(
            locale,
            "term-days-left",
            days = usize::from(term.slip_days_left)
        )));
    }
    blocks
}

fn label(term: &TermMark) -> String {
    if term.name == term.id { term.id.clone() } else { format!("{} ({})", term.name, term.id) }
}

fn sum_in_a_line(term: &TermMark) -> String {
    let lines = term.sum.iter().map(|line| {
        if line.value.is_empty() {
            line.label.to_string()
        } else {
            format!("{} = {}", line.label, line.value)
        }
    });
    Vec::from_iter(lines).join("; ")
}

pub fn rows(book: &Gradebook) -> Vec<Vec<SheetCell>> {
    let mut header = Vec::from(["id", "name", "score", "so far"].map(SheetCell::text));
    header.extend(book.assignments.iter().map(|assignment| SheetCell::text(&assignment.name)));
    header.extend(["slip days left", "sum", "flags", "comments"].map(SheetCell::text));
    let row = |term: &TermMark| {
        let mut row = vec![
            SheetCell::text(&term.id),
            SheetCell::text(&term.name),
            SheetCell::Number(term.score),
            SheetCell::Number(term.so_far),
        ];
        row.extend(term.marks.iter().map(|mark| match mark.standing {
            Standing::Excused => SheetCell::text("excused"),
            // As text, a mark so far stays out of the teacher's own formulas.
            _ => {
                mark.so_far.map_or(SheetCell::Number(mark.score), |score| {
                    SheetCell::text(&format!("{score} so far"))
                })
            }
        }));
        row.push(SheetCell::Number(Some(Score(term.slip_days_left.into()))));
        let comments = term.marks.iter().filter(|mark| !mark.comments.is_empty());
        let comments =
            Vec::from_iter(comments.map(|mark| format!("{}: {}", mark.assignment, mark.comments.join("; "))));
        row.extend(
            [sum_in_a_line(term), term.flags.join("; "), comments.join("\n")]
                .map(|text| SheetCell::text(&text)),
        );
        row
    };
    std::iter::once(header).chain(book.students.iter().map(row)).collect()
}

/// A table of the marks, with each student's sum beside their mark.
pub fn summary(book: &Gradebook, folder: &str) -> String {
    let cell = |mark: &AssignmentMark| {
        let slipped = if mark.slip_days > 0 {
            format!(", {}", count(mark.slip_days.into(), "slip day"))
        } else {
            String::new()
        };
        match (mark.standing, mark.score) {
            (Standing::Excused, _) => dim("excused"),
            (Standing::Dropped, Some(score)) => dim(format!("{score} dropped{slipped}")),
            (_, Some(score)) => format!("{score}{}", dim(slipped)),
            (_, None) => mark.so_far.map_or("open".into(), |score| format!("open, {score} so far")),
        }
    };
    let row = |term: &TermMark| {
        let mut shares =
            Vec::from_iter(term.sum.iter().map(|line| &*line.value).filter(|value| !value.is_empty()));
        let total = shares.pop().unwrap_or_default();
        let so_far = if term.score.is_none() { " so far" } else { "" };
        let sum = if shares.is_empty() {
            String::new()
        } else if shares.len() == 1 {
            format!("{total}{so_far}")
        } else {
            format!("{} = {total}{so_far}", shares.join(" + "))
        };
        let mark = format!("{:>6}", term.score.map_or("-".into(), |score| score.to_string()));
        [inline(&label(term)), mark]
            .into_iter()
            .chain(term.marks.iter().map(cell))
            .chain([dim(sum)])
            .collect()
    };
    let names = book
        .assignments
        .iter()
        .map(|assignment| inline(&format!("{} ×{}", assignment.name, assignment.weight)));
    let header = ["Student".into(), "  Mark".into()]
        .into_iter()
        .chain(names)
        .chain(["Sum".into()])
        .map(bold)
        .collect();
    let mut text = table(&Vec::from_iter(std::iter::once(header).chain(book.students.iter().map(row))), 0);

    let ungraded = book.assignments.iter().filter(|assignment| !assignment.graded);
    let ungraded = ungraded
        .map(|assignment| format!("{} has no results yet; run `grade class` in its folder", assignment.name));
    let flags = book
        .students
        .iter()
        .flat_map(|term| term.flags.iter().map(|flag| format!("{}: {flag}", label(term))));
    text += &super::terminal::class::listed("Understood", book.notes.clone());
    text += &super::terminal::class::listed("To look at", ungraded.chain(flags).collect());
    let open = book.students.iter().filter(|term| term.score.is_none()).count();
    let open = if open > 0 { format!(" · {open} with no mark yet") } else { String::new() };
    text + &format!(
        "\n{}{open}\nThe gradebook, and a page with each student's sum, are in {}.\n",
        count(book.students.len(), "student"),
        inline(folder)
    )
}
