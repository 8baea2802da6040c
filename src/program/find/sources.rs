//! Sorts a hand-in's files into those that may be code, and those that cannot be.

use super::graph::FilesByName;
use super::{FileStatus, Selection};
use crate::files::listing::{ListedFile, UNREAD};
use crate::program::language::Catalog;
use crate::program::source::files::MAX_TEXT_BYTES;
use crate::text::units::show_size;

const OTHER_ARCHIVES: [&str; 8] = ["rar", "7z", "tar", "gz", "tgz", "xz", "egg", "alz"];

/// The files that can be read. Every file gets a status in `selection`, for the case that no program takes it.
pub fn readable(items: &[ListedFile], catalog: &Catalog, selection: &mut Selection) -> FilesByName {
    let mut files = FilesByName::new();
    for item in items {
        let is_source = catalog.by_file_name(&item.name).is_some();
        let extension = item.name.rsplit('.').next().unwrap_or_default().to_lowercase();
        let opened = item
            .place
            .clone()
            .and_then(|path| std::fs::File::open(&path).map(|_| path).map_err(|it| it.to_string()));
        let (status, may_hide_program) = match opened {
            Err(cause) => (
                FileStatus::Unreadable(cause),
                is_source || extension == "zip" || item.name.ends_with(UNREAD),
            ),
            Ok(_) if is_source && item.size > MAX_TEXT_BYTES => (
                FileStatus::Unreadable(format!(
                    "it is over the limit of {} for a source",
                    show_size(MAX_TEXT_BYTES)
                )),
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
                    () => (FileStatus::NotProgram, false),
                }
            }
        };
        let is_empty_source = is_source && status == FileStatus::Empty && !item.name.ends_with("__init__.py");
        selection
            .flags
            .extend((may_hide_program || is_empty_source).then(|| format!("{} {status}", item.name)));
        selection.is_unclear |= may_hide_program;
        selection.statuses.insert(item.name.clone(), status);
    }
    files
}
