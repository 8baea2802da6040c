//! Takes tasks from the queue, has `class/ongoing` do them, and stores what they give.

use super::app::{App, TrialState};
use super::course::{ServedAssignment, ServedCourse};
use super::limits;
use super::queue::Task;
use super::store::{State, Submission};
use crate::class::ongoing::{Outcome, ProgramFile, SentWork};
use crate::engine::{Event, Job, Stage};
use crate::error::{Error, Result, catching_panics};
use crate::sync::lock;
use crate::text::messages::message;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A job remembers its builds, which saves time in a rush and costs memory.
const TASKS_IN_A_JOB: usize = 50;
/// How long to wait before a task is tried again whose outcome could not be stored, as when the disk is full.
const TIME_TO_RETRY: Duration = Duration::from_secs(2);

/// One job, for as long as tasks follow one another and the course stays the same.
struct Shift<'a> {
    app: &'a App,
    edition: u64,
    course: Arc<ServedCourse>,
    job: Job,
    /// The task whose tests the job's events count.
    task: Arc<Mutex<Option<Task>>>,
    tasks_done: usize,
}

pub fn work(app: &Arc<App>) -> ! {
    let mut shift = None;
    loop {
        let task = app.queue.try_take().unwrap_or_else(|| {
            shift = None;
            app.queue.take()
        });
        let mut has_failed = false;
        loop {
            let edition = app.edition();
            match catching_panics(|| carry_out(app, &mut shift, &task)).flatten() {
                Ok(()) => {
                    app.queue.finish(&task);
                    // An edit during the task may have queued it again, which has no effect while it runs.
                    if app.edition() != edition {
                        let _ = app.take_up_work();
                    }
                    break;
                }
                Err(error) if !std::mem::replace(&mut has_failed, true) => (app.log)(error.to_message()),
                Err(_) => {}
            }
            shift = None;
            std::thread::sleep(TIME_TO_RETRY);
        }
    }
}

fn carry_out<'a>(app: &'a Arc<App>, shift: &mut Option<Shift<'a>>, task: &Task) -> Result<()> {
    let usable =
        shift.take().filter(|shift| shift.edition == app.edition() && shift.tasks_done < TASKS_IN_A_JOB);
    let shift = shift.insert(usable.map_or_else(|| Shift::begin(app), Ok)?);
    *lock(&shift.task) = Some(task.clone());
    shift.tasks_done += 1;
    match task {
        Task::Judge(id) => shift.judge(*id),
        Task::Rejudge(id) => shift.rejudge(*id),
        Task::Hunt(id) => shift.hunt(*id),
        Task::Trial(person) => {
            shift.try_out(person);
            Ok(())
        }
    }
}

impl<'a> Shift<'a> {
    fn begin(app: &'a Arc<App>) -> Result<Shift<'a>> {
        let (edition, course, task) = (app.edition(), app.course(), Arc::new(Mutex::new(None)));
        let (listening_app, counted) = (app.clone(), task.clone());
        let listener = move |event: Event| match (event, &*lock(&counted)) {
            (Event::Began(Stage::Judging { tests }), Some(task)) => {
                listening_app.queue.begin_tests(task, tests)
            }
            (Event::TestFinished { .. }, Some(task)) => listening_app.queue.count_test(task),
            (Event::Warning(warning), _) => (listening_app.log)(warning),
            _ => {}
        };
        let job = app.jobs.new_job(&course.hidden, Some(Arc::new(listener)))?;
        Ok(Shift { app, edition, course, job, task, tasks_done: 0 })
    }

    fn judge(&self, id: i64) -> Result<()> {
        let store = &self.app.store;
        let waiting =
            store.read(|data| data.submission(id))?.filter(|submission| submission.state == State::Waiting);
        let Some(submission) = waiting else { return Ok(()) };
        let (outcome, program) = self.outcome_of(&submission)?;
        if let Some(cause) = outcome.cause_of_judge_error() {
            (self.app.log)(message!("about", subject = format!("#{id}"), said = cause));
        }
        store.write_to(&submission.assignment, |data| data.set_outcome(id, &outcome, &program))
    }

    fn rejudge(&self, id: i64) -> Result<()> {
        let store = &self.app.store;
        let wanted =
            store.read(|data| if data.has_empty_draft(id)? { data.submission(id) } else { Ok(None) })?;
        let Some(submission) = wanted else { return Ok(()) };
        let (outcome, program) = self.outcome_of(&submission)?;
        store.write(|data| data.fill_draft(id, &outcome, &program))
    }

    fn outcome_of(&self, submission: &Submission) -> Result<(Outcome, Vec<ProgramFile>)> {
        let Some((assignment, exercise)) = self.course.exercise(&submission.assignment, &submission.problem)
        else {
            let cause =
                format!("the course has no problem {} in {}", submission.problem, submission.assignment);
            return Ok((Outcome::of_fault(&Error::input(cause)), Vec::new()));
        };
        let (author, files) = (&*submission.author, &self.app.store.read(|data| data.files(submission.id))?);
        let sent = SentWork { author, exercise, files, chosen_files: &chosen_files(assignment, author) };
        Ok(assignment.class.judge(&self.job, sent, &self.app.ready(&self.course, assignment, exercise)))
    }

    fn hunt(&self, id: i64) -> Result<()> {
        let store = &self.app.store;
        let Some(submission) = store.read(|data| data.submission(id))? else { return Ok(()) };
        let Some((assignment, exercise)) = self.course.exercise(&submission.assignment, &submission.problem)
        else {
            return Ok(());
        };
        let (author, files) = (&*submission.author, &store.read(|data| data.files(id))?);
        let sent = SentWork { author, exercise, files, chosen_files: &chosen_files(assignment, author) };
        let (hunted, obstacle) = match self.app.ready(&self.course, assignment, exercise) {
            Ok(ready) => assignment.class.hunt(&self.job, sent, &ready, limits::HUNT_TIME),
            Err(error) => (Default::default(), Some(error)),
        };
        if let Some(error) = obstacle {
            (self.app.log)(error.within(format!("the hunt for #{id}")).to_message());
        }
        store.write_to(&submission.assignment, |data| data.set_hunted(id, &hunted))
    }

    fn try_out(&self, person: &str) {
        let request = lock(&self.app.trials).get(person).and_then(|run| match &run.state {
            TrialState::Waiting { files, input } => {
                Some((self.course.exercise(&run.assignment, &run.problem), files.clone(), input.clone()))
            }
            _ => None,
        });
        let Some((found, files, input)) = request else { return };
        let trial = found.ok_or(Error::input("the problem has left the course")).and_then(
            |(assignment, exercise)| {
                let ready = self.app.ready(&self.course, assignment, exercise)?;
                let sent =
                    SentWork { author: person, exercise, files: &files, chosen_files: &BTreeMap::new() };
                self.job.run(|job| assignment.class.try_out(job, sent, &ready, input.as_deref()))
            },
        );
        let trial = trial.inspect_err(|error| {
            (self.app.log)(error.clone().within(format!("a run of {person}")).to_message())
        });
        if let Some(run) = lock(&self.app.trials).get_mut(person) {
            run.state = trial.map_or(TrialState::JudgeError, TrialState::Done);
        }
    }
}

/// The teacher may have named the file to judge in the entry of any member of the author's team.
fn chosen_files(assignment: &ServedAssignment, author: &str) -> BTreeMap<String, String> {
    let team = assignment.teams.sharing_with(author).into_iter();
    team.flat_map(|id| assignment.class.settings_of(id, None).files).collect()
}
