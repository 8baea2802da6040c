//! What staff take away: all hand-ins, the gradebook, and a course system's sheet filled in.

use super::files;
use crate::class::download::served::{HandInList, LIST_FILE, ListedAttempt};
use crate::class::roster::Roster;
use crate::class::upload_target::{ColumnChoice, UploadTarget};
use crate::class::{GRADEBOOK_CSV, GRADEBOOK_XLSX};
use crate::course::{self, SheetChoice};
use crate::error::{Context, Error, Result};
use crate::files::UserFiles;
use crate::judge::SCHEMA;
use crate::problem::folder;
use crate::report::class::{gradebook, upload};
use crate::report::{json, term};
use crate::server::records::{self, Ledger};
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use crate::text::messages::message;
use crate::text::{clip, units};
use std::fs::File;
use std::io::{Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use zip::write::{SimpleFileOptions, ZipWriter};

const MAKING: &str = "make the download";

pub fn of_hand_ins(visit: &Visit) -> Answer {
    let mut file = tempfile::tempfile_in(&visit.app.store.folder).or_judge(MAKING)?;
    visit.read(|ledger| Ok(write_hand_ins(ledger, &mut file)?))?;
    file.rewind().or_judge(MAKING)?;
    files::attachment(&format!("{}-hand-ins.zip", visit.assignment().name), files::streamed(file))
}

/// The work of those who have left the roster is there too. The staff's own tries are not.
fn write_hand_ins(Ledger { data, course, assignment }: Ledger, file: &mut File) -> Result<()> {
    let (mut zip, mut attempts, authors) = (ZipWriter::new(file), Vec::new(), data.authors()?);
    let mut add = |name: &str, bytes: &[u8]| {
        let started = zip.start_file(name, SimpleFileOptions::default()).map_err(std::io::Error::from);
        started.and_then(|()| zip.write_all(bytes)).or_judge(MAKING)
    };
    let students = authors.iter().filter(|id| course.people.find(id).is_none_or(|person| !person.is_staff()));
    for submission in data.submissions_by(students.map(String::as_str), &assignment.name)? {
        let plain = |name: &str| clip(name, 60).replace(|character: char| !character.is_alphanumeric(), "-");
        let folder =
            format!("{}_{}_{}", plain(&submission.author), plain(&submission.problem), submission.id);
        for sent in data.files(submission.id)? {
            add(&format!("{folder}/{}", sent.name), &sent.bytes)?;
        }
        let comments = data.comments(submission.id)?.into_iter();
        attempts.push(ListedAttempt {
            number: submission.id,
            author: submission.author,
            problem: submission.problem,
            time: assignment.local(submission.received),
            folder,
            comments: comments
                .map(|comment| {
                    format!("{}:{}: {} ({})", comment.file, comment.line, comment.text, comment.author)
                })
                .collect(),
        });
    }
    let decisions = data.decisions(&assignment.name, None)?;
    let list = HandInList {
        schema: SCHEMA,
        assignment: assignment.name.clone(),
        members: assignment.teams.members.clone(),
        attempts,
        decisions,
    };
    add(LIST_FILE, json::document(&list).as_bytes())?;
    zip.finish().map(drop).or_judge(MAKING)
}

pub fn of_gradebook(visit: &Visit) -> Answer {
    let book = visit
        .app
        .store
        .read(|data| records::gradebook(data, &visit.course, None))
        .map_err(Refusal::for_staff)?;
    let bytes = match &*visit.target.item {
        GRADEBOOK_CSV => gradebook::csv(&term::rows(&book))?,
        GRADEBOOK_XLSX => gradebook::workbook(&term::rows(&book))?,
        term::TERM_FILE => json::document(&book).into_bytes(),
        _ => return Err(Refusal::not_found()),
    };
    files::attachment(&visit.target.item, bytes)
}

/// Calls `fill_in` with the form's choices, and sends the sheet that it gives.
fn with_sheet(
    visit: &Visit,
    fill_in: impl FnOnce(SheetChoice) -> Result<Option<(String, Vec<u8>)>>,
) -> Answer {
    let temporary = tempfile::Builder::new()
        .permissions(PermissionsExt::from_mode(0o700))
        .tempdir_in(&visit.app.store.folder)
        .or_judge(MAKING)?;
    let mut sheet = None;
    if let Some(sent) = visit.sent.files.first() {
        let extension = ["xlsx", "xls", "tsv"]
            .into_iter()
            .find(|own| folder::extension(Path::new(&sent.name)).eq_ignore_ascii_case(own));
        let path = sheet.insert(temporary.path().join("sheet").with_extension(extension.unwrap_or("csv")));
        std::fs::write(path, &sent.bytes).or_judge(MAKING)?;
    }
    let (column, typed) = (visit.field("column"), visit.field("out_of"));
    let out_of = units::parse_decimal(typed.trim()).filter(|mark| *mark > 0.0);
    if out_of.is_none() && !typed.trim().is_empty() {
        return Err(Refusal::bad_request(message!("web-bad-full-mark")));
    }
    let filled = fill_in(SheetChoice {
        sheet: sheet.as_deref(),
        column: Some(column.trim()).filter(|name| !name.is_empty()),
        out_of,
    });
    let without_folder = |text: &str| text.replace(&format!("{}/", temporary.path().display()), "");
    let filled = filled.map_err(|error| {
        Refusal::for_staff(Error { message: error.message.map_text(&without_folder), ..error })
    })?;
    let (name, bytes) = filled.ok_or(Refusal::bad_request(message!("web-no-sheet")))?;
    files::attachment(&name, bytes)
}

pub fn of_assignments_upload(visit: &Visit) -> Answer {
    let (class, records) = (&visit.assignment().class, visit.read(|ledger| Ok(ledger.of_class()?))?);
    with_sheet(visit, |SheetChoice { sheet, column, out_of }| {
        let roster = visit.course.settings.roster.as_deref();
        let rosters = Roster::read_both(roster, sheet, column.is_some(), &[], &UserFiles::default())?;
        let choice = ColumnChoice { header: column, title: class.assignment.title.as_deref(), out_of };
        let target_in =
            |rosters| Ok(UploadTarget::of_sheet(rosters, choice)?.unwrap_or(UploadTarget::Nowhere(None)));
        let (results, target) = class.results_for_sheet(&records, rosters, target_in)?;
        upload::sheet(&target, &results.title, &results.students)
    })
}

pub fn of_terms_upload(visit: &Visit) -> Answer {
    with_sheet(visit, |choice| {
        let (results, _) = visit.app.store.read(|data| records::of_term(data, &visit.course, None))?;
        let (book, target) =
            course::with_upload(&visit.course.settings, &results, choice, &UserFiles::default())?;
        upload::sheet(&target, &book.title, &term::as_students(&book, &target))
    })
}
