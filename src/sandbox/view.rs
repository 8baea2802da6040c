//! Which of the host's files a run may read.

use serde::{Deserialize, Serialize};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Where the full tier mounts a run's `Command::program` and `Command::shortcut` folders.
pub const PROGRAM_MOUNT: &str = "/program";
pub const SHORTCUT_MOUNT: &str = "/shortcut";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// Host paths that a run may read, each at the same path as on the host. No path lies inside another.
    pub visible: Vec<PathBuf>,
    /// Parts of `visible` that must stay out of reach.
    pub masked: Vec<PathBuf>,
    pub program: Option<OwnFolder>,
    pub shortcut: Option<OwnFolder>,
    pub scratch_size: u64,
}

/// A folder of the cache that one command needs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnFolder {
    pub path: PathBuf,
    /// If the folder is removed and made again under the same name, its new inode shows that the old mount is
    /// stale.
    inode: u64,
}

impl OwnFolder {
    /// Gives `None` if the folder is gone.
    pub fn at(path: &Path) -> Option<OwnFolder> {
        let inode = path.metadata().ok().filter(|metadata| metadata.is_dir())?.ino();
        Some(OwnFolder { path: path.into(), inode })
    }
}
