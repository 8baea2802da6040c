//! What a judgement is worth, and what lateness costs. No clock, no I/O.

use super::assignment::{Assignment, Marking, Period, StudentSettings};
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
    pub flag: Option<Flag>,
}

/// `is_late` is the course system's own late flag, which is used when there is no time to compare.
pub fn lateness(
    assignment: &Assignment,
    own: &StudentSettings,
    time: Option<DateTime>,
    is_late: Option<bool>,
) -> Lateness {
    let (late, unknown) = (&assignment.late, |flag| Lateness { penalty: 0.0, flag: Some(flag) });
    let (periods, flag) = match (own.deadline.or(assignment.deadline), time, is_late) {
        (Some(deadline), Some(time), _) if time > deadline.0 => {
            let seconds = time.duration_since(deadline.0).as_secs() as f64;
            let periods = match late.per {
                Period::Hour => seconds / 3600.0,
                Period::Day => seconds / 86400.0,
                Period::Once => 1.0,
            };
            (periods.ceil(), Flag::Late { time: dates::show(time) })
        }
        (Some(_), Some(_), _) | (_, _, Some(false)) | (None, _, None) => return Lateness::default(),
        (_, _, Some(true)) if own.deadline.is_some() => {
            return unknown(Flag::MarkedLateDespiteExtension);
        }
        (_, _, Some(true)) => (1.0, Flag::MarkedLate),
        (Some(_), None, None) => {
            return unknown(Flag::UnknownTime);
        }
    };
    let most = late.max.map_or(100.0, |max| max.0.min(100.0));
    Lateness { penalty: (periods * late.penalty.map_or(0.0, |amount| amount.0)).min(most), flag: Some(flag) }
}
