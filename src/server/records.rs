//! Fetches what `class/ongoing` and `course/` make marks from.

use super::course::{Person, ServedAssignment, ServedCourse};
use super::store::{Data, State, Submission};
use crate::class::assignment::StudentSettings;
use crate::class::download::served;
use crate::class::ongoing::{Records, StoredAttempt};
use crate::class::results::ClassResults;
use crate::class::{RESULTS_FILE, Receipt};
use crate::course;
use crate::error::Result;
use crate::text::messages::{Message, message};
use std::collections::HashSet;
use std::path::Path;

/// One assignment's stored data.
#[derive(Clone, Copy)]
pub struct Ledger<'a> {
    pub data: &'a Data<'a>,
    pub course: &'a ServedCourse,
    pub assignment: &'a ServedAssignment,
}

impl Ledger<'_> {
    /// The hand-ins of a person and their team, the earliest first.
    pub fn submissions_of(&self, person: &Person) -> Result<Vec<Submission>> {
        self.data.submissions_by(self.assignment.teams.sharing_with(person.id()), &self.assignment.name)
    }

    pub fn submissions_of_class(&self) -> Result<Vec<Submission>> {
        self.data.submissions_by(self.course.people.students().map(Person::id), &self.assignment.name)
    }

    pub fn of_class(&self) -> Result<Records> {
        self.records(&self.able_to_count(self.submissions_of_class()?), None)
    }

    pub fn attempts_on(&self, person: &Person, exercise: usize) -> Result<Vec<Submission>> {
        let problem = self.assignment.class.exercises[exercise].name();
        Ok(self.submissions_of(person)?.into_iter().filter(|attempt| attempt.problem == *problem).collect())
    }

    /// What `assignment.toml` and the teachers' decisions say of a person.
    pub fn settings_of(&self, person: &Person) -> Result<StudentSettings> {
        let decision = self.data.decision(&self.assignment.name, person.id())?;
        Ok(self.assignment.class.settings_of(person.id(), Some(&decision)))
    }

    /// What a person's marks are made from.
    pub fn of_person(&self, person: &Person) -> Result<Records> {
        let submissions = [self.submissions_of(person)?, self.submissions_of_peers(person)?].concat();
        self.records(&self.able_to_count(submissions), Some(&self.hand_in_of(person.id())))
    }

    /// As `of_person`, without the person's own attempts.
    pub fn of_peers(&self, person: &Person) -> Result<Records> {
        self.records(
            &self.able_to_count(self.submissions_of_peers(person)?),
            Some(&self.hand_in_of(person.id())),
        )
    }

    /// The rest of the class's hand-ins for the problems whose results are compared across a class.
    fn submissions_of_peers(&self, person: &Person) -> Result<Vec<Submission>> {
        let class = &self.assignment.class;
        if !(0..class.exercises.len()).any(|exercise| class.compares_results(exercise)) {
            return Ok(Vec::new());
        }
        let is_of_peer = |other: &Submission| {
            self.hand_in_of(&other.author) != self.hand_in_of(person.id())
                && class.find(&other.problem).is_some_and(|exercise| class.compares_results(exercise))
        };
        Ok(self.submissions_of_class()?.into_iter().filter(is_of_peer).collect())
    }

    /// With `hand_in`, only that one's marks by hand are read.
    pub fn records(&self, submissions: &[Submission], hand_in: Option<&str>) -> Result<Records> {
        let decisions = self.data.decisions(&self.assignment.name, hand_in)?;
        Ok(Records {
            attempts: submissions.iter().map(|submission| self.attempt(submission)).collect::<Result<_>>()?,
            ready: self.assignment.problems.iter().map(|problem| problem.preparation.ready()).collect(),
            keeps_secrets: !self.assignment.has_closed(&decisions),
            decisions,
        })
    }

    pub fn attempt(&self, submission: &Submission) -> Result<StoredAttempt> {
        Ok(StoredAttempt {
            receipt: Receipt { number: submission.id, problem: submission.problem.clone() },
            hand_in: self.hand_in_of(&submission.author),
            time: self.assignment.local(submission.received),
            outcome: self.data.outcome(submission)?.map(Into::into),
        })
    }

    fn hand_in_of(&self, author: &str) -> String {
        self.assignment.teams.hand_in_of(author)
    }

    /// Where the latest attempt counts, those before the last judged one need not be read.
    fn able_to_count(&self, mut submissions: Vec<Submission>) -> Vec<Submission> {
        if !self.assignment.class.any_attempt_may_count() {
            let mut settled = HashSet::new();
            submissions.reverse();
            submissions.retain(|submission| {
                let key = (self.hand_in_of(&submission.author), submission.problem.clone());
                let is_superseded = settled.contains(&key);
                settled.extend((submission.state == State::Judged).then_some(key));
                !is_superseded
            });
            submissions.reverse();
        }
        submissions
    }
}

/// The results of each of the course's assignments, for one student or else for all, with notes on where they are from.
/// An assignment that no student has handed in here has the results that `grade class` has written, if any.
pub fn of_term(
    data: &Data,
    course: &ServedCourse,
    only: Option<&Person>,
) -> Result<(Vec<Option<ClassResults>>, Vec<Message>)> {
    let (mut all, mut notes) = (Vec::new(), Vec::new());
    for entry in &course.settings.assignments {
        let ledger =
            course.find(&entry.name()).map(|at| Ledger { data, course, assignment: &course.assignments[at] });
        let written = Some(course.settings.results_folder(entry).join(RESULTS_FILE))
            .filter(|path| !course.is_practice && path.exists());
        all.push(match ledger {
            Some(ledger) if !ledger.assignment.has_opened() => None,
            Some(ledger) if written.is_none() || !ledger.submissions_of_class()?.is_empty() => {
                let class = &ledger.assignment.class;
                let mut results = match only {
                    Some(person) => ledger.assignment.results_of(person, &ledger.of_person(person)?),
                    None => class.results(&ledger.of_class()?),
                };
                if let Some(path) = written.filter(|path| !is_of_own_download(path)) {
                    notes.push(message!(
                        "web-results-from-elsewhere",
                        assignment = entry.name(),
                        path = &*path
                    ));
                    results.doubt_absences();
                }
                Some(results)
            }
            _ => course::results_of(&course.settings, entry)?,
        });
    }
    Ok((all, notes))
}

/// Whether `grade class` made these results from the server's download.
fn is_of_own_download(results: &Path) -> bool {
    #[derive(serde::Deserialize)]
    struct Origin {
        layout: String,
    }
    let origin = std::fs::read(results).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    origin.is_some_and(|Origin { layout }| layout == served::LAYOUT)
}

/// What `grade gradebook` would give, if `grade class` had been run on each assignment's hand-ins.
pub fn gradebook(data: &Data, course: &ServedCourse, only: Option<&Person>) -> Result<course::Gradebook> {
    let (results, notes) = of_term(data, course, only)?;
    let mut book = course::add_up(&course.settings, &results, &course.people.rosters)?;
    book.notes.extend(notes.iter().map(Message::to_string));
    Ok(book)
}
