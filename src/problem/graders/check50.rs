//! A folder of checks for check50, with the folders beside it that they import.

use super::{Files, FoundGrader, GraderSystem, USUAL_TIME, files_in, paths_named_in, script_in};
use crate::error::{Context, Error, Result};
use crate::files::{UserFiles, config};
use crate::problem::{Format, folder};
use crate::program::shell_line;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const MAX_IMPORTS: usize = 50;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check50 {
    /// The folder of the checks, among the grader's files.
    pub folder: String,
    /// The checks are written in YAML, which check50 turns into a file in their folder.
    pub is_simple: bool,
    /// The Python packages that the checks ask for.
    pub dependencies: Vec<String>,
    pub uses_libcs50: bool,
}

pub fn settings_in(folder: &Path) -> Option<PathBuf> {
    let mut paths = [".cs50.yml", ".cs50.yaml"].map(|name| folder.join(name)).into_iter();
    paths.find(|path| {
        config::peek(path).is_ok_and(|text| text.lines().any(|line| line.starts_with("check50")))
    })
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

pub(super) fn read(folder: &Path, settings_file: &Path, user_files: &UserFiles) -> Result<FoundGrader> {
    // The file has tags such as `!require`, which only check50 understands. So it is searched, and not parsed.
    let settings = config::read(settings_file, user_files)?.replace("\r\n", "\n");
    let (own_folder, files) = with_imports(folder, user_files)?;
    let python = || files.iter().filter(|(name, _)| name.ends_with(".py")).map(|(_, path)| path);
    let code = python().map(|path| script_in(path)).collect::<Result<Vec<_>>>()?.join("\n");

    let listed = pattern(r"dependencies:[ \t]*(\[.*\]|(?:\n[ \t]*-.*)*)")
        .captures(&settings)
        .map(|found| found[1].to_owned());
    let name = pattern(r#"(?m)(?:^\s*-|[\[,])\s*['"]?([A-Za-z][\w.-]*)"#);
    let dependencies =
        name.captures_iter(listed.as_deref().unwrap_or_default()).map(|found| found[1].to_owned());

    let started = pattern(r#"check50\.run\(\s*f?["']([A-Za-z][\w.+-]*)[ "']"#);
    let mut tools = Vec::from_iter(started.captures_iter(&code).map(|found| found[1].to_owned()));
    tools.push("check50".into());
    tools.extend((code.contains("c.compile(") && !code.contains("cc=")).then(|| "clang".into()));
    tools.extend(code.contains("c.valgrind(").then(|| "valgrind".into()));

    let required = pattern(r"(?m)!(?:require|include) +(.*)$");
    let mut expected_paths = BTreeSet::from_iter(
        required.captures_iter(&settings).flat_map(|found| shell_line::paths_in(&found[1])),
    );
    if expected_paths.is_empty() {
        expected_paths = paths_named_in(python().chain([&settings_file.to_owned()]), &files)?;
    }
    let checks = Check50 {
        folder: own_folder,
        is_simple: pattern(r"(?m)^\s+checks:\s*(#.*)?$").is_match(&settings),
        dependencies: dependencies.collect(),
        uses_libcs50: code.contains("lcs50"),
    };
    Ok(FoundGrader {
        format: Format::Check50,
        system: GraderSystem::Check50(checks),
        scripts: vec![(folder::file_name(settings_file), tools.join("\n"))],
        files,
        expected_paths,
        time: USUAL_TIME,
        notes: vec!["each check is worth one point; a student's code runs beside check50, where it can read the checks".into()],
    })
}

/// The files of the checks and of each path that they name with `../`, such as `import_checks("../less")`.
/// Also gives the place of the checks' own folder among those files.
fn with_imports(folder: &Path, user_files: &UserFiles) -> Result<(String, Files)> {
    let outside = pattern(r#"(?:import_checks|include)\(\s*["'](\.\./[^"']+)["']"#);
    let mut roots = vec![folder.canonicalize().or_unreadable(folder)?];
    let (mut paths, mut next) = (BTreeSet::new(), 0);
    while let Some(root) = roots.get(next).filter(|_| next < MAX_IMPORTS).cloned() {
        next += 1;
        user_files.hide(&root);
        paths.extend(root.is_file().then(|| root.clone()));
        for (name, path) in if root.is_dir() { files_in(&root)? } else { Vec::new() } {
            let code = if name.ends_with(".py") { script_in(&path)? } else { String::new() };
            for found in outside.captures_iter(&code) {
                let imported = root.join(&found[1]).canonicalize().map_err(|_| {
                    Error::input(format!("{} uses {}, which is not there", path.display(), &found[1]))
                        .help("keep the checks among the folders that they came with")
                })?;
                roots.extend((!roots.contains(&imported)).then_some(imported));
            }
            paths.insert(path);
        }
    }
    let mut above = roots[0].ancestors().skip(1);
    let top = above.find(|top| roots.iter().all(|root| root.starts_with(top))).unwrap_or(&roots[0]);
    let name = |path: &Path| path.strip_prefix(top).unwrap_or(path).to_string_lossy().into_owned();
    Ok((name(&roots[0]), paths.into_iter().map(|path| (name(&path), path)).collect()))
}
