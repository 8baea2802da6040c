//! The progress line, which is redrawn in place. It is shown only when stderr is a terminal.

use crate::check::Verdict;
use crate::engine::Stage;
use crate::report::terminal::coloured;
use crate::report::words::BUSY_COLOUR;
use crate::sync::lock;
use crate::text::display::inline;
use crate::text::messages::{Locale, say};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::Duration;

const BAR: &str = "{msg} {bar:30} {percent}%  {eta} left";

static LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// A stage's message, the template of its progress line, and its number of steps.
fn describe(stage: Stage, locale: Locale) -> (String, &'static str, usize) {
    let words = |message: String| (message, "{msg}", 0);
    match stage {
        Stage::Preparing => words(say!(locale, "preparing")),
        Stage::Judging { tests } => (say!(locale, "judging"), "{msg} ({percent}%)", tests),
        Stage::JudgingClass { tests } => (say!(locale, "judging"), BAR, tests),
        Stage::Timing => {
            words(format!("{} {}", locale.verdict(Verdict::Accepted, None).text, say!(locale, "timing")))
        }
        Stage::JudgingSolutions { count } => (say!(locale, "judging"), BAR, count),
        Stage::Hunting => (say!(locale, "hunting"), "{msg} ({pos})", 0),
        Stage::HuntingForClass { programs } => (say!(locale, "hunting"), BAR, programs),
        Stage::Verifying { problem } => words(format!("{} {problem}", say!(locale, "judging"))),
        Stage::Generating { problem } => words(format!("Generating {problem}")),
        Stage::Converting => words("Converting".into()),
        Stage::TryingLanguages => words(say!(locale, "trying-languages")),
        Stage::Mutating { solution } => words(format!("Changing {solution}")),
        Stage::JudgingMutants { solution, mutants, tests } => {
            (format!("Judging {mutants} mutants of {solution}"), "{msg}: {percent}%", tests)
        }
        Stage::HuntingOnMutant { solution, line, remaining } => {
            words(format!("Hunting on {solution}:{line}, with {remaining} more to come"))
        }
    }
}

pub fn begin(stage: Stage, locale: Locale) {
    clear();
    let is_plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if is_plain || !std::io::stderr().is_terminal() {
        return;
    }
    let (message, template, steps) = describe(stage, locale);
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let line = ProgressBar::new(steps as u64).with_style(style);
    line.set_message(coloured(inline(&message), BUSY_COLOUR));
    line.enable_steady_tick(Duration::from_millis(100));
    *lock(&LINE) = Some(line);
}

pub fn advance(steps: usize) {
    if let Some(line) = lock(&LINE).as_ref() {
        line.inc(steps as u64);
    }
}

pub fn clear() {
    if let Some(line) = lock(&LINE).take() {
        line.finish_and_clear();
    }
}

/// Takes the line off the screen while `write` prints.
pub fn suspend(write: impl FnOnce()) {
    match &*lock(&LINE) {
        Some(line) => line.suspend(write),
        None => write(),
    }
}
