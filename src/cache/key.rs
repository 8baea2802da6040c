//! Every key of the cache. A key holds all that its value depends on, so a stale value is never found.

use crate::files::Digest;
use std::time::Duration;

/// The version and a hash of the sources, such as `0.2.0+5f0c1e9ab372`.
pub const BUILD: &str = env!("GRADE_BUILD");

/// The digests that keys are made of:
/// - `toolchain`: the language's definition, its tools and the libraries that it can import
/// - `source`, `reference`: a program's files and its toolchain
/// - `test`: a test's kind, settings and files
/// - `checking`: a problem's checkers and interactor, and its limits other than time and memory
#[derive(Debug, Clone, Copy, Hash)]
pub enum Key<'a> {
    /// The first of a language's choices of flags that works.
    WorkingFlags { toolchain: Digest },
    /// The version of a toolchain that has been seen to work.
    ToolchainVersion { toolchain: Digest, sandbox: &'a str },
    /// The folder of a precompiled header or the like, made from `text`.
    Shortcut { toolchain: Digest, text: &'a str },
    /// Whether a compile has done without that folder before.
    ShortcutWasMissed { toolchain: Digest, text: &'a str },
    /// The files' times when a large folder was last checked.
    FolderStamps { folder: Digest },
    /// The folder of a zipped or built-in problem.
    Package { content: Digest },
    /// A built program. An unconfined compiler could have read the answers, so the sandbox counts.
    Program { toolchain: Digest, flags: &'a str, files: Digest, sandbox: &'a str },
    /// The input that a generator and its arguments, or a declaration and a seed, make.
    GeneratedInput { recipe: Digest },
    /// The answer that the generator wrote beside that input, if any.
    GeneratedAnswer { recipe: Digest },
    /// Whether a second run made that same input.
    IsReproducible { recipe: Digest, input: Digest },
    /// The reference's answer. `driver` is its build, where the problem adds files to it.
    Answer { reference: Digest, driver: Option<Digest>, test: Digest, checking: Digest },
    /// The SHA-256 of a file.
    Sha256 { file: Digest },
    /// What the validators have said of each test.
    ValidInputs { problem: &'a str, validators: Digest },
    /// What the checker made of one output.
    CheckResult { checking: Digest, test: Digest, output: Digest },
    /// A program's runs, by test. Each records its time limit. Messages hold the file's name.
    TestRuns {
        problem: &'a str,
        program: Digest,
        file_name: Option<&'a str>,
        checking: Digest,
        memory_limit: u64,
    },
    /// The declaration guessed from inputs or, with `validators`, the correction of a guess.
    Guess { inputs: Digest, validators: Option<Digest> },
    /// What a framework reported of one test file. `run` covers the teacher's files, the settings and the limits.
    TestFileRun { program: Digest, run: Digest },
    /// What a program prints before each read of one test.
    TypedOutput { program: Digest, test: Digest },
    /// The line at which a student's program crashes.
    Crash { source: Digest, problem: Digest },
    /// What one check found in a program.
    CheckFinding { source: Digest, problem: Digest, rule: Digest },
    /// What a hunt for a student found.
    Counterexample { source: Digest, problem: Digest, budget: Duration },
    /// A worker's judgement. It records the worker's toolchain.
    RemoteJudgement { problem: Digest, job: Digest },
}

/// A folder of the cache's records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Toolchains,
    Packages,
    Programs,
    Tests,
    Results,
}

impl Key<'_> {
    /// It includes our build, since another may do the same work differently.
    pub fn digest(&self) -> Digest {
        Digest::of(&(BUILD, self))
    }

    pub(super) fn section(&self) -> Section {
        match self {
            Key::WorkingFlags { .. }
            | Key::ToolchainVersion { .. }
            | Key::Shortcut { .. }
            | Key::ShortcutWasMissed { .. }
            | Key::FolderStamps { .. } => Section::Toolchains,
            Key::Package { .. } => Section::Packages,
            Key::Program { .. } => Section::Programs,
            Key::GeneratedInput { .. } | Key::GeneratedAnswer { .. } | Key::Answer { .. } => Section::Tests,
            Key::IsReproducible { .. }
            | Key::Sha256 { .. }
            | Key::ValidInputs { .. }
            | Key::CheckResult { .. }
            | Key::TestRuns { .. }
            | Key::Guess { .. }
            | Key::TestFileRun { .. }
            | Key::TypedOutput { .. }
            | Key::Crash { .. }
            | Key::CheckFinding { .. }
            | Key::Counterexample { .. }
            | Key::RemoteJudgement { .. } => Section::Results,
        }
    }
}

impl Section {
    pub const ALL: [Section; 5] =
        [Section::Toolchains, Section::Packages, Section::Programs, Section::Tests, Section::Results];

    pub fn folder(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// `--fresh` compiles and runs everything again, but does not prepare toolchains or unpack again.
    pub fn survives_fresh(self) -> bool {
        matches!(self, Section::Toolchains | Section::Packages)
    }
}
