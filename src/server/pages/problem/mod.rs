//! One problem: its statement, the form that hands a program in, and the student's attempts.

mod editor;
mod statement;
mod terms;

pub use editor::program_in;
pub use statement::{send_pdf, send_picture, send_starter};

use super::frame::{page, redirect};
use super::{attempts, links};
use crate::class::ongoing::{takes_own_input, takes_samples};
use crate::server::course::Role;
use crate::server::intake;
use crate::server::refusal::Answer;
use crate::server::visit::Visit;
use serde_json::json;

pub fn show(visit: &Visit) -> Answer {
    let (assignment, exercise, caller) = (visit.assignment(), visit.exercise(), visit.caller());
    let mut context = visit.read(|ledger| {
        let results = assignment.results_of(caller, &ledger.of_person(caller)?);
        let mark = &results.students[0].marks[exercise];
        Ok(json!({
            "title": visit.problem().title(visit.language()),
            "url": links::to_problem(assignment, exercise),
            "terms": terms::of(visit, ledger, mark)?,
            "editor": editor::state(visit, ledger)?,
            "attempts": attempts::table(visit, ledger, caller, exercise, mark.receipt)?,
            "may_solve": caller.role != Role::Assistant,
            "takes_samples": takes_samples(visit.problem()),
            "takes_own_input": takes_own_input(visit.problem()),
        }))
    })?;
    // A teacher who moves the problem's files must not stop anyone from handing in.
    let statement = statement::of(visit).inspect_err(|error| (visit.app.log)(error.to_message()));
    context["statement"] = statement.unwrap_or(json!({"is_missing": true}));
    page(visit, "problem.html", context)
}

pub fn submit(visit: &Visit) -> Answer {
    terms::ensure_penalty_was_shown(visit)?;
    redirect(&links::to_submission(intake::accept(visit, &program_in(visit)?)?))
}
