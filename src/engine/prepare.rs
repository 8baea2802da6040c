//! Gives a problem what it still needs: built checkers, generated inputs, answers and a time limit.

use super::{Job, time_limit};
use crate::error::Result;
use crate::judge::PreparedProblem;
use crate::problem::{FinalNewline, Problem, Remedy, TestKind};
use crate::program::Source;
use crate::text::messages::message;
use rayon::prelude::*;
use std::time::Duration;

/// What the command line changes in a problem.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub without_bonuses: bool,
    pub without_final_newline: bool,
    pub tests: Vec<String>,
    pub samples: bool,
    /// Whether an input with no answer is run and its output shown. Otherwise such an input is an error.
    pub shows_unanswered: bool,
}

impl Overrides {
    pub fn change_limits(&self, problem: &mut Problem) {
        let limits = &mut problem.spec.limits;
        (limits.time, limits.memory) = (self.time.or(limits.time), self.memory.unwrap_or(limits.memory));
        limits.has_bonuses &= !self.without_bonuses;
        if self.without_final_newline {
            problem.authoring.final_newline = FinalNewline::AsWritten;
        }
    }
}

impl Job {
    pub fn prepare(&self, problem: &Problem, overrides: &Overrides) -> Result<PreparedProblem> {
        let (judge, mut whole) = (&*self.judge, problem.clone());
        if let Some(obstacle) = problem
            .authoring
            .obstacle
            .as_ref()
            .filter(|obstacle| !(obstacle.remedy == Remedy::Samples && overrides.samples))
        {
            return Err(obstacle.error.clone());
        }
        overrides.change_limits(&mut whole);
        if whole.spec.limits.time.is_none() {
            time_limit::prefer_pypy(judge, &mut whole);
        }
        let mut selected = whole.clone();
        selected.select(&overrides.tests, overrides.samples)?;
        if overrides.shows_unanswered {
            mark_unanswered(&mut selected);
        }
        let prepared = self.with_grader_tried(self.with_cases(selected)?)?;
        // A time limit is inferred from all the tests, even if only some are selected to run.
        let inferred = match whole.spec.limits.time {
            Some(_) => return Ok(prepared),
            None if whole.spec.tests.len() == prepared.cases.len() => time_limit::infer(judge, &prepared)?,
            None => time_limit::infer(judge, &self.with_cases(whole)?)?,
        };
        Ok(prepared.with_inferred_time_limit(inferred))
    }

    /// As `prepare`, while `sources` are compiled alongside. A build error is ignored here, since judging
    /// meets it again and reports it.
    pub fn prepare_while_building(
        &self,
        problem: &Problem,
        overrides: &Overrides,
        sources: &[Source],
    ) -> Result<PreparedProblem> {
        let build = || sources.par_iter().for_each(|source| drop(self.judge.build(&problem.spec, source)));
        rayon::join(|| self.prepare(problem, overrides), build).0
    }
}

fn mark_unanswered(problem: &mut Problem) {
    if problem.has_reference() || !problem.spec.needs_answers() || problem.spec.is_scored {
        return;
    }
    let unanswered = problem.spec.tests.iter_mut().filter(|test| {
        !test.has_stored_answer() && test.origin.recipe.is_none() && test.origin.answer_recipe.is_none()
    });
    let count = unanswered.map(|test| test.kind = TestKind::Unanswered).count();
    if count > 0 {
        problem.spec.caveat = Some(message!("caveat-unanswered", count = count));
    }
}
