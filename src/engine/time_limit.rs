//! Infers a time limit from the example solutions, as the ICPC formats prescribe.

use super::examples::{judge_examples, with_pypy_first};
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::judge::{Judge, Judgement, PreparedProblem};
use crate::problem::{Example, Margins, Problem, VerdictRule};
use std::time::Duration;

/// The ICPC format's own tools run Python under PyPy, so a limit that is inferred under it is the same as theirs.
pub fn prefer_pypy(judge: &Judge, problem: &mut Problem) {
    for example in &mut problem.authoring.examples {
        if let Some(under_pypy) = with_pypy_first(judge, example) {
            problem.spec.is_timed_with_pypy |= example.expected.is_accepted();
            *example = under_pypy;
        }
    }
}

pub fn infer(judge: &Judge, prepared: &PreparedProblem) -> Result<Duration> {
    let problem = &prepared.problem;
    let examples: Vec<_> = problem
        .authoring
        .examples
        .iter()
        .filter(|example| !timed_tests(problem, example).is_empty())
        .collect();
    let runs = examples.iter().zip(judge_examples(judge, judge, prepared, &examples)?);
    let (mut slowest, mut first_fault) = (None, None);
    for (example, run) in runs {
        let fault = match run {
            Err(cause) => cause.to_string(),
            Ok(Judgement { verdict: Verdict::JudgeError, message, .. }) => {
                return Err(Error::judge(message.unwrap_or_default()).within(&example.name));
            }
            Ok(judgement) if judgement.passed == 0 => format!("it got {}", judgement.verdict),
            Ok(judgement) => {
                let tests = timed_tests(problem, example).into_iter().map(|at| &judgement.tests[at]);
                slowest = slowest.max(tests.filter(|test| !test.stopped).map(|test| test.time_ms).max());
                continue;
            }
        };
        first_fault.get_or_insert(format!("{}: {fault}", example.name));
    }
    let message =
        format!("{} states no time limit, and no accepted solution ran to infer one", problem.spec.name);
    let error = match first_fault {
        Some(fault) => Error::judge(format!("{message} ({fault})")),
        None => Error::input(message),
    };
    slowest
        .map(|time| rounded_up(time, problem.authoring.margins))
        .ok_or(error.help("give one with --time-limit"))
}

/// The tests on which the example must not be too slow.
fn timed_tests(problem: &Problem, example: &Example) -> Vec<usize> {
    let expected = &example.expected;

    let by_default = |rule: &VerdictRule| {
        if problem.authoring.policies.only_accepted_bound_time {
            expected.is_accepted()
        } else {
            !rule.permits(Verdict::TimeLimit)
        }
    };
    let must_be_quick = |name: &str| expected.bounds_time_below(name, by_default);
    (0..problem.spec.tests.len()).filter(|&at| must_be_quick(&problem.spec.tests[at].name)).collect()
}

fn rounded_up(slowest_ms: u64, margins: Margins) -> Duration {
    let steps = (slowest_ms as f64 / 1000.0 * margins.accepted / margins.resolution - 1e-9).ceil().max(1.0);
    Duration::from_millis((steps * margins.resolution * 1000.0).round() as u64)
}

#[test]
fn the_limit_is_the_smallest_step_that_leaves_the_margin() {
    let limit = |ms, accepted, resolution| {
        rounded_up(ms, Margins { accepted, resolution, too_slow: 2.0 }).as_millis()
    };
    assert_eq!([limit(0, 5.0, 1.0), limit(200, 5.0, 1.0), limit(201, 5.0, 1.0)], [1000, 1000, 2000]);
    assert_eq!([limit(150, 2.0, 0.1), limit(151, 2.0, 0.1)], [300, 400]);
}
