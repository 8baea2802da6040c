//! Gives a problem what it still needs: generated inputs, answers and a time limit.

mod examples;
mod generator;
mod reference;
mod submission;
mod test_data;
mod time_limit;
mod validators;

pub use examples::{ExampleRun, judge_examples};
pub use generator::Generators;
pub use reference::Reference;
pub use submission::submissions;
pub use test_data::{DataKind, Loader};
pub use validators::Validators;

use crate::error::{Error, Result};
use crate::judge::{Case, Judge, Task};
use crate::problem::{Problem, Test};
use crate::store::Content;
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

pub fn task(judge: &Judge, mut problem: Problem, overrides: &Overrides) -> Result<Task> {
    overrides.change_limits(&mut problem);
    if problem.limits.time.is_none() {
        time_limit::prefer_pypy(judge, &mut problem);
    }
    let mut whole = problem.limits.time.is_none().then(|| problem.clone());
    problem.select(&overrides.tests, overrides.samples)?;
    whole.take_if(|whole| whole.tests.len() == problem.tests.len());
    let mut task = with_cases(judge, problem)?;
    if task.time_is_inferred {
        // The limit comes from all the tests, whichever are to run.
        let whole = whole.map(|whole| with_cases(judge, whole)).transpose()?;
        task.problem.limits.time = Some(time_limit::infer(judge, whole.as_ref().unwrap_or(&task))?);
    }
    Ok(task)
}

/// Each test's input, from the disk or else from its generator.
pub fn inputs(judge: &Judge, problem: &Problem) -> Vec<Result<Content>> {
    hide(judge, problem);
    let (loader, generators) = (Loader::new(&judge.store, problem), Generators::new(judge, problem));
    let input_of = |test: &Test| match &test.recipe {
        Some(recipe) if !test.input.exists() => {
            loader.load(&generators.cached(test, recipe)?, DataKind::Input)
        }
        _ => loader.load(&test.input, DataKind::Input),
    };
    problem.tests.par_iter().map(input_of).collect()
}

/// A test may be a link to a file elsewhere, which is as secret as the problem's own.
pub fn hide(judge: &Judge, problem: &Problem) {
    judge.sandbox.hide(&problem.folder);
    let files = problem.tests.iter().flat_map(|test| [&test.input, &test.answer]);
    let folder = problem.folder.canonicalize().unwrap_or_default();
    let targets = files.filter(|file| file.is_symlink()).filter_map(|link| link.canonicalize().ok());
    targets.filter(|target| !target.starts_with(&folder)).for_each(|target| judge.sandbox.hide(&target));
}

/// The task has no time limit yet if the problem states none.
fn with_cases(judge: &Judge, problem: Problem) -> Result<Task> {
    hide(judge, &problem);
    let (task, inputs) = rayon::join(|| Task::new(judge, problem.clone()), || inputs(judge, &problem));
    let (inputs, mut task) = (Error::gather(inputs)?, task?);
    let (loader, reference) = (Loader::new(&judge.store, &problem), Reference::new(judge, &task));
    let code_page = test_data::code_page_of_answers(&problem);
    let case_of = |(test, input): (&Test, Content)| {
        let answer = match test.answer.exists() {
            true => loader.load(&test.answer, DataKind::Answer)?,
            false if !problem.needs_answers() => Content::empty(),
            false => {
                let unanswered = Case::new(test.clone(), input.clone(), Content::empty());
                loader.load(&reference.cached_answer(&unanswered)?, DataKind::Answer)?
            }
        };
        loader.in_utf8(Case::new(test.clone(), input, answer), code_page)
    };
    let cases = Error::gather(problem.tests.par_iter().zip(inputs).map(case_of).collect())?;
    task.cases = cases;
    Ok(task)
}
