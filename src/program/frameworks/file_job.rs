//! The job of running one test file with one program, and the folder that holds the files of both.

use super::report::UnitTest;
use super::{OUR_FOLDER, UnitTestSetup};
use crate::cache::Cache;
use crate::error::{Context, Result};
use crate::files::Content;
use crate::program::find::OUTSIDE;
use crate::program::toolchain::COMPILE_LIMITS;
use crate::program::{Builder, Catalog, Program, Source};
use crate::sandbox::{ResourceLimits, Sandbox, Workdir};
use std::collections::BTreeMap;
use std::time::Duration;
use tempfile::TempDir;

const MAX_TEXT_BYTES: u64 = 4 << 20;
/// The time that a framework may take to start, on top of the program's own limit.
const START_TIME: Duration = Duration::from_secs(5);
/// The framework gets one more second to start for every so many bytes in the test file.
const BYTES_LOADED_IN_A_SECOND: u64 = 20_000;

pub type Files = Vec<(String, Content)>;

#[derive(Clone, Copy, Hash)]
pub struct TestLimits {
    /// The limits for one test, which is normally stopped at `each.cpu`.
    pub each: ResourceLimits,
    /// The CPU time at which a test is stopped when it cannot be re-run alone. It leaves a margin over the
    /// limit, since a busy machine slows a program down.
    pub cutoff: Duration,
    /// The tests after this many timeouts are not run.
    pub max_timeouts: Option<usize>,
}

pub struct FileJob<'a> {
    pub builder: &'a Builder,
    pub sandbox: &'a Sandbox,
    pub cache: &'a Cache,
    pub catalog: &'a Catalog,
    pub setup: &'a UnitTestSetup,
    /// The source that `Framework::library` gave. `program` is its build.
    pub source: &'a Source,
    pub program: &'a Program,
    pub file: &'a str,
    /// The test file and the teacher's other files that run with it.
    pub teachers_files: BTreeMap<String, Content>,
    /// The tests that the file is known to hold. The list is empty if they are not known yet.
    pub expected: &'a [&'a UnitTest],
    pub limits: TestLimits,
}

impl FileJob<'_> {
    /// The files of a run: the hand-in's files, with those of `laid_over` replacing any that they clash with.
    pub(super) fn folder(&self, laid_over: &BTreeMap<String, Content>) -> Files {
        let own = self.source.files.iter().map(|(name, bytes)| (name.clone(), Content::Bytes(bytes.clone())));
        let mut files = BTreeMap::from_iter(self.source.working_files().chain(own));
        // A student's package would be imported in place of the teacher's module of the same name.
        let is_in_the_way = |name: &str| {
            let folders = name.match_indices('/').map(|(end, _)| &name[..end]);
            folders
                .flat_map(|folder| [folder.to_owned(), format!("{folder}.py")])
                .any(|path| laid_over.contains_key(&path))
                || laid_over
                    .range(format!("{name}/")..)
                    .next()
                    .is_some_and(|(other, _)| other.starts_with(&format!("{name}/")))
        };
        let is_obeyed = |name: &str| {
            !UnitTestSetup::is_framework_setting(name) || self.source.layout.given.contains(name)
        };
        files.retain(|name, _| {
            !name.starts_with(OUTSIDE)
                && !name.starts_with(OUR_FOLDER)
                && is_obeyed(name)
                && !is_in_the_way(name)
        });
        files.extend(laid_over.clone());
        files.into_iter().collect()
    }

    /// The texts of the teacher's files whose names end with `ending`.
    pub(super) fn texts(&self, ending: &str) -> Result<BTreeMap<&str, String>> {
        let wanted = self.teachers_files.iter().filter(|(name, _)| name.ends_with(ending));
        wanted
            .map(|(name, content)| {
                let bytes = content.read(MAX_TEXT_BYTES).or_judge(format_args!("read {name}"))?;
                Ok((&**name, crate::text::encoding::decode_as(self.setup.reading, &bytes).into()))
            })
            .collect()
    }

    /// The limits of a run that starts the framework and takes `time` beyond that.
    pub(super) fn starting_limits(&self, time: Duration) -> ResourceLimits {
        let size = self.teachers_files.get(self.file).map_or(0, Content::size);
        let extra = (START_TIME + Duration::from_secs(size / BYTES_LOADED_IN_A_SECOND) + time)
            .saturating_sub(self.limits.each.cpu);
        let each = self.limits.each;
        ResourceLimits { cpu: each.cpu + extra, wall: each.wall + extra, ..each }
    }

    /// The files that a build left, or `None` if they are too large. They last as long as the `TempDir` does.
    pub(super) fn keep_build(&self, workdir: &Workdir) -> Result<Option<(Files, TempDir)>> {
        self.cache.with_room(|| {
            let kept = self.cache.draft()?;
            match workdir.export(".", kept.path(), COMPILE_LIMITS.scratch) {
                Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => return Ok(None),
                exported => exported.or_judge("keep the built tests")?,
            }
            let entries = walkdir::WalkDir::new(kept.path())
                .into_iter()
                .flatten()
                .filter(|entry| entry.file_type().is_file());
            let named = entries.filter_map(|entry| {
                let name = entry.path().strip_prefix(kept.path()).ok()?.to_str()?.to_owned();
                Some((name, Content::File(entry.into_path())))
            });
            Ok(Some((named.collect(), kept)))
        })
    }
}
