//! Which problems a change in a git repository touches.

use super::Finding;
use crate::engine::Job;
use crate::error::{Error, Result};
use crate::problem::{Problem, folder, has_manifest};
use crate::sandbox::host::ask_git;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

const MAX_LINKS: usize = 40;

/// Which change to look at.
#[derive(Clone, Copy)]
pub enum ChangeScope<'a> {
    /// All that differs from a revision, committed or not. What the revision has gained since the current
    /// branch left it is not part of the change.
    Since(&'a str),
    /// What the next commit will hold.
    Staged,
}

#[derive(Default)]
pub struct Change {
    repository: PathBuf,
    /// The files that were edited, added or removed. All paths are absolute.
    paths: Vec<PathBuf>,
    /// The files that are on disk, and that a staged change lacks.
    left_out: Vec<PathBuf>,
    /// The files that a staged change has in another form than the one on disk.
    unstaged: Vec<PathBuf>,
}

impl Change {
    /// The change in the current folder's repository, or `None` if the scope is `Staged` and nothing is staged.
    pub fn of(scope: ChangeScope) -> Result<Option<Change>> {
        let git = |args: &[&str]| {
            ask_git(args).map_err(|said| {
                Error::input(format!("cannot tell what has changed: {said}"))
                    .help("run it in a git repository")
            })
        };
        let path_in = |printed: &[u8]| PathBuf::from(OsStr::from_bytes(printed));
        let repository = path_in(git(&["rev-parse", "--show-toplevel"])?.trim_ascii_end());
        let files = |args: &[&str]| {
            let list = git(args)?;
            let names = list.split(|byte| *byte == 0).filter(|name| !name.is_empty());
            Result::Ok(Vec::from_iter(names.map(|name| repository.join(path_in(name)))))
        };
        let differing = |base: &[&str]| {
            files(&[&["diff", "-z", "--name-only", "--no-renames", "--no-relative"], base, &["--"]].concat())
        };
        let untracked = files(&["ls-files", "-z", "--others", "--exclude-standard", "--full-name", ":/"])?;
        let mut change = Change { repository: repository.clone(), ..Change::default() };
        match scope {
            ChangeScope::Since(revision) => {
                change.paths = [differing(&[&fork_point(revision)?])?, untracked].concat();
            }
            ChangeScope::Staged => {
                change.paths = differing(&["--cached"])?;
                if change.paths.is_empty() {
                    return Ok(None);
                }
                change.left_out = untracked;
                change.unstaged = differing(&[])?;
            }
        }
        Ok(Some(change))
    }

    /// An error for each of the problem's files that the commit would lack, or would hold in another form than
    /// the one that is checked.
    pub fn files_not_staged(&self, problem: &Problem) -> Vec<Finding> {
        let named =
            BTreeSet::from_iter(problem.named_paths().into_iter().flat_map(|path| with_link_targets(path)));
        let mut whole = named.clone();
        whole.extend(with_link_targets(&problem.metadata.folder));
        let findings = |files: &[PathBuf], places: &BTreeSet<PathBuf>, fault: &str| {
            let own = files.iter().filter(|file| file.ancestors().any(|above| places.contains(above)));
            let names = own.map(|file| file.strip_prefix(&self.repository).unwrap_or(file).display());
            Vec::from_iter(names.map(|name| Finding::new(format!("{name} {fault}"))))
        };
        [
            findings(&self.left_out, &named, "is part of the problem, and not of the commit; `git add` it"),
            findings(
                &self.unstaged,
                &whole,
                "is not staged as it is on disk; `git add` it, or run `git stash --keep-index`",
            ),
        ]
        .concat()
    }

    /// A problem counts as touched wherever git or the problem cannot show that it is not. A draft, of which
    /// git has no file, is no part of a staged change.
    pub fn touches(&self, job: &Job, name: &str) -> bool {
        let is_draft = || {
            Path::new(name).exists()
                && !self.left_out.is_empty()
                && ask_git(&["ls-files", "--", name]).is_ok_and(|list| list.is_empty())
        };
        let Ok(problem) = job.library().find(name) else { return !is_draft() };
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

/// The commit at which the current branch has left `revision`.
fn fork_point(revision: &str) -> Result<String> {
    let id_from =
        |args: &[&str]| Some(String::from_utf8_lossy(ask_git(args).ok()?.trim_ascii_end()).into_owned());
    let named = id_from(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]);
    let named = named.ok_or_else(|| {
        Error::input(format!("cannot tell what has changed: this repository has no revision `{revision}`"))
            .help(
                "name one commit, branch or tag after --changed; a shallow clone may need `git fetch` first",
            )
    })?;
    // A shallow clone may lack the commit at which the two branches part.
    Ok(id_from(&["merge-base", &named, "HEAD"]).unwrap_or(named))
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
