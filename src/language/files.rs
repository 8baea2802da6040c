//! Finds a program's files, and puts their names and text into the form that compilers expect.

use super::row::{Language, extension};
use super::source::SourceSpec;
use crate::error::{Context, Error, Result};
use crate::text::clutter::{is_leftover, is_tool_output};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use walkdir::WalkDir;

const MAX_FILES: usize = 5_000;

pub fn list(spec: &SourceSpec) -> Result<BTreeMap<String, PathBuf>> {
    let real_root = spec.path.canonicalize().or_unreadable(&spec.path)?;
    let is_clutter = |name: &str| is_leftover(name) || is_tool_output(name);
    let walk = WalkDir::new(&spec.path).min_depth(1).follow_links(spec.trusted).into_iter();
    let mut files = BTreeMap::new();
    for entry in walk.filter_entry(|entry| !is_clutter(&entry.file_name().to_string_lossy())) {
        let path = entry.or_unreadable(&spec.path)?.into_path();
        let stays_inside = || path.canonicalize().is_ok_and(|real| real.starts_with(&real_root));
        if path.is_file() && (spec.trusted || stays_inside()) {
            files.insert(path.strip_prefix(&spec.path).unwrap_or(&path).to_string_lossy().into_owned(), path);
        }
        if files.len() > MAX_FILES {
            let message = format!("{} holds more than {MAX_FILES} files", spec.path.display());
            return Err(Error::input(message).help("name the program's own file or folder"));
        }
    }
    Ok(files)
}

/// Compilers know `main.cpp`, but not `MAIN.CPP` or `main.cpp.txt`.
pub fn usual_name(language: &Language, name: &str) -> String {
    let found = extension(name).unwrap_or_default();
    let exact = language.source_extensions().find(|known| *known == found);
    let known = exact.or(language.source_extensions().find(|known| known.eq_ignore_ascii_case(found)));
    let stem = name.rsplit_once(&format!(".{found}")).map_or(name, |(stem, _)| stem);
    format!("{stem}.{}", known.unwrap_or(found))
}

/// UTF-8 with no BOM and LF line ends, which every compiler reads. A binary file stays as it is,
/// and so does a script that names its own encoding.
pub fn as_plain_text(bytes: Arc<[u8]>) -> Arc<[u8]> {
    let text = crate::text::encoding::decode(&bytes);
    let names_encoding =
        |line: &str| line.starts_with('#') && (line.contains("coding:") || line.contains("coding="));
    let is_labelled =
        text.lines().take(2).any(|line| names_encoding(line) && !line.to_lowercase().contains("utf"));
    if text.contains('\0') || is_labelled && !bytes.contains(&0) {
        return bytes;
    }
    let line_break = if text.contains('\n') { "\r\n" } else { "\r" };
    text.replace(line_break, "\n").into_bytes().into()
}
