//! What a caller chooses about judging.

use super::fold::StopRule;

/// How to judge.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct JudgeOptions {
    pub stop: StopRule,
    /// Take the result of an earlier run of the same program on the same test.
    pub reuses_results: bool,
    /// Let a slow program run on, to this multiple of its limit, to learn how slow it is.
    pub measures_to: Option<f64>,
}

impl JudgeOptions {
    pub fn new(stop: StopRule) -> Self {
        JudgeOptions { stop, reuses_results: false, measures_to: None }
    }
}

/// Is told how many more tests are done with.
pub type Progress<'a> = &'a (dyn Fn(usize) + Sync);

/// Is told how many of one submission's tests are done with so far.
pub type DoneSoFar<'a> = &'a (dyn Fn(usize) + Sync);
