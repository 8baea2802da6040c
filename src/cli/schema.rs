//! `grade schema`

use super::{Exit, console};
use crate::error::Result;
use crate::problem::native;
use crate::report::json;

/// Print the JSON Schema of problem.toml, for editors
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grade schema > problem.schema.json")]
pub struct Args;

pub fn run() -> Result<Exit> {
    console::print(&json::document(&native::schema())).map(|()| Exit::Success)
}
