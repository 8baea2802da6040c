//! A copy of the data as it is at one moment, made while the server may be running.

use super::{DATABASE, Data, connect, fault};
use crate::error::{Context, Error, Result};
use crate::problem::folder;
use std::fs::File;
use std::path::Path;

/// Gives the number of hand-ins in the copy. The copy appears whole or not at all, and replaces no file.
pub fn back_up(data: &Path, copy: &Path) -> Result<i64> {
    let database = data.join(DATABASE);
    if !database.is_file() {
        return Err(Error::input(format!("there is no {}", database.display()))
            .help("name the server's folder with --data"));
    } else if copy.symlink_metadata().is_ok() {
        return Err(Error::input(format!("{} exists already", copy.display())).help("choose another name"));
    }
    let beside = folder::holding(copy);
    let draft = tempfile::NamedTempFile::new_in(&beside).or_unwritable(copy)?;
    let copied = connect(&database)?.execute("VACUUM INTO ?", [draft.path().to_string_lossy()]);
    copied.map_err(|cause| fault(cause).within(copy.display()))?;
    let opened = rusqlite::Connection::open(draft.path()).map_err(fault)?;
    let count = Data(&opened).value("SELECT count(*) FROM submissions", [])?.unwrap_or(0);
    draft.as_file().sync_all().or_unwritable(copy)?;
    draft.persist_noclobber(copy).or_unwritable(copy)?;
    File::open(&beside).and_then(|folder| folder.sync_all()).or_unwritable(copy)?;
    Ok(count)
}
