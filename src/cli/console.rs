//! Results go to stdout; progress, warnings and errors go to stderr.

use super::progress;
use crate::engine::{Event, Listener};
use crate::error::{Context, Error, Result};
use crate::files::UserFiles;
use crate::report::github;
use crate::report::terminal::{self, coloured};
use crate::report::words::PARTIAL_COLOUR;
use crate::text::display::{inline, safe};
use crate::text::messages::{Locale, Message, say};
use std::borrow::Cow;
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::{Arc, OnceLock};
use unicode_width::UnicodeWidthStr;

/// The code that `--locale` gave, if any.
static NAMED_LOCALE: OnceLock<Option<String>> = OnceLock::new();

pub fn set_locale(code: Option<String>) {
    let _ = NAMED_LOCALE.set(code);
}

pub fn named_locale() -> Option<&'static str> {
    NAMED_LOCALE.get()?.as_deref()
}

pub fn locale() -> Locale {
    Locale::choose(named_locale())
}

/// Writes to stdout. A closed pipe, as in `grade … | head`, is not an error.
pub fn print(text: &str) -> Result<()> {
    progress::clear();
    print_above_progress(text)
}

/// As `print`, for one result among many, while the work goes on.
pub fn print_above_progress(text: &str) -> Result<()> {
    let (mut stdout, mut written) = (anstream::stdout(), Ok(()));
    progress::suspend(|| written = stdout.write_all(for_log(text).as_bytes()).and_then(|()| stdout.flush()));
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.or_judge("write the results"),
    }
}

/// Wipes the last result from the screen. Output that goes to a file or a pipe is left alone.
pub fn clear_screen() {
    let mut stdout = std::io::stdout();
    if stdout.is_terminal() {
        let _ = stdout.write_all(b"\x1b[H\x1b[2J").and_then(|()| stdout.flush());
    }
}

pub fn tell(text: &str) {
    progress::suspend(|| drop(anstream::stderr().write_all(for_log(text).as_bytes())));
}

/// Writes workflow commands for GitHub Actions. `print` and `tell` cannot, since they defuse such commands.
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
pub fn note_encodings(user_files: &UserFiles) {
    progress::clear();
    user_files.decoder.notes().into_iter().for_each(note);
}

pub fn note(message: impl Into<Message>) {
    tell(&format!(
        "{} {}\n",
        terminal::bold(say!(locale(), "label-note")),
        safe(&locale().say(&message.into()))
    ));
}

pub fn warn(message: impl Into<Message>) {
    let label = coloured(say!(locale(), "label-warning"), PARTIAL_COLOUR);
    tell(&format!("{label} {}\n", safe(&locale().say(&message.into()))));
}

pub fn complain(error: &Error) {
    progress::clear();
    tell(&terminal::error::render(error, locale()));
}

/// A listener that shows a job's progress, notes and warnings on stderr.
pub fn listener() -> Listener {
    Arc::new(|event| match event {
        Event::Began(stage) => progress::begin(stage, locale()),
        Event::TestFinished { .. } => progress::advance(1),
        Event::Advanced(steps) => progress::advance(steps),
        Event::Note(message) => note(message),
        Event::Warning(message) => warn(message),
    })
}

/// The terminal's columns and rows, or the usual ones where there is no terminal.
pub fn size() -> (usize, usize) {
    terminal_size::terminal_size().map_or((80, 24), |(width, height)| (width.0.into(), height.0.into()))
}

/// Says `first_line` again at the end if `text` would push it off the screen.
pub fn keeping_in_view(text: String, first_line: &str) -> String {
    let (columns, rows) = size();
    let plain = anstream::adapter::strip_str(&text).to_string();
    let rows_taken: usize = plain.lines().map(|line| line.width().div_ceil(columns).max(1)).sum();
    // The shell's prompt takes a row or two.
    if rows_taken + 2 > rows { format!("{text}\n{first_line}") } else { text }
}

/// A word as it would be typed into a shell. A character that a terminal would not show as it is, such as a
/// tab, is escaped, so that the word survives being printed and pasted.
pub fn quoted(word: &str) -> String {
    if word.chars().all(|character| character.is_alphanumeric() || "-_./+:@".contains(character)) {
        return word.into();
    } else if inline(word) == word {
        return format!("'{}'", word.replace('\'', r"'\''"));
    }
    let escaped = |character: char| {
        let text = character.to_string();
        match inline(&text) == text && !"'\\!".contains(character) {
            true => text,
            false => text.bytes().map(|byte| format!("\\x{byte:02x}")).collect(),
        }
    };
    format!("$'{}'", String::from_iter(word.chars().map(escaped)))
}

/// A command line that runs `command` on the program at `path`, as the user would type it.
pub fn command_line(command: &str, path: &str, problem: Option<&str>, language: Option<&str>) -> String {
    let flags = [("--problem", problem), ("--language", language)];
    let flags: String =
        flags.iter().filter_map(|(flag, value)| Some(format!(" {flag} {}", quoted((*value)?)))).collect();
    format!("{command} {}{flags}", quoted(path))
}
