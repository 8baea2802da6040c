//! A program's files, read into memory once so that a change on disk cannot reach a run.

use super::catalog::Catalog;
use super::files::{as_source, ensure_within_limits, is_executable, list, read, usual_name};
use super::find::{self, Finder, Surroundings, is_called_main};
use super::java;
use super::row::{Entry, Language, extension};
use super::syntax::Grammar;
use crate::error::{Context, Error, Result};
use crate::store::Digest;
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
    /// A problem's own program may link to files elsewhere. A submission could link to an answer.
    pub trusted: bool,
    /// Headers and the like that lie outside `path`, by the name that they are known by.
    pub extra_files: Vec<(String, PathBuf)>,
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
    /// It is a problem's own.
    pub is_trusted: bool,
    /// The main file's name in `files`, and its real one.
    pub renamed: Option<(String, String)>,
    pub layout: Layout,
}

/// What each file of a program of several is for. All names are those in `Source::files`.
#[derive(Debug, Clone, Default, Hash, Serialize, Deserialize)]
pub struct Layout {
    /// The file with the main function.
    pub start: Option<String>,
    /// Those that are handed to the compiler, unless their extensions tell.
    pub compiled: Option<BTreeSet<String>>,
    /// Left out if the program does not build with them.
    pub optional: BTreeSet<String>,
    /// Not code of the author's, such as a Makefile or a library.
    pub support: BTreeSet<String>,
    /// Where included or imported files are, each with its last `/`.
    pub search_folders: Vec<String>,
    pub makefile: Option<String>,
    /// Set if the program must be started by this name, and not as a file.
    pub module: Option<String>,
    /// Jars and resources, and what each is called beside the compiled classes.
    pub class_path: BTreeMap<String, String>,
}

impl Layout {
    /// By their names beside the compiled classes.
    pub fn jars(&self) -> impl Iterator<Item = &String> {
        self.class_path.values().filter(|name| name.ends_with(".jar"))
    }
}

impl Source {
    pub fn load(spec: &SourceSpec, catalog: &Catalog) -> Result<Source> {
        let named = spec.language.as_deref().map(|id| catalog.by_id(id)).transpose()?;
        let metadata = spec.path.metadata().or_unreadable(&spec.path)?;
        let mut source = match metadata.is_dir() {
            true => Self::from_listing(spec, &list(spec)?, named, catalog)?,
            false => {
                let name = spec.path.file_name().unwrap_or_default().to_string_lossy();
                let lone = Self::from_file(&spec.path, &name, named, catalog)?;
                // A problem keeps its other solutions beside this one, so only an include brings a file.
                let includes = spec.trusted
                    && spec.extra_files.is_empty()
                    && Grammar::of(&lone.language) == Some(Grammar::C);
                let anywhere = Surroundings { search_path: Vec::new(), is_off_limits: &|_| false };
                if includes { lone.with_neighbours(&anywhere)?.source } else { lone }
            }
        };
        source.entry =
            spec.entry.clone().filter(|entry| source.renamed.as_ref().is_none_or(|it| it.1 != *entry));
        for (name, path) in &spec.extra_files {
            source.files.entry(name.clone()).or_insert(read(path)?);
        }
        source.files.values_mut().for_each(|bytes| fill_in(bytes, &spec.constants));
        Ok(Source { is_trusted: spec.trusted, ..source })
    }

    /// A lone file, with what it includes or imports from near it.
    pub fn with_neighbours(self, surroundings: &Surroundings) -> Result<find::Found> {
        let is_text = self.files.values().all(|bytes| !bytes.contains(&0));
        if !is_text || self.language.source_extensions().next().is_none() {
            return Ok(find::Found { source: self, files: Vec::new() });
        }
        let found = find::with_neighbours(&self.path, &self.language, surroundings)?;
        let is_lone = found.files.len() == 1;
        Ok(find::Found {
            source: if is_lone { self } else { Source { path: self.path, ..found.source } },
            ..found
        })
    }

    /// The author's own files, by the names that the author gave them.
    pub fn named_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let own = self.files.iter().filter(|(name, _)| !self.layout.support.contains(*name));
        own.map(|(name, bytes)| (self.real_name(name), &**bytes))
    }

    pub fn real_name<'a>(&'a self, staged: &'a str) -> &'a str {
        self.renamed.as_ref().filter(|it| it.0 == staged).map_or(staged, |it| &it.1)
    }

    pub(super) fn without_optional_files(&self) -> Source {
        let mut source = self.clone();
        for name in std::mem::take(&mut source.layout.optional) {
            source.files.remove(&name);
            source.layout.compiled.as_mut().map(|compiled| compiled.remove(&name));
        }
        source
    }

    pub(super) fn new(path: &Path, language: Arc<Language>, files: BTreeMap<String, Arc<[u8]>>) -> Source {
        Source {
            path: path.into(),
            language,
            files,
            entry: None,
            is_trusted: false,
            renamed: None,
            layout: Layout::default(),
        }
    }

    fn from_file(path: &Path, name: &str, named: Option<Arc<Language>>, catalog: &Catalog) -> Result<Source> {
        let (name, bytes) = (name.to_owned(), as_source(path, name, read(path)?)?);
        let language = match named
            .or_else(|| catalog.by_shebang(&bytes))
            .or_else(|| catalog.by_file_name(&name))
        {
            Some(language) => language,
            None if is_executable(&bytes) => catalog.by_id("executable")?,
            None => {
                let message =
                    format!("{} is not in a known language, nor a program for this machine", path.display());
                return Err(Error::input(message)
                    .help("name the language with --language; `grade doctor` lists them"));
            }
        };
        Ok(Source::lone(path, name, language, bytes))
    }

    pub(super) fn lone(path: &Path, name: String, language: Arc<Language>, bytes: Arc<[u8]>) -> Source {
        let staged = lone_file_name(&language, &name, &bytes);
        let source = Source::new(path, language, BTreeMap::from([(staged.clone(), bytes)]));
        Source { renamed: Some((staged, name)), ..source }
    }

    fn from_listing(
        spec: &SourceSpec,
        listed: &BTreeMap<String, PathBuf>,
        named: Option<Arc<Language>>,
        catalog: &Catalog,
    ) -> Result<Source> {
        let language = named.map_or_else(|| detect(&spec.path, listed, catalog), Ok)?;
        let takes_all = language.project_file.is_some() || language.source_extensions().next().is_none();
        let is_code = |name: &str| language.is_source(name) || language.is_companion(name);
        let mut files = BTreeMap::new();
        for (name, path) in listed {
            let bytes = if is_code(name) { as_source(path, name, read(path)?)? } else { read(path)? };
            files.insert(usual_name(&language, name, &bytes), bytes);
            ensure_within_limits(path, &files)?;
        }
        if !takes_all && !files.keys().any(|name| is_code(name)) {
            let message = format!("{} holds no {} source", spec.path.display(), language.name);
            return Err(Error::input(message).help("check --language"));
        }
        let start = (!takes_all).then(|| Finder::start_among(catalog, listed, &language)).flatten();
        Ok(Source {
            layout: Layout { start, ..Layout::default() },
            ..Source::new(&spec.path, language, files)
        })
    }

    /// Lays a problem's files over the submission's, replacing those of the same name.
    pub fn add(&mut self, files: &[(String, PathBuf)], constants: &BTreeMap<String, String>) -> Result<()> {
        let sources =
            Vec::from_iter(files.iter().map(|(name, _)| name).filter(|name| self.language.is_source(name)));
        let driver = sources.iter().find(|name| is_called_main(name));
        // With a driver as the main file, a lone file goes by a name that the driver can import.
        if let Some((staged, real)) =
            self.renamed.clone().filter(|_| driver.is_some() && self.files.len() == 1)
            && self.language.entry != Entry::JavaClass
            && let Some(bytes) = self.files.remove(&staged)
        {
            let staged = staged.replacen("Main", "solution", 1);
            self.files.insert(staged.clone(), bytes);
            self.renamed = Some((staged, real));
        }
        let layout = &mut self.layout;
        if let Some(driver) = driver {
            (layout.start, layout.module) = (Some(driver.to_string()), None);
        }
        // The author's Makefile knows nothing of the added sources.
        layout.makefile.take_if(|_| !sources.is_empty());
        layout
            .compiled
            .iter_mut()
            .for_each(|compiled| compiled.extend(sources.iter().map(|name| name.to_string())));
        for (name, path) in files {
            let mut bytes = read(path)?;
            fill_in(&mut bytes, constants);
            layout.optional.remove(name);
            self.files.insert(name.clone(), bytes);
        }
        Ok(())
    }

    /// Covers the text and the language, but not the toolchain.
    pub fn digest(&self) -> Digest {
        Digest::of(&(&self.language.id, &self.files, &self.entry, &self.layout))
    }

    /// The same for the same text, in every release.
    pub fn fingerprint(&self) -> String {
        let texts: Vec<&[u8]> = self.named_files().map(|(_, bytes)| bytes.trim_ascii()).collect();
        Digest::of_bytes(&texts.join(&0)).to_string()[..16].into()
    }

    pub fn size(&self) -> u64 {
        self.named_files().map(|(_, bytes)| bytes.len() as u64).sum()
    }
}

/// A fixed name keeps odd characters from the compiler, and `random.py` from hiding the module.
pub(super) fn lone_file_name(language: &Language, name: &str, bytes: &[u8]) -> String {
    let public_type = (language.entry == Entry::JavaClass).then(|| java::public_type(bytes)).flatten();
    let stem = public_type.unwrap_or_else(|| "Main".into());
    let own = language.source_extensions().find(|known| Some(*known) == extension(name));
    match own.or_else(|| language.source_extensions().next()) {
        Some(extension) => format!("{stem}.{extension}"),
        None => stem,
    }
}

fn fill_in(bytes: &mut Arc<[u8]>, constants: &BTreeMap<String, String>) {
    if let Some(text) = str::from_utf8(bytes).ok().filter(|_| !constants.is_empty()) {
        *bytes = crate::text::fill_constants(text, constants).into_bytes().into();
    }
}

fn detect(folder: &Path, files: &BTreeMap<String, PathBuf>, catalog: &Catalog) -> Result<Arc<Language>> {
    let has_project = |language: &&Arc<Language>| {
        language.project_file.as_ref().is_some_and(|file| files.contains_key(file))
    };
    if let Some(project) = catalog.languages.iter().find(has_project) {
        return Ok(project.clone());
    }
    let languages_of = |only_main: bool| -> BTreeMap<String, Arc<Language>> {
        let names = files.keys().filter(|name| !only_main || is_called_main(name));
        names.filter_map(|name| catalog.by_file_name(name)).map(|it| (it.id.clone(), it)).collect()
    };
    let (all, of_main) = (languages_of(false), languages_of(true));
    if let Some(language) =
        [&all, &of_main].into_iter().find(|found| found.len() == 1).and_then(|found| found.values().next())
    {
        let sources = files.iter().filter(|(name, _)| language.is_source(name));
        let by_shebang = sources.filter_map(|(_, path)| catalog.by_shebang(&read(path).ok()?)).next();
        return Ok(by_shebang.unwrap_or_else(|| language.clone()));
    }
    let folder = folder.display();
    Err(match all.into_keys().collect::<Vec<_>>().join(", ") {
        ids if ids.is_empty() => Error::input(format!("{folder} holds no source in a known language"))
            .help("`grade doctor` lists the languages"),
        ids => Error::input(format!("{folder} holds sources in several languages: {ids}"))
            .help("name one file, or choose with --language"),
    })
}
