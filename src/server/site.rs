//! Where a server's course and data are, and what the command line does with them while it may be running.

use super::accounts;
use super::course::{People, Person, Role};
use super::store::{self, CredentialKind, Store};
use crate::course::{Course, FILE};
use crate::error::{Error, Result};
use crate::files::{UserFiles, config};
use crate::problem::folder;
use crate::text::messages::message;
use std::path::{Path, PathBuf};

const DATA_FOLDER: &str = "grade-data";
/// Who the record of changes names for what is done at the command line.
const COMMAND_LINE: &str = "grade accounts";

pub struct Site {
    /// `course.toml`, or `None` for the built-in problems.
    pub course: Option<PathBuf>,
    pub data: PathBuf,
}

/// A one-time code, with which its owner chooses a password.
#[derive(serde::Serialize)]
pub struct Invitation {
    pub id: String,
    pub name: String,
    pub role: Role,
    pub code: String,
}

impl Site {
    /// `course` is the file or its folder. With none, it is any `course.toml` in the current folder.
    pub fn locate(course: Option<&Path>, data: Option<&Path>) -> Result<Site> {
        let course = match course {
            Some(path) if path.is_file() => Some(path.into()),
            Some(path) => Some(Course::read(path, &UserFiles::default())?.path),
            None => config::find(Path::new(""), FILE),
        };
        let home = course.as_deref().map_or(".".into(), folder::holding);
        let usual = home.strip_prefix(".").unwrap_or(&home).join(DATA_FOLDER);
        Ok(Site { course, data: data.map_or(usual, Into::into) })
    }

    fn open(&self, user_files: &UserFiles) -> Result<(Store, People)> {
        let course =
            self.course.as_deref().map_or(Ok(Course::default()), |path| Course::read(path, user_files))?;
        let store = Store::open(&self.data)?;
        let people = People::read(&course, &store, user_files)?;
        Ok((store, people))
    }

    /// A new code for everyone who has no password yet. Their earlier codes stay valid.
    pub fn invite_all(&self, user_files: &UserFiles) -> Result<Vec<Invitation>> {
        if self.course.is_none() {
            return Err(
                Error::input(format!("there is no {FILE} here")).help("name it, or run this in its folder")
            );
        }
        let (store, people) = self.open(user_files)?;
        store.write(|data| {
            let mut invitations = Vec::new();
            for person in &people.all {
                if data.password_hash(person.id())?.is_none() {
                    invitations.push(Invitation::of(
                        person,
                        accounts::issue(data, person.id(), CredentialKind::Code)?,
                    ));
                }
            }
            Ok(invitations)
        })
    }

    pub fn reset(&self, id: &str, user_files: &UserFiles) -> Result<Invitation> {
        let (store, people) = self.open(user_files)?;
        let person = find(&people, id)?;
        Ok(Invitation::of(person, store.write(|data| accounts::reset(data, person.id(), COMMAND_LINE))?))
    }

    pub fn new_token(&self, id: &str, user_files: &UserFiles) -> Result<String> {
        let (store, people) = self.open(user_files)?;
        let id = find(&people, id)?.id();
        store.write(|data| {
            data.record(COMMAND_LINE, None, message!("web-change-token", person = id))?;
            accounts::issue(data, id, CredentialKind::Token)
        })
    }

    /// Gives the number of hand-ins in the copy.
    pub fn back_up(&self, copy: &Path) -> Result<i64> {
        store::back_up(&self.data, copy)
    }
}

fn find<'a>(people: &'a People, id: &str) -> Result<&'a Person> {
    people.find(id).ok_or_else(|| match people.rosters.first() {
        Some(roster) => Error::input(format!("{} has no id `{id}`", roster.path.display()))
            .help("`grade accounts` lists the ids"),
        None => Error::input(format!("there is no roster, so the only id is `{}`", people.all[0].id()))
            .help(format!("add roster = \"roster.csv\" to {FILE}")),
    })
}

impl Invitation {
    fn of(person: &Person, code: String) -> Invitation {
        Invitation { id: person.id().into(), name: person.name().into(), role: person.role, code }
    }
}
