//! The course as the server has read it. An edit gives a new `ServedCourse`, and a request keeps the one that it began with.

mod assignment;
pub mod editors;
mod people;
mod preparation;
mod stamp;
mod teams;

pub use assignment::ServedAssignment;
pub use people::{People, Person, Role, STARTER};
pub use stamp::Watched;

use super::store::Store;
use crate::cache::Cache;
use crate::class::assignment::{self as settings, Assignment};
use crate::class::ongoing::OngoingClass;
use crate::course::{self, AssignmentEntry, Course};
use crate::engine::Job;
use crate::error::Result;
use crate::files::{Digest, config};
use crate::problem::Problem;
use crate::program::Catalog;
use crate::text::messages::{Message, message};
use crate::text::{dates, some_of};
use assignment::ServedProblem;
use jiff::tz::TimeZone;
use preparation::Preparation;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use teams::Teams;

/// The name of the only assignment of a server with no `course.toml`.
const PRACTICE: &str = "practice";

pub struct ServedCourse {
    pub settings: Course,
    pub is_practice: bool,
    pub people: People,
    /// The assignments that have problems. Any other is graded at the command line.
    pub assignments: Vec<ServedAssignment>,
    pub catalog: Catalog,
    /// What the teacher should know of how the course was understood.
    pub notes: Vec<Message>,
    /// The paths that no program may read.
    pub hidden: Vec<PathBuf>,
    pub watched: Watched,
    /// The lease keeps the cache from dropping a problem that was unpacked there.
    _cache: Arc<Cache>,
}

impl ServedCourse {
    /// With no `path`, the course has every problem that `grade list` shows. A problem that is the same in one of the
    /// `earlier` courses is not prepared again.
    pub fn read(
        job: &Job,
        path: Option<&Path>,
        store: &Store,
        earlier: &[&ServedCourse],
    ) -> Result<ServedCourse> {
        let settings =
            path.map_or(Ok(Course::for_practice(PRACTICE)), |path| Course::read(path, &job.user_files))?;
        let people = People::read(&settings, store, &job.user_files)?;
        // This finds an entry under [students] that names nobody.
        course::add_up(
            &settings,
            &Vec::from_iter(settings.assignments.iter().map(|_| None)),
            &people.rosters,
        )?;
        let ignored =
            [&store.folder, &job.judge.cache.root].map(|folder| folder.canonicalize().unwrap_or_default());
        let paths = path.map(|_| settings.path.clone()).into_iter().chain(settings.roster.clone()).collect();
        let mut reader = Reader {
            job,
            store,
            earlier,
            watched: Watched { paths, ignored: ignored.into() },
            notes: Vec::new(),
        };
        let mut assignments = Vec::new();
        for entry in &settings.assignments {
            let stated =
                if path.is_some() { reader.settings_in(&settings.folder(entry))? } else { practice(job)? };
            if stated.problems.is_empty() {
                reader.notes.push(message!("web-not-served", assignment = entry.name()));
                continue;
            }
            let time_zone = stated.time_zone.clone().or(settings.time_zone.clone());
            assignments.push(reader.assignment(entry, stated.in_zone(time_zone), &people)?);
        }
        if !people.has_teacher() {
            reader.notes.push(message!("web-no-teacher"));
        }
        let hidden = job.user_files.hidden.all().iter().cloned().collect();
        Ok(ServedCourse {
            settings,
            is_practice: path.is_none(),
            people,
            assignments,
            catalog: job.judge.catalog.clone(),
            notes: reader.notes,
            hidden,
            watched: reader.watched,
            _cache: job.judge.cache.clone(),
        })
    }

    pub fn find(&self, assignment: &str) -> Option<usize> {
        self.assignments.iter().position(|served| served.name == assignment)
    }

    /// The assignment and the index of its exercise, if the course still has both.
    pub fn exercise(&self, assignment: &str, problem: &str) -> Option<(&ServedAssignment, usize)> {
        let served = &self.assignments[self.find(assignment)?];
        Some((served, served.class.exercises.iter().position(|exercise| exercise.name() == problem)?))
    }

    /// A student sees only the assignments that have opened.
    pub fn assignments_for(&self, person: &Person) -> impl Iterator<Item = &ServedAssignment> {
        let is_staff = person.is_staff();
        self.assignments.iter().filter(move |assignment| is_staff || assignment.has_opened())
    }

    pub fn zone(&self) -> TimeZone {
        self.settings.time_zone.clone().unwrap_or_else(TimeZone::system)
    }
}

/// The problems that can be found by name, less those that cannot give a mark.
fn practice(job: &Job) -> Result<Assignment> {
    let gives_marks = |name: &String| {
        job.open(name).is_ok_and(|Problem { spec, authoring, .. }| {
            authoring.obstacle.is_none()
                && spec.max_score().is_some()
                && !spec.minimises
                && !spec.learns_tests_from_programs()
        })
    };
    Ok(Assignment::of_problems(job.library().all()?.into_iter().map(|(name, _)| name).filter(gives_marks)))
}

/// What may surprise the teacher in how an assignment's times work together.
fn notes_on(entry: &AssignmentEntry, class: &OngoingClass) -> Vec<Message> {
    let (assignment, rules) = (&entry.name(), &class.assignment);
    let last_deadline =
        class.exercises.iter().filter_map(|exercise| exercise.deadline.or(rules.deadline)).max();
    let notes = match entry.closes {
        Some(closes) => vec![
            (Some(closes) < last_deadline)
                .then(|| message!("web-closes-early", assignment = assignment, time = dates::show(closes.0))),
        ],
        None => vec![
            rules
                .will_show_everything()
                .then(|| message!("web-secrets-need-closes", assignment = assignment)),
            (last_deadline.is_some() && rules.late.penalty.is_none())
                .then(|| message!("web-lateness-is-free", assignment = assignment)),
        ],
    };
    notes.into_iter().flatten().collect()
}

struct Reader<'a> {
    job: &'a Job,
    store: &'a Store,
    earlier: &'a [&'a ServedCourse],
    watched: Watched,
    notes: Vec<Message>,
}

impl Reader<'_> {
    fn settings_in(&mut self, folder: &Path) -> Result<Assignment> {
        let found = config::find(folder, settings::FILE);
        self.watched.paths.insert(found.clone().unwrap_or(folder.join(settings::FILE)));
        found.map_or(Ok(Assignment::default()), |path| Assignment::read(&path, &self.job.user_files))
    }

    fn assignment(
        &mut self,
        entry: &AssignmentEntry,
        stated: Assignment,
        people: &People,
    ) -> Result<ServedAssignment> {
        let (name, file) = (entry.name(), stated.path.clone());
        let teams = Teams::of(people, &self.store.read(|data| data.fixed_teams(&name))?);
        let class = OngoingClass::open(self.job, stated, &teams.members, &people.rosters)
            .map_err(|error| if error.place.is_some() { error } else { error.within(file.display()) })?;
        self.notes.extend(notes_on(entry, &class));
        let moved = Vec::from_iter(
            people.students().filter(|person| teams.team_of(person.id()) != person.listed_team()),
        );
        if !moved.is_empty() && !class.assignment.is_over() {
            self.notes.push(message!(
                "web-teams-are-fixed",
                assignment = &name,
                people = some_of(moved.into_iter().map(Person::id))
            ));
        }
        let mut problems = Vec::new();
        for (problem, exercise) in class.problems.iter().zip(&class.exercises) {
            let editors = editors::all_for(self.job, problem, &exercise.wanted)?;
            problems.push(ServedProblem { preparation: self.preparation(problem)?, editors });
        }
        Ok(ServedAssignment {
            name,
            zone: class.assignment.zone(),
            class,
            teams,
            problems,
            opens: entry.opens,
            closes: entry.closes.map(|closes| closes.0),
            max_attempts: entry.max_attempts.map(|most| most.get() as usize),
            allows_hunts: entry.hunt,
        })
    }

    fn preparation(&mut self, problem: &Problem) -> Result<Arc<Preparation>> {
        let files = Watched {
            paths: problem.dependencies().into_iter().collect(),
            ignored: self.watched.ignored.clone(),
        };
        let key = Digest::of(&(problem.spec.digest()?, &problem.metadata.folder, files.stamp()));
        self.watched.paths.extend(files.paths);
        let mut earlier =
            self.earlier.iter().flat_map(|course| &course.assignments).flat_map(|served| &served.problems);
        let same = earlier.find(|served| served.preparation.key == key);
        Ok(same.map_or_else(|| Preparation::new(key).into(), |served| served.preparation.clone()))
    }
}
