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
    /// What the framework calls it. It is empty if this stands for a whole file whose tests are not known.
    pub id: String,
    /// For people.
    pub name: String,
    /// How many of its repetitions must pass, where the framework runs it with several parameters.
    pub parts: usize,
    /// What `gradescope_utils`' decorators state.
    pub weight: Option<f64>,
    pub visibility: Option<Visibility>,
    /// How the reference solution fails it.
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
    /// The compiler's words on the test file.
    DoesNotCompile(String),
    /// The process ended or was stopped. Its outcome says how.
    Died,
    /// It could not be run apart from a test that hangs or crashes.
    Unknown,
}

/// How one test ended, or the loading of its file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Report {
    pub ending: Ending,
    /// The part of its weight that the test gave, if it gave a score itself.
    pub share: Option<f64>,
    pub outcome: Outcome,
    pub printed: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FileRun {
    /// In the order in which they ran.
    pub tests: Vec<(UnitTest, Report)>,
    /// Why tests are missing from the run.
    pub not_loaded: Option<Report>,
    /// The modules, crates or packages that the teacher's files ask for and that are nowhere to be found.
    pub unfound: Vec<String>,
    /// The installed Python packages that the tests and the program import.
    pub libraries: BTreeSet<String>,
    /// What the driver saw of code that defeats assertions.
    pub tampering: BTreeSet<String>,
    /// All of it, for a watched run.
    #[serde(skip)]
    pub stderr: String,
}

impl Report {
    pub fn of(ending: Ending, Step { outcome, printed }: Step) -> Report {
        let kept = |text: &str| tail(text, KEPT_LINES, KEPT_BYTES).to_owned();
        // A runtime names a crash before its long trace.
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
            Ending::Passed => "it gives only a part of its points".into(),
            _ => format!("the run {}\n{stderr}", self.outcome.end).trim_end().into(),
        }
    }
}

impl FileRun {
    pub fn failing_to_load(report: Report) -> FileRun {
        FileRun { not_loaded: Some(report), ..FileRun::default() }
    }

    /// Those of `unfound` that a failure names. The others may be optional.
    pub fn lacking(&self) -> impl Iterator<Item = &String> {
        let reports = || self.not_loaded.iter().chain(self.tests.iter().map(|(_, report)| report));
        self.unfound.iter().filter(move |name| {
            let top = name.split('.').next().unwrap_or_default();
            reports().any(|report| !report.is_pass() && report.cause().contains(top))
        })
    }
}
