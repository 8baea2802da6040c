//! Turns a source into a `Program`. Each language is a row of `languages.toml`.

mod builder;
mod catalog;
mod compiler;
mod crash;
mod entry;
mod files;
pub mod find;
mod includes;
mod java;
mod libraries;
mod make;
mod program;
mod row;
mod shortcuts;
mod source;
pub mod syntax;
mod toolchain;

pub use builder::{Builder, Built};
pub use catalog::Catalog;
pub use program::Program;
pub use row::Language;
pub use shortcuts::Demand;
pub use source::{Layout, Source, SourceSpec};
