//! An assignment that takes hand-ins, and when it takes them.

use super::editors::Editor;
use super::people::Person;
use super::preparation::Preparation;
use super::teams::Teams;
use crate::class::assignment::StudentSettings;
use crate::class::decisions::Decisions;
use crate::class::ongoing::{OngoingClass, Records};
use crate::class::results::ClassResults;
use crate::server::store::{State, Tally};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use std::sync::Arc;

pub struct ServedAssignment {
    /// Its folder's name.
    pub name: String,
    pub class: OngoingClass,
    pub teams: Teams,
    /// One for each of the class's exercises.
    pub problems: Vec<ServedProblem>,
    pub zone: TimeZone,
    pub opens: Option<DateTime>,
    pub closes: Option<DateTime>,
    pub max_attempts: Option<usize>,
    pub allows_hunts: bool,
}

pub struct ServedProblem {
    pub preparation: Arc<Preparation>,
    pub editors: Vec<Editor>,
}

impl ServedAssignment {
    pub fn title(&self) -> &str {
        self.class.assignment.title.as_ref().unwrap_or(&self.name)
    }

    /// A stored time, in the course's local time. It has whole seconds, so a deadline lasts to the end of its second.
    pub fn local(&self, seconds: i64) -> DateTime {
        self.zone.to_datetime(Timestamp::from_second(seconds).unwrap_or_default())
    }

    /// The results with only this person's row.
    pub fn results_of(&self, person: &Person, records: &Records) -> ClassResults {
        self.class.results_of(&self.teams.member(person), records)
    }

    pub fn now(&self) -> DateTime {
        self.local(Timestamp::now().as_second())
    }

    pub fn has_opened(&self) -> bool {
        self.opens.is_none_or(|opens| self.now() >= opens)
    }

    /// The last moment at which a student may hand in. An extension past the closing time moves that too.
    pub fn closes_for(&self, own: &StudentSettings) -> Option<DateTime> {
        self.closes.map(|closes| own.deadline.map_or(closes, |extension| closes.max(extension.0)))
    }

    /// How many attempts on the exercise were judged on other tests, or under other rules, than it has now.
    pub fn count_outdated(&self, exercise: usize, tallies: &[Tally]) -> usize {
        let Some(ready) = self.problems[exercise].preparation.ready() else { return 0 };
        let (name, digest) = (self.class.exercises[exercise].name(), Some(ready.digest.to_string()));
        let own = tallies.iter().filter(|tally| tally.assignment == self.name && tally.problem == *name);
        own.filter(|tally| tally.state == State::Judged && tally.judged_on != digest)
            .map(|tally| tally.count as usize)
            .sum()
    }

    /// Whether no student can hand in any more.
    pub fn has_closed(&self, decisions: &Decisions) -> bool {
        let stated = self.class.assignment.students.values().filter_map(|own| Some(own.deadline?.0));
        let extensions = stated.chain(decisions.students.values().filter_map(|decision| decision.deadline));
        self.closes.is_some_and(|closes| self.now() > extensions.fold(closes, DateTime::max))
    }
}
