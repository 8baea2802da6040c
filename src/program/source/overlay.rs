//! Lays a problem's own files, such as a driver or a header, over a submission.

use super::files::read;
use super::names::{file_of, stem_of};
use super::{Source, compiled_files, fill_in, is_called_main};
use crate::error::Result;
use crate::program::language::{EntryKind, extension};
use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

impl Source {
    /// Adds a problem's files, which replace any of the submission's files with the same name.
    pub fn add(&mut self, files: &[(String, PathBuf)], constants: &BTreeMap<String, String>) -> Result<()> {
        let mut added = BTreeMap::new();
        for (name, path) in files {
            fill_in(added.entry(name.clone()).or_insert(read(path)?), constants);
        }
        let sources = Vec::from_iter(added.keys().filter(|name| self.language.is_source(name)).cloned());
        let included = self.included_by(&added);
        if let Some(driver) = sources.iter().find(|name| is_called_main(name)) {
            self.name_lone_file_for(&added[driver], &included);
            (self.layout.start, self.layout.module) = (Some(driver.clone()), None);
        }
        // The author's Makefile knows nothing of the added sources, so it is ignored unless
        // the course requires it.
        if !sources.is_empty() && self.layout.make_target.is_none() {
            self.layout.makefile = None;
        }
        if !sources.is_empty() && self.language.project_file.is_none() {
            let own = compiled_files(self).into_iter().filter(|name| self.language.is_source(name));
            let compiled = own.chain(&sources).filter(|name| !included.contains(file_of(name)));
            self.layout.compiled = Some(compiled.cloned().collect());
        }
        for (name, bytes) in added {
            let layout = &mut self.layout;
            match extension(&name) {
                Some("jar") => drop(layout.class_path.insert(name.clone(), name.clone())),
                Some("a" | "o") if self.language.folder_flags.is_some() => layout.linked.push(name.clone()),
                _ if self.language.is_companion(&name) && !layout.search_folders.contains(&String::new()) => {
                    layout.search_folders.push(String::new())
                }
                _ => {}
            }
            layout.optional.remove(&name);
            layout.given.insert(name.clone());
            self.files.insert(name, bytes);
        }
        Ok(())
    }

    /// The names of the submission's files that the problem's C or C++ files include.
    fn included_by(&self, added: &BTreeMap<String, Arc<[u8]>>) -> BTreeSet<String> {
        static INCLUDE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"(?m)^\s*#\s*include\s*"([^"]+)""#).expect("it is valid"));
        let code = added
            .iter()
            .filter(|(name, _)| self.language.is_source(name) || self.language.is_companion(name));
        let names = code.flat_map(|(_, bytes)| {
            let text = String::from_utf8_lossy(bytes);
            Vec::from_iter(INCLUDE.captures_iter(&text).map(|found| file_of(&found[1]).to_owned()))
        });
        names.filter(|name| !added.keys().any(|own| file_of(own) == name)).collect()
    }

    /// A lone file takes the name under which the driver includes it. It keeps its own name if the driver
    /// mentions that, and is otherwise called `solution`.
    fn name_lone_file_for(&mut self, driver: &[u8], included: &BTreeSet<String>) {
        let Some(lone) = self.only_file().filter(|_| self.language.entry != EntryKind::JavaClass).cloned()
        else {
            return;
        };
        let (real, driver) = (file_of(self.real_name(&lone)).to_owned(), String::from_utf8_lossy(driver));
        let mentions = |stem: &str| {
            driver
                .split(|character: char| !character.is_alphanumeric() && character != '_')
                .any(|word| word == stem)
        };
        let is_missing = |name: &&String| !self.files.keys().any(|own| file_of(own) == *name);
        let name = match Vec::from_iter(included.iter().filter(is_missing))[..] {
            _ if included.contains(&real) => real,
            [missing] => missing.clone(),
            _ if mentions(&stem_of(&real)) && !is_called_main(&real) && !mentions("solution") => real,
            _ => format!("solution.{}", extension(&lone).unwrap_or_default()),
        };
        if name != file_of(&lone) {
            self.stage_as(&lone, &name);
        }
    }
}
