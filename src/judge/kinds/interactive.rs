//! A program that talks with an interactor.

use super::KindOfProblem;
use crate::check::{CheckResult, OUTPUT, Protocol, Verdict};
use crate::error::{Context, Error, Result};
use crate::judge::case::TestCase;
use crate::judge::jury::Checker;
use crate::judge::runner::{Decision, Execution, PassChecker, Passes, TestRunner};
use crate::judge::test_run::TestRun;
use crate::problem::CheckerSpec;
use crate::sandbox::{Command, End, RunOptions};
use crate::text::messages::message;

impl KindOfProblem for CheckerSpec {}

impl Passes for CheckerSpec {
    /// Only the interactor sees the input.
    fn give_input(&self, _: &mut Command, _: &PassChecker) -> Result<()> {
        Ok(())
    }

    fn output_limit(&self, runner: &TestRunner, _: &TestCase) -> u64 {
        let spec = runner.spec;
        spec.limits.output.filter(|_| spec.limits_interactive_output).unwrap_or(spec.limits.jury().output)
    }

    /// The output is what the interactor writes for the checker.
    fn execute(
        &self,
        runner: &TestRunner,
        pass: &PassChecker,
        command: &Command,
        options: RunOptions,
    ) -> Result<Execution> {
        let (run, result) = pass.run_interactive(built_interactor(runner)?, command, options)?;
        let written = run
            .interactor_workdir
            .read(OUTPUT, command.limits.output)
            .or_judge("read the interactor's output")?;
        let output = match result.filter(|result| result.verdict != Verdict::Accepted) {
            Some(rejection) => Err(message!("ending-rejected", said = rejection.message)),
            None => Ok(written.unwrap_or_default()),
        };
        Ok(Execution { outcome: run.exchange.program.clone(), output, printed: String::new() })
    }

    fn decide(
        &self,
        runner: &TestRunner,
        pass: &PassChecker,
        options: RunOptions,
    ) -> Result<Option<Decision>> {
        let interactor = built_interactor(runner)?;
        let (run, result) = pass.run_interactive(interactor, &runner.command(pass)?, options)?;
        let outcome = &run.exchange.program;
        let mut result = match result {
            Some(result) => result,
            None if (options.cancelled)() || outcome.succeeded() => return Ok(None),
            // The interactor was cancelled because the program had failed, and that failure decides.
            None => CheckResult::new(Verdict::Accepted, ""),
        };
        let mut next = pass.next_pass(interactor, &result, &run.interactor_workdir)?;
        // A rejected program often hangs or crashes afterwards, which must not hide the rejection.
        let test_run = if result.verdict != Verdict::Accepted && run.exchange.interactor_ended_first {
            TestRun::from_check(&result)
        } else if outcome.end == End::Cancelled && (options.cancelled)() {
            return Ok(None);
        } else if let Some(failure) =
            TestRun::of_failure(outcome, runner.program.language(), runner.limits.time)
        {
            next = None;
            failure
        } else {
            let needs_checker = interactor.protocol == Protocol::Testlib && !runner.jury.checkers.is_empty();
            if needs_checker && result.verdict == Verdict::Accepted {
                let written =
                    run.interactor_workdir.read(OUTPUT, u64::MAX).or_judge("read the interactor's output")?;
                let checked = pass.check(&written.unwrap_or_default().content)?;
                (result, next) = (result.and(checked.result), checked.next);
            }
            TestRun::from_check(&result)
        };
        let transcript = Some(run.exchange.transcript.clone());
        Ok(Some(Decision { transcript, next, ..Decision::new(test_run, outcome.clone()) }))
    }
}

fn built_interactor<'a>(runner: &TestRunner<'a>) -> Result<&'a Checker> {
    runner.jury.interactor.as_ref().ok_or(Error::judge("the problem's interactor has not been built"))
}
