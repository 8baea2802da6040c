//! A class whose attempts come one by one, as they do to the server. Each attempt is judged once, and its
//! outcome is stored. The marks are then made from the stored outcomes, by the code that marks a download.

mod details;
mod judging;
mod marking;
mod outcome;
mod trial;

pub use judging::{ReadyProblem, SentFile, SentWork};
pub use marking::{Records, StoredAttempt};
pub use outcome::{Hunted, Outcome, ProgramFile};
pub use trial::{Trial, takes_own_input, takes_samples};

use super::assignment::{Assignment, Deadline, Exercise, StudentSettings};
use super::decisions::{Decision, Decisions};
use super::download::{Download, Served, served};
use super::enrolment::{Enrolment, enrol};
use super::hand_in::Member;
use super::marks::{self, Lateness};
use super::roster::Roster;
use super::teachers_code::teachers_sources;
use crate::engine::Job;
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::program::BuildTally;
use jiff::civil::DateTime;

pub struct OngoingClass {
    pub assignment: Assignment,
    pub exercises: Vec<Exercise>,
    /// One problem for each exercise.
    pub problems: Vec<Problem>,
    teachers_sources: Vec<Vec<(String, String)>>,
    builds: BuildTally,
    members: Vec<Member>,
    /// One enrolment for each member, with what `assignment.toml` says of them.
    enrolments: Vec<Enrolment>,
}

impl OngoingClass {
    pub fn open(
        job: &Job,
        assignment: Assignment,
        members: &[Member],
        rosters: &[Roster],
    ) -> Result<OngoingClass> {
        let (problems, exercises) = assignment.exercises(job, &[])?;
        if let Some(problem) = problems.iter().find(|problem| problem.spec.learns_tests_from_programs()) {
            let name = &problem.spec.name;
            return Err(Error::input(format!("{name} has no reference solution to list its unit tests"))
                .help("add one; without it, the tests that count would depend on who has handed in"));
        }
        Ok(OngoingClass {
            enrolments: enrol_members(members, rosters, &assignment)?,
            members: members.into(),
            builds: BuildTally::default(),
            teachers_sources: problems.iter().map(teachers_sources).collect(),
            assignment,
            exercises,
            problems,
        })
    }

    /// The index of the exercise with this name, or else with this alias.
    pub fn find(&self, name: &str) -> Option<usize> {
        let exercises = || self.exercises.iter();
        let by_alias =
            || exercises().position(|exercise| exercise.wanted.names.iter().any(|own| own == name));
        exercises().position(|exercise| exercise.name() == name).or_else(by_alias)
    }

    /// What `assignment.toml` says of one person, with any decision laid over it.
    pub fn settings_of(&self, id: &str, decision: Option<&Decision>) -> StudentSettings {
        let stated = self.enrolments.iter().find(|enrolment| enrolment.student.id == id);
        let mut settings = stated.map(|enrolment| enrolment.settings.clone()).unwrap_or_default();
        if let Some(decision) = decision {
            settings.add(&decision.as_settings());
        }
        settings
    }

    pub fn deadline(&self, exercise: usize, own: &StudentSettings) -> Option<Deadline> {
        marks::deadline(&self.assignment, self.exercises[exercise].deadline, own)
    }

    /// What an attempt would lose if it came at this time.
    pub fn lateness_at(&self, time: DateTime, exercise: usize, own: &StudentSettings) -> Lateness {
        marks::lateness(&self.assignment, self.exercises[exercise].deadline, own, Some(time), None)
    }
}

fn enrol_members(members: &[Member], rosters: &[Roster], assignment: &Assignment) -> Result<Vec<Enrolment>> {
    let served = Some(Served { members: members.into(), decisions: Decisions::default() });
    enrol(
        &Download { served, ..Download::of(served::LAYOUT, Vec::new()) },
        rosters,
        assignment,
        &Default::default(),
    )
}
