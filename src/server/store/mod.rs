//! The server's data, in one SQLite file. A write has reached the disk when its call returns.

mod accounts;
mod backup;
mod changes;
mod comments;
mod decisions;
mod drafts;
mod submissions;

pub use accounts::CredentialKind;
pub use backup::back_up;
pub use changes::Change;
pub use comments::LineComment;
pub use submissions::{NewSubmission, State, Submission, Tally};

use crate::error::{Context, Error, Result};
use crate::sync::lock;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use rusqlite::{Connection, ErrorCode, Params, Row, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashMap;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

pub const DATABASE: &str = "grade.db";
/// The data's version is the number of these that have been run. A released one is never edited.
const MIGRATIONS: [&str; 1] = [include_str!("migrations/001_first_tables.sql")];
/// How long to wait for another process, such as `grade accounts`, to end its write.
const BUSY_TIME: Duration = Duration::from_secs(20);
const MAX_IDLE_READERS: usize = 8;

pub struct Store {
    pub folder: PathBuf,
    writer: Mutex<Connection>,
    idle_readers: Mutex<Vec<Connection>>,
    /// How often each assignment's data has changed since the start.
    revisions: Mutex<HashMap<String, u64>>,
}

/// A connection, with one method for each query. Within `Store::write`, all its calls are one transaction.
pub struct Data<'a>(&'a Connection);

impl Store {
    /// Makes the folder and the database if they are not there, and brings an older one up to date.
    pub fn open(folder: &Path) -> Result<Store> {
        std::fs::DirBuilder::new().recursive(true).mode(0o700).create(folder).or_unwritable(folder)?;
        let path = folder.join(DATABASE);
        // SQLite gives its other files the mode of this one. A restored copy may have come with a looser mode.
        let file = std::fs::File::options().append(true).create(true).mode(0o600).open(&path);
        file.and_then(|file| file.set_permissions(PermissionsExt::from_mode(0o600))).or_unwritable(&path)?;
        let about_file = |error: Error| error.within(path.display());
        let mut writer = connect(&path).map_err(about_file)?;
        migrate(&mut writer, &MIGRATIONS).map_err(about_file)?;
        Ok(Store {
            folder: folder.into(),
            writer: writer.into(),
            idle_readers: Mutex::default(),
            revisions: Mutex::default(),
        })
    }

    pub fn read<T, E: From<Error>>(&self, work: impl FnOnce(&Data) -> Result<T, E>) -> Result<T, E> {
        let idle = lock(&self.idle_readers).pop();
        let reader = idle.map_or_else(|| connect(&self.folder.join(DATABASE)), Ok)?;
        let result = work(&Data(&reader));
        let mut idle = lock(&self.idle_readers);
        if idle.len() < MAX_IDLE_READERS {
            idle.push(reader);
        }
        result
    }

    /// If `work` fails, nothing of it is written.
    pub fn write<T, E: From<Error>>(&self, work: impl FnOnce(&Data) -> Result<T, E>) -> Result<T, E> {
        let mut writer = lock(&self.writer);
        let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate).map_err(fault)?;
        let result = work(&Data(&transaction))?;
        transaction.commit().map_err(fault)?;
        Ok(result)
    }

    /// As `write`, for what can change an assignment's results.
    pub fn write_to<T, E: From<Error>>(
        &self,
        assignment: &str,
        work: impl FnOnce(&Data) -> Result<T, E>,
    ) -> Result<T, E> {
        self.write(work).inspect(|_| *lock(&self.revisions).entry(assignment.into()).or_default() += 1)
    }

    pub fn revision(&self, assignment: &str) -> u64 {
        lock(&self.revisions).get(assignment).copied().unwrap_or(0)
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path).map_err(fault)?;
    connection.busy_timeout(BUSY_TIME).map_err(fault)?;
    connection.set_prepared_statement_cache_capacity(64);
    connection
        .execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")
        .map_err(fault)?;
    Ok(connection)
}

/// Either all the missing migrations are run, or none is.
fn migrate(connection: &mut Connection, migrations: &[&str]) -> Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(fault)?;
    let version: u32 =
        transaction.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(fault)?;
    let Some(missing) = migrations.get(version as usize..) else {
        let message = format!("this grade reads data up to version {}, not {version}", migrations.len());
        return Err(Error::input(message).help("upgrade grade"));
    };
    for (number, migration) in (version + 1..).zip(missing) {
        transaction.execute_batch(migration).map_err(fault)?;
        transaction.pragma_update(None, "user_version", number).map_err(fault)?;
    }
    transaction.commit().map_err(fault)
}

impl Data<'_> {
    fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.0.prepare_cached(sql).and_then(|mut statement| statement.execute(params)).map_err(fault)
    }

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        of_row: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.0.prepare_cached(sql).map_err(fault)?;
        statement.query_map(params, of_row).and_then(Iterator::collect).map_err(fault)
    }

    /// The first column of each row.
    fn column<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.all(sql, params, |row| row.get(0))
    }

    /// The value that a query of at most one row and one column gives. NULL is `None` too.
    fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.column::<Option<T>>(sql, params)?.pop().flatten())
    }
}

/// A column that holds JSON.
struct Json<T>(T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))?.to_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Json).map_err(|cause| FromSqlError::Other(cause.into()))
    }
}

fn fault(cause: rusqlite::Error) -> Error {
    match cause.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => Error {
            is_disk_full: true,
            ..Error::judge("the disk of the server's data is full").help("free some space")
        },
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
            Error::input(format!("the server's data cannot be read: {cause}")).help("restore a backup")
        }
        _ => Error::judge(format!("the server's data cannot be used: {cause}")),
    }
}

fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_missing_migrations_run_and_a_failed_one_leaves_the_data_as_it_was() {
        let mut connection = Connection::open_in_memory().unwrap();
        let (first, second) = ("CREATE TABLE t (a); INSERT INTO t VALUES (1)", "UPDATE t SET a = a + 1");
        let value = |connection: &Connection| Data(connection).value::<i64>("SELECT a FROM t", []).unwrap();
        migrate(&mut connection, &[first]).unwrap();
        assert!(migrate(&mut connection, &[first, second, "no SQL"]).is_err());
        assert_eq!(value(&connection), Some(1));
        for _ in 0..2 {
            migrate(&mut connection, &[first, second]).unwrap();
            assert_eq!(value(&connection), Some(2));
        }
        assert!(migrate(&mut connection, &[first]).unwrap_err().to_string().contains("upgrade grade"));
    }
}
