//! Works out each run's `View`, so that it shows no secret.

use crate::files::{Digest, HiddenPaths};
use crate::sandbox::command::Command;
use crate::sandbox::view::{OwnFolder, Stamp, View};
use crate::sync::Memo;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The system's programs and libraries, which every run may read. Not all of `/usr` is listed, since
/// containers keep their work in `/usr/src`.
const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib32 \
    /usr/lib64 /usr/libexec /usr/include /usr/share /usr/local/lib /usr/local/lib64 \
    /usr/local/include /etc/alternatives /etc/ld.so.cache /nix/store /gnu/store";

/// The only subfolders shown of an installation prefix, such as `/usr/local`, that holds other things too.
const TOOL_FOLDERS: [&str; 5] = ["bin", "lib", "lib64", "libexec", "include"];

/// Paths that no run may read, even where they lie inside a toolchain or a system folder.
pub struct Secrets {
    home: Option<PathBuf>,
    paths: Arc<HiddenPaths>,
    /// The host's part of each view, by the command's installations and libraries and the number of secrets.
    views: Memo<Digest, View>,
}

impl Secrets {
    pub fn new(paths: Arc<HiddenPaths>) -> Self {
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        // The executable embeds the answers of the built-in problems.
        for path in home.iter().chain(&std::env::current_exe().ok()) {
            paths.add(path);
        }
        Self { home, paths, views: Memo::default() }
    }

    pub fn view_for(&self, command: &Command) -> View {
        let secrets = self.paths.all();
        // Secrets are only ever added, so their number tells one set from another.
        let key = Digest::of(&(&command.toolchain, &command.libraries, secrets.len()));
        let of_host = self.views.get(key, || {
            let visible = self.visible(command, &secrets);
            let is_inside =
                |secret: &&PathBuf| visible.iter().any(|shown| secret.starts_with(shown) && *secret != shown);
            let masked = outermost(secrets.iter().filter(is_inside).cloned());
            View { stamps: stamps_of(&visible).collect(), visible, masked, ..View::default() }
        });
        View {
            // A secret that is removed and made again loses its mask, so each run looks at the secrets anew.
            stamps: of_host.stamps.iter().copied().chain(stamps_of(&of_host.masked)).collect(),
            program: command.program.as_deref().and_then(OwnFolder::at),
            shortcut: command.shortcut.as_deref().and_then(OwnFolder::at),
            scratch_size: command.scratch_size(),
            ..of_host
        }
    }

    fn visible(&self, command: &Command, secrets: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let mut visible: BTreeSet<PathBuf> = SYSTEM.split_whitespace().map(Into::into).collect();
        for prefix in &command.toolchain {
            if self.is_shared(prefix) || secrets.contains(prefix) {
                visible.extend(TOOL_FOLDERS.map(|folder| prefix.join(folder)));
            } else {
                visible.insert(prefix.clone());
            }
        }
        visible.extend(command.libraries.iter().filter(|folder| self.is_apart(folder, secrets)).cloned());
        outermost(visible)
    }

    pub fn may_show(&self, folder: &Path) -> bool {
        self.is_apart(folder, &self.paths.all())
    }

    /// Whether a folder is clear of all secrets, and so may be shown. Masking a secret inside it would not
    /// do: a folder that holds one probably holds others that we do not know of.
    fn is_apart(&self, folder: &Path, secrets: &BTreeSet<PathBuf>) -> bool {
        let overlaps = |secret: &PathBuf| {
            secret.starts_with(folder) || folder.starts_with(secret) && Some(secret) != self.home.as_ref()
        };
        !self.is_shared(folder) && !secrets.iter().any(overlaps)
    }

    fn is_shared(&self, prefix: &Path) -> bool {
        let in_home = |home: &PathBuf| home.starts_with(prefix) || prefix == home.join(".local");
        ["/", "/usr", "/usr/local", "/opt", "/tmp"].map(Path::new).contains(&prefix)
            || self.home.as_ref().is_some_and(in_home)
    }
}

fn stamps_of(paths: &[PathBuf]) -> impl Iterator<Item = Option<Stamp>> {
    paths.iter().map(|path| Stamp::of(path))
}

/// Drops each of the sorted paths that lies inside another.
fn outermost(sorted: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = sorted.into_iter().collect();
    paths.dedup_by(|later, earlier| later.starts_with(earlier));
    paths
}
