//! Writes a problem's generated tests and missing answers into its folder.

use crate::engine::{Answers, DataKind, Generators, Job, Loader, Overrides, Stage};
use crate::error::{Context, Error, Result};
use crate::files::{Content, Digest, write_atomically};
use crate::judge::{Jury, TestCase};
use crate::problem::{Problem, Test, TestOrigin};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// Returns the files that changed. The stored answer of a test that is not generated is kept, unless
/// `remakes_answers` is set. Nothing is written unless everything could be made.
pub fn generate(
    job: &Job,
    mut problem: Problem,
    overrides: &Overrides,
    remakes_answers: bool,
) -> Result<Vec<PathBuf>> {
    if problem.metadata.is_unpacked || problem.spec.tests.iter().any(|test| test.origin.is_optional) {
        let help = format!("make one with `grade convert {} --out FOLDER`", problem.spec.name);
        return Err(Error::input(format!("{} has no folder to write to", problem.spec.name)).help(help));
    }
    job.begin(Stage::Generating { problem: &problem.spec.name });
    overrides.change_limits(&mut problem);
    let (judge, problem) = (&*job.judge, &problem);
    let jury = Jury::build(judge, problem)?;
    let answers = Answers::new(judge, problem, &jury);
    let (generators, loader) = (Generators::new(judge, problem), Loader::new(&judge.cache, problem));
    let make = |test: &Test| {
        let made = test.origin.recipe.as_ref().map(|recipe| generators.cached(test, recipe)).transpose()?;
        if let Some(recipe) = &test.origin.recipe
            && !generators.is_reproducible(test, recipe)?
        {
            let message = format!("the generator of {} makes another input each time", test.name);
            return Err(Error::input(message).help("seed it from its arguments, such as {seed}"));
        }
        let mut files = Vec::from_iter(made.clone().map(|made| (test.origin.input.clone(), made)));
        if (made.is_some() || remakes_answers || !test.origin.answer.exists())
            && problem.spec.needs_answers()
            && !test.needs_no_answer
        {
            let input = loader.load(made.as_ref().unwrap_or(&test.origin.input), DataKind::Input)?;
            // The answer's path is blanked so that an answer on disk is ignored and made again. An answer
            // that the test's recipe gives is used as it is.
            let unwritten =
                Test { origin: TestOrigin { answer: PathBuf::new(), ..test.origin.clone() }, ..test.clone() };
            let given = generators.given_answer(&unwritten)?;
            let answer = given
                .map_or_else(|| answers.make(&TestCase::new(test.clone(), input, Content::empty())), Ok)?;
            files.push((test.origin.answer.clone(), answer));
        }
        Ok(files)
    };
    let mut files = Error::gather(
        problem.spec.tests.par_iter().filter(|test| !test.origin.is_inline).map(make).collect(),
    )?
    .concat();
    let digest = |path: &Path| Digest::of_file(path).ok();
    files.retain(|(place, made)| digest(place) != digest(made));
    for (place, made) in &files {
        std::fs::File::open(made).and_then(|made| write_atomically(place, made)).or_unwritable(place)?;
    }
    Ok(files.into_iter().map(|(place, _)| place).collect())
}
