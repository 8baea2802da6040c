//! A graded class. The fields are those of `results.json`.

use super::assignment::{Disclosure, Marking};
use crate::class::flag::Flag;
use crate::judge::{Judgement, Score, TestCase};
use crate::program::Source;
use crate::text::messages::{Message, in_json};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct ClassResults {
    pub schema: u32,
    pub title: String,
    /// How the download was arranged, such as `moodle` or `folders`.
    pub layout: String,
    /// How the assignment, the tests and the sheets were understood.
    #[serde(default)]
    pub notes: Vec<String>,
    /// What the teacher should look at, and is about no one student.
    #[serde(default)]
    pub flags: Vec<Flag>,
    pub problems: Vec<ProblemEntry>,
    pub students: Vec<Student>,
    /// Files of the download that are nobody's.
    pub unclaimed: Vec<String>,
    pub identical: Vec<Identical>,
    /// Programs that share unusual code, for each problem.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub similar: Vec<crate::similar::Similarity>,
    /// Marks that moved since the last results in the same folder.
    pub changes: Vec<Change>,
    /// How much students are shown of the secret tests, as things stand now.
    #[serde(skip)]
    pub disclosure: Disclosure,
}

#[derive(Serialize, Deserialize)]
pub struct ProblemEntry {
    pub problem: String,
    pub weight: Score,
    pub total: usize,
    #[serde(skip)]
    pub marking: Marking,
    /// The tests' data, once they have been run.
    #[serde(skip)]
    pub cases: Vec<TestCase>,
    /// The names and texts of the files that are laid over a submission, which feedback must not quote.
    #[serde(skip)]
    pub teachers_sources: Vec<(String, String)>,
    #[serde(skip)]
    pub is_past_deadline: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Student {
    pub id: String,
    pub name: String,
    /// Out of 100. There is none after a judge error, or while the teacher must decide something.
    pub score: Option<Score>,
    pub status: Status,
    /// The student number or user name in the roster.
    pub roster_id: Option<String>,
    pub team: Option<String>,
    /// The score is the teacher's own.
    pub overridden: bool,
    /// Points that the teacher added to the score, or took off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<Score>,
    /// The grade sheet says so, and keeps that.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub excused: bool,
    pub comment: Option<String>,
    /// What the teacher should look at.
    pub flags: Vec<Flag>,
    /// One for each problem of the assignment.
    pub marks: Vec<Mark>,
    /// One for each problem handed in.
    pub results: Vec<Judgement>,
    pub files: Vec<HandedInFile>,
    /// The row of the course system's sheet.
    #[serde(skip)]
    pub sheet_row: Option<usize>,
    /// The id and the name for feedback that the course system's download had.
    #[serde(skip)]
    pub in_download: Option<(String, Option<String>)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Graded,
    /// With `--dry-run`.
    Ready,
    #[default]
    NothingHandedIn,
    NoProgram,
    /// The teacher must decide something first.
    Unclear,
    /// A manual mark is missing.
    Unfinished,
    JudgeError,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Mark {
    pub problem: String,
    /// Out of 100, less any penalty.
    pub score: Option<Score>,
    /// In place of the score, while a manual mark or a decision of the teacher is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub so_far: Option<Score>,
    /// The score is the teacher's own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub overridden: bool,
    /// Points that the teacher added to the score, or took off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<Score>,
    /// Per cent taken off.
    pub late_penalty: Option<Score>,
    pub handed_in: Option<String>,
    pub files: Vec<String>,
    pub language: Option<String>,
    /// Equal for equal programs.
    pub fingerprint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<crate::hunt::Counterexample>,
    /// A hunt was asked for, and there is no counterexample.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hunt_found_nothing: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash: Option<Crash>,
    #[serde(skip)]
    pub source: Option<Source>,
    /// Why the mark is open although a program was judged, in words for the student.
    #[serde(skip)]
    pub doubt: Option<Message>,
}

/// Where a program crashes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Crash {
    pub test: String,
    pub file: String,
    pub line: usize,
    pub code: String,
    /// The program can choose some of these words, so they may tell of the test.
    #[serde(flatten, with = "in_json::cause")]
    pub cause: Message,
    #[serde(default)]
    pub cause_for_secret_test: Message,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct HandedInFile {
    pub path: String,
    /// It completes "this file …".
    #[serde(flatten, with = "in_json::fate")]
    pub fate: Message,
}

#[derive(Serialize, Deserialize)]
pub struct Identical {
    pub problem: String,
    pub students: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Change {
    pub id: String,
    pub name: String,
    pub before: Option<Score>,
    pub after: Option<Score>,
    pub why: String,
}

impl Status {
    pub fn words(self) -> &'static str {
        match self {
            Status::Graded => "graded",
            Status::Ready => "ready",
            Status::NothingHandedIn => "nothing handed in",
            Status::NoProgram => "no program",
            Status::Unclear => "unclear",
            Status::Unfinished => "unfinished",
            Status::JudgeError => "judge error",
        }
    }
}

impl Student {
    pub fn result(&self, problem: &str) -> Option<&Judgement> {
        self.results.iter().find(|judgement| judgement.problem == problem)
    }

    /// Each override and adjustment, in words.
    pub fn changes_by_teacher(&self) -> Vec<String> {
        let words = |what: String, is_set: bool, adjustment: Option<Score>| match adjustment {
            Some(points) => Some(format!("{what} is adjusted by {}", points.signed())),
            None => is_set.then(|| format!("{what} is the teacher's own")),
        };
        let of_problems = self
            .marks
            .iter()
            .map(|mark| words(format!("the score for {}", mark.problem), mark.overridden, mark.adjustment));
        of_problems.chain([words("the score".into(), self.overridden, self.adjustment)]).flatten().collect()
    }

    /// The name, and the id where that says more.
    pub fn label(&self) -> String {
        if self.name == self.id || self.name.is_empty() {
            self.id.clone()
        } else {
            format!("{} ({})", self.name, self.id)
        }
    }
}
