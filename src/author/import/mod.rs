//! Makes a problem's folder from the JSON that a browser extension sends or an editor stores.

pub mod listen;

use super::draft::Draft;
use super::native::without_blanks;
use crate::error::{Context, Error, Result};
use crate::files::{UserFiles, config, write_atomically};
use crate::problem::companion::{self, SentProblem};
use crate::problem::native::MANIFEST;
use crate::problem::{folder, urls};
use crate::text::messages::message;
use crate::text::units::{megabytes_to_size, seconds_to_time, show_size, show_time};
use etcetera::BaseStrategy;
use serde_json::json;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

const MAX_NAME_BYTES: usize = 80;

pub struct Importer {
    out: PathBuf,
    /// The learner's template for a new program: the name that it gets in a problem's folder, and its text.
    template: Option<(String, Vec<u8>)>,
}

/// The result of importing one problem. The fields are those of the command's JSON output.
#[derive(serde::Serialize)]
pub struct Imported {
    pub folder: String,
    pub title: String,
    pub samples: usize,
    /// The name of the file in the folder that was copied from the learner's template.
    pub program: Option<String>,
    /// The folder was not there before.
    pub new: bool,
}

impl Importer {
    /// If no `template` is named, `template.*` in grade's configuration folder is used, if
    /// there is such a file.
    pub fn new(out: &Path, template: Option<&Path>) -> Result<Importer> {
        let usual = || {
            let settings = etcetera::choose_base_strategy().ok()?.config_dir().join("grade");
            folder::entries(&settings).ok()?.into_iter().find(|path| folder::stem(path) == "template")
        };
        let read = |path: PathBuf| {
            let stem = if folder::extension(&path) == "java" { "Main" } else { "main" };
            Ok((format!("{stem}.{}", folder::extension(&path)), config::read_bytes(&path)?))
        };
        Ok(Importer {
            out: out.into(),
            template: template.map(Path::to_owned).or_else(usual).map(read).transpose()?,
        })
    }

    pub fn import_file(&self, path: &Path, user_files: &UserFiles) -> Result<Vec<Imported>> {
        let problems =
            companion::parse(&user_files.decoder.decode(&config::read_bytes(path)?, path.display()))
                .map_err(|cause| {
                    Error::input(format!("{}: {cause}", path.display())).help(message!("import-what"))
                })?;
        problems.iter().map(|problem| self.import(problem)).collect()
    }

    /// A folder that already holds this problem only gets the files that it lacks.
    pub fn import(&self, problem: &SentProblem) -> Result<Imported> {
        let base = folder_name(problem);
        let mut folders = (1..)
            .map(|number| self.out.join(if number == 1 { base.clone() } else { format!("{base}-{number}") }));
        let folder =
            folders.find(|path| path.symlink_metadata().is_err() || holds(path, problem)).unwrap_or_default();
        let new = !folder.exists();
        let files = [self.files(problem)?, sample_files(problem, &folder)].concat();
        if new {
            let draft = Draft::new(&folder)?;
            for (name, bytes) in &files {
                draft.write(name, bytes)?;
            }
            draft.publish()?;
        }
        for (path, bytes) in files.iter().map(|(name, bytes)| (folder.join(name), bytes)) {
            if fs::symlink_metadata(&path).is_err() {
                write_atomically(&path, &bytes[..]).or_unwritable(&path)?;
            }
        }
        let program = self.template.as_ref().map(|(name, _)| name.clone());
        Ok(Imported {
            folder: folder.display().to_string(),
            title: problem.name.clone(),
            samples: problem.tests.len(),
            program,
            new,
        })
    }

    /// The manifest, and the learner's template.
    fn files(&self, problem: &SentProblem) -> Result<Vec<(String, Vec<u8>)>> {
        let is_baekjoon = page_of(problem).is_some_and(|url| url.contains("acmicpc.net/"));
        let manifest = json!({
            "format": 1,
            "title": problem.name,
            "url": page_of(problem),
            "interactive": problem.interactive.filter(|is_interactive| *is_interactive),
            "limits": {
                "time": problem.time_limit.and_then(|ms| seconds_to_time(ms / 1000.0).ok()).map(show_time),
                "memory": problem.memory_limit.filter(|megabytes| *megabytes >= 1.0).and_then(|mb| megabytes_to_size(mb.round()).ok()).map(show_size),
                "language_bonuses": (!is_baekjoon).then_some(false),
            },
            "files": {"input": problem.input.file_name, "output": problem.output.file_name},
        });
        let manifest = toml::to_string(&without_blanks(manifest)).map_err(Error::internal)?;
        Ok([(MANIFEST.to_owned(), manifest.into_bytes())].into_iter().chain(self.template.clone()).collect())
    }
}

/// The samples' files, by their names in the problem's folder. A sample keeps the number of a file there that
/// has the same input, and otherwise takes an unused number, so an answer never lands beside another input.
fn sample_files(problem: &SentProblem, folder: &Path) -> Vec<(String, Vec<u8>)> {
    let (mut files, mut taken) = (Vec::new(), BTreeSet::new());
    let name = |number: usize, extension: &str| format!("tests/sample/{number}.{extension}");
    let is_unused = |number: &usize| {
        ["in", "out"].iter().all(|end| folder.join(name(*number, end)).symlink_metadata().is_err())
    };
    for test in &problem.tests {
        let has_input = |number: &usize| {
            fs::read(folder.join(name(*number, "in"))).is_ok_and(|input| input == test.input.as_bytes())
        };
        let open = || (1..).filter(|number| !taken.contains(number));
        let known = open().take(companion::MAX_TESTS).find(has_input);
        let number = known.or_else(|| open().find(is_unused)).unwrap_or_default();
        taken.insert(number);
        files.push((name(number, "in"), test.input.clone().into_bytes()));
        // cph keeps an input with no known answer as a test with an empty one.
        if !test.output.is_empty() {
            files.push((name(number, "out"), test.output.clone().into_bytes()));
        }
    }
    files
}

/// The address of the problem's page. For a problem that the learner made, cph puts a file's path in `url`.
fn page_of(problem: &SentProblem) -> Option<&str> {
    problem.url.as_deref().filter(|url| url.starts_with("http"))
}

fn holds(folder: &Path, problem: &SentProblem) -> bool {
    let manifest =
        config::peek(&folder.join(MANIFEST)).ok().and_then(|text| text.parse::<toml::Table>().ok());
    let value = |key: &str| manifest.as_ref()?.get(key)?.as_str();
    !folder.is_symlink()
        && value("url") == page_of(problem)
        && (value("url").is_some() || value("title") == Some(&problem.name))
}

/// A folder name of only letters, digits and hyphens, so that it cannot lead out of the output folder. A
/// Baekjoon problem's name starts with its number.
fn folder_name(problem: &SentProblem) -> String {
    let number = page_of(problem)
        .and_then(urls::name_in)
        .filter(|name| name.parse::<u32>().is_ok() && !problem.name.contains(name));
    let text: String =
        format!("{} {}", number.unwrap_or_default(), problem.name).to_lowercase().nfc().collect();
    let name = Vec::from_iter(
        text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()),
    )
    .join("-");
    match name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_end_matches('-') {
        "" => "problem".into(),
        name => name.into(),
    }
}
