//! Grades a class: from the download to a mark for every student.

pub mod assignment;
pub mod changes;
pub mod counterexamples;
mod enrolment;
pub mod intake;
mod marks;
pub mod results;
pub mod roster;
pub mod sheet;
mod student;
pub mod systems;

use crate::error::Result;
use crate::judge::{Engine, Job, Judgement, Plan, Progress, SCHEMA, Score, Stop, Task};
use crate::language::find::{Finder, Selection, Wanted};
use crate::language::{Catalog, Source};
use crate::store::Digest;
use assignment::{Assignment, AttemptChoice, Marking};
use enrolment::Seat;
use intake::Intake;
use rayon::prelude::*;
use results::{ClassResults, Identical, ProblemEntry, Student};
use roster::Roster;
use sheet::Destination;
use std::collections::{BTreeMap, HashMap, HashSet};

/// One problem of the assignment.
pub struct Exercise {
    pub wanted: Wanted,
    pub weight: f64,
    pub marking: Marking,
    pub tests: usize,
}

impl Exercise {
    pub fn name(&self) -> &String {
        &self.wanted.names[0]
    }
}

/// Who handed in what, before any judging.
pub struct Class<'a> {
    assignment: &'a Assignment,
    exercises: &'a [Exercise],
    intake: &'a Intake,
    seats: Vec<Seat>,
    /// By hand-in and attempt.
    sortings: Vec<Vec<Selection>>,
    excused_rows: HashSet<usize>,
}

/// A hand-in, one of its attempts and a problem.
type Entry = (usize, usize, usize);
pub type Judged = HashMap<Entry, Judgement>;

impl<'a> Class<'a> {
    pub fn new(
        assignment: &'a Assignment,
        exercises: &'a [Exercise],
        intake: &'a Intake,
        rosters: &[&Roster],
        destination: &Destination,
        catalog: &Catalog,
    ) -> Result<Self> {
        let seats = enrolment::seats(intake, rosters, assignment)?;
        let problems = Vec::from_iter(exercises.iter().map(|exercise| exercise.wanted.clone()));
        let finder = Finder {
            catalog,
            problems: &problems,
            language: None,
            starter_code: common_files(intake, catalog),
        };
        let sort = |(at, hand_in): (usize, &intake::HandIn)| {
            let chosen = seats
                .iter()
                .filter(|seat| seat.hand_in == Some(at))
                .flat_map(|seat| seat.exception.files.clone())
                .collect();
            let unreadable = hand_in.attempts.iter().find_map(|attempt| attempt.time.clone()?.err());
            let is_order_needed = hand_in.attempts.len() > 1 && assignment.attempt == AttemptChoice::Latest;
            let select = |attempt: &intake::Attempt| {
                let mut selection = finder.select(&attempt.files, &chosen);
                if let Some(cause) = unreadable.as_ref().filter(|_| is_order_needed) {
                    selection.programs.clear();
                    selection.doubt(format!(
                        "which attempt is the latest is not known, unless you add --attempt best: {cause}"
                    ));
                }
                selection
            };
            hand_in.attempts.iter().map(select).collect()
        };
        let sortings = intake.hand_ins.par_iter().enumerate().map(sort).collect();
        Ok(Class { assignment, exercises, intake, seats, sortings, excused_rows: destination.excused_rows() })
    }

    /// The attempts that may count for a problem, the latest first.
    fn contenders(&self, hand_in: usize, problem: usize) -> impl Iterator<Item = Entry> {
        let attempts = (0..self.sortings[hand_in].len()).rev();
        let with_program =
            attempts.filter(move |&at| self.sortings[hand_in][at].programs.contains_key(&problem));
        let most = if self.assignment.attempt == AttemptChoice::Best { usize::MAX } else { 1 };
        with_program.take(most).map(move |attempt| (hand_in, attempt, problem))
    }

    fn entries(&self) -> Vec<Entry> {
        let pairs = (0..self.sortings.len())
            .flat_map(|hand_in| (0..self.exercises.len()).map(move |it| (hand_in, it)));
        pairs.flat_map(|(hand_in, problem)| self.contenders(hand_in, problem)).collect()
    }

    pub fn tests_to_run(&self) -> usize {
        self.entries().iter().map(|entry| self.exercises[entry.2].tests).sum()
    }

    fn source(&self, (hand_in, attempt, problem): Entry) -> &Source {
        &self.sortings[hand_in][attempt].programs[&problem].source
    }

    /// Each program to be judged, with the number of its exercise.
    pub fn programs(&self) -> impl Iterator<Item = (usize, &Source)> {
        self.entries().into_iter().map(|entry| (entry.2, self.source(entry)))
    }

    /// `tasks` has one for each exercise.
    pub fn judge(&self, engine: &dyn Engine, tasks: &[Task], progress: Progress) -> Result<Judged> {
        let (entries, plan) = (self.entries(), Plan { reuses_results: true, ..Plan::new(Stop::Never) });
        let job = |&entry: &Entry| Job { task: &tasks[entry.2], source: self.source(entry).clone(), plan };
        let judgements = engine.judge_all(&Vec::from_iter(entries.iter().map(job)), progress)?;
        Ok(entries.into_iter().zip(judgements).collect())
    }

    /// With nothing judged, it says who handed in what.
    pub fn results(&self, judged: Option<&Judged>) -> ClassResults {
        let names = Vec::from_iter(self.exercises.iter().map(|exercise| exercise.name().as_str()));
        let entry = |it: &Exercise| ProblemEntry {
            problem: it.name().clone(),
            weight: Score(it.weight),
            total: it.tests,
        };
        let students: Vec<Student> = self.seats.iter().map(|seat| self.student(seat, judged)).collect();
        ClassResults {
            schema: SCHEMA,
            title: self.assignment.title.clone().unwrap_or(names.join(", ")),
            layout: self.intake.layout.into(),
            notes: Vec::new(),
            flags: Vec::new(),
            problems: self.exercises.iter().map(entry).collect(),
            identical: self.identical(&students),
            students,
            unclaimed: self.intake.unclaimed.clone(),
            changes: Vec::new(),
        }
    }

    fn identical(&self, students: &[Student]) -> Vec<Identical> {
        let mut groups: BTreeMap<(&String, &String), Vec<(&Seat, &Student)>> = BTreeMap::new();
        for (seat, student) in self.seats.iter().zip(students) {
            let keys =
                student.marks.iter().filter_map(|mark| Some((&mark.problem, mark.fingerprint.as_ref()?)));
            keys.for_each(|key| groups.entry(key).or_default().push((seat, student)));
        }
        let are_apart = |a: &(&Seat, &Student), b: &(&Seat, &Student)| {
            a.0.hand_in != b.0.hand_in && (a.1.team.is_none() || a.1.team != b.1.team)
        };
        let shared =
            groups.into_iter().filter(|(_, group)| group.iter().any(|member| are_apart(member, &group[0])));
        shared
            .map(|(key, group)| Identical {
                problem: key.0.clone(),
                students: group.iter().map(|it| it.1.id.clone()).collect(),
            })
            .collect()
    }
}

/// Sources that more than half of a class of five or more have, to the byte.
fn common_files(intake: &Intake, catalog: &Catalog) -> HashSet<Digest> {
    let mut owners: HashMap<Digest, usize> = HashMap::new();
    for files in
        intake.hand_ins.iter().filter_map(|hand_in| hand_in.attempts.last()).map(|attempt| &attempt.files)
    {
        let sources =
            files.iter().filter(|item| files.len() > 1 && catalog.by_file_name(&item.name).is_some());
        let digests: HashSet<Digest> =
            sources.filter_map(|item| Digest::of_file(item.place.as_ref().ok()?).ok()).collect();
        digests.into_iter().for_each(|digest| *owners.entry(digest).or_default() += 1);
    }
    let class = intake.hand_ins.len();
    owners
        .into_iter()
        .filter(|&(_, count)| class >= 5 && count * 2 > class)
        .map(|(digest, _)| digest)
        .collect()
}
