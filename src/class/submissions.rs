//! Each student's programs, and which of them are to be judged.

use super::assignment::{Assignment, AttemptChoice, Exercise};
use super::contents::{Candidate, Contents};
use super::download::Download;
use super::enrolment::Enrolment;
use super::hand_in::{Attempt, HandIn};
use super::results::{ClassResults, Identical, ProblemEntry, Student};
use super::upload_target::UploadTarget;
use crate::files::listing::ListedFile;
use crate::files::{Digest, UserFiles};
use crate::judge::{Judgement, SCHEMA, Score};
use crate::program::find::{Finder, WantedProblem};
use crate::program::{Catalog, Source};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};

/// Who handed in what, before any judging.
pub struct Class<'a> {
    pub(super) assignment: &'a Assignment,
    pub(super) exercises: &'a [Exercise],
    pub(super) download: &'a Download,
    pub(super) enrolments: &'a [Enrolment],
    /// The programs that were found among the files, indexed by hand-in and then by attempt.
    pub(super) contents: Vec<Vec<Contents>>,
    pub(super) excused_rows: HashSet<usize>,
}

/// Identifies one program by the indices of its hand-in, its attempt and its exercise.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ProgramId {
    pub hand_in: usize,
    pub attempt: usize,
    pub problem: usize,
    /// The program's place among those that could be meant for the problem. The likeliest has rank 0.
    pub rank: usize,
}

pub type Judgements = HashMap<ProgramId, Judgement>;

impl<'a> Class<'a> {
    pub fn new(
        assignment: &'a Assignment,
        exercises: &'a [Exercise],
        download: &'a Download,
        enrolments: &'a [Enrolment],
        target: &UploadTarget,
        catalog: &Catalog,
        user_files: &UserFiles,
    ) -> Self {
        let problems = Vec::from_iter(exercises.iter().map(|exercise| exercise.wanted.clone()));
        let finder = Finder {
            catalog,
            user_files,
            problems: &problems,
            other_problems: &assignment.other_problems,
            language: None,
            starter_code: common_files(download, catalog),
        };
        let select_all = |(at, hand_in): (usize, &HandIn)| {
            let chosen = enrolments
                .iter()
                .filter(|enrolment| enrolment.hand_in == Some(at))
                .flat_map(|enrolment| enrolment.settings.files.clone())
                .collect();
            let is_order_unknown = cause_of_unknown_order(hand_in, assignment).is_some();
            let select = |attempt: &Attempt| {
                if let Some(receipt) = &attempt.receipt {
                    let wanted = problems.iter().find(|wanted| wanted.names[0] == receipt.problem);
                    return wanted.map_or_else(Contents::default, |wanted| {
                        contents_for_one_problem(
                            wanted,
                            &attempt.files,
                            &attempt.clutter,
                            &chosen,
                            catalog,
                            user_files,
                        )
                    });
                }
                let renamed = match (&problems[..], &attempt.files[..]) {
                    ([wanted], [file]) if file.name.contains(&hand_in.id) && download.has_loose_files => {
                        wanted.renamed_for_commands(file).map(|file| vec![file])
                    }
                    _ => None,
                };
                let mut selection =
                    finder.select(renamed.as_ref().unwrap_or(&attempt.files), &attempt.clutter, &chosen);
                if is_order_unknown {
                    selection.programs.clear();
                    selection.rivals.clear();
                    selection.is_unclear = true;
                }
                Contents::of(selection, &problems, attempt.clutter.len())
            };
            hand_in.attempts.iter().map(select).collect()
        };
        let contents = download.hand_ins.par_iter().enumerate().map(select_all).collect();
        Class { assignment, exercises, download, enrolments, contents, excused_rows: target.excused_rows() }
    }

    /// The attempts that may count for a problem, the latest first.
    pub(super) fn counting_attempts(
        &self,
        hand_in: usize,
        problem: usize,
    ) -> impl Iterator<Item = ProgramId> {
        let (name, attempts) = (self.exercises[problem].name(), (0..self.contents[hand_in].len()).rev());
        let with_program =
            attempts.filter(move |&at| self.contents[hand_in][at].shortlists.contains_key(name));
        let most = if self.assignment.attempt == AttemptChoice::Best { usize::MAX } else { 1 };
        with_program.take(most).map(move |attempt| ProgramId { hand_in, attempt, problem, rank: 0 })
    }

    pub(super) fn program_ids(&self) -> Vec<ProgramId> {
        let pairs = (0..self.contents.len())
            .flat_map(|hand_in| (0..self.exercises.len()).map(move |problem| (hand_in, problem)));
        let likeliest = pairs.flat_map(|(hand_in, problem)| self.counting_attempts(hand_in, problem));
        likeliest.flat_map(|id| self.shortlist(id).map(|(id, _)| id)).collect()
    }

    /// Every program of an attempt that could be meant for the problem, the likeliest first.
    pub(super) fn shortlist(&self, id: ProgramId) -> impl Iterator<Item = (ProgramId, &Candidate)> {
        self.candidates(id).iter().enumerate().map(move |(rank, program)| (ProgramId { rank, ..id }, program))
    }

    fn candidates(&self, id: ProgramId) -> &[Candidate] {
        self.contents[id.hand_in][id.attempt].programs_for(self.exercises[id.problem].name())
    }

    pub(super) fn candidate(&self, id: ProgramId) -> &Candidate {
        &self.candidates(id)[id.rank]
    }

    pub(super) fn source(&self, id: ProgramId) -> &Source {
        self.candidate(id).source.as_ref().expect("only a class that was read from its files is judged")
    }

    /// Each program to be judged, with the number of its exercise.
    pub fn programs(&self) -> impl Iterator<Item = (usize, &Source)> {
        self.program_ids().into_iter().map(|id| (id.problem, self.source(id)))
    }

    /// The class's results. If `judged` is `None`, they only say who handed in what.
    pub fn results(&self, judged: Option<&Judgements>) -> ClassResults {
        let names = Vec::from_iter(self.exercises.iter().map(|exercise| exercise.name().as_str()));
        let entry = |exercise: &Exercise| ProblemEntry {
            problem: exercise.name().clone(),
            weight: Score(exercise.weight),
            total: exercise.tests,
            marking: exercise.marking,
            late: self.assignment.late,
            cases: Vec::new(),
            teachers_sources: Vec::new(),
            is_past_deadline: self.assignment.is_over(),
        };
        let students: Vec<Student> =
            self.enrolments.iter().map(|enrolment| self.student(enrolment, judged)).collect();
        let mut results = ClassResults {
            schema: SCHEMA,
            title: self.assignment.title.clone().unwrap_or(names.join(", ")),
            layout: self.download.layout.into(),
            notes: Vec::new(),
            flags: Vec::new(),
            late: Some(self.assignment.late).filter(|late| late.penalty.is_some()),
            settings: BTreeMap::new(),
            problems: self.exercises.iter().map(entry).collect(),
            identical: self.identical(&students),
            students,
            unclaimed: self.download.unclaimed.clone(),
            disclosure: self.assignment.disclosure_now(),
            similar: Vec::new(),
            changes: Vec::new(),
        };
        let mut extensions = self.enrolments.iter().filter_map(|enrolment| enrolment.settings.deadline);
        if extensions.any(|deadline| !self.assignment.is_past(deadline.0)) {
            results.keep_secrets();
        }
        results
    }

    fn identical(&self, students: &[Student]) -> Vec<Identical> {
        let mut groups: BTreeMap<(&String, &String), Vec<(&Enrolment, &Student)>> = BTreeMap::new();
        for (enrolment, student) in self.enrolments.iter().zip(students) {
            let keys =
                student.marks.iter().filter_map(|mark| Some((&mark.problem, mark.fingerprint.as_ref()?)));
            for key in keys {
                groups.entry(key).or_default().push((enrolment, student));
            }
        }
        let are_apart = |a: &(&Enrolment, &Student), b: &(&Enrolment, &Student)| {
            a.0.hand_in != b.0.hand_in && (a.1.team.is_none() || a.1.team != b.1.team)
        };
        let shared =
            groups.into_iter().filter(|(_, group)| group.iter().any(|member| are_apart(member, &group[0])));
        shared
            .map(|(key, group)| Identical {
                problem: key.0.clone(),
                students: group.iter().map(|(_, student)| student.id.clone()).collect(),
            })
            .collect()
    }
}

/// What an attempt holds that was handed in for one problem. No other attempt has a say in it.
pub(super) fn contents_for_one_problem(
    wanted: &WantedProblem,
    files: &[ListedFile],
    clutter: &[ListedFile],
    chosen: &BTreeMap<String, String>,
    catalog: &Catalog,
    user_files: &UserFiles,
) -> Contents {
    let problems = std::slice::from_ref(wanted);
    let finder = Finder {
        catalog,
        user_files,
        problems,
        other_problems: &[],
        language: None,
        starter_code: HashSet::new(),
    };
    Contents::of(finder.select(files, clutter, chosen), problems, clutter.len())
}

/// Why the attempts cannot be put in order of time, or `None` if they can or the order does not matter.
pub(super) fn cause_of_unknown_order(hand_in: &HandIn, assignment: &Assignment) -> Option<String> {
    let is_order_needed = hand_in.attempts.len() > 1 && assignment.attempt == AttemptChoice::Latest;
    hand_in.attempts.iter().find_map(|attempt| attempt.time.clone()?.err()).filter(|_| is_order_needed)
}

/// The sources that over half of the hand-ins have, byte for byte, and that are taken for starter code. A
/// class of fewer than five is too small to tell.
fn common_files(download: &Download, catalog: &Catalog) -> HashSet<Digest> {
    let mut owners: HashMap<Digest, usize> = HashMap::new();
    for files in
        download.hand_ins.iter().filter_map(|hand_in| hand_in.attempts.last()).map(|attempt| &attempt.files)
    {
        let sources =
            files.iter().filter(|item| files.len() > 1 && catalog.by_file_name(&item.name).is_some());
        let digests: HashSet<Digest> =
            sources.filter_map(|item| Digest::of_file(item.place.as_ref().ok()?).ok()).collect();
        for digest in digests {
            *owners.entry(digest).or_default() += 1;
        }
    }
    let class = download.hand_ins.len();
    owners
        .into_iter()
        .filter(|&(_, count)| class >= 5 && count * 2 > class)
        .map(|(digest, _)| digest)
        .collect()
}
