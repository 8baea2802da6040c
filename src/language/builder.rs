//! Compiles sources in the sandbox, once for each source, set of flags and toolchain.
//!
//! A toolchain must first build and run its row's `hello` program before it may blame a source.

use super::compiler::{Compiler, LIMITS, words_of};
use super::program::{Program, with_real_name};
use super::row::{Keep, Language};
use super::shortcuts::{Demand, Shortcuts};
use super::source::{Source, lone_file_name};
use super::toolchain::Toolchain;
use super::{entry, make};
use crate::error::{Context, Error, Result};
use crate::sandbox::{Role, Sandbox, Turn};
use crate::store::{Digest, Shelf, Store};
use crate::sync::Memo;
use crate::text::{clip, some_of};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "most builds are ready")]
pub enum Built {
    Ready(Program),
    /// A compile error, in the compiler's words.
    Rejected(String),
}

impl Built {
    pub fn is_ready(&self) -> bool {
        matches!(self, Built::Ready(_))
    }
}

/// A folder in the cache with a built program. The error is the source's fault, in the compiler's words.
type Product = Result<(Digest, PathBuf), String>;

/// What the cache keeps of a build.
#[derive(serde::Serialize, serde::Deserialize)]
struct Record {
    folder: Digest,
    main: String,
    notes: Vec<String>,
}

pub struct Builder {
    sandbox: Arc<Sandbox>,
    store: Arc<Store>,
    toolchains: Memo<(String, Digest), Result<Arc<Toolchain>>>,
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
        let find = || Toolchain::find(language)?.with_libraries(&|folder| self.sandbox.may_show(folder));
        self.toolchains.get((language.id.clone(), language.definition()), || find().map(Arc::new))
    }

    /// Says what is about to be built, so that work that they share can be done once.
    pub fn expect(&self, demand: &Demand) {
        self.shortcuts.expect(demand);
    }

    pub fn build(&self, source: &Source) -> Result<Built> {
        let toolchain = self.toolchain(&source.language)?;
        let flags = self.working_flags(&toolchain)?;
        let key = self.key(&toolchain, &flags, source);
        let built = self.builds.get(key, || match self.cached(&toolchain, key, source) {
            Some(program) => Ok(Built::Ready(program)),
            None => self.build_afresh(&toolchain, &flags, source),
        })?;
        Ok(match built {
            Built::Ready(program) => Built::Ready(Program { renamed: source.renamed.clone(), ..program }),
            Built::Rejected(message) => {
                self.ensure_working(&source.language)?;
                Built::Rejected(with_real_name(&message, &source.renamed))
            }
        })
    }

    /// The same program, started in a quicker way where there is one. Its runs may never count.
    pub fn for_searching(&self, program: &Program) -> Program {
        let can_fork = program.layout.search_folders.is_empty();
        let fork_server = can_fork.then(|| self.shortcuts.fork_server(&program.toolchain)).flatten();
        Program { fork_server, ..program.clone() }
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

    /// Changes when a tool or a library of the language does.
    pub fn fingerprint(&self, language: &Arc<Language>) -> Result<Digest> {
        Ok(self.toolchain(language)?.fingerprint)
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
        Digest::of(&(
            toolchain.fingerprint,
            flags,
            &source.files,
            &source.entry,
            &source.layout,
            self.sandbox.tier,
        ))
    }

    fn cached(&self, toolchain: &Arc<Toolchain>, key: Digest, source: &Source) -> Option<Program> {
        let record: Record = self.store.record(Shelf::Programs, key)?;
        Some(self.program(toolchain, key, source, self.store.folder(record.folder)?, record))
    }

    fn program(
        &self,
        toolchain: &Arc<Toolchain>,
        key: Digest,
        source: &Source,
        folder: PathBuf,
        record: Record,
    ) -> Program {
        Program {
            key,
            toolchain: toolchain.clone(),
            inside: self.sandbox.program_path(&folder).display().to_string(),
            folder,
            main: record.main,
            layout: source.layout.clone(),
            notes: record.notes,
            fork_server: None,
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
        let failure = match self.build_afresh(
            toolchain,
            flags,
            &Source::new(Path::new(&name), language.clone(), files),
        )? {
            Built::Rejected(message) => format!("cannot compile a correct program:\n{message}"),
            Built::Ready(program) => {
                let run =
                    self.sandbox.run(&program.command(Role::Submission, &[], LIMITS)?, Turn::default())?;
                if run.outcome.succeeded() && words_of(&run).contains("ready") {
                    return Ok(());
                }
                format!("cannot run a correct program, which {}:\n{}", run.outcome.end, words_of(&run))
            }
        };
        let message = format!("the {} toolchain {}", language.name, clip(failure.trim_end(), 2000));
        Err(Error::judge(message).help(format!("{}; `grade doctor` checks every language", language.install)))
    }

    fn build_afresh(&self, toolchain: &Arc<Toolchain>, flags: &str, source: &Source) -> Result<Built> {
        let mut notes = Vec::new();
        let product = self
            .first_that_builds(&Compiler { sandbox: &self.sandbox, toolchain, flags, source }, &mut notes)?;
        Ok(
            match product.and_then(|(digest, folder)| Ok((entry::start_of(source, &folder)?, digest, folder)))
            {
                Ok((main, digest, folder)) => {
                    let (key, record) =
                        (self.key(toolchain, flags, source), Record { folder: digest, main, notes });
                    self.store.put_record(Shelf::Programs, key, &record);
                    Built::Ready(self.program(toolchain, key, source, folder, record))
                }
                Err(message) => Built::Rejected(message),
            },
        )
    }

    /// Tries the Makefile, then all the sources, then only those that are surely needed.
    fn first_that_builds(&self, compiler: &Compiler, notes: &mut Vec<String>) -> Result<Product> {
        let (source, mut make_failure) = (compiler.source, String::new());
        let can_make = compiler.toolchain.has_tool("make");
        if let Some(makefile) = &source.layout.makefile {
            let made = if can_make {
                make::build(compiler, &self.store, makefile)?
            } else {
                Err("`make` is not installed".into())
            };
            let words = match made {
                Ok(executable) => {
                    return self.store.put_files([(Path::new("main"), &executable[..])]).map(Ok);
                }
                Err(words) => words,
            };
            let cause = words.lines().find(|line| line.contains("error")).or(words.lines().last());
            notes.push(format!(
                "{makefile} fails, so the sources were compiled without it: {}",
                clip(cause.unwrap_or_default(), 200)
            ));
            make_failure = format!("\n\nWith {makefile}:\n{}", clip(&words, 2000));
        }
        let words = match self.compile(compiler)? {
            Ok(product) => return Ok(Ok(product)),
            Err(words) => words,
        };
        if !source.layout.optional.is_empty()
            && let Ok(product) =
                self.compile(&Compiler { source: &source.without_optional_files(), ..*compiler })?
        {
            notes.push(format!(
                "it builds only without {}, which it does not need",
                some_of(&source.layout.optional)
            ));
            return Ok(Ok(product));
        } else if source.layout.makefile.is_some() && !can_make {
            return Err(Error::judge("the program has a Makefile, and `make` is not installed")
                .help(&source.language.install));
        }
        Ok(Err(words + &make_failure))
    }

    fn compile(&self, compiler: &Compiler) -> Result<Product> {
        let (source, language) = (compiler.source, &compiler.source.language);
        let finished =
            match language.compile.as_ref().map(|it| compiler.run(it, &self.shortcuts)).transpose()? {
                Some(Err(words)) => return Ok(Err(words)),
                Some(Ok(finished)) if language.keep != Keep::Sources => finished,
                _ => {
                    return self
                        .store
                        .put_files(source.files.iter().map(|(name, bytes)| (Path::new(name), &**bytes)))
                        .map(Ok);
                }
            };
        self.store.with_room(|| {
            let (draft, kept) = (self.store.draft()?, if language.keep == Keep::Out { "out" } else { "." });
            match finished.workdir.export(kept, draft.path(), LIMITS.scratch) {
                Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                    return Ok(Err("The compiled program is too large.".into()));
                }
                exported => exported.or_judge("keep the compiled program")?,
            }
            if draft.path().read_dir().or_judge("keep the compiled program")?.next().is_none() {
                return Ok(Err(format!("The compiler made no program.\n{}", words_of(&finished))));
            }
            self.store.put_folder(draft).map(Ok)
        })
    }
}
