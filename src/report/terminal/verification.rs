//! A verified problem: the grid of solutions by tests, and every finding.

use super::{bold, coloured, dim, in_colour_of, table};
use crate::check::Verdict;
use crate::judge::Judgement;
use crate::report::words::PARTIAL_COLOUR;
use crate::text::display::{indent, inline, safe};
use crate::text::units::show_time;
use crate::text::{count, some_of};
use crate::verify::{ProblemReport, SolutionReport, Verification};
use std::time::Duration;

/// Beyond this many tests, one cell of the grid stands for several.
const GRID_COLUMNS: usize = 100;

pub fn problem(report: &ProblemReport) -> String {
    let mut facts = vec![count(report.total, "test")];
    facts.extend(report.time_limit_ms.map(|limit| {
        let inferred = if report.time_limit_inferred { " (inferred)" } else { "" };
        format!("time limit {}{inferred}", show_time(Duration::from_millis(limit)))
    }));
    let facts = if report.total > 0 { dim(facts.join(" · ")) } else { String::new() };
    let mut text =
        format!("{} {}  {facts}", mark(report.ok), bold(inline(&report.problem))).trim_end().to_owned()
            + "\n";
    text += &table(&report.solutions.iter().map(row).collect::<Vec<_>>(), 2);
    let labels = [
        (&report.errors, in_colour_of(Verdict::WrongAnswer, "error:")),
        (&report.warnings, coloured("warning:", PARTIAL_COLOUR)),
        (&report.skipped, dim("skipped:")),
    ];
    for (findings, label) in labels {
        for finding in findings {
            text += &format!("  {label} {}", indent(&safe(&finding.message), 4).trim_start());
        }
    }
    text + "\n"
}

pub fn summary(verification: &Verification) -> String {
    let problems = &verification.problems;
    let total = |number: fn(&ProblemReport) -> usize| problems.iter().map(number).sum::<usize>();
    let key = ". AC  W WA  P PE  T TLE  M MLE  O OLE  R RE  J JE  - not run";
    let unchanged = match verification.unchanged.len() {
        0 => String::new(),
        number => {
            let names = inline(&some_of(&verification.unchanged));
            format!("{} unchanged, and not checked: {names}\n", count(number, "problem"))
        }
    };
    if problems.is_empty() {
        return unchanged;
    }
    format!(
        "{}\n{unchanged}{} {} of {} verified: {}, {}, {} skipped · sandbox {}\n",
        dim(key),
        mark(verification.ok),
        total(|problem| usize::from(problem.ok)),
        count(problems.len(), "problem"),
        count(total(|problem| problem.errors.len()), "error"),
        count(total(|problem| problem.warnings.len()), "warning"),
        total(|problem| problem.skipped.len()),
        verification.sandbox,
    )
}

fn mark(ok: bool) -> String {
    if ok { in_colour_of(Verdict::Accepted, "✓") } else { in_colour_of(Verdict::WrongAnswer, "✗") }
}

fn row(solution: &SolutionReport) -> Vec<String> {
    let name = solution.path.split_once('/').map_or(&*solution.path, |(_, rest)| rest);
    let Some(judgement) = &solution.judgement else { return vec![dim("-"), inline(name), dim("skipped")] };
    let result = match judgement.score.filter(|_| judgement.scored) {
        Some(score) => format!(
            "{} {score}{}",
            judgement.verdict,
            judgement.max_score.map_or(String::new(), |max| format!("/{max}"))
        ),
        None => judgement.verdict.to_string(),
    };
    let cells = grid(judgement).map(|(letter, verdict)| in_colour_of(verdict, letter)).collect();
    vec![
        mark(solution.ok),
        inline(name) + &solution.chosen_language.as_ref().map_or(String::new(), |id| dim(format!(" ({id})"))),
        in_colour_of(judgement.verdict, result),
        format!("{:>5} ms", judgement.time_ms),
        cells,
    ]
}

/// A letter for each test, with the verdict that it stands for.
pub fn grid(judgement: &Judgement) -> impl Iterator<Item = (char, Verdict)> {
    judgement.tests.chunks(judgement.total.div_ceil(GRID_COLUMNS).max(1)).map(|tests| {
        let verdict = tests.iter().find(|test| test.verdict.is_failure()).unwrap_or(&tests[0]).verdict;
        (verdict.letter(), verdict)
    })
}
