//! Keeps an input and its answer as a test.

use crate::error::{Context, Error, Result};
use crate::files::{config, write_atomically};
use crate::problem::{NewTests, Problem};
use crate::signature::{SHOWN_BYTES, Signature};
use crate::text::clip;
use crate::text::messages::message;
use std::path::{Path, PathBuf};

/// Where tests go when the problem has no folder that takes them.
const ELSEWHERE: &str = "counterexamples";

/// Saves a new test beside the problem's last test, since the last group has the loosest constraints. Returns
/// the path of the input.
pub fn add_test(problem: &Problem, stem: &str, input: &str, answer: Option<&str>) -> Result<PathBuf> {
    if let Some(signature) = problem.spec.kind.signature() {
        ensure_fits(problem, signature, input, answer)?;
    }
    let place = problem.authoring.policies.new_tests;
    let takes_tests = !problem.metadata.is_unpacked && place != NewTests::Elsewhere;
    let last =
        problem.spec.tests.iter().rfind(|test| test.origin.input.starts_with(&problem.metadata.folder));
    let last = last.filter(|test| {
        takes_tests && test.origin.input.extension().is_some_and(|extension| extension == "in")
    });
    let folder = match last.and_then(|test| test.origin.input.parent()) {
        Some(folder) if folder.ends_with("sample") => folder.with_file_name("secret"),
        Some(folder) => folder.into(),
        None if takes_tests && place == NewTests::AmongLooseFiles => problem.metadata.folder.clone(),
        None if takes_tests && problem.metadata.url.is_some() => problem.metadata.folder.join("tests/secret"),
        None => Path::new(ELSEWHERE).join(&problem.spec.name),
    };
    let extension = if last
        .is_some_and(|test| test.origin.answer.extension().is_some_and(|extension| extension == "ans"))
    {
        "ans"
    } else {
        "out"
    };
    let is_same = |path: &Path| std::fs::read(path).is_ok_and(|known| known == input.as_bytes());
    let is_free = |path: &Path| !path.exists() && !path.with_extension(extension).exists();
    let mut names = (1..).map(|number| folder.join(format!("{stem}-{number}.in")));
    let path = names.find(|path| is_free(path) || is_same(path)).unwrap_or_default();
    if is_free(&path) {
        write_atomically(&path, input.as_bytes()).or_unwritable(&path)?;
    }
    let answer_path = path.with_extension(extension);
    match answer.map(|answer| (answer, std::fs::read_to_string(&answer_path))) {
        Some((answer, Ok(known))) if !known.split_whitespace().eq(answer.split_whitespace()) => {
            let help = message!("edit-the-answer", path = &*answer_path);
            return Err(Error::input(message!("test-has-other-answer", path = &*path)).help(help));
        }
        Some((answer, _)) if !answer_path.exists() => {
            write_atomically(&answer_path, answer.as_bytes()).or_unwritable(&answer_path)?
        }
        _ => {}
    }
    Ok(path)
}

/// A test that does not fit the function would keep the whole problem from being judged.
fn ensure_fits(problem: &Problem, signature: &Signature, input: &str, answer: Option<&str>) -> Result<()> {
    let of_answer = |answer: &str| signature.result_type(input.as_bytes()).read(answer.as_bytes()).err();
    let Some(cause) = signature.arguments(input.as_bytes()).err().or_else(|| answer.and_then(of_answer))
    else {
        return Ok(());
    };
    let shown = |file: &Path| config::peek(file).ok().map(|text| clip(text.trim(), SHOWN_BYTES));
    let mut samples = problem.spec.tests.iter().filter(|test| test.is_sample);
    let help = match samples.find_map(|test| shown(&test.origin.input).zip(shown(&test.origin.answer))) {
        Some((input, answer)) => message!("write-json-like", input = input, answer = answer),
        None => message!("write-json"),
    };
    Err(Error::input(message!("test-does-not-fit", name = &signature.name, cause = cause)).help(help))
}
