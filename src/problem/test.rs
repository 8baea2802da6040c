//! One test.

use crate::check::{Comparison, TextRules};
use crate::files::Content;
use crate::input::{Declaration, Style};
use crate::program::frameworks::UnitTest;
use crate::program::{PROGRAM_PLACEHOLDER, SourceSpec};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    /// What students see in place of the name, even if the test is secret.
    pub title: Option<String>,
    pub is_sample: bool,
    pub kind: TestKind,
    /// Says only where the test's data comes from, so it is not serialised. The data itself is sent to
    /// workers, and hashed, separately.
    #[serde(skip)]
    pub origin: TestOrigin,
    pub comparison: Comparison,
    /// The code page in which the answer and the outputs are read. It is set if the answer is not Unicode, or if
    /// the answer is not ASCII and the user stated an encoding.
    pub reading: Option<crate::text::encoding::Reading>,
    /// The test's input was written with no final line break, and a program may pass with or without one.
    pub newline_is_optional: bool,
    pub args: Vec<String>,
    /// A shell command that runs among the hand-in's files, in place of the program.
    pub run: Option<String>,
    /// The exit status that the test states. With none, it must be 0.
    pub exit_status: Option<i32>,
    pub text_rules: TextRules,
    /// The test has no answer on purpose: the exit status and `text_rules` decide it.
    pub needs_no_answer: bool,
    pub checker_args: Vec<String>,
    pub scoring: Scoring,
    pub points: f64,
    pub points_if_rejected: f64,
}

#[derive(Debug, Clone, Default)]
pub struct TestOrigin {
    /// The paths of the input and the answer. A file that is still to be generated does not exist yet.
    pub input: PathBuf,
    pub answer: PathBuf,
    /// Files that are copied into the submission's working folder.
    pub files: Vec<(String, PathBuf)>,
    pub recipe: Option<InputRecipe>,
    /// The test lives in `problem.toml`, so its data is never written to `input` and `answer`.
    pub is_inline: bool,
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

/// The kinds of test, by what their data is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum TestKind {
    /// The program reads an input, and its output is checked.
    #[default]
    InputOutput,
    /// An input with no answer. The output is shown, and the test is never counted as passed.
    Unanswered,
    /// One test in a file of unit tests. That file serves as the test's input.
    Unit(UnitTest),
}

/// How much say a checker has in a test's score.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Scoring {
    /// The checker gives no score: anything less than full credit is a wrong answer.
    #[default]
    PassFail,
    /// The checker may give partial credit, up to the test's points.
    UpToPoints,
    /// The checker must give the test's score, which has no upper bound.
    ByChecker,
}

/// How an input is made.
#[derive(Debug, Clone)]
pub enum InputRecipe {
    Program {
        generator: SourceSpec,
        args: Vec<String>,
    },
    /// A BAPCtools generator, which may write `testcase.in` and `testcase.ans`. The generator is run with
    /// each list of arguments in `attempts` until one run succeeds.
    Bapctools {
        generator: SourceSpec,
        attempts: Vec<Vec<String>>,
    },
    Given(Content),
    /// The input is drawn at random from the test's input declaration.
    Declared {
        style: Style,
        seed: u64,
    },
}

#[derive(Debug, Clone)]
pub enum AnswerRecipe {
    Given(Content),
    /// A solution that makes the answer in place of the reference.
    Solution(SourceSpec),
}

impl TestOrigin {
    /// The input, if no program has to make it.
    pub fn written_input(&self) -> Option<Content> {
        match &self.recipe {
            Some(InputRecipe::Given(input)) if self.is_inline => Some(input.clone()),
            _ => self.input.exists().then(|| Content::File(self.input.clone())),
        }
    }

    /// The answer, if no program has to make it.
    pub fn written_answer(&self) -> Option<Content> {
        match &self.answer_recipe {
            Some(AnswerRecipe::Given(answer)) if self.is_inline => Some(answer.clone()),
            _ => self.answer.exists().then(|| Content::File(self.answer.clone())),
        }
    }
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

    pub fn has_stored_answer(&self) -> bool {
        self.origin.answer.exists()
            || self.needs_no_answer
            || self.origin.is_inline && self.origin.answer_recipe.is_some()
    }

    pub fn expected_status(&self) -> i32 {
        self.exit_status.unwrap_or(0)
    }

    /// Whether the test runs or judges more than a program, its arguments and its answer.
    pub fn is_of_a_command(&self) -> bool {
        self.run.is_some()
            || self.expected_status() != 0
            || self.needs_no_answer
            || !self.text_rules.is_empty()
    }

    /// How the test starts the program, for a person to read, unless it gives only an input.
    pub fn shown_command(&self) -> Option<String> {
        let args = shlex::try_join(self.args.iter().map(String::as_str)).unwrap_or_default();
        let program = format!("PROGRAM {args}").trim_end().to_owned();
        match &self.run {
            Some(line) => Some(line.replace(PROGRAM_PLACEHOLDER, &program)),
            None => (!self.args.is_empty()).then_some(program),
        }
    }

    /// The weight that a unit test gives itself.
    pub fn stated_weight(&self) -> Option<f64> {
        self.unit_test()?.weight
    }

    /// Whether `name` picks this test. It may be the test's name, with or without its folders, or the name of
    /// a folder that holds the test.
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
