//! The record of who changed what.

use super::{Data, Json, now};
use crate::error::Result;
use crate::text::messages::Message;
use rusqlite::params;

pub struct Change {
    pub id: i64,
    pub time: i64,
    pub author: String,
    pub assignment: Option<String>,
    pub what: Message,
}

impl Data<'_> {
    /// Call it in the same `write` as the change itself.
    pub fn record(&self, author: &str, assignment: Option<&str>, what: Message) -> Result<()> {
        let sql = "INSERT INTO changes (time, author, assignment, what) VALUES (?, ?, ?, ?)";
        self.execute(sql, params![now(), author, assignment, Json(what)]).map(drop)
    }

    /// The latest first.
    pub fn changes_before(&self, id: i64, most: i64) -> Result<Vec<Change>> {
        let sql =
            "SELECT id, time, author, assignment, what FROM changes WHERE id < ? ORDER BY id DESC LIMIT ?";
        self.all(sql, [id, most], |row| {
            let Json(what) = row.get(4)?;
            Ok(Change {
                id: row.get(0)?,
                time: row.get(1)?,
                author: row.get(2)?,
                assignment: row.get(3)?,
                what,
            })
        })
    }
}
