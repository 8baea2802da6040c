//! `[unit_tests]`, and the teacher's test files.

use super::ManifestFile;
use crate::error::{Error, Result};
use crate::files::{Content, UserFiles};
use crate::problem::{Kind, Problem, Test, TestKind, TestOrigin, folder};
use crate::program::frameworks::{FrameworkName, UnitTest, UnitTestSetup};
use crate::text::encoding::decode_as;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use toml::Spanned;

const MAX_FILES: usize = 1000;
const MAX_READ_BYTES: u64 = 1 << 20;

/// The tests are the teacher's own test files, in tests/sample and tests/secret.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UnitTestsTable {
    #[schemars(with = "FrameworkName")]
    pub framework: Spanned<FrameworkName>,
    /// For the framework "command": the command that runs the tests and writes JUnit XML to {report}. {file}
    /// is a test file, and {test} one test's name, or nothing when all are to run.
    command: Option<String>,
    /// For the framework "command": a command that runs first, once for each {file}. No test
    /// is charged its time.
    build: Option<String>,
    /// The module or crate that the tests import, where a run of them does not tell.
    module: Option<String>,
    /// Each test runs in a process of its own. By default a file runs whole, as its framework runs it.
    isolate: Option<bool>,
}

impl UnitTestsTable {
    pub fn setup(&self, file: &ManifestFile) -> Result<UnitTestSetup> {
        let framework = *self.framework.get_ref();
        let is_command = framework == FrameworkName::Command;
        if is_command != self.command.is_some() || self.build.is_some() && !is_command {
            return Err(
                file.blame(&self.framework, "`command` and `build` go with `framework = \"command\"`")
            );
        } else if self.command.as_ref().is_some_and(|line| !line.contains("{report}")) {
            return Err(file
                .blame(&self.framework, "the command must write JUnit XML to {report}")
                .help("put {report} where the command takes the XML file's name"));
        }
        // A teacher may write the module as its file's name.
        let ending = framework
            .framework()
            .module_extension()
            .map_or(String::new(), |extension| format!(".{extension}"));
        let module = self.module.as_ref().map(|name| name.trim_end_matches(&ending).replace('/', "."));
        if module.as_ref().is_some_and(|name| name.split('.').any(str::is_empty)) {
            return Err(file.blame(&self.framework, "`module` is a name such as \"calc\" or \"shop.prices\""));
        }
        let (command, build, isolate) =
            (self.command.clone(), self.build.clone(), self.isolate.unwrap_or(false));
        Ok(UnitTestSetup { framework, command, build, module, isolate, reading: None })
    }
}

/// A placeholder test for each file that may hold unit tests. The placeholders stay until a run lists
/// the tests in each file.
pub fn files_of_tests(
    problem: &mut Problem,
    setup: &UnitTestSetup,
    root: &Path,
    user_files: &UserFiles,
) -> Result<Vec<Test>> {
    let mut all = folder::files(root)?;
    all.retain(|(name, _)| !name.ends_with(".class"));
    // Such files as a Cargo package's manifest and vendored crates are added to every submission.
    let package = Vec::from_iter(all.extract_if(.., |(name, _)| setup.framework().is_needed_to_build(name)));
    if !package.is_empty() {
        let has_own = ["rust", "cargo"].into_iter().find(|id| problem.spec.includes.contains_key(*id));
        problem.spec.includes.entry(has_own.unwrap_or("default").into()).or_default().extend(package);
    }
    if all.len() > MAX_FILES {
        return Err(Error::input(format!("{} has more than the limit of {MAX_FILES} files", root.display())));
    }
    let is_sample = |name: &str| name.starts_with("sample/");
    let staged =
        |name: &str| name.strip_prefix("sample/").or(name.strip_prefix("secret/")).unwrap_or(name).to_owned();
    let start_of = |path: &Path| Content::File(path.into()).read(MAX_READ_BYTES).unwrap_or_default();
    let mut sources = all.iter().filter(|(name, _)| setup.framework().may_hold_tests(&staged(name)));
    let reading = sources.find_map(|(name, path)| user_files.decoder.reading_of(&start_of(path), name));
    problem.spec.kind = Kind::UnitTests(UnitTestSetup { reading, ..setup.clone() });
    let speaks_of_tests = |name: &str, path: &Path| {
        format!("{} {}", staged(name), decode_as(reading, &start_of(path))).to_lowercase().contains("test")
    };
    let mut tests = Vec::new();
    for (name, path) in all
        .iter()
        .filter(|(name, path)| setup.framework().may_hold_tests(&staged(name)) && speaks_of_tests(name, path))
    {
        // A program can read the files that are staged with a test, so a sample is staged
        // with no secret file.
        let mut beside =
            Vec::from_iter(all.iter().filter(|(other, _)| !is_sample(name) || !other.starts_with("secret/")));
        beside.sort_by_key(|(other, _)| (other == name, is_sample(other) == is_sample(name)));
        let files =
            BTreeMap::from_iter(beside.into_iter().map(|(other, path)| (staged(other), path.clone())));
        tests.push(Test {
            name: name.rsplit_once('.').map_or(&**name, |(stem, _)| stem).into(),
            is_sample: is_sample(name),
            kind: TestKind::Unit(UnitTest { file: staged(name), ..UnitTest::default() }),
            origin: TestOrigin {
                input: path.clone(),
                files: files.into_iter().collect(),
                ..TestOrigin::default()
            },
            ..Test::default()
        });
    }
    Ok(tests)
}

/// The tests of the file that `whole_file` stands for, each with a name of its own.
pub fn tests_in(whole_file: &Test, listed: &[UnitTest]) -> Vec<Test> {
    const MAX_NAME_BYTES: usize = 120;
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    let test = |unit: &UnitTest| {
        let mut name = crate::text::clip(&unit.name.replace(['/', '\\', '\n'], "_"), MAX_NAME_BYTES);
        let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            name += &format!("#{count}");
        }
        Test {
            name: format!("{}/{name}", whole_file.name).trim_end_matches('/').into(),
            kind: TestKind::Unit(unit.clone()),
            ..whole_file.clone()
        }
    };
    listed.iter().map(test).collect()
}
