//! The marks of a class, or of one person, from stored outcomes. Nothing is run.

use super::judging::ReadyProblem;
use super::outcome::Outcome;
use super::{OngoingClass, enrol_members};
use crate::class::assignment::AttemptChoice;
use crate::class::decisions::Decisions;
use crate::class::download::{Download, served};
use crate::class::enrolment::Enrolment;
use crate::class::feedback::Feedback;
use crate::class::flag::Flag;
use crate::class::hand_in::{Attempt, HandIn, Member, Receipt};
use crate::class::results::{ClassResults, Status, Student};
use crate::class::roster::Roster;
use crate::class::submissions::{Class, Judgements, ProgramId};
use crate::class::upload_target::UploadTarget;
use crate::engine::compare_graders_results;
use crate::error::Result;
use crate::text::messages::message;
use jiff::civil::DateTime;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub struct StoredAttempt {
    pub receipt: Receipt,
    /// The id of the hand-in that it is part of: its author's, or their team's.
    pub hand_in: String,
    /// In the course's local time.
    pub time: DateTime,
    /// `None` until it has been judged.
    pub outcome: Option<Arc<Outcome>>,
}

/// All that marks are made from, beside the assignment.
pub struct Records {
    /// The earliest first.
    pub attempts: Vec<StoredAttempt>,
    pub decisions: Decisions,
    /// For each exercise, its problem if that is ready.
    pub ready: Vec<Option<Arc<ReadyProblem>>>,
    /// Someone may still hand in, so no secret test is shown whole, whatever the deadline.
    pub keeps_secrets: bool,
}

impl OngoingClass {
    /// Whether one student's mark for the exercise rests on the results of the whole class.
    pub fn compares_results(&self, exercise: usize) -> bool {
        self.problems[exercise].spec.kind.grader().is_some()
    }

    /// Whether an attempt can count although a later one has a program.
    pub fn any_attempt_may_count(&self) -> bool {
        self.assignment.attempt == AttemptChoice::Best
    }

    pub fn results(&self, records: &Records) -> ClassResults {
        self.results_of_members(records, self.enrolments.clone(), &UploadTarget::Nowhere(None))
    }

    /// The results with each student's row in a grade sheet, and where their marks go in it.
    pub fn results_for_sheet(
        &self,
        records: &Records,
        rosters: Vec<Roster>,
        target_in: impl FnOnce(Vec<Roster>) -> Result<UploadTarget>,
    ) -> Result<(ClassResults, UploadTarget)> {
        let mut enrolments = enrol_members(&self.members, &rosters, &self.assignment)?;
        // Someone who is only in the sheet has had no way to hand in, so their row stays as it is.
        enrolments.truncate(self.members.len());
        let target = target_in(rosters)?;
        Ok((self.results_of_members(records, enrolments, &target), target))
    }

    fn results_of_members(
        &self,
        records: &Records,
        enrolments: Vec<Enrolment>,
        target: &UploadTarget,
    ) -> ClassResults {
        let people = Vec::from_iter(self.members.iter().zip(enrolments).map(|(member, enrolment)| {
            (
                member,
                Enrolment {
                    settings: self.settings_of(&member.id, records.decisions.students.get(&member.id)),
                    ..enrolment
                },
            )
        }));
        let attempts = Vec::from_iter(&records.attempts);
        let mut results = self.mark(records, &attempts, people, 0..self.exercises.len(), target);
        let of_problems = self.problems.iter().flat_map(|problem| problem.how_it_is_marked());
        results.notes = self.assignment.notes().into_iter().chain(of_problems).collect();
        results
    }

    /// The results with a single row. The person need not be a member: a teacher may try their own assignment.
    pub fn results_of(&self, person: &Member, records: &Records) -> ClassResults {
        let enrolment = Enrolment {
            settings: self.settings_of(&person.id, records.decisions.students.get(&person.id)),
            ..Enrolment::of(person)
        };
        let attempts = Vec::from_iter(&records.attempts);
        self.mark(
            records,
            &attempts,
            vec![(person, enrolment)],
            0..self.exercises.len(),
            &UploadTarget::Nowhere(None),
        )
    }

    /// What one attempt earns, late penalty and manual marks included, as if the person had made no other.
    pub fn result_of_attempt(
        &self,
        person: &Member,
        attempt: &StoredAttempt,
        records: &Records,
    ) -> Option<ClassResults> {
        let exercise = self.find(&attempt.receipt.problem)?;
        let mut enrolment = Enrolment::of(person);
        enrolment.settings.deadline =
            self.settings_of(&person.id, records.decisions.students.get(&person.id)).deadline;
        let is_peer = |other: &&StoredAttempt| {
            other.hand_in != attempt.hand_in && other.receipt.problem == attempt.receipt.problem
        };
        let attempts = Vec::from_iter(records.attempts.iter().filter(is_peer).chain([attempt]));
        Some(self.mark(
            records,
            &attempts,
            vec![(person, enrolment)],
            exercise..exercise + 1,
            &UploadTarget::Nowhere(None),
        ))
    }

    fn mark(
        &self,
        records: &Records,
        attempts: &[&StoredAttempt],
        people: Vec<(&Member, Enrolment)>,
        exercises: Range<usize>,
        target: &UploadTarget,
    ) -> ClassResults {
        let judged = JudgedAttempts::of(attempts);
        let (members, enrolments): (Vec<_>, Vec<_>) = people
            .into_iter()
            .map(|(member, enrolment)| {
                let hand_in = judged.places.get(&member.hand_in()).copied();
                (member, Enrolment { hand_in, ..enrolment })
            })
            .unzip();
        let contents_of =
            |outcomes: &Vec<&Outcome>| outcomes.iter().map(|outcome| outcome.contents.clone()).collect();
        let class = Class {
            assignment: &self.assignment,
            exercises: &self.exercises[exercises.clone()],
            download: &judged.download,
            enrolments: &enrolments,
            contents: judged.outcomes.iter().map(contents_of).collect(),
            excused_rows: target.excused_rows(),
        };
        let stored = |id: ProgramId| {
            Some((id, judged.outcomes[id.hand_in][id.attempt].judgements.get(id.rank)?.clone()))
        };
        let mut judgements: Judgements = class.program_ids().into_iter().filter_map(stored).collect();
        for (at, exercise) in
            exercises.clone().enumerate().filter(|(_, exercise)| self.compares_results(*exercise))
        {
            compare(&class, at, records.ready[exercise].as_deref(), &mut judgements);
        }
        let mut results = class.results(Some(&records.decisions.with_hand_marks(&class, judgements)));
        records.decisions.flag_outdated(&class, &mut results);
        if records.keeps_secrets {
            results.keep_secrets();
        }
        for (entry, exercise) in results.problems.iter_mut().zip(exercises) {
            entry.teachers_sources.clone_from(&self.teachers_sources[exercise]);
        }
        let by_number =
            HashMap::<_, _>::from_iter(attempts.iter().map(|attempt| (attempt.receipt.number, attempt)));
        let unjudged = Vec::from_iter(attempts.iter().filter(|attempt| !attempt.is_judged()));
        for (student, member) in results.students.iter_mut().zip(members) {
            for mark in &mut student.marks {
                mark.crash =
                    mark.receipt.and_then(|number| by_number[&number].outcome.as_ref()?.crash.clone());
            }
            for attempt in unjudged.iter().filter(|attempt| attempt.hand_in == member.hand_in()) {
                student.wait_for(&attempt.receipt);
            }
        }
        results
    }
}

impl StoredAttempt {
    fn is_judged(&self) -> bool {
        self.outcome.as_ref().is_some_and(|outcome| outcome.fault.is_none())
    }
}

/// The attempts that have an outcome, arranged as a download is.
struct JudgedAttempts<'a> {
    download: Download,
    /// Indexed by hand-in and then by attempt.
    outcomes: Vec<Vec<&'a Outcome>>,
    /// Each hand-in's index, by its id.
    places: HashMap<String, usize>,
}

impl<'a> JudgedAttempts<'a> {
    fn of(attempts: &[&'a StoredAttempt]) -> JudgedAttempts<'a> {
        let (mut hand_ins, mut outcomes, mut places) =
            (Vec::<HandIn>::new(), Vec::<Vec<_>>::new(), HashMap::new());
        for attempt in attempts.iter().filter(|attempt| attempt.is_judged()) {
            let at = *places.entry(attempt.hand_in.clone()).or_insert_with(|| {
                hand_ins.push(HandIn { id: attempt.hand_in.clone(), ..HandIn::default() });
                outcomes.push(Vec::new());
                hand_ins.len() - 1
            });
            hand_ins[at].attempts.push(Attempt::received(attempt.receipt.clone(), attempt.time));
            outcomes[at].extend(attempt.outcome.as_deref());
        }
        JudgedAttempts { download: Download::of(served::LAYOUT, hand_ins), outcomes, places }
    }
}

/// Compares a grader's results across the class. That takes the grader's trial, so without it the marks stay open.
fn compare(class: &Class, problem: usize, ready: Option<&ReadyProblem>, judgements: &mut Judgements) {
    let own = judgements.iter_mut().filter(|(id, _)| id.problem == problem);
    let Some(ready) = ready else {
        for (_, judgement) in own {
            judgement.doubt.get_or_insert(message!("doubt-grader-not-ready"));
        }
        return;
    };
    let hand_ins = own.map(|(id, judgement)| (class.candidate(*id).digests.clone(), judgement));
    compare_graders_results(&ready.prepared, hand_ins.collect());
}

impl Student {
    /// An attempt that is not judged yet may change the mark, which is therefore only the mark so far.
    fn wait_for(&mut self, receipt: &Receipt) {
        let is_open = |problem: &str, is_overridden: bool| problem == receipt.problem && !is_overridden;
        let Some(mark) = self.marks.iter_mut().find(|mark| is_open(&mark.problem, mark.overridden)) else {
            return;
        };
        mark.so_far = mark.score.take().or(mark.so_far);
        if !self.overridden {
            (self.so_far, self.status) = (self.score.take().or(self.so_far), Status::Ready);
            self.flags.push(Flag::NotJudgedYet { attempt: receipt.number });
        }
    }
}

impl ClassResults {
    /// Leaves the mark of everyone open who has handed nothing in, for when they may have done so elsewhere.
    pub fn doubt_absences(&mut self) {
        for student in
            self.students.iter_mut().filter(|student| student.files.is_empty() && !student.overridden)
        {
            (student.score, student.status) = (None, Status::Unclear);
        }
    }

    /// The feedback of the first row, for results that were made for one person.
    pub fn into_feedback(self) -> Feedback {
        Feedback::of(&self.title, &self.problems, &self.students[0], self.disclosure)
    }
}
