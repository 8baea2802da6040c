//! Reads a `Source` from the file or folder that a `SourceSpec` names.

use super::find::{self, Finder, NeighbourSearch};
use super::language::{Catalog, Language};
use super::plan::Purpose;
use super::source::files::{MAX_FILES, as_source, ensure_within_limits, is_executable, read, usual_name};
use super::source::names::file_of;
use super::source::{Layout, Source, SourceSpec, compiled_files, fill_in, is_called_main, notebook};
use super::syntax::Grammar;
use crate::error::{Context, Error, Result};
use crate::files::UserFiles;
use crate::files::clutter::{is_leftover, is_tool_output};
use crate::text::messages::message;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

impl Source {
    pub fn load(spec: &SourceSpec, catalog: &Catalog, user_files: &UserFiles) -> Result<Source> {
        let named = spec.language.as_deref().map(|id| catalog.by_id(id)).transpose()?;
        let metadata = spec.path.metadata().or_unreadable(&spec.path)?;
        let mut source = match metadata.is_dir() {
            true => Self::from_listing(spec, &list(spec)?, named, catalog, user_files)?,
            false => {
                let name = spec.path.file_name().unwrap_or_default().to_string_lossy();
                let lone = Self::from_file(&spec.path, &name, named, catalog, user_files)?;
                // A problem keeps its other solutions beside this one, so a neighbouring file is taken only
                // if this one includes it.
                let includes = spec.trusted
                    && spec.extra_files.is_empty()
                    && spec.staged_name.is_none()
                    && Grammar::of(&lone.language) == Some(Grammar::C);
                let anywhere =
                    NeighbourSearch { search_path: Vec::new(), is_off_limits: &|_| false, user_files };
                if includes { lone.with_neighbours(&anywhere)?.source } else { lone }
            }
        };
        source.entry = spec
            .entry
            .clone()
            .filter(|entry| source.renamed.as_ref().is_none_or(|(_, real)| *real != *entry));
        for (name, path) in &spec.extra_files {
            source.files.entry(name.clone()).or_insert(read(path)?);
        }
        source
            .files
            .extend(spec.extra_texts.iter().map(|(name, text)| (name.clone(), text.as_bytes().into())));
        if let Some(name) = &spec.staged_name {
            source.start_as(name);
        }
        if spec.is_helper && compiled_files(&source).len() == 1 {
            source.plan.purpose = Purpose::Helper;
        }
        for bytes in source.files.values_mut() {
            fill_in(bytes, &spec.constants);
        }
        Ok(Source { is_trusted: spec.trusted, ..source })
    }

    /// Renames a lone main file to `name` and starts the program there. A source that another file includes
    /// is not compiled by itself.
    fn start_as(&mut self, name: &str) {
        let main = self.renamed.take().and_then(|(staged, _)| self.files.remove(&staged));
        self.files.extend(main.map(|bytes| (name.to_owned(), bytes)));
        let is_included = |file: &String| {
            let quoted = format!("{}\"", file_of(file));
            let includes = |line: &str| line.trim_start().starts_with('#') && line.contains(&quoted);
            self.files.values().any(|bytes| String::from_utf8_lossy(bytes).lines().any(includes))
        };
        let sources = self
            .files
            .keys()
            .filter(|file| *file == name || self.language.is_source(file) && !is_included(file));
        self.layout.compiled = Some(sources.cloned().collect());
        self.layout.start = Some(name.into());
    }

    /// Adds to a lone file the nearby files that it includes or imports.
    pub fn with_neighbours(self, search: &NeighbourSearch) -> Result<find::FoundProgram> {
        let is_text = self.files.values().all(|bytes| !bytes.contains(&0));
        if !is_text || self.language.source_extensions().next().is_none() {
            return Ok(find::FoundProgram::new(self, Vec::new()));
        }
        let found = find::with_neighbours(&self.path, &self.language, search)?;
        let is_lone = found.files.len() == 1;
        Ok(find::FoundProgram {
            source: if is_lone { self } else { Source { path: self.path, ..found.source } },
            ..found
        })
    }

    fn from_file(
        path: &Path,
        name: &str,
        named: Option<Arc<Language>>,
        catalog: &Catalog,
        user_files: &UserFiles,
    ) -> Result<Source> {
        let (name, (bytes, reading)) = (name.to_owned(), as_source(path, name, read(path)?, user_files)?);
        let of_notebook =
            || name.ends_with(notebook::EXTENSION).then(|| catalog.by_file_name("a.py")).flatten();
        let language = match named
            .or_else(of_notebook)
            .or_else(|| catalog.by_shebang(&bytes))
            .or_else(|| catalog.by_file_name(&name))
        {
            Some(language) => language,
            None if is_executable(&bytes) => catalog.by_id("executable")?,
            None => {
                return Err(Error::input(message!("unknown-language", path = path))
                    .help(message!("name-the-language")));
            }
        };
        Ok(Source { reading, ..Source::lone(path, name, language, bytes) })
    }

    fn from_listing(
        spec: &SourceSpec,
        listed: &BTreeMap<String, PathBuf>,
        named: Option<Arc<Language>>,
        catalog: &Catalog,
        user_files: &UserFiles,
    ) -> Result<Source> {
        let language = named.map_or_else(|| detect(&spec.path, listed, catalog), Ok)?;
        let takes_all = language.project_file.is_some() || language.source_extensions().next().is_none();
        let is_code = |name: &str| language.is_source(name) || language.is_companion(name);
        let (mut files, mut reading) = (BTreeMap::new(), None);
        for (name, path) in listed {
            let (bytes, own_reading) = if is_code(name) {
                as_source(path, name, read(path)?, user_files)?
            } else {
                (read(path)?, None)
            };
            reading = reading.or(own_reading);
            files.insert(usual_name(&language, name, &bytes), bytes);
            ensure_within_limits(path, &files)?;
        }
        if !takes_all && !files.keys().any(|name| is_code(name)) {
            let message = message!("no-source-in", path = &*spec.path, language = &language.name);
            return Err(Error::input(message).help(message!("check-language-flag")));
        }
        let start =
            (!takes_all).then(|| Finder::start_among(catalog, listed, &language, user_files)).flatten();
        let data = files.keys().filter(|name| !takes_all && !is_code(name));
        let working_files = data.map(|name| (name.clone(), name.clone())).collect();
        Ok(Source {
            layout: Layout { start, working_files, ..Layout::default() },
            reading,
            ..Source::new(&spec.path, language, files)
        })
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
        names
            .filter_map(|name| catalog.by_file_name(name))
            .map(|language| (language.id.clone(), language))
            .collect()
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
        ids if ids.is_empty() => {
            Error::input(format!("{folder} holds no source in a known language")).help(message!("see-doctor"))
        }
        ids => Error::input(format!("{folder} holds sources in several languages: {ids}"))
            .help("name one file, or choose with --language"),
    })
}

/// The files of a program that is taken whole, such as a problem's own.
fn list(spec: &SourceSpec) -> Result<BTreeMap<String, PathBuf>> {
    let real_root = spec.path.canonicalize().or_unreadable(&spec.path)?;
    let is_clutter = |name: &str| is_leftover(name) || is_tool_output(name);
    let walk = WalkDir::new(&spec.path).min_depth(1).follow_links(spec.trusted).into_iter();
    let mut files = BTreeMap::new();
    for entry in walk.filter_entry(|entry| !is_clutter(&entry.file_name().to_string_lossy())) {
        let path = entry.map_err(|cause| Error::of_walk(cause, &spec.path))?.into_path();
        let stays_inside = || path.canonicalize().is_ok_and(|real| real.starts_with(&real_root));
        if path.is_file() && (spec.trusted || stays_inside()) {
            files.insert(path.strip_prefix(&spec.path).unwrap_or(&path).to_string_lossy().into_owned(), path);
        }
        if files.len() > MAX_FILES {
            let message = format!("{} holds more than {MAX_FILES} files", spec.path.display());
            return Err(Error::input(message).help("name the program's own file or folder"));
        }
    }
    Ok(files)
}
