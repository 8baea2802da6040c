//! What a student should know before handing in: the deadline, what lateness would cost, and the attempts left.

use crate::class::assignment::{Late, Period};
use crate::class::results::Mark;
use crate::judge::Score;
use crate::server::intake;
use crate::server::pages::attempts::{show_mark, show_time};
use crate::server::records::Ledger;
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use crate::text::messages::{Message, message};
use axum::http::StatusCode;
use serde_json::{Value, json};

/// `mark` is the student's mark for the problem so far.
pub fn of(visit: &Visit, ledger: Ledger, mark: &Mark) -> Answer<Value> {
    let (assignment, exercise, caller) = (visit.assignment(), visit.exercise(), visit.caller());
    let (class, own, now) =
        (&assignment.class, ledger.settings_of(caller)?, jiff::Timestamp::now().as_second());
    let (deadline, lateness) =
        (class.deadline(exercise, &own), class.lateness_at(assignment.local(now), exercise, &own));
    let used = intake::count_used(&ledger.attempts_on(caller, exercise)?);
    let (course, counts_best) = (&visit.course.settings, class.any_attempt_may_count());
    let may_be_forgiven = !course.grace.is_zero()
        || course.slip_days > 0
            && course.assignments.iter().any(|entry| entry.name() == assignment.name && entry.may_slip());
    let rule = deadline.and_then(|_| rule(class.assignment.late));
    let facts = [
        deadline.map(|deadline| message!("web-due", time = show_time(assignment, deadline.0))),
        rule.clone(),
        rule.filter(|_| may_be_forgiven).map(|_| message!("web-may-be-forgiven")),
        assignment
            .closes_for(&own)
            .map(|closes| message!("web-closes", time = show_time(assignment, closes))),
        assignment
            .max_attempts
            .map(|most| message!("web-attempts-left", left = most.saturating_sub(used), most = most)),
        Some(if counts_best { message!("web-best-counts") } else { message!("web-latest-counts") }),
        mark.receipt.map(|_| message!("web-your-mark", mark = show_mark(visit, mark.score, mark.so_far))),
    ];
    let warning = match lateness.penalty {
        0.0 => lateness.seconds.map(|_| message!("web-late-now")),
        _ if mark.receipt.is_some() && !counts_best => {
            Some(message!("web-costs-and-replaces", percent = Score(lateness.penalty).to_string()))
        }
        _ => Some(message!("web-costs-now", percent = Score(lateness.penalty).to_string())),
    };
    let obstacle = intake::obstacle(ledger, caller, exercise, now)?;
    Ok(json!({
        "facts": Vec::from_iter(facts.iter().flatten().filter(|_| !visit.course.is_practice).map(|fact| visit.say(fact))),
        "warning": obstacle.as_ref().or(warning.as_ref()).map(|warning| visit.say(warning)),
        "is_open": obstacle.is_none(),
        "penalty": lateness.penalty,
    }))
}

fn rule(late: Late) -> Option<Message> {
    let rate = Score(late.penalty?.0).to_string();
    let rule = match late.per {
        Period::Hour => message!("web-late-per-hour", rate = rate),
        Period::Day => message!("web-late-per-day", rate = rate),
        Period::Once => message!("web-late-once", rate = rate),
    };
    Some(late.max.map_or(rule.clone(), |most| {
        message!("web-late-at-most", rule = rule, most = Score(most.0).to_string())
    }))
}

/// A deadline may pass while the page is open. The student then decides again, since a late attempt can lower their mark.
pub fn ensure_penalty_was_shown(visit: &Visit) -> Answer<()> {
    let (assignment, own) =
        (visit.assignment(), visit.read(|ledger| Ok(ledger.settings_of(visit.caller())?))?);
    let penalty =
        assignment.class.lateness_at(assignment.local(visit.sent.time), visit.exercise(), &own).penalty;
    match visit.field("penalty").parse() {
        Ok(shown) if !Score(shown).reaches(penalty) => Err(Refusal::new(
            StatusCode::CONFLICT,
            message!("web-penalty-rose", percent = Score(penalty).to_string()),
        )),
        _ => Ok(()),
    }
}
