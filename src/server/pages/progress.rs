//! Tells a page how its task is getting on, as server-sent events.

use crate::server::app::App;
use crate::server::limits;
use crate::server::queue::{Progress, Task};
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use crate::text::messages::{Locale, message};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{StreamExt, stream};
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{OwnedSemaphorePermit, watch};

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

/// One open stream.
struct Follower {
    app: Arc<App>,
    locale: Locale,
    tasks: Vec<Task>,
    endings: watch::Receiver<()>,
    told: String,
    _permit: OwnedSemaphorePermit,
}

impl Follower {
    /// Waits until there is something new to say of the first task that has not ended. Gives `None` once all have.
    async fn next_words(&mut self) -> Option<String> {
        loop {
            let (task, progress) =
                self.tasks.iter().find_map(|task| Some((task, self.app.queue.progress(task)?)))?;
            let words = match (task, progress) {
                (Task::Hunt(_), Progress::Running { .. }) => self.locale.say(&message!("web-hunting")),
                _ => in_words(progress, self.locale),
            };
            if words != self.told {
                self.told.clone_from(&words);
                return Some(words);
            }
            match progress {
                Progress::Waiting { place } if place > NEAR_PLACES => {
                    tokio::time::sleep(LONGEST_PAUSE.min(PAUSE_FOR_EACH_PLACE * place as u32)).await
                }
                _ => drop(tokio::time::timeout(LOOK_INTERVAL, self.endings.changed()).await),
            }
        }
    }
}

/// Sends how the tasks stand whenever that changes, and then the event `done`.
pub fn follow(visit: &Visit, tasks: Vec<Task>) -> Answer {
    let too_many = || Refusal::too_many(message!("web-too-many-streams", limit = limits::OPEN_STREAMS));
    let follower = Follower {
        _permit: visit.app.streams.try_enter(visit.caller().id()).ok_or_else(too_many)?,
        endings: visit.app.queue.endings.subscribe(),
        app: visit.app.clone(),
        locale: visit.locale,
        tasks,
        told: String::new(),
    };
    let updates = stream::unfold(follower, |mut follower| async {
        Some((Event::default().data(follower.next_words().await?), follower))
    });
    let events =
        updates.chain(stream::iter([Event::default().event("done").data("done")])).map(Ok::<_, Infallible>);
    // nginx would hold the events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::new())).into_response())
}
