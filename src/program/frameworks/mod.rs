//! Runs a teacher's file of unit tests with a program. The framework itself says what the tests are and how
//! each one ends. Each framework has a file here, and most report through `streamed.rs`.

mod cargo;
mod command;
mod cpp;
mod file_job;
mod jest;
mod junit;
pub mod junit_xml;
mod python;
mod report;
mod streamed;
mod tampering;
mod token;

pub use file_job::{FileJob, TestLimits};
pub use report::{Ending, FileRun, Report, UnitTest, Visibility};
pub use tampering::signs_of_tampering;
pub use token::random_token;

use super::language::Catalog;
use super::source::Source;
use super::source::names::file_of;
use super::syntax::Grammar;
use crate::error::Result;
use crate::files::Digest;
use crate::text::messages::{Message, message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Where our drivers are, among a run's files.
const OUR_FOLDER: &str = ".grade/";

/// How a framework's tests find the program that they test.
#[derive(Clone, Copy, PartialEq)]
pub enum ProgramLookup {
    /// The tests import a file by its name, so a hand-in of one file is given that name.
    ByFileName,
    /// The tests name a class, whatever its file is called.
    ByClassName,
    /// The program is built apart from the tests, as a package that the tests name.
    AsPackage,
}

pub trait Framework: Sync {
    /// The id of the language that the framework tests, or `None` if it can test any language.
    fn language(&self) -> Option<&'static str>;

    fn program_lookup(&self) -> ProgramLookup {
        ProgramLookup::ByFileName
    }

    /// The extension of a file that the tests import as a module, such as `py`, if they import files so.
    fn module_extension(&self) -> Option<&'static str> {
        None
    }

    /// The packages that install the framework on Ubuntu, for an autograder's `setup.sh`.
    fn ubuntu_packages(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a teacher's file with this name may be a test file, and so is worth a run.
    fn may_hold_tests(&self, name: &str) -> bool;

    /// Whether a teacher's file with this name is needed to build any program at all, and so is added to each
    /// hand-in.
    fn is_needed_to_build(&self, _name: &str) -> bool {
        false
    }

    /// The source in the form that the tests use. Building it shows whether the program itself compiles.
    /// If the language's `compile` command uses `{main}`, a program of several files needs `layout.start`
    /// set.
    fn library(&self, source: Source, setup: &UnitTestSetup, catalog: &Catalog) -> Result<Source>;

    /// The file name and text of a program that builds and does nothing. What the tests fail to import with
    /// that program (`FileRun::unfound`) shows which name a student's file must have.
    fn empty_program(&self) -> Option<(&'static str, &'static str)>;

    /// Runs one test file with the program, and reports each test. `streamed::run` does that with a driver of
    /// ours, which lives in `support/`. `command.rs` shows the other way, which is to read the framework's
    /// JUnit XML.
    fn run(&self, job: &FileJob) -> Result<FileRun>;

    /// A digest of the tools that a run needs beside those of the program's own language.
    fn tools(&self, _job: &FileJob) -> Result<Option<Digest>> {
        Ok(None)
    }

    /// Whether a run depends on `FileJob::expected`.
    fn uses_expected_tests(&self) -> bool {
        false
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FrameworkName {
    Pytest,
    Unittest,
    /// JUnit 4 or 5, as each file's imports say.
    Junit,
    Cargo,
    /// GoogleTest, with GoogleMock.
    Gtest,
    /// Catch2, of version 2 or 3.
    Catch2,
    Jest,
    /// Any command that writes JUnit XML.
    Command,
}

impl FrameworkName {
    pub fn framework(self) -> &'static dyn Framework {
        match self {
            FrameworkName::Pytest => &python::Python::Pytest,
            FrameworkName::Unittest => &python::Python::Unittest,
            FrameworkName::Junit => &junit::Junit,
            FrameworkName::Cargo => &cargo::Cargo,
            FrameworkName::Gtest => &cpp::Cpp::Gtest,
            FrameworkName::Catch2 => &cpp::Cpp::Catch2,
            FrameworkName::Jest => &jest::Jest,
            FrameworkName::Command => &command::AnyCommand,
        }
    }
}

impl fmt::Display for FrameworkName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The fields up to `isolate` are the keys of `[unit_tests]`.
#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct UnitTestSetup {
    pub framework: FrameworkName,
    pub command: Option<String>,
    pub build: Option<String>,
    /// The module name under which the tests import a one-file program. If the problem does not state it, it
    /// is learned from a run.
    pub module: Option<String>,
    /// Each test gets a process of its own.
    pub isolate: bool,
    /// Set if a test file was saved in a code page.
    pub reading: Option<crate::text::encoding::Reading>,
}

impl UnitTestSetup {
    pub fn framework(&self) -> &'static dyn Framework {
        self.framework.framework()
    }

    /// The file that the tests import, such as `pkg/calc.py`. It is not known for a framework of any language.
    pub fn module_file(&self) -> Option<String> {
        self.framework().language()?;
        self.file_of_module(self.module.as_ref()?)
    }

    /// The file that holds a module with this dotted name, if the framework's tests import files.
    pub fn file_of_module(&self, module: &str) -> Option<String> {
        Some(format!("{}.{}", module.replace('.', "/"), self.framework().module_extension()?))
    }

    /// The source in the form that the tests use. The inner error tells the author that the
    /// program is in the wrong language.
    pub fn library(&self, mut source: Source, catalog: &Catalog) -> Result<Result<Source, Message>> {
        let wanted = self.framework().language().map(|id| catalog.by_id(id)).transpose()?;
        if let Some(wanted) = wanted.filter(|wanted| Grammar::of(wanted) != Grammar::of(&source.language)) {
            return Ok(Err(message!(
                "build-other-language",
                wanted = &wanted.name,
                found = &source.language.name
            )));
        }
        (source.layout.is_library, source.layout.makefile) = (true, None);
        self.framework().library(source, self, catalog).map(Ok)
    }

    /// Whether a file configures a test framework. Through such a file, a student could change which tests
    /// run and what is reported of them.
    pub fn is_framework_setting(name: &str) -> bool {
        const SETTINGS: &str = "conftest.py pytest.ini pytest.toml tox.ini setup.cfg pyproject.toml sitecustomize.py \
            usercustomize.py junit-platform.properties";
        SETTINGS.split_whitespace().any(|setting| setting == file_of(name))
            || ["jest.config.", "babel.config.", ".babelrc"]
                .iter()
                .any(|start| file_of(name).starts_with(start))
            || name.contains("META-INF/services/org.junit")
            || name.contains(".dist-info/")
            || name.contains(".egg-info/")
    }

    /// Where the hand-in has no file for `module`, its main file takes that name, and keeps its own
    /// extension.
    fn name_main_file(&self, source: Source) -> Source {
        let mut source = source.with_real_name();
        let main = source.only_file().or(source.layout.start.as_ref()).cloned();
        if let Some((module, main)) = self.module.as_ref().zip(main) {
            let (path, extension) =
                (module.replace('.', "/"), super::language::extension(&main).unwrap_or_default());
            let name = format!("{path}.{}", extension.to_lowercase());
            if !source.files.keys().any(|file| {
                *file == name || file.starts_with(&format!("{path}/")) && source.language.is_source(file)
            }) {
                source.stage_as(&main, &name);
            }
        }
        source
    }
}
