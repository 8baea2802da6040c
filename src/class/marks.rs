//! What a judgement is worth, and what lateness costs. No clock, no I/O.

use super::assignment::{Assignment, Deadline, Late, Marking, Period, StudentSettings};
use crate::check::Verdict;
use crate::class::flag::Flag;
use crate::judge::{Judgement, Score};
use crate::text::dates;
use jiff::civil::DateTime;

/// The mark out of 100, without the points that the teacher has yet to give, or `None` after a judge error.
pub fn earned(judgement: &Judgement, marking: Marking) -> Option<f64> {
    let of_checks = judgement.checks.iter().filter_map(|check| check.score);
    Some(earned_by_tests(judgement, marking)? + of_checks.map(|score| score.0).sum::<f64>())
}

pub fn earned_by_tests(judgement: &Judgement, marking: Marking) -> Option<f64> {
    let share = judgement.share_of_tests()?;
    let is_whole = judgement.verdict == Verdict::Accepted && Score(share).reaches(1.0);
    let share = if marking == Marking::AllOrNothing { f64::from(u8::from(is_whole)) } else { share };
    Some(share * judgement.points_of_tests())
}

pub fn rounded(mark: f64) -> Score {
    Score((mark * 100.0).round() / 100.0)
}

#[derive(Default)]
pub struct Lateness {
    /// The percentage that is taken off the mark.
    pub penalty: f64,
    /// How late the work was, if its time is known.
    pub seconds: Option<u64>,
    /// The deadline that the work missed, if it is known.
    pub deadline: Option<Deadline>,
    pub flag: Option<Flag>,
}

impl Late {
    /// How many periods work has begun if it is so many seconds late.
    pub fn periods_in(&self, seconds: u64) -> u64 {
        match self.per {
            Period::Hour => seconds.div_ceil(3600),
            Period::Day => seconds.div_ceil(86400),
            Period::Once => seconds.min(1),
        }
    }

    /// The percentage that work loses if it is so many seconds late.
    pub fn cost_of(&self, seconds: u64) -> f64 {
        let most = self.max.map_or(100.0, |max| max.0.min(100.0));
        (self.periods_in(seconds) as f64 * self.penalty.map_or(0.0, |amount| amount.0)).min(most)
    }
}

/// An extension never brings a deadline forward, even if that has since been moved past it.
pub fn deadline(
    assignment: &Assignment,
    of_problem: Option<Deadline>,
    own: &StudentSettings,
) -> Option<Deadline> {
    own.deadline.max(of_problem.or(assignment.deadline)).or(own.due_date_of_service)
}

/// `is_late` is the course system's own late flag, which is used when there is no time to compare.
pub fn lateness(
    assignment: &Assignment,
    of_problem: Option<Deadline>,
    own: &StudentSettings,
    time: Option<DateTime>,
    is_late: Option<bool>,
) -> Lateness {
    let deadline = deadline(assignment, of_problem, own);
    let unknown = |flag| Lateness { flag: Some(flag), ..Lateness::default() };
    match (deadline, time, is_late) {
        (Some(deadline), Some(time), _) if time > deadline.0 => {
            let seconds = time.duration_since(deadline.0).as_secs().unsigned_abs().max(1);
            let flag = Some(Flag::Late { time: dates::show(time) });
            Lateness {
                penalty: assignment.late.cost_of(seconds),
                seconds: Some(seconds),
                deadline: Some(deadline),
                flag,
            }
        }
        // The course system's flag is about the assignment's deadline, and says nothing of a problem's own.
        (Some(_), None, _) if of_problem.is_some() && of_problem != assignment.deadline => {
            unknown(Flag::UnknownTime)
        }
        (Some(_), Some(_), _) | (_, _, Some(false)) | (None, _, None) => Lateness::default(),
        (_, _, Some(true)) if own.deadline.is_some() => unknown(Flag::MarkedLateDespiteExtension),
        (_, _, Some(true)) => Lateness {
            penalty: assignment.late.cost_of(1),
            seconds: None,
            deadline,
            flag: Some(Flag::MarkedLate),
        },
        (Some(_), None, None) => unknown(Flag::UnknownTime),
    }
}
