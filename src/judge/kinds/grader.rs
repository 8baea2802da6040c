//! A course's own grader says what the tests are, and how each ends. `judge/graders/` runs it.

use super::{KindOfProblem, TestTask};
use crate::error::Result;
use crate::judge::graders;
use crate::judge::judgement::Judgement;
use crate::judge::runner::Passes;
use crate::problem::graders::Grader;

/// The grader runs whole, so no test is run pass by pass.
impl Passes for Grader {}

impl KindOfProblem for Grader {
    fn judge_whole(&self, task: TestTask, blank: &Judgement) -> Option<Result<Judgement>> {
        let runner = task.runner;
        let report = graders::run(runner.judge, runner.spec, self, &runner.program, task.options);
        Some(report.map(|report| report.into_judgement(blank.clone(), self.out_of)))
    }
}
