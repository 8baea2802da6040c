//! What is compared: each student's or team's sources.

use crate::program::{Grammar, Language};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

#[derive(Clone, Default, Hash)]
pub struct Work {
    pub id: String,
    pub name: String,
    pub team: Option<String>,
    /// The work is from an earlier year, so it is paired only with this year's works.
    pub is_earlier: bool,
    pub files: Vec<Arc<CodeFile>>,
    /// A test's name, and the wrong output that the program gave on it.
    pub wrong_outputs: Vec<(String, String)>,
}

pub struct CodeFile {
    pub name: String,
    pub language: Arc<Language>,
    pub text: String,
}

impl Hash for CodeFile {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.name, self.language.digest_of_syntax(), &self.text).hash(hasher);
    }
}

impl CodeFile {
    /// Variants of a language are compared with each other, and so are C and C++.
    pub(super) fn compared_as(&self) -> String {
        match Grammar::of(&self.language) {
            Some(grammar) => format!("{grammar:?}"),
            None => self.language.source_extensions().next().unwrap_or_default().into(),
        }
    }
}

impl Work {
    pub(super) fn label(&self) -> String {
        if self.name.is_empty() || self.name == self.id {
            self.id.clone()
        } else {
            format!("{} ({})", self.name, self.id)
        }
    }

    pub(super) fn may_pair_with(&self, other: &Work) -> bool {
        !(self.is_earlier && other.is_earlier) && (self.team.is_none() || self.team != other.team)
    }

    pub(super) fn files_in(&self, language: &str) -> Vec<&Arc<CodeFile>> {
        self.files.iter().filter(|file| file.compared_as() == language).collect()
    }

    /// The texts are sorted, since a copier may rename files.
    pub(super) fn texts(&self) -> Vec<&str> {
        let mut texts = Vec::from_iter(self.files.iter().map(|file| file.text.trim()));
        texts.sort_unstable();
        texts
    }
}

/// One copy of each file that is not blank, with the indexes of the works that have its very text.
pub(super) fn holders_of_files<'a>(
    works: impl Iterator<Item = &'a Work>,
) -> Vec<(&'a Arc<CodeFile>, BTreeSet<usize>)> {
    let mut holders = BTreeMap::<&str, (&Arc<CodeFile>, BTreeSet<usize>)>::new();
    for (at, work) in works.enumerate() {
        for file in work.files.iter().filter(|file| !file.text.trim().is_empty()) {
            holders.entry(file.text.trim()).or_insert((file, BTreeSet::new())).1.insert(at);
        }
    }
    holders.into_values().collect()
}
