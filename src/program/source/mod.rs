//! A program's files, read into memory once so that a change on disk cannot reach a run.

pub mod files;
mod java;
pub mod names;
pub mod notebook;
mod overlay;
mod start;

pub use names::is_called_main;
pub use start::{compiled_files, main_file};

use super::language::{EntryKind, Language, extension};
use super::plan::{BuildPlan, CourseBuild, Purpose};
use crate::files::{Content, Digest};
use crate::text::encoding::Reading;
use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where a program is, and what is known about it beforehand.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SourceSpec {
    pub path: PathBuf,
    pub language: Option<String>,
    /// The main file or class.
    pub entry: Option<String>,
    /// The program is a problem's own, so its symbolic links may lead outside its folder. A submission's may
    /// not, since one could lead to an answer.
    pub trusted: bool,
    /// Headers and the like that lie outside `path`, each with its name among the program's files.
    pub extra_files: Vec<(String, PathBuf)>,
    /// The names and texts of extra files that are generated, and not read from disk.
    pub extra_texts: Vec<(String, String)>,
    /// The main file's name among the extra files, for a program whose files refer to each
    /// other by relative paths.
    pub staged_name: Option<String>,
    /// The program does little work, so compiling it quickly matters more than running it quickly.
    pub is_helper: bool,
    /// Values for `{{name}}` in the files.
    pub constants: BTreeMap<String, String>,
}

impl SourceSpec {
    pub fn trusted(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), trusted: true, ..Self::default() }
    }
}

#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
    pub language: Arc<Language>,
    pub files: BTreeMap<String, Arc<[u8]>>,
    pub entry: Option<String>,
    /// The program is a problem's own, and not a submission.
    pub is_trusted: bool,
    /// The main file's name in `files`, and the name that its author gave it.
    pub renamed: Option<(String, String)>,
    pub layout: Layout,
    pub plan: BuildPlan,
    /// Set if a file of the program was saved in a code page.
    pub reading: Option<Reading>,
}

/// What each file is for, in a program of several files. All names are those in `Source::files`.
#[derive(Debug, Clone, Default, Hash, Serialize, Deserialize)]
pub struct Layout {
    /// The file with the main function.
    pub start: Option<String>,
    /// The files that are handed to the compiler. If this is `None`, they are chosen by their extensions.
    pub compiled: Option<BTreeSet<String>>,
    /// Files that are left out if the program does not build with them.
    pub optional: BTreeSet<String>,
    /// Files that are not the author's code, such as a Makefile or a library.
    pub support: BTreeSet<String>,
    /// Files that the problem adds to the program, in place of any with the same name.
    pub given: BTreeSet<String>,
    /// The folders to search for included or imported files, each with its trailing `/`.
    pub search_folders: Vec<String>,
    pub makefile: Option<String>,
    /// Set if only this target of the Makefile may build the program.
    pub make_target: Option<String>,
    /// A problem's archives and objects, for the linker.
    pub linked: Vec<String>,
    /// The program is built only to see that it compiles, and needs no entry point.
    pub is_library: bool,
    /// The module's name, if the program must be started as a module (`python -m`) and not as a file.
    pub module: Option<String>,
    /// Jars and resources, and what each is called beside the compiled classes.
    pub class_path: BTreeMap<String, String>,
    /// The data files that a run finds in its working folder, by their paths there.
    pub working_files: BTreeMap<String, String>,
    /// The file that is run, if that is not the one that the compiler checks.
    pub runs: Option<String>,
}

impl Layout {
    /// The program's jars, by the names that they have beside the compiled classes.
    pub fn jars(&self) -> impl Iterator<Item = &String> {
        self.class_path.values().filter(|name| name.ends_with(".jar"))
    }
}

impl Source {
    /// The author's own files, by the names that the author gave them.
    pub fn named_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let own = self.files.iter().filter(|(name, _)| !self.layout.support.contains(*name));
        own.map(|(name, bytes)| (self.real_name(name), &**bytes))
    }

    /// The data files, by their paths in a run's working folder.
    pub fn working_files(&self) -> impl Iterator<Item = (String, Content)> {
        let paths = self.layout.working_files.iter();
        paths.filter_map(|(path, name)| Some((path.clone(), Content::Bytes(self.files.get(name)?.clone()))))
    }

    pub fn holds_output(&self) -> bool {
        let Some(ways) = Some(&self.language.holds_output).filter(|ways| !ways.is_empty()) else {
            return false;
        };
        let code = self.named_files().filter(|(name, _)| self.language.is_source(name));
        code.map(|(_, bytes)| String::from_utf8_lossy(bytes))
            .any(|text| ways.iter().any(|way| text.contains(way)))
    }

    pub fn real_name<'a>(&'a self, staged: &'a str) -> &'a str {
        self.renamed.as_ref().filter(|(own, _)| *own == staged).map_or(staged, |(_, real)| real)
    }

    /// A message with each line of a notebook's script named by its cell. The message has the files' real names.
    pub fn with_cells(&self, message: &str) -> String {
        let scripts =
            self.files.iter().filter(|(name, bytes)| name.ends_with(".py") && notebook::is_script(bytes));
        scripts.fold(message.into(), |message, (name, script)| {
            notebook::with_cells(&message, names::file_of(self.real_name(name)), script)
        })
    }

    /// Where the author's files are, as far as they can be found again by their names.
    pub fn files_on_disk(&self) -> impl Iterator<Item = PathBuf> {
        self.named_files().filter_map(|(name, _)| self.path_of(name))
    }

    fn path_of(&self, name: &str) -> Option<PathBuf> {
        self.path.ancestors().map(|folder| folder.join(name)).find(|path| path.is_file())
    }

    /// A compiler's message, with each of the author's files called by its path from the current folder, so
    /// that an editor can jump to it.
    pub fn with_typed_paths(&self, said: &str) -> String {
        let typed = |name: &str| Some(self.path_of(name)?.display().to_string());
        let names = Vec::from_iter(self.named_files().map(|(name, _)| regex_lite::escape(name))).join("|");
        let Ok(place) = Regex::new(&format!(r#"(?m)(^|[ "])(?:\./|/work/)?({names})(:|", line |\(\d)"#))
        else {
            return said.into();
        };
        let replace = |found: &Captures| {
            format!("{}{}{}", &found[1], typed(&found[2]).as_deref().unwrap_or(&found[2]), &found[3])
        };
        place.replace_all(said, replace).into_owned()
    }

    /// The same files, built for another purpose. A Makefile would not pass that purpose's flags on, so it is
    /// not used.
    pub fn built_for(&self, purpose: Purpose) -> Source {
        let mut source = self.clone();
        (source.plan.purpose, source.layout.makefile, source.layout.make_target) = (purpose, None, None);
        source
    }

    /// The same source, to be built with a course's flags and libraries.
    pub fn built_as_in(mut self, course: &CourseBuild) -> Source {
        if course.changes_command() {
            self.plan.course = course.clone();
        }
        self
    }

    /// The same source, to be built under its language's newest standard, or `None` if the
    /// language has no `newest_values`.
    pub fn with_newest_standard(&self) -> Option<Source> {
        let plan = BuildPlan { uses_newest_standard: true, ..self.plan.clone() };
        (!self.language.newest_values.is_empty()).then(|| Source { plan, ..self.clone() })
    }

    pub fn without(&self, names: &BTreeSet<String>) -> Source {
        let mut source = self.clone();
        source.files.retain(|name, _| !names.contains(name));
        source.layout.optional.retain(|name| !names.contains(name));
        if let Some(compiled) = &mut source.layout.compiled {
            compiled.retain(|name| !names.contains(name));
        }
        source
    }

    pub fn new(path: &Path, language: Arc<Language>, files: BTreeMap<String, Arc<[u8]>>) -> Source {
        Source {
            path: path.into(),
            language,
            files,
            entry: None,
            is_trusted: false,
            renamed: None,
            layout: Layout::default(),
            plan: BuildPlan::default(),
            reading: None,
        }
    }

    pub fn lone(path: &Path, name: String, language: Arc<Language>, bytes: Arc<[u8]>) -> Source {
        let staged = lone_file_name(&language, &name, &bytes);
        let source = Source::new(path, language, BTreeMap::from([(staged.clone(), bytes)]));
        Source { renamed: Some((staged, name)), ..source }
    }

    /// Gives a lone file back the name that its author gave it, which a Makefile or a command expects.
    pub fn with_real_name(mut self) -> Source {
        if let Some((staged, real)) = self.renamed.take() {
            // Python imports no notebook, so its script has the name that an export would give it.
            let name =
                real.strip_suffix(notebook::EXTENSION).map_or(real.clone(), |stem| format!("{stem}.py"));
            self.move_file(&staged, &name);
            self.renamed = (name != real).then_some((name, real));
        }
        self
    }

    /// The author's file of code, if there is exactly one.
    pub fn only_file(&self) -> Option<&String> {
        let is_code = |name: &&String| self.language.is_source(name) || self.language.is_companion(name);
        let mut own = self
            .files
            .keys()
            .filter(is_code)
            .filter(|name| !self.layout.support.contains(*name) && !self.layout.given.contains(*name));
        own.next().filter(|_| own.next().is_none())
    }

    /// Gives one of the author's files the name that a problem needs. Messages keep the author's name for it.
    pub fn stage_as(&mut self, file: &str, name: &str) {
        self.renamed = Some((name.into(), self.real_name(file).into()));
        self.move_file(file, name);
    }

    fn move_file(&mut self, from: &str, to: &str) {
        let Some(bytes) = self.files.remove(from) else { return };
        self.files.insert(to.into(), bytes);
        self.layout.support.remove(to);
        if self.layout.start.as_deref() == Some(from) {
            self.layout.start = Some(to.into());
        }
        if let Some(compiled) = self.layout.compiled.as_mut().filter(|compiled| compiled.contains(from)) {
            compiled.remove(from);
            compiled.insert(to.into());
        }
    }

    /// Adds a source of ours, which goes to the compiler.
    pub fn add_compiled(&mut self, name: &str, text: &[u8]) {
        let mut compiled = BTreeSet::from_iter(compiled_files(self).into_iter().cloned());
        compiled.insert(name.into());
        self.layout.compiled = Some(compiled);
        self.files.insert(name.into(), text.into());
    }

    /// A digest of the files, their language and how they are built. It does not cover the toolchain.
    pub fn digest(&self) -> Digest {
        Digest::of(&(&self.language.id, &self.files, &self.entry, &self.layout, &self.plan))
    }

    /// A short hash of the author's files, which stays the same for the same text in every
    /// release of `grade`.
    pub fn fingerprint(&self) -> String {
        let texts: Vec<&[u8]> = self.named_files().map(|(_, bytes)| bytes.trim_ascii()).collect();
        Digest::of_bytes(&texts.join(&0)).to_string()[..16].into()
    }

    pub fn file_digests(&self) -> BTreeMap<String, Digest> {
        self.files.iter().map(|(name, bytes)| (name.clone(), Digest::of_bytes(bytes))).collect()
    }

    pub fn size(&self) -> u64 {
        self.named_files().map(|(_, bytes)| bytes.len() as u64).sum()
    }
}

/// The name under which a lone file is staged. A fixed name keeps odd characters away from the compiler, and
/// stops a student's `random.py` from hiding Python's own `random`.
pub fn lone_file_name(language: &Language, name: &str, bytes: &[u8]) -> String {
    let public_type = (language.entry == EntryKind::JavaClass).then(|| java::public_type(bytes)).flatten();
    let stem = public_type.unwrap_or_else(|| "Main".into());
    let own = language.source_extensions().find(|known| Some(*known) == extension(name));
    match own.or_else(|| language.source_extensions().next()) {
        Some(extension) => format!("{stem}.{extension}"),
        None => stem,
    }
}

pub fn fill_in(bytes: &mut Arc<[u8]>, constants: &BTreeMap<String, String>) {
    if let Some(text) = str::from_utf8(bytes).ok().filter(|_| !constants.is_empty()) {
        *bytes = crate::text::fill_constants(text, constants).into_bytes().into();
    }
}
