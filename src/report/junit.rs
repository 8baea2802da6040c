//! JUnit XML, with a case for each solution: of a verification, or of a user's own solutions.

use super::terminal;
use crate::check::Verdict;
use crate::error::{Error, Fault, Result};
use crate::submit::SubmissionResult;
use crate::text::display::safe;
use crate::text::messages::{Locale, message};
use crate::verify::{Finding, ProblemReport, Verification};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::time::Duration;

pub fn render(verification: &Verification, is_strict: bool) -> Result<String> {
    let mut report = Report::new("grade verify");
    for problem in &verification.problems {
        let mut suite = TestSuite::new(safe(&problem.problem));
        suite.add_test_case(case(problem, None, is_strict));
        suite.add_test_cases(
            problem.solutions.iter().map(|solution| case(problem, Some(&solution.path), is_strict)),
        );
        report.add_test_suite(suite);
    }
    report.to_string().map_err(Error::internal)
}

/// One suite for all the solutions. One that cannot be judged is skipped.
pub fn of_solutions(results: &[SubmissionResult], locale: Locale) -> Result<String> {
    let case = |result: &SubmissionResult| {
        let judgement = &result.judgement;
        let mut status = match judgement.verdict {
            Verdict::JudgeError => TestCaseStatus::non_success(NonSuccessKind::Error),
            _ if result.has_failed() => TestCaseStatus::non_success(NonSuccessKind::Failure),
            _ if result.is_unjudged() => TestCaseStatus::skipped(),
            _ => TestCaseStatus::success(),
        };
        let whole = terminal::plain(&terminal::judgement::render(result, locale, false, false));
        let reason = terminal::repository::reason(result).unwrap_or(message!("hunt-found-one"));
        status
            .set_message(safe(locale.say(&reason).lines().next().unwrap_or_default()))
            .set_description(whole.clone());
        let mut case = TestCase::new(safe(&judgement.submission), status);
        case.set_classname(safe(&locale.say(&result.problem())))
            .set_time(Duration::from_millis(judgement.time_ms));
        if judgement.verdict == Verdict::Accepted && !result.has_failed() {
            case.set_system_out(whole);
        }
        case
    };
    let (mut report, mut suite) = (Report::new("grade"), TestSuite::new("solutions"));
    suite.add_test_cases(results.iter().map(case));
    report.add_test_suite(suite);
    report.to_string().map_err(Error::internal)
}

/// The JUnit case for a solution or, if `solution` is `None`, for the problem's tests, checker and limits.
fn case(problem: &ProblemReport, solution: Option<&str>, is_strict: bool) -> TestCase {
    let own = |findings: &[Finding]| -> Vec<Finding> {
        findings.iter().filter(|finding| finding.solution.as_deref() == solution).cloned().collect()
    };
    let (mut errors, warnings, skipped) =
        (own(&problem.errors), own(&problem.warnings), own(&problem.skipped));
    let lines = |findings: &[Finding]| {
        safe(&Vec::from_iter(findings.iter().map(|finding| &*finding.message)).join("\n"))
    };
    if is_strict {
        errors.extend(warnings.iter().chain(&skipped).cloned());
    }
    let is_fault = errors.iter().any(|error| error.fault == Some(Fault::Judge));
    let (mut status, causes) = match () {
        () if is_fault => (TestCaseStatus::non_success(NonSuccessKind::Error), &errors),
        () if !errors.is_empty() => (TestCaseStatus::non_success(NonSuccessKind::Failure), &errors),
        () if !skipped.is_empty() && solution.is_some() => (TestCaseStatus::skipped(), &skipped),
        () => (TestCaseStatus::success(), &errors),
    };
    if let Some(first) = lines(causes).lines().next() {
        status.set_message(first).set_description(lines(causes));
    }
    let mut case = TestCase::new(safe(solution.unwrap_or("tests and limits")), status);
    case.set_classname(safe(&problem.problem));
    if !warnings.is_empty() || !skipped.is_empty() {
        case.set_system_out(lines(&[warnings, skipped].concat()));
    }
    case
}
