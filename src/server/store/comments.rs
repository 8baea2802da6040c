//! Markers' comments on the lines of a program. Each is a row of its own, so two markers never overwrite each other.

use super::Data;
use crate::error::Result;
use rusqlite::params;

#[derive(serde::Serialize)]
pub struct LineComment {
    pub id: i64,
    pub file: String,
    pub line: u32,
    pub author: String,
    pub text: String,
}

impl Data<'_> {
    pub fn comments(&self, submission: i64) -> Result<Vec<LineComment>> {
        let sql = "SELECT id, file, line, author, text FROM comments WHERE submission = ? ORDER BY id";
        self.all(sql, [submission], |row| {
            Ok(LineComment {
                id: row.get(0)?,
                file: row.get(1)?,
                line: row.get(2)?,
                author: row.get(3)?,
                text: row.get(4)?,
            })
        })
    }

    pub fn add_comment(
        &self,
        submission: i64,
        file: &str,
        line: u32,
        author: &str,
        text: &str,
    ) -> Result<()> {
        let sql = "INSERT INTO comments (submission, file, line, author, text) VALUES (?, ?, ?, ?, ?)";
        self.execute(sql, params![submission, file, line, author, text]).map(drop)
    }

    pub fn remove_comment(&self, id: i64) -> Result<()> {
        self.execute("DELETE FROM comments WHERE id = ?", [id]).map(drop)
    }
}
