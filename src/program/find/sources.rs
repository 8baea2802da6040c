//! Sorts a hand-in's files into those that may be code, and those that cannot be.

use super::flag::FileFlag;
use super::graph::{FilesByName, is_binary};
use super::{FileStatus, Selection};
use crate::files::listing::{ListedFile, UNREAD};
use crate::program::language::Catalog;
use crate::program::source::files::MAX_TEXT_BYTES;
use crate::program::source::names::file_of;
use crate::text::messages::message;
use crate::text::units::show_size;
use std::path::Path;

const OTHER_ARCHIVES: [&str; 8] = ["rar", "7z", "tar", "gz", "tgz", "xz", "egg", "alz"];

/// The extensions of text that is surely no program: notes, data, and the files of editors and build tools.
const NOT_CODE: &str = "txt text md markdown rst tex csv tsv json xml yaml yml toml ini cfg conf properties lock log \
dat data in out ans svg pdf html htm url sln vcxproj filters user csproj cbp layout depend dev project gradle cmake mk \
mod sum mf bak";
/// The extensions of files that hold code in a form that only their own tools run.
const WRAPPERS: &str = "ipynb rtf mlx sb3 jar";

fn may_be_code(name: &str, path: &Path, catalog: &Catalog) -> bool {
    let Some((_, extension)) = file_of(name).rsplit_once('.') else { return false };
    let is_among = |list: &str| list.split_whitespace().any(|known| known.eq_ignore_ascii_case(extension));
    let is_empty = path.metadata().is_ok_and(|metadata| metadata.len() == 0);
    catalog.by_file_name(name).is_none()
        && !is_empty
        && (is_among(WRAPPERS) || !is_among(NOT_CODE) && !is_binary(path))
}

/// The files that could be a program which cannot be run here. A header or a jar counts
/// only if the hand-in has no source.
pub fn that_may_be_code<'f>(files: &'f FilesByName, catalog: &Catalog) -> Vec<&'f String> {
    let has_source = files.keys().any(|name| catalog.by_file_name(name).is_some());
    let goes_with_sources = |name: &str| {
        name.ends_with(".jar") || catalog.languages.iter().any(|language| language.is_companion(name))
    };
    let found = files
        .iter()
        .filter(|(name, path)| may_be_code(name, path, catalog) && !(has_source && goes_with_sources(name)));
    found.map(|(name, _)| name).collect()
}

/// The files that can be read. Every file gets a status in `selection`, which stands unless
/// a program later takes the file.
pub fn readable(items: &[ListedFile], catalog: &Catalog, selection: &mut Selection) -> FilesByName {
    let mut files = FilesByName::new();
    for item in items {
        let is_source = catalog.by_file_name(&item.name).is_some();
        let extension = item.name.rsplit('.').next().unwrap_or_default().to_lowercase();
        let opened = item.place.clone().and_then(|path| {
            std::fs::File::open(&path).map(|_| path).map_err(|cause| cause.to_string().into())
        });
        let (status, may_hide_program) = match opened {
            Err(cause) => (
                FileStatus::Unreadable(cause),
                is_source || extension == "zip" || item.name.ends_with(UNREAD),
            ),
            Ok(_) if is_source && item.size > MAX_TEXT_BYTES => (
                FileStatus::Unreadable(message!("unread-large-source", limit = show_size(MAX_TEXT_BYTES))),
                true,
            ),
            Ok(path) => {
                files.insert(item.name.clone(), path);
                match () {
                    () if OTHER_ARCHIVES.contains(&&*extension) => {
                        (FileStatus::OtherArchive(extension), true)
                    }
                    () if item.size == 0 => (FileStatus::Empty, false),
                    () if is_source => (FileStatus::Unused, false),
                    () if may_be_code(&item.name, &files[&item.name], catalog) => {
                        (FileStatus::CannotRun, false)
                    }
                    () => (FileStatus::NotProgram, false),
                }
            }
        };
        let is_empty_source = is_source && status == FileStatus::Empty && !item.name.ends_with("__init__.py");
        if may_hide_program || is_empty_source {
            selection.flags.push(FileFlag::Unusable { file: item.name.clone(), status: status.clone() });
        }
        selection.is_unclear |= may_hide_program;
        selection.statuses.insert(item.name.clone(), status);
    }
    files
}
