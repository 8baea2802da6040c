//! Makes a test from an input that is not one of the problem's own.

use super::reference::Reference;
use super::validators::Validators;
use crate::error::{Error, Result};
use crate::files::Content;
use crate::judge::{Judge, PreparedProblem, TestCase};
use crate::problem::{Problem, Test, TestKind, TestOrigin};
use crate::text::messages::{Message, message};

const MAX_BLANK_LINES: usize = 100;

/// The settings for an input that is not one of the problem's tests. They are copied from the last test
/// that expects an answer and no failure, whose group is taken to be the loosest.
pub fn settings_for_new_input(problem: &Problem) -> Test {
    let last = last_usual(problem.spec.tests.iter());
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
        title: None,
        exit_status: None,
        text_rules: Default::default(),
        needs_no_answer: false,
        origin: TestOrigin {
            answer: Default::default(),
            recipe: None,
            is_inline: false,
            answer_recipe: None,
            validator_args,
            declaration: problem.authoring.input.clone(),
            ..last.origin
        },
        ..last
    }
}

fn last_usual<'t>(tests: impl Iterator<Item = &'t Test>) -> Test {
    tests.max_by_key(|test| test.expected_status() == 0 && !test.needs_no_answer).cloned().unwrap_or_default()
}

/// As `settings_for_new_input`, but with no arguments or files of a secret test, which a run could print.
pub fn public_settings_for_new_input(problem: &Problem) -> Test {
    let sample = last_usual(problem.spec.tests.iter().filter(|test| test.is_sample));
    let usual = settings_for_new_input(problem);
    // Checker arguments that all tests share, such as a tolerance, reveal nothing of any one test.
    let is_shared = problem.spec.tests.len() > 1
        && problem.spec.tests.iter().all(|test| test.checker_args == usual.checker_args);
    let checker_args = if is_shared { usual.checker_args.clone() } else { sample.checker_args };
    Test {
        args: sample.args,
        run: sample.run,
        checker_args,
        origin: TestOrigin { files: sample.origin.files, ..usual.origin },
        ..usual
    }
}

/// Makes a test of a student's input, with no answer: the reference's would let them ask it anything. Only a
/// function's driver and an interactor need a valid input. The inner error says why this one is not.
pub fn unanswered_case(
    judge: &Judge,
    prepared: &PreparedProblem,
    input: &str,
) -> Result<Result<TestCase, Message>> {
    let (problem, kind) = (&prepared.problem, &prepared.problem.spec.kind);
    let test = Test { kind: TestKind::Unanswered, ..public_settings_for_new_input(problem) };
    let newline = if input.is_empty() || input.ends_with('\n') { "" } else { "\n" };
    let case = TestCase::new(test, format!("{input}{newline}").into_bytes().into(), Content::empty());
    if kind.signature().is_none() && kind.interactor().is_none() {
        return Ok(Ok(case));
    }
    Ok(Validators::build(judge, problem).rejection(&case)?.map_or(Ok(case), Err))
}

/// Makes a test of the user's input: validates it, and adds the reference's answer if there is a reference.
/// `origin` names the input in messages. Also gives a warning if nothing could validate the input.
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
    // Blank lines at the end usually come from pasting, so they are dropped. They may also be empty arrays or
    // strings, so they are put back one by one while the input is rejected.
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
