//! The first page: the assignments, and for staff what needs their attention.

use super::attempts::{show_mark, show_time};
use super::frame::{page, redirect};
use super::links;
use crate::error::Result;
use crate::server::course::{ServedAssignment, ServedCourse};
use crate::server::records::Ledger;
use crate::server::refusal::Answer;
use crate::server::store::{Data, State};
use crate::server::visit::Visit;
use crate::text::messages::{Message, message};
use crate::text::some_of;
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub fn show(visit: &Visit) -> Answer {
    let (course, caller) = (&*visit.course, visit.caller());
    if course.is_practice {
        return redirect(&links::to_assignment(&course.assignments[0]));
    }
    let context = visit.app.store.read(|data| -> Result<Value> {
        let row = |assignment| row(visit, Ledger { data, course, assignment });
        let notices = if caller.is_staff() { notices(data, course)? } else { Vec::new() };
        Ok(json!({
            "assignments": course.assignments_for(caller).map(row).collect::<Result<Vec<_>>>()?,
            "notices": Vec::from_iter(notices.iter().map(|(words, url)| json!({"words": visit.say(words), "url": url}))),
            "is_new": visit.query.contains_key("welcome"),
        }))
    })?;
    page(visit, "home.html", context)
}

fn row(visit: &Visit, ledger: Ledger) -> Result<Value> {
    let (assignment, caller) = (ledger.assignment, visit.caller());
    let (class, own, now) = (&assignment.class, ledger.settings_of(caller)?, assignment.now());
    let deadlines =
        BTreeSet::from_iter((0..class.exercises.len()).filter_map(|at| Some(class.deadline(at, &own)?.0)));
    let mark = match caller.is_staff() {
        true => None,
        false => {
            let feedback = assignment.results_of(caller, &ledger.of_person(caller)?).into_feedback();
            let has_mark = !feedback.files.is_empty() || feedback.score.is_none_or(|score| score.0 > 0.0);
            has_mark.then(|| show_mark(visit, feedback.score, feedback.so_far))
        }
    };
    Ok(json!({
        "title": assignment.title(),
        "url": links::to_assignment(assignment),
        "deadline": deadlines.iter().find(|deadline| **deadline >= now).or(deadlines.last()).map(|time| show_time(assignment, *time)),
        "opens": assignment.opens.filter(|_| !assignment.has_opened()).map(|time| show_time(assignment, time)),
        "is_closed": assignment.closes_for(&own).is_some_and(|closes| now > closes),
        "mark": mark,
    }))
}

/// Each thing that a teacher should look at, and any page at which to settle it.
fn notices(data: &Data, course: &ServedCourse) -> Result<Vec<(Message, Option<String>)>> {
    let mut notices = Vec::from_iter(course.notes.iter().map(|note| (note.clone(), None)));
    for assignment in &course.assignments {
        let faults = assignment.problems.iter().filter_map(|problem| problem.preparation.fault());
        notices.extend(faults.map(|fault| {
            (message!("web-problem-fault", assignment = &assignment.name, cause = fault.to_message()), None)
        }));
    }
    let (tallies, mut gone) = (data.tallies()?, BTreeSet::new());
    for tally in &tallies {
        let name = format!("{}/{}", tally.assignment, tally.problem);
        if course.exercise(&tally.assignment, &tally.problem).is_none() {
            gone.insert(name);
        } else if tally.state == State::JudgeError {
            let words = message!("web-judge-errors", problem = name, count = tally.count as usize);
            notices.push((words, Some(links::to_submission(tally.latest))));
        }
    }
    let outdated = |assignment: &ServedAssignment| {
        let count =
            (0..assignment.problems.len()).map(|at| assignment.count_outdated(at, &tallies)).sum::<usize>();
        let url = format!("{}/rejudge", links::to_assignment(assignment));
        (count > 0)
            .then(|| (message!("web-outdated", assignment = &assignment.name, count = count), Some(url)))
    };
    notices.extend(course.assignments.iter().filter_map(outdated));
    notices
        .extend((!gone.is_empty()).then(|| (message!("web-problems-gone", problems = some_of(gone)), None)));
    let former = Vec::from_iter(data.authors()?.into_iter().filter(|id| course.people.find(id).is_none()));
    notices
        .extend((!former.is_empty()).then(|| (message!("web-people-gone", people = some_of(former)), None)));
    Ok(notices)
}
