//! A class in a few lines: the marks, what needs the teacher, and what moved.

use super::{bold, coloured, dim, in_colour_of, table};
use crate::class::results::{ClassResults, Status, Student};
use crate::judge::Score;
use crate::report::words::PARTIAL_COLOUR;
use crate::text::display::inline;
use crate::text::messages::Locale;
use crate::text::{clip, count};

/// A larger class is summed up, and its marks are left to the files.
const LISTED_STUDENTS: usize = 80;
const LISTED_REMARKS: usize = 40;

pub fn summary(results: &ClassResults, locale: Locale, folder: &str) -> String {
    let row = |student: &Student| {
        let mark = if student.status == Status::Unfinished {
            student.status.words().into()
        } else {
            shown(student.score)
        };
        let mut row = vec![inline(&clip(&student.label(), 60)), format!("{mark:>6}")];
        row.extend(student.marks.iter().map(|mark| match student.result(&mark.problem) {
            Some(it) => format!(
                "{} {}",
                in_colour_of(it.verdict, inline(&locale.headline(it).text)),
                dim(format!(
                    "{}/{}{}",
                    it.passed,
                    it.total,
                    mark.late_penalty.map_or(String::new(), |it| format!(", late -{it}%"))
                ))
            ),
            None => dim(if student.results.is_empty() { student.status.words() } else { "no program" }),
        }));
        row
    };
    let header = ["Student", "  Mark"]
        .into_iter()
        .chain(results.problems.iter().map(|it| &*it.problem))
        .map(bold)
        .collect();
    let rows: Vec<_> = std::iter::once(header).chain(results.students.iter().map(row)).collect();
    let mut text = if results.students.len() <= LISTED_STUDENTS { table(&rows, 0) } else { String::new() };
    text += &listed("Understood", understood(results));
    text += &remarks(results);
    let moved = results
        .changes
        .iter()
        .map(|it| format!("{}: {} → {} ({})", it.name, shown(it.before), shown(it.after), it.why));
    text += &listed("Marks that moved", moved.collect());
    let mut scores: Vec<f64> = results.students.iter().filter_map(|student| Some(student.score?.0)).collect();
    scores.sort_by(f64::total_cmp);
    let mut facts = vec![count(results.students.len(), "student")];
    if !scores.is_empty() {
        facts.push(format!("mean {:.1}", scores.iter().sum::<f64>() / scores.len() as f64));
        facts
            .push(format!("median {:.1}", (scores[(scores.len() - 1) / 2] + scores[scores.len() / 2]) / 2.0));
        facts.push(format!("{} with full marks", scores.iter().filter(|&&score| score == 100.0).count()));
    }
    let unmarked = results.students.len() - scores.len();
    facts.extend((unmarked > 0).then(|| coloured(format!("{unmarked} with no mark yet"), PARTIAL_COLOUR)));
    text + &format!(
        "\n{}\nOpen {}/report.html; the gradebook and feedback are beside it.\n",
        facts.join(" · "),
        inline(folder)
    )
}

/// Who handed in what.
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
                .map(|file| format!("  {} {}\n", inline(&file.path), dim(inline(&file.fate)))),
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

fn remarks(results: &ClassResults) -> String {
    let mut flagged: Vec<(&str, Vec<String>)> = Vec::new();
    for student in &results.students {
        for flag in student.flags.iter().filter_map(|flag| flag.lines().next()) {
            match flagged.iter_mut().find(|known| known.0 == flag) {
                Some(known) => known.1.push(student.label()),
                None => flagged.push((flag, vec![student.label()])),
            }
        }
    }
    let who =
        |names: &[String]| if names.len() > 5 { count(names.len(), "student") } else { names.join(", ") };
    let mut lines = results.flags.clone();
    lines.extend(flagged.iter().map(|(flag, names)| format!("{}: {flag}", who(names))));
    lines.extend(
        results
            .identical
            .iter()
            .map(|same| format!("{}: identical programs for {}", who(&same.students), same.problem)),
    );
    lines.extend(results.unclaimed.iter().map(|file| format!("{file} belongs to nobody")));
    listed("To look at", lines)
}

fn listed(title: &str, lines: Vec<String>) -> String {
    let mut text: String =
        lines.iter().take(LISTED_REMARKS).map(|line| format!("  {}\n", inline(&clip(line, 300)))).collect();
    if lines.len() > LISTED_REMARKS {
        text += &format!("  … and {} more, which --json lists\n", lines.len() - LISTED_REMARKS);
    }
    if text.is_empty() { text } else { format!("\n{}\n{text}", bold(title)) }
}
