//! What one student or team handed in.

use crate::files::listing::ListedFile;
use jiff::civil::DateTime;

/// What a file's path in a download says of the file: whose it is, and of which attempt.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ParsedPath {
    /// Files with the same id are one hand-in.
    pub id: String,
    pub name: String,
    pub student_number: Option<String>,
    /// The file's name within the hand-in.
    pub file: String,
    /// A label that all the files of one attempt share.
    pub attempt: String,
    /// When the file was handed in, or why that time cannot be read.
    pub time: Option<Result<DateTime, String>>,
    /// Whether the attempt was late, for a course system that says so but gives no time.
    pub is_late: Option<bool>,
    /// Whether the file is the course system's own note on the attempt, and not the student's work.
    pub is_receipt: bool,
    /// The name that the course system expects for this student's file of feedback.
    pub feedback_file_name: Option<String>,
}

#[derive(Debug, Default)]
pub struct HandIn {
    pub id: String,
    pub name: String,
    pub student_number: Option<String>,
    pub feedback_file_name: Option<String>,
    /// It came in a download of another kind than the class's first, so its id is not the course system's.
    pub is_from_elsewhere: bool,
    /// The attempts, the earliest first.
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Default)]
pub struct Attempt {
    pub label: String,
    pub time: Option<Result<DateTime, String>>,
    pub is_late: Option<bool>,
    /// The attempt is in a later download that is not the course system's, such as a mailed zip. A roster's time
    /// may then be that of an earlier attempt.
    pub is_outside_course_system: bool,
    pub files: Vec<ListedFile>,
    pub clutter: Vec<ListedFile>,
    pub receipt: Option<Receipt>,
}

/// The server takes each attempt for one problem, and numbers it.
#[derive(Debug, Clone)]
pub struct Receipt {
    pub number: i64,
    pub problem: String,
}

/// A student of the server's course.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Member {
    pub id: String,
    pub name: String,
    pub team: Option<String>,
}

impl Member {
    /// The id of the hand-in that this student's attempts are part of. A team's members share one.
    pub fn hand_in(&self) -> String {
        self.team.as_ref().map_or_else(|| self.id.clone(), |team| format!("team {team}"))
    }
}

impl Attempt {
    /// An attempt that the server has received, without its files.
    pub fn received(receipt: Receipt, time: DateTime) -> Attempt {
        Attempt {
            label: receipt.number.to_string(),
            time: Some(Ok(time)),
            receipt: Some(receipt),
            ..Attempt::default()
        }
    }

    pub fn may_be_for(&self, problem: &str) -> bool {
        self.receipt.as_ref().is_none_or(|receipt| receipt.problem == problem)
    }
}
