//! What to run, what it may see and how much it may use.

use crate::files::Content;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::Duration;

/// Processes and threads that one run may have at once.
pub const MAX_TASKS: u64 = 256;
/// The kernel's cap on tasks. It leaves room for the reaper, and for one task over `MAX_TASKS`, so that we
/// can see that a run passed the limit.
pub const TASK_CAP: u64 = MAX_TASKS + 2;
/// Files and folders that one run may have in its scratch space.
pub const MAX_SCRATCH_FILES: u64 = 20_000;

/// What a run is for. Runs of different roles never share a sandbox instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Submission,
    Compiler,
    /// A problem's own program: checker, interactor, validator or generator.
    Jury,
    /// A course's own grader. In the full tier it has terminals and a loopback interface of its own, and the
    /// folder `autograder` in its working folder is also at `AUTOGRADER`.
    Grader,
}

/// The folder that Gradescope's autograders are written for.
pub const AUTOGRADER: &str = "/autograder";

#[derive(Debug, Clone, Copy, Hash)]
pub struct ResourceLimits {
    /// User and system time of all threads and children.
    pub cpu: Duration,
    /// Elapsed time, less any spent waiting for a core.
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
    /// Bytes that the run may write to files.
    pub scratch: u64,
}

/// What to run in the sandbox, with its files and limits.
#[derive(Debug, Clone)]
pub struct Command {
    pub role: Role,
    pub argv: Vec<String>,
    /// The run's environment variables. The sandbox adds only `HOME`, `TMPDIR` and `LANG`.
    pub env: Vec<(String, String)>,
    /// Installations to show read-only, beside the system's libraries.
    pub toolchain: Vec<PathBuf>,
    /// The user's own libraries. Each is shown read-only, unless that could show a secret.
    pub libraries: Vec<PathBuf>,
    /// The built program's folder, shown read-only at `Sandbox::program_path`.
    pub program: Option<PathBuf>,
    /// A folder that speeds up a compiler or a runtime, such as one with a precompiled header. It is shown
    /// read-only at `Sandbox::shortcut_path`.
    pub shortcut: Option<PathBuf>,
    /// Copied into the working folder. A name ending in `/` makes an empty folder.
    pub files: Vec<(String, Content)>,
    /// Symbolic links to make in the working folder, by name and target.
    pub links: Vec<(String, String)>,
    pub stdin: Content,
    pub limits: ResourceLimits,
    /// By default the stack may grow as large as the memory limit.
    pub stack: Option<u64>,
    /// How many bytes to keep from the start of stderr. The end of stderr is always kept too.
    pub stderr_bytes: usize,
}

impl Command {
    pub fn new(role: Role, argv: Vec<String>, limits: ResourceLimits) -> Self {
        Self {
            role,
            argv,
            env: Vec::new(),
            toolchain: Vec::new(),
            libraries: Vec::new(),
            program: None,
            shortcut: None,

            files: Vec::new(),
            links: Vec::new(),
            stdin: Content::empty(),
            limits,
            stack: None,
            stderr_bytes: 32 << 10,
        }
    }

    /// The size of the scratch space: each staged file rounded up to pages, and room to write.
    pub(super) fn scratch_size(&self) -> u64 {
        let staged = self.files.iter().map(|(_, content)| content.size().next_multiple_of(1 << 16));
        self.limits.scratch + staged.sum::<u64>()
    }

    /// The most memory that the run can take from the machine.
    pub(super) fn footprint(&self) -> u64 {
        self.limits.memory + self.scratch_size() + self.stdin.size()
    }
}
