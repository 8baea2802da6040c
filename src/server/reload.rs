//! Takes up edits to the course's files. An edit that breaks the course leaves the last good one in use.

use super::app::{App, Jobs};
use super::course::{ServedAssignment, ServedCourse, Watched};
use super::store::Store;
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::text::messages::message;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

const LOOK_INTERVAL: Duration = Duration::from_millis(300);
/// A broken edit may be mended in a file that the last good course does not know of.
const TIME_TO_RETRY: Duration = Duration::from_secs(2);
/// The cache drops nothing that was used since its oldest lease began, so the course's leases are renewed this often.
const TIME_TO_RENEW: Duration = Duration::from_secs(6 * 3600);

/// The course, and a stamp of its files from before they were read. Which files those are shows only by reading
/// them, so the course is read again if they are not the `expected` ones.
pub fn read(
    jobs: &Jobs,
    store: &Store,
    path: Option<&Path>,
    expected: &Watched,
    earlier: &[&ServedCourse],
) -> Result<(ServedCourse, Digest)> {
    let read_after_stamp = |watched: &Watched| {
        let stamp = watched.stamp();
        Ok((jobs.new_job(&[], None)?.run(|job| ServedCourse::read(job, path, store, earlier))?, stamp))
    };
    match read_after_stamp(expected)? {
        (course, stamp) if course.watched == *expected => Ok((course, stamp)),
        (course, _) => read_after_stamp(&course.watched),
    }
}

/// Prepares the problems ahead of their first attempt, and tells of each fault.
pub fn prepare_all(app: &App, course: &ServedCourse) {
    for (assignment, exercise) in exercises_of(course).filter(|_| !course.is_practice) {
        if let Err(error) = app.ready(course, assignment, exercise) {
            (app.log)(error.within(&assignment.name).to_message());
        }
    }
}

fn exercises_of(course: &ServedCourse) -> impl Iterator<Item = (&ServedAssignment, usize)> {
    course
        .assignments
        .iter()
        .flat_map(|assignment| (0..assignment.problems.len()).map(move |at| (assignment, at)))
}

/// `stamp` is that of the course in use.
pub fn watch(app: &Arc<App>, path: Option<&Path>, mut stamp: Digest) -> ! {
    let (mut last_seen, mut tried_at, mut renewed_at) = (stamp, Instant::now(), Instant::now());
    // The edit that was last turned down is kept, so that its problems are not prepared at each new try.
    let mut rejected = None::<Arc<ServedCourse>>;
    loop {
        let (current, began) = (app.course(), Instant::now());
        let seen = current.watched.stamp();
        // A large course is looked at less often, so that looking takes a small share of a core.
        let pause = LOOK_INTERVAL.max(began.elapsed() * 50);
        // A file that is still being written may read as another course, so the files must have come to rest.
        let is_at_rest = std::mem::replace(&mut last_seen, seen) == seen;
        let is_broken = app.broken_edit().is_some();
        let renews = renewed_at.elapsed() > TIME_TO_RENEW;
        if is_at_rest && (seen != stamp || renews || is_broken && tried_at.elapsed() > TIME_TO_RETRY) {
            let earlier =
                Vec::from_iter(rejected.iter().chain([&current]).map(|course| &**course).filter(|_| !renews));
            let edited = read(&app.jobs, &app.store, path, &current.watched, &earlier);
            stamp = edited.as_ref().map_or(seen, |(_, stamp)| *stamp);
            match edited
                .and_then(|(course, _)| ensure_no_worse(app, rejected.insert(course.into()), &current))
            {
                Ok(()) => take_up(app, rejected.take().expect("it was just put there")),
                Err(error) => {
                    stamp = seen;
                    turn_down(app, error);
                }
            }
            tried_at = Instant::now();
            renewed_at = if renews { tried_at } else { renewed_at };
        }
        std::thread::sleep(pause);
    }
}

/// Fails if no teacher is left, or if a problem that could be judged no longer can.
/// A fault in a new problem does not hold up the rest of an edit.
fn ensure_no_worse(app: &App, edited: &ServedCourse, current: &ServedCourse) -> Result<()> {
    if current.people.has_teacher() && !edited.people.has_teacher() {
        return Err(Error::input(message!("web-no-teacher")));
    }
    for (assignment, exercise) in exercises_of(edited) {
        let before = current.exercise(&assignment.name, assignment.class.exercises[exercise].name());
        if before
            .is_some_and(|(assignment, exercise)| assignment.problems[exercise].preparation.ready().is_some())
        {
            app.ready(edited, assignment, exercise).map_err(|error| error.within(&assignment.name))?;
        }
    }
    Ok(())
}

fn take_up(app: &Arc<App>, course: Arc<ServedCourse>) {
    let known = app.course();
    app.replace_course(course.clone());
    for note in course.notes.iter().filter(|note| !known.notes.contains(note)) {
        (app.log)(note.clone());
    }
    if let Err(error) = app.take_up_work() {
        (app.log)(error.to_message());
    }
    let app = app.clone();
    // If no thread can be started, each problem is prepared at its first attempt.
    let _ = std::thread::Builder::new().spawn(move || prepare_all(&app, &course));
}

fn turn_down(app: &App, error: Error) {
    if app.broken_edit().is_none_or(|known| known.to_message() != error.to_message()) {
        (app.log)(message!("web-broken-edit", cause = error.to_message()));
    }
    app.set_broken_edit(error);
}
