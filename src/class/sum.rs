//! The calculation of a mark, line by line. Students see it, so it reveals nothing about any single test.

use super::assignment::{Late, Marking, Period};
use super::marks::{self, rounded};
use super::results::{Mark, ProblemEntry, Student};
use crate::check::Verdict;
use crate::judge::{Judgement, Score};
use crate::text::messages::{Message, message};

pub struct SumLine {
    pub label: Message,
    /// The points as they are shown. The text is empty on a line that only explains a later line.
    pub value: String,
}

fn shown(points: f64) -> String {
    rounded(points).to_string()
}

fn line(label: Message, value: Option<Score>) -> SumLine {
    SumLine { label, value: value.map_or("–".into(), |score| shown(score.0)) }
}

fn explanation(label: Message) -> SumLine {
    SumLine { label, value: String::new() }
}

fn by_teacher(is_overridden: bool, adjustment: Option<Score>, score: Option<Score>) -> Option<SumLine> {
    let adjusted =
        adjustment.map(|points| SumLine { label: message!("sum-adjusted"), value: points.signed() });
    adjusted.or(is_overridden.then(|| line(message!("sum-overridden"), score)))
}

/// The calculation of one problem's mark. The last line is the mark itself.
pub fn of_problem(entry: &ProblemEntry, mark: &Mark, judgement: Option<&Judgement>) -> Vec<SumLine> {
    let mut lines = match judgement {
        Some(judgement) if judgement.score.is_some() => of_program(judgement, entry.marking),
        Some(_) => vec![line(message!("sum-judge-error"), None)],
        None => vec![line(message!("sum-no-program"), mark.score.map(|_| Score(0.0)))],
    };
    if let Some((penalty, earned)) =
        mark.late_penalty.zip(judgement.and_then(|judgement| marks::earned(judgement, entry.marking)))
    {
        lines.extend(of_lateness(entry.late, mark).into_iter().map(explanation));
        lines.push(SumLine {
            label: message!("sum-late", percent = penalty.to_string(), earned = shown(earned)),
            // Negating a penalty of 0 would show "-0".
            value: shown(0.0 - rounded(earned * penalty.0 / 100.0).0),
        });
    }
    lines.extend(by_teacher(mark.overridden, mark.adjustment, mark.score));
    lines.push(match mark.so_far {
        Some(_) => line(message!("sum-so-far"), mark.so_far),
        None => line(message!("sum-of-problem", problem = &entry.problem), mark.score),
    });
    lines
}

/// When the work was due and when it came, and the rule by which that gives the penalty.
fn of_lateness(rule: Late, mark: &Mark) -> [Message; 2] {
    let when = match (&mark.deadline, &mark.late_at) {
        (Some(deadline), Some(time)) => message!("sum-due-and-handed-in", deadline = deadline, time = time),
        (Some(deadline), None) => message!("sum-due-and-marked-late", deadline = deadline),
        (None, _) => message!("sum-marked-late"),
    };
    let (rate, periods) =
        (rule.penalty.map_or(0.0, |amount| amount.0), rule.periods_in(mark.late_seconds.unwrap_or(1)));
    let (count, percent) = (periods as usize, shown(rate * periods as f64));
    let cost = match rule.per {
        Period::Hour => message!("sum-rate-per-hour", rate = shown(rate), count = count, percent = percent),
        Period::Day => message!("sum-rate-per-day", rate = shown(rate), count = count, percent = percent),
        Period::Once => message!("sum-rate-once", rate = shown(rate)),
    };
    match mark.late_penalty.filter(|penalty| !penalty.reaches(rate * periods as f64)) {
        Some(most) => [when, message!("sum-rate-at-most", cost = cost, most = most.to_string())],
        None => [when, cost],
    }
}

fn of_program(judgement: &Judgement, marking: Marking) -> Vec<SumLine> {
    let (worth, share) = (shown(judgement.points_of_tests()), judgement.share_of_tests().unwrap_or_default());
    let (passed, counted) = judgement.counted_tests();
    // One group whose tests are all worth the same is easier to check as a count of tests.
    let is_a_count = judgement.groups.len() == 1 && (passed as f64 / counted as f64 - share).abs() < 1e-6;
    let groups = if is_a_count { &[] } else { &judgement.groups[..] };
    let mut lines = Vec::from_iter(groups.iter().map(|group| {
        let most = group.max_score.map_or("–".into(), |score| shown(score.0));
        explanation(message!("sum-group", name = &group.name, points = shown(group.score.0), most = most))
    }));
    let unrun = judgement.tests.iter().filter(|test| test.verdict == Verdict::Skipped).count();
    if unrun > 0 && judgement.tests.iter().any(|test| test.verdict == Verdict::TimeLimit) {
        lines.push(explanation(message!("sum-stopped", count = unrun)));
    }
    let points: f64 = judgement.groups.iter().map(|group| group.score.0).sum();
    let most: f64 = judgement.groups.iter().filter_map(|group| group.max_score).map(|score| score.0).sum();
    let label = match () {
        () if judgement.verdict == Verdict::CompileError => message!("sum-not-compiled"),
        () if marking == Marking::AllOrNothing => {
            message!("sum-all-or-nothing", passed = judgement.passed, total = judgement.total, worth = worth)
        }
        () if groups.is_empty() && counted < judgement.total => {
            message!("sum-secret-tests", passed = passed, total = counted, worth = worth)
        }
        () if groups.is_empty() => {
            message!("sum-tests", passed = passed, total = counted, worth = worth)
        }
        () if (points / most - share).abs() < 1e-6 => {
            message!("sum-groups", points = shown(points), most = shown(most), worth = worth)
        }
        () => message!("sum-combined", percent = shown(share * 100.0), worth = worth),
    };
    lines.push(line(label, marks::earned_by_tests(judgement, marking).map(Score)));
    lines.extend(judgement.checks.iter().map(|check| {
        let (name, worth) = (&check.name, shown(check.max_score.0));
        match check.score {
            Some(_) => line(message!("sum-check", name = name, worth = worth), check.score),
            None => line(message!("sum-check-pending", name = name, worth = worth), None),
        }
    }));
    lines
}

/// The calculation of a student's total. It has no lines if the total is just the only problem's mark.
pub fn of_student(problems: &[ProblemEntry], student: &Student) -> Vec<SumLine> {
    let (own, all) = (
        by_teacher(student.overridden, student.adjustment, student.score),
        problems.iter().map(|entry| entry.weight.0).sum::<f64>(),
    );
    if problems.len() == 1 && own.is_none() {
        return Vec::new();
    }
    let weighted = problems.iter().zip(&student.marks).map(|(entry, mark)| {
        let problem = &entry.problem;
        let known = mark.score.or(mark.so_far);
        let label = match known.filter(|_| problems.len() > 1) {
            None if mark.so_far.is_some() => message!("sum-of-problem-so-far", problem = problem),
            None => message!("sum-of-problem", problem = problem),
            Some(score) => message!(
                "sum-weighted",
                problem = problem,
                mark = score.to_string(),
                weight = entry.weight.to_string(),
                all = Score(all).to_string()
            ),
        };
        line(label, known.map(|score| Score(score.0 * entry.weight.0 / all)))
    });
    let total = match student.so_far {
        Some(_) => line(message!("sum-so-far"), student.so_far),
        None => line(message!("sum-total"), student.score),
    };
    weighted.chain(own).chain([total]).collect()
}
