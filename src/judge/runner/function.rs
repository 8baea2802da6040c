//! A test that calls a function: its arguments go to the driver, and its result comes back among what it prints.

use crate::check::Verdict;
use crate::error::{Context, Error, Result};
use crate::files::Content;
use crate::judge::case::TestCase;
use crate::judge::test_run::TestRun;
use crate::signature::{Signature, split_result};
use crate::text::messages::message;
use crate::text::tail;

/// What a driver's run printed, in its two parts.
pub struct Returned {
    /// The end of what the function printed itself.
    pub printed: String,
    pub result: Option<Content>,
}

pub fn driver_input(signature: &Signature, input: &Content) -> Result<Content> {
    match signature.driver_input(&input.read(u64::MAX).or_judge("read a test")?) {
        Ok(arguments) => Ok(arguments.into_bytes().into()),
        Err(fault) => Err(Error::input(format!("the input is no call of `{}`: {fault}", signature.name))),
    }
}

pub fn split(output: &Content) -> Result<Returned> {
    let bytes = output.read(u64::MAX).or_judge("read the output")?;
    let (printed, result) = split_result(&bytes);
    let printed = tail(&String::from_utf8_lossy(printed), super::STDERR_LINES, super::STDERR_BYTES).into();
    Ok(Returned { printed, result: result.map(|it| it.to_vec().into()) })
}

/// Adds the call to a run's evidence, and says what a wrong one returned.
pub fn describe(
    test_run: &mut TestRun,
    signature: &Signature,
    case: &TestCase,
    returned: &Returned,
) -> Result<()> {
    let Some(evidence) = &mut test_run.evidence else { return Ok(()) };
    let read = |content: &Content| content.read(u64::MAX).or_judge("read a test");
    let call = signature.call(&read(case.input())?);
    (evidence.call, evidence.printed) = (Some(call.clone()), returned.printed.clone());
    if let Some(result) = returned
        .result
        .as_ref()
        .filter(|_| test_run.verdict == Verdict::WrongAnswer && test_run.message.is_none())
    {
        let [got, expected] = [read(result)?, read(case.answer())?].map(|it| Signature::show_result(&it));
        let message = message!("returned", call = call, got = got, expected = expected);
        (test_run.message, test_run.message_code) = (Some(message.to_string()), Some(message));
    }
    Ok(())
}
