//! What a single file brings with it: the files that it includes or imports from its own folder or
//! from `../lib`. Nothing else there is read.

use super::assemble::{self, FoundProgram};
use super::graph::{FilesByName, Graph, SourceFile};
use super::members::Members;
use super::outline::Lookup;
use crate::error::{Context, Result};
use crate::files::{Content, UserFiles};
use crate::program::language::Language;
use crate::program::source::files;
use crate::program::source::names::{folder_of, joined};
use crate::program::syntax::Grammar;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const LIBRARY: &str = "lib/";
const MAX_NEIGHBOURS: usize = 1000;

pub struct NeighbourSearch<'a> {
    /// Further folders to look in.
    pub search_path: Vec<PathBuf>,
    /// Says whether a file, given by its real path, must not be read.
    pub is_off_limits: &'a dyn Fn(&Path) -> bool,
    pub user_files: &'a UserFiles,
}

/// A real folder, and what it is called among the program's files.
struct SearchFolder {
    name: String,
    folder: PathBuf,
}

/// The folders in which a lone file's includes are looked for, beside any search path: its own, and `../lib`.
pub fn neighbouring_folders(path: &Path) -> Result<[PathBuf; 2]> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path)).canonicalize().or_unreadable(path)?;
    let library = folder.with_file_name("lib");
    Ok([folder, library])
}

pub fn with_neighbours(
    path: &Path,
    language: &Arc<Language>,
    search: &NeighbourSearch,
) -> Result<FoundProgram> {
    let [folder, library] = neighbouring_folders(path)?;
    let own_name = format!("{}/", folder.file_name().unwrap_or("top".as_ref()).to_string_lossy());
    let name = format!("{own_name}{}", path.file_name().unwrap_or_default().to_string_lossy());
    let mut regions =
        vec![SearchFolder { name: own_name, folder }, SearchFolder { name: LIBRARY.into(), folder: library }];
    let searched = search.search_path.iter().zip(1..);
    regions.extend(
        searched
            .map(|(folder, number)| SearchFolder { name: format!("path-{number}/"), folder: folder.clone() }),
    );

    let mut found = FilesByName::from([(name.clone(), path.to_owned())]);
    let mut units = vec![SourceFile::read(&name, path, language.clone(), search.user_files)?];
    let mut next = 0;
    while next < units.len() && units.len() < MAX_NEIGHBOURS {
        for wanted in names_wanted_by(&units[next], &regions) {
            let file = locate(&wanted, &regions).filter(|_| !found.contains_key(&wanted));
            if let Some(file) =
                file.filter(|file| !(search.is_off_limits)(file) && is_code(&wanted, file, language))
            {
                units.push(SourceFile::read(&wanted, &file, language.clone(), search.user_files)?);
                found.insert(wanted, file);
            }
        }
        next += 1;
    }
    units.retain(|unit| unit.name == name || language.is_source(&unit.name));
    let graph = Graph::new(&found, units, &[], search.user_files)?;
    // A file that is only likely to be meant is left out again if the program does not build with it.
    let mut needed = BTreeSet::from([0]);
    while let Some(more) = needed
        .iter()
        .flat_map(|&at| &graph.units[at].references)
        .find(|reference| reference.is_import && !needed.contains(&reference.to))
    {
        needed.insert(more.to);
    }
    let optional = &graph.reach(&[0], &BTreeSet::new()) - &needed;
    assemble::assemble(&graph, &Members { start: Some(0), needed, optional, ..Members::default() })
}

fn names_wanted_by(unit: &SourceFile, regions: &[SearchFolder]) -> Vec<String> {
    let own_folder = folder_of(&unit.name);
    let imported = unit
        .outline
        .imports
        .iter()
        .flat_map(|import| import.paths.iter().map(move |path| (path, import.lookup)));
    let likely = unit.outline.likely_neighbours.iter().map(|path| (path, Lookup::BesideThenSearchPath));
    let names = imported.chain(likely).flat_map(|(path, lookup)| {
        let searched = regions.iter().map(|region| &*region.name).filter(move |_| lookup != Lookup::Beside);
        std::iter::once(own_folder).chain(searched).filter_map(move |folder| joined(folder, path))
    });
    names.collect()
}

/// The real path of the file called `name`, unless the name or a link leads out of its search folder, or to a
/// hidden file or folder.
fn locate(name: &str, regions: &[SearchFolder]) -> Option<PathBuf> {
    let (region, rest) =
        regions.iter().find_map(|region| Some((region, name.strip_prefix(&region.name)?)))?;
    let real = region.folder.join(rest).canonicalize().ok().filter(|real| real.is_file())?;
    let within = real.strip_prefix(region.folder.canonicalize().ok()?).ok()?;
    let is_hidden = within.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    (!is_hidden).then_some(real)
}

/// Only code may be brought in. An `#include` can name any file, such as an answer, and the compiler's
/// message would then show that file's text.
fn is_code(name: &str, path: &Path, language: &Language) -> bool {
    let real_name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_known = |name: &str| language.is_source(name) || language.is_companion(name);
    if is_known(name) && is_known(&real_name) {
        return true;
    } else if path.extension().is_some() || Grammar::of(language) != Some(Grammar::C) {
        return false;
    }
    let bytes = Content::File(path.into()).read(files::MAX_TEXT_BYTES).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let has_directive = text.lines().any(|line| {
        ["#include", "#pragma once", "#ifndef"].iter().any(|directive| line.starts_with(directive))
    });
    has_directive
        || text.contains(';') && Grammar::C.parse(&text).is_some_and(|tree| !tree.root_node().has_error())
}
