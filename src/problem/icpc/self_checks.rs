//! The tests of a package's validators: `data/invalid_input`, `invalid_output` and `valid_output`.

use super::cases::{Arguments, TestCollector};
use super::modern_groups::{FILE, outermost_arguments};
use crate::error::{Error, Result};
use crate::files::{Content, UserFiles};
use crate::problem::test::{AnswerRecipe, SelfCheck};
use std::path::Path;

/// Each folder's name, and whether the outputs in it are valid. `None` is for a folder
/// that holds only inputs.
const FOLDERS: [(&str, Option<bool>); 3] =
    [("invalid_input", None), ("invalid_output", Some(false)), ("valid_output", Some(true))];

/// Returns the self-checks and any notes. A fault in a self-check is only a note, since it must not keep a
/// submission from being judged.
pub fn read(cases: &TestCollector, user_files: &UserFiles) -> (Vec<SelfCheck>, Vec<String>) {
    let (mut checks, mut notes) = (Vec::new(), Vec::new());
    for (name, is_valid) in FOLDERS {
        let folder = cases.data.join(name);
        if is_valid.is_some() && cases.problem.spec.kind.interactor().is_some() {
            notes.extend(
                folder
                    .is_dir()
                    .then(|| format!("data/{name} is not checked, since the problem is interactive")),
            );
        } else if let Err(error) = outermost_arguments(cases, user_files)
            .and_then(|arguments| add(cases, &folder, &arguments, is_valid, &mut checks, user_files))
        {
            notes.push(format!("data/{name} is not checked in full: {error}"));
        }
    }
    (checks, notes)
}

fn add(
    cases: &TestCollector,
    folder: &Path,
    inherited: &Arguments,
    is_valid: Option<bool>,
    checks: &mut Vec<SelfCheck>,
    user_files: &UserFiles,
) -> Result<()> {
    let arguments = inherited.overridden_by(&cases.yaml(&folder.join(FILE), user_files)?)?;
    for child in cases.children(folder)? {
        if cases.is_folder(&child) {
            add(cases, &child, &arguments, is_valid, checks, user_files)?;
            continue;
        }
        let test = cases.test(&child, &arguments, user_files)?;
        let written = Some(child.with_extension("out")).filter(|path| path.exists()).map(Content::File);
        let output = written.or_else(|| cases.planned.tests.get(&child)?.output.clone());
        let has_answer =
            test.origin.answer.exists() || matches!(test.origin.answer_recipe, Some(AnswerRecipe::Given(_)));
        checks.push(match (is_valid, output) {
            (None, _) => SelfCheck::InvalidInput(test),
            (Some(is_valid), Some(output)) if has_answer => SelfCheck::Output { test, output, is_valid },
            _ => return Err(Error::input(format!("{} needs an .ans and an .out", child.display()))),
        });
    }
    Ok(())
}
