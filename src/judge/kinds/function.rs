//! A problem that asks for a function. A driver makes a whole program of the function. It reads the test's
//! arguments, and prints the result after whatever the function printed itself.

use super::KindOfProblem;
use crate::check::{Difference, OtherAnswers, Verdict};
use crate::error::{Context, Error, Result};
use crate::files::Content;
use crate::judge::Judge;
use crate::judge::case::TestCase;
use crate::judge::runner::{
    Decision, Execution, PassChecker, Passes, STDERR_BYTES, STDERR_LINES, TestRunner,
};
use crate::problem::JudgingSpec;
use crate::program::driver::{RESULT_SIZES, explain_rejection};
use crate::program::{BuildResult, CourseBuild, Source};
use crate::sandbox::{Command, RunOptions};
use crate::signature::{
    Custom, SHOWN_BYTES, Signature, Type, differs_only_in_quotes, has_same_items, split_result,
};
use crate::text::messages::{Message, message};
use crate::text::{clip, tail};
use serde_json::Value;

impl KindOfProblem for Signature {
    fn build(
        &self,
        judge: &Judge,
        spec: &JudgingSpec,
        source: Source,
        course: &CourseBuild,
    ) -> Result<BuildResult> {
        let mut source = source.built_as_in(course);
        let mismatch = match source.with_driver(self, &judge.catalog) {
            Ok(attempts) => {
                let mut rejections = Vec::new();
                for whole in attempts {
                    match judge.build_whole(spec, &whole)? {
                        BuildResult::Rejected(said) => rejections.push(said),
                        ready => return Ok(ready),
                    }
                }
                // The attempt with the fewest errors is shown. A file that relies on supplied headers has a
                // flood of errors without them, which would hide its real error.
                let said = rejections
                    .into_iter()
                    .min_by_key(|said| said.to_string().matches("error").count())
                    .unwrap_or_default();
                return Ok(BuildResult::Rejected(explain_rejection(self, &source, said)));
            }
            Err(mismatch) => mismatch,
        };
        // A syntax error can hide the function, and then the compiler's words help more than ours.
        source.layout.is_library = true;
        Ok(BuildResult::Rejected(
            match mismatch.is_unsure.then(|| judge.builder.build(&source)).transpose()? {
                Some(BuildResult::Rejected(said)) if !said.to_string().contains("`main'") => said,
                _ => mismatch.message,
            },
        ))
    }
}

impl Passes for Signature {
    fn give_input(&self, command: &mut Command, pass: &PassChecker) -> Result<()> {
        let unfit = |fault| Error::input(format!("the input is no call of `{}`: {fault}", self.name));
        command.stdin = self.driver_input(&whole(&pass.input)?).map_err(unfit)?.into_bytes().into();
        if self.custom == Custom::Programmers
            && let Some(Value::Array(items)) = json(pass.case.answer())?
        {
            let rows = items.iter().filter_map(Value::as_array).map(Vec::len);
            let sizes = std::iter::once(items.len()).chain(rows).map(|size| format!("{size} "));
            command.env.push((RESULT_SIZES.into(), sizes.collect()));
        }
        Ok(())
    }

    fn output_limit(&self, runner: &TestRunner, case: &TestCase) -> u64 {
        runner.limit_beside_answer(case, true)
    }

    fn execute(
        &self,
        runner: &TestRunner,
        _: &PassChecker,
        command: &Command,
        options: RunOptions,
    ) -> Result<Execution> {
        let finished = runner.judge.sandbox.run(command, options)?;
        let stdout = whole(&finished.stdout.content)?;
        let (printed, result) = split_result(&stdout);
        Ok(Execution {
            outcome: finished.outcome,
            output: result
                .map(|result| Content::from(result.to_vec()).into())
                .ok_or(message!("ending-no-return")),
            printed: tail(&String::from_utf8_lossy(printed), STDERR_LINES, STDERR_BYTES).into(),
        })
    }

    fn compare(&self, case: &TestCase, output: &Content) -> Result<Option<Difference>> {
        let kind = self.result_type(&whole(case.input())?);
        let comparison = &case.test.comparison;
        let verdict = match json(case.answer())?.zip(json(output)?) {
            Some((expected, got)) if comparison.accepts_result(&kind, &expected, &got) => return Ok(None),
            Some((expected, got)) if may_be_right(comparison.other_answers, &kind, &expected, &got) => {
                Verdict::Skipped
            }
            _ => Verdict::WrongAnswer,
        };
        Ok(Some(Difference { verdict, at: None }))
    }

    /// Adds the call to the evidence, and says what a wrong call returned.
    fn describe(&self, Decision { test_run, output, .. }: &mut Decision, case: &TestCase) -> Result<()> {
        let call = self.call(&whole(case.input())?);
        if let Some(evidence) = &mut test_run.evidence {
            evidence.call = Some(call.clone());
        }
        if let Some(result) =
            output.as_ref().filter(|_| test_run.verdict == Verdict::WrongAnswer && test_run.message.is_none())
        {
            let [got, expected] =
                [whole(&result.content)?, whole(case.answer())?].map(|json| Signature::show_result(&json));
            test_run.message =
                first_wrong_call(self, case, &result.content)?.or(Some(match self.parameters.first() {
                    Some((name, _)) if self.is_in_place() => {
                        message!("left-in-argument", call = call, name = name, got = got, expected = expected)
                    }
                    _ => message!("returned", call = call, got = got, expected = expected),
                }));
        }
        Ok(())
    }
}

/// Whether a result that differs from the answer is one that the site's own checker might accept.
fn may_be_right(other_answers: OtherAnswers, kind: &Type, expected: &Value, got: &Value) -> bool {
    match other_answers {
        OtherAnswers::None => false,
        OtherAnswers::Quoted => differs_only_in_quotes(expected, got),
        OtherAnswers::Reordered => has_same_items(expected, got),
        OtherAnswers::Any => !got.is_null() && (kind.admit(got).is_ok() || kind.admit(expected).is_err()),
    }
}

/// Names the first of a class's calls that gave a wrong result.
fn first_wrong_call(class: &Signature, case: &TestCase, output: &Content) -> Result<Option<Message>> {
    let (Ok(calls), Some(expected), Some(got)) =
        (class.calls(&whole(case.input())?), json(case.answer())?, json(output)?)
    else {
        return Ok(None);
    };
    let is_wrong = |at: &usize| {
        !case.test.comparison.accepts_result(
            &class.callee(calls[*at].method).returns,
            &expected[at],
            &got[at],
        )
    };
    Ok((0..calls.len()).find(is_wrong).map(|at| {
        let [got, expected] =
            [&got, &expected].map(|results| Signature::show_result(results[at].to_string().as_bytes()));
        let call = clip(&class.show_call(&calls[at]), SHOWN_BYTES);
        message!("call-returned", number = at, call = call, got = got, expected = expected)
    }))
}

fn json(content: &Content) -> Result<Option<Value>> {
    Ok(serde_json::from_slice(&whole(content)?).ok())
}

fn whole(content: &Content) -> Result<Vec<u8>> {
    content.read(u64::MAX).or_judge("read a function's arguments or result")
}
