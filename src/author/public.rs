//! Writes the part of a problem that students may have. Only what this file names is copied, so
//! nothing secret can slip in.

use super::draft::Draft;
use super::native::{comparison, lacks_final_newline, limits, without_blanks};
use crate::error::{Context, Error, Result};
use crate::files::UserFiles;
use crate::judge::{PreparedProblem, TestCase};
use crate::problem::native::MANIFEST;
use crate::problem::{Check, CheckRule, CheckerSpec, Problem, folder};
use crate::program::driver::Dialect;
use crate::signature::Signature;
use serde_json::{Map, Value, json};

/// Returns notes on what was left out, and on what the teacher may not expect to be there.
pub fn write_public(
    prepared: &PreparedProblem,
    with_checkers: bool,
    draft: &Draft,
    user_files: &UserFiles,
) -> Result<Vec<String>> {
    let problem = &prepared.problem;
    let samples = Vec::from_iter(prepared.cases.iter().filter(|case| case.test.is_sample));
    let has_jury = problem.spec.kind.interactor().is_some() || !problem.spec.checkers.is_empty();
    let obstacle = match () {
        () if samples.is_empty() => Some("it has no sample"),
        () if has_jury && (!with_checkers || problem.spec.checkers.len() > 1) => {
            Some("its checker or interactor could give the solution away (--with-checkers hands it out)")
        }

        () => None,
    };
    let mut notes = Vec::from_iter(
        obstacle.map(|why| format!("a program for {} is only built, since {why}", problem.spec.name)),
    );
    let settings =
        write_samples(problem, &samples, if obstacle.is_some() { "samples" } else { "tests/sample" }, draft)?;
    for (language, path) in &problem.metadata.statements {
        draft.write(
            &format!("statement.{language}.{}", folder::extension(path)),
            problem.statement(language, user_files)?.unwrap_or_default(),
        )?;
    }
    let allowed = Dialect::ALL.iter().filter(|(_, id)| {
        problem.spec.languages.is_empty()
            || problem.spec.languages.iter().any(|allowed| allowed.starts_with(id))
    });
    for (file, code) in allowed.filter_map(|(dialect, _)| dialect.starter(problem.spec.kind.signature()?)) {
        draft.write(&format!("starter/{file}"), code)?;
    }
    let starter = problem.metadata.folder.join("starter");
    for (name, path) in if starter.is_dir() { folder::files(&starter)? } else { Vec::new() } {
        draft.write(&format!("starter/{name}"), std::fs::read(&path).or_unreadable(&path)?)?;
    }
    draft.copy_includes(problem)?;
    let included =
        std::collections::BTreeSet::from_iter(problem.spec.includes.values().flatten().map(|(name, _)| name));
    notes.extend((!included.is_empty()).then(|| {
        format!(
            "programs for {} are built with {}, which are handed out",
            problem.spec.name,
            crate::text::some_of(&included)
        )
    }));

    let jury = |stem: &str, spec: Option<&CheckerSpec>| -> Result<Option<Value>> {
        let Some(spec) = spec.filter(|_| obstacle.is_none()) else { return Ok(None) };
        Ok(Some(
            json!({"program": draft.copy_program(stem, &spec.source)?, "protocol": spec.protocol, "language": spec.source.language, "args": spec.args}),
        ))
    };
    let built_in = samples
        .first()
        .filter(|_| !has_jury && problem.spec.kind.unit_tests().is_none())
        .map(|case| comparison(&case.test.comparison));
    let mut checker = jury("checker", problem.spec.checkers.first())?.or(built_in).unwrap_or(json!({}));
    checker["ignore_prompts"] = json!(problem.spec.kind.prompts().map(|_| true));
    let mut stated_limits = limits(&problem.spec.limits);
    stated_limits["passes"] = if obstacle.is_some() { Value::Null } else { stated_limits["passes"].take() };
    let manifest = json!({
        "format": 1,
        "title": problem.metadata.titles,
        "short_name": problem.spec.name.replace('/', "-"),
        "aliases": problem.metadata.aliases,
        "builds_only": obstacle.map(|_| true),
        "languages": problem.spec.languages,
        "final_newline": (problem.spec.kind.unit_tests().is_none() && lacks_final_newline(prepared)?).then_some(false),
        "points_as_percent": problem.spec.points_are_percent.then_some(true),
        "limits": stated_limits,
        "files": {"input": problem.spec.kind.input_file(), "output": problem.spec.kind.output_file()},
        "function": problem.spec.kind.signature().map(function),
        "unit_tests": problem.spec.kind.unit_tests().map(|setup| json!({"framework": setup.framework, "command": setup.command, "build": setup.build, "module": setup.module, "isolate": setup.isolate})),
        "checker": checker,
        "interactor": jury("interactor", problem.spec.kind.interactor())?,
        // If a language has two builds, the first is used. The order is reversed so that it
        // overwrites the other.
        "build": Map::from_iter(problem.spec.builds.iter().rev().map(|(id, build)| (id.clone(), json!({"flags": build.flags, "libraries": build.libraries, "make": build.make})))),
        "checks": Vec::from_iter(problem.spec.checks.iter().map(check)),
        "tests": obstacle.is_none().then_some(settings),
    });
    draft.write(MANIFEST, toml::to_string(&without_blanks(manifest)).map_err(Error::internal)?)?;
    Ok(notes)
}

fn function(signature: &Signature) -> Value {
    let types = |signature: &Signature| {
        let parameters =
            signature.parameters.iter().map(|(name, kind)| (name.clone(), json!(format!("{kind:#}"))));
        json!({"parameters": Map::from_iter(parameters), "returns": format!("{:#}", signature.returns)})
    };
    let (own, methods) =
        (types(signature), signature.methods.iter().map(|method| (method.name.clone(), types(method))));
    json!({"name": signature.name, "parameters": own["parameters"], "returns": own["returns"], "methods": Map::from_iter(methods)})
}

/// Writes the samples into `folder`, and returns their entries for the manifest's `[tests]` table.
fn write_samples(
    problem: &Problem,
    samples: &[&TestCase],
    folder: &str,
    draft: &Draft,
) -> Result<Map<String, Value>> {
    let mut settings = Map::new();
    for (number, case) in (1..).zip(samples) {
        // The files of a sample unit test include no secret file, so all of them can be handed out.
        let beside = if problem.spec.kind.unit_tests().is_some() {
            folder.into()
        } else {
            format!("{folder}/{number}.files")
        };
        for (name, content) in case.files() {
            draft.copy(&format!("{beside}/{name}"), &content)?;
        }
        if problem.spec.kind.unit_tests().is_some() {
            continue;
        }
        draft.copy(&format!("{folder}/{number}.in"), &case.input_as_written()?)?;
        match problem.spec.kind.prompts() {
            _ if case.test.needs_no_answer => {}
            // A handout has no reference from which to learn the teacher's prompts, so the prompts are taken
            // out of the answers here.
            Some(prompts) => {
                let answer = case.answer().read(u64::MAX).or_judge("read an answer")?;
                draft.write(
                    &format!("{folder}/{number}.out"),
                    &prompts.taken_out_of(&String::from_utf8_lossy(&answer))[1],
                )?
            }
            None => draft.copy(&format!("{folder}/{number}.out"), case.answer())?,
        }
        let own_comparison =
            (case.test.comparison != samples[0].test.comparison).then(|| comparison(&case.test.comparison));
        let test = &case.test;
        let table = json!({
            "title": test.title,
            "args": test.args,
            "run": test.run,
            "exit": test.exit_status.or(test.needs_no_answer.then_some(0)),
            "contains": test.text_rules.contains,
            "excludes": test.text_rules.excludes,
            "matches": test.text_rules.matches,
            "checker_args": test.checker_args,
            "checker": own_comparison,
        });
        settings.insert(format!("sample/{number}"), table);
    }
    Ok(settings)
}

fn check(check: &Check) -> Value {
    let mut table = match &check.rule {
        CheckRule::Usage { forbid, require } => json!({"forbid": forbid, "require": require}),
        CheckRule::Sanitize => json!({"sanitize": true}),
        CheckRule::Run(line) => json!({"run": line}),
        CheckRule::Manual => json!({"manual": true}),
    };
    (table["name"], table["points"]) = (json!(check.name), json!(check.points));
    table
}
