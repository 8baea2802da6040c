//! A class in a few lines: the marks, what needs the teacher, and what moved.

use super::{bold, coloured, dim, in_colour_of, table};
use crate::class::figures::{Averages, Figures};
use crate::class::remarks::{self, Remark};
use crate::class::results::{ClassResults, Mark, Status, Student};
use crate::judge::Score;
use crate::report::words::PARTIAL_COLOUR;
use crate::text::display::inline;
use crate::text::messages::Locale;
use crate::text::{clip, count, some_of};

/// A class with more students gets only a summary, and its marks are only in the results folder.
const LISTED_STUDENTS: usize = 80;
const LISTED_REMARKS: usize = 40;

pub fn summary(results: &ClassResults, locale: Locale, folder: &str) -> String {
    let row = |student: &Student| {
        let mark = if student.excused { "excused".into() } else { known(student.score, student.so_far) };
        let mut row = vec![inline(&clip(&student.label(), 60)), format!("{mark:>6}")];
        row.extend(student.marks.iter().map(|mark| cell(student, mark, locale)));
        row
    };
    let header = ["Student", "  Mark"]
        .into_iter()
        .chain(results.problems.iter().map(|entry| &*entry.problem))
        .map(bold)
        .collect();
    let rows: Vec<_> = std::iter::once(header).chain(results.students.iter().map(row)).collect();
    let mut text = if results.students.len() <= LISTED_STUDENTS { table(&rows, 0) } else { String::new() };
    text += &listed("Understood", understood(results));
    text += &remarks(results);
    let moved = results.changes.iter().map(|change| {
        format!("{}: {} → {} ({})", change.name, shown(change.before), shown(change.after), change.why)
    });
    text += &listed("Marks that moved", moved.collect());
    let Figures { averages, full_marks, unmarked } = Figures::of(&results.students);
    let mut facts = vec![count(results.students.len(), "student")];
    if let Some(Averages { mean, median, are_so_far }) = averages {
        let so_far = if are_so_far { " so far" } else { "" };
        facts.extend([
            format!("mean {mean:.1}{so_far}"),
            format!("median {median:.1}{so_far}"),
            format!("{full_marks} with full marks"),
        ]);
    }
    facts.extend((unmarked > 0).then(|| coloured(format!("{unmarked} with no mark yet"), PARTIAL_COLOUR)));
    text + &format!(
        "\n{}\nOpen {}/report.html; the gradebook and feedback are beside it.\n",
        facts.join(" · "),
        inline(folder)
    )
}

/// One problem of one student. With several problems, the cell starts with that problem's mark.
fn cell(student: &Student, mark: &Mark, locale: Locale) -> String {
    let has_others = student.marks.len() > 1;
    let own_mark = if has_others && !student.excused {
        format!("{} ", known(mark.score, mark.so_far))
    } else {
        String::new()
    };
    let by_teacher = if mark.overridden || mark.adjustment.is_some() { ", by teacher" } else { "" };
    let Some(judgement) = student.result(&mark.problem) else {
        let why = if student.results.is_empty() { student.status.words() } else { "no program" };
        return own_mark + &dim(format!("{why}{by_teacher}"));
    };
    // Two names for each verdict would make several columns too wide.
    let locale = if has_others && locale == Locale::Mixed { Locale::En } else { locale };
    // A scored problem's headline has the tests' points, which need not be the mark.
    let headline =
        if judgement.scored { locale.verdict(judgement.verdict, None) } else { locale.headline(judgement) };
    let late = mark.late_penalty.map_or(String::new(), |percent| format!(", late -{percent}%"));
    let facts = dim(format!("{}/{}{late}{by_teacher}", judgement.passed, judgement.total));
    format!("{own_mark}{} {facts}", in_colour_of(judgement.verdict, inline(&headline.in_a_line())))
}

/// The output of `--dry-run`: who handed in what.
pub fn dry_run(results: &ClassResults) -> String {
    let mut text = String::new();
    for student in &results.students {
        let status = if student.status == Status::Ready {
            String::new()
        } else {
            format!("  {}", student.status.words())
        };
        text += &format!("{}{status}\n", bold(inline(&student.label())));
        text.extend(
            student
                .files
                .iter()
                .map(|file| format!("  {} {}\n", inline(&file.path), dim(inline(&file.fate.to_string())))),
        );
    }
    let students = count(results.students.len(), "student");
    text += &listed("Understood", understood(results));
    text + &remarks(results) + &format!("\n{students}, read as: {}. Nothing was judged.\n", results.layout)
}

fn understood(results: &ClassResults) -> Vec<String> {
    let by_teacher = |student: &Student| {
        let changes = student.changes_by_teacher();
        (!changes.is_empty()).then(|| format!("{}: {}", student.label(), changes.join("; ")))
    };
    results.notes.iter().cloned().chain(results.students.iter().filter_map(by_teacher)).collect()
}

fn shown(score: Option<Score>) -> String {
    score.map_or("-".into(), |score| score.to_string())
}

fn known(score: Option<Score>, so_far: Option<Score>) -> String {
    so_far.map_or(shown(score), |score| format!("{score} so far"))
}

fn remarks(results: &ClassResults) -> String {
    let line = |remark: Remark| {
        // A first line that ends with a colon leaves its cause to the next lines.
        let first = remark.text.lines().next().unwrap_or_default();
        let text = if first.ends_with(':') {
            Vec::from_iter(remark.text.split_whitespace()).join(" ")
        } else {
            first.into()
        };
        match remark.students.len() {
            0 => text,
            1..=5 => {
                format!("{}: {text}", some_of(remark.students.iter().map(|&at| results.students[at].label())))
            }
            many => format!("{}: {text}", count(many, "student")),
        }
    };
    listed("To look at", remarks::of(results).into_iter().map(line).collect())
}

pub fn listed(title: &str, lines: Vec<String>) -> String {
    let mut text: String =
        lines.iter().take(LISTED_REMARKS).map(|line| format!("  {}\n", inline(&clip(line, 300)))).collect();
    if lines.len() > LISTED_REMARKS {
        text += &format!("  … and {} more, which --json lists\n", lines.len() - LISTED_REMARKS);
    }
    if text.is_empty() { text } else { format!("\n{}\n{text}", bold(title)) }
}
