//! Finds the submission that a PATH on the command line means.

use super::console;
use crate::error::{Error, Result};
use crate::program::Catalog;
use crate::text::closest;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const LISTED: usize = 12;

/// `-a.cpp` is a file if there is one, and not the flag `-a`.
pub fn not_a_flag(word: OsString) -> OsString {
    let (path, starts_with_dash) = (Path::new(&word), word.as_encoded_bytes().starts_with(b"-"));
    let is_unlike_a_flag = path.extension().is_some() || word.as_encoded_bytes().contains(&b'/');
    if starts_with_dash && is_unlike_a_flag && path.exists() {
        Path::new(".").join(path).into()
    } else {
        word
    }
}

/// `grade submission a.cpp` and `grade judge a.cpp` mean `grade a.cpp`.
pub fn without_filler(paths: &[PathBuf]) -> &[PathBuf] {
    match paths {
        [first, rest @ ..] if first.as_os_str() == "submission" && !rest.is_empty() => rest,
        [first, rest @ ..] if first.as_os_str() == "judge" && !rest.is_empty() && !first.exists() => rest,
        all => all,
    }
}

pub fn resolve_all(typed: &[PathBuf], language: Option<&str>, catalog: &Catalog) -> Result<Vec<PathBuf>> {
    Error::gather(typed.iter().map(|path| resolve(path, language, catalog)).collect())
}

pub fn resolve(typed: &Path, language: Option<&str>, catalog: &Catalog) -> Result<PathBuf> {
    let language = language.map(|id| catalog.by_id(id)).transpose()?;
    let is_named_in_full =
        typed.extension().is_some() || language.as_ref().is_some_and(|it| it.id == "executable");
    if typed.is_dir() || typed.exists() && is_named_in_full {
        return Ok(typed.into());
    }
    let folder = typed.parent().unwrap_or(Path::new(""));
    let sources = sources_in(folder, catalog);
    let mut fitting: Vec<&String> =
        sources.iter().filter(|name| Path::new(name).file_stem() == typed.file_name()).collect();
    if let Some(language) = language.filter(|it| fitting.iter().any(|name| it.is_source(name))) {
        fitting.retain(|name| language.is_source(name));
    }
    match fitting[..] {
        [name] => {
            let source = folder.join(name);
            if typed.exists() {
                console::note(&format!(
                    "judging {}, not the executable {}, which may be stale",
                    source.display(),
                    typed.display()
                ));
            }
            Ok(source)
        }
        [] if typed.exists() => Ok(typed.into()),
        [] => {
            Err(Error::input(format!("there is no {}", typed.display())).help(what_is_there(typed, &sources)))
        }
        _ => {
            let names = fitting.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(" and ");
            Err(Error::input(format!("{} could mean {names}", typed.display())).help("add the extension"))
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

fn what_is_there(typed: &Path, sources: &[String]) -> String {
    let name = typed.file_name().unwrap_or_default().to_string_lossy();
    if typed.parent() == Some(Path::new(""))
        && let Some(command) = super::command_like(&name)
    {
        return format!("did you mean the command `grade {command}`?");
    } else if sources.is_empty() {
        return "name a source file, a folder or an executable; that folder holds no source".into();
    }
    let likely = closest(&name, sources.iter().map(String::as_str)).map(|it| format!("did you mean {it}? "));
    let more = if sources.len() > LISTED { ", …" } else { "" };
    format!(
        "{}the sources there are: {}{more}",
        likely.unwrap_or_default(),
        sources[..sources.len().min(LISTED)].join(", ")
    )
}
