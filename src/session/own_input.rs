//! Makes a test of an input that is none of the problem's.

use super::reference::Reference;
use super::validators::Validators;
use crate::error::{Error, Result};
use crate::files::Content;
use crate::judge::{Judge, PreparedProblem, TestCase};
use crate::problem::{Format, Problem, Test};

const MAX_BLANK_LINES: usize = 100;

/// The settings for an input that is none of the problem's tests: those of its loosest group.
pub fn settings_for_new_input(problem: &Problem) -> Test {
    let last = problem.tests.last().cloned().unwrap_or_default();
    let validator_args =
        if problem.format == Format::Grade { Default::default() } else { last.validator_args.clone() };
    Test {
        name: "input".into(),
        is_sample: true,
        recipe: None,
        validator_args,
        declaration: problem.input.clone(),
        ..last
    }
}

/// As `settings_for_new_input`, with nothing that a run could print of a secret test.
pub fn public_settings_for_new_input(problem: &Problem) -> Test {
    let sample = problem.tests.iter().rfind(|test| test.is_sample).cloned().unwrap_or_default();
    let usual = settings_for_new_input(problem);
    // Arguments that all tests share, such as a tolerance, say nothing of any one.
    let is_shared =
        problem.tests.len() > 1 && problem.tests.iter().all(|it| it.checker_args == usual.checker_args);
    let checker_args = if is_shared { usual.checker_args.clone() } else { sample.checker_args };
    Test { files: sample.files, args: sample.args, checker_args, ..usual }
}

/// An input of the user's, checked and with the reference's answer. `origin` names it in messages.
/// Also gives a warning if nothing could validate it.
pub fn case_for(
    judge: &Judge,
    prepared: &PreparedProblem,
    input: &str,
    origin: &str,
) -> Result<(TestCase, Option<String>)> {
    let (validators, test) = (
        Validators::build(judge, &prepared.problem),
        Test { name: origin.into(), ..settings_for_new_input(&prepared.problem) },
    );
    validators.broken.first().cloned().map_or(Ok(()), Err)?;
    let case_of =
        |input: &str| TestCase::new(test.clone(), input.as_bytes().to_vec().into(), Content::empty());
    // Blank lines at the end come from pasting, unless they are empty arrays or strings.
    let mut text = input.trim_end_matches('\n').to_owned() + if input.trim().is_empty() { "" } else { "\n" };
    let (mut rejection, mut first_rejection) = (validators.rejection(&case_of(&text))?, None);
    while let Some(words) = rejection {
        let words = first_rejection.get_or_insert(words);
        if text.len() > input.len() || text.ends_with(&"\n".repeat(MAX_BLANK_LINES + 1)) {
            let message = format!("{origin} is not a valid input of {}: {words}", prepared.problem.name);
            return Err(Error::input(message).help("a program need not handle it"));
        }
        text.push('\n');
        rejection = validators.rejection(&case_of(&text))?;
    }
    let unanswered = case_of(&text);
    let answer =
        Content::File(Reference::new(judge, &prepared.problem, &prepared.jury).cached_answer(&unanswered)?);
    let doubt = (!validators.can_validate())
        .then(|| format!("nothing here can tell whether {origin} is a valid input"));
    Ok((TestCase::new(test, unanswered.input().clone(), answer), doubt))
}
