//! What teachers decide on the server: extensions, overrides and marks by hand. The server's download carries
//! them, so that `grade class` gives the same marks.

use super::assignment::{Deadline, StudentSettings};
use super::flag::Flag;
use super::own_score::OwnScore;
use super::results::ClassResults;
use super::submissions::{Class, Judgements};
use crate::judge::{CheckOutcome, Score};
use crate::text::messages::Message;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use toml::Spanned;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Decisions {
    /// By the student's id.
    pub students: BTreeMap<String, Decision>,
    pub hand_marks: Vec<HandMark>,
}

/// The keys mean what they mean under `[students]` in `assignment.toml`, and go before those.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    pub deadline: Option<DateTime>,
    pub score: Option<OwnScore>,
    pub scores: BTreeMap<String, OwnScore>,
    pub comment: Option<String>,
}

/// The points and the comment for one manual check of one hand-in.
#[derive(Clone, Serialize, Deserialize)]
pub struct HandMark {
    pub hand_in: String,
    pub problem: String,
    pub check: String,
    pub points: Option<Score>,
    pub out_of: Score,
    pub comment: Option<String>,
    /// The fingerprint of the program that was marked.
    pub program: String,
}

impl Decision {
    pub(super) fn as_settings(&self) -> StudentSettings {
        let unplaced = |score: &OwnScore| Spanned::new(0..0, *score);
        StudentSettings {
            deadline: self.deadline.map(Deadline),
            score: self.score.as_ref().map(unplaced),
            scores: self.scores.iter().map(|(problem, score)| (problem.clone(), unplaced(score))).collect(),
            comment: self.comment.clone(),
            ..StudentSettings::default()
        }
    }
}

impl HandMark {
    fn is_out_of_same(&self, check: &CheckOutcome) -> bool {
        self.out_of.to_string() == check.max_score.to_string()
    }
}

impl Decisions {
    pub fn hand_mark(&self, hand_in: &str, problem: &str, check: &CheckOutcome) -> Option<&HandMark> {
        let is_meant = |mark: &&HandMark| {
            mark.hand_in == hand_in
                && mark.problem == problem
                && mark.check.to_lowercase() == check.name.to_lowercase()
        };
        self.hand_marks.iter().filter(|_| check.manual).find(is_meant)
    }

    /// Puts the teacher's points and comments into the judgements.
    pub(super) fn with_hand_marks(&self, class: &Class, judgements: Judgements) -> Judgements {
        let with_marks = judgements.into_iter().map(|(id, judgement)| {
            let (hand_in, mut checks) = (&class.download.hand_ins[id.hand_in].id, judgement.checks.clone());
            for check in &mut checks {
                let Some(mark) = self.hand_mark(hand_in, &judgement.problem, check) else { continue };
                check.comment.clone_from(&mark.comment);
                if mark.points.is_some() && mark.is_out_of_same(check) {
                    (check.score, check.message) = (mark.points, mark.comment.as_ref().map(Message::from));
                }
            }
            (id, if checks.is_empty() { judgement } else { judgement.with_checks(checks) })
        });
        with_marks.collect()
    }

    /// Flags the points that were given to another program, or out of another maximum.
    pub(super) fn flag_outdated(&self, class: &Class, results: &mut ClassResults) {
        for (enrolment, student) in class.enrolments.iter().zip(&mut results.students) {
            let Some(hand_in) = enrolment.hand_in.map(|at| &class.download.hand_ins[at].id) else { continue };
            let mut flags = Vec::new();
            for mark in &student.marks {
                for check in student.result(&mark.problem).iter().flat_map(|judgement| &judgement.checks) {
                    let fault = match self.hand_mark(hand_in, &mark.problem, check) {
                        Some(given) if given.points.is_none() => continue,
                        Some(given) if !given.is_out_of_same(check) => format!(
                            "it was marked out of {} and is now worth {}; it had {}, so mark it again", given.out_of, check.max_score, given.points.unwrap_or(Score(0.0))
                        ),
                        Some(given) if Some(&given.program) != mark.fingerprint.as_ref() => {
                            "the program changed after it was marked; the points stand, and saving them again confirms them".into()
                        }
                        _ => continue,
                    };
                    flags.push(Flag::Note(format!("{}, `{}`: {fault}", mark.problem, check.name).into()));
                }
            }
            student.flags.extend(flags);
        }
    }
}
