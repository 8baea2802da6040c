//! Who has signed up, the reset of a sign-in, and the record of changes.

use super::frame::page;
use super::links;
use crate::error::Result;
use crate::server::accounts;
use crate::server::course::Person;
use crate::server::refusal::Answer;
use crate::server::store::Change;
use crate::server::visit::Visit;
use crate::text::dates;
use jiff::Timestamp;
use serde_json::json;

const CHANGES_ON_A_PAGE: usize = 200;

pub fn show(visit: &Visit) -> Answer {
    let rows = visit.app.store.read(|data| {
        let row = |person: &Person| {
            Ok(json!({
                "person": {"id": person.id(), "name": person.name(), "team": person.listed_team()},
                "role": person.role,
                "has_password": data.password_hash(person.id())?.is_some(),
                "reset": format!("/people/{}/reset", links::escaped(person.id())),
            }))
        };
        visit.course.people.all.iter().map(row).collect::<Result<Vec<_>>>()
    })?;
    page(visit, "people.html", json!({"rows": rows}))
}

pub fn reset(visit: &Visit) -> Answer {
    let code =
        visit.app.store.write(|data| accounts::reset(data, visit.person().id(), visit.caller().id()))?;
    page(visit, "code.html", json!({"person": visit.person().label(), "code": code}))
}

pub fn show_changes(visit: &Visit) -> Answer {
    let before = visit.query.get("before").and_then(|id| id.parse().ok()).unwrap_or(i64::MAX);
    let changes = visit.app.store.read(|data| data.changes_before(before, CHANGES_ON_A_PAGE as i64))?;
    let zone = visit.course.zone();
    let row = |change: &Change| {
        json!({
            "time": dates::show_with_seconds(zone.to_datetime(Timestamp::from_second(change.time).unwrap_or_default())),
            "author": visit.course.people.label_of(&change.author),
            "assignment": change.assignment,
            "what": visit.say(&change.what),
        })
    };
    let older = changes.last().filter(|_| changes.len() == CHANGES_ON_A_PAGE).map(|change| change.id);
    page(visit, "changes.html", json!({"rows": Vec::from_iter(changes.iter().map(row)), "older": older}))
}
