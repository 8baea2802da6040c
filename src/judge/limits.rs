//! The time and memory that one language gets on one problem.

use crate::problem::JudgingSpec;
use crate::program::Language;
use crate::sandbox::ResourceLimits;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The time limit that applies while the real one is still to be inferred.
pub const UNKNOWN_TIME_LIMIT: Duration = Duration::from_secs(300);
/// A run is stopped at this multiple of its time limit. A slow run that ends sooner only just missed the
/// limit.
const CUTOFF: f64 = 1.5;

/// The limits for one language on one problem.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LanguageLimits {
    pub time: Duration,
    /// The CPU time at which a run is stopped.
    pub cutoff: Duration,
    /// Whether the caller wants to know by how much a slow run misses the limit.
    pub is_measured: bool,
    pub memory: u64,
}

impl LanguageLimits {
    /// `measures_to` lets a slow run go on to that multiple of the limit.
    pub fn of(spec: &JudgingSpec, language: &Language, measures_to: Option<f64>) -> LanguageLimits {
        let bonus = if spec.limits.has_bonuses { language.bonus } else { Default::default() };
        let time = bonus.time(spec.limits.time.unwrap_or(UNKNOWN_TIME_LIMIT));
        let least_memory = if bonus.is_for_heavy_runtime() { spec.limits.heavy_runtime_memory } else { 0 };
        LanguageLimits {
            time,
            cutoff: time.mul_f64(measures_to.unwrap_or(CUTOFF).max(CUTOFF)),
            is_measured: measures_to.is_some(),
            memory: bonus.memory(spec.limits.memory).max(least_memory),
        }
    }

    /// The limits that the sandbox enforces on a run.
    pub fn resources(&self, output: u64, scratch: u64) -> ResourceLimits {
        ResourceLimits { cpu: self.cutoff, wall: self.wall(), memory: self.memory, output, scratch }
    }

    /// The wall-clock limit, which stops a program that sleeps or waits for input.
    pub fn wall(&self) -> Duration {
        self.cutoff.max(self.time * 2) + self.time.min(Duration::from_secs(1)).max(Duration::from_millis(300))
    }
}
