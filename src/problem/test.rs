//! One test.

use crate::check::Comparison;
use crate::files::Content;
use crate::input::{Declaration, Style};
use crate::program::SourceSpec;
use crate::program::frameworks::UnitTest;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    pub is_sample: bool,
    pub kind: TestKind,
    /// Only where the test's data comes from. The data itself goes to a worker, and into a digest, beside the test.
    #[serde(skip)]
    pub origin: TestOrigin,
    pub comparison: Comparison,
    /// Set if its answer was saved in a code page.
    pub reading: Option<crate::text::encoding::Reading>,
    /// Its input was written with no last line break, and a program may pass with or without one.
    pub newline_is_optional: bool,
    pub args: Vec<String>,
    pub checker_args: Vec<String>,
    pub scoring: Scoring,
    pub points: f64,
    pub points_if_rejected: f64,
}

#[derive(Debug, Clone, Default)]
pub struct TestOrigin {
    /// Where the input and the answer are, or would be if they were not still to be made.
    pub input: PathBuf,
    pub answer: PathBuf,
    /// Files that are copied into the submission's working folder.
    pub files: Vec<(String, PathBuf)>,
    pub recipe: Option<InputRecipe>,
    /// Without this recipe, a missing answer is made by the reference.
    pub answer_recipe: Option<AnswerRecipe>,
    /// The test is left out if it cannot be made, is not valid or repeats another.
    pub is_optional: bool,
    /// The test has another test's input on purpose.
    pub is_copy: bool,
    /// The SHA-256 of the judge's own input and answer, where the problem states them.
    pub official_hashes: Option<[String; 2]>,
    /// The problem's declaration, with the tighter rules of the test's group.
    pub declaration: Option<Arc<Declaration>>,
    /// Arguments by validator name. The empty name stands for all validators.
    pub validator_args: BTreeMap<String, Vec<String>>,
}

/// What a test's data is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum TestKind {
    /// The program reads an input, and its output is checked.
    #[default]
    InputOutput,
    /// An input with no answer. The output is shown, and the test is never counted as passed.
    Unanswered,
    /// One test in a file of unit tests. That file is its input.
    Unit(UnitTest),
}

/// What a checker may say of a test's score.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Scoring {
    /// Nothing: less than full credit is a wrong answer.
    #[default]
    PassFail,
    /// It may give less than the test's points.
    UpToPoints,
    /// It must give the score, which has no bound.
    ByChecker,
}

/// How an input is made.
#[derive(Debug, Clone)]
pub enum InputRecipe {
    Program {
        generator: SourceSpec,
        args: Vec<String>,
    },
    /// A BAPCtools generator, which may write `testcase.in` and `testcase.ans`. It is run with each
    /// list of arguments until it succeeds.
    Bapctools {
        generator: SourceSpec,
        attempts: Vec<Vec<String>>,
    },
    Given(Content),
    /// Drawn from the test's declaration.
    Declared {
        style: Style,
        seed: u64,
    },
}

#[derive(Debug, Clone)]
pub enum AnswerRecipe {
    Given(Content),
    /// In place of the reference.
    Solution(SourceSpec),
}

impl InputRecipe {
    pub fn generator(&self) -> Option<&SourceSpec> {
        match self {
            InputRecipe::Program { generator, .. } | InputRecipe::Bapctools { generator, .. } => {
                Some(generator)
            }
            InputRecipe::Given(_) | InputRecipe::Declared { .. } => None,
        }
    }
}

impl Test {
    pub fn unit_test(&self) -> Option<&UnitTest> {
        if let TestKind::Unit(unit) = &self.kind { Some(unit) } else { None }
    }

    /// The weight that a unit test gives itself.
    pub fn stated_weight(&self) -> Option<f64> {
        self.unit_test()?.weight
    }

    /// Whether `name` is this test's, with or without its folders, or that of one of its folders.
    pub fn answers_to(&self, name: &str) -> bool {
        let name = name.trim_matches('/');
        let name = name.strip_suffix(".in").unwrap_or(name);
        format!("/{}/", self.name).contains(&format!("/{name}/"))
    }

    pub fn args_for_validator(&self, validator: &Path) -> Vec<String> {
        let names = [validator.file_name(), validator.file_stem(), Some("".as_ref())];
        let own = names.into_iter().flatten().find_map(|name| self.origin.validator_args.get(name.to_str()?));
        own.into_iter().flatten().chain(&self.args).cloned().collect()
    }
}

/// An input or an output that a problem's own validators must judge in a known way.
#[derive(Debug, Clone)]
pub enum SelfCheck {
    InvalidInput(Test),
    Output { test: Test, output: Content, is_valid: bool },
}
