//! Tells a page how its task is getting on, as server-sent events.

use crate::server::limits;
use crate::server::queue::{Progress, Task};
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use crate::text::messages::{Locale, message};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use std::convert::Infallible;
use std::time::Duration;

/// The end of a task is told at once. Its percentage is looked at this often.
const LOOK_INTERVAL: Duration = Duration::from_millis(100);
/// A task further back than this is looked at less often, since each ending changes the place of every one.
const NEAR_PLACES: usize = 5;
const PAUSE_FOR_EACH_PLACE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);

/// In English, the Korean words come first, as they do in a verdict.
pub fn in_words(progress: Progress, locale: Locale) -> String {
    let (words, figure) = match progress {
        Progress::Waiting { place } => return locale.say(&message!("web-waiting", place = place)),
        Progress::Running { tests: 0, .. } => (message!("preparing"), String::new()),
        Progress::Running { done, tests } => {
            (message!("judging"), format!(" ({}%)", done.min(tests) * 100 / tests))
        }
    };
    let gloss = if locale == Locale::Ko { String::new() } else { format!(" {}", locale.say(&words)) };
    format!("{}{figure}{gloss}", Locale::Ko.say(&words))
}

/// Sends the words for the first of `tasks` that has not ended, whenever they change, and then the event `done`.
pub fn follow(visit: &Visit, tasks: Vec<Task>) -> Answer {
    let (app, locale) = (visit.app.clone(), visit.locale);
    let permit = app.streams.try_enter(visit.caller().id());
    let permit = permit
        .ok_or_else(|| Refusal::too_many(message!("web-too-many-streams", limit = limits::OPEN_STREAMS)))?;
    let endings = app.queue.endings.subscribe();
    let current = move || {
        let (task, progress) = tasks.iter().find_map(|task| Some((task, app.queue.progress(task)?)))?;
        let is_hunting = matches!((task, progress), (Task::Hunt(_), Progress::Running { .. }));
        Some((
            progress,
            if is_hunting { locale.say(&message!("web-hunting")) } else { in_words(progress, locale) },
        ))
    };
    let events =
        futures_util::stream::unfold(Some((current, endings, String::new(), permit)), |state| async {
            let (current, mut endings, told, permit) = state?;
            loop {
                match current() {
                    None => {
                        return Some((
                            Ok::<_, Infallible>(Event::default().event("done").data("done")),
                            None,
                        ));
                    }
                    Some((_, words)) if words != told => {
                        return Some((
                            Ok(Event::default().data(&words)),
                            Some((current, endings, words, permit)),
                        ));
                    }
                    Some((Progress::Waiting { place }, _)) if place > NEAR_PLACES => {
                        tokio::time::sleep(LONGEST_PAUSE.min(PAUSE_FOR_EACH_PLACE * place as u32)).await
                    }
                    Some(_) => drop(tokio::time::timeout(LOOK_INTERVAL, endings.changed()).await),
                }
            }
        });
    // nginx would hold the events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::new())).into_response())
}
