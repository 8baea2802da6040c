//! The internals of `grade`, exposed for its own tests, benchmarks and fuzzer. They are not a stable
//! interface: only the command line and the file formats are. docs/architecture.md is the map.

#![deny(unsafe_code)]
// Some of what the lower layers offer is for the cluster alone.
#![cfg_attr(not(feature = "cluster"), allow(dead_code, unused_imports))]

mod author;
mod cache;
pub mod check;
pub mod class;
pub mod cli;
#[cfg(feature = "cluster")]
mod cluster;
mod course;
mod doctor;
pub mod engine;
pub mod error;
mod export;
pub mod files;
mod hunt;
pub mod input;
mod judge;
mod mutate;
mod problem;
mod program;
mod report;
pub mod sandbox;
pub mod server;
mod signature;
mod similar;
pub mod submit;
pub mod sync;
pub mod text;
mod verify;
