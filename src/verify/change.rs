//! Which problems a change in a git repository touches.

use crate::engine::Job;
use crate::error::{Error, Result};
use crate::problem::{folder, has_manifest};
use crate::sandbox::host::ask_git;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

const MAX_LINKS: usize = 40;

pub struct Change {
    repository: PathBuf,
    /// The files that were edited, added or removed, as absolute paths.
    paths: Vec<PathBuf>,
}

impl Change {
    /// All that differs from `revision` in the current folder's repository, committed or not. What `revision`
    /// has gained since the current branch left it is not part of the change.
    pub fn since(revision: &str) -> Result<Change> {
        let git = |args: &[&str]| {
            ask_git(args).map_err(|said| {
                Error::input(format!("cannot tell what has changed since `{revision}`: {said}")).help(
                    "run it in a git repository that has this revision; a shallow clone may need `git fetch`",
                )
            })
        };
        let path_in = |printed: &[u8]| PathBuf::from(OsStr::from_bytes(printed));
        let repository = path_in(git(&["rev-parse", "--show-toplevel"])?.trim_ascii_end());
        let named = git(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])?;
        let id_in = |printed: &[u8]| String::from_utf8_lossy(printed.trim_ascii_end()).into_owned();
        // A shallow clone may lack the commit at which the two branches part.
        let base = id_in(&git(&["merge-base", &id_in(&named), "HEAD"]).unwrap_or(named));
        let edited = git(&["diff", "-z", "--name-only", "--no-renames", "--no-relative", &base, "--"])?;
        let added = git(&["ls-files", "-z", "--others", "--exclude-standard", "--full-name", ":/"])?;
        let names = [&edited, &added].into_iter().flat_map(|list| list.split(|byte| *byte == 0));
        let paths =
            names.filter(|name| !name.is_empty()).map(|name| repository.join(path_in(name))).collect();
        Ok(Change { repository, paths })
    }

    /// A problem counts as touched wherever git or the problem cannot show that it is not.
    pub fn touches(&self, job: &Job, name: &str) -> bool {
        let Ok(problem) = job.library().find(name) else { return true };
        let places =
            BTreeSet::from_iter(problem.dependencies().iter().flat_map(|path| with_link_targets(path)));
        let overlaps = |changed: &PathBuf| {
            changed.ancestors().any(|above| places.contains(above))
                || places.range::<PathBuf, _>(changed..).next().is_some_and(|next| next.starts_with(changed))
        };
        let is_in_repository =
            Path::new(name).canonicalize().is_ok_and(|real| real.starts_with(&self.repository));
        !is_in_repository || self.paths.iter().any(|changed| overlaps(changed) || is_shared_header(changed))
    }
}

/// Only the compiler knows which programs include a header that lies in no problem.
fn is_shared_header(path: &Path) -> bool {
    folder::is_header(path) && !path.ancestors().skip(1).any(has_manifest)
}

/// Each link that the path leads through, and then the place where it ends, as git would name them.
fn with_link_targets(path: &Path) -> Vec<PathBuf> {
    let (mut places, mut real) = (Vec::new(), PathBuf::new());
    let mut rest = std::path::absolute(path).unwrap_or_default();
    loop {
        let mut parts = rest.components();
        match parts.next() {
            None => break,
            Some(Component::ParentDir) => _ = real.pop(),
            Some(part) => real.push(part),
        }
        rest = match real.read_link() {
            Ok(target) if places.len() < MAX_LINKS => {
                places.push(real.clone());
                real.pop();
                target.join(parts.as_path())
            }
            _ => parts.as_path().into(),
        };
    }
    places.push(real);
    places
}
