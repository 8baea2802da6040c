//! ICPC and Kattis packages, legacy and 2025-09, with DOMjudge's extras.

mod cases;
mod generators_yaml;
mod legacy_groups;
mod limits;
mod modern_groups;
mod self_checks;
mod submissions;

use super::group::Group;
use super::yaml::Yaml;
use super::{CheckerSpec, Format, Obstacle, Problem, Validator, folder};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::files::UserFiles;
use crate::problem::{JudgingSpec, Kind, Metadata};
use crate::program::SourceSpec;
use crate::text::messages::message;
use cases::TestCollector;
use generators_yaml::PlannedData;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const MANIFEST: &str = "problem.yaml";

const MAX_CONSTANT_BYTES: usize = 256;
const KNOWN_KEYS: &str = "problem_format_version type name uuid version author credits source source_url \
    license rights_owner embargo_until limits keywords languages allow_file_writing constants validation \
    validator_flags grading scoring";

pub fn is_package(folder: &Path) -> bool {
    let extras =
        [".timelimit", "domjudge-problem.ini", "submissions", "problem_statement", "output_validators"];
    folder.join(MANIFEST).is_file()
        || folder.join("data").is_dir() && extras.iter().any(|name| folder.join(name).exists())
}

pub fn read(folder: &Path, user_files: &UserFiles) -> Result<Problem> {
    let yaml = Yaml::read(&folder.join(MANIFEST), &BTreeMap::new(), user_files)?;
    let version = yaml.get("problem_format_version");
    let format = match version.text().as_deref() {
        None | Some("legacy" | "legacy-icpc") => Format::IcpcLegacy,
        Some("2025-09" | "2023-07-draft" | "2023-07") => Format::Icpc2025,
        Some(other) => {
            return Err(version
                .blame(format!("`{other}` is not supported"))
                .help("use `legacy` or `2025-09`"));
        }
    };
    let kinds = kinds(&yaml, folder)?;
    let is = |kind: &str| kinds.iter().any(|word| word == kind);
    let (name, objective) = (yaml.get("name"), yaml.get("grading").or(yaml.get("scoring")).get("objective"));
    let titles = name.entries().into_iter().chain([("en".into(), name)]);
    let mut problem = Problem {
        metadata: Metadata {
            format,
            titles: titles.filter_map(|(language, title)| Some((language, title.text()?))).collect(),
            source: yaml.get("source").text().or_else(|| yaml.get("source").get("name").text()),
            ..Metadata::default()
        },
        spec: JudgingSpec {
            is_scored: is("scoring"),
            minimises: objective.text().as_deref() == Some("min"),
            includes: folder::includes(folder)?,
            constants: constants(&yaml.get("constants"))?,
            languages: yaml.get("languages").words()?.into_iter().filter(|id| id != "all").collect(),
            ..JudgingSpec::default()
        },
        ..Problem::default()
    };
    for name in ["problem_statement", "statement"] {
        problem.metadata.statements.extend(folder::statements(&folder.join(name), "problem")?);
    }
    for (key, _) in yaml.entries().iter().filter(|(key, _)| !KNOWN_KEYS.split(' ').any(|known| known == key))
    {
        problem.authoring.notes.push(format!("{MANIFEST} has the unknown key `{key}`"));
    }
    limits::add(&mut problem, &yaml.get("limits"), folder, is("multi-pass"))?;
    let needs_program = is("custom") || is("interactive") || is("multi-pass");
    if needs_program || format == Format::Icpc2025 {
        problem.spec.checkers = output_validators(&problem, folder)?;
    }
    if needs_program && problem.spec.checkers.is_empty() {
        let message = format!("{} needs an output validator and has none", folder.display());
        return Err(
            Error::input(message).help("add output_validator/, or output_validators/ in a legacy package")
        );
    }
    if is("interactive") {
        if problem.spec.checkers.len() > 1 {
            return Err(
                Error::input(format!("{} has several interactors", folder.display())).help("keep one")
            );
        }
        problem.spec.kind = problem.spec.checkers.pop().map_or_else(Kind::default, Kind::Interactive);
    }
    for name in ["input_validators", "input_format_validators"] {
        for path in folder::programs(&folder.join(name))? {
            let source = program(&problem, &path, folder)?;
            let is_interpreted = matches!(source.language.as_deref(), Some("checktestdata" | "viva"));
            problem
                .authoring
                .validators
                .push(Validator { source, valid_statuses: if is_interpreted { &[0, 42] } else { &[42] } });
        }
    }
    add_tests(&mut problem, folder, yaml.get("validator_flags").words()?, is("score"), user_files)?;
    submissions::add(&mut problem, folder, user_files)?;
    Ok(problem)
}

/// The words under the keys `type` and `validation`. A kind of problem that we cannot judge is refused here.
fn kinds(yaml: &Yaml, folder: &Path) -> Result<Vec<String>> {
    let known = ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
    let mut kinds = Vec::new();
    for key in [yaml.get("type"), yaml.get("validation")] {
        kinds.extend(key.words()?);
        if let Some(other) = kinds.iter().find(|word| !known.contains(&word.as_str())) {
            return Err(key.blame(format!("`{other}` problems are not supported")));
        }
    }
    if folder.join("static_validator").exists() {
        return Err(Error::input(format!("{}: static validators are not supported", folder.display())));
    }
    Ok(kinds)
}

fn constants(yaml: &Yaml) -> Result<BTreeMap<String, String>> {
    let mut constants = BTreeMap::new();
    for (name, constant) in yaml.entries() {
        let value = constant.get("value").or(constant.clone());
        let variants = constant.entries().into_iter().chain([("value".into(), value.clone())]);
        let named = variants
            .map(|(variant, text)| (format!("{name}.{variant}"), text))
            .chain([(name.clone(), value)]);
        constants.extend(named.filter_map(|(name, text)| Some((name, text.text()?))));
    }
    match constants.iter().find(|(_, value)| value.len() > MAX_CONSTANT_BYTES) {
        Some((name, _)) => {
            Err(yaml.blame(format!("`{name}` is over the limit of {MAX_CONSTANT_BYTES} bytes")))
        }
        None => Ok(constants),
    }
}

fn output_validators(problem: &Problem, folder: &Path) -> Result<Vec<CheckerSpec>> {
    let single = folder.join("output_validator");
    let paths: Vec<PathBuf> = match &folder::entries(&single)?[..] {
        [] => folder::programs(&folder.join("output_validators"))?,
        // Drafts of the 2025-09 format kept the validator in a subfolder.
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![single],
    };
    let checker_spec = |path: &PathBuf| {
        Ok(CheckerSpec {
            source: program(problem, path, folder)?,
            protocol: Protocol::Icpc,
            args: Vec::new(),
        })
    };
    paths.iter().map(checker_spec).collect()
}

fn program(problem: &Problem, path: &Path, folder: &Path) -> Result<SourceSpec> {
    let mut spec = folder::jury_program(path, folder)?;
    spec.constants = problem.spec.constants.clone();
    if problem.metadata.format == Format::IcpcLegacy && spec.language.is_none() && looks_like_python2(path) {
        spec.language = Some("python2".into());
    }
    Ok(spec)
}

/// Old packages hold Python 2 programs, which only their syntax tells apart from Python 3.
fn looks_like_python2(path: &Path) -> bool {
    let text =
        (folder::extension(path) == "py").then(|| std::fs::read(path).ok()).flatten().unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let has = |pattern: &str| regex_lite::Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&text));
    !text.is_empty()
        && !has(r"\A#!.*python3|\b(raw_input|xrange)\s*=|def (raw_input|xrange)\b|= *(raw_input|xrange)\s")
        && has(r#"(?m)^([^#"'\n]*:)?\s*print +[\w"'>\[-]|^[^#"'\n]*(\b(raw_input|xrange)\(|\bsys\.maxint\b)"#)
}

fn add_tests(
    problem: &mut Problem,
    folder: &Path,
    flags: Vec<String>,
    checker_scores: bool,
    user_files: &UserFiles,
) -> Result<()> {
    let (data, planned) = (folder.join("data"), planned_data(problem, folder, user_files)?);
    let mut cases = TestCollector::new(problem, &data, &planned, flags);
    let groups = ["", "sample", "secret"].map(|name| data.join(name));
    let groups = groups.into_iter().chain(cases.children(&data.join("secret"))?);
    let has_legacy_groups = groups.into_iter().any(|group| cases.has_file(&group.join(legacy_groups::FILE)));
    let root = match problem.metadata.format == Format::IcpcLegacy || has_legacy_groups {
        true => legacy_groups::read(&mut cases, checker_scores, user_files)?,
        false => modern_groups::read(&mut cases, user_files)?,
    };
    let ((self_checks, notes), tests) = (self_checks::read(&cases, user_files), cases.tests);
    problem.authoring.self_checks = self_checks;
    problem.authoring.notes.extend(notes);
    if tests.iter().all(|test| test.is_sample) {
        problem.authoring.notes.push("data/secret holds no tests, so only the samples are judged".into());
        problem.spec.caveat = Some(message!("caveat-samples"));
    }
    problem.spec.root = if problem.spec.is_scored { root } else { Group::of_tests("", 0..tests.len()) };
    problem.spec.tests = tests;
    Ok(())
}

/// The tests that `generators.yaml` plans. If that file cannot be used, only the samples can be judged,
/// unless secret tests have already been generated into `data/`.
fn planned_data(problem: &mut Problem, folder: &Path, user_files: &UserFiles) -> Result<PlannedData> {
    if !folder.join(generators_yaml::FILE).is_file() {
        return Ok(PlannedData::default());
    }
    let secret = folder.join("data/secret");
    let on_disk = folder::files(&secret)?.iter().filter(|(name, _)| name.ends_with(".in")).count();
    match generators_yaml::read(problem, folder, user_files) {
        Ok(mut planned) => {
            // Another version of BAPCtools may already have generated all the planned
            // tests, under other names.
            if on_disk > 0
                && on_disk >= planned.tests.keys().filter(|input| input.starts_with(&secret)).count()
            {
                planned.tests.retain(|input, _| input.exists());
            }
            return Ok(planned);
        }
        Err(error) if on_disk > 0 => {
            problem.authoring.warnings.push(message!("note-only-stored-tests", cause = error.to_message()))
        }
        Err(error) => {
            let error = error.help("run `bt generate`, or judge only the samples with --samples");
            problem.authoring.obstacle = Some(Obstacle { error, remedy: super::Remedy::Samples });
        }
    }
    Ok(PlannedData::default())
}
