//! `problem.toml`, key by key. The comments here are the descriptions in its JSON Schema.

use super::build::BuildTable;
use super::checks::CheckTable;
use super::function::FunctionTable;
use super::quantity::{Memory, Points, Size, Time};
use super::unit_tests::UnitTestsTable;
use crate::check::{Protocol, Verdict};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

pub const FORMAT: u32 = 1;

/// A problem for grade.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "problem.toml")]
pub struct Manifest {
    /// The version of this file's format.
    #[serde(rename = "format")]
    #[schemars(range(min = 1, max = 1))]
    _format: Option<u32>,
    /// The title, or titles by language code.
    pub title: Option<Title>,
    /// The problem's name in verdicts and marks, in place of its folder's name.
    #[schemars(with = "Option<String>")]
    pub short_name: Option<Spanned<String>>,
    /// Other names that `--problem` takes.
    pub aliases: Option<Vec<String>>,
    /// Where the problem comes from.
    pub source: Option<String>,
    /// The problem's page on a judge whose tests are not here. A collection that has the problem lends its
    /// tests and programs.
    pub url: Option<String>,
    /// Whether the problem needs an interactor. If so, it is not judged without one.
    pub interactive: Option<bool>,
    /// The problem has no tests, and a program is only built. `grade export student` sets this where no
    /// sample can be judged.
    pub builds_only: Option<bool>,
    /// The ids of the languages that submissions may use. By default, all.
    pub languages: Option<Vec<String>>,
    /// Whether an input that ends with no line break gets one. By default, a pass either way counts.
    pub final_newline: Option<bool>,
    /// Whether the points that a checker or interactor gives are a percentage of the test's points.
    pub points_as_percent: Option<bool>,
    pub limits: Option<LimitsTable>,
    pub function: Option<FunctionTable>,
    pub unit_tests: Option<UnitTestsTable>,
    /// The course's own build, by language id.
    #[schemars(with = "Option<BTreeMap<String, BuildTable>>")]
    pub build: Option<BTreeMap<Spanned<String>, BuildTable>>,
    /// What earns points beside the tests.
    pub checks: Option<Vec<CheckTable>>,
    pub input: Option<crate::input::DeclarationText>,
    pub files: Option<FilesTable>,
    #[schemars(with = "Option<CheckerTable>")]
    pub checker: Option<Spanned<CheckerTable>>,
    #[schemars(with = "Option<InteractorTable>")]
    pub interactor: Option<Spanned<InteractorTable>>,
    /// The groups of tests, each a folder in tests/secret.
    pub groups: Option<Vec<GroupTable>>,
    /// Tests that a generator makes.
    pub generate: Option<Vec<Generate>>,
    /// Settings for the tests whose name, or folder, matches the key. A test may also live wholly here.
    #[schemars(with = "Option<BTreeMap<String, TestSettings>>")]
    pub tests: Option<BTreeMap<Spanned<String>, TestSettings>>,
    /// What example solutions must get, by their path in solutions/.
    #[schemars(with = "Option<BTreeMap<String, Solution>>")]
    pub solutions: Option<BTreeMap<Spanned<String>, Solution>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a title is a string, or a table of strings by language code")]
pub enum Title {
    One(String),
    ByLanguage(BTreeMap<String, String>),
}

/// The limits of one run on one test.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LimitsTable {
    /// CPU time. By default "2 s".
    pub time: Option<Time>,
    /// By default "512 MB".
    pub memory: Option<Memory>,
    /// By default twice the answer's size plus 1 MB, or "64 MB" where answers can differ.
    pub output: Option<Size>,
    /// The size of a submission's source.
    pub code: Option<Size>,
    /// Whether slower languages get more time and memory. By default they do.
    pub language_bonuses: Option<bool>,
    /// The most passes of a multi-pass test.
    #[schemars(with = "Option<u32>", range(min = 1, max = 1000))]
    pub passes: Option<Spanned<u32>>,
    /// CPU time for a checker, interactor, validator or generator. By default "20 s".
    pub jury_time: Option<Time>,
    /// Memory for a checker, interactor, validator or generator. By default "1024 MB".
    pub jury_memory: Option<Memory>,
}

/// Files that a submission reads and writes in place of the standard streams.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FilesTable {
    #[schemars(with = "Option<String>")]
    pub input: Option<Spanned<String>>,
    #[schemars(with = "Option<String>")]
    pub output: Option<Spanned<String>>,
}

/// A built-in comparison, or a program.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckerTable {
    pub compare: Option<Compare>,
    /// Only what this regular expression finds is compared: its groups or, if it has none, all of it.
    #[schemars(with = "Option<String>")]
    pub extract: Option<Spanned<String>>,
    /// Text that a program prints to ask for input is not compared.
    pub ignore_prompts: Option<bool>,
    pub ignore_case: Option<bool>,
    /// Lines may come in any order.
    pub any_order: Option<bool>,
    /// Numbers may be off by this much.
    pub absolute_tolerance: Option<Points>,
    /// Numbers may be off by this share of the answer.
    pub relative_tolerance: Option<Points>,
    /// A source file or folder.
    #[schemars(with = "Option<String>")]
    pub program: Option<Spanned<String>>,
    pub protocol: Option<Protocol>,
    /// The program's language, where its file's name does not tell.
    pub language: Option<String>,
    /// Further arguments for the program.
    pub args: Option<Vec<String>>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Compare {
    /// As `lines`, but one space may stand for a line break, or the reverse.
    Default,
    /// Line by line, ignoring whitespace at the ends of lines and of the output.
    Lines,
    /// Byte for byte.
    Exact,
    /// Any whitespace is as good as any other.
    Tokens,
    /// Only the numbers, by their values.
    Numbers,
    /// The words and numbers, without case or punctuation.
    Words,
}

/// A program that talks to the submission.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InteractorTable {
    /// A source file or folder.
    #[schemars(with = "String")]
    pub program: Spanned<String>,
    /// `testlib` or `icpc`.
    pub protocol: Option<Protocol>,
    /// The program's language, where its file's name does not tell.
    pub language: Option<String>,
    /// Further arguments for the program.
    pub args: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    /// The name of the group's folder in tests/secret.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// If any group has points, the problem is scored.
    pub points: Option<Points>,
    pub scoring: Option<GroupScoring>,
    /// Earlier groups, or "sample", that must pass for this one to run.
    #[schemars(with = "Option<Vec<String>>")]
    pub requires: Option<Vec<Spanned<String>>>,
    /// Further rules of the [input] declaration.
    #[schemars(with = "Option<Vec<String>>")]
    pub rules: Option<Vec<Spanned<String>>>,
    /// Arguments for the validators.
    pub validator_args: Option<Vec<String>>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum GroupScoring {
    /// The points if every test passes in full, and else none.
    #[default]
    AllOrNothing,
    /// Each test earns its own share.
    Sum,
    /// The test with the least credit decides.
    Min,
    /// The checker gives each test a score, and the scores add up.
    CheckerSum,
    /// The checker gives each test a score, and the lowest counts.
    CheckerMin,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Generate {
    /// The test's name, such as "secret/random".
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// A program in generators/ and its arguments, which may hold {seed} and {index}.
    #[schemars(with = "Option<String>")]
    pub run: Option<Spanned<String>>,
    /// With no `run`, the tests are drawn from the [input] declaration, in this size.
    pub size: Option<DrawnSize>,
    /// Makes this many tests, named with -1, -2 and so on.
    #[schemars(range(min = 1, max = 100_000))]
    pub count: Option<u32>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DrawnSize {
    Small,
    Boundary,
    Medium,
    Largest,
    /// Each of the others in turn. This is the default.
    Mixed,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TestSettings {
    /// What students see in place of the test's name, even if the test is secret.
    pub title: Option<String>,
    /// Arguments for the submission.
    pub args: Option<Vec<String>>,
    /// A shell command that runs among the hand-in's files. {program} starts the built program.
    pub run: Option<String>,
    /// The standard input of a test that has no files.
    pub input: Option<String>,
    /// The answer of a test that has no file with its answer.
    pub output: Option<String>,
    /// The exit status. By default 0.
    pub exit: Option<u8>,
    /// Text that the output must contain.
    pub contains: Option<Texts>,
    /// Text that the output must not contain.
    pub excludes: Option<Texts>,
    /// Regular expressions that must be found in the output.
    pub matches: Option<Texts>,
    /// Further arguments for the checker or interactor.
    pub checker_args: Option<Vec<String>>,
    pub validator_args: Option<Vec<String>>,
    /// A built-in comparison for these tests, in place of the problem's.
    #[schemars(with = "Option<CheckerTable>")]
    pub checker: Option<Spanned<CheckerTable>>,
    /// The test's weight, unless its group has points and is not scored by `sum`. By default 1.
    pub weight: Option<Points>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
pub enum Texts {
    One(String),
    Several(Vec<String>),
}

impl Texts {
    pub fn to_vec(&self) -> Vec<String> {
        match self {
            Texts::One(text) => vec![text.clone()],
            Texts::Several(texts) => texts.clone(),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Solution {
    /// The verdicts that the solution may get, in place of those that its folder stands for.
    pub verdicts: Option<Vec<Verdict>>,
    /// The score that the solution must get, or the lowest and the highest.
    pub score: Option<ExpectedScore>,
    /// The id of the solution's language, where the file's name does not tell.
    pub language: Option<String>,
    /// The solution's main file or class.
    pub entry: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a score is a number, or a list of the lowest and the highest")]
pub enum ExpectedScore {
    Exactly(f64),
    Between([f64; 2]),
}
