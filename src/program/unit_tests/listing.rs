//! Finds the tests in a test file. No student's program takes part.

use super::{Framework, TestFiles, UnitTest, UnitTestSetup, cargo, command, junit, python};
use crate::cache::{Cache, Key};
use crate::error::{Context, Error, Result};
use crate::files::Digest;
use crate::program::{Builder, Catalog, Source};
use crate::sandbox::{ResourceLimits, Sandbox};
use crate::text::clip;
use std::collections::HashMap;

const MAX_TESTS_IN_FILE: usize = 5000;
const MAX_NAME_BYTES: usize = 120;

pub struct Lister<'a> {
    pub builder: &'a Builder,
    pub sandbox: &'a Sandbox,
    pub cache: &'a Cache,
    pub catalog: &'a Catalog,
    pub setup: &'a UnitTestSetup,
    /// The problem's right solution, if it has one.
    pub reference: &'a (dyn Fn() -> Option<Result<Source>> + Sync),
    pub limits: ResourceLimits,
}

impl Lister<'_> {
    pub fn tests_in(&self, file: &str, files: &TestFiles) -> Result<Vec<UnitTest>> {
        let mut tests = match self.setup.framework {
            Framework::Junit => junit::list(file, files)?,
            Framework::Cargo => cargo::list(file, files)?,
            Framework::Pytest | Framework::Unittest => python::list(self, file, files)?,
            Framework::Command => command::list(self, file, files)?,
        };
        if tests.len() > MAX_TESTS_IN_FILE {
            return Err(Error::input(format!("it has more than the limit of {MAX_TESTS_IN_FILE} tests")));
        }
        let mut counts: HashMap<String, usize> = HashMap::new();
        for test in &mut tests {
            test.name = clip(&test.name.replace(['/', '\\', '\n'], "_"), MAX_NAME_BYTES);
            let count = counts.entry(test.name.clone()).and_modify(|it| *it += 1).or_insert(1);
            if *count > 1 {
                test.name += &format!("#{count}");
            }
        }
        Ok(tests)
    }

    /// Keeps a listing that takes a run. `tools` covers what else decides it.
    pub(super) fn cached(
        &self,
        file: &str,
        files: &TestFiles,
        tools: Digest,
        list: impl FnOnce() -> Result<Vec<UnitTest>>,
    ) -> Result<Vec<UnitTest>> {
        let digests = files.0.iter().map(|(name, it)| Ok((name, it.digest().or_judge("read a test file")?)));
        let digests = digests.collect::<Result<Vec<_>>>()?;
        let key = Key::UnitTests { files: Digest::of(&(file, digests, self.setup, tools)) };
        match self.cache.record(key) {
            Some(known) => Ok(known),
            None => list().inspect(|tests| self.cache.put_record(key, tests)),
        }
    }
}
