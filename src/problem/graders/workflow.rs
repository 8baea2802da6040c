//! GitHub Classroom's workflows. In the later form, their steps use its three grading actions. In the earlier one,
//! they only prepare for the runner of `autograding.json`.

use super::step::{Expected, Method, Step, StepKind, number, time};
use crate::error::{Error, Result};
use crate::files::{UserFiles, config};
use crate::problem::folder;
use crate::problem::yaml::Yaml;
use std::path::{Path, PathBuf};

const COMMAND: &str = "/autograding-command-grader";
const INPUT_OUTPUT: &str = "/autograding-io-grader";
const PYTHON: &str = "/autograding-python-grader";
const RUNNER: &str = "education/autograding";
const REPORTER: &str = "/autograding-grading-reporter";
/// Actions that change nothing of what the tests see.
const WITHOUT_EFFECT: [&str; 3] = ["actions/checkout", "actions/cache", "actions/upload-artifact"];
const USUAL_MINUTES: f64 = 10.0;

pub fn files_with_tests(repository: &Path) -> Vec<PathBuf> {
    files_that_use(repository, is_grading)
}

pub fn files_with_runner(repository: &Path) -> Vec<PathBuf> {
    files_that_use(repository, |action| action.contains(RUNNER))
}

fn files_that_use(repository: &Path, is_wanted: fn(&str) -> bool) -> Vec<PathBuf> {
    let has_tests = |path: &PathBuf| {
        let is_yaml = ["yml", "yaml"].contains(&&*folder::extension(path));
        is_yaml
            && config::peek(path).is_ok_and(|text| {
                text.lines().any(|line| !line.trim_start().starts_with('#') && is_wanted(line))
            })
    };
    folder::entries(&repository.join(".github/workflows"))
        .unwrap_or_default()
        .into_iter()
        .filter(has_tests)
        .collect()
}

fn is_grading(action: &str) -> bool {
    [COMMAND, INPUT_OUTPUT, PYTHON].iter().any(|name| action.contains(name))
}

fn action_of(step: &Yaml) -> String {
    step.get("uses").text().unwrap_or_default().split('@').next().unwrap_or_default().into()
}

fn unsupported(value: &Yaml, what: &str) -> Error {
    value
        .blame(format!("{what} is not supported"))
        .help("take it out of the teacher's copy, if the tests can do without it")
}

/// The steps of a workflow that has Classroom's grading actions.
pub fn steps(file: &Path, notes: &mut Vec<String>, user_files: &UserFiles) -> Result<Vec<Step>> {
    steps_up_to_last_test(file, is_grading, notes, user_files)
}

/// The steps that prepare for the runner of `autograding.json`.
pub fn steps_before_runner(
    file: &Path,
    notes: &mut Vec<String>,
    user_files: &UserFiles,
) -> Result<Vec<Step>> {
    steps_up_to_last_test(file, |action| action == RUNNER, notes, user_files)
}

fn steps_up_to_last_test(
    file: &Path,
    runs_tests: fn(&str) -> bool,
    notes: &mut Vec<String>,
    user_files: &UserFiles,
) -> Result<Vec<Step>> {
    let workflow = Yaml::read_strictly(file, user_files)?;
    let jobs = workflow.get("jobs");
    let is_test = |step: &Yaml| runs_tests(&action_of(step));
    let has_tests = |(_, job): &(String, Yaml)| job.get("steps").items().iter().any(is_test);
    let [(_, job)] = &Vec::from_iter(jobs.entries().into_iter().filter(has_tests))[..] else {
        return Err(unsupported(&jobs, "a workflow without exactly one job of tests"));
    };
    if let Some(key) =
        ["container", "services", "strategy", "defaults"].into_iter().find(|key| job.get(key).is_set())
    {
        return Err(unsupported(&job.get(key), &format!("a job's `{key}`")));
    }
    if workflow.get("defaults").is_set() {
        return Err(unsupported(&workflow.get("defaults"), "a workflow's `defaults`"));
    }
    let all = job.get("steps").items();
    let reporter = all.iter().find(|step| action_of(step).ends_with(REPORTER));
    // What follows the last test cannot change a mark.
    let count = all.iter().rposition(is_test).map_or(0, |last| last + 1);
    let mut steps = Vec::new();
    for step in &all[..count] {
        let action = action_of(step);
        if action == RUNNER && runs_tests(&action) {
            // The runner's tests are read from `autograding.json`.
            continue;
        } else if action.starts_with("actions/setup-") {
            notes.push(format!("this machine's own tools are used in place of {action}"));
        } else if let Some(other) = step.get("with").get("repository").text() {
            return Err(unsupported(step, &format!("fetching the repository {other}")));
        } else if !WITHOUT_EFFECT.contains(&&*action) {
            let mut own = step_of(step, &action)?;
            // The command and input-output actions do not pass the workflow's `env` on to their commands.
            if own.kind != StepKind::Test {
                let variables =
                    [&workflow, job, step].into_iter().flat_map(|level| level.get("env").entries());
                own.variables =
                    variables.map(|(name, value)| Ok((name, text(value)?))).collect::<Result<_>>()?;
            }
            if own.points > 0.0 && reporter.is_some_and(|reporter| !reports(reporter, step)) {
                notes.push(format!(
                    "`{}` earns nothing, since the workflow's reporter is not given its result",
                    own.name
                ));
                own.points = 0.0;
            }
            steps.push(own);
        }
    }
    Ok(steps)
}

fn reports(reporter: &Yaml, step: &Yaml) -> bool {
    let result = format!("steps.{}.outputs", step.get("id").text().unwrap_or_default()).to_lowercase();
    let runners = reporter.get("with").get("runners").text().unwrap_or_default();
    runners.split(',').any(|runner| {
        let variable = reporter.get("env").get(&format!("{}_RESULTS", runner.trim().to_uppercase()));
        variable.text().is_some_and(|value| value.to_lowercase().contains(&result))
    })
}

/// An action gets each of its inputs without the whitespace at its ends.
fn text(value: Yaml) -> Result<String> {
    let text = value.text().unwrap_or_default();
    match text.contains("${{") {
        true => Err(unsupported(&value, "an expression in `${{ }}`")),
        false => Ok(text.trim().into()),
    }
}

fn step_of(step: &Yaml, action: &str) -> Result<Step> {
    let with = step.get("with");
    if step.get("if").text().is_some_and(|condition| !condition.contains("always()")) {
        return Err(unsupported(&step.get("if"), "a step's condition"));
    } else if action.is_empty() {
        return preparation(step);
    } else if !is_grading(action) {
        return Err(unsupported(&step.get("uses"), &format!("the action {action}")));
    }
    let required = |key: &str| {
        Some(text(with.get(key)))
            .filter(|text| !matches!(text.as_deref(), Ok("")))
            .unwrap_or(Err(with.get(key).blame("it is missing")))
    };
    let usual = Step {
        name: with.get("test-name").or(step.get("name")).text().unwrap_or("pytest".into()),
        setup: text(with.get("setup-command"))?,
        time: time(&with.get("timeout"), USUAL_MINUTES)?,
        points: number(&with.get("max-score"))?.unwrap_or_default().trunc(),
        ..Step::default()
    };
    if action.ends_with(PYTHON) {
        return Ok(Step { kind: StepKind::Pytest, ..usual });
    } else if action.ends_with(COMMAND) {
        return Ok(Step { run: required("command")?, ..usual });
    }
    let method = match &*required("comparison-method")? {
        "exact" => Method::Exact,
        "contains" => Method::Contains,
        "regex" => Method::Regex,
        _ => return Err(with.get("comparison-method").blame("expected exact, contains or regex")),
    };
    let expected = Some(Expected { text: required("expected-output")?, method, joins_line_ends: false });
    Ok(Step { run: required("command")?, input: text(with.get("input"))?, expected, ..usual })
}

fn preparation(step: &Yaml) -> Result<Step> {
    if step.get("shell").text().is_some_and(|shell| !["bash", "sh"].contains(&&*shell)) {
        return Err(unsupported(&step.get("shell"), "a shell other than bash"));
    }
    let mut lines = Vec::new();
    let folder = text(step.get("working-directory"))?;
    lines.extend((!folder.is_empty()).then(|| format!("cd {}", shell_quoted(&folder))));
    lines.push(text(step.get("run"))?);
    Ok(Step {
        name: step.get("name").text().unwrap_or("preparation".into()),
        kind: StepKind::Preparation {
            must_succeed: step.get("continue-on-error").text().as_deref() != Some("true"),
        },
        run: lines.join("\n"),
        time: time(&step.get("timeout-minutes"), USUAL_MINUTES)?,
        ..Step::default()
    })
}

fn shell_quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
