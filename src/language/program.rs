//! A built program, ready to run any number of times.

use super::entry;
use super::row::{Keep, Language};
use super::source::Source;
use super::toolchain::Toolchain;
use crate::error::Result;
use crate::sandbox::{Command, Limits, Role, Sprint, SprintRecord};
use crate::store::Digest;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

#[derive(Debug, Clone)]
pub struct Program {
    /// Covers the source, the flags and the toolchain.
    pub key: Digest,
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) folder: PathBuf,
    /// `folder` as a run sees it.
    pub(super) inside: String,
    pub(super) main: String,
    pub(super) quick_start: Option<QuickStart>,
    pub(super) renamed: Option<(String, String)>,
}

/// What lets a program's runtime start sooner.
#[derive(Debug, Clone)]
pub(super) enum QuickStart {
    /// `flags` are what `{archive}` stands for in a sprint.
    Archive {
        folder: PathBuf,
        flags: Vec<String>,
        record: Arc<SprintRecord>,
    },
    Standby {
        folder: PathBuf,
        variables: Vec<(String, String)>,
    },
}

impl Program {
    pub fn language(&self) -> &Arc<Language> {
        &self.toolchain.language
    }

    /// The same, with nothing to start its runtime sooner.
    pub fn plain(&self) -> Program {
        Program { quick_start: None, ..self.clone() }
    }

    pub fn command(&self, role: Role, args: &[String], limits: Limits) -> Result<Command> {
        let with_flags = |flags: Vec<String>| -> Result<Command> {
            let values = [
                ("program", vec![self.inside.clone()]),
                ("main", vec![self.main.clone()]),
                ("archive", flags),
            ];
            let mut command = self.toolchain.command(&self.language().run, &values, role, limits)?;
            command.argv.extend_from_slice(args);
            Ok(command)
        };
        let mut command = with_flags(Vec::new())?;
        match self.quick_start.clone() {
            Some(QuickStart::Archive { folder, flags, record }) => {
                command.sprint = Some(Sprint { argv: with_flags(flags)?.argv, shortcut: folder, record });
            }
            Some(QuickStart::Standby { folder, variables }) => {
                (command.shortcut, command.standby) = (Some(folder), Some(variables));
            }
            None => {}
        }
        command.program = Some(self.folder.clone());
        command.links = self.language().links.clone().into_iter().collect();
        Ok(command)
    }

    /// The lines that compile it in its own folder and that run it, for a script on any machine.
    /// `folder` may hold shell variables.
    pub fn shell_commands(&self, source: &Source, folder: &str) -> Result<(Option<String>, String)> {
        const JURY: Limits =
            Limits { cpu: Duration::ZERO, wall: Duration::ZERO, memory: 1 << 29, output: 0, scratch: 0 };
        let (language, toolchain) = (self.language(), Toolchain::anywhere(self.language()));
        let line = |template: &str, main: String| {
            let built = if language.keep == Keep::Out { "\u{1}/out" } else { "\u{1}" };
            let values = [
                ("program", vec![built.to_owned()]),
                ("main", vec![main]),
                ("sources", entry::sources(source).into_iter().cloned().collect()),
                ("headers", vec![".".into()]),
                ("flags", Vec::new()),
                ("archive", Vec::new()),
            ];
            let quote = |word: &String| match word.split_once('\u{1}') {
                Some((before, after)) => format!("\"{before}{folder}{after}\""),
                None => shlex::try_quote(word).unwrap_or_default().into_owned(),
            };
            Ok(Vec::from_iter(toolchain.command(template, &values, Role::Jury, JURY)?.argv.iter().map(quote))
                .join(" "))
        };
        let compile = language.compile.as_ref().filter(|_| language.is_compiled());
        let compile = compile.map(|template| line(template, entry::main_file(source).unwrap_or_default()));
        Ok((compile.transpose()?, line(&language.run, self.main.clone())?))
    }

    /// What its author calls a lone file.
    pub fn alias(&self) -> Option<&str> {
        self.renamed.as_ref().map(|(_, real)| &**real)
    }

    /// A runtime's message, with files called what their author calls them.
    pub fn with_real_names(&self, message: &str) -> String {
        with_real_name(&message.replace(&format!("{}/", self.inside), ""), &self.renamed)
    }
}

pub fn with_real_name(message: &str, renamed: &Option<(String, String)>) -> String {
    match renamed {
        Some((staged, real)) if staged.contains('.') => message.replace(staged, real),
        _ => message.to_owned(),
    }
}
