//! Turns files into a `Program`: `find/` chooses the files, `source/` holds them, and `build/`
//! compiles them with a `toolchain/` for their `language/`.

mod build;
pub mod find;
mod language;
mod load;
mod runnable;
mod source;
mod toolchain;

pub use build::{BuildResult, Builder, SharedBuildWork};
pub use language::{Catalog, Language};
pub use runnable::Program;
pub use source::names::{folder_of, joined};
pub use source::syntax::Grammar;
pub use source::{Layout, Source, SourceSpec};
