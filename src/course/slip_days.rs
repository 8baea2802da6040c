//! What an assignment's mark becomes once its deadlines have moved, by the grace period and by slip days.

use crate::class::assignment::Late;
use crate::class::results::{ClassResults, Mark, Student};
use crate::judge::Score;

const DAY: u64 = 86_400;
/// The most slip days that one assignment can take.
const MAX_DAYS: u64 = 366;

/// One student's late work on one assignment.
pub struct LateWork<'a> {
    class: &'a ClassResults,
    student: &'a Student,
    rule: Late,
}

/// How many of `days` each assignment gets, so that they gain the most in all. `gains` has, for each assignment,
/// what no day, one day and so on would gain. Of equal ways, that with the fewest days wins, and then that which
/// spends them earliest.
pub fn best_spending(gains: &[Vec<f64>], days: u16) -> Vec<u16> {
    // `best[n]` is the gain and the days of the best way to spend exactly `n` days on the assignments seen so far.
    // They are seen from the last to the first.
    let mut best = vec![(0.0, Vec::new())];
    for own in gains.iter().rev() {
        let most = (best.len() + own.len().saturating_sub(1)).min(usize::from(days) + 1);
        let way_to_spend = |all: usize| {
            let ways = (0..own.len().max(1).min(all + 1))
                .rev()
                .filter_map(|here| Some((own.get(here).unwrap_or(&0.0) + best.get(all - here)?.0, here)));
            let (gain, here) = first_best(ways).unwrap_or_default();
            (gain, [&[here as u16][..], &best[all - here].1].concat())
        };
        best = (0..most).map(way_to_spend).collect();
    }
    first_best(best.into_iter()).unwrap_or_default().1
}

fn first_best<T>(ways: impl Iterator<Item = (f64, T)>) -> Option<(f64, T)> {
    ways.reduce(|best, other| if Score(best.0).reaches(other.0) { best } else { other })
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

    /// The points that come back, out of the assignment's 100.
    pub fn forgiven(&self, grace_seconds: u64, days: u16) -> f64 {
        self.total(Some((grace_seconds, days))) - self.total(None)
    }

    /// No further slip day than this many can change the mark.
    pub fn days_late(&self) -> u16 {
        let seconds = self.student.marks.iter().filter_map(|mark| mark.late_seconds).max();
        seconds.map_or(1, |seconds| seconds.div_ceil(DAY).min(MAX_DAYS) as u16)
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

#[test]
fn days_go_where_they_gain_most_and_none_is_wasted() {
    let gains = [vec![0.0, 0.0, 0.0, 10.0], vec![], vec![0.0, 10.0, 20.0], vec![0.0, 10.0, 10.0]];
    for (days, spent) in
        [(0, [0, 0, 0, 0]), (2, [0, 0, 2, 0]), (3, [0, 0, 2, 1]), (5, [0, 0, 2, 1]), (9, [3, 0, 2, 1])]
    {
        assert_eq!(best_spending(&gains, days), spent, "{days}");
    }
}
