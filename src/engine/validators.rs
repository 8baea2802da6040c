//! Says whether an input is one that the problem allows.

use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::files::{Content, Digest};
use crate::judge::{Judge, TestCase};
use crate::problem::{Problem, Test, Validator};
use crate::program::Program;
use crate::sandbox::{End, Role, RunOptions};
use crate::text::messages::{Message, message};
use crate::text::tail;
use rayon::prelude::*;
use std::collections::HashMap;

pub struct Validators<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    programs: Vec<(&'a Validator, Program)>,
    /// An error for each validator that this machine cannot run.
    pub skipped: Vec<Error>,
    /// An error for each validator that does not build.
    pub broken: Vec<Error>,
}

impl<'a> Validators<'a> {
    pub fn build(judge: &'a Judge, problem: &'a Problem) -> Self {
        let mut all =
            Validators { judge, problem, programs: Vec::new(), skipped: Vec::new(), broken: Vec::new() };
        let build = |validator: &'a Validator| {
            let name = format!("the validator {}", problem.name_of(&validator.source.path));
            let source = judge.load(&validator.source);
            source
                .and_then(|source| judge.builder.ensure_installed(&source.language))
                .map_err(|error| error.within(&name))?;
            Ok(judge
                .build_problem_program(&problem.spec, &validator.source, &name)
                .map(|program| (validator, program)))
        };
        for built in problem.authoring.validators.par_iter().map(build).collect::<Vec<Result<_>>>() {
            match built {
                Ok(Ok(ready)) => all.programs.push(ready),
                Ok(Err(error)) => all.broken.push(error),
                Err(error) => all.skipped.push(error),
            }
        }
        all
    }

    /// Whether an input that is not rejected can be taken as valid.
    pub fn can_validate(&self) -> bool {
        self.skipped.is_empty() && (self.problem.authoring.input.is_some() || !self.programs.is_empty())
    }

    /// A hash that changes when any validator program does.
    pub fn digest(&self) -> Digest {
        Digest::of(&self.programs.iter().map(|(_, program)| program.key).collect::<Vec<_>>())
    }

    /// As `rejection` for each case, but the result for an input that was validated before comes from the
    /// cache.
    pub fn rejections(&self, cases: &[&TestCase]) -> Vec<Result<Option<Message>>> {
        let key = Key::ValidInputs { problem: &self.problem.spec.name, validators: self.digest() };
        let mut known: HashMap<Digest, Option<Message>> = self.judge.cache.record(key).unwrap_or_default();
        let examine = |case: &&TestCase| {
            let digest = Digest::of(&(
                case.digest()?,
                &case.test.origin.validator_args,
                format!("{:?}", case.test.origin.declaration),
            ));
            Ok((
                digest,
                known.get(&digest).map_or_else(|| self.rejection(case), |rejection| Ok(rejection.clone()))?,
            ))
        };
        let results: Vec<Result<_>> = cases.par_iter().map(examine).collect();
        let count_before = known.len();
        known.extend(results.iter().flatten().cloned());
        if known.len() > count_before {
            self.judge.cache.put_record(key, &known);
        }
        results.into_iter().map(|result| result.map(|(_, rejection)| rejection)).collect()
    }

    /// Whether the text is a valid input under this test's settings. If a validator cannot tell, it is not.
    pub fn accepts(&self, test: &Test, input: &str) -> bool {
        let case = TestCase::new(test.clone(), input.as_bytes().to_vec().into(), Content::empty());
        matches!(self.rejection(&case), Ok(None))
    }

    /// What is wrong with the input, if anything.
    pub fn rejection(&self, case: &TestCase) -> Result<Option<Message>> {
        self.rejection_with(case, RunOptions::default())
    }

    /// A validator that is cancelled rejects the input.
    pub fn rejection_with(&self, case: &TestCase, options: RunOptions) -> Result<Option<Message>> {
        if let Some(signature) = self.problem.spec.kind.signature()
            && let Err(rejection) = signature.arguments(&case.input().read(u64::MAX).or_judge("read a test")?)
        {
            return Ok(Some(rejection));
        }
        if let Some(declaration) = &case.test.origin.declaration {
            let input = case.input().read(u64::MAX).or_judge("read a test")?;
            if let Err(rejection) = declaration.validate(&input) {
                return Ok(Some(rejection));
            }
        }
        for (validator, program) in &self.programs {
            let args = case.test.args_for_validator(&validator.source.path);
            let mut command = program.command(Role::Jury, &args, self.problem.spec.limits.jury())?;
            command.stdin = case.input().clone();
            command.files.extend(case.files());
            let run = self.judge.sandbox.run(&command, options)?;
            let name = self.problem.name_of(&validator.source.path);
            match run.outcome.end {
                End::Exited(status) if validator.valid_statuses.contains(&status) => {}
                End::Exceeded(_) => {
                    return Err(Error::judge(format!("the validator {name} {}", run.outcome.end)));
                }
                End::Cancelled => return Ok(Some(format!("{name} was cancelled").into())),
                end => {
                    self.judge.builder.ensure_working_for(program)?;
                    let said =
                        program.with_real_names(tail(&(run.stdout.start() + &run.outcome.stderr), 4, 500));
                    return Ok(Some(match said.trim() {
                        "" => message!("invalidity-validator-ended", name = name, ending = end.message()),
                        said => message!("invalidity-validator", name = name, said = said),
                    }));
                }
            }
        }
        Ok(None)
    }
}
