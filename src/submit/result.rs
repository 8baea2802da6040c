//! What a user is told of one of their own programs.

use crate::check::Verdict;
use crate::hunt::{Counterexample, Explanation, Speed};
use crate::judge::Judgement;
use crate::problem::Problem;
use crate::problem::sites::SiteLabel;
use crate::text::messages::{Message, in_json};
use serde::{Deserialize, Serialize};

/// The fields are those of the JSON document.
#[derive(Serialize, Deserialize)]
pub struct SubmissionResult {
    #[serde(flatten)]
    pub judgement: Judgement,
    #[serde(flatten)]
    pub label: Option<SiteLabel>,
    #[serde(skip_serializing_if = "Option::is_none", skip_deserializing)]
    pub explanation: Option<Explanation>,
    /// Set if the program was accepted on tests of which none is large.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<Speed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hunt: Option<HuntSummary>,
    /// Nothing has changed since an earlier run, whose result this is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchanged: bool,
}

#[derive(Serialize, Deserialize)]
pub struct HuntSummary {
    pub tried: usize,
    pub counterexample: Option<Counterexample>,
    /// The reasons why the program may be right after all.
    #[serde(flatten, with = "in_json::notes", skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Message>,
}

impl SubmissionResult {
    pub fn new(judgement: Judgement, problem: Option<&Problem>) -> SubmissionResult {
        let label = problem.and_then(Problem::label);
        SubmissionResult { judgement, label, explanation: None, speed: None, hunt: None, unchanged: false }
    }

    /// The problem's name, with its site and its title if it has a site.
    pub fn problem(&self) -> Message {
        let name = &self.judgement.problem;
        self.label.as_ref().map_or(name.into(), |label| label.message(name))
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        self.hunt.as_ref()?.counterexample.as_ref()
    }

    /// Whether the program is shown to be at fault. An input that only our guess reaches shows nothing.
    pub fn has_failed(&self) -> bool {
        let verdict = self.judgement.verdict;
        verdict.is_failure() && verdict != Verdict::JudgeError
            || self.judgement.first_failed_check().is_some()
            || self.counterexample().is_some_and(|found| found.doubt.is_none())
    }

    /// Whether there was nothing to judge the program on.
    pub fn is_unjudged(&self) -> bool {
        self.judgement.verdict == Verdict::Skipped
            && (self.judgement.message.is_some() || !self.judgement.is_only_built())
    }
}
