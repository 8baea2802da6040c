//! Grades a class: from the download to a mark for every student.

pub mod assignment;
pub mod changes;
mod contents;
mod counterexamples;
mod crashes;
pub mod decisions;
pub mod download;
pub mod edits;
mod enrolment;
pub mod feedback;
pub mod figures;
pub mod flag;
mod grading;
mod hand_in;
mod hand_marks;
mod hosted_metadata;
mod judging;
pub mod lone;
mod manual_marks;
pub mod marks;
pub mod ongoing;
pub mod own_score;
mod prompt_advice;
pub mod remarks;
pub mod results;
pub mod roster;
#[cfg(test)]
pub mod scripted;
pub mod similarity;
mod student;
mod submissions;
pub mod sum;
pub mod systems;
mod table;
mod teachers_code;
#[cfg(test)]
mod tests;
mod timeouts;
pub mod upload_target;

pub use grading::{
    ClassRequest, GRADEBOOK_CSV, GRADEBOOK_XLSX, GradedClass, REPORT_FILE, RESULTS_FILE, SIMILARITY_FILE,
    grade, preview,
};
pub use hand_in::{Member, Receipt};
pub use submissions::Class;
pub use table::Table;
