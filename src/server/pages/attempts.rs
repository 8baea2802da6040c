//! Attempts, verdicts, marks and times, as several pages show them.

use super::{links, progress};
use crate::check::Verdict;
use crate::error::Result;
use crate::judge::Score;
use crate::server::attempt::{AttemptView, Viewer};
use crate::server::course::{Person, ServedAssignment};
use crate::server::records::Ledger;
use crate::server::visit::Visit;
use crate::text::dates;
use crate::text::messages::say;
use jiff::civil::DateTime;
use serde_json::{Value, json};

/// With its zone, since the reader may be in another.
pub fn show_time(assignment: &ServedAssignment, time: DateTime) -> String {
    let zone = assignment.zone.to_zoned_datetime(time).map(|zoned| zoned.strftime("%Z").to_string());
    format!("{} {}", dates::show(time), zone.unwrap_or_default())
}

pub fn show_mark(visit: &Visit, score: Option<Score>, so_far: Option<Score>) -> String {
    match (score, so_far) {
        (Some(score), _) => score.to_string(),
        (None, Some(score)) => say!(visit.locale, "page-so-far", score = score.to_string()),
        (None, None) => "–".into(),
    }
}

/// Its `tone` is a class of the style sheet.
pub fn verdict(visit: &Visit, verdict: Option<Verdict>) -> Value {
    let (text, gloss) = match verdict {
        None => (say!(visit.locale, "web-no-program"), String::new()),
        Some(Verdict::Skipped) => (say!(visit.locale, "web-not-accepted"), String::new()),
        Some(verdict) => {
            let headline = visit.locale.verdict(verdict, None);
            (headline.text, headline.gloss)
        }
    };
    let tone = match verdict {
        Some(Verdict::Accepted) => "good",
        None | Some(Verdict::JudgeError) => "neutral",
        Some(_) => "bad",
    };
    json!({"text": text, "gloss": gloss, "tone": tone})
}

pub fn summary(visit: &Visit, view: &AttemptView) -> Value {
    let (submission, (score, so_far)) = (&view.submission, view.scores());
    let status = match view.progress {
        Some(progress) => json!({"text": progress::in_words(progress, visit.locale), "tone": "busy"}),
        None if view.program().is_some_and(|program| program.is_only_built) => {
            json!({"text": say!(visit.locale, "web-built"), "tone": "good"})
        }
        None => verdict(visit, view.verdict()),
    };
    let language = view.language.as_ref().and_then(|id| visit.course.catalog.by_id(id).ok());
    json!({
        "id": submission.id,
        "url": links::to_submission(submission.id),
        "time": dates::show_with_seconds(visit.assignment().local(submission.received)),
        "author": visit.course.people.label_of(&submission.author),
        "language": language.map(|language| language.name.clone()),
        "status": status,
        "is_waiting": view.progress.is_some(),
        "mark": show_mark(visit, score, so_far),
        "is_final": score.is_some(),
        "late_penalty": view.late_penalty.map(|penalty| penalty.to_string()),
    })
}

/// The person's attempts on one problem, the latest first, for `attempts.html`. `counted` is the one that counts.
pub fn table(
    visit: &Visit,
    ledger: Ledger,
    person: &Person,
    exercise: usize,
    counted: Option<i64>,
) -> Result<Value> {
    let viewer = Viewer::of(ledger, &visit.app.queue, person.id())?;
    let attempts = ledger.attempts_on(person, exercise)?;
    let rows = attempts.iter().rev().map(|attempt| Ok(summary(visit, &viewer.brief(attempt)?)));
    Ok(
        json!({"rows": rows.collect::<Result<Vec<_>>>()?, "counted": counted, "is_of_team": ledger.assignment.teams.team_of(person.id()).is_some()}),
    )
}
