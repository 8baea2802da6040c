//! What takes more than one run of a course's own grader: a trial before the class, and a comparison after it.

use super::Job;
use crate::error::{Error, Result};
use crate::judge::{JudgeOptions, Judgement, PreparedProblem, Score, StopRule, Submission};
use crate::problem::Kind;
use crate::problem::graders::{Grader, GraderSystem};
use crate::program::Source;
use crate::program::find::WHOLE_HAND_IN;
use crate::text::messages::message;
use crate::text::some_of;
use std::collections::{BTreeMap, HashMap};

/// So many hand-ins must agree on a lower full mark to put one hand-in's higher one in doubt.
const AGREEING_HAND_INS: usize = 3;

impl Job {
    /// Runs the grader on a hand-in with no files. That shows what the machine lacks, and how the grader reports.
    pub(super) fn with_grader_tried(&self, mut prepared: PreparedProblem) -> Result<PreparedProblem> {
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

/// Compares the results of each grader in a batch with one another. `judgements` are those of `submissions`.
pub fn compare_results(submissions: &[Submission], judgements: &mut [Judgement]) {
    let mut by_problem = HashMap::<_, (_, Vec<_>)>::new();
    for (Submission { prepared, .. }, judgement) in submissions.iter().zip(judgements) {
        if judgement.grader.is_some() && judgement.score.is_some() {
            by_problem.entry(&prepared.problem.spec.name).or_insert((prepared, Vec::new())).1.push(judgement);
        }
    }
    for (prepared, mut judgements) in by_problem.into_values() {
        let trial = prepared.trial.as_ref().filter(|trial| trial.score.is_some());
        doubt_unusual(&mut judgements, trial);
        if prepared.problem.spec.kind.grader().is_some_and(|grader| grader.out_of.is_none()) {
            share_full_mark(&mut judgements, trial);
        }
    }
}

fn has_points(judgement: &Judgement) -> bool {
    judgement.graders_points().is_some_and(|(score, _)| score.0 > 0.0)
}

fn full_mark(judgement: &Judgement) -> Option<Score> {
    judgement.graders_points()?.1
}

/// A forged result shows in two ways: the file was written more often than for a like result, or the result has
/// none of the tests on which others agree.
fn doubt_unusual(judgements: &mut [&mut Judgement], trial: Option<&Judgement>) {
    let all = Vec::from_iter(judgements.iter().map(|judgement| &**judgement).chain(trial));
    let mut reporters = HashMap::<&str, usize>::new();
    for test in all.iter().flat_map(|judgement| &judgement.tests) {
        *reporters.entry(&test.name).or_default() += 1;
    }
    let shares_a_test = |judgement: &Judgement| judgement.tests.iter().any(|test| reporters[&*test.name] > 1);
    let has_usual_form = all
        .iter()
        .any(|judgement| shares_a_test(judgement) && (has_points(judgement) || judgement.total > 1));
    let writes = |judgement: &Judgement| judgement.grader.as_ref()?.writes;
    let is_unusual = |own: &Judgement| {
        let alike = all.iter().filter(|other| full_mark(other) == full_mark(own) && other.total == own.total);
        let is_rewritten = alike.filter_map(|other| writes(other)).any(|fewer| Some(fewer) < writes(own));
        has_points(own) && (is_rewritten || has_usual_form && !shares_a_test(own))
    };
    let unusual = Vec::from_iter(judgements.iter().map(|judgement| is_unusual(judgement)));
    for (judgement, _) in judgements.iter_mut().zip(unusual).filter(|(_, is_unusual)| *is_unusual) {
        judgement.distrust(message!("doubt-unusual-result"));
    }
}

/// A grader that stops early reports only some of its tests. So the full mark is the largest that it has reported.
fn share_full_mark(judgements: &mut [&mut Judgement], trial: Option<&Judgement>) {
    let trusted = Vec::from_iter(
        judgements
            .iter()
            .map(|judgement| &**judgement)
            .filter(|judgement| judgement.is_trusted())
            .chain(trial),
    );
    let full_marks = || trusted.iter().filter_map(|judgement| full_mark(judgement));
    let Some(largest) = full_marks().max_by(|one, other| one.0.total_cmp(&other.0)) else { return };
    let is_usual = |most: &Score| {
        let agreeing =
            trusted.iter().filter(|judgement| full_mark(judgement) == Some(*most) && has_points(judgement));
        *most != largest && agreeing.count() >= AGREEING_HAND_INS
    };
    let is_lone = full_marks().filter(|most| *most == largest).count() == 1;
    let usual = full_marks().find(is_usual).filter(|_| is_lone);
    for judgement in judgements {
        **judgement = judgement.clone().out_of(Some(largest.0));
        if let Some(usual) = usual.filter(|_| has_points(judgement)) {
            let doubt =
                message!("doubt-full-marks-differ", usual = usual.to_string(), largest = largest.to_string());
            judgement.doubt.get_or_insert(doubt);
        }
    }
}
