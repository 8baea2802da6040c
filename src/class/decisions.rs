//! What teachers decide on the server: extensions, overrides and marks by hand. The server's download carries
//! them, so that `grade class` gives the same marks.

use super::assignment::{Deadline, StudentSettings};
use super::own_score::OwnScore;
use crate::judge::{CheckOutcome, Score};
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

impl Decisions {
    pub fn hand_mark(&self, hand_in: &str, problem: &str, check: &CheckOutcome) -> Option<&HandMark> {
        let is_meant = |mark: &&HandMark| {
            mark.hand_in == hand_in
                && mark.problem == problem
                && mark.check.to_lowercase() == check.name.to_lowercase()
        };
        self.hand_marks.iter().filter(|_| check.manual).find(is_meant)
    }
}
