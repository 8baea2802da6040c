//! The addresses of pages.

use crate::server::course::ServedAssignment;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// A name as one part of a path, or as a query's value.
pub fn escaped(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED).to_string()
}

pub fn to_assignment(assignment: &ServedAssignment) -> String {
    format!("/assignments/{}", escaped(&assignment.name))
}

pub fn to_problem(assignment: &ServedAssignment, exercise: usize) -> String {
    format!("{}/problems/{}", to_assignment(assignment), escaped(assignment.class.exercises[exercise].name()))
}

pub fn to_student(assignment: &ServedAssignment, id: &str) -> String {
    format!("{}/students/{}", to_assignment(assignment), escaped(id))
}

pub fn to_marking(assignment: &ServedAssignment, exercise: usize, id: &str) -> String {
    format!("{}/marking/{}", to_problem(assignment, exercise), escaped(id))
}

pub fn to_submission(id: i64) -> String {
    format!("/submissions/{id}")
}
