//! Turns files into a `Program`: `find/` chooses the files, `source/` holds them, and `build/`
//! compiles them with a `toolchain/` for their `language/`. `driver/` and `frameworks/` add the code
//! that calls a function or runs a teacher's tests.

mod build;
pub mod driver;
pub mod find;
pub mod frameworks;
mod language;
mod load;
mod plan;
mod runnable;
pub mod shell_line;
mod source;
mod syntax;
mod toolchain;
pub mod usage;

pub use build::{BuildResult, BuildTally, Builder, HeaderOrder, SharedBuildWork};
pub use language::{Catalog, CrashReason, Language};
pub use plan::{BuildPlan, CourseBuild, Purpose};
pub use runnable::Program;
pub use shell_line::PROGRAM_PLACEHOLDER;
pub use source::names::{file_of, folder_of, is_called_main, is_called_test, is_in_test_folder, joined};

pub use source::{Layout, Source, SourceSpec, notebook};
pub use syntax::{Grammar, nodes};
