//! The parts of a problem that make and check its tests: solutions, generators and validators. Judging a
//! submission reads none of them.

use super::example::Example;
use super::policies::Policies;
use super::test::SelfCheck;
use crate::error::Error;
use crate::files::Digest;
use crate::input::Declaration;
use crate::program::SourceSpec;
use crate::program::find::ExpectedPaths;
use crate::text::messages::Message;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Debug, Clone, Default)]
pub struct Authoring {
    /// Set if the problem can be read and shown, but not judged.
    pub obstacle: Option<Obstacle>,
    pub policies: Policies,
    pub margins: Margins,
    pub final_newline: FinalNewline,
    pub input: Option<Arc<Declaration>>,
    pub validators: Vec<Validator>,
    /// Each generator prints a small input for the seed that is its argument.
    pub generators: Vec<SourceSpec>,
    /// The example solutions, with the reference first.
    pub examples: Vec<Example>,
    /// What the commands expect to find in a hand-in that is taken whole.
    pub expected_paths: ExpectedPaths,
    /// Tests of the problem's own validators.
    pub self_checks: Vec<SelfCheck>,
    /// The installed Python packages that the unit tests and the reference import, as `module=package`.
    pub python_libraries: BTreeSet<String>,
    /// Oddities that a setter should hear of, and that do not stop judging.
    pub notes: Vec<String>,
    /// Warnings for anyone who judges with the problem, such as of files that seem to be part of
    /// it but are not used.
    pub warnings: Vec<Message>,
    /// Notes for the teacher on how the unit tests were found and which of them are left out.
    pub listing_notes: Vec<String>,
}

impl Authoring {
    /// A digest of everything that generates, validates and answers a new input.
    pub fn digest_for_new_inputs(&self) -> Digest {
        let validators = self.validators.iter().map(|validator| &validator.source);
        let programs = validators
            .chain(&self.generators)
            .chain(self.examples.first().map(|reference| &reference.source));
        let contents = Vec::from_iter(programs.map(|program| Digest::of_folder(&program.path).ok()));
        Digest::of(&(contents, format!("{:?}", (&self.input, &self.policies))))
    }
}

/// What becomes of an input that ends with no line break.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum FinalNewline {
    #[default]
    AsWritten,
    Added,
    /// Some right programs need the final line break and others fail on it. So a test counts as passed if the
    /// program passes it either with the line break or without.
    EitherWay,
}

/// Why a problem cannot be judged.
#[derive(Debug, Clone)]
pub struct Obstacle {
    pub error: Error,
    pub remedy: Remedy,
}

/// What can be done in spite of an obstacle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Remedy {
    None,
    /// The samples can be judged, with `--samples`.
    Samples,
    /// Only a reference is lacking. The tests that have answers can be judged, and `--against` supplies one.
    Reference,
    /// Only a checker is lacking. An output that equals a stored answer is right.
    Checker,
}

/// The gaps that must lie between the time limit and the running times of the example solutions.
#[derive(Debug, Clone, Copy)]
pub struct Margins {
    /// The time limit must be at least this many times the slowest accepted run.
    pub accepted: f64,
    /// A solution that is meant to be too slow must take at least this many times the time limit.
    pub too_slow: f64,
    /// An inferred limit is a multiple of this many seconds.
    pub resolution: f64,
}

impl Default for Margins {
    fn default() -> Self {
        Margins { accepted: 2.0, too_slow: 1.5, resolution: 1.0 }
    }
}

/// A program that reads an input, and says by its exit status whether the input is valid.
#[derive(Debug, Clone)]
pub struct Validator {
    pub source: SourceSpec,
    pub valid_statuses: &'static [i32],
}
