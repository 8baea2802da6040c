//! A Gradescope autograder: a folder, or its zip, with `run_autograder` at the top.

use super::{FoundGrader, GraderSystem, USUAL_TIME, ensure_supported, files_in, paths_named_in, script_in};
use crate::error::Result;
use crate::problem::Format;
use crate::program::shell_line;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::Path;

pub const RUN_AUTOGRADER: &str = "run_autograder";
pub const SETUP: &str = "setup.sh";

/// The two scripts, with the Unix line ends that Gradescope gives them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Gradescope {
    pub setup: String,
    pub run: String,
}

pub fn is_in(folder: &Path) -> bool {
    folder.join(RUN_AUTOGRADER).is_file()
}

pub(super) fn read(folder: &Path) -> Result<FoundGrader> {
    let (files, run) = (files_in(folder)?, script_in(&folder.join(RUN_AUTOGRADER))?);
    let setup = if folder.join(SETUP).is_file() { script_in(&folder.join(SETUP))? } else { String::new() };
    ensure_supported(&folder.join(SETUP), &setup)?;
    let is_shell = run.lines().next().is_none_or(|first| !first.starts_with("#!") || first.contains("sh"));

    let is_script = |name: &str| name == RUN_AUTOGRADER || name.ends_with(".sh") || name.ends_with(".py");
    let scripts = || files.iter().filter(|(name, _)| is_script(name) && name != SETUP).map(|(_, path)| path);
    let texts = scripts().map(|path| script_in(path)).collect::<Result<Vec<_>>>()?.join("\n");
    let submitted = Regex::new(r#"/autograder/submission/([^\s'"`;&|()<>{}$*]+)"#).expect("it is valid");
    let mut expected_paths = BTreeSet::new();
    for found in submitted.captures_iter(&texts) {
        expected_paths.extend(shell_line::paths_in(&found[1]));
        expected_paths.extend(
            (!found[1].contains(['.', '/']))
                .then(|| [found[1].into(), format!("{}/", &found[1])])
                .into_iter()
                .flatten(),
        );
    }
    if expected_paths.is_empty() {
        expected_paths = paths_named_in(scripts(), &files)?;
    }

    let mut notes = vec!["a student's code runs inside the autograder, where it can read every test and solution in its folder".into()];
    if texts.contains("submission_metadata") {
        notes.push("the autograder is told that each hand-in is the first and is on time; lateness is set in assignment.toml".into());
    }
    Ok(FoundGrader {
        format: Format::Gradescope,
        scripts: Vec::from_iter(is_shell.then(|| (RUN_AUTOGRADER.into(), run.clone()))),
        system: GraderSystem::Gradescope(Gradescope { setup, run }),
        files,
        expected_paths,
        time: USUAL_TIME,
        notes,
    })
}
