//! Library Checker's problems: `info.toml`, generators in `gen/`, and the hash of every test.

use super::example::{Example, Expectation, VerdictRule};
use super::group::Group;
use super::includes::{IncludeSearch, shared_folder};
use super::test::{InputRecipe, Test};
use super::{CheckerSpec, Format, Problem, ProblemLimits, Validator, folder};
use crate::check::{Protocol, Verdict};
use crate::error::{Error, Result};
use crate::files::config;
use crate::problem::{Authoring, JudgingSpec, Metadata, TestOrigin};
use crate::text::units::{MB, seconds_to_time};
use regex_lite::{Captures, Regex};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

pub(super) const MANIFEST: &str = "info.toml";
const REFERENCE: &str = "sol/correct.cpp";
const MAX_TESTS: usize = 10_000;

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    #[serde(default)]
    tests: Vec<TestSeries>,
    #[serde(default)]
    solutions: Vec<SolutionEntry>,
    #[serde(default)]
    params: toml::Table,
}

#[derive(Deserialize)]
struct TestSeries {
    name: String,
    number: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SolutionEntry {
    name: String,
    expect: Option<Verdict>,
    allow_wa: bool,
    allow_tle: bool,
    allow_re: bool,
    function: bool,
}

pub fn is_problem(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file() && folder.join("gen").is_dir()
}

fn read_info(folder: &Path) -> Result<Info> {
    let path = folder.join(MANIFEST);
    config::parse_unversioned(&path, &config::peek(&path)?)
}

pub fn title(folder: &Path) -> Option<String> {
    read_info(folder).ok()?.title
}

pub fn read(folder: &Path) -> Result<Problem> {
    let info = read_info(folder)?;
    let blame = |cause: String| Error::input(cause).within(folder.join(MANIFEST).display());
    if info.tests.iter().map(|series| series.number.min(MAX_TESTS + 1)).sum::<usize>() > MAX_TESTS {
        return Err(blame(format!("it has more than the limit of {MAX_TESTS} tests")));
    }
    let define = |(name, value): (&String, &toml::Value)| match value {
        toml::Value::Integer(number) => format!("#define {name} (long long){number}\n"),
        toml::Value::Float(number) => format!("#define {name} {number:?}\n"),
        other => format!("#define {name} \"{}\"\n", other.as_str().unwrap_or_default()),
    };
    let params = ("params.h".to_owned(), info.params.iter().map(define).collect());
    let includes = IncludeSearch { folder, shared: shared_folder(folder, "common"), made: vec![params] };
    let tests = tests(&info, &includes)?;
    let checker = includes.program(info.checker.as_deref().unwrap_or("checker.cpp"));
    let verifier = includes.program(info.verifier.as_deref().unwrap_or("verifier.cpp"));
    let (as_functions, whole): (Vec<_>, Vec<_>) =
        info.solutions.iter().partition(|solution| solution.function);
    let expected = Expectation::verdict(&[Verdict::Accepted]);
    let reference = Example {
        name: REFERENCE.into(),
        source: includes.program(REFERENCE),
        is_reference: true,
        expected,
        fallbacks: &[],
    };
    let others =
        whole.iter().filter(|entry| entry.name != "correct.cpp").map(|entry| example(entry, &includes));
    let statement = Some(folder.join("task.md")).filter(|path| path.is_file());
    Ok(Problem {
        metadata: Metadata {
            format: Format::LibraryChecker,
            titles: info.title.iter().map(|title| ("en".into(), title.clone())).collect(),
            statements: statement
                .iter()
                .flat_map(|path| ["en", "ja"].map(|code| (code.into(), path.clone())))
                .collect(),
            ..Metadata::default()
        },
        spec: JudgingSpec {
            constants: info.params.iter().map(|(name, value)| (name.clone(), value.to_string())).collect(),
            limits: ProblemLimits {
                time: Some(seconds_to_time(info.timelimit).map_err(blame)?),
                memory: 1024 * MB,
                has_bonuses: false,
                jury_time: Duration::from_secs(120),
                jury_memory: 4096 * MB,
                ..ProblemLimits::default()
            },
            root: Group::of_tests("", 0..tests.len()),
            tests,
            checkers: vec![CheckerSpec { source: checker, protocol: Protocol::Testlib, args: Vec::new() }],
            ..JudgingSpec::default()
        },
        authoring: Authoring {
            validators: vec![Validator { source: verifier, valid_statuses: &[0] }],
            examples: std::iter::once(reference).chain(others).collect(),
            notes: as_functions
                .iter()
                .map(|entry| format!("sol/{} is not run: it is a function for a grader", entry.name))
                .collect(),
            ..Authoring::default()
        },
    })
}

fn tests(info: &Info, includes: &IncludeSearch) -> Result<Vec<Test>> {
    let (folder, mut tests) = (includes.folder, Vec::new());
    let hash_file = folder.join("hash.json");
    let hashes: BTreeMap<String, String> = match hash_file.exists() {
        true => serde_json::from_str(&config::peek(&hash_file)?)
            .map_err(|cause| Error::input(cause.to_string()).within(hash_file.display()))?,
        false => BTreeMap::new(),
    };
    for series in &info.tests {
        let is_written_out = series.name.ends_with(".in");
        let generator = includes.program(&format!("gen/{}", series.name));
        for index in 0..series.number {
            let name = format!("{}_{index:02}", folder::stem(Path::new(&series.name)));
            let [input, answer] = ["in", "out"].map(|extension| format!("{name}.{extension}"));
            tests.push(Test {
                is_sample: is_written_out && name.starts_with("example"),
                name,
                origin: TestOrigin {
                    official_hashes: hashes
                        .get(&input)
                        .cloned()
                        .zip(hashes.get(&answer).cloned())
                        .map(Into::into),
                    recipe: (!is_written_out).then(|| InputRecipe::Program {
                        generator: generator.clone(),
                        args: vec![index.to_string()],
                    }),
                    input: folder.join(if is_written_out { "gen" } else { "in" }).join(input),
                    answer: folder.join("out").join(answer),
                    ..TestOrigin::default()
                },
                ..Test::default()
            });
        }
    }
    tests.sort_by_key(|test| !test.is_sample);
    Ok(tests)
}

fn example(solution: &SolutionEntry, includes: &IncludeSearch) -> Example {
    use Verdict::*;
    let class_of = |verdict| match verdict {
        WrongAnswer => vec![WrongAnswer, PresentationError, OutputLimit],
        RuntimeError => vec![RuntimeError, MemoryLimit],
        other => vec![other],
    };
    let allowed = [
        (true, Accepted),
        (solution.allow_wa, WrongAnswer),
        (solution.allow_tle, TimeLimit),
        (solution.allow_re, RuntimeError),
    ];
    let allowed = allowed.into_iter().filter(|(is_allowed, _)| *is_allowed).map(|(_, verdict)| verdict);
    let rule = VerdictRule {
        permitted: allowed.chain(solution.expect).flat_map(class_of).collect(),
        required: solution.expect.map(class_of).unwrap_or_default(),
        ..VerdictRule::default()
    };
    let name = format!("sol/{}", solution.name);
    let expected = Expectation { rules: vec![rule], ..Expectation::default() };
    Example { source: includes.program(&name), name, is_reference: false, expected, fallbacks: &[] }
}

/// The statement `task.md` in one language, with its placeholders filled in. The text is cut off before the
/// samples, since they are shown separately.
pub fn statement(template: &str, language: &str, params: &BTreeMap<String, String>) -> String {
    let wanted = if language == "ja" { "ja" } else { "en" };
    let (mut text, mut is_shown) = (String::new(), true);
    for line in template.lines().take_while(|line| !line.contains("@{keyword.sample}")) {
        match line.trim().strip_prefix("@{lang.").and_then(|rest| rest.strip_suffix('}')) {
            Some(code) => is_shown = code == wanted || code == "end",
            None if is_shown => text += &format!("{line}\n"),
            None => {}
        }
    }
    let fill = |found: &Captures| match &found[1] {
        "param" => params.get(&found[2]).cloned().unwrap_or_default(),
        _ => found[2][..1].to_uppercase() + &found[2][1..],
    };
    Regex::new(r"@\{(param|keyword)\.(\w+)\}").expect("it is valid").replace_all(&text, fill).into_owned()
}
