//! The files that `grade class` writes.

pub mod gradebook;
mod overview;
mod sources;
pub mod upload;

use super::student;
use crate::class::feedback::Feedback;
use crate::class::results::{ClassResults, Student};
use crate::class::upload_target::UploadTarget;
use crate::class::{GRADEBOOK_CSV, GRADEBOOK_XLSX, REPORT_FILE, RESULTS_FILE, SIMILARITY_FILE};
use crate::error::Result;
use crate::files::Learned;
use crate::files::results_folder::ResultsFolder;
use crate::text::messages::Locale;
use rayon::prelude::*;
use std::collections::HashSet;

/// `json` is the text of `results.json`. That file is put in place last, so that its presence shows that the
/// other files are complete.
pub fn publish(
    results: &ClassResults,
    json: &str,
    target: &UploadTarget,
    locale: Locale,
    learned: &Learned,
    mut folder: ResultsFolder,
) -> Result<()> {
    let feedback = |student| Feedback::of(&results.title, &results.problems, student, results.disclosure);
    let pages: Vec<String> = results
        .students
        .par_iter()
        .map(|student| student::page(&feedback(student), locale))
        .collect::<Result<_>>()?;
    let names = file_names(&results.students);
    for (name, page) in names.iter().zip(&pages) {
        folder.add(&format!("feedback/{name}.html"), page.as_bytes())?;
    }
    sources::write(results, &names, &mut folder)?;
    let as_text = |at: usize| student::text(&feedback(&results.students[at]), locale);
    upload::write(target, results, &pages, &as_text, &mut folder)?;
    let rows = gradebook::rows(results);
    let (report, similarity) = rayon::join(
        || overview::page(results, &names, learned, &mut folder),
        || super::similarity::page(&results.title, &results.similar, learned),
    );
    folder.add(REPORT_FILE, report?.as_bytes())?;
    folder.add(SIMILARITY_FILE, similarity?.as_bytes())?;
    folder.add(GRADEBOOK_CSV, &gradebook::csv(&rows)?)?;
    folder.add(GRADEBOOK_XLSX, &gradebook::workbook(&rows)?)?;
    folder.add(RESULTS_FILE, json.as_bytes())?;
    folder.publish()
}

/// A name for each student's files. The names are distinct even on a file system that ignores case.
pub(super) fn file_names(students: &[Student]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |student: &Student| {
        let plain = student
            .id
            .replace(|character: char| !character.is_alphanumeric() && !"-_".contains(character), "_");
        let base = crate::text::clip(&plain, 100);
        let mut forms = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}~{number}")));
        forms.find(|form| taken.insert(form.to_lowercase())).unwrap_or_default()
    };
    students.iter().map(name).collect()
}
