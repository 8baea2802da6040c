//! Marking by hand, one student's program at a time.

mod comments;
mod sheet;

pub use comments::{add_comment, remove_comment};

use super::frame::{page_with_status, redirect};
use super::{attempts, links, sources, submission};
use crate::class::assignment::Disclosure;
use crate::class::feedback::Feedback;
use crate::class::results::ClassResults;
use crate::server::attempt::Viewer;
use crate::server::course::Person;
use crate::server::records::Ledger;
use crate::server::refusal::{Answer, Refusal};
use crate::server::store::{State, Submission};
use crate::server::visit::Visit;
use axum::http::StatusCode;
use serde_json::json;
use sheet::Sheet;
use std::collections::HashSet;

/// The attempt that is being marked, and what it earns.
struct Marked {
    submission: Submission,
    results: ClassResults,
}

impl Marked {
    /// The attempt that counts, unless the address names another. A form does, since the student may hand in meanwhile.
    fn find(visit: &Visit, ledger: Ledger) -> Answer<Marked> {
        let (person, exercise) = (visit.person(), visit.exercise());
        let id = match visit.query.get("attempt") {
            Some(id) => id.parse().ok(),
            None => {
                ledger.assignment.results_of(person, &ledger.of_person(person)?).students[0].marks[exercise]
                    .receipt
            }
        };
        let found = ledger.attempts_on(person, exercise)?.into_iter().find(|attempt| Some(attempt.id) == id);
        let submission = found.ok_or_else(Refusal::not_found)?;
        let results = Viewer::of(ledger, &visit.app.queue, person.id())?.results(&submission)?;
        Ok(Marked { results: results.ok_or_else(Refusal::not_found)?, submission })
    }
}

/// Those who have a judged program for the problem, in the roster's order. One member stands for a team.
fn to_be_marked<'a>(visit: &'a Visit, ledger: Ledger) -> Answer<Vec<&'a Person>> {
    let (people, submissions) = (&visit.course.people, ledger.submissions_of_class()?);
    let judged = submissions
        .iter()
        .filter(|attempt| attempt.state == State::Judged && attempt.problem == visit.problem().spec.name);
    let teams = &visit.assignment().teams;
    let authors = judged.map(|attempt| &*attempt.author).chain([visit.person().id()]);
    let mut hand_ins = HashSet::<String>::from_iter(authors.map(|id| teams.hand_in_of(id)));
    Ok(people.students().filter(|person| hand_ins.remove(&teams.hand_in_of(person.id()))).collect())
}

/// The addresses of the previous and the next hand-in, the place of this one, and how many there are.
fn neighbours(visit: &Visit, ledger: Ledger) -> Answer<([Option<String>; 2], usize, usize)> {
    let all = to_be_marked(visit, ledger)?;
    let team = visit.assignment().teams.sharing_with(visit.person().id());
    let at = all.iter().position(|person| team.contains(&person.id())).unwrap_or(0);
    let url =
        |at: Option<usize>| Some(links::to_marking(visit.assignment(), visit.exercise(), all.get(at?)?.id()));
    Ok(([url(at.checked_sub(1)), url(Some(at + 1))], at + 1, all.len()))
}

pub fn show(visit: &Visit) -> Answer {
    visit.read(|ledger| {
        let marked = Marked::find(visit, ledger)?;
        let sheet = Sheet::stored(visit, ledger, &marked.results)?;
        render(visit, ledger, marked, sheet, StatusCode::OK)
    })
}

pub fn save(visit: &Visit) -> Answer {
    let sheet = visit.write(|ledger| {
        let Marked { results, .. } = Marked::find(visit, ledger)?;
        Sheet::stored(visit, ledger, &results)?.save(visit, ledger, &results)
    })?;
    visit.read(|ledger| {
        if sheet.has_objection() {
            return render(visit, ledger, Marked::find(visit, ledger)?, sheet, StatusCode::CONFLICT);
        }
        let ([_, next], ..) = neighbours(visit, ledger)?;
        let own = links::to_marking(visit.assignment(), visit.exercise(), visit.person().id());
        redirect(&next.filter(|_| visit.field("then") == "next").unwrap_or(own + "?saved"))
    })
}

fn render(
    visit: &Visit,
    ledger: Ledger,
    Marked { submission, results }: Marked,
    sheet: Sheet,
    status: StatusCode,
) -> Answer {
    let (assignment, person, student) = (visit.assignment(), visit.person(), &results.students[0]);
    let view = Viewer::of(ledger, &visit.app.queue, person.id())?.brief(&submission)?;
    let ([previous, next], place, count) = neighbours(visit, ledger)?;
    let feedback = Feedback::of(&results.title, &results.problems, student, Disclosure::Everything);
    let context = json!({
        "title": assignment.teams.team_of(person.id()).cloned().unwrap_or(person.label()),
        "problem": visit.problem().title(visit.language()),
        "url": links::to_marking(assignment, visit.exercise(), person.id()),
        "student": links::to_student(assignment, person.id()),
        "previous": previous,
        "next": next,
        "place": place,
        "count": count,
        "attempt": attempts::summary(visit, &view),
        "verdict": attempts::verdict(visit, student.results.first().map(|judgement| judgement.verdict)),
        "flags": Vec::from_iter(student.flags.iter().map(|flag| visit.say(&flag.message()))),
        "sheet": sheet,
        "is_saved": visit.query.contains_key("saved"),
        "sources": sources::of(visit, ledger.data, &view)?,
        "blocks": submission::blocks_of(&feedback, visit.locale),
    });
    page_with_status(visit, status, "marking.html", context)
}
