//! The files that `grade class` writes.

mod feedback;
mod gradebook;
mod overview;
mod sources;
mod upload;

use crate::class::feedback::Feedback;
use crate::class::results::{ClassResults, Student};
use crate::class::upload_target::UploadTarget;
use crate::class::{GRADEBOOK_CSV, GRADEBOOK_XLSX, REPORT_FILE, RESULTS_FILE};
use crate::error::Result;
use crate::files::results_folder::ResultsFolder;
use std::collections::HashSet;

/// `json` is the results' document. It is put in place last, so that it stands for a complete set.
pub fn publish(
    results: &ClassResults,
    json: &str,
    target: &UploadTarget,
    mut folder: ResultsFolder,
) -> Result<()> {
    let feedback = results.students.iter().map(|student| Feedback::of(&results.title, student));
    let (names, pages) = (file_names(&results.students), feedback::pages(feedback)?);
    for (name, page) in names.iter().zip(&pages) {
        folder.add(&format!("feedback/{name}.html"), page.as_bytes())?;
    }
    sources::write(results, &names, &mut folder)?;
    upload::write(target, results, &pages, &mut folder)?;
    let rows = gradebook::rows(results);
    folder.add(REPORT_FILE, overview::page(results).as_bytes())?;
    folder.add(GRADEBOOK_CSV, &gradebook::csv(&rows)?)?;
    folder.add(GRADEBOOK_XLSX, &gradebook::workbook(&rows)?)?;
    folder.add(RESULTS_FILE, json.as_bytes())?;
    folder.publish()
}

/// A name for each student's files, which no file system takes for another's.
fn file_names(students: &[Student]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |student: &Student| {
        let plain = student.id.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "_");
        let base = crate::text::clip(&plain, 100);
        let mut forms = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}~{number}")));
        forms.find(|form| taken.insert(form.to_lowercase())).unwrap_or_default()
    };
    students.iter().map(name).collect()
}

/// What the terminal would show, with no colours.
fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}
