//! A failure on one of a problem's stored tests is known long before its generated tests can be made.

use super::second_look::SecondLook;
use super::{StopRule, SubmissionResult, SubmitRequest};
use crate::check::Verdict;
use crate::engine::{Generators, Job};
use crate::judge::Judgement;
use crate::problem::{Group, Problem, Test};
use crate::program::Source;

/// The problem with only the tests that come before the first one that has to be made. Gives `None` if
/// there is no wait to save, or if more than the first failure is wanted.
pub fn part_to_try_first(job: &Job, problem: &Problem, request: &SubmitRequest) -> Option<Problem> {
    let SubmitRequest { options, overrides, is_for_marks, .. } = request;
    let ends_at_failure = options.stop == StopRule::AtFailure
        && !is_for_marks
        && !problem.spec.is_scored
        && problem.spec.checks.is_empty();
    // Prompts, and a time limit that is not stated, are learned from all the tests.
    let has_all_rules =
        overrides.time.or(problem.spec.limits.time).is_some() && problem.spec.kind.prompts().is_none();
    let has_wait = || !Generators::new(&job.judge, problem).with_work_to_do().is_empty();
    (request.is_of_all_tests() && ends_at_failure && has_all_rules && has_wait()).then_some(())?;

    let is_stored = |test: &&Test| {
        !test.origin.is_optional && test.origin.written_input().is_some() && test.has_stored_answer()
    };
    let mut part = problem.clone();
    part.spec.tests.truncate(problem.spec.tests.iter().take_while(is_stored).count());
    part.spec.root = Group::of_tests("", 0..part.spec.tests.len());
    Some(part)
}

/// The result for the whole problem, if the program does not compile or fails a test of `part`. Any error is
/// left for the judging of the whole problem to meet.
pub fn failure(
    job: &Job,
    whole: &Problem,
    part: &Problem,
    source: &Source,
    request: &SubmitRequest,
) -> Option<SubmissionResult> {
    let prepared = job.prepare(part, &request.overrides).ok()?;
    let judgement = job.judge.judge(&prepared, source, request.options, &|_| {});
    let look =
        SecondLook { job, request, prepared, source: source.clone(), judgement }.reconsidered().ok()?;
    let verdict = look.judgement.verdict;
    (verdict == Verdict::CompileError || Verdict::OF_FAILED_TESTS.contains(&verdict)).then_some(())?;
    let mut result = look.result().ok()?;
    let unrun = Judgement::blank(&whole.spec, source, job.tier()).tests.split_off(part.spec.tests.len());
    result.judgement.add_skipped(unrun);
    Some(result)
}
