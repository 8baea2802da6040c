//! Reads every format into one `Problem`. Nothing here runs a program.

mod check;
pub mod companion;
mod example;
pub mod folder;
mod group;
mod icpc;
mod includes;
mod library;
mod library_checker;
mod marking;
pub mod native;
mod pairs;
mod polygon;
mod test;
mod testcase_ac;
#[cfg(test)]
mod tests;
mod yaml;

pub use check::{Check, CheckRule};
pub use example::{Example, Expectation, VerdictRule};
pub use group::{Aggregate, Group, Node, PassRule};
pub use library::collections::{self, Collection};
pub use library::{Library, SearchResult, embedded_files, implied_problem, urls};
pub use test::{AnswerRecipe, InputRecipe, Scoring, SelfCheck, Test, TestKind};

use crate::check::{Prompts, Protocol};
use crate::error::{Error, Result};
use crate::files::UserFiles;
use crate::files::config;
use crate::program::find::WantedProblem;
use crate::program::frameworks::UnitTestSetup;
use crate::program::{CourseBuild, Language, SourceSpec, is_called_main};
use crate::sandbox::ResourceLimits;
use crate::signature::Signature;
use crate::text::messages::{Message, message};
use crate::text::suggest;
use crate::text::units::MB;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    #[default]
    Grade,
    Folder,
    IcpcLegacy,
    #[serde(rename = "icpc-2025-09")]
    Icpc2025,
    Polygon,
    TestcaseAc,
    LibraryChecker,
}

impl Format {
    pub fn is_icpc(self) -> bool {
        matches!(self, Format::IcpcLegacy | Format::Icpc2025)
    }
}

/// What becomes of an input that ends with no line break.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum FinalNewline {
    #[default]
    AsWritten,
    Added,
    /// Some right programs need the line break and others fail on it, so a pass with or without it counts.
    EitherWay,
}

/// It is serialised for a worker, which needs only what decides a judgement.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Problem {
    pub name: String,
    /// For a zip or a built-in problem, this is in the cache.
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(skip)]
    pub is_unpacked: bool,
    /// The zip that it was unpacked from.
    #[serde(skip)]
    pub archive: Option<PathBuf>,
    /// A collection's folder for the same problem, whose tests and programs this one uses too.
    #[serde(skip)]
    pub borrowed_folder: Option<PathBuf>,
    #[serde(skip)]
    pub is_built_in: bool,
    pub format: Format,
    /// Titles and statements are by language code.
    #[serde(skip)]
    pub titles: BTreeMap<String, String>,
    #[serde(skip)]
    pub statements: BTreeMap<String, PathBuf>,
    #[serde(skip)]
    pub aliases: Vec<String>,
    #[serde(skip)]
    pub source: Option<String>,
    /// Its page on a judge.
    #[serde(skip)]
    pub url: Option<String>,
    /// Set if it can be read and shown, but not judged.
    #[serde(skip)]
    pub obstacle: Option<Obstacle>,
    pub limits: ProblemLimits,
    #[serde(skip)]
    pub margins: Margins,
    /// In test order.
    pub tests: Vec<Test>,
    pub root: Group,
    pub is_scored: bool,
    /// It has no tests, on purpose.
    pub builds_only: bool,
    /// A lower score is a better one.
    pub minimises: bool,
    /// All must accept. With none, and no interactor, each test's comparison decides.
    pub checkers: Vec<CheckerSpec>,
    pub interactor: Option<CheckerSpec>,
    /// Set if a submission is this function, and not a whole program.
    pub function: Option<Signature>,
    pub unit_tests: Option<UnitTestSetup>,
    /// A run has shown what its unit tests are. Until then, each of `tests` stands for a file.
    pub tests_are_listed: bool,
    /// How its unit tests were found and which are left out, for the teacher.
    #[serde(skip)]
    pub listing_notes: Vec<String>,
    /// The installed Python packages that its unit tests and its reference import, as `module=package`.
    #[serde(skip)]
    pub python_libraries: BTreeSet<String>,
    /// Set if prompts are not compared. It is filled in when the problem is prepared.
    pub prompts: Option<Prompts>,
    /// By language id. The first that fits holds.
    pub builds: Vec<(String, CourseBuild)>,
    pub checks: Vec<Check>,
    /// The points that a checker gives are per cent of the test's.
    pub points_are_percent: bool,
    pub final_newline: FinalNewline,
    /// Said beside each verdict, if these are not all of the problem's own tests.
    pub caveat: Option<Message>,
    /// Its time limit is inferred from Python solutions that ran under PyPy.
    pub is_timed_with_pypy: bool,
    /// Files that stand in for standard input and output.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Files laid over a submission, by language id or `default`.
    pub includes: BTreeMap<String, Vec<(String, PathBuf)>>,
    pub constants: BTreeMap<String, String>,
    /// Empty if all are allowed.
    pub languages: Vec<String>,
    #[serde(skip)]
    pub input: Option<std::sync::Arc<crate::input::Declaration>>,
    #[serde(skip)]
    pub validators: Vec<Validator>,
    /// Each prints a small input for the seed that is its argument.
    #[serde(skip)]
    pub generators: Vec<SourceSpec>,
    /// The reference comes first.
    #[serde(skip)]
    pub examples: Vec<Example>,
    /// Oddities that a setter should hear of, and that do not stop judging.
    #[serde(skip)]
    pub notes: Vec<String>,
    /// Files that seem to be part of it and are not used. Whoever judges with it should hear of them.
    #[serde(skip)]
    pub warnings: Vec<String>,
    /// Tests of its own validators.
    #[serde(skip)]
    pub self_checks: Vec<SelfCheck>,
}

/// Why a problem cannot be judged.
#[derive(Debug, Clone)]
pub struct Obstacle {
    pub error: Error,
    /// Its samples alone can be.
    pub spares_samples: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ProblemLimits {
    /// If there is none, it is inferred from the example solutions.
    pub time: Option<Duration>,
    pub memory: u64,
    /// If there is none, it follows from the size of the answer.
    pub output: Option<u64>,
    pub code: Option<u64>,
    pub has_bonuses: bool,
    /// The most passes that a test may take.
    pub passes: u32,
    pub jury_time: Duration,
    pub jury_memory: u64,
}

impl Default for ProblemLimits {
    fn default() -> Self {
        ProblemLimits {
            time: Some(Duration::from_secs(2)),
            memory: 512 * MB,
            output: None,
            code: None,
            has_bonuses: true,
            passes: 1,
            jury_time: Duration::from_secs(20),
            jury_memory: 1024 * MB,
        }
    }
}

impl ProblemLimits {
    /// For a checker, interactor, validator or generator.
    pub fn jury(&self) -> ResourceLimits {
        let (cpu, memory, output, scratch) = (self.jury_time, self.jury_memory, 2048 * MB, 256 * MB);
        ResourceLimits { cpu, wall: cpu + Duration::from_secs(1), memory, output, scratch }
    }
}

/// How far the time limit keeps from the example solutions.
#[derive(Debug, Clone, Copy)]
pub struct Margins {
    /// The limit over the slowest accepted run.
    pub accepted: f64,
    /// The fastest too-slow solution over the limit.
    pub too_slow: f64,
    /// An inferred limit is a multiple of this many seconds.
    pub resolution: f64,
}

impl Default for Margins {
    fn default() -> Self {
        Margins { accepted: 2.0, too_slow: 1.5, resolution: 1.0 }
    }
}

/// A checker or an interactor.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CheckerSpec {
    #[serde(skip)]
    pub source: SourceSpec,
    pub protocol: Protocol,
    pub args: Vec<String>,
}

/// Reads an input and says by its exit status whether that is valid.
#[derive(Debug, Clone)]
pub struct Validator {
    pub source: SourceSpec,
    pub valid_statuses: &'static [i32],
}

impl Problem {
    /// The problem in a folder, if the folder holds one.
    fn read(folder: &Path, user_files: &UserFiles) -> Result<Option<Problem>> {
        let mut problem = if let Some(manifest) = native::manifest_in(folder) {
            native::read(folder, manifest, user_files)?
        } else if folder.join(polygon::MANIFEST).is_file() {
            polygon::read(folder, user_files)?
        } else if icpc::is_package(folder) {
            icpc::read(folder, user_files)?
        } else if testcase_ac::is_problem(folder) {
            testcase_ac::read(folder, user_files)?
        } else if library_checker::is_problem(folder) {
            library_checker::read(folder)?
        } else {
            match native::read_bare(folder, user_files)? {
                Some(problem) => problem,
                None => return Ok(None),
            }
        };
        if problem.tests.is_empty() && problem.obstacle.is_none() && !problem.builds_only {
            let help =
                "add inputs and answers, such as 1.in and 1.out; a problem with no tests accepts nothing";
            return Err(Error::input(format!("{} has no tests", folder.display())).help(help));
        }
        problem.folder = folder.into();
        Ok(Some(problem))
    }

    /// Takes on the tests and programs that a collection has for the same problem.
    fn borrow_from(&mut self, lender: Problem) {
        if let Some(obstacle) = lender.obstacle {
            return self
                .warnings
                .push(format!("the collection's copy is not used: {}", obstacle.error.message));
        }
        let comparison = self.tests.first().map(|test| test.comparison.clone());
        for test in lender.tests {
            // Its samples are probably ours too, and are then left out.
            let is_optional = test.is_optional || test.is_sample;
            self.tests.push(Test {
                is_optional,
                comparison: comparison.clone().unwrap_or(test.comparison),
                ..test
            });
        }
        self.root = Group::of_tests("", 0..self.tests.len());
        if self.checkers.is_empty() {
            self.checkers = lender.checkers;
        }
        self.validators.extend(lender.validators);
        self.examples.extend(lender.examples.into_iter().filter(|example| example.is_reference));
        self.generators = lender.generators;
        self.limits = ProblemLimits { time: self.limits.time, memory: self.limits.memory, ..lender.limits };
        self.caveat = lender.caveat;
        self.obstacle = None;
        self.borrowed_folder = Some(lender.folder);
    }

    pub fn title(&self, language: &str) -> &str {
        in_language(&self.titles, language).unwrap_or(&self.name)
    }

    pub fn statement_file(&self, language: &str) -> Option<&PathBuf> {
        in_language(&self.statements, language)
    }

    pub fn statement(&self, language: &str, user_files: &UserFiles) -> Result<Option<String>> {
        let Some(path) = self.statement_file(language) else { return Ok(None) };
        let text = config::read_document(path, user_files)?;
        Ok(Some(if self.format == Format::LibraryChecker {
            library_checker::statement(&text, language, &self.constants)
        } else {
            text
        }))
    }

    /// A file of the problem, as a message should name it.
    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.folder).unwrap_or(path).display().to_string()
    }

    pub fn allows(&self, language: &Language) -> bool {
        self.languages.is_empty() || self.languages.iter().any(|id| language.answers_to(id))
    }

    /// The files that are laid over a submission in this language.
    pub fn includes_for(&self, language: &Language) -> &[(String, PathBuf)] {
        let of_family =
            || self.includes.iter().find(|(id, _)| language.answers_to(id)).map(|(_, files)| files);
        self.includes
            .get(&language.id)
            .or_else(of_family)
            .or(self.includes.get("default"))
            .map_or(&[], |files| files)
    }

    /// The course's own build for this language, if it holds for such a program.
    pub fn course_build(&self, language: &Language, is_example: bool) -> Option<&CourseBuild> {
        let fitting = self
            .builds
            .iter()
            .filter(|(id, build)| language.answers_to(id) && !(is_example && build.spares_examples));
        fitting.min_by_key(|(id, build)| (!build.spares_examples, *id != language.id)).map(|(_, build)| build)
    }

    /// Whether it has a solution that is meant to be right.
    pub fn has_reference(&self) -> bool {
        self.examples.iter().any(|example| example.expected.is_accepted())
    }

    pub fn ensure_takes_inputs(&self) -> Result<()> {
        match self.unit_tests {
            Some(_) => Err(Error::input(format!("{} has unit tests, and so no inputs", self.name))
                .help("judge the program, and read the message of the test that fails")),
            None => Ok(()),
        }
    }

    /// What it has that only our own format can express.
    pub fn homework_feature(&self) -> Option<&'static str> {
        let features = [
            (self.function.is_some(), "a [function]"),
            (self.unit_tests.is_some(), "[unit_tests]"),
            (self.prompts.is_some(), "`ignore_prompts`"),
            (
                self.tests.iter().any(|test| test.comparison.focus.is_some()),
                "a comparison of a part of the output",
            ),
            (!self.builds.is_empty(), "a [build] of the course's own"),
            (!self.checks.is_empty(), "[[checks]]"),
        ];
        features.into_iter().find(|(is_used, _)| *is_used).map(|(_, name)| name)
    }

    /// For finding its program in a hand-in, whose files may also have one of `other_names`.
    pub fn wanted(&self, other_names: &[String]) -> WantedProblem {
        let of_framework = self.unit_tests.as_ref().and_then(|setup| setup.framework().language());
        WantedProblem {
            names: [std::slice::from_ref(&self.name), &self.aliases, other_names].concat(),
            added_files: self.includes.values().flatten().cloned().collect(),
            languages: of_framework
                .filter(|_| self.languages.is_empty())
                .map_or(self.languages.clone(), |id| vec![id.into()]),
            function: self.function.clone(),
            test_files: self.unit_test_files(),
            module_file: self.unit_tests.as_ref().and_then(UnitTestSetup::module_file),
            calls_the_program: self.unit_tests.is_some()
                || self.function.is_some()
                || self.includes.values().flatten().any(|(name, _)| is_called_main(name)),
        }
    }

    /// By the names that they run under.
    fn unit_test_files(&self) -> Vec<(String, PathBuf)> {
        let of_test = |test: &Test| Some((test.unit_test()?.file.clone(), test.input.clone()));
        let mut files = Vec::from_iter(self.tests.iter().filter_map(of_test));
        files.dedup();
        files
    }

    /// Its solutions, checkers, validators and generators.
    pub fn programs(&self) -> impl Iterator<Item = &SourceSpec> {
        let generators = self.tests.iter().filter_map(|test| test.recipe.as_ref()?.generator());
        let checker_specs = self.checkers.iter().chain(&self.interactor).map(|it| &it.source);
        let validators = self.validators.iter().map(|it| &it.source);
        self.examples.iter().map(|it| &it.source).chain(checker_specs).chain(validators).chain(generators)
    }

    /// Its programs read standard input and print their answers.
    pub fn may_ignore_prompts(&self) -> bool {
        let has_files = self.input_file.is_some() || self.output_file.is_some();
        self.interactor.is_none() && self.function.is_none() && self.unit_tests.is_none() && !has_files
    }

    /// Unit tests have no use for them, nor has an interactor that decides alone.
    pub fn needs_answers(&self) -> bool {
        (self.interactor.is_none() || !self.checkers.is_empty()) && self.unit_tests.is_none()
    }

    /// The best that a submission can get, if there is a bound.
    pub fn max_score(&self) -> Option<f64> {
        if self.is_scored { self.root.max_score(&self.tests) } else { Some(100.0) }
    }

    /// Keeps the tests with these names, or in these folders. What is left is not scored.
    pub fn select(&mut self, names: &[String], samples: bool) -> Result<()> {
        if names.is_empty() && !samples {
            return Ok(());
        }
        if let Some(name) = names.iter().find(|name| !self.tests.iter().any(|test| test.answers_to(name))) {
            let known = self.tests.iter().map(|test| test.name.as_str());
            return Err(
                Error::input(format!("{} has no test `{name}`", self.name)).help(suggest(name, known))
            );
        }
        let total = self.tests.len();
        self.tests.retain(|test| samples && test.is_sample || names.iter().any(|name| test.answers_to(name)));
        if self.tests.is_empty() {
            return Err(
                Error::input(format!("{} has no sample tests", self.name)).help("leave out --samples")
            );
        }
        if self.tests.len() < total {
            let some = message!("caveat-some-tests", count = self.tests.len(), total = total);
            self.caveat = Some(if names.is_empty() { message!("caveat-samples") } else { some });
        }
        (self.root, self.is_scored) = (Group::of_tests("", 0..self.tests.len()), false);
        self.checks.clear();
        Ok(())
    }
}

fn in_language<'a, T>(texts: &'a BTreeMap<String, T>, language: &str) -> Option<&'a T> {
    texts.get(language).or_else(|| texts.get("en")).or_else(|| texts.values().next())
}
