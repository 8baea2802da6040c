//! Ways to look through a problem's folder that all formats share.

use crate::error::{Context, Error, Result};
use crate::files::clutter::{is_compiler_output, is_leftover};
use crate::program::SourceSpec;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const HEADERS: [&str; 3] = ["h", "hh", "hpp"];
const DOCUMENTS_AND_DATA: [&str; 16] = [
    "pdf", "html", "docx", "zip", "in", "ans", "csv", "md", "txt", "yaml", "desc", "bin", "out", "disabled",
    "h", "hpp",
];

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_header(path: &Path) -> bool {
    HEADERS.contains(&&*extension(path))
}

/// The folder that a file is in, which is `.` for a bare name.
pub fn holding(file: &Path) -> PathBuf {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")).into()
}

/// A folder's entries, sorted by name. A folder that does not exist has no entries.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.or_unreadable(folder)?;
    paths.retain(|path| !is_leftover(&file_name(path)));
    paths.sort();
    Ok(paths)
}

/// The entries that may be programs: not notes, headers or what a compiler left.
pub fn programs(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_program = |path: &Path| {
        let extension = extension(path);
        !is_compiler_output(&extension) && !DOCUMENTS_AND_DATA.contains(&&*extension)
    };
    Ok(entries(folder)?.into_iter().filter(|path| is_program(path)).collect())
}

/// Every file beneath a folder, with its name relative to that folder.
pub fn files(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    if folder.is_dir() {
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| !is_leftover(&entry.file_name().to_string_lossy())) {
            let path = entry.map_err(|cause| Error::of_walk(cause, folder))?.into_path();
            if path.is_file() {
                files.push((path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned(), path));
            }
        }
    }
    Ok(files)
}

/// The files that are added to each submission, by language: those in `include/<language>/`. If `include/`
/// has no subfolders, its files are for every language.
pub fn includes(folder: &Path) -> Result<BTreeMap<String, Vec<(String, PathBuf)>>> {
    let languages = entries(&folder.join("include"))?;
    if !languages.is_empty() && !languages.iter().any(|path| path.is_dir()) {
        return Ok([("default".into(), files(&folder.join("include"))?)].into());
    }
    languages.iter().filter(|path| path.is_dir()).map(|path| Ok((file_name(path), files(path)?))).collect()
}

/// One of the problem's own programs, such as a checker. A single C or C++ file may include the headers that
/// lie beside it or in the folder `shared`.
pub fn jury_program(path: &Path, shared: &Path) -> Result<SourceSpec> {
    let mut spec = SourceSpec::trusted(path);
    if path.join("run").is_file() || path.join("build").is_file() {
        spec.language = Some("scripts".into());
    } else if path.is_file() && ["c", "cc", "cpp", "cxx", "c++"].contains(&&*extension(path)) {
        let near = [entries(path.parent().unwrap_or(shared))?, entries(shared)?].concat();
        let headers = near.into_iter().filter(|path| is_header(path) && path.is_file());
        spec.extra_files = headers.map(|path| (file_name(&path), path)).collect();
    } else if let Some(language) =
        [("ctd", "checktestdata"), ("viva", "viva")].iter().find(|(known, _)| *known == extension(path))
    {
        spec.language = Some(language.1.into());
    }
    Ok(spec)
}

/// The statement files, such as `statement.ko.md`, by language code. A file with no code counts as English.
pub fn statements(folder: &Path, base: &str) -> Result<BTreeMap<String, PathBuf>> {
    in_each_language(folder, base, &["md", "tex", "txt"])
}

/// As `statements`, for files with one of these extensions.
pub fn in_each_language(folder: &Path, base: &str, extensions: &[&str]) -> Result<BTreeMap<String, PathBuf>> {
    let language = |path: &PathBuf| match stem(path).strip_prefix(base)? {
        _ if !extensions.contains(&&*extension(path)) => None,
        "" => Some("en".to_owned()),
        rest => rest.strip_prefix('.').map(Into::into),
    };
    Ok(entries(folder)?.into_iter().filter_map(|path| Some((language(&path)?, path))).collect())
}
