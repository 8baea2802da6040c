//! Gives a problem what it still needs: built checkers, generated inputs, answers and a time limit.

use super::generator::Generators;
use super::reference::Reference;
use super::test_data::{self, DataKind, Loader};
use super::{Session, time_limit};
use crate::error::{Error, Result};
use crate::files::Content;
use crate::judge::{HiddenProblem, Jury, PreparedProblem, TestCase};
use crate::problem::{Problem, Test};
use crate::program::Source;
use rayon::prelude::*;
use std::time::Duration;

/// What the command line changes in a problem.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub without_bonuses: bool,
    pub without_final_newline: bool,
    pub tests: Vec<String>,
    pub samples: bool,
}

impl Overrides {
    pub fn change_limits(&self, problem: &mut Problem) {
        let limits = &mut problem.limits;
        (limits.time, limits.memory) = (self.time.or(limits.time), self.memory.unwrap_or(limits.memory));
        limits.has_bonuses &= !self.without_bonuses;
        problem.adds_final_newline &= !self.without_final_newline;
    }
}

impl Session {
    pub fn prepare(&self, problem: &HiddenProblem, overrides: &Overrides) -> Result<PreparedProblem> {
        let (judge, mut whole) = (&*self.judge, problem.clone());
        overrides.change_limits(&mut whole);
        if whole.limits.time.is_none() {
            time_limit::prefer_pypy(judge, &mut whole);
        }
        let mut selected = whole.clone();
        selected.select(&overrides.tests, overrides.samples)?;
        let prepared = self.with_cases(selected)?;
        // An inferred limit comes from all the tests, whichever are to run.
        let inferred = match whole.limits.time {
            Some(_) => return Ok(prepared),
            None if whole.tests.len() == prepared.cases.len() => time_limit::infer(judge, &prepared)?,
            None => time_limit::infer(judge, &self.with_cases(whole)?)?,
        };
        Ok(prepared.with_inferred_time_limit(inferred))
    }

    /// Compiles `sources` meanwhile. Judging them meets any error again, and reports it.
    pub fn prepare_while_building(
        &self,
        problem: &HiddenProblem,
        overrides: &Overrides,
        sources: &[Source],
    ) -> Result<PreparedProblem> {
        let build = || sources.par_iter().for_each(|source| drop(self.judge.build(problem, source)));
        rayon::join(|| self.prepare(problem, overrides), build).0
    }

    /// Each test's input, from the disk or else from its generator.
    pub fn inputs(&self, problem: &HiddenProblem) -> Vec<Result<Content>> {
        let (loader, generators) =
            (Loader::new(&self.judge.cache, problem), Generators::new(&self.judge, problem));
        let input_of = |test: &Test| match &test.recipe {
            Some(recipe) if !test.input.exists() => {
                loader.load(&generators.cached(test, recipe)?, DataKind::Input)
            }
            _ => loader.load(&test.input, DataKind::Input),
        };
        problem.tests.par_iter().map(input_of).collect()
    }

    fn with_cases(&self, problem: HiddenProblem) -> Result<PreparedProblem> {
        let judge = &*self.judge;
        let (jury, inputs) = rayon::join(|| Jury::build(judge, &problem), || self.inputs(&problem));
        let (inputs, jury) = (Error::gather(inputs)?, jury?);
        let (loader, reference) =
            (Loader::new(&judge.cache, &problem), Reference::new(judge, &problem, &jury));
        let code_page = test_data::code_page_of_answers(&problem);
        let case_of = |(test, input): (&Test, Content)| {
            let answer = match test.answer.exists() {
                true => loader.load(&test.answer, DataKind::Answer)?,
                false if !problem.needs_answers() => Content::empty(),
                false => {
                    let unanswered = TestCase::new(test.clone(), input.clone(), Content::empty());
                    loader.load(&reference.cached_answer(&unanswered)?, DataKind::Answer)?
                }
            };
            loader.in_utf8(TestCase::new(test.clone(), input, answer), code_page)
        };
        let cases = Error::gather(problem.tests.par_iter().zip(inputs).map(case_of).collect())?;
        Ok(PreparedProblem { problem, jury, cases, time_is_inferred: false })
    }
}
