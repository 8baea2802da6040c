//! A program's earlier results, kept so that only what a change affects is run again.

use super::case::TestCase;
use super::limits::LanguageLimits;
use super::runner::TestRunner;
use super::test_run::TestRun;
use crate::cache::{Cache, Key};
use crate::check::Verdict;
use crate::files::Digest;
use crate::sync::lock;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

#[derive(Clone, Serialize, Deserialize)]
struct CachedRun {
    test_run: TestRun,
    limits: LanguageLimits,
}

pub struct ResultCache<'a> {
    cache: &'a Cache,
    key: Key<'a>,
    limits: LanguageLimits,
    earlier: HashMap<Digest, CachedRun>,
    added: Mutex<HashMap<Digest, CachedRun>>,
}

impl<'a> ResultCache<'a> {
    /// `digest` is the runner's `digest_of_program`.
    pub fn open(
        TestRunner { judge, spec, jury, program, limits, .. }: &'a TestRunner<'a>,
        digest: Digest,
    ) -> Self {
        let key = Key::TestRuns {
            problem: &spec.name,
            program: digest,
            file_name: program.alias(),
            checking: jury.digest_with(spec),
            memory_limit: limits.memory,
        };
        let earlier = judge.cache.record(key).unwrap_or_default();
        ResultCache { cache: &judge.cache, key, limits: *limits, earlier, added: Mutex::default() }
    }

    /// The cached run of a test, if it holds under the present limits. A run that ended in time holds under
    /// any limit that it fits. A timeout holds only under the same time limit.
    pub fn get(&self, case: &TestCase) -> Option<TestRun> {
        let CachedRun { test_run, limits } = self.earlier.get(&case.digest().ok()?)?;
        let stands = match test_run.verdict {
            Verdict::TimeLimit => limits.time == self.limits.time && limits.cutoff >= self.limits.cutoff,
            _ => test_run.cpu <= self.limits.time && test_run.wall <= self.limits.wall(),
        };
        stands.then(|| test_run.clone())
    }

    pub fn add(&self, case: &TestCase, test_run: &TestRun) {
        // The test's files may be hashed only now, so they must not have changed since the run.
        if let Ok(digest) = case.digest().and_then(|digest| case.ensure_unchanged().map(|()| digest)) {
            self.added().insert(digest, CachedRun { test_run: test_run.clone(), limits: self.limits });
        }
    }

    pub fn has_new_runs(&self) -> bool {
        !self.added().is_empty()
    }

    pub fn save(mut self) {
        if self.has_new_runs() {
            let added = std::mem::take(&mut *self.added());
            self.earlier.extend(added);
            self.cache.put_record(self.key, &self.earlier);
        }
    }

    fn added(&self) -> MutexGuard<'_, HashMap<Digest, CachedRun>> {
        lock(&self.added)
    }
}
