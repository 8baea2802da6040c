//! One language, as data. Each is a row of `languages.toml`.

mod catalog;
mod course;
mod crash;

pub use catalog::Catalog;
pub use course::CourseBuild;

use crate::files::Digest;
use crate::text::units::MB;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

/// docs/languages.md describes each key and placeholder.
#[derive(Debug, Clone, Default, Deserialize, Serialize)]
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
    /// Set if it is built with checks or for profiling: what a course's flags then need beside them.
    #[serde(skip_deserializing)]
    pub diagnostic_flags: Option<String>,
    #[serde(skip_deserializing)]
    pub has_course_flags: bool,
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
    #[serde(skip_deserializing)]
    pub is_for_helpers: bool,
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
    /// Format 1 has this key, which no longer has any effect.
    #[serde(default, rename = "flags")]
    _run_flags: String,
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

impl Language {
    /// Extensions of the files that are handed to the compiler.
    pub fn source_extensions(&self) -> impl Iterator<Item = &str> {
        self.extensions.iter().chain(&self.inherited_extensions).map(String::as_str)
    }

    /// The same language, built to stop at the first bad index or overflow.
    pub fn with_checks(&self) -> Language {
        let mut checked = self.clone();
        if let Some(compile) = self.compile_checked.clone().filter(|_| self.project_file.is_none()) {
            (checked.id, checked.compile, checked.flags) =
                (format!("{} with checks", self.id), Some(compile), Vec::new());
            (checked.quick_flags, checked.precompile) = (None, None);
            checked.diagnostic_flags = Some(self.check_flags.clone().unwrap_or_default());
            checked.aliases.push(self.id.clone());
            checked.env.insert("ASAN_OPTIONS".into(), "detect_leaks=0:handle_abort=1:handle_sigill=1".into());
        }
        checked.env.insert("RUST_BACKTRACE".into(), "1".into());
        checked
    }

    /// The same language, compiled in a way that takes less time and gives a slower program.
    pub fn for_helper(&self) -> Language {
        let mut quick = Language { is_for_helpers: true, ..self.clone() };
        for command in [&mut quick.compile, &mut quick.precompile].into_iter().flatten() {
            command.extend(self.helper_flags.iter().map(|flags| format!(" {flags}")));
        }
        quick
    }

    pub fn with_newest_standard(&self) -> Option<Language> {
        let mut newest = Some(self.clone()).filter(|it| !it.newest_values.is_empty())?;
        newest.values.append(&mut newest.newest_values);
        Some(newest)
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
        extension(file).is_some_and(|found| self.source_extensions().any(|it| it.eq_ignore_ascii_case(found)))
    }

    pub fn is_companion(&self, file: &str) -> bool {
        extension(file).is_some_and(|found| self.companions.iter().any(|it| it.eq_ignore_ascii_case(found)))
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
