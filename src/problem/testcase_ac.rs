//! Problems of the testcase-ac collection. Each is one flat folder of references, generators, a validator and
//! a few fixed tests. The collection has none of the original judge's own tests.

use super::example::{Example, Expectation};
use super::group::Group;
use super::includes::{IncludeSearch, shared_folder};
use super::sites::Site;
use super::test::{InputRecipe, Test};
use super::yaml::Yaml;
use super::{CheckerSpec, Format, Obstacle, Problem, ProblemLimits, Remedy, Validator, folder};
use crate::check::{Protocol, Verdict};
use crate::error::{Error, Result};
use crate::files::{Content, UserFiles, config};
use crate::problem::{Authoring, JudgingSpec, Metadata, TestOrigin};
use crate::program::SourceSpec;
use crate::text::messages::message;
use crate::text::units::{MB, megabytes_to_size, seconds_to_time};
use std::path::Path;

pub(super) const METADATA: &str = "metadata.yaml";
const OWN_KEYS: [&str; 4] = ["timeLimitMs:", "externalLink:", "isSpecialJudge:", "outputOnly:"];
/// How many tests to generate for a problem. The number is shared out among its generators.
const GENERATED_TESTS: usize = 100;
const LEAST_SEEDS: usize = 20;
/// Where a problem's memory limit is this tight, Baekjoon usually sets a far larger one for Java. The
/// collection does not record that limit, so `HEAVY_RUNTIME_MEMORY` stands in for it.
const TIGHT_MEMORY: u64 = 16 * MB;
const HEAVY_RUNTIME_MEMORY: u64 = 512 * MB;
/// Pairs of a file extension or one of testcase-ac's language tags, and our id for that language.
const LANGUAGES: [(&str, &str); 6] = [
    ("cpp", "cpp23"),
    ("c", "c11"),
    ("c99", "c"),
    ("nodejs", "javascript"),
    ("golang", "go"),
    ("rust2021", "rust"),
];

pub fn is_problem(folder: &Path) -> bool {
    let has_own_key = |text: String| OWN_KEYS.iter().any(|key| text.contains(key));
    let has_reference = || {
        folder::programs(folder)
            .is_ok_and(|all| all.iter().any(|path| folder::file_name(path).starts_with("correct")))
    };
    match folder.join(METADATA) {
        metadata if metadata.is_file() => config::peek(&metadata).is_ok_and(has_own_key),
        _ => {
            folder.join("validator.cpp").is_file() && place_in_collection(folder).is_some() && has_reference()
        }
    }
}

/// The folders between `testcase/` and the problem, such as `boj` and `1753`.
fn place_in_collection(folder: &Path) -> Option<Vec<String>> {
    let real = folder.canonicalize().ok()?;
    let root = real.ancestors().skip(1).find(|above| above.ends_with("testcase"))?;
    Some(real.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy().into_owned()).collect())
}

pub fn title(folder: &Path) -> Option<String> {
    Yaml::read(&folder.join(METADATA), &Default::default(), &Default::default()).ok()?.get("title").text()
}

struct ProblemFolder<'a> {
    includes: IncludeSearch<'a>,
    metadata: Yaml,
    /// The names of the folder's files, sorted.
    files: Vec<String>,
}

pub fn read(folder: &Path, user_files: &UserFiles) -> Result<Problem> {
    let reader = ProblemFolder {
        includes: IncludeSearch {
            folder,
            shared: shared_folder(folder, "third_party/testlib"),
            made: Vec::new(),
        },
        metadata: Yaml::read(&folder.join(METADATA), &Default::default(), user_files)?,
        files: folder::entries(folder)?
            .iter()
            .filter(|path| path.is_file())
            .map(|path| folder::file_name(path))
            .collect(),
    };
    let (metadata, place) = (&reader.metadata, place_in_collection(folder).unwrap_or_default());
    let url = metadata.get("externalLink").text();
    let is_baekjoon = place.first().is_some_and(|site| site == "boj")
        || url.as_ref().is_some_and(|url| url.contains("acmicpc.net"));
    let stated = |key: &str, usual: f64| {
        Ok::<_, Error>(metadata.get(key).number()?.filter(|number| *number != 0.0).unwrap_or(usual))
    };
    let mut limits = ProblemLimits {
        time: Some(
            seconds_to_time(stated("timeLimitMs", 2000.0)? / 1000.0)
                .map_err(|cause| metadata.get("timeLimitMs").blame(cause))?,
        ),
        memory: megabytes_to_size(stated("memoryLimitMb", 256.0)?)
            .map_err(|cause| metadata.get("memoryLimitMb").blame(cause))?,
        has_bonuses: is_baekjoon,
        ..ProblemLimits::default()
    };
    if is_baekjoon && limits.memory <= TIGHT_MEMORY {
        limits.heavy_runtime_memory = HEAVY_RUNTIME_MEMORY;
    }
    let generators = Vec::from_iter(reader.programs("generator").map(|name| reader.helper(name)));
    let tests = reader.tests(&generators);
    let checker = |name: &String| CheckerSpec {
        source: reader.helper(name),
        protocol: Protocol::Testlib,
        args: Vec::new(),
    };
    let mut problem = Problem {
        spec: JudgingSpec {
            name: place[usize::from(place.len() > 1 && is_baekjoon)..].join("-"),
            limits,
            root: Group::of_tests("", 0..tests.len()),
            tests,
            checkers: reader.programs("checker.").take(1).map(checker).collect(),
            trims_for_checkers: true,
            caveat: Some(message!("caveat-not-official")),
            ..JudgingSpec::default()
        },
        metadata: Metadata {
            format: Format::TestcaseAc,
            titles: metadata.get("title").text().map(|title| ("en".into(), title)).into_iter().collect(),
            statements: folder::statements(folder, "description")?,
            site: is_baekjoon.then_some(Site::Baekjoon),
            source: url.clone(),
            url,
            ..Metadata::default()
        },
        authoring: Authoring {
            validators: reader
                .programs("validator.")
                .map(|name| Validator { source: reader.helper(name), valid_statuses: &[0] })
                .collect(),
            generators,
            examples: reader.examples(),
            final_newline: super::FinalNewline::Added,
            ..Authoring::default()
        },
    };
    problem.authoring.obstacle = reader.obstacle(&problem);
    Ok(problem)
}

impl ProblemFolder<'_> {
    fn programs(&self, start: &'static str) -> impl Iterator<Item = &String> {
        self.files
            .iter()
            .filter(move |name| name.starts_with(start) && !name.ends_with(".out") && name.contains('.'))
    }

    fn program(&self, name: &str) -> SourceSpec {
        let stated = self.metadata.get("codes").get(name).text();
        let tag = stated.clone().unwrap_or_else(|| folder::extension(Path::new(name)));
        let renamed = LANGUAGES.iter().find(|(theirs, _)| *theirs == tag).map(|(_, ours)| ours.to_string());
        SourceSpec { language: renamed.or(stated), ..self.includes.program(name) }
    }

    fn helper(&self, name: &str) -> SourceSpec {
        SourceSpec { is_helper: true, ..self.program(name) }
    }

    fn is_set(&self, key: &str) -> bool {
        self.metadata.get(key).text().is_some_and(|value| value == "true")
    }

    fn examples(&self) -> Vec<Example> {
        let example = |name: &String, is_reference, verdicts: &[Verdict]| Example {
            name: name.clone(),
            source: self.program(name),
            is_reference,
            expected: Expectation::verdict(verdicts),
            fallbacks: &[],
        };
        let right = self
            .programs("correct")
            .enumerate()
            .map(|(at, name)| example(name, at == 0, &[Verdict::Accepted]));
        right
            .chain(self.programs("rejected").map(|name| example(name, false, &Verdict::OF_FAILED_TESTS)))
            .collect()
    }

    /// The tests in order: the samples, the other fixed tests, the small tests from the seeded generators,
    /// and the large tests from the `singlegen` programs.
    fn tests(&self, generators: &[SourceSpec]) -> Vec<Test> {
        let folder = self.includes.folder;
        let made = |name: String, answer: String, recipe| {
            let answer = folder.join(answer);
            let input = folder.join(format!("generated/{name}.in"));
            Test {
                name,
                origin: TestOrigin {
                    input,
                    is_optional: !answer.exists(),
                    answer,
                    recipe: Some(recipe),
                    ..TestOrigin::default()
                },
                ..Test::default()
            }
        };
        let fixed = |file: &String| {
            let answer = folder.join(if file.contains(".in") {
                file.replacen(".in", ".out", 1)
            } else {
                format!("{file}.out")
            });
            let name = file.trim_end_matches(".txt").trim_end_matches(".in").to_owned();
            let is_sample = name.contains("sample");
            Test {
                name,
                is_sample,
                origin: TestOrigin {
                    input: folder.join(file),
                    is_optional: !answer.exists(),
                    answer,
                    ..TestOrigin::default()
                },
                ..Test::default()
            }
        };
        let is_fixed =
            |file: &&String| (file.starts_with("testcase") || file.contains(".in")) && !file.contains(".out");
        let mut tests = Vec::from_iter(self.files.iter().filter(is_fixed).map(fixed));
        tests.sort_by(|a, b| b.is_sample.cmp(&a.is_sample).then_with(|| natord::compare(&a.name, &b.name)));
        for seed in 0..GENERATED_TESTS.div_ceil(generators.len().max(1)).max(LEAST_SEEDS) {
            for generator in generators {
                let name = format!("{}-{seed}", folder::stem(&generator.path));
                let recipe =
                    InputRecipe::Program { generator: generator.clone(), args: vec![seed.to_string()] };
                tests.push(made(name.clone(), format!("generated/{name}.out"), recipe));
            }
        }
        for file in self.programs("singlegen") {
            let recipe = InputRecipe::Program { generator: self.helper(file), args: Vec::new() };
            tests.push(made(folder::stem(Path::new(file)), format!("{file}.out"), recipe));
        }
        if self.is_set("outputOnly") {
            tests.push(made(
                "empty".into(),
                "generated/empty.out".into(),
                InputRecipe::Given(Content::empty()),
            ));
        }
        tests
    }

    fn obstacle(&self, problem: &Problem) -> Option<Obstacle> {
        let folder = self.includes.folder;
        let name =
            if problem.spec.name.is_empty() { folder::file_name(folder) } else { problem.spec.name.clone() };
        let (cause, help, remedy) = if self.is_set("isSpecialJudge") && problem.spec.checkers.is_empty() {
            (message!("no-checker", problem = name), message!("only-run"), Remedy::Checker)
        } else if !problem.has_reference() {
            (
                message!("no-reference", problem = name),
                message!("add-a-reference", folder = folder),
                Remedy::Reference,
            )
        } else if problem.spec.tests.is_empty() {
            (message!("no-tests", path = folder), message!("only-run"), Remedy::None)
        } else {
            return None;
        };
        Some(Obstacle { error: Error::input(cause).help(help), remedy })
    }
}
