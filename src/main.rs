//! `grade`: a sandboxed online-judge harness.

#![forbid(unsafe_code)]

use grade::sandbox::launcher;
use std::process::ExitCode;

fn main() -> ExitCode {
    if launcher::is_this_process() {
        launcher::main();
        return ExitCode::SUCCESS;
    }
    grade::cli::main()
}
