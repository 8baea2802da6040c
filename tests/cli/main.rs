//! Tests that run real programs through the real binary.

mod authoring;
mod built_in;
mod checkers;
mod folders;
mod judging;
mod languages;
mod packages;
#[cfg(target_os = "linux")]
mod probes;
mod references;
mod support;
mod verdicts;
mod verifying;
