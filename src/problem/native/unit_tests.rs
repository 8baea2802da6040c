//! `[unit_tests]`: the teacher's test files, and a test of ours for each test in them.

use super::ManifestFile;
use crate::error::Result;
use crate::problem::{Test, TestKind, folder};
use crate::program::unit_tests::{Framework, UnitTest, UnitTestSetup};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use toml::Spanned;

const MAX_FILES: usize = 1000;

/// The tests in each test file.
pub type ListedTests = BTreeMap<PathBuf, Vec<UnitTest>>;

/// The tests are the teacher's own test files, in tests/sample and tests/secret.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UnitTestsTable {
    #[schemars(with = "Framework")]
    pub framework: Spanned<Framework>,
    /// For the framework "command": it writes JUnit XML to {report}. {file} is a test file, and {test} one
    /// test's name, or nothing when all are to run.
    command: Option<String>,
    /// The module or crate that the tests import, where their imports do not tell.
    module: Option<String>,
}

impl UnitTestsTable {
    pub fn setup(&self, file: &ManifestFile) -> Result<UnitTestSetup> {
        let framework = *self.framework.get_ref();
        if (framework == Framework::Command) != self.command.is_some() {
            return Err(file.blame(&self.framework, "`command` goes with `framework = \"command\"`"));
        } else if self.command.as_ref().is_some_and(|line| !line.contains("{report}")) {
            return Err(file
                .blame(&self.framework, "the command must write JUnit XML to {report}")
                .help("put {report} where it takes that file's name"));
        }
        Ok(UnitTestSetup { framework, command: self.command.clone(), module: self.module.clone() })
    }
}

/// Until they are `listed`, each file that may hold tests stands for them.
pub fn find(setup: &UnitTestSetup, file: &ManifestFile, listed: Option<&ListedTests>) -> Result<Vec<Test>> {
    let root = file.folder.join("tests");
    let all = folder::files(&root)?;
    let all = Vec::from_iter(
        all.iter().filter(|(name, _)| !name.contains("__pycache__/") && !name.ends_with(".class")),
    );
    if all.len() > MAX_FILES {
        return Err(crate::error::Error::input(format!(
            "{} has more than the limit of {MAX_FILES} files",
            root.display()
        )));
    }
    let is_sample = |name: &str| name.starts_with("sample/");
    let staged =
        |name: &str| name.strip_prefix("sample/").or(name.strip_prefix("secret/")).unwrap_or(name).to_owned();
    let has_secret_folder = all.iter().any(|(name, _)| name.starts_with("secret/"));
    let holds_tests =
        |path: &PathBuf| listed.and_then(|it| it.get(path)).is_none_or(|tests| !tests.is_empty());
    let mut tests = Vec::new();
    for (name, path) in all.iter().filter(|(name, _)| setup.may_hold_tests(name)) {
        // A program can read the files that run with it, so no secret one runs with a sample.
        let is_shared = |other: &str, path| {
            has_secret_folder
                && !other.starts_with("secret/")
                && !(setup.may_hold_tests(other) && holds_tests(path))
                || other == "conftest.py"
        };
        let mut beside = Vec::from_iter(
            all.iter().filter(|(other, path)| !is_sample(name) || is_sample(other) || is_shared(other, path)),
        );
        beside.sort_by_key(|(other, _)| is_sample(other) == is_sample(name));
        let files =
            BTreeMap::from_iter(beside.into_iter().map(|(other, path)| (staged(other), path.clone())));
        let stem = name.rsplit_once('.').map_or(&**name, |(stem, _)| stem);
        let whole_file = [UnitTest { file: staged(name), ..UnitTest::default() }];
        let units = listed.map_or(&whole_file[..], |listed| listed.get(path).map_or(&[], |units| units));
        tests.extend(units.iter().map(|unit| Test {
            name: format!("{stem}/{}", unit.name).trim_end_matches('/').into(),
            is_sample: is_sample(name),
            kind: TestKind::Unit(unit.clone()),
            input: path.clone(),
            files: files.clone().into_iter().collect(),
            ..Test::default()
        }));
    }
    Ok(tests)
}
