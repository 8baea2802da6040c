//! Which of the host's files a run may read.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// Where the full tier shows a run its own program, and what lets its runtime start sooner.
pub const PROGRAM_MOUNT: &str = "/program";
pub const SHORTCUT_MOUNT: &str = "/shortcut";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// Read-only, at their own paths. None lies inside another.
    pub visible: Vec<PathBuf>,
    /// Parts of `visible` that must stay out of reach.
    pub masked: Vec<PathBuf>,
    pub program: Option<PathBuf>,
    pub shortcut: Option<PathBuf>,
    /// Of `program` and `shortcut`. They tell each from a removed folder of the same name that is still mounted.
    pub inodes: [Option<u64>; 2],
    pub scratch_size: u64,
}
