//! Writes any problem in our own layout.

use super::draft::Draft;
use super::subtasks::{self, Subtask};
use crate::check::{Comparison, Focus, Verdict};
use crate::engine::judge_examples;
use crate::error::{Context, Error, Result};
use crate::files::Content;
use crate::judge::{Judge, PreparedProblem};
use crate::problem::native::{FOLDERS, MANIFEST};
use crate::problem::{Aggregate, CheckerSpec, Example, ProblemLimits, Scoring, Test, folder};
use crate::program::Source;
use crate::text::units::{show_size, show_time};
use serde_json::{Map, Value, json};
use std::io::{Read, Seek, SeekFrom};

const FORMAT: &str = "our layout";

pub fn write(judge: &Judge, prepared: &PreparedProblem, draft: &Draft) -> Result<Vec<String>> {
    let (problem, mut notes) = (&prepared.problem, Vec::new());
    if problem.authoring.policies.is_in_our_layout {
        for (name, path) in folder::files(&problem.metadata.folder)? {
            draft.write(&name, std::fs::read(&path).or_unreadable(&path)?)?;
        }
        return Ok(notes);
    } else if problem.spec.checkers.len() > 1 {
        return Err(super::cannot_express(FORMAT, "several output validators"));
    }
    let subtasks = subtasks::of(problem).map_err(|feature| super::cannot_express(FORMAT, feature))?;
    let names = subtasks::test_names(problem, &subtasks);
    for (case, name) in prepared.cases.iter().zip(&names) {
        draft.copy(&format!("tests/{name}.in"), &case.input_as_written()?)?;
        draft.copy(&format!("tests/{name}.out"), case.answer())?;
        for (file, content) in case.files() {
            draft.copy(&format!("tests/{name}.files/{file}"), &content)?;
        }
    }
    for (language, path) in &problem.metadata.statements {
        let text = problem.statement(language, &judge.user_files)?.unwrap_or_default();
        draft.write(&format!("statement.{language}.{}", folder::extension(path)), text)?;
    }
    for validator in &problem.authoring.validators {
        draft.copy_program(
            &format!("validators/{}", folder::stem(&validator.source.path)),
            &validator.source,
        )?;
    }
    if problem.spec.tests.iter().any(|test| test.origin.validator_args.keys().any(|name| !name.is_empty())) {
        notes.push("arguments that are meant for only one input validator are left out".into());
    }
    notes.extend(
        (!problem.authoring.generators.is_empty())
            .then(|| "the generators are left out, and the tests that they make are stored as files".into()),
    );
    draft.copy_includes(problem)?;
    let checker_spec = |stem: &str, checker_spec: &CheckerSpec| -> Result<Value> {
        let (program, language) =
            (draft.copy_program(stem, &checker_spec.source)?, &checker_spec.source.language);
        let args = [&checker_spec.args[..], &usual(&problem.spec.tests, |test| &test.checker_args)].concat();
        Ok(json!({"program": program, "protocol": checker_spec.protocol, "language": language, "args": args}))
    };
    let manifest = json!({
        "format": 1,
        "title": problem.metadata.titles,
        "source": problem.metadata.source,
        "languages": problem.spec.languages,
        "final_newline": lacks_final_newline(prepared)?.then_some(false),
        "points_as_percent": problem.spec.points_are_percent.then_some(true),
        "limits": limits(&problem.spec.limits),
        "files": {"input": problem.spec.kind.input_file(), "output": problem.spec.kind.output_file()},
        "checker": match problem.spec.checkers.first() {
            Some(checker) => checker_spec("checker", checker)?,
            None if problem.spec.kind.interactor().is_some() => Value::Null,
            None => comparison(&problem.spec.tests[0].comparison),
        },
        "interactor": problem.spec.kind.interactor().map(|checker| checker_spec("interactor", checker)).transpose()?,
        "groups": subtasks.iter().map(group).collect::<Vec<_>>(),
        "tests": test_settings(&problem.spec.tests, &names, &subtasks),
        "solutions": solutions(judge, prepared, draft, &mut notes)?,
    });
    draft.write(MANIFEST, toml::to_string(&without_blanks(manifest)).map_err(Error::internal)?)?;
    Ok(notes)
}

/// Writes the problem with every input and answer as a file, so that judging needs no generator or reference.
pub fn write_complete(judge: &Judge, prepared: &PreparedProblem, draft: &Draft) -> Result<()> {
    let problem = &prepared.problem;
    write(judge, prepared, draft)?;
    if !problem.authoring.policies.is_in_our_layout || problem.spec.kind.unit_tests().is_some() {
        return Ok(());
    }
    for case in prepared.cases.iter().filter(|case| !case.test.origin.is_inline) {
        let answer = (!case.test.needs_no_answer).then(|| (&case.test.origin.answer, case.answer().clone()));
        for (path, content) in [(&case.test.origin.input, case.input_as_written()?)].iter().chain(&answer) {
            if let Some(name) = path.strip_prefix(&problem.metadata.folder).ok().filter(|_| !path.exists()) {
                draft.copy(&name.to_string_lossy(), content)?;
            }
        }
    }
    Ok(())
}

pub(super) fn lacks_final_newline(prepared: &PreparedProblem) -> Result<bool> {
    let lacks = |input: &Content| -> std::io::Result<bool> {
        let (mut file, mut last) = (input.open()?, [b'\n']);
        if input.size() > 0 {
            file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last))?;
        }
        Ok(last != [b'\n'])
    };
    let all: std::io::Result<Vec<bool>> = prepared.cases.iter().map(|case| lacks(case.input())).collect();
    Ok(all.or_judge("read a test")?.contains(&true))
}

/// The value of a field if all the tests share it, or else the type's default value.
fn usual<T: Clone + Default + PartialEq>(tests: &[Test], of: impl Fn(&Test) -> &T) -> T {
    if tests.iter().all(|test| of(test) == of(&tests[0])) { of(&tests[0]).clone() } else { T::default() }
}

pub fn without_blanks(value: Value) -> Value {
    let is_blank = |value: &Value| value.is_null() || *value == json!([]) || *value == json!({});
    match value {
        Value::Array(items) => items.into_iter().map(without_blanks).collect(),
        Value::Object(fields) => {
            let fields = fields.into_iter().map(|(key, value)| (key, without_blanks(value)));
            fields.filter(|(_, value)| !is_blank(value)).collect()
        }
        other => other,
    }
}

pub(super) fn limits(limits: &ProblemLimits) -> Value {
    let usual = ProblemLimits::default();
    json!({
        "time": limits.time.map(show_time),
        "memory": show_size(limits.memory),
        "output": limits.output.map(show_size),
        "code": limits.code.map(show_size),
        "language_bonuses": (!limits.has_bonuses).then_some(false),
        "passes": (limits.passes > 1).then_some(limits.passes),
        "jury_time": (limits.jury_time != usual.jury_time).then(|| show_time(limits.jury_time)),
        "jury_memory": (limits.jury_memory != usual.jury_memory).then(|| show_size(limits.jury_memory)),
    })
}

pub(super) fn comparison(comparison: &Comparison) -> Value {
    let (compare, extract) = match &comparison.focus {
        Some(Focus::Numbers) => (json!("numbers"), None),
        Some(Focus::Words) => (json!("words"), None),
        Some(Focus::Pattern(pattern)) => (Value::Null, Some(pattern)),
        None if comparison.any_order => (Value::Null, None),
        None => (json!(comparison.spacing), None),
    };
    json!({
        "compare": compare,
        "extract": extract,
        "any_order": comparison.any_order.then_some(true),
        "ignore_case": comparison.ignore_case.then_some(true),
        "absolute_tolerance": comparison.absolute_tolerance,
        "relative_tolerance": comparison.relative_tolerance,
    })
}

fn group(subtask: &Subtask) -> Value {
    let scoring = match (subtask.aggregate, subtask.scoring) {
        (Aggregate::Min, Scoring::PassFail) => None,
        (Aggregate::Min, Scoring::UpToPoints) => Some("min"),
        (Aggregate::Min, Scoring::ByChecker) => Some("checker-min"),
        (_, Scoring::ByChecker) => Some("checker-sum"),
        _ => Some("sum"),
    };
    json!({"name": subtask.name, "points": subtask.points, "scoring": scoring, "requires": subtask.requires})
}

/// The manifest's `[tests]` table. Settings that a whole folder shares are written once, for the folder.
fn test_settings(tests: &[Test], names: &[String], subtasks: &[Subtask]) -> Map<String, Value> {
    let shared_args = usual(tests, |test| &test.checker_args);
    let is_weighed = |at: usize| {
        let differs =
            |subtask: &Subtask| subtask.tests.iter().any(|&other| tests[other].points != tests[at].points);
        subtasks.iter().any(|subtask| {
            subtask.aggregate == Aggregate::Sum && subtask.tests.contains(&at) && differs(subtask)
        })
    };
    let settings = |(at, test): (usize, &Test)| {
        without_blanks(json!({
            "args": test.args,
            "checker_args": (test.checker_args != shared_args).then_some(&test.checker_args),
            "validator_args": test.origin.validator_args.get(""),
            "checker": (test.comparison != tests[0].comparison).then(|| comparison(&test.comparison)),
            "weight": is_weighed(at).then_some(test.points),
        }))
    };
    let all: Vec<(&String, Value)> = names.iter().zip(tests.iter().enumerate().map(settings)).collect();
    let entry = |(name, own): &(&String, Value)| {
        let folder = &name[..name.rfind('/').map_or(0, |at| at + 1)];
        let is_shared = all.iter().all(|(other, theirs)| !other.starts_with(folder) || theirs == own);
        (if is_shared { folder.trim_end_matches('/') } else { name }.to_owned(), own.clone())
    };
    all.iter().filter(|(_, own)| *own != json!({})).map(entry).collect()
}

fn solutions(
    judge: &Judge,
    prepared: &PreparedProblem,
    draft: &Draft,
    notes: &mut Vec<String>,
) -> Result<Map<String, Value>> {
    let (mut settings, mut taken) = (Map::new(), Vec::new());
    for example in &prepared.problem.authoring.examples {
        let expected = &example.expected;
        if expected.rules.iter().any(|rule| rule.scope.is_some() || rule.message.is_some()) {
            notes.push(format!("{}: what it must get on single groups or tests is left out", example.name));
        }
        let verdicts = verdicts_of(example);
        let verdict_folder = match FOLDERS.iter().find(|known| known.1.first() == verdicts.first()) {
            _ if expected.is_partial => FOLDERS[1],
            Some(known) if !Verdict::main_ones(&verdicts).contains(' ') => *known,
            _ if verdicts.contains(&Verdict::Accepted) || verdicts.is_empty() => ("mixed", &[][..]),
            _ if Verdict::main_ones(&verdicts) == "RE" => FOLDERS[7],
            _ => FOLDERS[9],
        };
        let mut stem = format!("solutions/{}/{}", verdict_folder.0, folder::stem(&example.source.path));
        while taken.contains(&(stem.clone(), folder::extension(&example.source.path))) {
            stem += "_";
        }
        taken.push((stem.clone(), folder::extension(&example.source.path)));
        let name =
            draft.copy_program(if example.is_reference { "reference" } else { &stem }, &example.source)?;
        let runs = if example.fallbacks.is_empty() {
            Vec::new()
        } else {
            judge_examples(judge, judge, prepared, &[example])?
        };
        let tried = runs
            .iter()
            .flatten()
            .map(|judgement| &*judgement.language)
            .find(|id| example.fallbacks.contains(id));
        let needs_newest = |source: Source| {
            source.with_newest_standard()?;
            judge
                .builder
                .build(&source)
                .is_ok_and(|built| !built.is_ready())
                .then(|| source.language.newer.last().cloned())?
        };
        let newest = judge
            .load(&example.source)
            .ok()
            .filter(|_| prepared.problem.spec.prefers_newest_standard)
            .and_then(needs_newest);
        let any = [Verdict::Accepted].iter().chain(FOLDERS[9].1).copied().collect();
        let entry = json!({
            "verdicts": match verdict_folder.0 {
                "mixed" if verdicts.is_empty() => any,
                _ if verdict_folder.1 == verdicts || expected.is_partial => Vec::new(),
                _ => verdicts,
            },
            "score": expected.score().map(|(low, high)| if low == high { json!(low) } else { json!([low, high]) }),
            "language": tried.or(newest.as_deref()).or(example.source.language.as_deref()),
            "entry": example.source.entry,
        });
        settings.insert(name.trim_start_matches("solutions/").into(), entry);
    }
    Ok(settings)
}

/// The verdicts that the solution's first failing test may have.
fn verdicts_of(example: &Example) -> Vec<Verdict> {
    let expected = &example.expected;
    let mut verdicts = expected.overall();
    if expected.verdicts.is_empty() {
        let general = expected.rules.iter().filter(|rule| rule.scope.is_none());
        verdicts.extend(general.flat_map(|rule| &rule.permitted).filter(|verdict| verdict.is_failure()));
    }
    verdicts.sort();
    verdicts.dedup();
    verdicts
}
