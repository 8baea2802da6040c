//! Makes test inputs, with a generator program or from the declaration.

use super::validators::Validators;
use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::files::{Content, Digest};
use crate::input::{Random, Style};
use crate::judge::{Judge, TestCase};
use crate::problem::{AnswerRecipe, InputRecipe, Problem, Test, folder};
use crate::program::{Program, SourceSpec};
use crate::sandbox::{FinishedRun, Output, Role, RunOptions};
use crate::sync::Memo;
use crate::text::messages::Message;
use crate::text::tail;
use std::collections::HashSet;
use std::path::PathBuf;

const MAX_DRAWS: u64 = 100;
/// The files that a BAPCtools generator may write in place of printing.
const INPUT_FILE: &str = "testcase.in";
const ANSWER_FILE: &str = "testcase.ans";
const SETTINGS_FILE: &str = "testcase.yaml";

pub struct Generators<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    /// Each generator's digest, which is computed once, since one generator serves many tests.
    digests: Memo<PathBuf, Result<Digest>>,
}

impl<'a> Generators<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem) -> Self {
        Generators { judge, problem, digests: Memo::default() }
    }

    /// The path of the test's input: the file on disk, or else one made from the test's recipe.
    pub fn input(&self, test: &Test) -> Result<PathBuf> {
        match &test.origin.recipe {
            Some(recipe) if !test.origin.input.exists() => self.cached(test, recipe),
            _ => Ok(test.origin.input.clone()),
        }
    }

    /// The path of the test's answer, or `None` if a solution has to make the answer.
    pub fn given_answer(&self, test: &Test) -> Result<Option<PathBuf>> {
        match (&test.origin.answer_recipe, &test.origin.recipe) {
            _ if test.origin.answer.exists() => Ok(Some(test.origin.answer.clone())),
            (Some(AnswerRecipe::Given(answer)), _) if answer.size() > 0 => {
                Ok(Some(self.judge.cache.put_file(|| answer.open())?.1))
            }
            (given, Some(recipe @ InputRecipe::Bapctools { .. })) => {
                let key = Key::GeneratedAnswer { recipe: self.digest(test, recipe)? };
                let known = || match self.judge.cache.record::<Option<Digest>>(key)? {
                    Some(digest) => self.judge.cache.file(digest).map(Some),
                    None => Some(None),
                };
                let written =
                    known().map_or_else(|| self.run(test, recipe).map(|_| known().flatten()), Ok)?;
                if written.is_none() && matches!(given, Some(AnswerRecipe::Given(_))) {
                    self.empty_file()
                } else {
                    Ok(written)
                }
            }
            (Some(AnswerRecipe::Given(_)), _) => self.empty_file(),
            _ => Ok(None),
        }
    }

    fn empty_file(&self) -> Result<Option<PathBuf>> {
        Ok(Some(self.judge.cache.put_file(|| Ok(std::io::empty()))?.1))
    }

    /// Each generator whose first test is still to be made.
    pub fn with_work_to_do(&self) -> Vec<&'a SourceSpec> {
        let (problem, mut seen): (&'a Problem, _) = (self.problem, HashSet::new());
        let is_cached = |test, recipe| {
            self.digest(test, recipe).is_ok_and(|recipe| {
                self.judge.cache.record::<Digest>(Key::GeneratedInput { recipe }).is_some()
            })
        };
        let unmade =
            problem.spec.tests.iter().filter(|test| !test.origin.input.exists()).filter_map(|test| {
                let (recipe, generator) =
                    test.origin.recipe.as_ref().and_then(|recipe| Some((recipe, recipe.generator()?)))?;
                (seen.insert(&generator.path) && !is_cached(test, recipe)).then_some(generator)
            });
        unmade.collect()
    }

    /// The input in the cache, made if it is not there yet.
    pub fn cached(&self, test: &Test, recipe: &InputRecipe) -> Result<PathBuf> {
        let key = Key::GeneratedInput { recipe: self.digest(test, recipe)? };
        self.judge.cache.made_file(key, || {
            // A compile error is the same for all of a generator's tests, so the error names no test. A Python
            // generator is left to `run`, which may try more than one Python.
            let compiled = recipe.generator().filter(|generator| folder::extension(&generator.path) != "py");
            compiled.map(|generator| self.build(generator)).transpose()?;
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
                Digest::of(&(self.digest_of_program(generator)?, args))
            }
            InputRecipe::Bapctools { generator, attempts } => Digest::of(&(
                self.digest_of_program(generator)?,
                pypy_variant(self.judge, generator).is_some(),
                attempts,
            )),
            InputRecipe::Given(content) => {
                content.digest().or_judge(format_args!("read the input of {}", test.name))?
            }
            InputRecipe::Declared { style, seed } => {
                let validators = Validators::build(self.judge, self.problem).digest();
                Digest::of(&(
                    style,
                    seed,
                    format!("{:?}", test.origin.declaration),
                    validators,
                    &test.origin.validator_args,
                ))
            }
        })
    }

    fn digest_of_program(&self, generator: &SourceSpec) -> Result<Digest> {
        self.digests
            .get(generator.path.clone(), || Ok(self.judge.source_digest(&self.judge.load(generator)?)))
    }

    fn run(&self, test: &Test, recipe: &InputRecipe) -> Result<Output> {
        match recipe {
            InputRecipe::Program { generator, args } => self.output(&self.build(generator)?, args),
            InputRecipe::Bapctools { generator, attempts } => {
                // BAPCtools runs Python under PyPy, where sets have another order.
                let variants = Vec::from_iter(
                    pypy_variant(self.judge, generator).into_iter().chain([generator.clone()]),
                );
                let mut runs = variants
                    .iter()
                    .flat_map(|spec| attempts.iter().map(move |args| self.run_bapctools(spec, args)));
                let first = runs.next().unwrap_or(Err(Error::judge("a generator has no arguments")));
                let (input, answer) = first.or_else(|error| runs.find_map(Result::ok).ok_or(error))?;
                let answer =
                    answer.map(|output| self.judge.cache.put_file(|| output.content.open())).transpose()?;
                self.judge.cache.put_record(
                    Key::GeneratedAnswer { recipe: self.digest(test, recipe)? },
                    &answer.map(|(digest, _)| digest),
                );
                Ok(input)
            }
            InputRecipe::Given(content) => Ok(Output::from(content.clone())),
            InputRecipe::Declared { style, seed } => self.draw(test, *style, *seed),
        }
    }

    /// Draws inputs from the declaration until the validator programs accept one.
    fn draw(&self, test: &Test, style: Style, seed: u64) -> Result<Output> {
        let declaration = test
            .origin
            .declaration
            .as_ref()
            .ok_or(Error::input("there is no [input] declaration to draw it from"))?;
        let (validators, mut rejection) = (Validators::build(self.judge, self.problem), Message::default());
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
        Err(Error::input(format!("none of {MAX_DRAWS} inputs was valid; the last was rejected: {rejection}"))
            .help("use a generator program"))
    }

    pub fn build(&self, generator: &SourceSpec) -> Result<Generator> {
        let name = format!("the generator {}", self.problem.name_of(&generator.path));
        Ok(Generator {
            program: self.judge.build_problem_program(&self.problem.spec, generator, &name)?,
            name,
        })
    }

    /// Runs a generator, and gives what it prints.
    pub fn output(&self, generator: &Generator, args: &[String]) -> Result<Output> {
        self.run_to_end(generator, args).map(|run| run.stdout)
    }

    /// Runs a BAPCtools generator. Gives the input, and the answer if the generator wrote one.
    fn run_bapctools(&self, generator: &SourceSpec, args: &[String]) -> Result<(Output, Option<Output>)> {
        let generator = self.build(generator)?;
        let run = self.run_to_end(&generator, args)?;
        let read = |file| run.workdir.read(file, u64::MAX).or_judge(format_args!("read {file}"));
        if read(SETTINGS_FILE)?.is_some_and(|settings| settings.start().contains("args")) {
            let message =
                format!("{} writes arguments into {SETTINGS_FILE}, which is not supported", generator.name);
            return Err(Error::input(message).help("run `bt generate`"));
        }
        let (input, answer) = (read(INPUT_FILE)?, read(ANSWER_FILE)?);
        match input {
            None if run.stdout.content.size() == 0 => {
                Err(Error::judge(format!("{} made no input on `{}`", generator.name, args.join(" "))))
            }
            input => Ok((input.unwrap_or(run.stdout), answer)),
        }
    }

    fn run_to_end(
        &self,
        Generator { program, name }: &Generator,
        args: &[String],
    ) -> Result<FinishedRun<'a>> {
        let command = program.command(Role::Jury, args, self.problem.spec.limits.jury())?;
        let run = self.judge.sandbox.run(&command, RunOptions::default())?;
        if run.outcome.succeeded() {
            return Ok(run);
        }
        let said = program.with_real_names(tail(&run.outcome.stderr, 5, 600));
        Err(Error::judge(format!("{name} {} on `{}`\n{said}", run.outcome.end, args.join(" ")).trim_end()))
    }
}

/// A built generator.
pub struct Generator {
    pub program: Program,
    /// Such as "the generator random.py".
    name: String,
}

/// The same Python program under PyPy, if that is installed.
pub fn pypy_variant(judge: &Judge, spec: &SourceSpec) -> Option<SourceSpec> {
    let is_python = spec.language.is_none() && folder::extension(&spec.path) == "py";
    is_python.then(|| under_pypy(judge, spec))?
}

/// The program under PyPy, whatever its language was, or `None` if PyPy is not installed.
pub(super) fn under_pypy(judge: &Judge, spec: &SourceSpec) -> Option<SourceSpec> {
    let pypy = judge.catalog.by_id("pypy3").ok()?;
    judge.builder.ensure_installed(&pypy).ok()?;
    Some(SourceSpec { language: Some(pypy.id.clone()), ..spec.clone() })
}
