//! Makes test inputs, with a generator program or from the declaration.

use super::validators::Validators;
use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::files::{Content, Digest};
use crate::input::{Random, Style};
use crate::judge::{HiddenProblem, Judge, TestCase};
use crate::problem::{InputRecipe, Test};
use crate::program::{Program, SourceSpec};
use crate::sandbox::{Output, Role, RunOptions};
use crate::text::tail;
use std::path::PathBuf;

const MAX_DRAWS: u64 = 100;

pub struct Generators<'a> {
    judge: &'a Judge,
    problem: &'a HiddenProblem,
}

impl<'a> Generators<'a> {
    pub fn new(judge: &'a Judge, problem: &'a HiddenProblem) -> Self {
        Generators { judge, problem }
    }

    /// The input in the cache, made if it is not there yet.
    pub fn cached(&self, test: &Test, recipe: &InputRecipe) -> Result<PathBuf> {
        let key = Key::GeneratedInput { recipe: self.digest(test, recipe)? };
        self.judge.cache.made_file(key, || {
            let output =
                self.run(test, recipe).map_err(|error| error.within(format!("cannot make {}", test.name)))?;
            self.judge.cache.put_file(|| output.content.open())
        })
    }

    /// Whether a second run makes the same input as the first.
    pub fn is_reproducible(&self, test: &Test, recipe: &InputRecipe) -> Result<bool> {
        let first = Digest::of_file(&self.cached(test, recipe)?).or_judge("read a generated test")?;
        let key = Key::IsReproducible { recipe: self.digest(test, recipe)?, input: first };
        if self.judge.cache.record(key) == Some(true) {
            return Ok(true);
        }
        let second = self.run(test, recipe)?.content.digest().or_judge("read a generated test")?;
        self.judge.cache.put_record(key, &(first == second));
        Ok(first == second)
    }

    fn digest(&self, test: &Test, recipe: &InputRecipe) -> Result<Digest> {
        Ok(match recipe {
            InputRecipe::Program { generator, args } => {
                Digest::of(&(self.judge.source_digest(&self.judge.load(generator)?), args))
            }
            InputRecipe::Declared { style, seed } => {
                let validators = Validators::build(self.judge, self.problem).digest();
                Digest::of(&(
                    style,
                    seed,
                    format!("{:?}", test.declaration),
                    validators,
                    &test.validator_args,
                ))
            }
        })
    }

    fn run(&self, test: &Test, recipe: &InputRecipe) -> Result<Output> {
        match recipe {
            InputRecipe::Program { generator, args } => self.run_program(generator, args),
            InputRecipe::Declared { style, seed } => self.draw(test, *style, *seed),
        }
    }

    /// Draws inputs from the declaration until the validator programs accept one.
    fn draw(&self, test: &Test, style: Style, seed: u64) -> Result<Output> {
        let declaration = test
            .declaration
            .as_ref()
            .ok_or(Error::input("there is no [input] declaration to draw it from"))?;
        let (validators, mut rejection) = (Validators::build(self.judge, self.problem), String::new());
        validators.broken.iter().chain(&validators.skipped).next().cloned().map_or(Ok(()), Err)?;
        for draw in 0..MAX_DRAWS {
            let drawn = declaration.generate(style, &mut Random::new(seed, draw));
            let input =
                Output::from(drawn.map_err(|obstacle| Error::input(obstacle).help("check the rules"))?);
            match validators.rejection(&TestCase::new(
                test.clone(),
                input.content.clone(),
                Content::empty(),
            ))? {
                Some(words) => rejection = words,
                None => return Ok(input),
            }
        }
        Err(Error::input(format!("none of {MAX_DRAWS} inputs was valid; of the last, {rejection}"))
            .help("use a generator program"))
    }

    fn run_program(&self, generator: &SourceSpec, args: &[String]) -> Result<Output> {
        let name = format!("the generator {}", self.problem.name_of(&generator.path));
        self.run_built(&self.judge.build_problem_program(self.problem, generator, &name)?, &name, args)
    }

    pub fn run_built(&self, program: &Program, name: &str, args: &[String]) -> Result<Output> {
        let command = program.command(Role::Jury, args, self.problem.limits.jury())?;
        let run = self.judge.sandbox.run(&command, RunOptions::default())?;
        if run.outcome.succeeded() {
            return Ok(run.stdout);
        }
        let said = program.with_real_names(tail(&run.outcome.stderr, 5, 600));
        Err(Error::judge(format!("{name} {} on `{}`\n{said}", run.outcome.end, args.join(" ")).trim_end()))
    }
}
