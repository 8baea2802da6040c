//! Builds a submission, runs its tests, and folds their results into a `Judgement`.

mod build;
mod case;
mod checked_run;
mod checks;
mod executor;
mod fold;

mod graders;
pub mod hint;
mod judgement;
mod jury;
mod kinds;
mod limits;
mod options;
mod pace;
mod prepared;
mod result_cache;
mod runner;
mod schedule;
#[cfg(test)]
mod scripted;
mod submission;
mod test_run;

pub use build::{does_not_compile, failed_build};
pub use case::{Part, TestCase};
pub use checked_run::{Checked, Defect, SourceLine};
pub use executor::{Executor, Submission, plan_batch};
pub use fold::StopRule;
pub use hint::overflow;
pub use judgement::{CheckOutcome, Judgement, ReportedFile, SCHEMA, Score, TestResult};
pub use jury::Jury;
pub use limits::LanguageLimits;
pub use options::{EvidenceOptions, FinishedTest, JudgeOptions, Progress, WHOLE_BYTES};
pub use prepared::PreparedProblem;
pub use runner::{TestRunner, Variant};
pub use test_run::{Evidence, TestRun};

use crate::cache::Cache;
use crate::error::Result;
use crate::files::{Digest, UserFiles};
use crate::program::{Builder, Catalog, Source, SourceSpec};
use crate::sandbox::Sandbox;
use crate::sync::CancelToken;
use std::sync::Arc;

/// Everything that one job needs to build and run programs.
pub struct Judge {
    pub sandbox: Arc<Sandbox>,
    pub cache: Arc<Cache>,
    pub builder: Builder,
    pub catalog: Catalog,
    pub user_files: UserFiles,
    pub cancel: CancelToken,
}

impl Judge {
    pub fn load(&self, spec: &SourceSpec) -> Result<Source> {
        Source::load(spec, &self.catalog, &self.user_files)
    }

    /// A hash of a source, and of the tools and libraries that it would be built and run with.
    pub fn source_digest(&self, source: &Source) -> Digest {
        Digest::of(&(source.digest(), self.builder.fingerprint(&source.language, &source.plan).ok()))
    }
}
