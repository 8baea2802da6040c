//! A program that reads an input and writes an output, through its standard streams or the files that its
//! problem names.

use super::KindOfProblem;
use crate::error::{Context, Result};
use crate::judge::case::Part;
use crate::judge::runner::{Execution, PassChecker, Passes, TestRunner};
use crate::problem::StreamFiles;
use crate::sandbox::{Command, End, Limit, RunOptions};
use crate::text::messages::message;

impl KindOfProblem for StreamFiles {}

impl Passes for StreamFiles {
    fn give_input(&self, command: &mut Command, pass: &PassChecker) -> Result<()> {
        if let Some(output) = &self.output {
            command.limits.scratch += command.limits.output;
            // An output file that came with the submission is removed, so that it cannot pass for this run's
            // output.
            let is_the_tests = pass.case.parts().contains_key(&Part::File(output.clone()));
            command.files.retain(|(name, _)| name != output || is_the_tests);
        }
        match &self.input {
            Some(name) => command.files.push((name.clone(), pass.programs_input()?)),
            None => command.stdin = pass.programs_input()?,
        }
        Ok(())
    }

    fn execute(
        &self,
        runner: &TestRunner,
        _: &PassChecker,
        command: &Command,
        options: RunOptions,
    ) -> Result<Execution> {
        let finished = runner.judge.sandbox.run(command, options)?;
        let (limit, mut outcome) = (command.limits.output, finished.outcome);
        let Some(name) = &self.output else {
            return Ok(Execution { outcome, output: Ok(finished.stdout), printed: String::new() });
        };
        let written = finished.workdir.read(name, limit + 1).or_judge("keep the program's output")?;
        if written.as_ref().is_some_and(|output| output.content.size() > limit)
            && outcome.end != End::Cancelled
        {
            outcome.end = End::Exceeded(Limit::Output);
        }
        Ok(Execution {
            outcome,
            output: written.ok_or(message!("ending-no-file", file = name)),
            printed: String::new(),
        })
    }
}
