//! `grade`: a sandboxed online-judge harness. docs/architecture.md is the map of these modules.

// Some of what the lower layers offer is for the cluster alone.
#![cfg_attr(not(feature = "cluster"), allow(dead_code, unused_imports))]

mod author;
mod check;
mod class;
mod cli;
#[cfg(feature = "cluster")]
mod cluster;
mod error;
mod files;
mod hunt;
mod input;
mod judge;
mod language;
mod mutate;
mod prepare;
mod problem;
mod report;
mod sandbox;
mod store;
mod sync;
mod text;
mod verify;

use std::process::ExitCode;

fn main() -> ExitCode {
    if sandbox::launcher::is_this_process() {
        sandbox::launcher::main();
        return ExitCode::SUCCESS;
    }
    cli::main()
}
