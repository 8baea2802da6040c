//! A whole term: `course.toml`, and each student's mark from the results of its assignments.

mod marks;
mod people;
mod settings;
mod slip_days;

pub use marks::{AssignmentMark, Standing, TermMark};
pub use settings::{AssignmentEntry, Course, FILE};

use crate::class::RESULTS_FILE;
use crate::class::edits::edited_since;
use crate::class::results::ClassResults;
use crate::class::roster::Roster;
use crate::class::upload_target::{ColumnChoice, UploadTarget};
use crate::error::{Context, Error, Result};
use crate::files::UserFiles;
use crate::judge::{SCHEMA, Score};
use serde::Serialize;
use std::path::Path;

const MAX_RESULTS_BYTES: u64 = 2 << 30;

/// Which grade sheet is filled in, and how.
#[derive(Clone, Copy)]
pub struct SheetChoice<'a> {
    /// The grade sheet, where that is not the roster.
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

/// The term's marks, from the results that `grade class` has written.
pub fn gradebook(
    course: &Path,
    sheet: SheetChoice,
    user_files: &UserFiles,
) -> Result<(Gradebook, UploadTarget)> {
    let course = Course::read(course, user_files)?;
    let results =
        course.assignments.iter().map(|entry| results_of(&course, entry)).collect::<Result<Vec<_>>>()?;
    with_upload(&course, &results, sheet, user_files)
}

/// The term's marks, and where they go in a grade sheet.
pub fn with_upload(
    course: &Course,
    results: &[Option<ClassResults>],
    SheetChoice { sheet, column, out_of }: SheetChoice,
    user_files: &UserFiles,
) -> Result<(Gradebook, UploadTarget)> {
    let mut rosters = Roster::read_both(course.roster.as_deref(), sheet, column.is_some(), &[], user_files)?;
    // A course system's sheet has a column for each assignment, so it is filled in only when that is asked for.
    for roster in &mut rosters {
        roster.receives_marks &= sheet.is_some() || column.is_some();
    }
    let mut book = add_up(course, results, &rosters)?;
    let target = UploadTarget::of_sheet(
        rosters,
        ColumnChoice { header: column, title: course.title.as_deref(), out_of },
    )?;
    let target = target.unwrap_or(UploadTarget::Nowhere(None));
    book.notes.extend(target.note());
    Ok((book, target))
}

/// `results` has an entry for each assignment, which is `None` if that has not been graded.
pub fn add_up(course: &Course, results: &[Option<ClassResults>], rosters: &[Roster]) -> Result<Gradebook> {
    let people = people::of(rosters, results);
    let rules = people::rules_for_each(course, &people)?;
    let summary = |(entry, results): (&AssignmentEntry, &Option<_>)| AssignmentSummary {
        name: entry.name(),
        weight: Score(entry.weight()),
        graded: results.is_some(),
    };
    Ok(Gradebook {
        schema: SCHEMA,
        title: course.title.clone().unwrap_or("Term marks".into()),
        notes: course
            .notes()
            .into_iter()
            .chain(rosters.iter().flat_map(|roster| roster.notes.clone()))
            .collect(),
        assignments: course.assignments.iter().zip(results).map(summary).collect(),
        students: people
            .iter()
            .zip(rules)
            .map(|(person, rules)| TermMark::of(course, results, person, rules))
            .collect(),
    })
}

/// The assignment's results, or `None` if it has not been graded.
pub fn results_of(course: &Course, entry: &AssignmentEntry) -> Result<Option<ClassResults>> {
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
