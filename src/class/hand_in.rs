//! What one student or team handed in.

use crate::files::listing::ListedFile;
use jiff::civil::DateTime;

/// What a file's path says of it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ParsedPath {
    /// Files with the same id are one hand-in.
    pub id: String,
    pub name: String,
    pub student_number: Option<String>,
    /// The file's name within the hand-in.
    pub file: String,
    /// The same for all files of one attempt.
    pub attempt: String,
    /// When it was handed in, or why that cannot be read.
    pub time: Option<Result<DateTime, String>>,
    /// Set where the system says whether it was late, but not by how much.
    pub is_late: Option<bool>,
    /// It is the system's own note on the attempt.
    pub is_receipt: bool,
    /// What the system wants a file of feedback to be called.
    pub feedback_file_name: Option<String>,
}

#[derive(Debug, Default)]
pub struct HandIn {
    pub id: String,
    pub name: String,
    pub student_number: Option<String>,
    pub feedback_file_name: Option<String>,
    /// The earliest comes first.
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Default)]
pub struct Attempt {
    pub label: String,
    pub time: Option<Result<DateTime, String>>,
    pub is_late: Option<bool>,
    pub files: Vec<ListedFile>,
    /// How many files of clutter were left out.
    pub clutter: usize,
}
