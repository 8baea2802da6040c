//! A graded class. The fields are those of `results.json`.

use super::assignment::{Disclosure, Late, Marking};
use crate::class::flag::Flag;
use crate::judge::{Judgement, Score, TestCase};
use crate::program::Source;
use crate::text::messages::{Message, in_json};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub struct ClassResults {
    pub schema: u32,
    pub title: String,
    /// How the download was arranged, such as `moodle` or `folders`.
    pub layout: String,
    /// How the assignment, the tests and the sheets were understood.
    #[serde(default)]
    pub notes: Vec<String>,
    /// What the teacher should look at in the class as a whole. Flags about one student are in `Student`.
    #[serde(default)]
    pub flags: Vec<Flag>,
    /// What lateness costs, if it costs anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<Late>,
    /// A digest of each file that the teacher edits to change marks, by its name. It shows a later edit.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, String>,
    pub problems: Vec<ProblemEntry>,
    pub students: Vec<Student>,
    /// The files of the download that belong to no student.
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
    #[serde(skip)]
    pub late: Late,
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
    /// The mark out of 100, or `None` after a judge error or while the teacher must decide something.
    pub score: Option<Score>,
    /// While there is no score: the mark so far, if each problem has a mark or a mark so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub so_far: Option<Score>,
    pub status: Status,
    /// The student number or user name in the roster.
    pub roster_id: Option<String>,
    pub team: Option<String>,
    /// Whether the teacher set the score by hand.
    pub overridden: bool,
    /// Points that the teacher added to the score, or took off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<Score>,
    /// Whether the grade sheet has the student as excused. The upload leaves such a grade cell as it is.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub excused: bool,
    pub comment: Option<String>,
    /// What the teacher should look at.
    pub flags: Vec<Flag>,
    /// One mark for each problem of the assignment.
    pub marks: Vec<Mark>,
    /// One judgement for each problem that the student handed in a program for.
    pub results: Vec<Judgement>,
    pub files: Vec<HandedInFile>,
    /// The student's row in the sheet that receives the marks.
    #[serde(skip)]
    pub sheet_row: Option<usize>,
    /// The student's id in the download, and the name that the course system expects for their feedback file.
    #[serde(skip)]
    pub in_download: Option<(String, Option<String>)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Graded,
    /// A program was found and has not been judged, as with `--dry-run`.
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
    /// The mark out of 100, less any late penalty.
    pub score: Option<Score>,
    /// The mark so far, in place of the score, while a manual mark or a decision of the teacher is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub so_far: Option<Score>,
    /// Whether the teacher set the score by hand.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub overridden: bool,
    /// Points that the teacher added to the score, or took off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<Score>,
    /// The percentage that was taken off for lateness.
    pub late_penalty: Option<Score>,
    /// How late the work was, and what it earned before the penalty. Slip days are counted from these.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late_seconds: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before_lateness: Option<Score>,
    /// The deadline that late work missed, which may be the student's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<String>,
    pub handed_in: Option<String>,
    /// The time of late work, as exactly as its deadline is shown.
    #[serde(skip)]
    pub late_at: Option<String>,
    pub files: Vec<String>,
    pub language: Option<String>,
    /// A hash of the program, by which identical or changed programs are recognised.
    pub fingerprint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<crate::hunt::Counterexample>,
    /// A hunt tried new inputs, and none broke the program.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hunt_found_nothing: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash: Option<Crash>,
    #[serde(skip)]
    pub source: Option<Source>,
    /// The number of the attempt that counts, if it was handed in to the server.
    #[serde(skip)]
    pub receipt: Option<i64>,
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
    /// Why the program crashed. The program can choose some of these words, so they could leak a secret test.
    #[serde(flatten, with = "in_json::cause")]
    pub cause: Message,
    #[serde(default)]
    pub cause_for_secret_test: Message,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct HandedInFile {
    pub path: String,
    /// What became of the file, in words that complete "this file …".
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

impl ClassResults {
    /// Shows students no more than they may see before a deadline.
    pub(super) fn keep_secrets(&mut self) {
        if self.disclosure == Disclosure::Everything {
            self.disclosure = Disclosure::Verdicts;
        }
        for entry in &mut self.problems {
            entry.is_past_deadline = false;
        }
    }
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

    pub fn standing(&self) -> &'static str {
        if self.excused { "excused" } else { self.status.words() }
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

    /// The teacher's comment on the student, and a line for each check with its comment and, if `with_points`
    /// is set, its points.
    pub fn comments(&self, with_points: bool) -> Vec<String> {
        let of_checks = self.results.iter().flat_map(|judgement| {
            let problem =
                if self.marks.len() > 1 { format!("{}, ", judgement.problem) } else { String::new() };
            judgement.checks.iter().filter_map(move |check| {
                let points =
                    check.score.filter(|_| with_points).map(|score| format!("{score} / {}", check.max_score));
                let said = Vec::from_iter(points.into_iter().chain(check.teachers_comment())).join(", ");
                (!said.is_empty()).then(|| format!("{problem}{}: {said}", check.name))
            })
        });
        self.comment.iter().cloned().chain(of_checks).collect()
    }

    /// The text for a course system's comment cell, which it shows as HTML. The points go up only with the
    /// mark, since a later upload replaces no comment.
    pub fn comment_to_upload(&self) -> String {
        let comment = self.comments(self.score.is_some() && !self.excused).join("; ");
        comment.replace('&', "&amp;").replace('<', "&lt;").replace('\\', "&#92;")
    }

    /// The student's name with the id in brackets, or only the id if there is no other name.
    pub fn label(&self) -> String {
        if self.name == self.id || self.name.is_empty() {
            self.id.clone()
        } else {
            format!("{} ({})", self.name, self.id)
        }
    }
}
