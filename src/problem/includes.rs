//! Gathers the files that a problem's C++ program includes, for formats that spread them over a repository.

use crate::files::Content;
use crate::program::{SourceSpec, folder_of, joined};
use regex_lite::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const MAX_FILES: usize = 500;

/// Where the programs of one problem find what they include.
pub struct IncludeSearch<'a> {
    /// The problem's folder. Its files keep their relative paths, so that `#include
    /// "../params.h"` still works.
    pub folder: &'a Path,
    /// The folder of headers that all of a collection's problems share.
    pub shared: Option<PathBuf>,
    /// Headers that are generated and not read from disk: each one's name in `folder`, and its text.
    pub made: Vec<(String, String)>,
}

impl IncludeSearch<'_> {
    /// `name` is the program's path in the problem's folder.
    pub fn program(&self, name: &str) -> SourceSpec {
        static INCLUDE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"(?m)^\s*#\s*include\s*"([^"]+)""#).expect("it is valid"));
        let mut spec = SourceSpec::trusted(self.folder.join(name));
        let mut pending = vec![(name.to_owned(), spec.path.clone())];
        while let Some((includer, path)) = pending.pop().filter(|_| spec.extra_files.len() < MAX_FILES) {
            let bytes = Content::File(path).read(1 << 20).unwrap_or_default();
            for found in INCLUDE.captures_iter(&String::from_utf8_lossy(&bytes)) {
                let Some(wanted) = joined(folder_of(&includer), &found[1]) else { continue };
                if wanted == name || spec.extra_files.iter().any(|(known, _)| *known == wanted) {
                    continue;
                } else if let Some(made) = self.made.iter().find(|(made, _)| *made == wanted) {
                    spec.extra_texts.push(made.clone());
                    continue;
                }
                // A shared header is laid beside the file that includes it, so no search path is needed.
                let places = [
                    Some(self.folder.join(&wanted)),
                    self.shared.as_ref().map(|shared| shared.join(&found[1])),
                ];
                if let Some(place) = places.into_iter().flatten().find(|place| place.is_file()) {
                    spec.extra_files.push((wanted.clone(), place.clone()));
                    pending.push((wanted, place));
                }
            }
        }
        let has_includes = !spec.extra_files.is_empty() || !spec.extra_texts.is_empty();
        SourceSpec { staged_name: has_includes.then(|| name.into()), ..spec }
    }
}

/// The folder called `name` in the nearest ancestor of `problem` that has such a folder.
pub fn shared_folder(problem: &Path, name: &str) -> Option<PathBuf> {
    problem.canonicalize().ok()?.ancestors().skip(1).map(|above| above.join(name)).find(|path| path.is_dir())
}
