//! Results go to stdout; progress, warnings and errors go to stderr.

use crate::error::{Context, Error, Result};
use crate::report::github;
use crate::report::terminal::{self, coloured};
use crate::report::words::{BUSY_COLOUR, PARTIAL_COLOUR};
use crate::text::{display::safe, encoding, some_of};
use indicatif::{ProgressBar, ProgressStyle};
use std::borrow::Cow;
use std::io::{ErrorKind, IsTerminal, Write};
use std::time::Duration;

/// A reader that has gone away, as in `grade … | head`, is not an error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(for_log(text).as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.or_judge("write the results"),
    }
}

pub fn tell(text: &str) {
    let _ = anstream::stderr().write_all(for_log(text).as_bytes());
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
    tell(&terminal::error::render(error));
}

/// A word as it would be typed into a shell.
pub fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|it| it.is_alphanumeric() || "-_./+:@".contains(it));
    if is_plain { word.into() } else { shlex::try_quote(word).map_or(word.into(), Into::into) }
}

/// A live line on a terminal, and nothing anywhere else. It is wiped when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn line(message: &str) -> Progress {
        Progress::new("{msg}", 0, message)
    }

    /// Out of `steps`, with the time left.
    pub fn bar(message: &str, steps: u64) -> Progress {
        Progress::new("{msg} {bar:30} {percent}%  {eta} left", steps, message)
    }

    fn new(template: &str, steps: u64, message: &str) -> Progress {
        let is_plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        if is_plain || !std::io::stderr().is_terminal() {
            return Progress(ProgressBar::hidden());
        }
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let progress = Progress(ProgressBar::new(steps).with_style(style));
        progress.say(message);
        progress.0.enable_steady_tick(Duration::from_millis(100));
        progress
    }

    pub fn say(&self, message: &str) {
        self.0.set_message(coloured(message, BUSY_COLOUR));
    }

    pub fn advance(&self, steps: u64) {
        self.0.inc(steps);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
