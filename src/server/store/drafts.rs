//! A rejudge's outcomes, which change no mark until the teacher applies them.

use super::{Data, Json};
use crate::class::ongoing::{Outcome, ProgramFile};
use crate::error::Result;
use rusqlite::params;

impl Data<'_> {
    /// Makes an empty draft for each judged attempt on the problem, and gives their ids.
    pub fn begin_drafts(&self, assignment: &str, problem: &str) -> Result<Vec<i64>> {
        let sql = "INSERT INTO drafts (submission) SELECT id FROM submissions
            WHERE assignment = ? AND problem = ? AND state != 'waiting' RETURNING submission";
        self.column(sql, [assignment, problem])
    }

    pub fn empty_drafts(&self) -> Result<Vec<i64>> {
        self.column("SELECT submission FROM drafts WHERE outcome IS NULL ORDER BY submission", [])
    }

    pub fn has_empty_draft(&self, submission: i64) -> Result<bool> {
        Ok(self
            .value::<i64>("SELECT 1 FROM drafts WHERE submission = ? AND outcome IS NULL", [submission])?
            .is_some())
    }

    /// How many of the assignment's drafts are judged, and how many it has.
    pub fn count_drafts(&self, assignment: &str) -> Result<(u32, u32)> {
        let sql = "SELECT coalesce(sum(typeof(outcome) != 'null'), 0), count(*)
            FROM drafts JOIN submissions ON id = submission WHERE assignment = ?";
        Ok(self.all(sql, [assignment], |row| Ok((row.get(0)?, row.get(1)?)))?.pop().unwrap_or_default())
    }

    pub fn fill_draft(&self, submission: i64, outcome: &Outcome, program: &[ProgramFile]) -> Result<()> {
        let sql = "UPDATE drafts SET outcome = ?, program = ? WHERE submission = ? AND outcome IS NULL";
        self.execute(sql, params![Json(outcome), Json(program), submission]).map(drop)
    }

    pub fn draft(&self, submission: i64) -> Result<Option<Outcome>> {
        Ok(self
            .value("SELECT outcome FROM drafts WHERE submission = ?", [submission])?
            .map(|Json(outcome)| outcome))
    }

    pub fn apply_drafts(&self, assignment: &str) -> Result<()> {
        let sql = "SELECT submission FROM drafts JOIN submissions ON id = submission WHERE assignment = ?";
        for submission in self.column::<i64>(sql, [assignment])? {
            let program = self.value::<Json<Vec<ProgramFile>>>(
                "SELECT program FROM drafts WHERE submission = ?",
                [submission],
            )?;
            if let Some((outcome, Json(program))) = self.draft(submission)?.zip(program) {
                self.set_outcome(submission, &outcome, &program)?;
            }
        }
        self.discard_drafts(assignment)
    }

    pub fn discard_drafts(&self, assignment: &str) -> Result<()> {
        let sql = "DELETE FROM drafts WHERE submission IN (SELECT id FROM submissions WHERE assignment = ?)";
        self.execute(sql, [assignment]).map(drop)
    }
}
