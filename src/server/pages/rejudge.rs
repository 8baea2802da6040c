//! Judges an assignment's attempts again, and shows whose marks would move before anything is applied.

use super::attempts::show_mark;
use super::frame::{page, redirect};
use super::links;
use crate::class::changes;
use crate::class::results::{Change, Student};
use crate::error::Result;
use crate::files::Digest;
use crate::server::queue::Task;
use crate::server::records::Ledger;
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use crate::text::messages::message;
use axum::http::StatusCode;
use serde_json::json;

fn url(visit: &Visit) -> String {
    format!("{}/rejudge", links::to_assignment(visit.assignment()))
}

/// Whose marks the drafts would move.
fn moves(ledger: Ledger) -> Result<Vec<Change>> {
    let mut records = ledger.records(&ledger.submissions_of_class()?, None)?;
    let before = ledger.assignment.class.results(&records).students;
    for attempt in &mut records.attempts {
        attempt.outcome =
            ledger.data.draft(attempt.receipt.number)?.map(Into::into).or(attempt.outcome.take());
    }
    let after = ledger.assignment.class.results(&records).students;
    let mut moves = changes::between(&with_marks_so_far(&before), &with_marks_so_far(&after));
    for (then, now) in
        before.iter().zip(&after).filter(|(then, now)| then.score.is_some() && now.so_far.is_some())
    {
        let reopened = "the mark is then open, and waits for points by hand or a decision";
        match moves.iter_mut().find(|change| change.id == now.id) {
            Some(change) => change.why += &format!("; {reopened}"),
            None => moves.push(Change {
                id: now.id.clone(),
                name: now.name.clone(),
                before: then.score,
                after: now.so_far,
                why: reopened.into(),
            }),
        }
    }
    Ok(moves)
}

/// A mark that waits for a marker would hide a move, so each mark so far is taken as the mark.
fn with_marks_so_far(students: &[Student]) -> Vec<Student> {
    let mut students = students.to_vec();
    for student in &mut students {
        student.score = student.score.or(student.so_far.take());
        for mark in &mut student.marks {
            mark.score = mark.score.or(mark.so_far.take());
        }
    }
    students
}

/// Stands for a list of moves, so that only what the teacher has seen is applied.
fn digest_of(moves: &[Change]) -> String {
    Digest::of_bytes(json!(moves).to_string().as_bytes()).to_string()
}

pub fn show(visit: &Visit) -> Answer {
    let assignment = visit.assignment();
    let context = visit.read(|ledger| {
        let ((judged, total), tallies) = (ledger.data.count_drafts(&assignment.name)?, ledger.data.tallies()?);
        let moves = if total > 0 && judged == total { moves(ledger)? } else { Vec::new() };
        let problem = |at: usize| json!({"name": assignment.class.exercises[at].name(), "outdated": assignment.count_outdated(at, &tallies)});
        let row = |change: &Change| {
            json!({
                "label": visit.course.people.label_of(&change.id),
                "url": links::to_student(assignment, &change.id),
                "before": show_mark(visit, change.before, None),
                "after": show_mark(visit, change.after, None),
                "why": change.why,
            })
        };
        Ok(json!({
            "url": url(visit),
            "problems": Vec::from_iter((0..assignment.problems.len()).map(problem)),
            "judged": judged,
            "total": total,
            "moves": Vec::from_iter(moves.iter().map(row)),
            "seen": digest_of(&moves),
            "is_applied": visit.query.contains_key("applied"),
        }))
    })?;
    page(visit, "rejudge.html", context)
}

/// With no problem named, all are judged again. An earlier rejudge that was not applied is discarded.
pub fn start(visit: &Visit) -> Answer {
    let (assignment, chosen) = (visit.assignment(), visit.field("problem"));
    let ids = visit.write(|ledger| {
        ledger.data.discard_drafts(&assignment.name)?;
        let names = assignment.class.exercises.iter().map(|exercise| exercise.name());
        let wanted = names.filter(|name| chosen.is_empty() || **name == chosen);
        let ids = wanted
            .map(|name| ledger.data.begin_drafts(&assignment.name, name))
            .collect::<Result<Vec<_>>>()?
            .concat();
        if ids.is_empty() { Err(Refusal::bad_request(message!("web-nothing-to-rejudge"))) } else { Ok(ids) }
    })?;
    for id in ids {
        visit.app.queue.add("", Task::Rejudge(id));
    }
    redirect(&url(visit))
}

pub fn apply(visit: &Visit) -> Answer {
    let (name, by) = (&visit.assignment().name, visit.caller().id());
    let outdated = || Refusal::new(StatusCode::CONFLICT, message!("web-moves-changed"));
    // The moves are worked out before the write begins, so that no receipt waits for them.
    let (drafts, moves) = visit.read(|ledger| Ok((ledger.data.count_drafts(name)?, moves(ledger)?)))?;
    let (judged, total) = drafts;
    if total == 0 || judged < total || digest_of(&moves) != visit.field("seen") {
        return Err(outdated());
    }
    visit.write(|ledger| {
        (ledger.data.count_drafts(name)? == drafts).then_some(()).ok_or_else(outdated)?;
        ledger.data.apply_drafts(name)?;
        ledger.data.record(
            by,
            Some(name),
            message!("web-change-rejudged", count = total as usize, moved = moves.len()),
        )?;
        for Change { id, before, after, .. } in &moves {
            let [before, after] = [before, after].map(|score| show_mark(visit, *score, None));
            ledger.data.record(
                by,
                Some(name),
                message!("web-change-moved", person = id, before = before, after = after),
            )?;
        }
        redirect(&(url(visit) + "?applied"))
    })
}

pub fn discard(visit: &Visit) -> Answer {
    visit.write(|ledger| Ok(ledger.data.discard_drafts(&ledger.assignment.name)?))?;
    redirect(&url(visit))
}
