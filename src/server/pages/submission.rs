//! One attempt: its receipt, its verdict as that comes in, and then its feedback.

use super::frame::{page, redirect};
use super::{attempts, files, links, progress, sources};
use crate::check::Verdict;
use crate::class::feedback::{Feedback, ProgramFeedback};
use crate::report::student::{self, Block};
use crate::server::attempt::{AttemptView, Viewer};
use crate::server::course::Role;
use crate::server::queue::Task;
use crate::server::records::Ledger;
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use crate::text::messages::{Locale, message};
use serde_json::json;

fn view(visit: &Visit, ledger: Ledger) -> Answer<AttemptView> {
    // The attempt may have been judged since the request was admitted.
    let submission = ledger.data.submission(visit.submission().id)?.ok_or_else(Refusal::not_found)?;
    Ok(Viewer::of(ledger, &visit.app.queue, &submission.author)?.whole(&submission)?)
}

fn may_hunt(visit: &Visit, view: &AttemptView) -> bool {
    let has_result =
        |program: &&ProgramFeedback| program.counterexample.is_some() || program.hunt_found_nothing;
    visit.assignment().allows_hunts
        && visit.caller().role != Role::Assistant
        && visit.problem().spec.ensure_takes_inputs().is_ok()
        && view.has_failed_a_test
        && view.program().filter(has_result).is_none()
}

pub fn show(visit: &Visit) -> Answer {
    let (assignment, id) = (visit.assignment(), visit.submission().id);
    // The queue is asked first, so that a hunt which has ended is already in the data.
    let is_hunting = visit.app.queue.progress(&Task::Hunt(id)).is_some();
    let context = visit.read(|ledger| {
        let (view, hunted) = (view(visit, ledger)?, ledger.data.hunted(id)?);
        let author = visit.course.people.find(&view.submission.author);
        let is_staff = visit.caller().is_staff();
        let cause = if is_staff { ledger.data.outcome(&view.submission)?.and_then(|outcome| outcome.cause_of_judge_error()) } else { None };
        let is_shown = view.program().is_some_and(|program| program.counterexample.is_some());
        Ok(json!({
            "problem": {"title": visit.problem().title(visit.language()), "url": links::to_problem(assignment, visit.exercise())},
            "attempt": attempts::summary(visit, &view),
            "is_judge_error": view.verdict() == Some(Verdict::JudgeError),
            "cause": cause,
            "blocks": view.feedback.as_ref().map(|feedback| blocks_of(feedback, visit.locale)).unwrap_or_default(),
            "is_hunting": is_hunting,
            "may_hunt": may_hunt(visit, &view) && hunted.as_ref().is_none_or(|hunted| hunted.counterexample.is_none()),
            "hunt_is_a_sample": hunted.as_ref().is_some_and(|hunted| hunted.counterexample.is_some() && !is_shown),
            "hunt_had_no_input": hunted.is_some_and(|hunted| hunted.counterexample.is_none() && !hunted.found_nothing),
            "marking": author.filter(|author| is_staff && !author.is_staff()).map(|author| links::to_marking(assignment, visit.exercise(), author.id())),
            "sources": sources::of(visit, ledger.data, &view)?,
        }))
    })?;
    page(visit, "submission.html", context)
}

/// The part of the feedback page that is about the one problem. The files' fates are listed if any was not judged.
pub fn blocks_of(feedback: &Feedback, locale: Locale) -> Vec<Block> {
    let problem = &feedback.problems[0];
    let mut blocks = Vec::from_iter(feedback.doubt.iter().map(|doubt| Block::Paragraph(locale.say(doubt))));
    if problem.result.is_some() {
        blocks.extend(student::blocks_of_problem(problem, locale).split_off(1));
    }
    if !feedback.files.is_empty() && (feedback.files.len() > 1 || problem.result.is_none()) {
        blocks.extend(student::blocks_of_files(&feedback.files, locale));
    }
    blocks
}

pub fn follow(visit: &Visit) -> Answer {
    progress::follow(visit, vec![Task::Judge(visit.submission().id), Task::Hunt(visit.submission().id)])
}

pub fn hunt(visit: &Visit) -> Answer {
    let id = visit.submission().id;
    if !visit.assignment().allows_hunts {
        return Err(Refusal::forbidden(message!("web-no-hunts")));
    } else if may_hunt(visit, &visit.read(|ledger| view(visit, ledger))?) {
        visit.app.queue.add(visit.caller().id(), Task::Hunt(id));
    }
    redirect(&links::to_submission(id))
}

pub fn send_file(visit: &Visit) -> Answer {
    let all = visit.app.store.read(|data| data.files(visit.submission().id))?;
    let file = all.into_iter().find(|file| file.name == visit.target.item).ok_or_else(Refusal::not_found)?;
    files::attachment(&file.name, file.bytes)
}
