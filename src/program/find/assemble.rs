//! Lays a program's files out for its compiler.

use super::data_files::DataFiles;
use super::graph::{FilesByName, Graph, SourceFile, is_binary};
use super::members::Members;
use crate::error::Result;
use crate::files::{Content, UserFiles};
use crate::program::language::Language;
use crate::program::source::files::{as_source, ensure_within_limits, read};
use crate::program::source::names::{common_folder, file_of, folder_of};
use crate::program::source::{Layout, Source};
use crate::program::syntax::Grammar;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

pub const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const RESOURCES: &str = "src/main/resources/";
/// A larger file beside a Makefile is data, and no part of the build.
const MAX_SUPPORT_BYTES: u64 = 4 << 20;
const VENDOR_CONFIG: &str =
    "[source.crates-io]\nreplace-with = 'vendored'\n[source.vendored]\ndirectory = 'vendor'\n";

/// A program, and the names in the hand-in of the files that it was made from.
pub struct FoundProgram {
    pub source: Source,
    pub files: Vec<String>,
    /// The hand-in's other files, which are put beside the program. `too_large` has those that did not fit.
    pub data_files: Vec<String>,
    pub too_large: Vec<String>,
}

impl FoundProgram {
    pub fn new(source: Source, files: Vec<String>) -> FoundProgram {
        FoundProgram { source, files, data_files: Vec::new(), too_large: Vec::new() }
    }

    /// The file that stands for the program in a message.
    pub fn title(&self) -> String {
        self.source.path.display().to_string()
    }
}

pub fn assemble(graph: &Graph, members: &Members) -> Result<FoundProgram> {
    let units = Vec::from_iter(members.needed.union(&members.optional).map(|&at| (at, &graph.units[at])));
    let lead = &graph.units[members
        .start
        .or(members.callers_references.first().map(|reference| reference.to))
        .unwrap_or_default()];
    // A program of C and C++ is built as C++. A header has only the language of whatever includes it.
    let sources = || units.iter().map(|(_, unit)| *unit).filter(|unit| unit.language.is_source(&unit.name));
    let cpp = sources().find(|unit| unit.language.is_source("a.cpp"));
    let for_header = sources().next().filter(|_| !lead.language.is_source(&lead.name));
    let language = cpp.or(for_header).unwrap_or(lead).language.clone();
    let makefile =
        nearest(graph.files, &lead.name, &MAKEFILES).filter(|_| language.tools.contains_key("make"));
    let support = support_files(graph.files, lead, makefile);
    let reading = units.iter().find_map(|(_, unit)| unit.reading);
    let is_member = |name: &str| units.iter().any(|(_, unit)| unit.name == name);
    let code_folder = common_folder(units.iter().map(|(_, unit)| &*unit.name));
    // Another problem's data file may serve this one too, unless it lies in that problem's own folder.
    let is_foreign = |name: &str| {
        members.foreign.contains(name) && (language.is_source(name) || !name.starts_with(code_folder))
    };
    let data = DataFiles::among(graph.files, |name| {
        !is_member(name) && !is_foreign(name) && !is_built_program(&graph.files[name])
    });
    if units.len() == 1 && support.is_empty() && data.kept.is_empty() && members.start.is_some() {
        let source =
            Source::lone(Path::new(&lead.name), file_of(&lead.name).into(), language, lead.text.clone());
        let too_large = data.too_large.into_iter().cloned().collect();
        return Ok(FoundProgram {
            too_large,
            ..FoundProgram::new(Source { reading, ..source }, vec![lead.name.clone()])
        });
    }
    let references = || {
        let own = units.iter().flat_map(|(_, unit)| &unit.references);
        own.chain(&members.callers_references).filter(|reference| members.has(reference.to))
    };
    let module = lead.outline.has_relative_import.then(|| package_root(graph.files, &lead.name)).flatten();
    // An interpreter always searches the script's own folder, so that folder need not be listed.
    let is_needed =
        |folder: &&str| language.is_compiled() || members.is_called || *folder != folder_of(&lead.name);
    let search_folders =
        references().filter_map(|reference| reference.search_folder.as_deref()).filter(is_needed);
    let search_folders: BTreeSet<&str> = search_folders.chain(module).collect();
    let aliases = || {
        references().filter_map(|reference| Some((reference.alias.as_deref()?, &graph.units[reference.to])))
    };
    let all_names = units.iter().map(|(_, unit)| &*unit.name).chain(support.iter().map(|name| &***name));
    let imports = members.callers_references.iter().filter(|reference| reference.is_import);
    let callers_folders = imports.map(|reference| reference.search_folder.as_deref().unwrap_or_default());
    // A program may find its data from its own file's path, as in `../data`.
    let data_names = data
        .kept
        .iter()
        .map(|name| name.as_str())
        .filter(|name| !members.is_called && !language.is_source(name));
    let folders = search_folders.iter().copied().chain(callers_folders);
    let root =
        common_folder(all_names.chain(folders).chain(aliases().map(|(alias, _)| alias)).chain(data_names));
    let inside = |name: &str| name[root.len()..].to_owned();

    let mut files: BTreeMap<String, Arc<[u8]>> = BTreeMap::new();
    for name in &support {
        files.insert(inside(name), read(&graph.files[*name])?);
    }
    let mut layout = Layout { support: files.keys().cloned().collect(), ..Layout::default() };
    // Aliases are staged last, so that each replaces any file that already has its name.
    for (name, unit) in units.iter().map(|(_, unit)| (&*unit.staged_name, *unit)).chain(aliases()) {
        layout.support.remove(&inside(name));
        files.insert(inside(name), unit.text.clone());
    }
    ensure_within_limits(Path::new(&lead.name), &files)?;
    let is_compiled = |at: usize, unit: &SourceFile| match Grammar::of(&language) {
        _ if !unit.language.is_source(&unit.name) => false,
        Some(Grammar::C) => {
            Some(at) == members.start
                || !references().any(|reference| reference.is_import && reference.to == at)
        }
        Some(Grammar::Java) => file_of(&unit.name) != "module-info.java",
        // Go builds one folder, and finds the others by their imports.
        _ if language.is_source("a.go") => folder_of(&unit.name) == folder_of(&lead.name),
        _ => language.is_compiled() || members.needed.contains(&at),
    };
    let compiled = || units.iter().filter(|(at, unit)| is_compiled(*at, unit));
    let staged = |(_, unit): &(usize, &SourceFile)| inside(&unit.staged_name);
    layout.compiled = Some(compiled().map(staged).collect());
    layout.optional = compiled().filter(|(at, _)| members.optional.contains(at)).map(staged).collect();
    layout.start = members.start.map(|_| inside(&lead.staged_name));
    layout.search_folders = search_folders.into_iter().map(inside).collect();
    layout.makefile = makefile.map(|name| inside(name));
    layout.module =
        module.map(|root| lead.staged_name[root.len()..].trim_end_matches(".py").replace('/', "."));
    if Grammar::of(&language) == Some(Grammar::Java) {
        layout.class_path = support.iter().map(|name| (inside(name), name_on_class_path(name))).collect();
    }
    let renamed = (lead.staged_name != lead.name).then(|| (inside(&lead.staged_name), inside(&lead.name)));
    let mut source =
        Source { layout, renamed, reading, ..Source::new(Path::new(&lead.name), language.clone(), files) };

    data.add_to(
        &mut source,
        graph.files,
        root,
        if members.is_called { root } else { folder_of(&lead.name) },
    )?;
    // Beside a Makefile everything is staged, since only `make` knows what it needs.
    let named = support.iter().filter(|name| makefile.is_none_or(|own| own == **name));
    let files = units.iter().map(|(_, unit)| unit.name.clone()).chain(named.map(|name| name.to_string()));
    let [data_files, too_large] =
        [data.kept, data.too_large].map(|names| names.into_iter().cloned().collect());
    Ok(FoundProgram { source, files: Vec::from_iter(BTreeSet::from_iter(files)), data_files, too_large })
}

/// Whether a file is a compiled program. It is left out, since `make` would take a stale one for up to date.
fn is_built_program(path: &Path) -> bool {
    let start = Content::File(path.into()).read(4).unwrap_or_default();
    [&b"\x7fELF"[..], b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"].contains(&&start[..])
}

impl Members {
    fn has(&self, unit: usize) -> bool {
        self.needed.contains(&unit) || self.optional.contains(&unit)
    }
}

/// The file with one of these names in the nearest folder at or above another file.
pub fn nearest<'f>(files: &'f FilesByName, from: &str, names: &[&str]) -> Option<&'f String> {
    let folders = from.rmatch_indices('/').map(|(at, _)| &from[..=at]).chain([""]);
    let mut paths = folders.flat_map(|folder| names.iter().map(move |name| format!("{folder}{name}")));
    paths.find_map(|path| Some(files.get_key_value(&path)?.0))
}

/// The files that the build or the runtime reads beside the sources, such as a Makefile's inputs or jars.
fn support_files<'f>(
    files: &'f FilesByName,
    lead: &SourceFile,
    makefile: Option<&'f String>,
) -> Vec<&'f String> {
    if let Some(makefile) = makefile {
        // A stale object or executable would pass for up to date.
        let is_input = |name: &str, path: &Path| {
            path.metadata().is_ok_and(|metadata| metadata.len() <= MAX_SUPPORT_BYTES)
                && (name.ends_with(".a") || !is_binary(path))
        };
        let beneath = files.iter().filter(|(name, _)| name.starts_with(folder_of(makefile)));
        return beneath.filter(|(name, path)| is_input(name, path)).map(|(name, _)| name).collect();
    }
    match Grammar::of(&lead.language) {
        Some(Grammar::Java) => {
            let project =
                lead.name.split_once("src/main/").map(|(project, _)| format!("{project}{RESOURCES}"));
            let is_resource = |name: &str| project.as_ref().is_some_and(|folder| name.starts_with(folder));
            files.keys().filter(|name| is_library_jar(name, &lead.name) || is_resource(name)).collect()
        }
        Some(Grammar::JavaScript) => Vec::from_iter(nearest(files, &lead.name, &["package.json"])),
        _ if lead.language.is_source("a.go") => Vec::from_iter(nearest(files, &lead.name, &["go.mod"])),
        _ => Vec::new(),
    }
}

/// Whether a jar is in a `lib` folder, or in a folder at or above the main file. A jar elsewhere belongs to a
/// build tool, or is its output.
fn is_library_jar(name: &str, start: &str) -> bool {
    let folder = folder_of(name);
    let is_in_lib = folder.split('/').any(|part| ["lib", "libs"].contains(&part));
    name.ends_with(".jar") && (is_in_lib || start.starts_with(folder))
}

fn name_on_class_path(name: &str) -> String {
    match name.split_once(RESOURCES) {
        Some((_, resource)) => resource.into(),
        None => format!("lib/{}", file_of(name).replace(':', "_")),
    }
}

/// The folder above the Python package that a file is in.
fn package_root<'n>(files: &FilesByName, name: &'n str) -> Option<&'n str> {
    let above = |folder: &'n str| Some(folder_of(folder.strip_suffix('/')?));
    let is_package = |folder: &&str| files.contains_key(&format!("{folder}__init__.py"));
    let mut root = above(folder_of(name))?;
    while let Some(higher) = Some(root).filter(is_package).and_then(above) {
        root = higher;
    }
    Some(root)
}

/// Makes a program of all the files in and beneath the folder of a project's manifest, such as `Cargo.toml`.
pub fn project(
    all: &FilesByName,
    manifest: &str,
    language: Arc<Language>,
    user_files: &UserFiles,
) -> Result<FoundProgram> {
    let root = folder_of(manifest);
    let names = Vec::from_iter(all.keys().filter(|name| name.starts_with(root)).cloned());
    let (mut files, mut layout, mut reading) = (BTreeMap::new(), Layout::default(), None);
    for name in &names {
        let (own, bytes) = (name[root.len()..].to_owned(), read(&all[name])?);
        // A vendored file must keep the checksum that it has.
        if own.starts_with("vendor/") {
            layout.support.insert(own.clone());
            files.insert(own, bytes);
        } else if language.is_source(name) {
            let (text, own_reading) = as_source(&all[name], name, bytes, user_files)?;
            reading = reading.or(own_reading);
            files.insert(own, text);
        } else {
            layout.working_files.insert(own.clone(), own.clone());
            files.insert(own, bytes);
        }
        ensure_within_limits(Path::new(manifest), &files)?;
    }
    let start = format!("{root}src/main.rs");
    let path = Path::new(if all.contains_key(&start) { start.as_str() } else { manifest });
    let mut source = Source { layout, reading, ..Source::new(path, language, files) };
    with_vendored_crates(&mut source);
    Ok(FoundProgram::new(source, names))
}

/// A zip often lacks the hidden folder that tells Cargo of the vendored crates.
pub fn with_vendored_crates(source: &mut Source) {
    let has = |folder: &str| source.files.keys().any(|name| name.starts_with(folder));
    if has("vendor/") && !has(".cargo/") {
        source.layout.support.insert(".cargo/config.toml".into());
        source.files.insert(".cargo/config.toml".into(), VENDOR_CONFIG.as_bytes().into());
    }
}
