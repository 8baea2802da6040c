//! One language, as data. Each is a row of `languages.toml`.

mod catalog;

mod crash;
mod crash_reason;
mod migration;

pub use catalog::Catalog;
pub use crash_reason::CrashReason;

use crate::error::{Error, Result};
use crate::files::Digest;
use crate::text::units::MB;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

/// A row never changes once it is read. What differs from build to build is in a `BuildPlan`.
/// docs/languages.md describes each key and placeholder.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip_deserializing)]
    pub id: String,
    pub like: Option<String>,
    pub name: String,
    /// For a problem's own programs, so not listed among the languages.
    #[serde(rename = "internal")]
    pub is_internal: bool,
    pub aliases: Vec<String>,
    pub extensions: Vec<String>,
    pub companions: Vec<String>,
    pub shebang: Option<String>,
    pub project_file: Option<String>,
    pub install: String,
    pub tools: BTreeMap<String, Tool>,
    pub expose: Vec<String>,
    /// The user's variables that list folders of libraries, such as `PYTHONPATH`.
    pub search_paths: Vec<String>,
    /// Folders in which a change can change what a program does.
    pub libraries: Vec<String>,
    /// Prints more of them, one on a line, and `NAME=VALUE` for a variable that a run needs.
    pub list_libraries: Option<String>,
    pub env: BTreeMap<String, String>,
    pub links: BTreeMap<String, String>,
    pub values: BTreeMap<String, String>,
    /// Replace some of `values` for a package that expects the newest standard.
    pub newest_values: BTreeMap<String, String>,
    /// Variants with later standards, the oldest first.
    pub newer: Vec<String>,
    pub compile: Option<String>,
    /// In place of `compile`, where a course has its own `{course_flags}`.
    pub course_compile: Option<String>,
    /// Added to that, unless the course has the same flag.
    pub kept_flags: Option<String>,
    /// Turns off a course's warnings for code that is not the student's.
    pub lenient_flags: Option<String>,
    /// Added to a course's flags for a run with checks.
    pub check_flags: Option<String>,

    /// Jars of this machine that every program is built and run with.
    pub jars: Vec<String>,
    /// Its programs hold their output back unless they write to a terminal.
    pub buffers_pipes: bool,
    /// Words in a source that mark a way of printing whose text may come out only after a later read.
    pub holds_output: Vec<String>,
    /// Added to `compile` for each `{folder}` of a program's own headers.
    pub folder_flags: Option<String>,
    /// Added to `compile` for a program with `{jars}`.
    pub jar_flags: Option<String>,
    /// Is given the folders of a program's own modules when it runs.
    pub folder_variable: Option<String>,
    /// The compile command for `--explain`, with sanitizers or overflow checks.
    pub compile_checked: Option<String>,
    /// Added to `compile`, and left out again if that fails.
    pub quick_flags: Option<String>,
    /// A flag for warnings that is left out beside `quick_flags`.
    pub quick_omits: Option<String>,
    /// Added to `compile` and `precompile` for a problem's small generators, validators and checkers.
    pub helper_flags: Option<String>,

    /// Makes `out/headers.h.gch` from `headers.h`.
    pub precompile: Option<String>,
    pub archive: Option<CompilerArchive>,
    /// The runtime is Python 3, so a search's runs can be forked from one that has started.
    pub forks: bool,
    pub flags: Vec<String>,
    pub keep: Keep,
    pub entry: EntryKind,
    pub run: String,
    /// In place of `run`, for a program that must be started as a module.
    pub run_module: Option<String>,
    pub version: Option<String>,
    pub bonus: Bonus,
    pub hello: Option<String>,
    pub hello_file: Option<String>,
    pub hello_support: BTreeMap<String, String>,
    pub out_of_memory: Option<String>,
    pub out_of_memory_status: Option<i32>,
    pub uncaught: Option<Uncaught>,
    pub reasons: Vec<(String, String)>,
    pub exit_reasons: BTreeMap<String, String>,
    /// The extensions of the row that this one is `like`, which it reads but is not chosen by.
    #[serde(skip_deserializing)]
    pub inherited_extensions: Vec<String>,
}

#[derive(Debug, Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tool {
    pub find: Vec<String>,
    pub locate: Option<String>,
    pub beside: Option<String>,
    pub optional: bool,
}

/// How the runtime reports an exception that nothing caught, or a panic.
#[derive(Debug, Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Uncaught {
    /// In stderr.
    pub pattern: String,
    /// Any other exit status is the program's own choice. It is 0 if only a second thread died.
    pub statuses: Vec<i32>,
}

/// Files, made once for a toolchain, that spare its compiler work.
#[derive(Debug, Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct CompilerArchive {
    /// A program that does what programs usually do, and its file's name.
    pub exercise: String,
    pub file: String,
    /// Makes `out/archive` from it.
    pub make: String,

    /// Put before `compile`. `{shortcut}` is the archive's folder.
    #[serde(default)]
    pub compile_prefix: String,
    /// Put after `compile`.
    #[serde(default)]
    pub compile_flags: String,
    /// Making it costs little more than one compile without it.
    #[serde(default)]
    pub always: bool,
}

/// What a build leaves as the program.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Keep {
    #[default]
    Out,
    Sources,
    Everything,
}

/// What `{main}` stands for when the program runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum EntryKind {
    #[default]
    File,
    JavaClass,
    CargoBinary,
}

#[derive(Debug, Clone, Copy, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bonus {
    time_factor: f64,
    extra_seconds: f64,
    memory_factor: f64,
    extra_mb: f64,
}

impl Default for Bonus {
    fn default() -> Self {
        Bonus { time_factor: 1.0, extra_seconds: 0.0, memory_factor: 1.0, extra_mb: 0.0 }
    }
}

impl Bonus {
    pub fn time(&self, limit: Duration) -> Duration {
        limit.mul_f64(self.time_factor) + Duration::from_secs_f64(self.extra_seconds)
    }

    pub fn memory(&self, limit: u64) -> u64 {
        (limit as f64 * self.memory_factor + self.extra_mb * MB as f64) as u64
    }

    pub(super) fn is_sane(&self) -> bool {
        [self.time_factor, self.memory_factor].iter().all(|factor| (1.0..=1e3).contains(factor))
            && [self.extra_seconds, self.extra_mb].iter().all(|extra| (0.0..=1e6).contains(extra))
    }
}

/// A catalog has one row for each id.
impl std::hash::Hash for Language {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl Language {
    /// Extensions of the files that are handed to the compiler.
    pub fn source_extensions(&self) -> impl Iterator<Item = &str> {
        self.extensions.iter().chain(&self.inherited_extensions).map(String::as_str)
    }

    /// Splits one of the row's commands as a shell would.
    pub fn words(&self, template: &str) -> Result<Vec<String>> {
        shlex::split(template).ok_or_else(|| {
            Error::input(format!("language `{}` has an unclosed quote in `{template}`", self.id))
        })
    }

    /// Covers what decides a verdict, but not where the tools are, which differs between machines.
    pub fn definition(&self) -> Digest {
        let commands = (&self.compile, &self.flags, &self.run, &self.values, &self.env);
        let rules = (self.keep, self.entry, self.bonus, &self.out_of_memory, self.out_of_memory_status);
        Digest::of(&(commands, serde_json::to_string(&rules).ok()))
    }

    pub fn is_compiled(&self) -> bool {
        self.compile.is_some() && self.keep != Keep::Sources
    }

    pub fn is_source(&self, file: &str) -> bool {
        extension(file)
            .is_some_and(|found| self.source_extensions().any(|known| known.eq_ignore_ascii_case(found)))
    }

    pub fn is_companion(&self, file: &str) -> bool {
        extension(file)
            .is_some_and(|found| self.companions.iter().any(|known| known.eq_ignore_ascii_case(found)))
    }

    /// Whether `id` names this language or the one that it is a variant of.
    pub fn answers_to(&self, id: &str) -> bool {
        let is_variant = self.extensions.is_empty() && self.like.as_deref() == Some(id);
        self.id == id || is_variant || self.aliases.iter().any(|alias| alias == id)
    }
}

/// Notepad adds `.txt` to `main.cpp`, so that is looked past.
pub fn extension(file: &str) -> Option<&str> {
    let path = std::path::Path::new(file);
    let inner = path.file_stem().and_then(|stem| std::path::Path::new(stem).extension());
    inner.filter(|_| file.to_ascii_lowercase().ends_with(".txt")).or(path.extension())?.to_str()
}
