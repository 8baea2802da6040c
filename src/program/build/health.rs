//! Whether a toolchain works. A compile error is blamed on a source only if the toolchain can build and run
//! its language's `hello` program.

use super::compiler::output_of;
use super::{BuildResult, Builder};
use crate::cache::Key;
use crate::error::{Error, Result};
use crate::program::language::Language;
use crate::program::runnable::Program;
use crate::program::source::{Source, lone_file_name};
use crate::program::toolchain::{COMPILE_LIMITS, Toolchain};
use crate::sandbox::{Role, RunOptions};
use crate::text::clip;
use crate::text::messages::{Message, message};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

impl Builder {
    /// Compiles and runs the language's `hello` program. The result is remembered until `grade` exits.
    pub fn ensure_working(&self, language: &Arc<Language>) -> Result<()> {
        self.ensure_toolchain_works(&self.toolchain(language)?)
    }

    /// As `ensure_working`, with the flags and libraries that built this program.
    pub fn ensure_working_for(&self, program: &Program) -> Result<()> {
        self.ensure_toolchain_works(&program.toolchain)
    }

    pub(super) fn ensure_toolchain_works(&self, toolchain: &Arc<Toolchain>) -> Result<()> {
        self.health.get(toolchain.fingerprint, || self.run_hello(toolchain, &self.working_flags(toolchain)?))
    }

    /// As `ensure_working`, but ignores the remembered result and runs `hello` again.
    pub fn try_again(&self, language: &Arc<Language>) -> Result<()> {
        let toolchain = self.toolchain(language)?;
        self.run_hello(&toolchain, &self.working_flags(&toolchain)?)
    }

    /// The first line that the language's `version` command prints.
    pub fn version(&self, language: &Arc<Language>) -> Result<Option<String>> {
        let Some(template) = &language.version else { return Ok(None) };
        let command = self.toolchain(language)?.command(template, &[], Role::Compiler, COMPILE_LIMITS)?;
        let said = output_of(&self.sandbox.run(&command, RunOptions::default())?);
        Ok(said.lines().next().map(|line| line.trim_start_matches("info: ").to_owned()))
    }

    /// The toolchain's version. It is cached once the toolchain has been seen to work on this machine.
    pub fn known_version(&self, language: &Arc<Language>) -> Result<String> {
        let key = Key::ToolchainVersion {
            toolchain: self.toolchain(language)?.fingerprint,
            sandbox: self.sandbox.tier.name(),
        };
        if let Some(version) = self.cache.record(key) {
            return Ok(version);
        }
        self.ensure_working(language)?;
        let version = self.version(language)?.unwrap_or_else(|| language.name.clone());
        self.cache.put_record(key, &version);
        Ok(version)
    }

    /// The first of the language's choices for `{flags}` with which this toolchain works.
    pub(super) fn working_flags(&self, toolchain: &Arc<Toolchain>) -> Result<String> {
        let choices = toolchain.plan.flag_choices(&toolchain.language);
        let Some((last, preferred)) = choices.split_last() else { return Ok(String::new()) };
        self.flags.get(toolchain.fingerprint, || {
            if let Some(flags) = self.cache.record(Key::WorkingFlags { toolchain: toolchain.fingerprint }) {
                return Ok(flags);
            }
            // Only the first choice is cached. If it failed, the fault may be temporary, so
            // it is tried again next time.
            let working = preferred.iter().position(|flags| self.run_hello(toolchain, flags).is_ok());
            if working == Some(0) {
                self.cache.put_record(Key::WorkingFlags { toolchain: toolchain.fingerprint }, &preferred[0]);
            }
            Ok(working.map_or(last, |at| &preferred[at]).to_string())
        })
    }

    fn run_hello(&self, toolchain: &Arc<Toolchain>, flags: &str) -> Result<()> {
        let language = &toolchain.language;
        let has_course_flags = toolchain.plan.course_flags(language).is_some();
        let Some(hello) = toolchain.plan.hello(language) else { return Ok(()) };
        let name =
            language.hello_file.clone().unwrap_or_else(|| lone_file_name(language, "", hello.as_bytes()));
        let files = language.hello_support.iter().chain([(&name, hello)]);
        let files: BTreeMap<_, _> =
            files.map(|(name, text)| (name.clone(), text.as_bytes().into())).collect();
        let lenient = language.lenient_flags.as_deref().filter(|_| has_course_flags);
        let failure = match self.build_afresh(
            toolchain,
            &lenient.map_or(flags.into(), |lenient| format!("{flags} {lenient}")),
            &Source::new(Path::new(&name), language.clone(), files),
        )? {
            BuildResult::Rejected(message) => {
                [message!("toolchain-cannot-compile", language = &language.name), message]
            }
            BuildResult::Ready(program) => {
                let run = self
                    .sandbox
                    .run(&program.command(Role::Submission, &[], COMPILE_LIMITS)?, RunOptions::default())?;
                if run.outcome.succeeded() && output_of(&run).contains("ready") {
                    return Ok(());
                }
                [
                    message!(
                        "toolchain-cannot-run",
                        language = &language.name,
                        ending = run.outcome.end.message()
                    ),
                    output_of(&run).into(),
                ]
            }
        };
        let [cause, said] = failure;
        let message = Message::join([cause, said.map_text(&|said| clip(said.trim_end(), 2000))], "\n");
        let fix = if has_course_flags {
            message!("toolchain-check-flags")
        } else {
            Message::by_id_or_text(&language.install)
        };
        Err(Error::judge(message).help(message!("toolchain-help", fix = fix)))
    }
}
