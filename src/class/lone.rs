//! Marks one hand-in as it would be marked in its class: for its author, or for a hosted autograder.

use super::assignment::{Assignment, Disclosure, Late, Marking};
use super::download::Download;
use super::enrolment::Enrolment;
use super::feedback::Feedback;
use super::hand_in::{Attempt, HandIn};
use super::hosted_metadata::HostedMetadata;
use super::judging::{JudgedClass, prepare_and_judge};
use super::results::{Mark, ProblemEntry, Status, Student};
use super::submissions::Class;
use super::teachers_code::teachers_sources;
use super::upload_target::UploadTarget;
use super::{grading, marks};
use crate::class::flag::Flag;
use crate::engine::{Job, Overrides};
use crate::error::{Context, Result};
use crate::files::listing::Unpacker;
use crate::judge::{Judgement, Score, TestCase};
use crate::problem::Problem;
use std::path::Path;

/// A student may be working inside the problem's folder. These subfolders are then no part of the hand-in.
const PROBLEMS_OWN: [&str; 4] = ["tests", "samples", "starter", "include"];

pub struct LoneRequest<'a> {
    /// A file, a folder or a zip.
    pub hand_in: &'a Path,
    pub assignment: Option<&'a Path>,
    pub problems: &'a [String],
    /// Gradescope's `submission_metadata.json`.
    pub metadata: Option<&'a Path>,
}

pub fn grade(job: &Job, request: &LoneRequest) -> Result<Feedback> {
    let judge = &*job.judge;
    let assignment = request
        .assignment
        .map_or(Ok(Assignment::default()), |path| Assignment::read(path, &job.user_files))?;
    let (problems, exercises) = assignment.exercises(job, request.problems)?;
    let has_secrets = |problem: &Problem| {
        problem.spec.kind.grader().is_some() || problem.spec.tests.iter().any(|test| !test.is_sample)
    };
    if problems.iter().any(has_secrets) {
        job.engine.ensure_confined()?;
    }

    let metadata = request
        .metadata
        .map(|path| HostedMetadata::read(path, &job.user_files))
        .transpose()?
        .unwrap_or_default();
    let (time, enrolments) =
        (metadata.handed_in(&assignment), [Enrolment::lone(metadata.settings(&assignment))]);

    let place = request.hand_in.canonicalize().or_unreadable(request.hand_in)?;
    let folders = problems.iter().filter_map(|problem| problem.metadata.folder.canonicalize().ok());
    let off_limits = Vec::from_iter(folders.flat_map(|folder| match place.starts_with(&folder) {
        true => Vec::from(PROBLEMS_OWN.map(|name| folder.join(name))),
        false => vec![folder],
    }));
    let is_excluded = |file: &Path| {
        file.canonicalize().is_ok_and(|real| {
            off_limits.iter().any(|folder| real.starts_with(folder) && !place.starts_with(folder))
        })
    };
    let mut unpacker = Unpacker::new(judge.cache.draft()?, &job.user_files);
    let work = unpacker.list_work(request.hand_in, is_excluded)?;
    let attempts =
        vec![Attempt { time: time.map(Ok), files: work.files, clutter: work.clutter, ..Attempt::default() }];
    let hand_ins = vec![HandIn { attempts, ..HandIn::default() }];
    let download = Download::of("one", hand_ins);

    let class = Class::new(
        &assignment,
        &exercises,
        &download,
        &enrolments,
        &UploadTarget::Nowhere(None),
        &judge.catalog,
        &job.user_files,
    );
    // An exported autograder has judged its references once, when it was set up.
    let JudgedClass { prepared, judgements, .. } =
        prepare_and_judge(job, &class, &problems, &Overrides::default(), false)?;
    let mut results = class.results(Some(&judgements));
    grading::add_details(job, &prepared, &mut results);
    let student = &results.students[0];
    let feedback = Feedback::of(&results.title, &results.problems, student, results.disclosure);
    let programs = feedback.problems.iter().filter_map(|problem| problem.result.as_ref());
    let hints_on_page = Vec::from_iter(programs.filter_map(|program| program.hint.as_ref()));
    // Whoever runs the command has the problem's files, so the flags tell them no secret.
    for flag in &student.flags {
        match flag {
            Flag::HowToSettle { .. } => {}
            Flag::Note(note) if hints_on_page.contains(&note) => {}
            flag => job.note(flag.message()),
        }
    }
    Ok(feedback)
}

/// The feedback on a single program that was judged with no assignment.
pub fn feedback_on(judgement: &Judgement, problem: &Problem) -> Feedback {
    feedback_with_tests(judgement, problem, Vec::new())
}

/// As `feedback_on`. A failed sample among `cases` is shown whole.
pub(super) fn feedback_with_tests(
    judgement: &Judgement,
    problem: &Problem,
    cases: Vec<TestCase>,
) -> Feedback {
    let (name, marking) = (&judgement.problem, Marking::Partial);
    let (earned, is_unfinished) = (
        marks::earned(judgement, marking).map(marks::rounded),
        judgement.checks.iter().any(|check| check.score.is_none()),
    );
    let (score, so_far) = if is_unfinished { (None, earned) } else { (earned, None) };
    let student = Student {
        score,
        so_far,
        status: if earned.is_some() { Status::Graded } else { Status::JudgeError },
        marks: vec![Mark { problem: name.clone(), score, so_far, ..Mark::default() }],
        results: vec![judgement.clone()],
        ..Student::default()
    };
    let entry = ProblemEntry {
        problem: name.clone(),
        weight: Score(1.0),
        total: judgement.total,
        marking,
        late: Late::default(),
        cases,
        teachers_sources: teachers_sources(problem),
        is_past_deadline: false,
    };
    Feedback::of(name, &[entry], &student, Disclosure::default())
}
