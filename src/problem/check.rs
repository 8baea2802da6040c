//! A check: something that earns points beside the tests.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    /// Out of the problem's 100. The tests share the rest.
    pub points: f64,
    pub rule: CheckRule,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum CheckRule {
    /// Calls, imports and constructs.
    Usage { forbid: Vec<String>, require: Vec<String> },
    /// No test shows a memory error, undefined behaviour or a leak.
    Sanitize,
    /// A shell command that must succeed.
    Run(String),
    /// The teacher gives the points.
    Manual,
}
