//! What a program can include or import beside its own files.

use crate::files::Digest;
use crate::program::language::Language;
use crate::sandbox::host;
use std::collections::{BTreeMap, VecDeque};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Only about this many entries near the top of a library folder are checked for changes.
/// Installing anything changes the top.
const MAX_STAMPS: usize = 3000;

#[derive(Debug, Default)]
pub struct Libraries {
    /// The library folders to show in the sandbox.
    pub folders: Vec<PathBuf>,
    pub variables: BTreeMap<String, String>,
}

impl Language {
    /// The folders that the user's environment variables, such as `PYTHONPATH`, name. Each
    /// comes with its variable.
    pub fn search_path(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        self.search_paths.iter().flat_map(|variable| {
            let value = std::env::var_os(variable).unwrap_or_default();
            let real = std::env::split_paths(&value).filter_map(|folder| folder.canonicalize().ok());
            Vec::from_iter(real.map(|folder| (variable.as_str(), folder)))
        })
    }
}

impl Libraries {
    /// `lister` is the language's `list_libraries` command. `may_show` says whether a run
    /// may see a folder of the user's.
    pub fn find(language: &Language, lister: &[String], may_show: &dyn Fn(&Path) -> bool) -> Libraries {
        let mut libraries = Libraries::default();
        for (variable, folder) in language.search_path().filter(|(_, folder)| may_show(folder)) {
            let value = libraries.variables.entry(variable.into()).or_default();
            *value += &format!("{}{}", if value.is_empty() { "" } else { ":" }, folder.display());
            libraries.folders.push(folder);
        }
        let listed = lister.split_first().and_then(|(tool, args)| host::ask(Path::new(tool), args).ok());
        for line in listed.unwrap_or_default().lines() {
            if line.starts_with('/') {
                libraries.folders.extend(Path::new(line).canonicalize());
            } else if let Some((name, value)) = line.split_once('=') {
                libraries.variables.insert(name.into(), value.into());
            }
        }
        libraries
    }

    /// A digest that changes when a library is installed, removed or edited.
    pub fn stamp<'a>(&self, rows: impl Iterator<Item = &'a Language>) -> Digest {
        let of_rows = rows.flat_map(|row| &row.libraries).map(PathBuf::from);
        let folders = self.folders.iter().cloned().chain(of_rows);
        Digest::of(&(&self.variables, Vec::from_iter(folders.map(|folder| stamp_of(&folder)))))
    }
}

/// A digest of the names, sizes and change times beneath a folder. The walk is breadth first, so that
/// `MAX_STAMPS` leaves out only the deepest files.
fn stamp_of(root: &Path) -> Digest {
    let (mut stamps, mut pending) = (Vec::new(), VecDeque::from([root.to_owned()]));
    while let Some(folder) = pending.pop_front().filter(|_| stamps.len() < MAX_STAMPS) {
        let mut entries =
            Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
        // Python writes to `__pycache__` when it imports, though the library has not changed.
        entries.retain(|path| !path.ends_with("__pycache__"));
        entries.sort();
        for path in entries {
            let Ok(metadata) = path.metadata() else { continue };
            pending.extend(metadata.is_dir().then(|| path.clone()));
            stamps.push((
                path,
                metadata.is_file().then(|| (metadata.len(), metadata.ctime(), metadata.ctime_nsec())),
            ));
        }
    }
    Digest::of(&stamps)
}
