//! Finds where a program of several files starts. An `Err` is the program's fault, in words.

use super::java;
use super::row::Entry;
use super::source::Source;
use std::path::Path;

pub fn is_called_main(file: &str) -> bool {
    let stem = Path::new(file).file_stem().unwrap_or_default();
    stem.eq_ignore_ascii_case("main") || stem == "__main__"
}

/// The files that go to the compiler.
pub fn sources(source: &Source) -> Vec<&String> {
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
    let text = |name: &str| String::from_utf8_lossy(&source.files[name]).into_owned();
    let stem = |name: &str| Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    // What no other file mentions cannot be one of its modules.
    let is_unmentioned = |name: &str| {
        let mentions = |other: &str| {
            text(other).split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == stem(name))
        };
        files.iter().all(|other| *other == name || !mentions(other))
    };
    only(&|name| Some(name) == source.entry.as_deref())
        .or_else(|| only(&|_| true))
        .or_else(|| {
            only(&|name| source.renamed.as_ref().is_some_and(|it| it.0 == name) && is_called_main(name))
        })
        .or_else(|| only(&|name| is_called_main(name) && !name.contains('/')))
        .or_else(|| only(&is_called_main))
        .or_else(|| only(&is_unmentioned))
        .ok_or_else(|| {
            let names: Vec<&str> = files.iter().map(|name| name.as_str()).collect();
            format!("Cannot tell which file starts the program: {}. Call it `main`.", names.join(", "))
        })
}

/// What `{main}` stands for in the run command, given the folder that the build left.
pub fn start_of(source: &Source, built: &Path) -> Result<String, String> {
    match source.language.entry {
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
