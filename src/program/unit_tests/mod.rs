//! A teacher's unit tests: what a file of them holds, and how one is run with a program.
//!
//! Each test gets a process of its own. A driver of ours reports its end on a line that starts with
//! a random token, so that what the program prints, and an early exit, earn nothing.

mod cargo;
mod command;
mod junit;
mod listing;
mod python;
mod run;
mod token;

pub use listing::Lister;
pub use run::{UnitEnding, UnitRun};

use super::language::Catalog;
use super::source::Source;
use super::source::names::{file_of, is_called_test};
use super::source::syntax::Grammar;
use crate::error::{Context, Result};
use crate::files::Content;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

/// Where our drivers are, among a run's or a build's files.
const OUR_FOLDER: &str = ".grade/";
const MAX_FILE_BYTES: u64 = 4 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    Pytest,
    Unittest,
    /// JUnit 4 or 5, as each file's imports say.
    Junit,
    Cargo,
    /// Any command that writes JUnit XML.
    Command,
}

impl fmt::Display for Framework {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct UnitTestSetup {
    pub framework: Framework,
    pub command: Option<String>,
    /// The name under which the tests import a program of one file.
    pub module: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct UnitTest {
    pub file: String,
    /// Unique in its file.
    pub name: String,
    /// What the framework's driver finds it by.
    pub selector: Vec<String>,
    /// What its file needs beside the tests: the program's modules or crate, or JUnit's row of the language table.
    pub needs: Vec<String>,
}

/// A test file and the files that run with it, by name.
pub struct TestFiles(BTreeMap<String, Content>);

impl FromIterator<(String, Content)> for TestFiles {
    fn from_iter<I: IntoIterator<Item = (String, Content)>>(files: I) -> Self {
        TestFiles(files.into_iter().collect())
    }
}

impl TestFiles {
    /// The texts of those whose names end so.
    fn texts(&self, ending: &str) -> Result<BTreeMap<&str, String>> {
        let wanted = self.0.iter().filter(|(name, _)| name.ends_with(ending));
        wanted
            .map(|(name, content)| {
                let bytes = content.read(MAX_FILE_BYTES).or_judge(format_args!("read {name}"))?;
                Ok((&**name, crate::text::encoding::decode(&bytes, name).into()))
            })
            .collect()
    }
}

impl UnitTestSetup {
    pub fn may_hold_tests(&self, name: &str) -> bool {
        let is_support = ["conftest.py", "__init__.py", "mod.rs"].contains(&file_of(name));
        !is_support
            && match self.framework {
                Framework::Pytest | Framework::Unittest => name.ends_with(".py"),
                Framework::Junit => name.ends_with(".java"),
                Framework::Cargo => name.ends_with(".rs"),
                Framework::Command => is_called_test(name),
            }
    }

    /// The program as the tests use it. `added` are the problem's own files among its files.
    /// The inner error is the program's fault, in words.
    pub fn library(
        &self,
        mut source: Source,
        tests: &[&UnitTest],
        added: &[(String, PathBuf)],
        catalog: &Catalog,
    ) -> Result<Result<Source, String>> {
        let wanted = match self.framework {
            Framework::Pytest | Framework::Unittest => Some((Grammar::Python, "Python")),
            Framework::Junit => Some((Grammar::Java, "Java")),
            Framework::Cargo => Some((Grammar::Rust, "Rust")),
            Framework::Command => None,
        };
        if let Some((_, name)) = wanted.filter(|(it, _)| Grammar::of(&source.language) != Some(*it)) {
            return Ok(Err(format!(
                "The tests are for a program in {name}, and this is {}.",
                source.language.name
            )));
        }
        (source.layout.is_library, source.layout.makefile) = (true, None);
        match self.framework {
            Framework::Pytest => source.language = catalog.by_id("pytest")?,
            Framework::Unittest => {}
            Framework::Junit => junit::prepare_library(&mut source, tests, added, catalog)?,
            Framework::Cargo => cargo::prepare_library(&mut source, self, tests, catalog)?,
            Framework::Command => source = command::library(source),
        }
        Ok(Ok(source))
    }

    pub fn without_our_paths(text: &str) -> String {
        text.replace(OUR_FOLDER, "")
    }
}
