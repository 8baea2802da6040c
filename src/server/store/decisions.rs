//! Extensions, overrides and marks by hand.

use super::{Data, Json};
use crate::class::decisions::{Decision, Decisions, HandMark};
use crate::error::Result;
use rusqlite::params;

impl Data<'_> {
    /// Every student's extension and overrides, and the marks by hand of one hand-in or else of all.
    pub fn decisions(&self, assignment: &str, hand_in: Option<&str>) -> Result<Decisions> {
        let students =
            self.all("SELECT student, decision FROM decisions WHERE assignment = ?", [assignment], |row| {
                Ok((row.get(0)?, row.get::<_, Json<Decision>>(1)?.0))
            })?;
        let sql = "SELECT mark FROM hand_marks WHERE assignment = ? AND hand_in = coalesce(?, hand_in)";
        let hand_marks =
            self.column(sql, params![assignment, hand_in])?.into_iter().map(|Json(mark)| mark).collect();
        Ok(Decisions { students: students.into_iter().collect(), hand_marks })
    }

    pub fn decision(&self, assignment: &str, student: &str) -> Result<Decision> {
        let sql = "SELECT decision FROM decisions WHERE assignment = ? AND student = ?";
        Ok(self.value(sql, [assignment, student])?.map(|Json(decision)| decision).unwrap_or_default())
    }

    pub fn set_decision(&self, assignment: &str, student: &str, decision: &Decision) -> Result<()> {
        if *decision == Decision::default() {
            return self
                .execute("DELETE FROM decisions WHERE assignment = ? AND student = ?", [assignment, student])
                .map(drop);
        }
        self.execute(
            "INSERT OR REPLACE INTO decisions VALUES (?, ?, ?)",
            params![assignment, student, Json(decision)],
        )
        .map(drop)
    }

    pub fn set_hand_mark(&self, assignment: &str, mark: &HandMark) -> Result<()> {
        let row = params![assignment, mark.hand_in, mark.problem, mark.check.to_lowercase(), Json(mark)];
        self.execute("INSERT OR REPLACE INTO hand_marks VALUES (?, ?, ?, ?, ?)", row).map(drop)
    }
}
