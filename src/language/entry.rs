//! Finds where a program of several files starts. An `Err` is the program's fault, in words.

use super::find::is_called_main;
use super::java;
use super::row::Entry;
use super::source::Source;
use std::path::Path;

/// The files that go to the compiler.
pub fn sources(source: &Source) -> Vec<&String> {
    if let Some(compiled) = &source.layout.compiled {
        return compiled.iter().collect();
    }
    let all = || source.files.keys();
    let own: Vec<_> = all().filter(|name| source.language.is_source(name)).collect();
    let companions: Vec<_> = all().filter(|name| source.language.is_companion(name)).collect();
    [own, companions, all().collect()].into_iter().find(|files| !files.is_empty()).unwrap_or_default()
}

pub fn main_file(source: &Source) -> Result<String, String> {
    let files = sources(source);
    let only =
        |test: &dyn Fn(&str) -> bool| match files.iter().filter(|name| test(name)).collect::<Vec<_>>()[..] {
            [name] => Some((*name).clone()),
            _ => None,
        };
    only(&|name| Some(name) == source.entry.as_deref())
        .or_else(|| source.layout.start.clone())
        .or_else(|| only(&|_| true))
        .or_else(|| only(&|name| is_called_main(name) && !name.contains('/')))
        .or_else(|| only(&is_called_main))
        .ok_or_else(|| {
            let names: Vec<&str> = files.iter().map(|name| name.as_str()).collect();
            format!("Cannot tell which file starts the program: {}. Call it `main`.", names.join(", "))
        })
}

/// What `{main}` stands for in the run command, given the folder that the build left.
pub fn start_of(source: &Source, built: &Path) -> Result<String, String> {
    match source.language.entry {
        Entry::File if source.layout.module.is_some() => Ok(source.layout.module.clone().unwrap_or_default()),
        Entry::File if source.language.run.contains("{main}") => main_file(source),
        Entry::File => Ok(String::new()),
        Entry::JavaClass => java::main_class(source, built),
        Entry::CargoBinary => cargo_binary(source, built),
    }
}

fn cargo_binary(source: &Source, built: &Path) -> Result<String, String> {
    let entries = std::fs::read_dir(built.join("bin")).into_iter().flatten().flatten();
    let binaries: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let manifest =
        source.files.get("Cargo.toml").and_then(|bytes| toml::from_slice::<toml::Table>(bytes).ok());
    let package_key = |key| Some(manifest.as_ref()?.get("package")?.get(key)?.as_str()?.to_owned());
    let only = binaries.first().filter(|_| binaries.len() == 1).cloned();
    let mut candidates = [only, package_key("default-run"), package_key("name")].into_iter().flatten();
    let unclear = "Cannot tell which binary to run. Set `default-run` in Cargo.toml.";
    candidates.find(|name| binaries.contains(name)).map(|name| format!("bin/{name}")).ok_or(unclear.into())
}
