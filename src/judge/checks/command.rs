//! The `run` check: a teacher's command must succeed in a folder that holds the program's files.

use super::{CheckRun, Finding};
use crate::error::Result;
use crate::files::Content;
use crate::program::find::MAKEFILES;
use crate::program::{Builder, file_of};
use crate::sandbox::{Command, End, RunOptions};
use crate::text::clip;
use crate::text::messages::message;

const MAX_MESSAGE_BYTES: usize = 4000;

/// Parts of the names of files from which linters take their settings.
const SETTINGS: [&str; 8] = [
    ".toml",
    ".cfg",
    ".ini",
    ".config.",
    "pylintrc",
    "package.json",
    "compile_flags.txt",
    "compile_commands.json",
];

impl CheckRun<'_> {
    pub(super) fn command(&self, line: &str) -> Result<Finding> {
        let (spec, builder) = (&self.prepared.problem.spec, &self.judge.builder);
        let mut command = builder.shell_command(line, self.source, spec.limits.jury())?;
        builder.put_libraries_first(&mut command)?;
        let added = spec.includes_for(&self.source.language).iter();
        let added = Vec::from_iter(added.map(|(name, path)| (name.clone(), Content::File(path.clone()))));
        let has_makefile = added.iter().any(|(name, _)| MAKEFILES.contains(&&**name));
        // One of the program's sources may have a name like a settings file's, as `calc.initial.py` does.
        let is_code = |name: &String| {
            self.source.layout.compiled.as_ref().is_some_and(|compiled| compiled.contains(name))
                || self.source.renamed.as_ref().is_some_and(|(_, real)| real == name)
        };
        command.files.retain(|(name, _)| {
            !(is_setting(name) && !is_code(name) || has_makefile && MAKEFILES.contains(&&**name))
        });
        command.files.extend(added.clone());
        let run = self.judge.sandbox.run(&command, RunOptions::default())?;
        let ended = message!("check-command-ended", how = run.outcome.end.message());
        if Builder::ensure_started(line, &run.outcome).is_err() {
            // The program's own files may have kept the command from starting. The machine is blamed only if
            // the command does not start without them either.
            let bare = self.judge.sandbox.run(&Command { files: added, ..command }, RunOptions::default())?;
            Builder::ensure_started(line, &bare.outcome)?;
            return Ok(Finding::ForTeacher(Some(ended)));
        }
        let said = run.stdout.start() + &run.outcome.stderr;

        Ok(match run.outcome.end {
            End::Exited(0) => Finding::Passed,
            End::Exited(_) if !said.trim().is_empty() => {
                Finding::Failed(clip(said.trim_end(), MAX_MESSAGE_BYTES).into())
            }
            End::Exited(_) => Finding::Failed(ended),
            _ => Finding::ForTeacher(Some(ended)),
        })
    }
}

/// Whether a file may hold a tool's settings. A student's copy is left out, since it could turn the tool's
/// rules off. `Cargo.toml` is an exception, because Cargo can do nothing without it.
fn is_setting(path: &str) -> bool {
    let is_hidden = path.split('/').any(|part| part.starts_with('.'));
    is_hidden || file_of(path) != "Cargo.toml" && SETTINGS.iter().any(|part| file_of(path).contains(part))
}
