//! A built program, ready to run any number of times.

use super::language::{Keep, Language};
use super::source::{Layout, Source, compiled_files, main_file};
use super::toolchain::Toolchain;
use crate::error::Result;
use crate::files::{Content, Digest};
use crate::sandbox::{Command, ResourceLimits, Role};
use crate::text::messages::Message;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

#[derive(Debug, Clone)]
pub struct Program {
    /// A digest of the source, the flags and the toolchain.
    pub key: Digest,
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) folder: PathBuf,
    /// The path of `folder` inside the sandbox.
    pub(super) inside: String,
    pub(super) main: String,
    pub(super) layout: Layout,
    /// The source that was built, with any files that its problem adds.
    pub(super) source: Arc<Source>,
    /// Notes on how the program was built, if the first way that was tried failed.
    pub notes: Vec<Message>,
    /// Never set for a run that decides a verdict.
    pub(super) wrapper: Option<Wrapper>,

    pub(super) renamed: Option<(String, String)>,
    /// The author's data files, which are copied into each run's working folder.
    pub working_files: Vec<(String, Content)>,
    /// The program may buffer its output, so a prompt may appear only after the read that follows it.
    pub holds_output: bool,
}

/// Code of ours that a program is started through, to serve many runs or to be profiled.
#[derive(Debug, Clone)]
pub struct Wrapper {
    pub folder: PathBuf,
    /// Arguments to insert before the last word of the language's run command, which names the program.
    pub words: Vec<String>,
    pub variables: Vec<(String, String)>,
}

impl Wrapper {
    pub(super) fn add_to(&self, command: &mut Command) {
        for (name, value) in &self.variables {
            // In a search path such as `PYTHONPATH`, the wrapper's folder goes before the program's own.
            let usual = command.env.iter().rfind(|(other, _)| other == name && name.ends_with("PATH"));
            let whole = usual.map_or(value.clone(), |(_, usual)| format!("{value}:{usual}"));
            command.env.push((name.clone(), whole));
        }
        command.shortcut = Some(self.folder.clone());
    }
}

impl Program {
    pub fn language(&self) -> &Arc<Language> {
        &self.toolchain.language
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub(super) fn class_path(&self) -> String {
        let jars = self.layout.jars().map(|jar| format!("{}/{jar}", self.inside));
        Vec::from_iter(
            self.toolchain.plan.jars(self.language()).into_iter().chain([self.inside.clone()]).chain(jars),
        )
        .join(":")
    }

    pub fn command(&self, role: Role, args: &[String], limits: ResourceLimits) -> Result<Command> {
        let (language, inside) = (self.language(), |name: &String| format!("{}/{name}", self.inside));

        let values = [
            ("program", vec![self.inside.clone()]),
            ("class_path", vec![self.class_path()]),
            ("main", vec![self.main.clone()]),
        ];
        let template = language.run_module.as_ref().filter(|_| self.layout.module.is_some());
        let mut command = self.toolchain.command(template.unwrap_or(&language.run), &values, role, limits)?;
        if let Some(variable) =
            language.folder_variable.as_ref().filter(|_| !self.layout.search_folders.is_empty())
        {
            let inherited =
                command.env.iter().rfind(|(name, _)| name == variable).map(|(_, value)| value.clone());
            let folders = Vec::from_iter(self.layout.search_folders.iter().map(inside).chain(inherited));
            command.env.push((variable.clone(), folders.join(":")));
        }
        if let Some(wrapper) = &self.wrapper {
            let last = command.argv.len().saturating_sub(1);
            command.argv.splice(last..last, wrapper.words.clone());
            wrapper.add_to(&mut command);
        }
        command.argv.extend_from_slice(args);
        command.files.clone_from(&self.working_files);
        command.program = Some(self.folder.clone());
        command.links = self.language().links.clone().into_iter().collect();
        Ok(command)
    }

    /// A command made from `template`, which can use the tools and placeholders of the program's row in
    /// `languages.toml`, such as `{java}` and `{stack_kb}`. The program's own files are not shown to that
    /// command.
    pub(super) fn command_for(&self, template: &str, role: Role, limits: ResourceLimits) -> Result<Command> {
        let mut command = self.toolchain.command(template, &[], role, limits)?;
        if let Some(wrapper) = &self.wrapper {
            wrapper.add_to(&mut command);
        }
        Ok(command)
    }

    /// The shell lines that compile the program in its own folder and that run it, for a script on any
    /// machine. `folder` may hold shell variables.
    pub fn shell_commands(&self, source: &Source, folder: &str) -> Result<(Option<String>, String)> {
        const JURY: ResourceLimits = ResourceLimits {
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: 1 << 29,
            output: 0,
            scratch: 0,
        };
        let (language, toolchain) = (self.language(), self.toolchain.anywhere());
        let line = |words: &[String], main: String| {
            let built = if language.keep == Keep::Out { "\u{1}/out" } else { "\u{1}" };
            let values = [
                ("program", vec![built.to_owned()]),
                ("class_path", vec![built.to_owned()]),
                ("older_c", Vec::new()),
                ("main", vec![main]),
                ("sources", compiled_files(source).into_iter().cloned().collect()),
                ("headers", vec![".".into()]),
                ("flags", Vec::new()),
            ];
            let quote = |word: &String| match word.split_once('\u{1}') {
                Some((before, after)) => format!("\"{before}{folder}{after}\""),
                None => shlex::try_quote(word).unwrap_or_default().into_owned(),
            };
            Ok(Vec::from_iter(
                toolchain.command_of_words(words, &values, Role::Jury, JURY)?.argv.iter().map(quote),
            )
            .join(" "))
        };
        let compile = toolchain.plan.compile_command(language)?.filter(|_| language.is_compiled());
        let compile = compile.map(|words| line(&words, main_file(source).unwrap_or_default()));
        Ok((compile.transpose()?, line(&language.words(&language.run)?, self.main.clone())?))
    }

    /// Whether the program starts with no wrapper of ours, so that its runs may decide a verdict.
    pub fn is_plain(&self) -> bool {
        self.wrapper.is_none()
    }

    /// The author's name for the main file, if that file was staged under a name of ours.
    pub fn alias(&self) -> Option<&str> {
        self.renamed.as_ref().map(|(_, real)| &**real)
    }

    /// A runtime's message, with files and a notebook's cells called what their author calls them.
    pub fn with_real_names(&self, message: &str) -> String {
        self.source.with_cells(&self.with_real_files(message))
    }

    /// As `with_real_names`, but a notebook's lines stay those of its script.
    pub fn with_real_files(&self, message: &str) -> String {
        with_real_name(&message.replace(&format!("{}/", self.inside), ""), &self.renamed)
    }
}

pub fn with_real_name(message: &str, renamed: &Option<(String, String)>) -> String {
    match renamed {
        Some((staged, real)) if staged.contains('.') => message.replace(staged, real),
        _ => message.to_owned(),
    }
}
