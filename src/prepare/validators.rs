//! Says whether an input is one that the problem allows.

use crate::error::{Context, Error, Result};
use crate::judge::{Case, Judge};
use crate::language::Program;
use crate::problem::{Problem, Validator};
use crate::sandbox::{End, Role, Turn};
use crate::store::Digest;
use crate::text::tail;
use rayon::prelude::*;

pub struct Validators<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    programs: Vec<(&'a Validator, Program)>,
    /// Those that nothing on this machine can run.
    pub skipped: Vec<Error>,
    /// Those that do not build.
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
                .and_then(|it| judge.builder.ensure_installed(&it.language))
                .map_err(|it| it.within(&name))?;
            Ok(judge.build_jury(problem, &validator.source, &name).map(|program| (validator, program)))
        };
        for built in problem.validators.par_iter().map(build).collect::<Vec<Result<_>>>() {
            match built {
                Ok(Ok(ready)) => all.programs.push(ready),
                Ok(Err(error)) => all.broken.push(error),
                Err(error) => all.skipped.push(error),
            }
        }
        all
    }

    /// Whether an input that meets no objection can be taken as valid.
    pub fn can_vouch(&self) -> bool {
        self.skipped.is_empty() && (self.problem.input.is_some() || !self.programs.is_empty())
    }

    /// Changes when any validator does.
    pub fn digest(&self) -> Digest {
        Digest::of(&self.programs.iter().map(|(_, program)| program.key).collect::<Vec<_>>())
    }

    /// What is wrong with the input, if anything.
    pub fn objection(&self, case: &Case) -> Result<Option<String>> {
        self.objection_in(case, Turn::default())
    }

    /// A validator that is called off objects.
    pub fn objection_in(&self, case: &Case, turn: Turn) -> Result<Option<String>> {
        if let Some(declaration) = &case.test.declaration {
            let input = case.input.read(u64::MAX).or_judge("read a test")?;
            if let Err(objection) = declaration.validate(&input) {
                return Ok(Some(objection));
            }
        }
        for (validator, program) in &self.programs {
            let args = case.test.args_for_validator(&validator.source.path);
            let mut command = program.command(Role::Jury, &args, self.problem.limits.jury())?;
            command.stdin = case.input.clone();
            command.files.extend(case.files());
            let run = self.judge.sandbox.run(&command, turn)?;
            let name = self.problem.name_of(&validator.source.path);
            match run.outcome.end {
                End::Exited(status) if validator.valid_statuses.contains(&status) => {}
                End::Exceeded(_) => {
                    return Err(Error::judge(format!("the validator {name} {}", run.outcome.end)));
                }
                End::Cancelled => return Ok(Some(format!("{name} was called off"))),
                end => {
                    self.judge.builder.ensure_working(program.language())?;
                    let said =
                        program.with_real_names(tail(&(run.stdout.start() + &run.outcome.stderr), 4, 500));
                    let said = if said.trim().is_empty() { format!("it {end}") } else { said.trim().into() };
                    return Ok(Some(format!("{name} rejects it: {said}")));
                }
            }
        }
        Ok(None)
    }
}
