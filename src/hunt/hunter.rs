//! A problem that is ready for hunts. Its validators, answers and inputs are shared by all hunted programs.

use super::answers::Answers;
use super::inputs::Inputs;
use crate::engine::{OtherReferences, Validators, public_settings_for_new_input, settings_for_new_input};
use crate::error::Result;
use crate::files::UserFiles;
use crate::judge::{Judge, PreparedProblem, TestCase};
use crate::problem::Test;
use crate::program::SourceSpec;
use std::time::Duration;

pub struct HuntOptions {
    pub budget: Duration,
    pub seed: u64,
    /// Programs that each print an input for a seed. They are used in place of the input declaration.
    pub generators: Vec<SourceSpec>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The user has the whole problem, and wants the smallest counterexample.
    OwnProgram,
    /// No input, file, argument or word of a secret test may be shown.
    Student,
    /// The program is a mutant that has passed the tests, and any other input that breaks it will do.
    Mutant,
}

pub struct Hunter<'a> {
    pub(super) judge: &'a Judge,
    pub(super) prepared: &'a PreparedProblem,
    pub(super) options: HuntOptions,
    pub(super) validators: Validators<'a>,
    /// An error if the problem has no working reference. Then only the existing tests can break a program.
    pub(super) answers: Result<Answers<'a>>,
    pub(super) other_references: OtherReferences<'a>,
    pub(super) inputs: Inputs<'a>,
    /// The test settings that a new input is judged under.
    pub(super) settings: Test,
}

impl HuntOptions {
    pub fn new(prepared: &PreparedProblem, budget: Duration, purpose: Purpose) -> Self {
        HuntOptions { budget, seed: 1, generators: prepared.problem.authoring.generators.clone(), purpose }
    }
}

impl<'a> Hunter<'a> {
    pub fn new(judge: &'a Judge, prepared: &'a PreparedProblem, options: HuntOptions) -> Result<Self> {
        let (problem, is_for_students) = (&prepared.problem, options.purpose == Purpose::Student);
        problem.spec.ensure_takes_inputs()?;
        let (validators, answers) =
            rayon::join(|| Validators::build(judge, problem), || Answers::new(judge, prepared));
        let missing = validators.skipped.first().filter(|_| problem.authoring.input.is_some());
        validators.broken.first().or(missing).cloned().map_or(Ok(()), Err)?;
        let public_text = is_for_students.then(|| public_text(prepared, &judge.user_files)).transpose()?;
        let inputs = Inputs::new(judge, prepared, &options.generators, &validators, public_text)?;
        let settings = if is_for_students {
            public_settings_for_new_input(problem)
        } else {
            settings_for_new_input(problem)
        };
        let other_references = OtherReferences::new(judge, prepared);
        Ok(Hunter { judge, prepared, options, validators, answers, other_references, inputs, settings })
    }

    /// Whether new inputs can be generated, beyond the problem's tests.
    pub fn can_draw(&self) -> bool {
        self.inputs.can_draw()
    }

    /// Whether an input that the validators accept may still break a promise of the statement.
    pub(super) fn has_loose_validators(&self) -> bool {
        let authoring = &self.prepared.problem.authoring;
        authoring.policies.has_contributed_inputs && authoring.input.is_none()
    }

    /// Whether the problem is a site's function, whose statement has rules that no declaration can hold.
    pub(super) fn has_unstated_rules(&self) -> bool {
        let problem = &self.prepared.problem;
        problem.authoring.policies.stands_in_for_a_judge && problem.spec.kind.signature().is_some()
    }

    /// Whether a test may be a counterexample, or be shrunk to one.
    pub(super) fn may_use(&self, case: &TestCase) -> bool {
        match self.options.purpose {
            Purpose::OwnProgram => true,
            Purpose::Student => case.test.is_sample,
            Purpose::Mutant => false,
        }
    }
}

/// The text that students may see: the samples' inputs and the statement.
fn public_text(prepared: &PreparedProblem, user_files: &UserFiles) -> Result<String> {
    let samples = prepared.cases.iter().filter(|case| case.test.is_sample);
    let samples = samples.map(|case| super::text_of(case.input(), 1 << 20));
    samples.chain(prepared.problem.statement("en", user_files).transpose()).collect()
}
