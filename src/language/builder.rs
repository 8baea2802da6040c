//! Compiles sources in the sandbox, once for each source, set of flags and toolchain.
//!
//! A toolchain must first build and run its row's `hello` program before it may blame a source.

use super::compiler::{Compiler, LIMITS, words_of};
use super::entry;
use super::program::{Program, with_real_name};
use super::row::{Keep, Language};
use super::shortcuts::{Demand, Shortcuts};
use super::source::{Source, lone_file_name};
use super::toolchain::Toolchain;
use crate::error::{Context, Error, Result};
use crate::sandbox::{Role, Sandbox, Turn};
use crate::store::{Digest, Shelf, Store};
use crate::sync::Memo;
use crate::text::clip;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub enum Built {
    Ready(Program),
    /// A compile error, in the compiler's words.
    Rejected(String),
}

pub struct Builder {
    sandbox: Arc<Sandbox>,
    store: Arc<Store>,
    toolchains: Memo<String, Result<Arc<Toolchain>>>,
    flags: Memo<Digest, Result<String>>,
    health: Memo<Digest, Result<()>>,
    builds: Memo<Digest, Result<Built>>,
    shortcuts: Shortcuts,
}

impl Builder {
    pub fn new(sandbox: Arc<Sandbox>, store: Arc<Store>) -> Self {
        let (toolchains, flags, health, builds) = Default::default();
        let shortcuts = Shortcuts::new(sandbox.clone(), store.clone());
        Self { sandbox, store, toolchains, flags, health, builds, shortcuts }
    }

    /// The error says what to install.
    pub fn ensure_installed(&self, language: &Arc<Language>) -> Result<()> {
        self.toolchain(language).map(drop)
    }

    fn toolchain(&self, language: &Arc<Language>) -> Result<Arc<Toolchain>> {
        self.toolchains.get(language.id.clone(), || Toolchain::find(language).map(Arc::new))
    }

    /// Says what is about to be built, so that work that they share can be done once.
    pub fn expect(&self, demand: &Demand) {
        self.shortcuts.expect(demand);
    }

    pub fn build(&self, source: &Source) -> Result<Built> {
        let toolchain = self.toolchain(&source.language)?;
        let flags = self.working_flags(&toolchain)?;
        let key = self.key(&toolchain, &flags, source);
        let built = self.builds.get(key, || match self.cached(&toolchain, key) {
            Some(program) => Ok(Built::Ready(program)),
            None => self.compile(&toolchain, &flags, source),
        })?;
        Ok(match built {
            Built::Ready(program) => Built::Ready(Program {
                renamed: source.renamed.clone(),
                quick_start: self.shortcuts.quick_start(&toolchain, source),
                ..program
            }),
            Built::Rejected(message) => {
                self.ensure_working(&source.language)?;
                Built::Rejected(with_real_name(&message, &source.renamed))
            }
        })
    }

    /// Really compiles and runs a program in the language, once in a command.
    pub fn ensure_working(&self, language: &Arc<Language>) -> Result<()> {
        self.health.get(self.toolchain(language)?.fingerprint, || self.try_again(language))
    }

    /// As `ensure_working`, however that went before.
    pub fn try_again(&self, language: &Arc<Language>) -> Result<()> {
        let toolchain = self.toolchain(language)?;
        self.try_out(&toolchain, &self.working_flags(&toolchain)?)
    }

    /// The first line that the row's `version` command prints.
    pub fn version(&self, language: &Arc<Language>) -> Result<Option<String>> {
        let Some(template) = &language.version else { return Ok(None) };
        let command = self.toolchain(language)?.command(template, &[], Role::Compiler, LIMITS)?;
        let said = words_of(&self.sandbox.run(&command, Turn::default())?);
        Ok(said.lines().next().map(|line| line.trim_start_matches("info: ").to_owned()))
    }

    /// The toolchain's version, if it has ever been seen to work here.
    pub fn vouch_for(&self, language: &Arc<Language>) -> Result<String> {
        let key = Digest::of(&("works", self.toolchain(language)?.fingerprint, self.sandbox.tier));
        if let Some(version) = self.store.record(Shelf::Toolchains, key) {
            return Ok(version);
        }
        self.ensure_working(language)?;
        let version = self.version(language)?.unwrap_or_else(|| language.name.clone());
        self.store.put_record(Shelf::Toolchains, key, &version);
        Ok(version)
    }

    /// A program that was damaged in the cache while it ran is not to blame for failing.
    pub fn ensure_intact(&self, program: &Program) -> Result<()> {
        match self.store.is_intact(&program.folder) {
            true => Ok(()),
            false => Err(Error::judge("the cache was changed during the run").help("run the command again")),
        }
    }

    /// The tier is part of it because an unconfined compiler could have read the answers.
    fn key(&self, toolchain: &Toolchain, flags: &str, source: &Source) -> Digest {
        Digest::of(&(toolchain.fingerprint, flags, &source.files, &source.entry, self.sandbox.tier))
    }

    fn cached(&self, toolchain: &Arc<Toolchain>, key: Digest) -> Option<Program> {
        let (folder, main): (Digest, String) = self.store.record(Shelf::Programs, key)?;
        Some(self.program(toolchain, key, &self.store.folder(folder)?, main))
    }

    fn program(&self, toolchain: &Arc<Toolchain>, key: Digest, folder: &Path, main: String) -> Program {
        let inside = self.sandbox.program_path(folder).display().to_string();
        Program {
            key,
            toolchain: toolchain.clone(),
            folder: folder.into(),
            inside,
            main,
            quick_start: None,
            renamed: None,
        }
    }

    /// The first of the row's choices of flags with which this toolchain works.
    fn working_flags(&self, toolchain: &Arc<Toolchain>) -> Result<String> {
        let Some((last, preferred)) = toolchain.language.flags.split_last() else { return Ok(String::new()) };
        self.flags.get(toolchain.fingerprint, || {
            if let Some(flags) = self.store.record(Shelf::Toolchains, toolchain.fingerprint) {
                return Ok(flags);
            }
            // Only the first choice is remembered: another may be due to a passing fault.
            let working = preferred.iter().position(|flags| self.try_out(toolchain, flags).is_ok());
            if working == Some(0) {
                self.store.put_record(Shelf::Toolchains, toolchain.fingerprint, &preferred[0]);
            }
            Ok(working.map_or(last, |at| &preferred[at]).clone())
        })
    }

    fn try_out(&self, toolchain: &Arc<Toolchain>, flags: &str) -> Result<()> {
        let language = &toolchain.language;
        let Some(hello) = &language.hello else { return Ok(()) };
        let name =
            language.hello_file.clone().unwrap_or_else(|| lone_file_name(language, "", hello.as_bytes()));
        let files = language.hello_support.iter().chain([(&name, hello)]);
        let files: BTreeMap<_, _> =
            files.map(|(name, text)| (name.clone(), text.as_bytes().into())).collect();
        let failure =
            match self.compile(toolchain, flags, &Source::new(Path::new(&name), language.clone(), files))? {
                Built::Rejected(message) => format!("cannot compile a correct program:\n{message}"),
                Built::Ready(program) => {
                    let run = self
                        .sandbox
                        .run(&program.command(Role::Submission, &[], LIMITS)?, Turn::default())?;
                    if run.outcome.succeeded() && words_of(&run).contains("ready") {
                        return Ok(());
                    }
                    format!("cannot run a correct program, which {}:\n{}", run.outcome.end, words_of(&run))
                }
            };
        let message = format!("the {} toolchain {}", language.name, clip(failure.trim_end(), 2000));
        Err(Error::judge(message).help(format!("{}; `grade doctor` checks every language", language.install)))
    }

    fn compile(&self, toolchain: &Arc<Toolchain>, flags: &str, source: &Source) -> Result<Built> {
        let language = &source.language;
        let compiler = Compiler { sandbox: &self.sandbox, toolchain, flags, source };
        let finished = match &language.compile {
            Some(template) => match compiler.run(template, &self.shortcuts)? {
                Ok(finished) => Some(finished),
                Err(message) => return Ok(Built::Rejected(message)),
            },
            None => None,
        };
        let (digest, folder) = match finished.filter(|_| language.keep != Keep::Sources) {
            None => {
                self.store.put_files(source.files.iter().map(|(name, bytes)| (Path::new(name), &**bytes)))?
            }
            Some(finished) => {
                let (draft, kept) =
                    (self.store.draft()?, if language.keep == Keep::Out { "out" } else { "." });
                match finished.workdir.export(kept, draft.path(), LIMITS.scratch) {
                    Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                        return Ok(Built::Rejected("The compiled program is too large.".into()));
                    }
                    exported => exported.or_judge("keep the compiled program")?,
                }
                if draft.path().read_dir().or_judge("keep the compiled program")?.next().is_none() {
                    return Ok(Built::Rejected(format!(
                        "The compiler made no program.\n{}",
                        words_of(&finished)
                    )));
                }
                self.store.put_folder(draft)?
            }
        };
        Ok(match entry::start_of(source, &folder) {
            Ok(main) => {
                let key = self.key(toolchain, flags, source);
                self.store.put_record(Shelf::Programs, key, &(digest, &main));
                Built::Ready(self.program(toolchain, key, &folder, main))
            }
            Err(message) => Built::Rejected(message),
        })
    }
}
