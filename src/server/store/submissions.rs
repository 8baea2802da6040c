//! Hand-ins, their files, and what judging them gave.

use super::{Data, Json};
use crate::class::Member;
use crate::class::ongoing::{Hunted, Outcome, ProgramFile, SentFile};
use crate::error::Result;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Row, params};
use std::collections::HashMap;

const COLUMNS: &str = "id, assignment, problem, author, received, state";

#[derive(Clone)]
pub struct Submission {
    pub id: i64,
    pub assignment: String,
    pub problem: String,
    pub author: String,
    /// When the upload ended.
    pub received: i64,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Waiting,
    Judged,
    NoProgram,
    JudgeError,
}

pub struct NewSubmission<'a> {
    pub assignment: &'a str,
    pub problem: &'a str,
    pub author: &'a str,
    pub received: i64,
    pub files: &'a [SentFile],
}

/// How many hand-ins of one problem are in one state, and were judged on the same tests.
pub struct Tally {
    pub assignment: String,
    pub problem: String,
    pub state: State,
    pub judged_on: Option<String>,
    pub count: u32,
    pub latest: i64,
}

impl State {
    const ALL: [State; 4] = [State::Waiting, State::Judged, State::NoProgram, State::JudgeError];

    fn name(self) -> &'static str {
        match self {
            State::Waiting => "waiting",
            State::Judged => "judged",
            State::NoProgram => "no-program",
            State::JudgeError => "judge-error",
        }
    }

    /// Whether the hand-in counts towards `max_attempts`.
    pub fn uses_an_attempt(self) -> bool {
        matches!(self, State::Waiting | State::Judged)
    }
}

impl FromSql for State {
    fn column_result(value: ValueRef) -> FromSqlResult<State> {
        let name = value.as_str()?;
        State::ALL.into_iter().find(|state| state.name() == name).ok_or(FromSqlError::InvalidType)
    }
}

fn of_row(row: &Row) -> rusqlite::Result<Submission> {
    Ok(Submission {
        id: row.get(0)?,
        assignment: row.get(1)?,
        problem: row.get(2)?,
        author: row.get(3)?,
        received: row.get(4)?,
        state: row.get(5)?,
    })
}

impl Data<'_> {
    pub fn add_submission(&self, new: &NewSubmission) -> Result<i64> {
        let bytes: i64 = new.files.iter().map(|file| file.bytes.len() as i64).sum();
        let sql = "INSERT INTO submissions (assignment, problem, author, received, bytes, state) VALUES (?, ?, ?, ?, ?, 'waiting')";
        self.execute(sql, params![new.assignment, new.problem, new.author, new.received, bytes])?;
        let id = self.0.last_insert_rowid();
        for file in new.files {
            self.execute("INSERT INTO files VALUES (?, ?, ?)", params![id, file.name, file.bytes])?;
        }
        Ok(id)
    }

    /// Keeps the student's team for this assignment, unless one is kept already.
    pub fn fix_team(&self, assignment: &str, student: &Member) -> Result<()> {
        self.execute(
            "INSERT OR IGNORE INTO teams VALUES (?, ?, ?)",
            params![assignment, student.id, student.team],
        )
        .map(drop)
    }

    /// By the student's id.
    pub fn fixed_teams(&self, assignment: &str) -> Result<HashMap<String, Option<String>>> {
        let sql = "SELECT student, team FROM teams WHERE assignment = ?";
        Ok(self.all(sql, [assignment], |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect())
    }

    pub fn submission(&self, id: i64) -> Result<Option<Submission>> {
        Ok(self.all(&format!("SELECT {COLUMNS} FROM submissions WHERE id = ?"), [id], of_row)?.pop())
    }

    /// The authors' hand-ins for an assignment, the earliest first.
    pub fn submissions_by<'a>(
        &self,
        authors: impl IntoIterator<Item = &'a str>,
        assignment: &str,
    ) -> Result<Vec<Submission>> {
        let (sql, mut all) =
            (format!("SELECT {COLUMNS} FROM submissions WHERE author = ? AND assignment = ?"), Vec::new());
        for author in authors {
            all.extend(self.all(&sql, [author, assignment], of_row)?);
        }
        all.sort_by_key(|submission| (submission.received, submission.id));
        Ok(all)
    }

    pub fn authors(&self) -> Result<Vec<String>> {
        self.column("SELECT DISTINCT author FROM submissions", [])
    }

    /// The bytes that a person has handed in, and how many of their hand-ins are waiting.
    pub fn load_of(&self, author: &str) -> Result<(i64, u32)> {
        let sql = "SELECT coalesce(sum(bytes), 0), coalesce(sum(state = 'waiting'), 0) FROM submissions WHERE author = ?";
        Ok(self.all(sql, [author], |row| Ok((row.get(0)?, row.get(1)?)))?.pop().unwrap_or_default())
    }

    pub fn tallies(&self) -> Result<Vec<Tally>> {
        let sql = "SELECT assignment, problem, state, judged_on, count(*), max(id) FROM submissions GROUP BY 1, 2, 3, 4";
        self.all(sql, [], |row| {
            Ok(Tally {
                assignment: row.get(0)?,
                problem: row.get(1)?,
                state: row.get(2)?,
                judged_on: row.get(3)?,
                count: row.get(4)?,
                latest: row.get(5)?,
            })
        })
    }

    /// All that waits to be judged, the earliest first. A hand-in with a judge error is put back among those.
    pub fn requeue(&self) -> Result<Vec<Submission>> {
        self.execute("UPDATE submissions SET state = 'waiting' WHERE state = 'judge-error'", [])?;
        self.all(
            &format!("SELECT {COLUMNS} FROM submissions WHERE state = 'waiting' ORDER BY id"),
            [],
            of_row,
        )
    }

    pub fn files(&self, submission: i64) -> Result<Vec<SentFile>> {
        let sql = "SELECT name, content FROM files WHERE submission = ? ORDER BY name";
        self.all(sql, [submission], |row| Ok(SentFile { name: row.get(0)?, bytes: row.get(1)? }))
    }

    /// The names and sizes of what `files` gives, in the same order.
    pub fn file_sizes(&self, submission: i64) -> Result<Vec<(String, u32)>> {
        let sql = "SELECT name, length(content) FROM files WHERE submission = ? ORDER BY name";
        self.all(sql, [submission], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// Drops what a hunt has found, since the program or the problem may be another now.
    pub fn set_outcome(&self, submission: i64, outcome: &Outcome, program: &[ProgramFile]) -> Result<()> {
        let state = match () {
            () if outcome.is_judge_error() => State::JudgeError,
            () if outcome.has_program() => State::Judged,
            () => State::NoProgram,
        };
        let judged_on = outcome.problem.map(|digest| digest.to_string());
        self.execute(
            "UPDATE submissions SET state = ?, judged_on = ? WHERE id = ?",
            params![state.name(), judged_on, submission],
        )?;
        let sql = "INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?, NULL)";
        self.execute(sql, params![submission, Json(outcome), Json(program)]).map(drop)
    }

    /// Gives `None` while the hand-in waits.
    pub fn outcome(&self, submission: &Submission) -> Result<Option<Outcome>> {
        if submission.state == State::Waiting {
            return Ok(None);
        }
        Ok(self
            .value("SELECT outcome FROM outcomes WHERE submission = ?", [submission.id])?
            .map(|Json(outcome)| outcome))
    }

    pub fn program(&self, submission: i64) -> Result<Vec<ProgramFile>> {
        let files = self.value("SELECT program FROM outcomes WHERE submission = ?", [submission])?;
        Ok(files.map(|Json(files)| files).unwrap_or_default())
    }

    pub fn hunted(&self, submission: i64) -> Result<Option<Hunted>> {
        Ok(self
            .value("SELECT hunt FROM outcomes WHERE submission = ?", [submission])?
            .map(|Json(hunted)| hunted))
    }

    pub fn set_hunted(&self, submission: i64, hunted: &Hunted) -> Result<()> {
        self.execute("UPDATE outcomes SET hunt = ? WHERE submission = ?", params![Json(hunted), submission])
            .map(drop)
    }
}
