//! Every key of the cache. A key holds all that its value depends on, so a stale value is never found.

use crate::files::Digest;
use std::path::Path;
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
    /// When a background process was last asked to make that `Shortcut` folder.
    HeaderWasOrdered { toolchain: Digest, text: &'a str },
    /// A digest of the sizes and times of a large folder's files, from when its contents were last checked.
    FolderStamps { folder: Digest },
    /// The folder of a zipped or built-in problem.
    Package { content: Digest },
    /// A built program. The sandbox tier is in the key, since an unconfined compiler could
    /// have read the answers.
    Program { toolchain: Digest, flags: &'a str, files: Digest, sandbox: &'a str },
    /// The compiler's error message for the `Program` with this key.
    Rejection { program: Digest },
    /// The input that a generator and its arguments, or a declaration and a seed, make.
    GeneratedInput { recipe: Digest },
    /// The answer, if any, that a generator wrote beside its `GeneratedInput`.
    GeneratedAnswer { recipe: Digest },
    /// Whether a second run of the recipe made the same input.
    IsReproducible { recipe: Digest, input: Digest },
    /// The reference solution's answer to a test. `driver` identifies the built program, if the problem adds
    /// its own files or flags to the build.
    Answer { reference: Digest, driver: Option<Digest>, test: Digest, checking: Digest },
    /// The SHA-256 of a file.
    Sha256 { file: Digest },
    /// What the validators have said of each test.
    ValidInputs { problem: &'a str, validators: Digest },
    /// What the checker made of one output.
    CheckResult { checking: Digest, test: Digest, output: Digest },
    /// A program's runs, by test. Each run records its own time limit. The source file's name is in the key
    /// because it appears in the stored messages.
    TestRuns {
        problem: &'a str,
        program: Digest,
        file_name: Option<&'a str>,
        checking: Digest,
        memory_limit: u64,
    },
    /// The input declaration that was guessed from a problem's inputs. With `validators`, the value is a
    /// guess after the validators have corrected it.
    Guess { inputs: Digest, validators: Option<Digest> },
    /// What a framework reported of one test file. `run` covers the teacher's files, the settings
    /// and the limits.
    TestFileRun { program: Digest, run: Digest },
    /// That the machine has what a grader or a test's command needs. `wanted` covers those needs and the tools.
    ToolsAreThere { wanted: Digest },
    /// The files that a grader's own set-up leaves.
    GraderSetup { grader: Digest },
    /// What a grader reported of one hand-in.
    GraderRun { program: Digest, grader: Digest, max_timeouts: Option<usize> },
    /// An object file of a teacher's tests or of their framework. `text` is the preprocessed source.
    TestObject { toolchain: Digest, text: Digest },
    /// What a program prints before each read of one test.
    TypedOutput { program: Digest, test: Digest },
    /// What was learned of a class's files when the results in this folder were last made.
    Learned { results: &'a Path },
    /// The line at which a student's program crashes.
    Crash { source: Digest, problem: Digest },
    /// What one check found in a program.
    CheckFinding { source: Digest, problem: Digest, rule: Digest },
    /// The failing input, if any, that a hunt found for a student's program.
    Counterexample { source: Digest, problem: Digest, budget: Duration },
    /// The result for one solution of a repository. `digest` covers its source, its problem and the settings.
    Solution { digest: Digest },
    /// A cluster worker's judgement. The worker's toolchain is recorded in the value, not in the key.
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
    /// The digest includes the build of `grade`, since another build may do the same work differently.
    pub fn digest(&self) -> Digest {
        Digest::of(&(BUILD, self))
    }

    pub(super) fn section(&self) -> Section {
        match self {
            Key::WorkingFlags { .. }
            | Key::ToolchainVersion { .. }
            | Key::Shortcut { .. }
            | Key::HeaderWasOrdered { .. }
            | Key::FolderStamps { .. } => Section::Toolchains,
            Key::Package { .. } => Section::Packages,
            Key::Program { .. }
            | Key::Rejection { .. }
            | Key::GraderSetup { .. }
            | Key::TestObject { .. } => Section::Programs,
            Key::GeneratedInput { .. } | Key::GeneratedAnswer { .. } | Key::Answer { .. } => Section::Tests,
            Key::IsReproducible { .. }
            | Key::Sha256 { .. }
            | Key::ValidInputs { .. }
            | Key::CheckResult { .. }
            | Key::TestRuns { .. }
            | Key::Guess { .. }
            | Key::TestFileRun { .. }
            | Key::ToolsAreThere { .. }
            | Key::GraderRun { .. }
            | Key::TypedOutput { .. }
            | Key::Learned { .. }
            | Key::Crash { .. }
            | Key::CheckFinding { .. }
            | Key::Counterexample { .. }
            | Key::Solution { .. }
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
