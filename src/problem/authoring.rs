//! What makes and checks a problem's tests: its solutions, generators and validators. Judging reads none of it.

use super::example::Example;
use super::policies::Policies;
use super::test::SelfCheck;
use crate::error::Error;
use crate::files::Digest;
use crate::input::Declaration;
use crate::program::SourceSpec;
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
    /// The reference comes first.
    pub examples: Vec<Example>,
    /// Tests of the problem's own validators.
    pub self_checks: Vec<SelfCheck>,
    /// The installed Python packages that the unit tests and the reference import, as `module=package`.
    pub python_libraries: BTreeSet<String>,
    /// Oddities that a setter should hear of, and that do not stop judging.
    pub notes: Vec<String>,
    /// Files that seem to be part of the problem and are not used. Whoever judges with it should hear of them.
    pub warnings: Vec<Message>,
    /// How the unit tests were found and which are left out, for the teacher.
    pub listing_notes: Vec<String>,
}

impl Authoring {
    /// Covers what makes, validates and answers a new input.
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
    /// Some right programs need the line break and others fail on it, so a pass with or without it counts.
    EitherWay,
}

/// Why a problem cannot be judged.
#[derive(Debug, Clone)]
pub struct Obstacle {
    pub error: Error,
    /// Its samples alone can be.
    pub spares_samples: bool,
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

/// Reads an input and says by its exit status whether that is valid.
#[derive(Debug, Clone)]
pub struct Validator {
    pub source: SourceSpec,
    pub valid_statuses: &'static [i32],
}
