//! Finds what to start in a built program. An `Err` is a message that blames the program, not the judge.

use super::main_class;
use crate::program::language::EntryKind;
use crate::program::source::{Source, main_file};
use crate::text::messages::{Message, message};
use std::path::Path;

/// What `{main}` stands for in the run command, given the folder that the build left.
pub fn start_of(source: &Source, built: &Path) -> Result<String, Message> {
    match source.language.entry {
        _ if source.layout.is_library => Ok(String::new()),
        _ if let Some(file) = &source.layout.runs => Ok(file.clone()),
        EntryKind::File if source.layout.module.is_some() => {
            Ok(source.layout.module.clone().unwrap_or_default())
        }
        EntryKind::File if source.language.run.contains("{main}") => main_file(source),
        EntryKind::File => Ok(String::new()),
        EntryKind::JavaClass => main_class::main_class(source, built),
        EntryKind::CargoBinary => cargo_binary(source, built),
    }
}

fn cargo_binary(source: &Source, built: &Path) -> Result<String, Message> {
    let entries = std::fs::read_dir(built.join("bin")).into_iter().flatten().flatten();
    let binaries: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let manifest =
        source.files.get("Cargo.toml").and_then(|bytes| toml::from_slice::<toml::Table>(bytes).ok());
    let package_key = |key| Some(manifest.as_ref()?.get("package")?.get(key)?.as_str()?.to_owned());
    let only = binaries.first().filter(|_| binaries.len() == 1).cloned();
    let mut candidates = [only, package_key("default-run"), package_key("name")].into_iter().flatten();
    let unclear = message!("build-which-binary");
    candidates.find(|name| binaries.contains(name)).map(|name| format!("bin/{name}")).ok_or(unclear)
}
