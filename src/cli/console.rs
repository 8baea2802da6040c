//! Results go to stdout; progress, warnings and errors go to stderr.

use super::progress;
use crate::error::{Context, Error, Result};
use crate::report::github;
use crate::report::terminal::{self, coloured};
use crate::report::words::{Locale, PARTIAL_COLOUR};
use crate::session::{Event, Listener};
use crate::text::display::safe;
use crate::text::{encoding, some_of};
use std::borrow::Cow;
use std::io::{ErrorKind, Write};
use std::sync::Arc;

/// A reader that has gone away, as in `grade … | head`, is not an error.
pub fn print(text: &str) -> Result<()> {
    progress::clear();
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(for_log(text).as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.or_judge("write the results"),
    }
}

pub fn tell(text: &str) {
    progress::suspend(|| drop(anstream::stderr().write_all(for_log(text).as_bytes())));
}

/// The only way to give GitHub Actions a command.
pub fn annotate(commands: &str) {
    let _ = anstream::stderr().write_all(commands.as_bytes());
}

pub fn is_in_github_actions() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

fn for_log(text: &str) -> Cow<'_, str> {
    if is_in_github_actions() { github::without_commands(text).into() } else { text.into() }
}

/// Says which files were not UTF-8, and how they were read.
pub fn note_encodings() {
    let fix = if encoding::is_overruled() { "" } else { "; if that is wrong, add --encoding NAME" };
    for (name, files) in encoding::take_log() {
        note(&format!("read as {name}: {}{fix}", some_of(files)));
    }
}

pub fn note(message: &str) {
    tell(&format!("{} {}\n", terminal::bold("note:"), safe(message)));
}

pub fn warn(message: &str) {
    tell(&format!("{} {}\n", coloured("warning:", PARTIAL_COLOUR), safe(message)));
}

pub fn complain(error: &Error) {
    progress::clear();
    tell(&terminal::error::render(error));
}

/// Shows a session's events.
pub fn listener(locale: Locale) -> Listener {
    Arc::new(move |event| match event {
        Event::Began(stage) => progress::begin(stage, locale),
        Event::Advanced(steps) => progress::advance(steps),
        Event::Note(message) => note(message),
        Event::Warning(message) => warn(message),
    })
}

/// A word as it would be typed into a shell.
pub fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|it| it.is_alphanumeric() || "-_./+:@".contains(it));
    if is_plain { word.into() } else { shlex::try_quote(word).map_or(word.into(), Into::into) }
}
