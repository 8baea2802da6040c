//! Which of the host's files a run may read.

use serde::{Deserialize, Serialize};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Where the full tier mounts a run's `Command::program` and `Command::shortcut` folders.
pub const PROGRAM_MOUNT: &str = "/program";
pub const SHORTCUT_MOUNT: &str = "/shortcut";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// Host paths that a run may read, each at the same path as on the host. No path lies inside another.
    pub visible: Vec<PathBuf>,
    /// Parts of `visible` that must stay out of reach.
    pub masked: Vec<PathBuf>,
    /// A stamp for each path of `visible` and of `masked`, or `None` where the path does not exist.
    pub stamps: Vec<Option<Stamp>>,
    pub program: Option<OwnFolder>,
    pub shortcut: Option<OwnFolder>,
    pub scratch_size: u64,
}

/// A mount goes with a file and not with its name. If a file is replaced, its new stamp shows that the mount
/// is stale.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    inode: u64,
    /// A file system may give a removed file's inode to the next new one.
    created: Option<SystemTime>,
}

/// A folder of the cache that one command needs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnFolder {
    pub path: PathBuf,
    stamp: Stamp,
}

impl View {
    #[cfg(target_os = "linux")]
    pub fn has_same_host_paths(&self, other: &View) -> bool {
        self.visible == other.visible && self.masked == other.masked && self.stamps == other.stamps
    }
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Stamp> {
        let metadata = path.symlink_metadata().ok()?;
        // Where no time of creation is kept, any change counts as a replacement.
        let changed =
            || UNIX_EPOCH.checked_add(Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32));
        Some(Stamp { inode: metadata.ino(), created: metadata.created().ok().or_else(changed) })
    }
}

impl OwnFolder {
    /// Gives `None` if the folder is gone.
    pub fn at(path: &Path) -> Option<OwnFolder> {
        Some(OwnFolder { path: path.into(), stamp: Stamp::of(path).filter(|_| path.is_dir())? })
    }
}
