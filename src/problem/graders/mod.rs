//! A course's own grader, read where it lies. One file a system; `judge/graders/` runs them.

mod check50;
mod classroom;
mod gradescope;
mod step;
mod workflow;

pub use check50::Check50;
pub use classroom::Classroom;
pub use gradescope::{Gradescope, RUN_AUTOGRADER, SETUP};
pub use step::{Expected, Method, Step, StepKind};

use super::native::FOLDERS;
use super::{Example, Expectation, Format, Kind, Problem, ProblemLimits, folder};
use crate::error::{Context, Error, Result};
use crate::files::{Content, UserFiles};
use crate::program::{SourceSpec, file_of, shell_line};
use crate::text::units::MB;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The key in `JudgingSpec::includes` of a grader's own files. No language has this id, so they are never
/// laid over a hand-in as a driver would be.
pub const GRADER_FILES: &str = "grader";
/// Gradescope's default.
const USUAL_TIME: Duration = Duration::from_secs(600);
const MEMORY: u64 = 2048 * MB;
const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 512 * MB;
const MAX_SCRIPT_BYTES: u64 = 256 << 10;
/// Commands that cannot work in a sandbox, with the reason.
const REFUSED: [(&str, &str); 3] = [
    ("mvn mvnw gradle gradlew sbt dotnet conda mamba", "downloads what it needs"),
    ("gh ssh", "needs the network"),
    ("docker service systemctl", "starts a service"),
];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Grader {
    pub system: GraderSystem,
    /// The full mark in the grader's own points, if the teacher has stated it.
    pub out_of: Option<f64>,
    /// The commands that it starts by name. The sandbox shows each one that is installed.
    pub tools: BTreeSet<String>,
    /// Those of `tools` that it surely cannot do without.
    pub needed_tools: BTreeSet<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum GraderSystem {
    Classroom(Classroom),
    Gradescope(Gradescope),
    Check50(Check50),
}

impl Grader {
    /// Whether a run may report only some of the tests, as a script does that ends at a failure.
    pub fn may_leave_tests_out(&self) -> bool {
        matches!(self.system, GraderSystem::Gradescope(_))
    }
}

type Files = Vec<(String, PathBuf)>;

/// What a system's reader has found.
struct FoundGrader {
    format: Format,
    system: GraderSystem,
    files: Files,
    /// The shell commands that it runs, each with the name of the file that holds it.
    scripts: Vec<(String, String)>,
    expected_paths: BTreeSet<String>,
    time: Duration,
    notes: Vec<String>,
}

pub fn is_grader(folder: &Path) -> bool {
    gradescope::is_in(folder) || check50::settings_in(folder).is_some() || classroom::is_in(folder)
}

/// The folder that a file stands for, if the file defines a grader.
pub fn folder_defined_by(file: &Path) -> Option<PathBuf> {
    let levels = match &*folder::file_name(file) {
        RUN_AUTOGRADER | ".cs50.yml" | ".cs50.yaml" => 1,
        _ if folder::holding(file).ends_with(".github/classroom")
            || folder::holding(file).ends_with(".github/workflows") =>
        {
            3
        }
        _ => return None,
    };
    let folder = Path::new(".").join(file).ancestors().nth(levels)?.to_owned();
    (file.is_file() && is_grader(&folder)).then_some(folder)
}

pub fn read(folder: &Path, user_files: &UserFiles) -> Result<Problem> {
    let found = match check50::settings_in(folder) {
        _ if gradescope::is_in(folder) => gradescope::read(folder)?,
        Some(settings) => check50::read(folder, &settings, user_files)?,
        None => classroom::read(folder, user_files)?,
    };
    let (mut tools, mut needed_tools) = (BTreeSet::new(), BTreeSet::new());
    for (file, script) in &found.scripts {
        ensure_supported(&folder.join(file), script)?;
        let started = shell_line::tools_of(script);
        if shell_line::is_straight(script) {
            needed_tools.extend(started.iter().cloned());
        }
        tools.extend(started);
        // A tool after `npx` is shown too. It need not be on `PATH`, since `npm install` may link it.
        tools.extend(shell_line::tools_of(&script.replace("npx ", "exec ")));
    }
    let mut problem = Problem::default();
    problem.metadata.format = found.format;
    problem.spec.kind = Kind::Grader(Grader { system: found.system, out_of: None, tools, needed_tools });
    problem.spec.limits = ProblemLimits {
        time: Some(found.time),
        memory: MEMORY,
        has_bonuses: false,
        ..ProblemLimits::default()
    };
    problem.spec.includes.insert(GRADER_FILES.into(), found.files);
    problem.authoring.listing_notes = found.notes;
    problem.authoring.examples = examples(folder)?;
    problem.expect_whole_hand_ins(found.expected_paths);
    Ok(problem)
}

fn ensure_supported(file: &Path, script: &str) -> Result<()> {
    for words in shell_line::commands_of(script) {
        let name = file_of(&words[0]);
        let is_remote_git = name == "git"
            && words.get(1).is_some_and(|verb| ["clone", "pull", "fetch", "push"].contains(&&**verb));
        let refused = REFUSED.iter().find(|(names, _)| names.split(' ').any(|refused| refused == name));
        if let Some(reason) =
            refused.map(|(_, reason)| *reason).or(is_remote_git.then_some("needs the network"))
        {
            return Err(Error::judge(format!("{} runs `{name}`, which is not supported: it {reason}", file.display()))
                .help("a grader runs with no network; put what it needs into its folder, and start the tests themselves"));
        }
    }
    Ok(())
}

/// Hand-ins that the teacher has filed under a verdict, as in our own layout.
fn examples(folder: &Path) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for (shelf, verdicts) in FOLDERS {
        for path in folder::programs(&folder.join("solutions").join(shelf))? {
            let name = format!("solutions/{shelf}/{}", folder::file_name(&path));
            let expected =
                if verdicts.is_empty() { Expectation::partial() } else { Expectation::verdict(verdicts) };
            examples.push(Example {
                name,
                source: SourceSpec::trusted(path),
                is_reference: false,
                expected,
                fallbacks: &[],
            });
        }
    }
    Ok(examples)
}

/// Every file beneath a folder, hidden ones too, but for the example solutions and what tools leave.
fn files_in(folder: &Path) -> Result<Files> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_shelf = entry.depth() == 2
            && FOLDERS.iter().any(|(shelf, _)| entry.path().ends_with(format!("solutions/{shelf}")));
        let is_results = entry.path().join(crate::files::results_folder::OWN_FOLDER).is_dir();
        !is_shelf
            && !is_results
            && ![".git", "__MACOSX", "__pycache__", ".DS_Store"].iter().any(|name| entry.file_name() == *name)
    };
    let (mut files, mut size) = (Vec::new(), 0);
    let walk = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let path = entry.map_err(|cause| Error::of_walk(cause, folder))?.into_path();
        let Some(metadata) = path.metadata().ok().filter(|metadata| metadata.is_file()) else { continue };
        size += metadata.len();
        files.push((path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned(), path));
        if files.len() > MAX_FILES || size > MAX_BYTES {
            return Err(Error::input(format!(
                "{} is over a grader's limit of {MAX_FILES} files and 512 MB",
                folder.display()
            ))
            .help("keep only the grader's own files in it"));
        }
    }
    Ok(files)
}

/// The start of a script, with Unix line ends.
fn script_in(path: &Path) -> Result<String> {
    let bytes = Content::File(path.into()).read(MAX_SCRIPT_BYTES).or_unreadable(path)?;
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

/// The paths that the grader's scripts name, other than those of its own files.
fn paths_named_in<'f>(scripts: impl Iterator<Item = &'f PathBuf>, own: &Files) -> Result<BTreeSet<String>> {
    let mut paths = BTreeSet::new();
    for script in scripts {
        paths.extend(shell_line::paths_in(&script_in(script)?));
    }
    paths.retain(|path| !path.ends_with('/') && !own.iter().any(|(name, _)| file_of(name) == file_of(path)));
    Ok(paths)
}
