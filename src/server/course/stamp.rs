//! Tells whether any of a course's files has changed, without reading them.

use crate::files::Digest;
use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

/// Files and folders, less what lies in the server's own folders.
#[derive(Clone, Default, PartialEq)]
pub struct Watched {
    pub paths: BTreeSet<PathBuf>,
    pub ignored: Vec<PathBuf>,
}

impl Watched {
    /// A digest that changes with any write to a file, and with any file that comes or goes.
    pub fn stamp(&self) -> Digest {
        let mut roots = Vec::from_iter(self.paths.iter().filter_map(|path| path.canonicalize().ok()));
        roots.sort();
        roots.dedup_by(|later, earlier| later.starts_with(earlier));
        let is_watched =
            |entry: &walkdir::DirEntry| !self.ignored.iter().any(|folder| entry.path().starts_with(folder));
        let walk = |root| {
            walkdir::WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_watched).flatten()
        };
        let stamp = |entry: walkdir::DirEntry| {
            let file = entry.path().metadata().ok().filter(|metadata| metadata.is_file())?;
            Some((entry.into_path(), file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
        };
        Digest::of(&Vec::from_iter(roots.iter().flat_map(walk).filter_map(stamp)))
    }
}
