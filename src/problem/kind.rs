//! The kinds of problem: what a submission is, and how a test is given to it. `judge/kinds/` has
//! a file for each kind.

use super::graders::Grader;
use crate::check::{Prompts, Protocol};
use crate::program::SourceSpec;
use crate::program::frameworks::UnitTestSetup;
use crate::signature::Signature;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Kind {
    /// A program reads an input and prints an answer.
    InputOutput(StreamFiles),
    /// As `InputOutput`, but the prompts that a program prints are not compared. The prompts in the problem's
    /// own answers are learned when the problem is prepared.
    Prompted(Prompts),
    /// A program talks with this interactor.
    Interactive(CheckerSpec),
    /// A function is called with each test's arguments.
    Function(Signature),
    /// The teacher's unit tests use the program.
    UnitTests(UnitTestSetup),
    /// The course's own grader runs on the whole hand-in, and says what the tests are.
    Grader(Grader),
}

/// Files that stand in for standard input and output.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct StreamFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// A checker or an interactor.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CheckerSpec {
    /// Says only where the program's files are, so it is not serialised. The program's text is sent to
    /// workers, and hashed, separately.
    #[serde(skip)]
    pub source: SourceSpec,
    pub protocol: Protocol,
    pub args: Vec<String>,
}

impl Default for Kind {
    fn default() -> Kind {
        Kind::InputOutput(StreamFiles::default())
    }
}

impl Kind {
    /// The program reads a whole input, from a file or a stream, and writes a whole output.
    pub fn is_batch(&self) -> bool {
        matches!(self, Kind::InputOutput(_) | Kind::Prompted(_))
    }

    /// The program reads standard input, and all that it prints is its answer.
    pub fn is_plain(&self) -> bool {
        matches!(self, Kind::InputOutput(StreamFiles { input: None, output: None }))
    }

    /// Whether each test has an input, which a person can read and the search for a failing input can vary.
    pub fn has_inputs(&self) -> bool {
        !matches!(self, Kind::UnitTests(_) | Kind::Grader(_))
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self, Kind::Interactive(_))
    }

    pub fn interactor(&self) -> Option<&CheckerSpec> {
        if let Kind::Interactive(interactor) = self { Some(interactor) } else { None }
    }

    pub fn signature(&self) -> Option<&Signature> {
        if let Kind::Function(signature) = self { Some(signature) } else { None }
    }

    pub fn prompts(&self) -> Option<&Prompts> {
        if let Kind::Prompted(prompts) = self { Some(prompts) } else { None }
    }

    pub fn unit_tests(&self) -> Option<&UnitTestSetup> {
        if let Kind::UnitTests(unit_tests) = self { Some(unit_tests) } else { None }
    }

    pub fn grader(&self) -> Option<&Grader> {
        if let Kind::Grader(grader) = self { Some(grader) } else { None }
    }

    pub fn input_file(&self) -> Option<&String> {
        if let Kind::InputOutput(files) = self { files.input.as_ref() } else { None }
    }

    pub fn output_file(&self) -> Option<&String> {
        if let Kind::InputOutput(files) = self { files.output.as_ref() } else { None }
    }
}
