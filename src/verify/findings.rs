//! What `grade verify` found. The fields are those of its JSON document.

use crate::check::Verdict;
use crate::error::{Error, Fault};
use crate::judge::Judgement;
use crate::problem::{Format, Problem};
use crate::sandbox::Tier;
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(Serialize)]
pub struct Verification {
    pub schema: u32,
    pub ok: bool,
    pub sandbox: Tier,
    pub problems: Vec<ProblemReport>,
    /// The problems that `--changed` or `--staged` has left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unchanged: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct ProblemReport {
    pub problem: String,
    pub ok: bool,
    pub format: Option<Format>,
    /// The number of tests.
    pub total: usize,
    pub time_limit_ms: Option<u64>,
    pub time_limit_inferred: bool,
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
    pub skipped: Vec<Finding>,
    pub solutions: Vec<SolutionReport>,
}

#[derive(Serialize)]
pub struct SolutionReport {
    pub path: String,
    pub expected: String,
    /// `SKIP` if the solution cannot run here.
    pub verdict: Verdict,
    pub ok: bool,
    pub judgement: Option<Judgement>,
    /// The language that the solution ran in, if it has several to be tried in.
    #[serde(skip)]
    pub chosen_language: Option<String>,
}

/// One error, warning or skip. JSON shows only the message.
#[derive(Clone, Default, Serialize)]
#[serde(into = "String")]
pub struct Finding {
    pub message: String,
    pub file: Option<PathBuf>,
    pub line: Option<usize>,
    /// The name of the example solution that the finding is about.
    pub solution: Option<String>,
    /// Whose fault it is that the problem could not be checked. A check that ran and failed has `None`.
    pub fault: Option<Fault>,
}

impl From<Finding> for String {
    fn from(finding: Finding) -> String {
        finding.message
    }
}

impl Finding {
    pub fn new(message: impl ToString) -> Finding {
        Finding { message: message.to_string(), ..Finding::default() }
    }

    pub fn about(self, problem: &Problem, file: &Path) -> Finding {
        Finding { file: (!problem.metadata.is_unpacked && file.exists()).then(|| file.into()), ..self }
    }
}

impl ProblemReport {
    pub fn new(name: &str) -> Self {
        ProblemReport { problem: name.into(), ..Self::default() }
    }

    pub fn add_fault(&mut self, error: &Error) {
        let (message, place) = (error.to_string(), error.place.as_ref());
        if !self.errors.iter().any(|known| known.message == message) {
            let (file, line) =
                (place.map(|place| place.file.clone().into()), place.map(|place| place.line()));
            self.errors.push(Finding { message, file, line, solution: None, fault: Some(error.fault) });
        }
    }
}

impl Verification {
    /// The worst fault of any problem, which decides the exit status. A judge error outranks a bad file.
    pub fn fault(&self) -> Option<Fault> {
        self.problems.iter().flat_map(|problem| &problem.errors).filter_map(|error| error.fault).max()
    }
}
