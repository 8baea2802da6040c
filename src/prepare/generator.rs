//! Runs the programs that make test inputs.

use crate::error::{Context, Error, Result};
use crate::judge::Judge;
use crate::problem::{Problem, Recipe, Test};
use crate::sandbox::{Output, Role, Turn};
use crate::store::{Digest, Shelf};
use crate::text::tail;
use std::path::PathBuf;

pub struct Generators<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
}

impl<'a> Generators<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem) -> Self {
        Generators { judge, problem }
    }

    /// The input in the cache, made if it is not there yet.
    pub fn cached(&self, test: &Test, recipe: &Recipe) -> Result<PathBuf> {
        let key = Digest::of(&("input", self.judge.load(&recipe.generator)?.digest(), &recipe.args));
        self.judge.store.made_file(key, || {
            let output =
                self.run(recipe).map_err(|error| error.within(format!("cannot make {}", test.name)))?;
            self.judge.store.put_file(output.content.open().or_judge("keep a generated test")?)
        })
    }

    /// Whether a second run makes the same input as the first.
    pub fn is_reproducible(&self, test: &Test, recipe: &Recipe) -> Result<bool> {
        let first = Digest::of_file(&self.cached(test, recipe)?).or_judge("read a generated test")?;
        let key =
            Digest::of(&("reproducible", self.judge.load(&recipe.generator)?.digest(), &recipe.args, first));
        if self.judge.store.record(Shelf::Results, key) == Some(true) {
            return Ok(true);
        }
        let second =
            self.run(recipe)?.content.open().and_then(Digest::of_reader).or_judge("read a generated test")?;
        self.judge.store.put_record(Shelf::Results, key, &(first == second));
        Ok(first == second)
    }

    pub fn run(&self, recipe: &Recipe) -> Result<Output> {
        let name = format!("the generator {}", self.problem.name_of(&recipe.generator.path));
        let program = self.judge.build_jury(&recipe.generator, &name)?;
        let command = program.command(Role::Jury, &recipe.args, self.problem.limits.jury())?;
        let run = self.judge.sandbox.run(&command, Turn::default())?;
        if run.outcome.succeeded() {
            return Ok(run.stdout);
        }
        let said = program.with_real_names(tail(&run.outcome.stderr, 5, 600));
        Err(Error::judge(
            format!("{name} {} on `{}`\n{said}", run.outcome.end, recipe.args.join(" ")).trim_end(),
        ))
    }
}
