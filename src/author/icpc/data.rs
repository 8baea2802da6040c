//! Writes a package's `data/` folder, with a `testdata.yaml` in each group.

use super::cannot_express;
use crate::author::draft::Draft;
use crate::author::subtasks::{self, Subtask};
use crate::check::Spacing;
use crate::error::{Error, Result};
use crate::judge::PreparedProblem;
use crate::problem::{Aggregate, Problem, Scoring, Test};
use crate::text::units::show_points;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

pub fn write(prepared: &PreparedProblem, subtasks: &[Subtask], draft: &Draft) -> Result<()> {
    let (problem, names) = (&prepared.problem, subtasks::test_names(&prepared.problem, subtasks));
    let mut settings: BTreeMap<&str, Value> = BTreeMap::new();
    for (case, name) in prepared.cases.iter().zip(&names) {
        draft.copy(&format!("data/{name}.in"), case.input())?;
        draft.copy(&format!("data/{name}.ans"), case.answer())?;
        let (folder, own) = (name.rsplit_once('/').unwrap_or_default().0, flags(problem, &case.test));
        if *settings.entry(folder).or_insert_with(|| own.clone()) != own {
            return Err(cannot_express("tests of one group that are checked or validated in different ways"));
        }
    }
    let mut files: BTreeMap<String, Value> =
        settings.into_iter().map(|(key, value)| (format!("{key}/"), value)).collect();
    for (folder, scoring) in scoring(problem, subtasks)? {
        let known = files.entry(folder).or_insert(json!({}));
        for (key, value) in scoring.as_object().into_iter().flatten() {
            known[key] = value.clone();
        }
    }
    for (folder, settings) in files.iter().filter(|(_, settings)| **settings != json!({})) {
        draft.write(
            &format!("data/{folder}testdata.yaml"),
            serde_saphyr::to_string(settings).map_err(Error::internal)?,
        )?;
    }
    subtasks.iter().try_for_each(|subtask| link_required(subtask, subtasks, &names, draft))
}

fn flags(problem: &Problem, test: &Test) -> Value {
    let (comparison, mut output) = (&test.comparison, test.checker_args.clone());
    if problem.spec.checkers.is_empty() && problem.spec.kind.interactor().is_none() {
        output.extend((!comparison.ignore_case).then(|| "case_sensitive".into()));
        output.extend((comparison.spacing == Spacing::Exact).then(|| "space_change_sensitive".into()));
        output.extend(
            comparison.absolute_tolerance.map(|tolerance| format!("float_absolute_tolerance {tolerance}")),
        );
        output.extend(
            comparison.relative_tolerance.map(|tolerance| format!("float_relative_tolerance {tolerance}")),
        );
    }
    let input = test.origin.validator_args.get("").cloned().unwrap_or_default();
    let both = [("input_validator_flags", input), ("output_validator_flags", output)].into_iter();
    both.filter(|(_, words)| !words.is_empty()).map(|(key, words)| (key, words.join(" "))).collect()
}

fn scoring(problem: &Problem, subtasks: &[Subtask]) -> Result<Vec<(String, Value)>> {
    if !problem.spec.is_scored {
        return Ok(Vec::new());
    }
    let range = |points: f64| format!("0 {}", show_points(points));
    let (total, in_turn) =
        (range(problem.spec.max_score().unwrap_or(0.0)), "first_error accept_if_any_accepted");
    let mut all = vec![
        ("".into(), json!({"on_reject": "continue", "range": total, "grader_flags": "ignore_sample"})),
        ("secret/".into(), json!({"on_reject": "continue", "range": total, "grader_flags": in_turn})),
        ("sample/".into(), json!({"accept_score": 0, "range": "0 0", "grader_flags": "first_error"})),
    ];
    for subtask in subtasks {
        let Some(points) = subtask.points.filter(|_| subtask.scoring != Scoring::ByChecker) else {
            return Err(cannot_express("scores that the checker gives"));
        };
        let worth = |at: &usize| problem.spec.tests[*at].points;
        let settings = match subtask.aggregate {
            Aggregate::Min => {
                json!({"on_reject": "break", "accept_score": points, "grader_flags": "min", "range": range(points)})
            }
            _ if !subtask.requires.is_empty() => {
                return Err(cannot_express("a summed group that requires another"));
            }
            _ if subtask.tests.iter().any(|at| worth(at) != worth(&subtask.tests[0])) => {
                return Err(cannot_express("tests of different weights in one group"));
            }
            // Each test's score is rounded down, so that the sum stays within the group's range.
            _ => {
                json!({"accept_score": (points / subtask.tests.len() as f64 * 1e9).floor() / 1e9, "range": range(points)})
            }
        };
        all.push((format!("secret/{}/", subtask.name), settings));
    }
    Ok(all)
}

/// The legacy format has no dependencies between groups, so a group gets links to the tests of the
/// groups that it requires.
fn link_required(subtask: &Subtask, all: &[Subtask], names: &[String], draft: &Draft) -> Result<()> {
    let (mut required, mut pending) = (BTreeSet::new(), subtask.requires.clone());
    while let Some(name) = pending.pop() {
        pending.extend(
            all.iter().filter(|subtask| subtask.name == name).flat_map(|subtask| subtask.requires.clone()),
        );
        required.insert(if name == "sample" { "sample/".into() } else { format!("secret/{name}/") });
    }
    for name in names.iter().filter(|name| required.iter().any(|folder: &String| name.starts_with(folder))) {
        let own = name.trim_start_matches("secret/").replace('/', "-");
        for extension in ["in", "ans"] {
            draft.link(
                &format!("data/secret/{}/also-{own}.{extension}", subtask.name),
                &format!("../../{name}.{extension}"),
            )?;
        }
    }
    Ok(())
}
