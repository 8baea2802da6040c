//! One attempt as its author may see it. Whatever it says of the judging comes from a `Feedback`.

use super::course::Person;
use super::queue::{Progress, Queue, Task};
use super::records::Ledger;
use super::store::{State, Submission};
use crate::check::Verdict;
use crate::class::Member;
use crate::class::feedback::{Feedback, ProgramFeedback};
use crate::class::ongoing::{Hunted, Records};
use crate::class::results::ClassResults;
use crate::error::Result;
use crate::judge::Score;

pub struct AttemptView {
    pub submission: Submission,
    /// Where it stands, while it is not judged.
    pub progress: Option<Progress>,
    pub feedback: Option<Feedback>,
    pub language: Option<String>,
    pub late_penalty: Option<Score>,
    pub has_failed_a_test: bool,
}

/// Makes the views of one person's attempts.
pub struct Viewer<'a> {
    ledger: Ledger<'a>,
    queue: &'a Queue,
    author: Member,
    records: Records,
}

impl<'a> Viewer<'a> {
    /// `author` is an id, whose owner may have left the roster.
    pub fn of(ledger: Ledger<'a>, queue: &'a Queue, author: &str) -> Result<Viewer<'a>> {
        let person = ledger.course.people.find(author).cloned().unwrap_or_else(|| Person::former(author));
        Ok(Viewer {
            records: ledger.of_peers(&person)?,
            author: ledger.assignment.teams.member(&person),
            ledger,
            queue,
        })
    }

    /// The view for a list, which has no test's data.
    pub fn brief(&self, submission: &Submission) -> Result<AttemptView> {
        self.view(submission, None)
    }

    pub fn whole(&self, submission: &Submission) -> Result<AttemptView> {
        self.view(submission, Some(self.ledger.data.hunted(submission.id)?.unwrap_or_default()))
    }

    /// The attempt's results with nothing kept secret, which are for staff alone.
    pub fn results(&self, submission: &Submission) -> Result<Option<ClassResults>> {
        let (class, attempt) = (&self.ledger.assignment.class, self.ledger.attempt(submission)?);
        let mut results = class.result_of_attempt(&self.author, &attempt, &self.records);
        if let Some(results) = &mut results {
            class.add_tests(results, &self.records);
        }
        Ok(results)
    }

    fn view(&self, submission: &Submission, details: Option<Hunted>) -> Result<AttemptView> {
        let (class, attempt) = (&self.ledger.assignment.class, self.ledger.attempt(submission)?);
        let outcome = attempt.outcome.as_deref();
        let mut results =
            outcome.and_then(|_| class.result_of_attempt(&self.author, &attempt, &self.records));
        if let Some((results, hunted)) = results.as_mut().zip(details) {
            class.add_tests(results, &self.records);
            hunted.add_to(&mut results.students[0].marks[0]);
        }
        // Between the queue and the disk, a task is briefly in neither.
        let progress = || {
            self.queue
                .progress(&Task::Judge(submission.id))
                .unwrap_or(Progress::Running { done: 0, tests: 0 })
        };
        Ok(AttemptView {
            submission: submission.clone(),
            progress: (submission.state == State::Waiting).then(progress),
            late_penalty: results.as_ref().and_then(|results| results.students[0].marks[0].late_penalty),
            feedback: results.map(|results| results.into_feedback()),
            language: outcome.and_then(|outcome| outcome.language()).map(Into::into),
            has_failed_a_test: outcome.is_some_and(|outcome| outcome.has_failed_a_test()),
        })
    }
}

impl AttemptView {
    pub fn program(&self) -> Option<&ProgramFeedback> {
        self.feedback.as_ref()?.problems.first()?.result.as_ref()
    }

    /// Gives `None` until it is judged, and if no program was found.
    pub fn verdict(&self) -> Option<Verdict> {
        match self.submission.state {
            State::JudgeError => Some(Verdict::JudgeError),
            _ => self.program().map(|program| program.verdict),
        }
    }

    /// The mark out of 100, or else the mark so far.
    pub fn scores(&self) -> (Option<Score>, Option<Score>) {
        let judged = self.feedback.as_ref().filter(|_| self.submission.state == State::Judged);
        judged.map_or((None, None), |feedback| (feedback.score, feedback.so_far))
    }
}
