//! A whole term: `course.toml`, and each student's mark from the results of its assignments.

mod marks;
mod people;
mod settings;
mod slip_days;

pub use marks::{AssignmentMark, Standing, TermMark};
pub use settings::FILE;

use crate::class::RESULTS_FILE;
use crate::class::edits::edited_since;
use crate::class::results::ClassResults;
use crate::class::roster::Roster;
use crate::class::upload_target::{ColumnChoice, UploadTarget};
use crate::error::{Context, Error, Result};
use crate::files::UserFiles;
use crate::judge::{SCHEMA, Score};
use serde::Serialize;
use settings::{AssignmentEntry, Course};
use std::path::Path;

const MAX_RESULTS_BYTES: u64 = 2 << 30;

pub struct GradebookRequest<'a> {
    pub course: &'a Path,
    /// The grade sheet to fill in, where that is not the roster.
    pub sheet: Option<&'a Path>,
    pub column: Option<&'a str>,
    pub out_of: Option<f64>,
}

/// The term's marks. The fields are those of the JSON document.
#[derive(Serialize)]
pub struct Gradebook {
    pub schema: u32,
    pub title: String,
    /// How the course's rules and its lists were understood.
    pub notes: Vec<String>,
    pub assignments: Vec<AssignmentSummary>,
    pub students: Vec<TermMark>,
}

#[derive(Serialize)]
pub struct AssignmentSummary {
    pub name: String,
    pub weight: Score,
    /// Whether `grade class` has run there.
    pub graded: bool,
}

pub fn gradebook(request: &GradebookRequest, user_files: &UserFiles) -> Result<(Gradebook, UploadTarget)> {
    let course = Course::read(request.course, user_files)?;
    let results =
        course.assignments.iter().map(|entry| results_of(&course, entry)).collect::<Result<Vec<_>>>()?;
    let mut rosters = Roster::read_both(
        course.roster.as_deref(),
        request.sheet,
        request.column.is_some(),
        &[],
        user_files,
    )?;
    // A course system's sheet has a column for each assignment, so it is filled in only when that is asked for.
    for roster in &mut rosters {
        roster.receives_marks &= request.sheet.is_some() || request.column.is_some();
    }
    let people = people::of(&rosters, &results);
    let rules = people::rules_for_each(&course, &people)?;
    let students = people
        .iter()
        .zip(rules)
        .map(|(person, rules)| TermMark::of(&course, &results, person, rules))
        .collect();

    let mut notes = course.notes();
    notes.extend(rosters.iter().flat_map(|roster| roster.notes.clone()));
    let target = UploadTarget::of_sheet(
        rosters,
        ColumnChoice { header: request.column, title: course.title.as_deref(), out_of: request.out_of },
    )?;
    let target = target.unwrap_or(UploadTarget::Nowhere(None));
    notes.extend(target.note());
    let summary = |(entry, results): (&AssignmentEntry, &Option<_>)| AssignmentSummary {
        name: entry.name(),
        weight: Score(entry.weight()),
        graded: results.is_some(),
    };
    let assignments = course.assignments.iter().zip(&results).map(summary).collect();
    Ok((
        Gradebook {
            schema: SCHEMA,
            title: course.title.clone().unwrap_or("Term marks".into()),
            notes,
            assignments,
            students,
        },
        target,
    ))
}

/// The assignment's results, or `None` if it has not been graded.
fn results_of(course: &Course, entry: &AssignmentEntry) -> Result<Option<ClassResults>> {
    let path = course.results_folder(entry).join(RESULTS_FILE);
    if !path.exists() {
        return Error::of_broken_link(&path).map_or(Ok(None), Err);
    }
    let refuse = |cause: String| {
        Error::input(format!("{} {cause}", path.display())).help("run `grade class` there again")
    };
    let metadata = path.metadata().or_unreadable(&path)?;
    if !metadata.is_file() || metadata.len() > MAX_RESULTS_BYTES {
        return Err(refuse("is no file of at most 2 GB".into()));
    }
    let results: ClassResults = serde_json::from_slice(&std::fs::read(&path).or_unreadable(&path)?)
        .map_err(|cause| refuse(format!("does not hold a class's results: {cause}")))?;
    if results.schema > SCHEMA {
        return Err(Error::input(format!("{} is from a newer grade", path.display())).help("upgrade grade"));
    }
    if let Some(file) = edited_since(&results, &course.folder(entry), &course.results_folder(entry)) {
        return Err(refuse(format!(
            "is out of date, since it was not made with {} as it is now",
            file.display()
        )));
    }
    Ok(Some(results))
}
