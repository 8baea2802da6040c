//! Compiles sources in the sandbox, once for each source, set of flags and toolchain.

mod checks;
mod compiler;
mod entry;
mod header_orders;
mod health;
mod includes;
mod main_class;
mod make;
mod rejections;
mod shell;
mod shortcuts;
mod steps;
mod wrappers;

pub use header_orders::HeaderOrder;
pub use main_class::{classes_from, source_file_of};
pub use shortcuts::{BuildTally, SharedBuildWork};

use super::language::Language;
use super::plan::BuildPlan;
use super::runnable::{Program, with_real_name};
use super::source::Source;
use super::toolchain::Toolchain;
use crate::cache::{Cache, Key};
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::sandbox::Sandbox;
use crate::sync::Memo;
use crate::text::messages::Message;
use compiler::Compiler;
use shortcuts::Shortcuts;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "most builds are ready")]
pub enum BuildResult {
    Ready(Program),
    /// The compiler's error message, or our own reason why the source cannot be built.
    Rejected(Message),
}

impl BuildResult {
    pub fn is_ready(&self) -> bool {
        matches!(self, BuildResult::Ready(_))
    }
}

/// What the cache keeps of a build.
#[derive(serde::Serialize, serde::Deserialize)]
struct BuildRecord {
    folder: Digest,
    main: String,
    notes: Vec<Message>,
}

pub struct Builder {
    pub(super) sandbox: Arc<Sandbox>,
    cache: Arc<Cache>,
    toolchains: Memo<Digest, Result<Arc<Toolchain>>>,
    flags: Memo<Digest, Result<String>>,
    health: Memo<Digest, Result<()>>,
    builds: Memo<Digest, Result<BuildResult>>,
    shared: Memo<Digest, Result<PathBuf>>,
    shortcuts: Shortcuts,
}

impl Builder {
    pub fn new(sandbox: Arc<Sandbox>, cache: Arc<Cache>) -> Result<Self> {
        let (toolchains, flags, health, builds, shared) = Default::default();
        let shortcuts = Shortcuts::new(sandbox.clone(), cache.clone())?;
        Ok(Self { sandbox, cache, toolchains, flags, health, builds, shared, shortcuts })
    }

    /// Fails if the language's tools are missing, with an error that says what to install.
    pub fn ensure_installed(&self, language: &Arc<Language>) -> Result<()> {
        self.toolchain(language).map(drop)
    }

    /// The toolchain for a plain build.
    pub(super) fn toolchain(&self, language: &Arc<Language>) -> Result<Arc<Toolchain>> {
        self.find_toolchain(language, &BuildPlan::default(), None)
    }

    fn find_toolchain(
        &self,
        language: &Arc<Language>,
        plan: &BuildPlan,
        command: Option<&str>,
    ) -> Result<Arc<Toolchain>> {
        let find = || {
            Toolchain::find(language, plan, command)?.with_libraries(&|folder| self.sandbox.may_show(folder))
        };
        self.toolchains.get(Digest::of(&(language, plan, command)), || find().map(Arc::new))
    }

    /// Announces the headers and archives that the coming builds share, so that each is
    /// made once for them all.
    pub fn expect(&self, demand: &SharedBuildWork) {
        self.shortcuts.expect(demand);
    }

    pub fn build(&self, source: &Source) -> Result<BuildResult> {
        let toolchain = self.find_toolchain(&source.language, &source.plan, None)?;
        let flags = self.working_flags(&toolchain)?;
        let key = self.key(&toolchain, &flags, source);
        let built = self.builds.try_get(key.digest(), || match self.cached(&toolchain, key, source) {
            Some(built) => Ok(built),
            None => {
                let built = self.build_afresh(&toolchain, &flags, source)?;
                if let BuildResult::Rejected(message) = &built {
                    self.ensure_toolchain_works(&toolchain)?;
                    self.keep_rejection(key, source, message);
                }
                Ok(built)
            }
        })?;
        Ok(match built {
            BuildResult::Ready(program) => BuildResult::Ready(Program {
                renamed: source.renamed.clone(),
                source: source.clone().into(),
                ..program
            }),
            BuildResult::Rejected(message) => BuildResult::Rejected(
                message.map_text(&|text| source.with_cells(&with_real_name(text, &source.renamed))),
            ),
        })
    }

    /// Makes a file or a folder that many hand-ins need, once in this job. Whoever asks meanwhile waits for it.
    pub fn once(&self, key: Key, make: impl FnOnce() -> Result<PathBuf>) -> Result<PathBuf> {
        self.shared.get(key.digest(), make)
    }

    /// A digest that changes when a tool or a library that the plan uses changes.
    pub fn fingerprint(&self, language: &Arc<Language>, plan: &BuildPlan) -> Result<Digest> {
        Ok(self.find_toolchain(language, plan, None)?.fingerprint)
    }

    /// A program that was damaged in the cache while it ran is not to blame for failing.
    pub fn ensure_intact(&self, program: &Program) -> Result<()> {
        match self.cache.is_intact(&program.folder) {
            true => Ok(()),
            false => Err(Error::judge("the cache was changed during the run").help("run the command again")),
        }
    }

    fn key<'a>(&self, toolchain: &Toolchain, flags: &'a str, source: &Source) -> Key<'a> {
        let files = Digest::of(&(&source.files, &source.entry, &source.layout));
        Key::Program { toolchain: toolchain.fingerprint, flags, files, sandbox: self.sandbox.tier.name() }
    }

    fn cached(&self, toolchain: &Arc<Toolchain>, key: Key, source: &Source) -> Option<BuildResult> {
        let Some(record) = self.cache.record::<BuildRecord>(key) else {
            return self.kept_rejection(key).map(BuildResult::Rejected);
        };
        let folder = self.cache.folder(record.folder)?;
        Some(BuildResult::Ready(self.program(toolchain, key, source, folder, record)))
    }

    fn program(
        &self,
        toolchain: &Arc<Toolchain>,
        key: Key,
        source: &Source,
        folder: PathBuf,
        record: BuildRecord,
    ) -> Program {
        Program {
            key: key.digest(),
            toolchain: toolchain.clone(),
            inside: self.sandbox.program_path(&folder).display().to_string(),
            folder,
            main: record.main,
            layout: source.layout.clone(),
            source: source.clone().into(),
            notes: record.notes,
            wrapper: None,

            renamed: None,
            working_files: source.working_files().collect(),
            holds_output: source.holds_output(),
        }
    }

    fn build_afresh(&self, toolchain: &Arc<Toolchain>, flags: &str, source: &Source) -> Result<BuildResult> {
        let mut notes = Vec::new();
        let compiler = Compiler { sandbox: &self.sandbox, toolchain, flags, source };
        let (digest, path) = match self.first_that_builds(&compiler, &mut notes)? {
            Ok(folder) => folder,
            Err(message) => return Ok(BuildResult::Rejected(message)),
        };
        let main = match entry::start_of(source, &path) {
            Ok(main) => main,
            Err(message) => return Ok(BuildResult::Rejected(message)),
        };
        let (key, record) = (self.key(toolchain, flags, source), BuildRecord { folder: digest, main, notes });
        self.cache.put_record(key, &record);
        Ok(BuildResult::Ready(self.program(toolchain, key, source, path, record)))
    }
}
