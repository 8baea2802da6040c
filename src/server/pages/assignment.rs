//! One assignment, as a student sees it: its problems, and the mark so far.

use super::attempts::{show_mark, show_time, verdict};
use super::frame::{page, title_of};
use super::links;
use crate::class::feedback::Feedback;
use crate::report::student::{self, Block};
use crate::server::intake;
use crate::server::refusal::Answer;
use crate::server::visit::Visit;
use crate::text::messages::say;
use serde_json::json;

pub fn show(visit: &Visit) -> Answer {
    let (assignment, caller) = (visit.assignment(), visit.caller());
    let (records, own, submissions) = visit.read(|ledger| {
        Ok((ledger.of_person(caller)?, ledger.settings_of(caller)?, ledger.submissions_of(caller)?))
    })?;
    let class = &assignment.class;
    let feedback =
        Feedback { name: String::new(), ..assignment.results_of(caller, &records).into_feedback() };
    let problem = |at: usize| {
        let (problem, on_problem) = (&class.problems[at], &feedback.problems[at]);
        let attempts = Vec::from_iter(
            submissions.iter().filter(|attempt| attempt.problem == problem.spec.name).cloned(),
        );
        let has_mark = !attempts.is_empty() || on_problem.score.is_some_and(|score| score.0 > 0.0);
        let judged = on_problem.result.as_ref().filter(|program| !program.is_only_built);
        json!({
            "title": problem.title(visit.language()),
            "url": links::to_problem(assignment, at),
            "deadline": class.deadline(at, &own).map(|deadline| show_time(assignment, deadline.0)),
            "used": intake::count_used(&attempts),
            "status": judged.map(|program| verdict(visit, Some(program.verdict))),
            "mark": has_mark.then(|| show_mark(visit, on_problem.score, None)),
        })
    };
    let has_mark = !submissions.is_empty()
        || feedback.comment.is_some()
        || feedback.score.is_some_and(|score| score.0 > 0.0);
    let opening = student::opening(&feedback, visit.locale);
    let context = json!({
        "title": title_of(visit),
        "problems": Vec::from_iter((0..class.problems.len()).map(problem)),
        "max_attempts": assignment.max_attempts,
        "closes": assignment.closes_for(&own).map(|closes| show_time(assignment, closes)),
        "opens": assignment.opens.filter(|_| !assignment.has_opened()).map(|opens| show_time(assignment, opens)),
        "blocks": if has_mark && !visit.course.is_practice { &opening[1..] } else { &[] },
    });
    page(visit, "assignment.html", context)
}

/// The page that `grade class` writes for this student.
pub fn show_feedback(visit: &Visit) -> Answer {
    let (class, records) =
        (&visit.assignment().class, visit.read(|ledger| Ok(ledger.of_person(visit.caller())?))?);
    let mut results = visit.assignment().results_of(visit.caller(), &records);
    class.add_tests(&mut results, &records);
    for mark in &mut results.students[0].marks {
        let hunted = mark.receipt.map(|id| visit.app.store.read(|data| data.hunted(id))).transpose()?;
        hunted.flatten().unwrap_or_default().add_to(mark);
    }
    let mut feedback = results.into_feedback();
    // The advice on how to name a missing program's file does not hold here.
    feedback
        .problems
        .retain(|problem| problem.result.is_some() || problem.score.is_some_and(|score| score.0 > 0.0));
    let mut blocks = student::blocks(&feedback, visit.locale);
    blocks[0] = Block::Title(say!(visit.locale, "web-feedback"));
    page(visit, "feedback.html", json!({"title": say!(visit.locale, "web-feedback"), "blocks": blocks}))
}
