//! A teacher's command line, such as a linter's, set up to run in the sandbox on a program's files.

use super::Builder;
use crate::cache::Key;
use crate::error::{Error, Result};
use crate::files::{Content, Digest};
use crate::program::find::OUTSIDE;
use crate::program::language::Language;
use crate::program::runnable::{Program, Wrapper};
use crate::program::shell_line::{self, PROGRAM_PLACEHOLDER};
use crate::program::source::Source;
use crate::program::toolchain::{COMPILE_LIMITS, Toolchain};
use crate::sandbox::{Command, End, Outcome, ResourceLimits, Role, RunOptions};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

impl Builder {
    /// The command that runs `line` in a shell. It sees the tools of the program's language, and the tool
    /// that the line starts with. `{files}` stands for the program's sources.
    pub fn shell_command(&self, line: &str, source: &Source, limits: ResourceLimits) -> Result<Command> {
        let source = source.clone().with_real_name();
        let own = source.named_files().map(|(name, _)| name);
        let own = own.filter(|name| source.language.is_source(name) || source.language.is_companion(name));
        let arguments = Vec::from_iter(own.map(|name| format!("./{name}")));
        let toolchain = self.toolchain_for_line(line, &source)?;
        let mut command = toolchain.command("/bin/sh -c", &[], Role::Compiler, limits)?;
        command.argv.extend([line.replace("{files}", "\"$@\""), "sh".into()].into_iter().chain(arguments));
        command
            .files
            .extend(source.files.iter().map(|(name, bytes)| (name.clone(), Content::Bytes(bytes.clone()))));
        Ok(command)
    }

    /// The command that runs a test's `line` in a shell, among the files of the program's author.
    pub fn command_among_files(
        &self,
        program: &Program,
        line: &str,
        args: &[String],
        limits: ResourceLimits,
    ) -> Result<Command> {
        // A line may call `chmod`, which the restricted tier ignores for a compiler and refuses for others.
        let mut command = program.command(Role::Compiler, args, limits)?;
        let started = shlex::try_join(command.argv.iter().map(String::as_str)).map_err(Error::internal)?;
        let (shell, _) = self.shell_with_tools(program.language(), &shell_line::tools_of(line), limits)?;
        command.argv = [shell.argv, vec![line.replace(PROGRAM_PLACEHOLDER, &started)]].concat();
        command.env.extend(shell.env.into_iter().filter(|(name, _)| name == "PATH"));
        command.toolchain.extend(shell.toolchain);

        let source = program.source().clone().with_real_name();
        let own = source.files.into_iter().filter(|(name, _)| !name.starts_with(OUTSIDE));
        let mut files = BTreeMap::from_iter(command.files);
        files.extend(own.map(|(name, bytes)| (name, Content::Bytes(bytes))));
        command.files = files.into_iter().collect();
        // The language's links could have the name of an author's file.
        command
            .links
            .retain(|(link, _)| !command.files.iter().any(|(name, _)| name.split('/').next() == Some(link)));
        Ok(command)
    }

    /// A shell that waits for its line as one more argument, and a digest of all the tools that it can see:
    /// those of the language, and those among `tools` that are installed.
    pub fn shell_with_tools(
        &self,
        language: &Arc<Language>,
        tools: &BTreeSet<String>,
        limits: ResourceLimits,
    ) -> Result<(Command, Digest)> {
        let is_shown = |name: &String| language.tools.values().any(|tool| tool.find.contains(name));
        let others =
            Vec::from_iter(tools.iter().filter(|name| !is_shown(name)).map(String::as_str)).join(" ");
        let toolchain = self.find_toolchain(language, &Default::default(), Some(&others))?;
        Ok((toolchain.command("/bin/sh -c", &[], Role::Compiler, limits)?, toolchain.fingerprint))
    }

    /// A digest of the tools that tests' `lines` start, if there are any lines. It fails if the machine lacks a
    /// tool that a line surely needs, since the line might hide the shell's complaint.
    pub fn tools_of_tests(&self, language: &Arc<Language>, lines: &BTreeSet<&str>) -> Result<Option<Digest>> {
        let tools_of = |line: &&str| shell_line::tools_of(line);
        let mut digests = Vec::new();
        for tools in BTreeSet::from_iter(lines.iter().map(tools_of)) {
            digests.push(self.shell_with_tools(language, &tools, COMPILE_LIMITS)?.1);
        }
        let needed =
            BTreeSet::from_iter(lines.iter().filter(|line| shell_line::is_straight(line)).flat_map(tools_of));
        let look = || {
            let (mut shell, _) = self.shell_with_tools(language, &needed, COMPILE_LIMITS)?;
            let script = r#"for name; do command -v "$name" >/dev/null || echo "$name"; done"#;
            shell.argv.extend([script.into(), "sh".into()].into_iter().chain(needed.iter().cloned()));
            match self.sandbox.run(&shell, RunOptions::default())?.stdout.start().lines().next() {
                Some(name) => Err(shell_line::machine_lacks(&format!("the command `{name}`"))),
                None => Ok(Default::default()),
            }
        };
        if !needed.is_empty() {
            self.once(Key::ToolsAreThere { wanted: Digest::of(&(&needed, &digests)) }, look)?;
        }
        Ok((!digests.is_empty()).then(|| Digest::of(&digests)))
    }

    /// Makes any Python that the command starts prefer a library's module to a program's
    /// file of the same name.
    pub fn put_libraries_first(&self, command: &mut Command) -> Result<()> {
        let file = (Path::new("sitecustomize.py"), &include_bytes!("support/libraries_first.py")[..]);
        let (_, folder) = self.cache.put_files([file])?;
        let variables =
            vec![("PYTHONPATH".into(), self.sandbox.shortcut_path(&folder).display().to_string())];
        Wrapper { folder, words: Vec::new(), variables }.add_to(command);
        Ok(())
    }

    /// A digest that changes when any tool that `shell_command` would show changes.
    pub fn fingerprint_of_shell(&self, line: &str, source: &Source) -> Result<Digest> {
        Ok(self.toolchain_for_line(line, source)?.fingerprint)
    }

    fn toolchain_for_line(&self, line: &str, source: &Source) -> Result<Arc<Toolchain>> {
        let first = line.split_whitespace().next().unwrap_or_default();
        let is_no_tool = first.contains(['/', '=']) && !first.starts_with('/');
        let is_shown = source.language.tools.values().any(|tool| tool.find.iter().any(|name| name == first));
        self.find_toolchain(&source.language, &source.plan, Some(first).filter(|_| !is_no_tool && !is_shown))
    }

    /// A command that the shell cannot start is no fault of the program.
    pub fn ensure_started(line: &str, outcome: &Outcome) -> Result<()> {
        match outcome.end {
            End::Exited(126 | 127) => {
                Err(Error::judge(format!("`{line}` cannot be run: {}", outcome.stderr.trim()))
                    .help("install it for the whole system or in a virtual environment, and put it on PATH"))
            }
            _ => Ok(()),
        }
    }
}
