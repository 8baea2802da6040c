//! One language, as data. Each language is a row (one table) of `languages.toml`.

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
    /// The row serves only a problem's own programs or tests, so it is not listed among the languages.
    #[serde(rename = "internal")]
    pub is_internal: bool,
    pub aliases: Vec<String>,
    pub extensions: Vec<String>,
    pub companions: Vec<String>,
    pub shebang: Option<String>,
    pub project_file: Option<String>,
    /// What to install, as text or as the id of a message in the catalogue.
    pub install: String,
    pub tools: BTreeMap<String, Tool>,
    pub expose: Vec<String>,
    /// The user's variables that list folders of libraries, such as `PYTHONPATH`.
    pub search_paths: Vec<String>,
    /// Folders of installed libraries. A change in them can change what a program does.
    pub libraries: Vec<String>,
    /// A command that prints more library folders, one to a line, and `NAME=VALUE` for each
    /// variable that a run needs.
    pub list_libraries: Option<String>,
    pub env: BTreeMap<String, String>,
    pub links: BTreeMap<String, String>,
    pub values: BTreeMap<String, String>,
    /// Entries that replace some of `values`, for a problem package that expects the newest standard.
    pub newest_values: BTreeMap<String, String>,
    /// Variants with later standards, the oldest first.
    pub newer: Vec<String>,
    /// The variant with the standard before this one.
    pub older: Option<String>,
    pub compile: Option<String>,
    /// The command that is used in place of `compile` when a course has its own `{course_flags}`.
    pub course_compile: Option<String>,
    /// A flag and its value that are added to a course's compile command, unless the course sets that flag.
    pub kept_flags: Option<String>,
    /// Flags that turn off a course's warnings, for code that is not the student's.
    pub lenient_flags: Option<String>,
    /// Flags that are added to a course's own, for a build with run-time checks.
    pub check_flags: Option<String>,

    /// Jars of this machine that every program is built and run with.
    pub jars: Vec<String>,
    /// Programs in this language buffer their output unless they write to a terminal.
    pub buffers_pipes: bool,
    /// Words, such as `BufWriter`, which show that a source buffers its output. Its prompt may then appear
    /// only after the read that follows it.
    pub holds_output: Vec<String>,
    /// Added to `compile` for each `{folder}` of a program's own headers.
    pub folder_flags: Option<String>,
    /// Added to `compile` for a program with `{jars}`.
    pub jar_flags: Option<String>,
    /// The environment variable, such as `PYTHONPATH`, that lists the folders of a program's own modules.
    pub folder_variable: Option<String>,
    /// The compile command for `--explain`, with sanitizers or overflow checks.
    pub compile_checked: Option<String>,
    /// Flags that make `compile` faster. A compile that fails with them is run again without them.
    pub quick_flags: Option<String>,
    /// A warning flag that is dropped from `compile` when `quick_flags` are used.
    pub quick_omits: Option<String>,
    /// Added to `compile` and `precompile` for a problem's small generators, validators and checkers.
    pub helper_flags: Option<String>,

    /// The command that precompiles `out/headers.h` into `out/headers.h.gch`.
    pub precompile: Option<String>,
    pub archive: Option<CompilerArchive>,
    /// The runtime is Python 3, so the many runs of a search can be forked from one started interpreter.
    pub forks: bool,
    pub flags: Vec<String>,
    pub keep: Keep,
    pub entry: EntryKind,
    pub run: String,
    /// The command that is used in place of `run`, for a program that must be started as a module.
    pub run_module: Option<String>,
    pub version: Option<String>,
    pub bonus: Bonus,
    /// The 64-bit integer type, in a language whose usual integers overflow.
    pub wide_integer: Option<String>,
    pub hello: Option<String>,
    pub hello_file: Option<String>,
    pub hello_support: BTreeMap<String, String>,
    pub out_of_memory: Option<String>,
    pub out_of_memory_status: Option<i32>,
    pub uncaught: Option<Uncaught>,
    pub reasons: Vec<(String, String)>,
    pub exit_reasons: BTreeMap<String, String>,
    /// The extensions of the row that this one is `like`. Files with them count as this language's sources,
    /// but do not select this language.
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
    /// A regular expression that matches the runtime's report in stderr.
    pub pattern: String,
    /// The exit statuses that go with such a report; any other is the program's own choice. The list has 0 if
    /// the runtime exits normally when only a second thread died.
    pub statuses: Vec<i32>,
}

/// Files, made once for a toolchain, that spare its compiler work.
#[derive(Debug, Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct CompilerArchive {
    /// The text that the archive is made from, such as a typical program. It is saved as `file`.
    pub exercise: String,
    pub file: String,
    /// The command that reads `exercise` and leaves the archive in `out/`.
    pub make: String,

    /// Words to put before the `compile` command. `{shortcut}` is the archive's folder.
    #[serde(default)]
    pub compile_prefix: String,
    /// Words to put after the `compile` command.
    #[serde(default)]
    pub compile_flags: String,
    /// The archive is made even for one program, since it costs little more than one compile without it.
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
    /// The runtime cannot start in less memory than this, so no limit with a bonus is lower.
    least_mb: f64,
}

impl Default for Bonus {
    fn default() -> Self {
        Bonus { time_factor: 1.0, extra_seconds: 0.0, memory_factor: 1.0, extra_mb: 0.0, least_mb: 0.0 }
    }
}

impl Bonus {
    pub fn time(&self, limit: Duration) -> Duration {
        limit.mul_f64(self.time_factor) + Duration::from_secs_f64(self.extra_seconds)
    }

    pub fn memory(&self, limit: u64) -> u64 {
        (limit as f64 * self.memory_factor + self.extra_mb * MB as f64).max(self.least_mb * MB as f64) as u64
    }

    /// Whether the runtime needs much memory of its own, as the JVM does.
    pub fn is_for_heavy_runtime(&self) -> bool {
        self.least_mb > 0.0
    }

    pub(super) fn is_sane(&self) -> bool {
        [self.time_factor, self.memory_factor].iter().all(|factor| (1.0..=1e3).contains(factor))
            && [self.extra_seconds, self.extra_mb, self.least_mb]
                .iter()
                .all(|extra| (0.0..=1e6).contains(extra))
    }
}

/// Hashing the id is enough, since a catalog has one row for each id.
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

    /// A digest of the row's settings that decide how a source is parsed.
    pub fn digest_of_syntax(&self) -> Digest {
        Digest::of(&(self.source_extensions().next(), self.is_compiled()))
    }

    /// Splits one of the row's commands as a shell would.
    pub fn words(&self, template: &str) -> Result<Vec<String>> {
        shlex::split(template).ok_or_else(|| {
            Error::input(format!("language `{}` has an unclosed quote in `{template}`", self.id))
        })
    }

    /// A digest of the keys that decide a verdict. It leaves out where the tools are, which
    /// differs between machines.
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

/// A file's extension. Notepad saves `main.cpp` as `main.cpp.txt`, so such a `.txt` is passed over.
pub fn extension(file: &str) -> Option<&str> {
    let path = std::path::Path::new(file);
    let inner = path.file_stem().and_then(|stem| std::path::Path::new(stem).extension());
    inner.filter(|_| file.to_ascii_lowercase().ends_with(".txt")).or(path.extension())?.to_str()
}
