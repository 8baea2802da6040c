//! Judges a problem's reference solution before any student's program, since a test that it fails is the
//! problem's fault.

use super::Job;
use super::examples::judge_examples_until;
use super::graders::fault_of_grader;
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::judge::{Judgement, PreparedProblem, StopRule};
use crate::text::{clip, some_of};

impl Job {
    /// Judges the reference. The inner error says how it fails. With no reference, any accepted solution that
    /// passes will do. The inner `Ok` holds a note if no such solution can run on this machine.
    pub fn check_reference(&self, prepared: &PreparedProblem) -> Result<Result<Option<String>>> {
        if let Some(fault) = fault_of_grader(prepared) {
            return Ok(Err(fault));
        }
        let mut tests_only = prepared.clone();
        tests_only.problem.spec.checks.clear();
        let (problem, mut first_fault, mut unrun) = (&prepared.problem, None, None);
        for example in problem.authoring.examples.iter().filter(|example| example.expected.is_accepted()) {
            let runs = judge_examples_until(&self.judge, self.executor(), &tests_only, &[example], &|_| {
                StopRule::AtStoppedRun
            })?;
            match runs.into_iter().next().transpose().map(|judgement| failure_of(&judgement?)) {
                Err(cause) => drop(unrun.get_or_insert(format!(
                    "{} of {} was not judged first: {cause}",
                    example.name, problem.spec.name
                ))),
                Ok(None) => return Ok(Ok(None)),
                Ok(Some(failure)) => {
                    let message = format!(
                        "{}, the reference solution of {}, {failure}",
                        example.name, problem.spec.name
                    );
                    first_fault.get_or_insert(
                        Error::judge(message)
                            .help("mend the test or the reference; `grade verify` shows more"),
                    );
                    if example.is_reference {
                        break;
                    }
                }
            }
        }
        Ok(first_fault.map_or(Ok(unrun), Err))
    }
}

/// How a judgement failed, in words that complete "the reference solution …", or `None` if it did not fail.
fn failure_of(judgement: &Judgement) -> Option<String> {
    let said = clip(&judgement.english_message(), 600);
    match judgement.verdict {
        Verdict::CompileError => Some(format!("does not compile: {said}")),
        Verdict::JudgeError => Some(format!("cannot be judged: {said}")),
        _ => {
            let first = judgement.first_failure()?;
            let failed = judgement.tests.iter().filter(|test| test.verdict.is_failure());
            let cause = judgement
                .hint
                .as_ref()
                .or(first.message.as_ref())
                .map(|cause| format!(": {}", clip(&cause.to_string(), 300)));
            Some(format!(
                "fails {}{}",
                some_of(failed.map(|test| format!("{} ({})", test.name, test.verdict))),
                cause.unwrap_or_default()
            ))
        }
    }
}
