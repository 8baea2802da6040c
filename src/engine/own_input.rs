//! Makes a test of an input that is none of the problem's.

use super::reference::Reference;
use super::validators::Validators;
use crate::error::{Error, Result};
use crate::files::Content;
use crate::judge::{Judge, PreparedProblem, TestCase};
use crate::problem::TestOrigin;
use crate::problem::{Problem, Test, TestKind};
use crate::text::messages::{Message, message};

const MAX_BLANK_LINES: usize = 100;

/// The settings for an input that is none of the problem's tests: those of its loosest group.
pub fn settings_for_new_input(problem: &Problem) -> Test {
    let last = problem.spec.tests.last().cloned().unwrap_or_default();
    let validator_args = if problem.authoring.policies.new_inputs_take_validator_args {
        last.origin.validator_args.clone()
    } else {
        Default::default()
    };
    Test {
        name: "input".into(),
        is_sample: true,
        kind: TestKind::InputOutput,
        newline_is_optional: false,
        origin: TestOrigin {
            recipe: None,
            answer_recipe: None,
            validator_args,
            declaration: problem.authoring.input.clone(),
            ..last.origin
        },
        ..last
    }
}

/// As `settings_for_new_input`, with nothing that a run could print of a secret test.
pub fn public_settings_for_new_input(problem: &Problem) -> Test {
    let sample = problem.spec.tests.iter().rfind(|test| test.is_sample).cloned().unwrap_or_default();
    let usual = settings_for_new_input(problem);
    // Arguments that all tests share, such as a tolerance, say nothing of any one.
    let is_shared = problem.spec.tests.len() > 1
        && problem.spec.tests.iter().all(|test| test.checker_args == usual.checker_args);
    let checker_args = if is_shared { usual.checker_args.clone() } else { sample.checker_args };
    Test {
        args: sample.args,
        checker_args,
        origin: TestOrigin { files: sample.origin.files, ..usual.origin },
        ..usual
    }
}

/// An input of the user's, checked and with the reference's answer if there is a reference. `origin` names it in messages.
/// Also gives a warning if nothing could validate it.
pub fn case_for(
    judge: &Judge,
    prepared: &PreparedProblem,
    input: &str,
    origin: &str,
) -> Result<(TestCase, Option<Message>)> {
    prepared.problem.spec.ensure_takes_inputs()?;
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
            let message = message!(
                "invalid-input",
                name = origin,
                problem = &prepared.problem.spec.name,
                cause = words.clone()
            );
            return Err(Error::input(message).help(message!("need-not-handle")));
        }
        text.push('\n');
        rejection = validators.rejection(&case_of(&text))?;
    }
    let unanswered = case_of(&text);
    let reference = Reference::new(judge, &prepared.problem, &prepared.jury);
    if !reference.exists() {
        let is_same = |case: &&TestCase| case.input().digest().ok() == unanswered.input().digest().ok();
        if let Some(known) = prepared.cases.iter().find(is_same) {
            return Ok((known.clone(), None));
        }
        let test = Test { kind: TestKind::Unanswered, ..test };
        return Ok((TestCase::new(test, unanswered.input().clone(), Content::empty()), None));
    }
    let answer = Content::File(reference.cached_answer(&unanswered)?);
    let warning = (!validators.can_validate()).then(|| message!("unvalidated-input", name = origin));
    Ok((TestCase::new(test, unanswered.input().clone(), answer), warning))
}
