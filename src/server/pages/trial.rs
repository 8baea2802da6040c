//! A run on the samples or on the student's own input. It uses no attempt, and only the last one is kept.

use super::frame::{page, redirect};
use super::problem::program_in;
use super::progress;
use crate::class::ongoing::{Trial, takes_own_input, takes_samples};
use crate::report::student::{self, Block};
use crate::server::app::{TrialRun, TrialState};
use crate::server::limits;
use crate::server::queue::{Progress, Task};
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use crate::sync::lock;
use crate::text::display::safe;
use crate::text::messages::{Locale, message, say};
use crate::text::units::show_size;
use serde_json::json;

fn task(visit: &Visit) -> Task {
    Task::Trial(visit.caller().id().into())
}

pub fn start(visit: &Visit) -> Answer {
    let (app, person, files) = (&visit.app, visit.caller().id(), program_in(visit)?);
    let input = (visit.field("on") == "input").then(|| visit.field("input"));
    match &input {
        None if !takes_samples(visit.problem()) => return Err(Refusal::not_found()),
        Some(_) if !takes_own_input(visit.problem()) => return Err(Refusal::not_found()),
        Some(input) if input.len() as u64 > limits::OWN_INPUT_BYTES => {
            return Err(Refusal::too_large(message!(
                "web-too-large",
                limit = show_size(limits::OWN_INPUT_BYTES)
            )));
        }
        _ => {}
    }
    let mut trials = lock(&app.trials);
    if app.queue.progress(&task(visit)).is_some() {
        return Err(Refusal::too_many(message!("web-one-trial")));
    }
    let (assignment, problem) = (visit.assignment().name.clone(), visit.problem().spec.name.clone());
    trials.insert(
        person.into(),
        TrialRun { assignment, problem, state: TrialState::Waiting { files: files.into(), input } },
    );
    app.queue.add(person, task(visit));
    redirect("/trial")
}

pub fn show(visit: &Visit) -> Answer {
    let (trials, locale) = (lock(&visit.app.trials), visit.locale);
    let run = trials.get(visit.caller().id()).ok_or_else(Refusal::not_found)?;
    let blocks = match &run.state {
        TrialState::Waiting { .. } => None,
        TrialState::JudgeError => Some(vec![Block::Paragraph(say!(locale, "page-judge-error"))]),
        TrialState::Done(trial) => Some(blocks_of(trial, locale)),
    };
    drop(trials);
    let standing =
        || visit.app.queue.progress(&task(visit)).unwrap_or(Progress::Running { done: 0, tests: 0 });
    let progress = blocks.is_none().then(|| progress::in_words(standing(), locale));
    page(visit, "trial.html", json!({"blocks": blocks.unwrap_or_default(), "progress": progress}))
}

fn blocks_of(trial: &Trial, locale: Locale) -> Vec<Block> {
    match trial {
        Trial::NoProgram(files) => {
            let [_, fates] = student::blocks_of_files(files, locale);
            vec![Block::Paragraph(say!(locale, "web-no-program")), fates]
        }
        Trial::BadInput(cause) => vec![Block::Paragraph(safe(&say!(locale, "web-bad-input", cause = cause)))],
        Trial::Judged(feedback) => student::blocks_of_problem(feedback, locale).split_off(1),
        Trial::Ran(run) => student::of_own_run(run, locale),
    }
}

pub fn follow(visit: &Visit) -> Answer {
    progress::follow(visit, vec![task(visit)])
}
