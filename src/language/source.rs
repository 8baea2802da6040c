//! A program's files, read into memory once so that a change on disk cannot reach a run.

use super::catalog::Catalog;
use super::files::{as_plain_text, list, usual_name};
use super::row::{Entry, Language, extension};
use super::{entry, java};
use crate::error::{Context, Error, Result};
use crate::store::Digest;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_BYTES: u64 = 256 << 20;
const MAX_TEXT_BYTES: usize = 16 << 20;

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
    /// A lone file's name in `files`, and its real one.
    pub renamed: Option<(String, String)>,
}

impl Source {
    pub fn load(spec: &SourceSpec, catalog: &Catalog) -> Result<Source> {
        let named = spec.language.as_deref().map(|id| catalog.by_id(id)).transpose()?;
        let metadata = spec.path.metadata().or_unreadable(&spec.path)?;
        let mut source = match metadata.is_dir() {
            true => Self::from_listing(spec, &list(spec)?, named, catalog)?,
            false => {
                let name = spec.path.file_name().unwrap_or_default().to_string_lossy();
                Self::from_file(&spec.path, &name, named, catalog)?
            }
        };
        source.entry =
            spec.entry.clone().filter(|entry| source.renamed.as_ref().is_none_or(|it| it.1 != *entry));
        for (name, path) in &spec.extra_files {
            source.files.entry(name.clone()).or_insert(read(path, MAX_BYTES)?);
        }
        source.files.values_mut().for_each(|bytes| fill_in(bytes, &spec.constants));
        Ok(Source { is_trusted: spec.trusted, ..source })
    }

    /// A submission from files that lie anywhere, by the names that they have in it.
    pub fn assemble(label: &str, files: &BTreeMap<String, PathBuf>, catalog: &Catalog) -> Result<Source> {
        let spec = SourceSpec { path: label.into(), ..SourceSpec::default() };
        let source = match files.first_key_value().filter(|_| files.len() == 1) {
            Some((name, path)) => Self::from_file(path, name, None, catalog)?,
            None => Self::from_listing(&spec, files, None, catalog)?,
        };
        Ok(Source { path: spec.path, ..source })
    }

    /// The files by the names that their author gave them.
    pub fn named_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, bytes)| {
            (self.renamed.as_ref().filter(|it| it.0 == *name).map_or(&**name, |it| &it.1), &**bytes)
        })
    }

    pub(super) fn new(path: &Path, language: Arc<Language>, files: BTreeMap<String, Arc<[u8]>>) -> Source {
        Source { path: path.into(), language, files, entry: None, is_trusted: false, renamed: None }
    }

    fn from_file(path: &Path, name: &str, named: Option<Arc<Language>>, catalog: &Catalog) -> Result<Source> {
        let (name, bytes) = (name.to_owned(), as_source(path, read(path, MAX_BYTES)?)?);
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

    fn lone(path: &Path, name: String, language: Arc<Language>, bytes: Arc<[u8]>) -> Source {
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
        // A submission's data files stay out: an online judge would not have its `input.txt` either.
        let belongs =
            |name: &str| takes_all || spec.trusted || language.is_source(name) || language.is_companion(name);
        let (mut files, mut room) = (BTreeMap::new(), MAX_BYTES);
        for (name, path) in listed.iter().filter(|(name, _)| belongs(name)) {
            let bytes = read(path, room)?;
            room -= bytes.len() as u64;
            match language.is_source(name) || language.is_companion(name) {
                true => files.insert(usual_name(&language, name), as_source(path, bytes)?),
                false => files.insert(name.clone(), bytes),
            };
        }
        if !takes_all && !files.keys().any(|name| language.is_source(name) || language.is_companion(name)) {
            let message = format!("{} holds no {} source", spec.path.display(), language.name);
            return Err(Error::input(message).help("check --language"));
        }
        // A lone script is treated alike in a folder and by itself, whatever it is called.
        if let [(name, bytes)] = Vec::from_iter(&files)[..]
            && !(takes_all || spec.trusted || language.is_compiled())
        {
            return Ok(Source::lone(&spec.path, name.clone(), language, bytes.clone()));
        }
        Ok(Source::new(&spec.path, language, files))
    }

    /// Lays a problem's files over the submission's, replacing those of the same name.
    pub fn add(&mut self, files: &[(String, PathBuf)], constants: &BTreeMap<String, String>) -> Result<()> {
        let is_main = |name: &str| self.language.is_source(name) && entry::is_called_main(name);
        // With a driver as the main file, a lone file goes by a name that the driver can import.
        if let Some((staged, real)) =
            self.renamed.clone().filter(|_| files.iter().any(|(name, _)| is_main(name)))
            && self.language.entry != Entry::JavaClass
            && let Some(bytes) = self.files.remove(&staged)
        {
            let staged = staged.replacen("Main", "solution", 1);
            self.files.insert(staged.clone(), bytes);
            self.renamed = Some((staged, real));
        }
        for (name, path) in files {
            let mut bytes = read(path, MAX_BYTES)?;
            fill_in(&mut bytes, constants);
            self.files.insert(name.clone(), bytes);
        }
        Ok(())
    }

    /// Covers the text and the language, but not the toolchain.
    pub fn digest(&self) -> Digest {
        Digest::of(&(&self.language.id, &self.files, &self.entry))
    }

    /// The same for the same text, in every release.
    pub fn fingerprint(&self) -> String {
        let texts: Vec<&[u8]> = self.files.values().map(|bytes| bytes.trim_ascii()).collect();
        Digest::of_bytes(&texts.join(&0)).to_string()[..16].into()
    }

    pub fn size(&self) -> u64 {
        self.files.values().map(|bytes| bytes.len() as u64).sum()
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

/// Whether these first bytes begin a script, or a program for this system and processor.
fn is_executable(start: &[u8]) -> bool {
    let machine = match std::env::consts::ARCH {
        "x86_64" => Some([62, 0]),
        "aarch64" => Some([183, 0]),
        _ => None,
    };
    let is_native = if cfg!(target_os = "macos") {
        start.starts_with(&[0xcf, 0xfa, 0xed, 0xfe]) || start.starts_with(&[0xca, 0xfe, 0xba, 0xbe])
    } else {
        start.starts_with(b"\x7fELF") && machine.is_none_or(|machine| start.get(18..20) == Some(&machine))
    };
    is_native || start.starts_with(b"#!")
}

fn as_source(path: &Path, bytes: Arc<[u8]>) -> Result<Arc<[u8]>> {
    if is_executable(&bytes) && !bytes.starts_with(b"#!") {
        return Ok(bytes);
    } else if bytes.len() > MAX_TEXT_BYTES {
        let message = format!("{} is over the limit of 16 MB for a source", path.display());
        return Err(Error::input(message).help("check that it is the right file"));
    }
    Ok(as_plain_text(bytes))
}

fn fill_in(bytes: &mut Arc<[u8]>, constants: &BTreeMap<String, String>) {
    if let Some(text) = str::from_utf8(bytes).ok().filter(|_| !constants.is_empty()) {
        *bytes = crate::text::fill_constants(text, constants).into_bytes().into();
    }
}

fn read(path: &Path, room: u64) -> Result<Arc<[u8]>> {
    if !path.metadata().or_unreadable(path)?.is_file() {
        return Err(Error::input(format!("{} is not a regular file", path.display()))
            .help("save the program to a file"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(room + 1).read_to_end(&mut bytes))
        .or_unreadable(path)?;
    if bytes.len() as u64 > room {
        let message = format!("{} takes the program over the limit of 256 MB", path.display());
        return Err(Error::input(message).help("leave out data and build output"));
    }
    Ok(bytes.into())
}

fn detect(folder: &Path, files: &BTreeMap<String, PathBuf>, catalog: &Catalog) -> Result<Arc<Language>> {
    let has_project = |language: &&Arc<Language>| {
        language.project_file.as_ref().is_some_and(|file| files.contains_key(file))
    };
    if let Some(project) = catalog.languages.iter().find(has_project) {
        return Ok(project.clone());
    }
    let languages_of = |only_main: bool| -> BTreeMap<String, Arc<Language>> {
        let names = files.keys().filter(|name| !only_main || entry::is_called_main(name));
        names.filter_map(|name| catalog.by_file_name(name)).map(|it| (it.id.clone(), it)).collect()
    };
    let (all, of_main) = (languages_of(false), languages_of(true));
    if let Some(language) =
        [&all, &of_main].into_iter().find(|found| found.len() == 1).and_then(|found| found.values().next())
    {
        let sources = files.iter().filter(|(name, _)| language.is_source(name));
        let by_shebang =
            sources.filter_map(|(_, path)| catalog.by_shebang(&read(path, MAX_BYTES).ok()?)).next();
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
