//! Finds the submission that a PATH on the command line means.

use super::console;
use crate::error::{Error, Result};
use crate::program::Catalog;
use crate::text::closest;
use crate::text::messages::{Message, message};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const LISTED: usize = 12;

/// Turns `-a.cpp` into `./-a.cpp` if that file exists, so that it is not parsed as the flag `-a`.
pub fn not_a_flag(word: OsString) -> OsString {
    let (path, starts_with_dash) = (Path::new(&word), word.as_encoded_bytes().starts_with(b"-"));
    let is_unlike_a_flag = path.extension().is_some() || word.as_encoded_bytes().contains(&b'/');
    if starts_with_dash && is_unlike_a_flag && path.exists() {
        Path::new(".").join(path).into()
    } else {
        word
    }
}

/// `grade submission a.cpp`, `grade judge a.cpp` and `grade test a.cpp` mean `grade a.cpp`.
pub fn without_filler<'a>(paths: &'a [PathBuf], catalog: &Catalog) -> &'a [PathBuf] {
    let [first, rest @ ..] = paths else { return paths };
    let is_filler = match first.to_str().unwrap_or_default() {
        "submission" => true,
        "judge" => !first.exists(),
        // A folder called `test` usually holds tests, so the word is filler unless the folder has sources.
        "test" | "submit" => {
            !names_something(first, catalog) || first.is_dir() && sources_in(first, catalog).is_empty()
        }
        _ => false,
    };
    if is_filler && !rest.is_empty() { rest } else { paths }
}

/// Whether `typed` names a file, a folder, or a source without its extension.
fn names_something(typed: &Path, catalog: &Catalog) -> bool {
    let sources = || sources_in(typed.parent().unwrap_or(Path::new("")), catalog);
    typed.exists() || sources().iter().any(|name| Path::new(name).file_stem() == typed.file_name())
}

pub fn resolve_all(typed: &[PathBuf], language: Option<&str>, catalog: &Catalog) -> Result<Vec<PathBuf>> {
    Error::gather(typed.iter().map(|path| resolve(path, language, catalog)).collect())
}

pub fn resolve(typed: &Path, language: Option<&str>, catalog: &Catalog) -> Result<PathBuf> {
    let language = language.map(|id| catalog.by_id(id)).transpose()?;
    let is_named_in_full =
        typed.extension().is_some() || language.as_ref().is_some_and(|language| language.id == "executable");
    if typed.is_dir() || typed.exists() && is_named_in_full {
        return Ok(typed.into());
    }
    let folder = typed.parent().unwrap_or(Path::new(""));
    let sources = sources_in(folder, catalog);
    let mut fitting: Vec<&String> =
        sources.iter().filter(|name| Path::new(name).file_stem() == typed.file_name()).collect();
    if let Some(language) = language.filter(|language| fitting.iter().any(|name| language.is_source(name))) {
        fitting.retain(|name| language.is_source(name));
    }
    match fitting[..] {
        [name] => {
            let source = folder.join(name);
            if typed.exists() {
                console::note(message!("note-stale-executable", source = &*source, executable = typed));
            }
            Ok(source)
        }
        [] if typed.exists() => Ok(typed.into()),
        [] if typed.extension().is_none() && folder == Path::new("") => {
            let help = if sources.is_empty() && super::command_like(&typed.to_string_lossy()).is_none() {
                message!("see-help")
            } else {
                what_is_there(typed, &sources)
            };
            Err(Error::input(message!("no-such-command", name = typed)).help(help))
        }
        [] => Err(Error::input(message!("no-such-file", path = typed)).help(what_is_there(typed, &sources))),
        _ => {
            let names = crate::text::listing(&fitting);
            Err(Error::input(message!("could-mean", typed = typed, names = names))
                .help(message!("add-the-extension")))
        }
    }
}

fn sources_in(folder: &Path, catalog: &Catalog) -> Vec<String> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let names = entries
        .filter(|entry| entry.path().is_file())
        .filter_map(|entry| entry.file_name().into_string().ok());
    let mut sources: Vec<String> =
        names.filter(|name| !name.starts_with('.') && catalog.by_file_name(name).is_some()).collect();
    sources.sort_by(|a, b| natord::compare(a, b));
    sources
}

fn what_is_there(typed: &Path, sources: &[String]) -> Message {
    let name = typed.file_name().unwrap_or_default().to_string_lossy();
    if typed.parent() == Some(Path::new(""))
        && let Some(command) = super::command_like(&name)
    {
        return message!("did-you-mean", name = format!("grade {command}"));
    }
    let more = if sources.len() > LISTED { ", …" } else { "" };
    let names = sources[..sources.len().min(LISTED)].join(", ") + more;
    match closest(&name, sources.iter().map(String::as_str)) {
        _ if sources.is_empty() => message!("no-source-there"),
        Some(likely) => message!("likely-source", name = likely, names = names),
        None => message!("sources-there", names = names),
    }
}
