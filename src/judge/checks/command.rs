//! `run`: a teacher's command must succeed among the program's files.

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
        // A source of the program may be called like a file of settings, as `calc.initial.py` is.
        let is_code = |name: &String| {
            self.source.layout.compiled.as_ref().is_some_and(|compiled| compiled.contains(name))
                || self.source.renamed.as_ref().is_some_and(|(_, real)| real == name)
        };
        command.files.retain(|(name, _)| {
            !(is_setting(name) && !is_code(name) || has_makefile && MAKEFILES.contains(&&**name))
        });
        command.files.extend(added.clone());
        let run = self.judge.sandbox.run(&command, RunOptions::default())?;
        let ended = message!("check-command-ended", how = run.outcome.end.to_string());
        if Builder::ensure_started(line, &run.outcome).is_err() {
            // The program's own files may be why, so the machine is blamed only if it is the same without them.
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

/// Such a file could turn a tool's rules off, so only the teacher's holds. Cargo can do nothing without its manifest.
fn is_setting(path: &str) -> bool {
    let is_hidden = path.split('/').any(|part| part.starts_with('.'));
    is_hidden || file_of(path) != "Cargo.toml" && SETTINGS.iter().any(|part| file_of(path).contains(part))
}
