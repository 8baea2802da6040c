//! A check: something that earns points beside the tests.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    /// The check's share of the problem's 100 points. The tests share what the checks leave.
    pub points: f64,
    pub rule: CheckRule,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum CheckRule {
    /// Calls, imports and language constructs that the program must not use, or must use.
    Usage { forbid: Vec<String>, require: Vec<String> },
    /// No test shows a memory error, undefined behaviour or a leak.
    Sanitize,
    /// A shell command that must succeed.
    Run(String),
    /// The teacher gives the points.
    Manual,
}
