//! What a caller chooses about judging.

use super::fold::StopRule;
use crate::check::Verdict;

/// How to judge.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct JudgeOptions {
    pub stop: StopRule,
    /// Reuse the cached result of an earlier run of the same program on the same test.
    pub reuses_results: bool,
    /// Let a slow program run on, to this multiple of its limit, to learn how slow it is.
    pub measures_to: Option<f64>,
    /// The tests after this many timeouts are not run, and earn nothing.
    pub max_timeouts: Option<std::num::NonZeroUsize>,
    pub evidence: EvidenceOptions,
}

/// What to keep of each run for a person to read. By default, a few lines of each failure.
#[derive(Debug, Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct EvidenceOptions {
    pub of_passes: bool,
    /// Keep evidence of every failure, and not only of the first few.
    pub of_all_failures: bool,
    /// Keep whole inputs, outputs and stderr, each up to `WHOLE_BYTES`, in place of excerpts.
    pub is_whole: bool,
}

pub const WHOLE_BYTES: usize = 64 << 20;

impl JudgeOptions {
    pub fn new(stop: StopRule) -> Self {
        JudgeOptions {
            stop,
            reuses_results: false,
            measures_to: None,
            max_timeouts: None,
            evidence: EvidenceOptions::default(),
        }
    }
}

/// A test that has run or is known to need no run. `test` is its index among the problem's tests.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct FinishedTest {
    pub test: usize,
    pub verdict: Verdict,
}

/// A callback that is told of each finished test of one submission.
pub type OnTest<'a> = &'a (dyn Fn(FinishedTest) + Sync);

/// A callback that is told of each finished test in a batch, with the index of the test's submission.
pub type Progress<'a> = &'a (dyn Fn(usize, FinishedTest) + Sync);
