//! Which of the host's files a run may read.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// Where the full tier mounts a run's `Command::program` and `Command::shortcut` folders.
pub const PROGRAM_MOUNT: &str = "/program";
pub const SHORTCUT_MOUNT: &str = "/shortcut";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// Host paths that a run may read, each at the same path as on the host. No path lies inside another.
    pub visible: Vec<PathBuf>,
    /// Parts of `visible` that must stay out of reach.
    pub masked: Vec<PathBuf>,
    pub program: Option<PathBuf>,
    pub shortcut: Option<PathBuf>,
    /// The inodes of `program` and `shortcut`. If a folder is removed and made again under the same name, its
    /// new inode shows that the old mount is stale.
    pub inodes: [Option<u64>; 2],
    pub scratch_size: u64,
}
