//! Reads settings files, with mistakes shown where they are.

mod lenient;

use crate::error::{Context, Error, Result};
use crate::files::UserFiles;
use crate::text::messages::message;
use crate::text::units::{MB, show_size};
use lenient::{Lenient, Mismatch};
use serde::de::DeserializeOwned;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

/// Parsing takes a few hundred times a file's size in memory.
const MAX_SETTINGS: u64 = MB;
const MAX_DOCUMENT: u64 = 16 * MB;

/// Whether an optional file is there to be read. A broken link counts, so that reading it reports the link.
pub fn is_present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Finds a settings file in a folder, even if its name has other capitals or Notepad has added `.txt`.
pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let has_that_name = |own: &str| own.strip_suffix(".txt").unwrap_or(own) == name;
    let respelt = || {
        let names = Path::new(".").join(folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
        names
            .filter(|own| has_that_name(&own.to_string_lossy().to_lowercase()))
            .min()
            .map(|own| folder.join(own))
    };
    let found = Some(folder.join(name)).filter(|path| is_present(path)).or_else(respelt);
    found.filter(|path| path.is_file() || Error::of_broken_link(path).is_some())
}

pub fn read(path: &Path, user_files: &UserFiles) -> Result<String> {
    read_file(path, MAX_SETTINGS, user_files)
}

/// As `read`, but the user is not told of a guessed encoding. It suits a file that a program wrote, or one
/// that is only searched for an ASCII word.
pub fn peek(path: &Path) -> Result<String> {
    read(path, &UserFiles::default())
}

/// As `read`, with a higher size limit, for a statement or a package's list of its tests.
pub fn read_document(path: &Path, user_files: &UserFiles) -> Result<String> {
    read_file(path, MAX_DOCUMENT, user_files)
}

/// Reads a file that the user named. Unlike `read`, it accepts a pipe.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_up_to(path, MAX_DOCUMENT)
}

fn read_file(path: &Path, limit: u64, user_files: &UserFiles) -> Result<String> {
    // A named pipe would be waited on without end.
    if !path.metadata().or_unreadable(path)?.is_file() {
        return Err(Error::input(format!("{} is not a regular file", path.display())).help("save it as one"));
    }
    Ok(user_files.decoder.decode(&read_up_to(path, limit)?, path.display()).into_owned())
}

fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .or_unreadable(path)?;
    if bytes.len() as u64 > limit {
        let message = message!("too-large-file", path = path, limit = show_size(limit));
        return Err(Error::input(message).help(message!("check-right-file")));
    }
    Ok(bytes)
}

/// Parses a TOML file of ours, whose `format` key may be at most `newest_format`.
pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str, newest_format: u32) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct FormatKey {
        #[serde(alias = "Format", alias = "FORMAT")]
        format: Option<Spanned<u32>>,
    }
    // The format is checked first, since a newer file's unknown keys would be reported as mistakes.
    let FormatKey { format } = parse_unversioned(path, text)?;
    if let Some(format) = format.filter(|format| !(1..=newest_format).contains(format.get_ref())) {
        let message = format!("this grade reads format {newest_format}, not {}", format.get_ref());
        return Err(Error::input(message).help("upgrade grade").at(path, text, format.span()));
    }
    parse_unversioned(path, text)
}

/// Keys and fixed values may have other capitals, and `-` for `_` or the reverse.
pub fn parse_unversioned<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    let plain = with_plain_spacing(text);
    let table = DeTable::parse(&plain).map_err(|error| {
        let span = error.span().unwrap_or(0..0);
        explain_syntax(error.message(), &text[line_at(text, &span)]).at(path, text, span)
    })?;
    let document = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    T::deserialize(Lenient(document))
        .map_err(|Mismatch { error, span }| error.at(path, text, span.unwrap_or(0..0)))
}

/// Replaces the no-break spaces that pasting leaves between words, and an old Mac's line ends. The length in
/// bytes stays the same, so an error's position is still right for the original text.
fn with_plain_spacing(text: &str) -> String {
    let mut plain = if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") };
    if !text.contains('\u{a0}') {
        return plain;
    }
    let bare_words = toml_parser::Source::new(text).lex().filter(|token| token.kind() == TokenKind::Atom);
    for word in bare_words.map(|token| token.span().start()..token.span().end()) {
        plain.replace_range(word.clone(), &text[word].replace('\u{a0}', "  "));
    }
    plain
}

fn line_at(text: &str, span: &Range<usize>) -> Range<usize> {
    let start = text.get(..span.start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
    start..text[start..].find('\n').map_or(text.len(), |length| start + length)
}

fn explain_syntax(message: &str, line: &str) -> Error {
    if message.contains("recursion") {
        return Error::input("the values are nested too deep").help(message!("check-right-file"));
    }
    let line = line.split('#').next().unwrap_or_default();
    let is_bare =
        |value: &str| !value.contains(['"', '\'', '[', '{']) && value.parse::<toml::Value>().is_err();
    match line.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
        Some((_, value)) if value.ends_with(';') => Error::input(message).help("leave out the semicolon"),
        Some((_, value)) if value.starts_with(['“', '”', '‘', '„']) => {
            Error::input(message).help("type straight quotes in place of the curly ones")
        }
        Some((key, value)) if is_bare(value) && (1..80).contains(&value.len()) => {
            Error::input(message).help(format!("put it in quotes: {key} = \"{value}\""))
        }
        None if line.trim_start().starts_with('[') && line.trim().contains([' ', '/', '@']) => {
            Error::input(message).help("put the name in quotes, as in [students.\"Kim Ara\"]")
        }
        _ => Error::input(message),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    #[derive(Debug, Default, PartialEq, serde::Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Settings {
        time_limit: u32,
        modes: Vec<Mode>,
        people: BTreeMap<Spanned<String>, Settings>,
        note: Option<String>,
    }

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(rename_all = "kebab-case")]
    enum Mode {
        AllOrNothing,
    }

    fn parse(text: &str) -> Result<Settings, String> {
        parse_unversioned(Path::new("f"), text).map_err(|error| error.to_string())
    }

    #[test]
    fn keys_and_fixed_values_may_be_spelt_loosely_and_names_and_text_are_kept() {
        let text = "Time-Limit\u{a0}=\u{a0}3\nMODES = ['All or_nothing']\n[People.Mi-Ra]\nNote = 'A\u{a0}b'";
        let settings = parse(text).unwrap();
        let (name, own) = settings.people.first_key_value().unwrap();
        assert_eq!((settings.time_limit, &settings.modes[..]), (3, &[Mode::AllOrNothing][..]));
        assert_eq!((&text[name.span()], own.note.as_deref()), ("Mi-Ra", Some("A\u{a0}b")));
    }

    #[test]
    fn a_mistake_has_its_line_and_a_fix() {
        for (text, message) in [
            ("\n[people.a]\ntmie_limit = 1", "f:3: unknown key `tmie_limit` (did you mean `time_limit`?)"),
            ("modes = [\n'all']", "f:2: unknown value `all` (did you mean `all-or-nothing`?)"),
            (
                "\ntime_limit = 'a'",
                "f:2: expected a whole number from 0 up, with no quotes, but found string \"a\"",
            ),
            ("note = 'a'\nNote = 'b'", "f:1: duplicate field `note`"),
        ] {
            assert_eq!(parse(text).unwrap_err(), message);
        }
    }
}
