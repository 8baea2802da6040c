//! Runs a course's own grader before the class, on a hand-in with no files.

use crate::engine::Job;
use crate::error::{Error, Result};
use crate::judge::{JudgeOptions, Judgement, PreparedProblem, StopRule, Submission};
use crate::problem::Kind;
use crate::problem::graders::{Grader, GraderSystem};
use crate::program::Source;
use crate::program::find::WHOLE_HAND_IN;
use crate::text::some_of;
use std::collections::BTreeMap;

impl Job {
    /// Runs the grader on a hand-in with no files. That shows what the machine lacks, and how the grader reports.
    pub(in crate::engine) fn with_grader_tried(
        &self,
        mut prepared: PreparedProblem,
    ) -> Result<PreparedProblem> {
        let Some(grader) = prepared.problem.spec.kind.grader().cloned() else { return Ok(prepared) };
        let mut trial = self.judge_nothing(&prepared)?;
        // A file that is filled in and passes a test may be the teacher's solution.
        if let GraderSystem::Classroom(classroom) = &grader.system
            && trial.passed > 0
        {
            let (mut careful, system) =
                (prepared.clone(), GraderSystem::Classroom(classroom.with_only_build_files()));
            careful.problem.spec.kind = Kind::Grader(Grader { system, ..grader.clone() });
            let second = self.judge_nothing(&careful)?;
            if second.passed < trial.passed {
                (prepared, trial) = (careful, second);
            }
        }
        if let Some(score) = trial.graders_points().map(|(score, _)| score).filter(|score| score.0 > 0.0) {
            prepared
                .problem
                .authoring
                .warnings
                .push(format!("the grader gives {score} points for a hand-in with no files").into());
        }
        Ok(PreparedProblem { trial: Some(trial), ..prepared })
    }

    fn judge_nothing(&self, prepared: &PreparedProblem) -> Result<Judgement> {
        let prepared = &mut prepared.clone();
        prepared.problem.spec.checks.clear();
        let source =
            Source::new("nothing".as_ref(), self.judge.catalog.by_id(WHOLE_HAND_IN)?, BTreeMap::new());
        let options = JudgeOptions { reuses_results: true, ..JudgeOptions::new(StopRule::Never) };
        let judged = self.executor().judge_all(&[Submission { prepared, source, options }], &|_, _| {})?;
        judged.into_iter().next().ok_or(Error::judge("a judgement went missing"))
    }
}

/// Why no hand-in can be judged by the problem's grader, if its trial has shown that.
pub fn fault_of_grader(prepared: &PreparedProblem) -> Option<Error> {
    let (trial, spec) = (prepared.trial.as_ref()?, &prepared.problem.spec);
    if trial.grader.is_none() {
        return Some(Error::judge(trial.message.clone()?).within(format!("the grader of {}", spec.name)));
    }
    let GraderSystem::Classroom(classroom) = &spec.kind.grader()?.system else { return None };
    let files = some_of(classroom.laid_over.iter().filter(|name| !name.starts_with('.')));
    (trial.passed == trial.total && trial.total > 0 && !files.is_empty()).then(|| {
        Error::judge(format!(
            "every test of {} passes with nothing handed in, so {files} may hold a solution",
            spec.name
        ))
        .help("take the files that students write out of the teacher's folder")
    })
}
