//! The inside of `grade`, for its own tests, benchmarks and fuzzer. It is not a stable interface:
//! that is the command line and its file formats. docs/architecture.md is the map.

// Some of what the lower layers offer is for the cluster alone.
#![cfg_attr(not(feature = "cluster"), allow(dead_code, unused_imports))]

mod author;
pub mod check;
pub mod class;
pub mod cli;
#[cfg(feature = "cluster")]
mod cluster;
pub mod error;
pub mod files;
mod hunt;
pub mod input;
mod judge;
mod language;
mod mutate;
mod prepare;
mod problem;
mod report;
pub mod sandbox;
pub mod store;
mod sync;
pub mod text;
mod verify;
