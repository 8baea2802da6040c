//! What an assignment's mark becomes once its deadlines have moved, by the grace period and by slip days.

use crate::class::assignment::Late;
use crate::class::results::{ClassResults, Mark, Student};
use crate::judge::Score;

const DAY: u64 = 86_400;

/// One student's late work on one assignment.
pub struct LateWork<'a> {
    class: &'a ClassResults,
    student: &'a Student,
    rule: Late,
}

pub struct Forgiven {
    pub days: u16,
    /// The points that come back, out of the assignment's 100.
    pub points: f64,
}

fn is_penalised(mark: &Mark) -> bool {
    mark.late_penalty.is_some() && !mark.overridden
}

impl<'a> LateWork<'a> {
    pub fn is_in(student: &Student) -> bool {
        !student.overridden && student.marks.iter().any(is_penalised)
    }

    /// Gives `None` for results that do not say what the work earned before its penalty.
    pub fn of(class: &'a ClassResults, student: &'a Student) -> Option<LateWork<'a>> {
        let is_complete = student
            .marks
            .iter()
            .all(|mark| !is_penalised(mark) || mark.before_lateness.is_some() || mark.score.is_none());
        Some(LateWork { class, student, rule: class.late.filter(|_| is_complete)? })
    }

    /// Whether a course system has called the work late, and has not said by how much.
    pub fn has_unknown_time(&self) -> bool {
        self.student.marks.iter().any(|mark| is_penalised(mark) && mark.late_seconds.is_none())
    }

    /// The fewest of `days_left` that bring back the most points. No day is spent that would change nothing.
    pub fn forgive(&self, grace_seconds: u64, days_left: u16) -> Forgiven {
        let total = |days: u16| self.total(Some((grace_seconds, days)));
        let days =
            (0..days_left).find(|&days| Score(total(days)).reaches(total(days_left))).unwrap_or(days_left);
        Forgiven { days, points: total(days) - self.total(None) }
    }

    /// The assignment's mark with so many seconds of grace and so many slip days, or else as it was graded.
    fn total(&self, moved: Option<(u64, u16)>) -> f64 {
        let adjusted = |score: f64, adjustment: Option<Score>| {
            (score + adjustment.map_or(0.0, |points| points.0)).clamp(0.0, 100.0)
        };
        let of_problem = |mark: &Mark| {
            let (Some(earned), Some(charged), true) =
                (mark.before_lateness, mark.late_penalty, is_penalised(mark))
            else {
                return mark.score.or(mark.so_far).map_or(0.0, |score| score.0);
            };
            let penalty = match (moved, mark.late_seconds) {
                (Some((grace, days)), Some(seconds)) => {
                    self.rule.cost_of(seconds.saturating_sub(grace + u64::from(days) * DAY))
                }
                // Work with no time was charged for one period, which one slip day covers.
                (Some((_, 1..)), None) => 0.0,
                _ => charged.0,
            };
            adjusted(earned.0 * (1.0 - penalty / 100.0), mark.adjustment)
        };
        let weights = || self.class.problems.iter().map(|entry| entry.weight.0);
        let sum: f64 =
            self.student.marks.iter().zip(weights()).map(|(mark, weight)| of_problem(mark) * weight).sum();
        adjusted(sum / weights().sum::<f64>().max(f64::MIN_POSITIVE), self.student.adjustment)
    }
}
