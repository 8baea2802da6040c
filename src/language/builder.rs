//! Compiles sources in the sandbox, once for each source, set of flags and toolchain.
//!
//! A toolchain must first build and run its row's `hello` program before it may blame a source.

use super::entry;
use super::program::{Program, with_real_name};
use super::row::{Keep, Language};
use super::shortcuts::{Shortcut, Shortcuts, leading_includes};
use super::source::{Source, lone_file_name};
use super::toolchain::Toolchain;
use crate::error::{Context, Error, Result};
use crate::sandbox::{Content, End, Finished, Limits, Role, Sandbox, Turn};
use crate::store::{Digest, Memo, Shelf, Store};
use crate::text::{clip, units::MB};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(120),
    wall: Duration::from_secs(150),
    memory: 2048 * MB,
    output: 8 * MB,
    scratch: 1024 * MB,
};
const MAX_MESSAGE_BYTES: usize = 16 << 10;
const HEADERS: &str = ".headers";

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
        let (toolchains, flags, health, builds, shortcuts) = Default::default();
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
    pub fn expect<'a>(&self, sources: impl Iterator<Item = &'a Source>) {
        self.shortcuts.expect(sources);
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
                archive: self.archive(&toolchain),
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
        let toolchain = self.toolchain(language)?;
        self.health.get(toolchain.fingerprint, || self.try_out(&toolchain, &self.working_flags(&toolchain)?))
    }

    /// The first line that the row's `version` command prints.
    pub fn version(&self, language: &Arc<Language>) -> Result<Option<String>> {
        let Some(template) = &language.version else { return Ok(None) };
        let command = self.toolchain(language)?.command(template, &[], Role::Compiler, LIMITS)?;
        let said = words_of(&self.sandbox.run(&command, Turn::default())?);
        Ok(said.lines().next().map(|line| line.trim_start_matches("info: ").to_owned()))
    }

    /// The tier is part of it because an unconfined compiler could have read the answers.
    fn key(&self, toolchain: &Toolchain, flags: &str, source: &Source) -> Digest {
        Digest::of(&(
            toolchain.fingerprint,
            flags,
            &source.files,
            &source.entry,
            self.sandbox.tier.to_string(),
        ))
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
            archive: None,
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
        let finished = match &language.compile {
            Some(template) => match self.run_quickest_compiler(toolchain, template, flags, source)? {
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

    fn archive(&self, toolchain: &Toolchain) -> Option<PathBuf> {
        let language = &toolchain.language;
        let row =
            language.archive.as_ref().filter(|_| self.shortcuts.allows(Shortcut::Archive, &language.id))?;
        self.made_once(toolchain, &row.make, &row.file, &row.exercise)
    }

    /// What a command of the row's leaves in `out/`, from one file with this text.
    fn made_once(&self, toolchain: &Toolchain, template: &str, file: &str, text: &str) -> Option<PathBuf> {
        self.shortcuts.get(&self.store, toolchain.fingerprint, (&toolchain.language.id, text), || {
            let mut command = toolchain.command(template, &[], Role::Compiler, LIMITS).ok()?;
            command.files = vec![(format!("out/{file}"), text.as_bytes().to_vec().into())];
            let (run, draft) = (self.sandbox.run(&command, Turn::default()).ok()?, self.store.draft().ok()?);
            run.outcome
                .succeeded()
                .then(|| run.workdir.export("out", draft.path(), LIMITS.scratch).ok())??;
            self.store.put_folder(draft).ok()
        })
    }

    /// Only the plain command may reject a source.
    fn run_quickest_compiler(
        &self,
        toolchain: &Toolchain,
        template: &str,
        flags: &str,
        source: &Source,
    ) -> Result<Result<Finished<'_>, String>> {
        let language = &source.language;
        let allows = |shortcut| self.shortcuts.allows(shortcut, &language.id);
        let includes = leading_includes(source).filter(|_| allows(Shortcut::Headers));
        let headers = includes
            .zip(language.precompile.as_ref())
            .and_then(|(text, make)| self.made_once(toolchain, make, "headers.h", &text));
        let mut quick = Vec::from_iter(language.quick_flags.clone().filter(|_| allows(Shortcut::Flags)));
        quick.extend(headers.as_ref().map(|_| "-include {program}/headers.h".into()));
        if !quick.is_empty()
            && let Ok(finished) = self.run_compiler(
                toolchain,
                &format!("{template} {}", quick.join(" ")),
                flags,
                source,
                headers,
            )?
        {
            return Ok(Ok(finished));
        }
        let plain = self.run_compiler(toolchain, template, flags, source, None)?;
        if plain.is_ok() && !quick.is_empty() {
            self.shortcuts.distrust(&language.id);
        }
        Ok(plain)
    }

    /// The inner error is the source's fault.
    fn run_compiler(
        &self,
        toolchain: &Toolchain,
        template: &str,
        flags: &str,
        source: &Source,
        precompiled: Option<PathBuf>,
    ) -> Result<Result<Finished<'_>, String>> {
        // A file name must not be taken for an option or a response file.
        let argument = |name: &String| {
            if name.starts_with(['-', '@', '+']) { format!("./{name}") } else { name.clone() }
        };
        let mut values = vec![
            ("flags", shlex::split(flags).unwrap_or_default()),
            ("headers", vec![HEADERS.into()]),
            ("sources", entry::sources(source).into_iter().map(argument).collect()),
        ];
        if template.contains("{main}") {
            match entry::main_file(source) {
                Ok(main) => values.push(("main", vec![argument(&main)])),
                Err(message) => return Ok(Err(message)),
            }
        }
        values.extend(
            precompiled
                .iter()
                .map(|it| ("program", vec![self.sandbox.program_path(it).display().to_string()])),
        );
        let mut command = toolchain.command(template, &values, Role::Compiler, LIMITS)?;
        command.program = precompiled;
        command
            .files
            .extend(source.files.iter().map(|(name, bytes)| (name.clone(), Content::Bytes(bytes.clone()))));
        if source.language.keep == Keep::Out {
            command.files.push(("out/".into(), Content::empty()));
        }
        if template.contains("{headers}") {
            let header = include_bytes!("support/stdc++.h").to_vec();
            command.files.push((format!("{HEADERS}/bits/stdc++.h"), header.into()));
        }
        let finished = self.sandbox.run(&command, Turn::default())?;
        let said = clip(words_of(&finished).trim_end(), MAX_MESSAGE_BYTES);
        match finished.outcome.end {
            End::Exited(0) => Ok(Ok(finished)),
            _ if said.contains("No space left on device")
                && self.sandbox.is_short_of_disk(LIMITS.scratch) =>
            {
                Err(Error::judge("the disk filled up while compiling").help("free some space, or set TMPDIR"))
            }
            End::Exited(_) => Ok(Err(said)),
            end => Ok(Err(format!("The compiler {end}.\n{said}"))),
        }
    }
}

fn words_of(finished: &Finished) -> String {
    finished.stdout.start() + &finished.outcome.stderr
}
