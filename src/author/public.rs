//! Writes the part of a problem that students may have. It copies only what is named here, so nothing else can slip in.

use super::draft::Draft;
use super::native::{comparison, lacks_final_newline, limits, without_blanks};
use crate::error::{Context, Error, Result};
use crate::files::UserFiles;
use crate::judge::{PreparedProblem, TestCase};
use crate::problem::native::MANIFEST;
use crate::problem::{Check, CheckRule, CheckerSpec, Problem, folder};
use crate::program::driver::Dialect;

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
    let has_jury = problem.interactor.is_some() || !problem.checkers.is_empty();
    let obstacle = match () {
        () if samples.is_empty() => Some("it has no sample"),
        () if has_jury && (!with_checkers || problem.checkers.len() > 1) => {
            Some("its checker or interactor could give the solution away (--with-checkers hands it out)")
        }

        () => None,
    };
    let mut notes = Vec::from_iter(
        obstacle.map(|why| format!("a program for {} is only built, since {why}", problem.name)),
    );
    let settings =
        write_samples(problem, &samples, if obstacle.is_some() { "samples" } else { "tests/sample" }, draft)?;
    for (language, path) in &problem.statements {
        draft.write(
            &format!("statement.{language}.{}", folder::extension(path)),
            problem.statement(language, user_files)?.unwrap_or_default(),
        )?;
    }
    let allowed = Dialect::ALL.iter().filter(|(_, id)| {
        problem.languages.is_empty() || problem.languages.iter().any(|it| it.starts_with(id))
    });
    for (file, code) in allowed.filter_map(|(dialect, _)| dialect.starter(problem.function.as_ref()?)) {
        draft.write(&format!("starter/{file}"), code)?;
    }
    let starter = problem.folder.join("starter");
    for (name, path) in if starter.is_dir() { folder::files(&starter)? } else { Vec::new() } {
        draft.write(&format!("starter/{name}"), std::fs::read(&path).or_unreadable(&path)?)?;
    }
    draft.copy_includes(problem)?;
    let included =
        std::collections::BTreeSet::from_iter(problem.includes.values().flatten().map(|(name, _)| name));
    notes.extend((!included.is_empty()).then(|| {
        format!(
            "programs for {} are built with {}, which are handed out",
            problem.name,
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
        .filter(|_| !has_jury && problem.unit_tests.is_none())
        .map(|case| comparison(&case.test.comparison));
    let mut checker = jury("checker", problem.checkers.first())?.or(built_in).unwrap_or(json!({}));
    checker["ignore_prompts"] = json!(problem.prompts.as_ref().map(|_| true));
    let mut stated_limits = limits(&problem.limits);
    stated_limits["passes"] = if obstacle.is_some() { Value::Null } else { stated_limits["passes"].take() };
    let manifest = json!({
        "format": 1,
        "title": problem.titles,
        "short_name": problem.name.replace('/', "-"),
        "aliases": problem.aliases,
        "builds_only": obstacle.map(|_| true),
        "languages": problem.languages,
        "final_newline": (problem.unit_tests.is_none() && lacks_final_newline(prepared)?).then_some(false),
        "limits": stated_limits,
        "files": {"input": problem.input_file, "output": problem.output_file},
        "function": problem.function.as_ref().map(|it| json!({
            "name": it.name,
            "parameters": Map::from_iter(it.parameters.iter().map(|(name, kind)| (name.clone(), json!(format!("{kind:#}"))))),
            "returns": format!("{:#}", it.returns),
        })),
        "unit_tests": problem.unit_tests.as_ref().map(|setup| json!({"framework": setup.framework, "command": setup.command, "build": setup.build, "module": setup.module, "isolate": setup.isolate})),
        "checker": checker,
        "interactor": jury("interactor", problem.interactor.as_ref())?,
        // Of two builds for a language, the first holds.
        "build": Map::from_iter(problem.builds.iter().rev().map(|(id, it)| (id.clone(), json!({"flags": it.flags, "libraries": it.libraries, "make": it.make})))),
        "checks": Vec::from_iter(problem.checks.iter().map(check)),
        "tests": obstacle.is_none().then_some(settings),
    });
    draft.write(MANIFEST, toml::to_string(&without_blanks(manifest)).map_err(Error::judge)?)?;
    Ok(notes)
}

/// Returns their entries under `[tests]`.
fn write_samples(
    problem: &Problem,
    samples: &[&TestCase],
    folder: &str,
    draft: &Draft,
) -> Result<Map<String, Value>> {
    let mut settings = Map::new();
    for (number, case) in (1..).zip(samples) {
        // A sample unit test runs with no secret file.
        let beside =
            if problem.unit_tests.is_some() { folder.into() } else { format!("{folder}/{number}.files") };
        case.files().try_for_each(|(name, content)| draft.copy(&format!("{beside}/{name}"), &content))?;
        if problem.unit_tests.is_some() {
            continue;
        }
        draft.copy(&format!("{folder}/{number}.in"), &case.input_as_written()?)?;
        match &problem.prompts {
            // With no reference to watch, the teacher's prompts could not be told from the answers.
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
        settings.insert(format!("sample/{number}"), json!({"args": case.test.args, "checker_args": case.test.checker_args, "checker": own_comparison}));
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
