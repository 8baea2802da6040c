//! Reads settings files, with mistakes shown where they are.

use super::encoding::decode;
use super::units::{MB, show_size};
use crate::error::{Context, Error, Result};
use serde::de::DeserializeOwned;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Parsing takes a few hundred times a file's size in memory.
const MAX_SETTINGS: u64 = MB;
const MAX_DOCUMENT: u64 = 16 * MB;
/// This many keys and values may be in another letter case. Each costs a parse.
const MAX_RESPELLINGS: usize = 100;

/// A settings file in a folder, also if it has other capitals or Notepad has added `.txt`.
pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let is_it = |own: &str| own.strip_suffix(".txt").unwrap_or(own) == name;
    let respelt = || {
        let names = Path::new(".").join(folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
        names.filter(|own| is_it(&own.to_string_lossy().to_lowercase())).min().map(|own| folder.join(own))
    };
    Some(folder.join(name)).filter(|path| path.exists()).or_else(respelt).filter(|path| path.is_file())
}

pub fn read(path: &Path) -> Result<String> {
    read_file(path, MAX_SETTINGS)
}

/// A statement, or a package's list of its tests.
pub fn read_document(path: &Path) -> Result<String> {
    read_file(path, MAX_DOCUMENT)
}

/// A file that the user named, which may be a pipe.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_up_to(path, MAX_DOCUMENT)
}

fn read_file(path: &Path, limit: u64) -> Result<String> {
    // A named pipe would be waited on without end.
    if !path.metadata().or_unreadable(path)?.is_file() {
        return Err(Error::input(format!("{} is not a regular file", path.display())).help("save it as one"));
    }
    Ok(decode(&read_up_to(path, limit)?, path.display()).into_owned())
}

fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .or_unreadable(path)?;
    if bytes.len() as u64 > limit {
        let message = format!("{} is over the limit of {} for such a file", path.display(), show_size(limit));
        return Err(Error::input(message).help("check that it is the right file"));
    }
    Ok(bytes)
}

/// Parses a TOML file of ours, whose `format` key may be at most `newest_format`.
pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str, newest_format: u32) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        #[serde(alias = "Format", alias = "FORMAT")]
        format: Option<toml::Spanned<u32>>,
    }
    // Looked at first, since a newer file's keys would be taken for mistakes.
    let Versioned { format } = parse_unversioned(path, text)?;
    if let Some(format) = format.filter(|format| !(1..=newest_format).contains(format.get_ref())) {
        let message = format!("this grade reads format {newest_format}, not {}", format.get_ref());
        return Err(Error::input(message).help("upgrade grade").at(path, text, format.span()));
    }
    parse_unversioned(path, text)
}

/// Keys and fixed values may have other capitals, and `-` for `_` or the reverse.
pub fn parse_unversioned<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    let (mut respelt, mut respellings) = (text.to_owned(), 0);
    if !text.contains('\n') {
        respelt = text.replace('\r', "\n");
    }
    loop {
        let error = match toml::from_str(&respelt) {
            Ok(parsed) => return Ok(parsed),
            Err(error) => error,
        };
        let (span, unknown) = (error.span().unwrap_or(0..0), Unknown::named_in(error.message()));
        let respelling = unknown.as_ref().and_then(|unknown| unknown.respelling(&respelt, &span));
        match respelling.or_else(|| pasted_space(&respelt, &span)) {
            // The length stays, so every place in the file does too.
            Some((place, meant)) if respellings < MAX_RESPELLINGS => respelt.replace_range(place, meant),
            _ => return Err(explain(error.message(), unknown, text, &span).at(path, text, span)),
        }
        respellings += 1;
    }
}

/// A no-break space on the line of a mistake, and as many bytes of plain ones.
fn pasted_space(text: &str, span: &Range<usize>) -> Option<(Range<usize>, &'static str)> {
    let line = line_at(text, span);
    let start = line.start + text[line].find('\u{a0}')?;
    Some((start..start + 2, "  "))
}

fn line_at(text: &str, span: &Range<usize>) -> Range<usize> {
    let start = text.get(..span.start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
    start..text[start..].find('\n').map_or(text.len(), |length| start + length)
}

/// From serde's "unknown field `a`, expected one of `b`, `c`".
struct Unknown<'a> {
    kind: &'static str,
    typed: &'a str,
    known: Vec<&'a str>,
}

impl<'a> Unknown<'a> {
    fn named_in(message: &'a str) -> Option<Self> {
        let kinds = [("unknown field", "key"), ("unknown variant", "value")];
        let (_, kind) = kinds.into_iter().find(|(start, _)| message.starts_with(start))?;
        let mut quoted = message.split('`').skip(1).step_by(2);
        Some(Unknown { kind, typed: quoted.next()?, known: quoted.collect() })
    }

    fn respelling(&self, text: &str, span: &Range<usize>) -> Option<(Range<usize>, &'a str)> {
        let plain = |word: &str| word.to_ascii_lowercase().replace(['-', ' '], "_");
        let meant = self.known.iter().find(|known| plain(known) == plain(self.typed))?;
        let start = span.start + text.get(span.clone())?.find(self.typed)?;
        Some((start..start + meant.len(), meant))
    }
}

fn explain(message: &str, unknown: Option<Unknown>, text: &str, span: &Range<usize>) -> Error {
    if let Some(Unknown { kind, typed, known }) = unknown {
        return Error::input(format!("unknown {kind} `{typed}`")).help(super::suggest(typed, known));
    } else if message.contains("recursion") {
        return Error::input("the values are nested too deep").help("check that it is the right file");
    }
    let line = text[line_at(text, span)].split('#').next().unwrap_or_default();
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
        _ => Error::input(message),
    }
}
