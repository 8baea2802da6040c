//! Keeps an input and its answer as a test.

use crate::error::{Context, Result};
use crate::files::write_atomically;
use crate::problem::{NewTests, Problem};
use std::path::{Path, PathBuf};

/// Where tests go when the problem has no folder that takes them.
const ELSEWHERE: &str = "counterexamples";

/// Saves a new test beside the problem's last test, since the last group has the loosest constraints. Returns
/// the path of the input.
pub fn add_test(problem: &Problem, stem: &str, input: &str, answer: Option<&str>) -> Result<PathBuf> {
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
    if let Some(answer) = answer.filter(|_| !answer_path.exists()) {
        write_atomically(&answer_path, answer.as_bytes()).or_unwritable(&answer_path)?;
    }
    Ok(path)
}
