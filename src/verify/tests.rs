//! What `verify` finds, given scripted judgements.

use super::findings::{Finding, ProblemReport, Verification};
use super::{inputs, solutions};
use crate::check::Verdict::{self, Accepted, CompileError, RuntimeError, TimeLimit, WrongAnswer};
use crate::error::{Error, Fault};
use crate::files::Content;
use crate::judge::{Judgement, TestCase};
use crate::problem::{Aggregate, Example, Expectation, Group, Problem, Scoring, Test, VerdictRule};
use crate::program::{Source, SourceSpec};
use crate::sandbox::Tier;

/// Four tests, in the folders `small` and `large`.
fn problem() -> Problem {
    let mut problem = Problem::default();
    let test = |name: &str| Test { name: name.into(), ..Test::default() };
    problem.spec.tests = ["small/1", "small/2", "large/1", "large/2"].map(test).into();
    problem.spec.root = Group::of_tests("", 0..4);
    problem
}

/// The same tests, with 40 points for `small` and 60 for `large`.
fn scored_problem() -> Problem {
    let mut problem = problem();
    let groups = [("small", 0..2, 40.0), ("large", 2..4, 60.0)].map(|(name, tests, points)| {
        let mut group = Group::of_tests(name, tests);
        group.share_out(points, Aggregate::Min, Scoring::PassFail, &mut problem.spec.tests);
        group
    });
    (problem.spec.root, problem.spec.is_scored) = (Group::of_groups("", groups), true);
    problem
}

fn example(expected: Expectation) -> Example {
    let source = SourceSpec::trusted("a.c");
    Example { name: "a.c".into(), source, is_reference: false, expected, fallbacks: &[] }
}

fn expecting(verdict: Verdict) -> Example {
    example(Expectation::verdict(&[verdict]))
}

fn under_rule(rule: VerdictRule) -> Example {
    example(Expectation { rules: vec![rule], ..Expectation::default() })
}

fn judged(problem: &Problem, letters: &str) -> Judgement {
    let judgement = Judgement::scripted(&problem.spec, &Source::scripted("a.c", ""), letters);
    Judgement { time_limit_ms: 1000, ..judgement }
}

fn report_on(problem: &Problem, example: &Example, judgement: Judgement) -> ProblemReport {
    let mut report = ProblemReport::new("sums");
    solutions::assess(problem, example, &Ok(judgement), &mut report);
    report
}

fn messages(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| &*finding.message).collect()
}

/// The errors, on one line.
fn errors(problem: &Problem, example: &Example, letters: &str) -> String {
    messages(&report_on(problem, example, judged(problem, letters)).errors).join("; ")
}

#[test]
fn a_solution_must_get_the_verdict_of_its_folder() {
    for (verdict, letters, error) in [
        (Accepted, "....", ""),
        (WrongAnswer, ".W--", ""),
        (Accepted, "..W-", "a.c: expected AC, got WA on large/1"),
        (WrongAnswer, "....", "a.c: expected WA, got AC"),
        (WrongAnswer, "T---", "a.c: expected WA, got TLE on small/1"),
    ] {
        assert_eq!(errors(&problem(), &expecting(verdict), letters), error);
    }
}

#[test]
fn a_rule_covers_only_its_own_group() {
    let scope = Some("small".to_owned());
    let passes =
        under_rule(VerdictRule { scope: scope.clone(), permitted: vec![Accepted], ..Default::default() });
    assert_eq!(errors(&scored_problem(), &passes, "..W-"), "");
    assert_eq!(
        errors(&scored_problem(), &passes, ".W.."),
        "a.c: expected only AC in small, got WA on small/2"
    );
    let fails = under_rule(VerdictRule { scope, required: vec![WrongAnswer], ..Default::default() });
    assert_eq!(errors(&scored_problem(), &fails, "..W-"), "a.c: expected WA in small, got AC");
}

#[test]
fn a_score_must_lie_in_its_range() {
    let problem = scored_problem();
    let ranged = under_rule(VerdictRule { score: Some((30.0, 50.0)), ..Default::default() });
    assert_eq!(errors(&problem, &ranged, "..W-"), "");
    assert_eq!(
        errors(&problem, &ranged, "W-.."),
        "a.c: expected score 30 to 50, got score 60 (WA on small/1)"
    );
    let partial = example(Expectation::partial());
    assert_eq!(errors(&problem, &partial, "..W-"), "");
    for letters in ["....", "W-W-"] {
        assert!(errors(&problem, &partial, letters).contains("some of the points but not all"), "{letters}");
    }
}

#[test]
fn where_a_formats_tools_disagree_a_miss_is_only_a_warning() {
    let rule = VerdictRule { required: vec![RuntimeError], ..Default::default() };
    let strict = Expectation { rules: vec![rule], ..Expectation::verdict(&[RuntimeError]) };
    let lenient = example(Expectation { is_lenient: true, ..strict.clone() });
    let mut judgement = judged(&problem(), "W---");
    judgement.tests[2].verdict = RuntimeError;
    let report = report_on(&problem(), &lenient, judgement.clone());
    assert_eq!((report.errors.len(), report.warnings.len()), (0, 1));
    assert_eq!(report_on(&problem(), &example(strict), judgement).errors.len(), 1);
}

#[test]
fn a_time_near_the_limit_is_a_warning() {
    for (verdict, letters, time_ms, was_stopped, warns) in [
        (Accepted, "....", 500, false, false),
        (Accepted, "....", 501, false, true),
        (TimeLimit, "T---", 1499, false, true),
        (TimeLimit, "T---", 1500, false, false),
        (TimeLimit, "T---", 1100, true, false),
    ] {
        let mut judgement = judged(&problem(), letters);
        (judgement.tests[0].time_ms, judgement.tests[0].stopped) = (time_ms, was_stopped);
        let report = report_on(&problem(), &expecting(verdict), judgement);
        assert_eq!(
            (report.errors.len(), report.warnings.len()),
            (0, warns.into()),
            "{verdict} in {time_ms} ms"
        );
    }
}

#[test]
fn a_reference_that_fails_puts_the_answer_in_doubt_and_one_that_does_not_compile_is_a_judge_error() {
    let reference = Example { is_reference: true, ..expecting(Accepted) };
    assert!(
        errors(&problem(), &reference, ".W--").starts_with("test small/2: the answer does not match a.c;")
    );
    let not_compiled = Judgement { verdict: CompileError, ..judged(&problem(), "----") };
    assert_eq!(report_on(&problem(), &reference, not_compiled.clone()).errors[0].fault, Some(Fault::Judge));
    assert_eq!(report_on(&problem(), &expecting(Accepted), not_compiled).errors[0].fault, None);
}

#[test]
fn only_a_solution_that_must_merely_fail_stops_at_its_first_failure() {
    assert!(solutions::is_settled_by_a_failure(&problem(), &expecting(WrongAnswer)));
    assert!(!solutions::is_settled_by_a_failure(&scored_problem(), &expecting(WrongAnswer)));
    for verdict in [Accepted, TimeLimit] {
        assert!(!solutions::is_settled_by_a_failure(&problem(), &expecting(verdict)));
    }
}

#[test]
fn scored_groups_may_share_an_input() {
    let repeats = |problem: Problem| {
        let case = |(test, input): (&Test, &str)| {
            TestCase::new(test.clone(), input.as_bytes().to_vec().into(), Content::empty())
        };
        let cases = Vec::from_iter(problem.spec.tests.iter().zip(["1", "2", "1", "1"]).map(case));
        messages(&inputs::duplicates(&problem, &cases)).join("; ")
    };
    assert_eq!(repeats(scored_problem()), "test large/2: it has the same input as large/1");
    assert_eq!(repeats(problem()).matches("the same input as small/1").count(), 2);
}

#[test]
fn a_fault_is_reported_once_and_a_judge_error_outranks_a_bad_file() {
    let mut report = ProblemReport::new("sums");
    for error in [Error::input("bad file"), Error::judge("no compiler"), Error::input("bad file")] {
        report.add_fault(&error);
    }
    assert_eq!(messages(&report.errors), ["bad file", "no compiler"]);
    let verification = Verification {
        schema: 1,
        ok: false,
        sandbox: Tier::Full,
        problems: vec![report],
        unchanged: Vec::new(),
    };
    assert_eq!(verification.fault(), Some(Fault::Judge));
}
