//! Holds a judgement against what the solution's author expects. Nothing here runs a program or reads a file.

use crate::check::Verdict;
use crate::judge::{Judgement, Score, TestResult};
use crate::problem::{Expectation, Problem, VerdictRule};
use crate::text::clip;
use crate::text::units::show_points;

#[derive(Default)]
pub struct UnmetExpectations {
    pub misses: Vec<String>,
    /// Misses that are only warnings, mostly because the package format's own tools disagree on them.
    pub doubts: Vec<String>,
}

pub fn compare(problem: &Problem, expected: &Expectation, judgement: &Judgement) -> UnmetExpectations {
    let missed = || format!("expected {}, got {}", expected.label(), outcome(judgement));
    let is_listed = expected.verdicts.contains(&judgement.verdict);
    if judgement.verdict == Verdict::CompileError {
        let words = clip(&judgement.english_message(), 2000);
        return UnmetExpectations {
            misses: Vec::from_iter((!is_listed).then(|| format!("{}:\n{words}", missed()))),
            doubts: vec![],
        };
    }
    let mut broken: Vec<String> = expected.rules.iter().filter_map(|rule| breach(rule, judgement)).collect();
    let verdict_fits = is_listed || expected.verdicts.is_empty();
    let mut unmet = UnmetExpectations::default();
    match (verdict_fits, broken.is_empty()) {
        (true, false) if expected.is_lenient => unmet.doubts = broken,
        (false, true) if expected.is_lenient => {
            unmet.doubts.push(missed() + ", and the expected verdict only later")
        }
        (true, _) => unmet.misses.append(&mut broken),
        (false, _) => unmet.misses.push(missed()),
    }
    let score = judgement.score.map_or(0.0, |score| score.0);
    let is_best = match problem.spec.minimises {
        true => problem.spec.root.range.is_some_and(|(best, _)| score <= best),
        false => judgement.max_score.is_some() && judgement.has_full_score(),
    };
    if expected.is_partial && (is_best || score == 0.0 && !problem.spec.minimises) {
        unmet.misses.push(format!("expected some of the points but not all, got {}", outcome(judgement)));
    }
    if let Some(check) =
        judgement.first_failed_check().filter(|_| expected.is_accepted() && expected.score().is_none())
    {
        let why = clip(&check.message.clone().unwrap_or_default().to_string(), 2000);
        unmet.misses.push(format!("it fails the check `{}`: {why}", check.name));
    }
    let may_fall_short = problem.spec.minimises || !unmet.misses.is_empty() || expected.score().is_some();
    if expected.is_accepted() && !judgement.has_full_score() && !may_fall_short {
        unmet.doubts.push(format!("it is accepted with only {}", outcome(judgement)));
    }
    unmet
}

/// Such as "WA on secret/3", or "score 40 (TLE on secret/large/1)".
fn outcome(judgement: &Judgement) -> String {
    let verdict = judgement.first_failure().map_or(judgement.verdict.to_string(), on_test);
    match judgement.score.filter(|_| judgement.scored) {
        Some(score) => format!("score {score} ({verdict})"),
        None => verdict,
    }
}

fn on_test(test: &TestResult) -> String {
    let said =
        test.reason.as_ref().map(ToString::to_string).or(test.message.as_ref().map(ToString::to_string));
    let detail = said.as_deref().and_then(|text| text.lines().next());
    format!(
        "{} on {}{}",
        test.verdict,
        test.name,
        detail.map_or(String::new(), |text| format!(": {}", clip(text, 200)))
    )
}

fn breach(rule: &VerdictRule, judgement: &Judgement) -> Option<String> {
    let covered = || judgement.tests.iter().filter(|test| rule.covers(&test.name));
    let within = rule.scope.as_ref().map_or(String::new(), |scope| format!(" in {scope}"));
    if let Some(test) = covered().find(|test| test.verdict != Verdict::Skipped && !rule.permits(test.verdict))
    {
        return Some(format!(
            "expected only {}{within}, got {}",
            Verdict::main_ones(&rule.permitted),
            on_test(test)
        ));
    }
    if !rule.required.is_empty() && !covered().any(|test| rule.required.contains(&test.verdict)) {
        let got = covered().find(|test| test.verdict.is_failure()).map_or("AC".into(), on_test);
        return Some(format!("expected {}{within}, got {got}", Verdict::main_ones(&rule.required)));
    }
    if let Some((low, high)) = rule.score {
        let score = score_within(rule, judgement);
        if !(score.reaches(low) && Score(high).reaches(score.0)) {
            let range = if low == high {
                show_points(low)
            } else {
                format!("{} to {}", show_points(low), show_points(high))
            };
            let got = if rule.scope.is_some() { format!("score {score}") } else { outcome(judgement) };
            return Some(format!("expected score {range}{within}, got {got}"));
        }
    }
    let was_said = |words: &String| {
        covered().any(|test| test.message.as_ref().is_some_and(|said| said.to_string().contains(words)))
    };
    rule.message
        .as_ref()
        .filter(|words| !was_said(words))
        .map(|words| format!("the checker never said `{words}`{within}"))
}

fn score_within(rule: &VerdictRule, judgement: &Judgement) -> Score {
    let Some(scope) = rule.scope.as_deref().filter(|scope| *scope != "secret") else {
        return judgement.score.unwrap_or(Score(0.0));
    };
    let of_tests =
        || judgement.tests.iter().filter(|test| rule.covers(&test.name)).filter_map(|test| test.score);
    let group = judgement.groups.iter().find(|group| group.name == scope);
    group.map_or_else(|| Score(of_tests().map(|score| score.0).sum()), |group| group.score)
}
