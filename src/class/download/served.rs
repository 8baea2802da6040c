//! The server's download: a folder for each attempt, and a list that says whose each one is.

use super::plain::is_teachers_file;
use super::{Download, Served};
use crate::class::decisions::Decisions;
use crate::class::hand_in::{Attempt, HandIn, Member, Receipt};
use crate::error::{Context, Error, Result};
use crate::files::listing::{ListedFile, Unpacker};
use crate::judge::SCHEMA;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

pub const LIST_FILE: &str = "grade-serve.json";
pub const LAYOUT: &str = "grade serve";
const MAX_LIST_BYTES: u64 = 256 << 20;

/// The fields are those of `grade-serve.json`.
#[derive(Serialize, Deserialize)]
pub struct HandInList {
    pub schema: u32,
    pub assignment: String,
    pub members: Vec<Member>,
    /// The earliest first.
    pub attempts: Vec<ListedAttempt>,
    pub decisions: Decisions,
}

#[derive(Serialize, Deserialize)]
pub struct ListedAttempt {
    pub number: i64,
    /// The id of the member who sent it.
    pub author: String,
    pub problem: String,
    /// In the course's local time.
    pub time: DateTime,
    pub folder: String,
    /// The markers' comments on lines, which change no mark.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<String>,
}

/// The place of the list, if this is the server's download. Among loose hand-ins, such a file could be a student's.
pub(super) fn list_among(items: &[ListedFile]) -> Option<&Path> {
    let mut at_top = items.iter().filter(|item| !item.name.contains('/'));
    at_top.clone().all(|item| is_teachers_file(&item.name)).then_some(())?;
    at_top.find(|item| item.name == LIST_FILE)?.place.as_deref().ok()
}

pub(super) fn read(
    download: &Path,
    list: &Path,
    items: &[ListedFile],
    unpacker: &mut Unpacker,
) -> Result<Download> {
    let refuse = |cause: String| {
        Error::input(format!("{}: {LIST_FILE} {cause}", download.display()))
            .help("download the hand-ins again")
    };
    if list.metadata().or_unreadable(list)?.len() > MAX_LIST_BYTES {
        return Err(refuse("is over 256 MB".into()));
    }
    let HandInList { schema, members, attempts, decisions, .. } =
        serde_json::from_slice(&std::fs::read(list).or_unreadable(list)?)
            .map_err(|cause| refuse(format!("cannot be read: {cause}")))?;
    if schema > SCHEMA {
        return Err(
            Error::input(format!("{} is from a newer grade", download.display())).help("upgrade grade")
        );
    }
    let mut folders = BTreeMap::<&str, Vec<ListedFile>>::new();
    for (item, (folder, name)) in items.iter().filter_map(|item| Some((item, item.name.split_once('/')?))) {
        folders.entry(folder).or_default().push(item.renamed(name.into()));
    }
    let mut hand_ins = BTreeMap::<String, HandIn>::new();
    for ListedAttempt { number, author, problem, time, folder, .. } in attempts {
        let files =
            folders.remove(&*folder).ok_or_else(|| refuse(format!("names {folder}, which is missing")))?;
        let work = unpacker.open_work(files)?;
        let id = members.iter().find(|member| member.id == author).map_or(author, Member::hand_in);
        let hand_in =
            hand_ins.entry(id.clone()).or_insert(HandIn { name: id.clone(), id, ..HandIn::default() });
        hand_in.attempts.push(Attempt {
            files: work.files,
            clutter: work.clutter,
            ..Attempt::received(Receipt { number, problem }, time)
        });
    }
    Ok(Download {
        unclaimed: folders.into_keys().map(|folder| format!("{folder}/")).collect(),
        served: Some(Served { members, decisions }),
        ..Download::of(LAYOUT, hand_ins.into_values().collect())
    })
}
