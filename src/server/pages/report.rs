//! The class live: the very files that `grade class` writes, made again when there is something new.

use super::frame::page;
use super::{files, links};
use crate::class::upload_target::UploadTarget;
use crate::class::{REPORT_FILE, SIMILARITY_FILE};
use crate::error::{Context, Result};
use crate::files::Digest;
use crate::files::results_folder::ResultsFolder;
use crate::report::{self, json};
use crate::server::records::Ledger;
use crate::server::refusal::{Answer, Refusal};
use crate::server::store::Store;
use crate::server::visit::Visit;
use crate::sync::lock;
use crate::text::messages::Locale;
use axum::http::header;
use axum::response::{Html, IntoResponse};
use serde_json::json;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::time::Instant;

const FOLDER: &str = "grade-reports";
/// A live page is offered a newer report only after this many times as long as the last one took to make.
const REST: u32 = 10;
/// These pages bring their own policy as well, which lets no script run but the one with their nonce.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; form-action 'none'; base-uri 'none'; frame-ancestors 'self'";

/// The reports of an earlier start are of no use. The folder is private even if the data folder around it is not.
pub fn make_empty_folder(store: &Store) -> Result<()> {
    let folder = store.folder.join(FOLDER);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder).or_unwritable(&folder)
}

fn revision(visit: &Visit) -> String {
    let assignment = visit.assignment();
    let ready = assignment.problems.iter().filter(|problem| problem.preparation.ready().is_some()).count();
    format!("{}-{ready}-{}", visit.app.edition(), visit.app.store.revision(&assignment.name))
}

pub fn show(visit: &Visit) -> Answer {
    page(
        visit,
        "class.html",
        json!({"url": links::to_assignment(visit.assignment()), "revision": revision(visit)}),
    )
}

/// An empty answer means that the page should keep the report that it has.
pub fn send_revision(visit: &Visit) -> Answer {
    let reports = visit.app.reports.try_lock();
    let is_due = reports.is_ok_and(|reports| {
        reports.get(&visit.assignment().name).is_none_or(|(_, due)| Instant::now() >= *due)
    });
    Ok(if is_due { revision(visit) } else { String::new() }.into_response())
}

pub fn send_file(visit: &Visit) -> Answer {
    let (name, assignment) = (&visit.target.item, &visit.assignment().name);
    let folder =
        visit.app.store.folder.join(FOLDER).join(Digest::of_bytes(assignment.as_bytes()).to_string());
    let (mut reports, wanted) = (lock(&visit.app.reports), revision(visit));
    if reports.get(assignment).is_none_or(|(written, _)| *written != wanted) {
        let began = Instant::now();
        publish(visit, &folder).map_err(Refusal::for_staff)?;
        reports.insert(assignment.clone(), (wanted, Instant::now() + began.elapsed() * REST));
    }
    let body = files::open(&ResultsFolder::find(&folder, name).ok_or_else(Refusal::not_found)?)?;
    // Any other file may be a student's source or a test, whatever its name.
    if [REPORT_FILE, SIMILARITY_FILE].contains(&&**name) || name.starts_with("feedback/") {
        return Ok(([(header::CONTENT_SECURITY_POLICY, POLICY)], Html(body)).into_response());
    }
    files::attachment(name, body)
}

fn publish(visit: &Visit, folder: &Path) -> Result<()> {
    let (store, assignment) = (&visit.app.store, visit.assignment());
    let records = store.read(|data| Ledger { data, course: &visit.course, assignment }.of_class())?;
    visit.app.jobs.new_job(&visit.course.hidden, None)?.run(|job| {
        job.remembering_files(folder, || {
            let mut results = assignment.class.results(&records);
            assignment.class.add_tests(&mut results, &records);
            assignment.class.add_details(job, &mut results, |id| {
                store.read(|data| Ok((data.program(id)?, data.hunted(id)?)))
            })?;
            let (written, target) =
                (ResultsFolder::open(folder, &[], &job.user_files)?, UploadTarget::Nowhere(None));
            report::class::publish(
                &results,
                &json::document(&results),
                &target,
                Locale::Mixed,
                &job.user_files.learned,
                written,
            )
        })
    })
}
