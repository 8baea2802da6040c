//! Which file of a hand-in refers to which.

use super::outline::{Import, Lookup, Outline};
use crate::error::Result;
use crate::files::{Content, UserFiles};
use crate::program::language::Language;
use crate::program::source::files::{as_source, read, usual_name};
use crate::program::source::names::{self, distance, folder_of, joined, loosely};
use crate::program::syntax::Grammar;
use crate::text::encoding::Reading;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The names of a hand-in's files that can be read, and where each is.
pub type FilesByName = BTreeMap<String, PathBuf>;

/// A source, or a file that a source imports. The graph calls these its units.
pub struct SourceFile {
    /// The file's name as it was handed in.
    pub name: String,
    /// The name that the compiler needs the file to have.
    pub staged_name: String,
    pub language: Arc<Language>,
    pub text: Arc<[u8]>,
    pub reading: Option<Reading>,
    pub outline: Outline,
    pub references: Vec<FileReference>,
}

#[derive(Clone)]
pub struct FileReference {
    pub to: usize,
    /// The reference is an import or an include, and not only a use of a name that the other file defines.
    pub is_import: bool,
    /// The language finds the file only if this folder is on its search path.
    pub search_folder: Option<String>,
    /// The language looks for the file under this other name.
    pub alias: Option<String>,
}

impl FileReference {
    /// An import of `file` that finds the unit called `name`, from that unit's own folder.
    pub fn as_file_beside(to: usize, name: &str, file: &str) -> FileReference {
        let alias = Some(format!("{}{file}", folder_of(name))).filter(|alias| alias != name);
        FileReference { to, is_import: true, search_folder: Some(folder_of(name).into()), alias }
    }
}

pub struct Graph<'a> {
    pub files: &'a FilesByName,
    pub user_files: &'a UserFiles,
    /// The hand-in's sources come first, and then the other files that are imported, such as headers.
    pub units: Vec<SourceFile>,
    by_name: HashMap<String, usize>,
    /// The files' full names, by their last part in the form that `loosely` gives.
    by_file_name: HashMap<String, Vec<&'a String>>,
    definers: HashMap<String, Vec<usize>>,
}

impl SourceFile {
    pub fn read(
        name: &str,
        path: &Path,
        language: Arc<Language>,
        user_files: &UserFiles,
    ) -> Result<SourceFile> {
        let (text, reading) = as_source(path, name, read(path)?, user_files)?;
        let outline = user_files.learned.get(&(language.digest_of_syntax(), name, &text), || {
            Outline::of(&language, name, &String::from_utf8_lossy(&text))
        });
        let staged_name = usual_name(&language, name, &text);
        Ok(SourceFile {
            name: name.into(),
            staged_name,
            language,
            text,
            reading,
            outline,
            references: Vec::new(),
        })
    }

    /// C and C++ link with each other.
    pub fn builds_with(&self, other: &SourceFile) -> bool {
        let grammar = Grammar::of(&self.language);
        self.language.id == other.language.id || grammar.is_some() && grammar == Grammar::of(&other.language)
    }

    pub fn clashes_with(&self, other: &SourceFile) -> bool {
        let own = self.outline.defines.iter().filter(|definition| !definition.signature.is_empty());
        let signatures: BTreeSet<&String> = own.map(|definition| &definition.signature).collect();
        other.outline.defines.iter().any(|definition| signatures.contains(&definition.signature))
    }
}

impl<'a> Graph<'a> {
    /// `drivers` are a problem's own files, which may include a header that no source of the hand-in does.
    pub fn new(
        files: &'a FilesByName,
        sources: Vec<SourceFile>,
        drivers: &[&SourceFile],
        user_files: &'a UserFiles,
    ) -> Result<Graph<'a>> {
        let (by_name, by_file_name, definers) = Default::default();
        let mut graph = Graph { files, user_files, units: Vec::new(), by_name, by_file_name, definers };
        for name in files.keys() {
            let file_name = names::file_of(name);
            let without_txt = file_name.strip_suffix(".txt").filter(|inner| inner.contains('.'));
            graph.by_file_name.entry(loosely(without_txt.unwrap_or(file_name))).or_default().push(name);
        }
        for unit in sources {
            for definition in unit.outline.defines.iter().filter(|_| !unit.outline.stands_alone) {
                graph.definers.entry(definition.name.clone()).or_default().push(graph.units.len());
            }
            graph.add(unit);
        }
        for driver in drivers {
            graph.add_imported(graph.imported_by(driver), &driver.language)?;
        }
        // Linking a unit may add more units, such as headers, whose imports are then followed in turn.
        let mut next = 0;
        while next < graph.units.len() {
            graph.link(next)?;
            next += 1;
        }
        Ok(graph)
    }

    fn add(&mut self, unit: SourceFile) -> usize {
        self.by_name.insert(unit.name.clone(), self.units.len());
        self.units.push(unit);
        self.units.len() - 1
    }

    fn imported_by(&self, unit: &SourceFile) -> Vec<&'a String> {
        unit.outline.imports.iter().filter_map(|import| Some(self.resolve(&unit.name, import)?.0)).collect()
    }

    fn add_imported(&mut self, names: Vec<&String>, language: &Arc<Language>) -> Result<()> {
        for name in names {
            if !self.by_name.contains_key(name) && !is_binary(&self.files[name]) {
                self.add(SourceFile::read(name, &self.files[name], language.clone(), self.user_files)?);
            }
        }
        Ok(())
    }

    /// A reference to the file that an import of `path` finds from the top of the hand-in.
    pub fn reference_to(&self, path: &str) -> Option<FileReference> {
        let (name, reference) =
            self.resolve("", &Import { paths: vec![path.into()], lookup: Lookup::SearchPath })?;
        Some(FileReference { to: *self.by_name.get(name)?, ..reference })
    }

    fn link(&mut self, at: usize) -> Result<()> {
        self.add_imported(self.imported_by(&self.units[at]), &self.units[at].language.clone())?;
        self.units[at].references = self.references_of(&self.units[at]);
        self.units[at].references.retain(|reference| reference.to != at);
        Ok(())
    }

    /// The references from `unit` to the hand-in's files. `unit` may be from outside the
    /// hand-in, such as a problem's driver.
    pub fn references_of(&self, unit: &SourceFile) -> Vec<FileReference> {
        let import = |import: &Import| {
            let (name, reference) = self.resolve(&unit.name, import)?;
            Some(FileReference { to: *self.by_name.get(name)?, ..reference })
        };
        let own: BTreeSet<&String> = unit.outline.defines.iter().map(|definition| &definition.name).collect();
        let is_java = Grammar::of(&unit.language) == Some(Grammar::Java);
        let mut used = BTreeSet::new();
        for name in unit.outline.uses.iter().filter(|name| !own.contains(name)) {
            let definers = self.definers.get(name).into_iter().flatten().copied();
            let definers = Vec::from_iter(definers.filter(|&at| self.units[at].builds_with(unit)));
            // Java takes a class of the file's own package before any other.
            let is_beside = |at: &usize| distance(&unit.name, &self.units[*at].name) == 0;
            let only_beside = is_java && definers.iter().any(is_beside);
            used.extend(definers.into_iter().filter(|at| !only_beside || is_beside(at)));
        }
        let by_name = used.into_iter().map(|to| FileReference {
            to,
            is_import: false,
            search_folder: None,
            alias: None,
        });
        unit.outline.imports.iter().filter_map(import).chain(by_name).collect()
    }

    /// The file that an import means, and a reference that lacks only its `to`.
    fn resolve(&self, importer: &str, import: &Import) -> Option<(&'a String, FileReference)> {
        let own_folder = folder_of(importer);
        let found = import.paths.iter().flat_map(|path| {
            let namesakes =
                self.by_file_name.get(&loosely(path.rsplit(['/', '\\']).next().unwrap_or_default()));
            namesakes.into_iter().flatten().filter_map(move |&name| {
                let folder = search_folder(name, path, own_folder, import.lookup)?;
                // A backslash is part of the name to a compiler on Linux.
                let expected =
                    if path.contains('\\') { format!("{folder}{path}") } else { joined(folder, path)? };
                Some((name, folder, expected))
            })
        });
        let (name, folder, expected) = found.min_by_key(|(name, folder, expected)| {
            (*folder != own_folder, *name != expected, distance(importer, name))
        })?;
        let needs_folder = folder != own_folder || import.lookup == Lookup::SearchPath;
        let (search_folder, alias) =
            (needs_folder.then(|| folder.into()), (*name != expected).then_some(expected));
        Some((name, FileReference { to: 0, is_import: true, search_folder, alias }))
    }

    /// `roots` and all the units that they use, directly or not. An `excluded` unit is
    /// neither kept nor followed.
    pub fn reach(&self, roots: &[usize], excluded: &BTreeSet<usize>) -> BTreeSet<usize> {
        self.reach_through(roots, excluded, |_| true)
    }

    pub fn reach_through(
        &self,
        roots: &[usize],
        excluded: &BTreeSet<usize>,
        follows: impl Fn(&FileReference) -> bool,
    ) -> BTreeSet<usize> {
        let (mut reached, mut pending) = (BTreeSet::new(), roots.to_vec());
        while let Some(at) = pending.pop() {
            if !excluded.contains(&at) && reached.insert(at) {
                pending.extend(
                    self.units[at]
                        .references
                        .iter()
                        .filter(|reference| follows(reference))
                        .map(|reference| reference.to),
                );
            }
        }
        reached
    }
}

/// The folder from which `path` leads to the file called `name`.
fn search_folder<'n>(name: &'n str, path: &str, own_folder: &'n str, lookup: Lookup) -> Option<&'n str> {
    let leads_there = |folder: &&str| {
        joined(folder, path).is_some_and(|to| folder_of(&to).eq_ignore_ascii_case(folder_of(name)))
    };
    let above = name.rmatch_indices('/').map(|(at, _)| &name[..=at]).chain([""]);
    std::iter::once(own_folder).chain(above.filter(|_| lookup != Lookup::Beside)).find(leads_there)
}

/// A compiled program called `queue` is not what `#include <queue>` means.
pub fn is_binary(path: &Path) -> bool {
    let start = Content::File(path.into()).read(8192).unwrap_or_default();
    start.contains(&0) && encoding_rs::Encoding::for_bom(&start).is_none()
}
