//! What a framework reports of one test file.

use crate::program::CrashReason;
use crate::sandbox::{End, Limit, Outcome, Step};
use crate::text::tail;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::time::Duration;

const KEPT_LINES: usize = 60;
const KEPT_BYTES: usize = 4000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct UnitTest {
    pub file: String,
    /// The framework's id for the test. It is empty if this entry stands for a whole file
    /// whose tests are not known.
    pub id: String,
    /// The name that is shown to people.
    pub name: String,
    /// How many of the test's repetitions must pass, where the framework runs it with several parameters.
    pub parts: usize,
    /// The weight and the visibility are those that the decorators of `gradescope_utils` state.
    pub weight: Option<f64>,
    pub visibility: Option<Visibility>,
    /// Why the reference solution fails this test, if it does.
    pub reference_fails: Option<String>,
}

/// Whether students see a test, in Gradescope's words.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    AfterDueDate,
    #[serde(other)]
    Hidden,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Passed,
    /// An assertion failed, in these words.
    Failed(String),
    Crashed {
        reason: CrashReason,
        said: String,
    },
    Skipped,
    /// The test file does not compile. This holds the compiler's message.
    DoesNotCompile(String),
    /// The process ended or was stopped. `Report::outcome` says how.
    Died,
    /// The test has no result, because it could not be run apart from a test that hangs or crashes.
    Unknown,
}

/// How one test ended, or the loading of its file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Report {
    pub ending: Ending,
    /// The fraction of its weight that the test awarded, if the test set its own score.
    pub share: Option<f64>,
    pub outcome: Outcome,
    pub printed: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FileRun {
    /// The tests and their results, in the order in which they ran.
    pub tests: Vec<(UnitTest, Report)>,
    /// Why tests are missing from the run.
    pub not_loaded: Option<Report>,
    /// The modules, crates or packages that the teacher's files ask for and that are nowhere to be found.
    /// A driver fills this in even if the file fails to load, since `UnitTestSetup::module` is learned from
    /// it. A name is dotted, and has no extension.
    pub unfound: Vec<String>,
    /// The installed Python packages that the tests and the program import.
    pub libraries: BTreeSet<String>,
    /// The signs that the driver saw of code that defeats assertions.
    pub tampering: BTreeSet<String>,
    /// The whole of stderr, which a run that is watched for its calls needs.
    #[serde(skip)]
    pub stderr: String,
}

impl Report {
    pub fn of(ending: Ending, Step { outcome, printed }: Step) -> Report {
        let kept = |text: &str| tail(text, KEPT_LINES, KEPT_BYTES).to_owned();
        // A runtime names a crash before its long trace, so the stderr of a process that died is kept whole.
        let stderr = if ending == Ending::Died { outcome.stderr.clone() } else { kept(&outcome.stderr) };
        Report { ending, share: None, outcome: Outcome { stderr, ..outcome }, printed: kept(&printed) }
    }

    pub fn without_run(ending: Ending) -> Report {
        let outcome = Outcome {
            end: End::Exited(0),
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: 0,
            stderr: String::new(),
            read_input: false,
        };
        Report::of(ending, Step { outcome, printed: String::new() })
    }

    pub fn was_stopped_for_time(&self) -> bool {
        matches!(self.outcome.end, End::Exceeded(Limit::Cpu | Limit::Wall))
    }

    pub fn is_pass(&self) -> bool {
        self.ending == Ending::Passed && self.share.is_none_or(|share| share >= 1.0)
    }

    /// What went wrong, for the teacher.
    pub fn cause(&self) -> String {
        let stderr = tail(&self.outcome.stderr, 6, 800);
        match &self.ending {
            Ending::Failed(said) | Ending::DoesNotCompile(said) | Ending::Crashed { said, .. }
                if !said.is_empty() =>
            {
                said.clone()
            }
            Ending::Passed => "the test awards only a part of its points".into(),
            _ => format!("the run {}\n{stderr}", self.outcome.end).trim_end().into(),
        }
    }
}

impl FileRun {
    pub fn failing_to_load(report: Report) -> FileRun {
        FileRun { not_loaded: Some(report), ..FileRun::default() }
    }

    /// The modules in `unfound` that some failure mentions. The others may be optional imports.
    pub fn lacking(&self) -> impl Iterator<Item = &String> {
        let reports = || self.not_loaded.iter().chain(self.tests.iter().map(|(_, report)| report));
        self.unfound.iter().filter(move |name| {
            let top = name.split('.').next().unwrap_or_default();
            reports().any(|report| !report.is_pass() && report.cause().contains(top))
        })
    }
}
