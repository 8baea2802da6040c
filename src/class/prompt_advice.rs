//! Notices when programs fail only by the wording of their prompts.

use super::submissions::{Class, Judgements};
use crate::check::Verdict;
use crate::class::flag::Flag;
use crate::engine::Job;
use crate::error::Result;
use crate::judge::{JudgeOptions, Judgement, PreparedProblem, StopRule, Submission};
use std::collections::HashSet;

const FEWEST_STUDENTS: usize = 2;

/// A flag that suggests `ignore_prompts = true`, if enough of this problem's failing programs would pass with
/// that setting.
pub fn flag(
    job: &Job,
    class: &Class,
    judgements: &Judgements,
    at: usize,
    prepared: &PreparedProblem,
) -> Result<Option<Flag>> {
    if !prepared.problem.spec.kind.is_plain() {
        return Ok(None);
    }
    let suspects = judgements
        .iter()
        .filter(|(id, judgement)| id.problem == at && id.rank == 0 && may_fail_by_prompts(judgement));
    let suspects = Vec::from_iter(suspects.map(|(id, _)| *id));
    if suspects.len() < FEWEST_STUDENTS {
        return Ok(None);
    }
    let mut lenient = job.ignoring_prompts(prepared.clone())?;
    lenient.problem.spec.checks.clear();
    let options = JudgeOptions { reuses_results: true, ..JudgeOptions::new(StopRule::AtFailure) };
    let submissions = suspects.iter().map(|&id| Submission {
        prepared: &lenient,
        source: class.source(id).clone(),
        options,
    });
    let again = job.executor().judge_all(&Vec::from_iter(submissions), &|_, _| {})?;
    let passing = suspects.iter().zip(again).filter(|(_, judgement)| judgement.verdict == Verdict::Accepted);
    let students = HashSet::<usize>::from_iter(passing.map(|(id, _)| id.hand_in)).len();
    Ok((students >= FEWEST_STUDENTS)
        .then(|| Flag::FailOnlyByPrompts { problem: prepared.problem.spec.name.clone(), students }))
}

/// A differently worded prompt fails every test, and the expected or the actual output then holds words or a
/// sign such as `:`, and not only numbers.
fn may_fail_by_prompts(judgement: &Judgement) -> bool {
    let evidence = judgement.first_failure().and_then(|test| test.evidence.as_deref());
    let mut lines = evidence
        .iter()
        .flat_map(|evidence| evidence.expected.iter().chain(&evidence.got))
        .flat_map(|excerpt| &excerpt.lines);
    let is_wrong_output = matches!(judgement.verdict, Verdict::WrongAnswer | Verdict::PresentationError);
    is_wrong_output
        && judgement.passed == 0
        && lines.any(|line| {
            line.contains(|character: char| character.is_alphabetic() || ":>?".contains(character))
        })
}
