//! The JSON API. `openapi.json` describes it, and a test holds the two together.

use super::attempt::{AttemptView, Viewer};
use super::course::ServedAssignment;
use super::intake;
use super::queue::Progress;
use super::records::{self, Ledger};
use super::refusal::{Answer, Refusal};
use super::visit::Visit;
use crate::report::{json, student};
use crate::text::messages::Locale;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use jiff::civil::DateTime;
use serde_json::{Value, json};

fn reply(status: StatusCode, document: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], document).into_response()
}

pub fn refusal(visit: &Visit, refusal: &Refusal) -> Response {
    let document =
        json!({"error": visit.say(&refusal.message), "code": refusal.message.id.trim_start_matches("web-")});
    let mut response = reply(refusal.status, json::versioned(&document));
    if refusal.status == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(header::WWW_AUTHENTICATE, header::HeaderValue::from_static("Bearer"));
    }
    response
}

pub fn describe(_: &Visit) -> Answer {
    Ok(reply(StatusCode::OK, include_str!("openapi.json").into()))
}

/// A local time with its offset, as RFC 3339 writes it.
fn timestamp(assignment: &ServedAssignment, time: DateTime) -> Option<String> {
    let zoned = assignment.zone.to_zoned_datetime(time).ok()?;
    Some(zoned.timestamp().display_with_offset(zoned.offset()).to_string())
}

fn received(assignment: &ServedAssignment, seconds: i64) -> String {
    let time = jiff::Timestamp::from_second(seconds).unwrap_or_default();
    time.display_with_offset(assignment.zone.to_offset(time)).to_string()
}

pub fn list_assignments(visit: &Visit) -> Answer {
    let listed = visit.app.store.read(|data| -> Answer<Vec<Value>> {
        let mut listed = Vec::new();
        for assignment in visit.course.assignments_for(visit.caller()) {
            let ledger = Ledger { data, course: &visit.course, assignment };
            let (class, own, mut problems) =
                (&assignment.class, ledger.settings_of(visit.caller())?, Vec::new());
            let time = |time: Option<DateTime>| timestamp(assignment, time?);
            for (at, problem) in class.problems.iter().enumerate() {
                problems.push(json!({
                    "name": problem.spec.name,
                    "title": problem.title(visit.language()),
                    "deadline": time(class.deadline(at, &own).map(|deadline| deadline.0)),
                    "attempts_used": intake::count_used(&ledger.attempts_on(visit.caller(), at)?),
                }));
            }
            listed.push(json!({
                "name": assignment.name,
                "title": assignment.title(),
                "opens": time(assignment.opens),
                "closes": time(assignment.closes_for(&own)),
                "max_attempts": assignment.max_attempts,
                "problems": problems,
            }));
        }
        Ok(listed)
    })?;
    Ok(reply(StatusCode::OK, json::versioned(&json!({"assignments": listed}))))
}

pub fn submit(visit: &Visit) -> Answer {
    let id = intake::accept(visit, &visit.sent.files)?;
    let receipt = json!({"id": id, "received": received(visit.assignment(), visit.sent.time)});
    let location = [(header::LOCATION, format!("/api/v1/submissions/{id}"))];
    Ok((location, reply(StatusCode::CREATED, json::versioned(&receipt))).into_response())
}

fn summary(assignment: &ServedAssignment, view: &AttemptView) -> Value {
    let (submission, (score, so_far)) = (&view.submission, view.scores());
    let (status, place, percent) = match view.progress {
        Some(Progress::Waiting { place }) => ("queued", Some(place), None),
        Some(Progress::Running { done, tests }) => {
            ("running", None, Some(done * 100 / tests.max(done).max(1)))
        }
        None => ("done", None, None),
    };
    json!({
        "id": submission.id,
        "assignment": submission.assignment,
        "problem": submission.problem,
        "author": submission.author,
        "received": received(assignment, submission.received),
        "status": status,
        "place": place,
        "percent": percent,
        "verdict": view.verdict(),
        "score": score,
        "so_far": so_far,
        "late_penalty": view.late_penalty,
        "language": view.language,
    })
}

pub fn list_submissions(visit: &Visit) -> Answer {
    let listed = visit.read(|ledger| {
        let viewer = Viewer::of(ledger, &visit.app.queue, visit.caller().id())?;
        let attempts = ledger.attempts_on(visit.caller(), visit.exercise())?;
        attempts
            .iter()
            .map(|attempt| Ok(summary(ledger.assignment, &viewer.brief(attempt)?)))
            .collect::<Answer<Vec<_>>>()
    })?;
    Ok(reply(StatusCode::OK, json::versioned(&json!({"submissions": listed}))))
}

pub fn show_submission(visit: &Visit) -> Answer {
    let submission = visit.submission();
    let view = visit
        .read(|ledger| Ok(Viewer::of(ledger, &visit.app.queue, &submission.author)?.whole(submission)?))?;
    let mut document = summary(visit.assignment(), &view);
    let locale = if visit.locale == Locale::Ko { Locale::Ko } else { Locale::En };
    document["feedback"] = json!(view.feedback.map(|feedback| student::text(&feedback, locale)));
    Ok(reply(StatusCode::OK, json::versioned(&document)))
}

pub fn show_gradebook(visit: &Visit) -> Answer {
    let book = visit
        .app
        .store
        .read(|data| records::gradebook(data, &visit.course, None))
        .map_err(Refusal::for_staff)?;
    Ok(reply(StatusCode::OK, json::document(&book)))
}
