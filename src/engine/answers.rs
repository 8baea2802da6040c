//! Where each test's answer comes from: the disk, its generator, its own solution, or the reference.

use super::generator::Generators;
use super::reference::Reference;
use crate::error::Result;
use crate::judge::{Judge, Jury, TestCase};
use crate::problem::{AnswerRecipe, Problem, TestKind};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub struct Answers<'a> {
    problem: &'a Problem,
    generators: Generators<'a>,
    pub reference: Reference<'a>,
    /// The solutions that individual tests name for making their answers, by path.
    solutions: HashMap<&'a Path, Reference<'a>>,
}

impl<'a> Answers<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem, jury: &'a Jury) -> Self {
        let mut solutions = HashMap::new();
        for test in &problem.spec.tests {
            if let Some(AnswerRecipe::Solution(spec)) = &test.origin.answer_recipe {
                solutions
                    .entry(&*spec.path)
                    .or_insert_with(|| Reference::new(judge, problem, jury).using(spec));
            }
        }
        Answers {
            problem,
            generators: Generators::new(judge, problem),
            reference: Reference::new(judge, problem, jury),
            solutions,
        }
    }

    /// The path of the test's answer, which is made if need be, or `None` if the test needs no answer.
    pub fn find_or_make(&self, case: &TestCase) -> Result<Option<PathBuf>> {
        match self.generators.given_answer(&case.test)? {
            None if self.problem.spec.needs_answers()
                && case.test.kind != TestKind::Unanswered
                && !case.test.needs_no_answer =>
            {
                self.make(case).map(Some)
            }
            given => Ok(given),
        }
    }

    pub fn make(&self, case: &TestCase) -> Result<PathBuf> {
        match &case.test.origin.answer_recipe {
            Some(AnswerRecipe::Solution(spec)) => self.solutions[&*spec.path].cached_answer(case),
            _ => self.reference.cached_answer(case),
        }
    }
}
