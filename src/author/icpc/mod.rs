//! Writes a problem as an ICPC package. The legacy format is used, except for a multi-pass problem, which
//! that format cannot express.

mod data;
mod programs;
mod statement;

use super::draft::Draft;
use super::subtasks;
use crate::check::{Spacing, Verdict};
use crate::engine::judge_examples;
use crate::error::{Context, Error, Result};
use crate::files::Digest;
use crate::judge::{Judge, Judgement, PreparedProblem};
use crate::problem::{Example, Problem, folder};
use crate::text::units::MB;
use serde_json::json;

fn cannot_express(feature: &str) -> Error {
    super::cannot_express("an ICPC package", feature)
}

/// The problem must have no language bonuses, since the format has none.
pub fn write(judge: &Judge, prepared: &PreparedProblem, draft: &Draft) -> Result<Vec<String>> {
    let (problem, mut notes) = (&prepared.problem, Vec::new());
    if problem.spec.kind.input_file().is_some() || problem.spec.kind.output_file().is_some() {
        return Err(cannot_express("input or output through named files"));
    } else if problem.spec.tests.iter().any(|test| !test.args.is_empty() || !test.origin.files.is_empty()) {
        return Err(cannot_express("arguments or files for the submission"));
    }
    let is_legacy = problem.spec.limits.passes == 1;
    let subtasks = subtasks::of(problem).map_err(cannot_express)?;
    data::write(prepared, &subtasks, draft)?;
    draft.copy_includes(problem)?;
    programs::write_input_validators(judge, prepared, draft, &mut notes)?;
    let validator_folder = if is_legacy { "output_validators/validator" } else { "output_validator" };
    let has_validator = programs::write_output_validator(judge, prepared, draft, validator_folder)?;
    if !has_validator && problem.spec.tests.iter().any(|test| test.comparison.spacing == Spacing::Lines) {
        notes.push("the package's comparison does not tell a line break from a space".into());
    }
    let text = problem.statement("en", &judge.user_files)?.unwrap_or_default();
    let kind = problem.statement_file("en").map(|path| folder::extension(path)).unwrap_or_default();
    let statement_folder = if is_legacy { "problem_statement" } else { "statement" };
    draft.write(
        &format!("{statement_folder}/problem.en.tex"),
        statement::tex(problem.title("en"), &text, &kind),
    )?;
    for (language, path) in problem.metadata.statements.iter().filter(|(language, _)| *language != "en") {
        let name = format!("attachments/statement.{language}.{}", folder::extension(path));
        draft.write(&name, std::fs::read(path).or_unreadable(path)?)?;
    }
    let slowest_ms = write_submissions(judge, prepared, draft, &mut notes)?;
    let manifest = manifest(prepared, is_legacy, has_validator, slowest_ms);
    draft.write("problem.yaml", serde_saphyr::to_string(&manifest).map_err(Error::internal)?)?;
    draft.write(".timelimit", format!("{}\n", prepared.time_limit().as_secs_f64()))?;
    Ok(notes)
}

fn manifest(
    prepared: &PreparedProblem,
    is_legacy: bool,
    has_validator: bool,
    slowest_ms: u64,
) -> serde_json::Value {
    let (problem, limits) = (&prepared.problem, &prepared.problem.spec.limits);
    let hex =
        Digest::of_bytes(format!("{} {}", problem.spec.name, problem.title("en")).as_bytes()).to_string();
    let uuid = format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30]);
    let largest_answer = prepared.cases.iter().map(|case| case.answer().size()).max().unwrap_or(0);
    let output = limits.output.unwrap_or((2 * largest_answer + MB).max(8 * MB));
    let mut manifest = json!({
        "name": problem.title("en"),
        "uuid": uuid,
        "limits": {"memory": limits.memory.div_ceil(MB), "output": output.div_ceil(MB)},
    });
    let is_interactive = problem.spec.kind.interactor().is_some();
    if is_legacy {
        // A legacy package cannot state a time limit, only a multiple of its slowest
        // accepted solution's time.
        let multiple = prepared.time_limit().as_millis() as u64 * 3 / 4 / slowest_ms.max(1);
        manifest["limits"]["time_multiplier"] = multiple.clamp(2, 20).into();
        manifest["limits"]["time_safety_margin"] = problem.authoring.margins.too_slow.into();
        manifest["type"] = if problem.spec.is_scored { "scoring" } else { "pass-fail" }.into();
        let validation = if is_interactive { "custom interactive" } else { "custom" };
        manifest["validation"] = if has_validator { validation } else { "default" }.into();
    } else {
        let kinds =
            [(true, "multi-pass"), (is_interactive, "interactive"), (problem.spec.is_scored, "scoring")];
        manifest["problem_format_version"] = "2023-07-draft".into();
        manifest["type"] = kinds.iter().filter(|kind| kind.0).map(|kind| kind.1).collect();
        manifest["limits"]["time_limit"] = prepared.time_limit().as_secs_f64().into();
        manifest["limits"]["time_resolution"] = 0.001.into();
        manifest["limits"]["validation_passes"] = limits.passes.into();
    }
    if let Some(source) = &problem.metadata.source {
        manifest["source"] = source.as_str().into();
    }
    if let Some(code) = &limits.code {
        manifest["limits"]["code"] = code.div_ceil(1024).into();
    }
    manifest
}

/// Puts each example solution into the folder for the verdict that it gets with no language bonus. Returns
/// the time of the slowest accepted solution, in ms.
fn write_submissions(
    judge: &Judge,
    prepared: &PreparedProblem,
    draft: &Draft,
    notes: &mut Vec<String>,
) -> Result<u64> {
    let (problem, mut slowest_ms) = (&prepared.problem, None);
    let runs = judge_examples(judge, judge, prepared, &Vec::from_iter(&problem.authoring.examples))?;
    for (example, run) in problem.authoring.examples.iter().zip(runs) {
        let filed = run.map_err(|cause| cause.message.to_string()).and_then(|judgement| {
            Ok((folder_name(problem, example, &judgement, slowest_ms.is_none())?, judgement.time_ms))
        });
        match filed {
            Ok((folder_name, time_ms)) => {
                slowest_ms = slowest_ms.max((folder_name == "accepted").then_some(time_ms));
                draft.copy_program(
                    &format!("submissions/{folder_name}/{}", folder::stem(&example.source.path)),
                    &example.source,
                )?;
            }
            Err(cause) => notes.push(format!("{} is left out: {cause}", example.name)),
        }
    }
    slowest_ms.ok_or(Error::input(
        "an ICPC package needs an accepted solution, and none passes without a language bonus",
    ))
}

fn folder_name(
    problem: &Problem,
    example: &Example,
    judgement: &Judgement,
    is_needed: bool,
) -> Result<&'static str, String> {
    let has_margin = judgement.time_ms * 2 <= judgement.time_limit_ms || is_needed;
    let secret_failure = judgement
        .tests
        .iter()
        .find(|test| test.verdict.is_failure() && !(problem.spec.is_scored && test.sample));
    match secret_failure.map_or(judgement.verdict, |test| test.verdict) {
        Verdict::Accepted if has_margin => Ok("accepted"),
        _ if example.expected.is_accepted() => {
            Err("it needs its language's bonus, and the format has none".into())
        }
        _ if problem.spec.is_scored
            && judgement.score.is_some_and(|score| score.0 > 0.0)
            && !judgement.has_full_score() =>
        {
            Ok("partially_accepted")
        }
        Verdict::WrongAnswer => Ok("wrong_answer"),
        Verdict::TimeLimit => Ok("time_limit_exceeded"),
        Verdict::RuntimeError | Verdict::MemoryLimit => Ok("run_time_error"),
        verdict => Err(format!("the format has no folder for {verdict}")),
    }
}
