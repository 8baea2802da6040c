//! The reference, and the examples in `solutions/`.

use super::manifest::{ExpectedScore, Manifest};
use super::{MANIFEST, ManifestFile, programs_called};
use crate::check::Verdict::{self, *};
use crate::error::{Error, Result};
use crate::problem::example::{Example, Expectation, VerdictRule};
use crate::problem::folder;
use crate::program::SourceSpec;
use crate::text::suggest;
use std::path::{Path, PathBuf};

const PARTIAL: &str = "partially_accepted";

/// What the solutions in each folder must get.
pub const FOLDERS: [(&str, &[Verdict]); 10] = [
    ("accepted", &[Accepted]),
    (PARTIAL, &[]),
    ("wrong_answer", &[WrongAnswer]),
    ("presentation_error", &[PresentationError]),
    ("time_limit_exceeded", &[TimeLimit]),
    ("memory_limit_exceeded", &[MemoryLimit]),
    ("output_limit_exceeded", &[OutputLimit]),
    ("run_time_error", &[RuntimeError]),
    ("compile_error", &[CompileError]),
    ("rejected", &[WrongAnswer, PresentationError, TimeLimit, MemoryLimit, OutputLimit, RuntimeError]),
];

pub fn reference(folder: &Path) -> Result<Option<PathBuf>> {
    match &programs_called(folder, &["reference"])?[..] {
        [one, other, ..] => {
            Err(Error::input(format!("both {} and {} are a reference", one.display(), other.display()))
                .help("remove one, or move it to solutions/accepted"))
        }
        found => Ok(found.first().cloned()),
    }
}

pub fn reference_example(path: &Path) -> Example {
    let (name, expected) = (folder::file_name(path), Expectation::verdict(&[Accepted]));
    Example { name, source: SourceSpec::trusted(path), is_reference: true, expected, fallbacks: &[] }
}

pub fn read(manifest: &Manifest, manifest_file: &ManifestFile) -> Result<Vec<Example>> {
    let example = |name: String, path: &Path, expected| Example {
        is_reference: false,
        name,
        source: SourceSpec::trusted(path),
        expected,
        fallbacks: &[],
    };
    let mut examples = Vec::from_iter(reference(manifest_file.folder)?.map(|path| reference_example(&path)));
    let mut shelves = folder::programs(&manifest_file.folder.join("solutions"))?;
    let position = |path: &PathBuf| FOLDERS.iter().position(|known| path.ends_with(known.0));
    shelves.sort_by_key(|path| position(path).unwrap_or(usize::MAX));
    for shelf in shelves {
        let (name, known) = (folder::file_name(&shelf), position(&shelf).map(|at| FOLDERS[at]));
        if shelf.is_file() {
            let message = format!("{} is not filed under a verdict", shelf.display());
            return Err(Error::input(message).help("move it into a folder such as solutions/accepted"));
        }
        for path in folder::programs(&shelf)? {
            let key = format!("{name}/{}", folder::file_name(&path));
            let expected = match known {
                Some((PARTIAL, _)) => Expectation::partial(),
                Some((_, verdicts)) => Expectation::verdict(verdicts),
                None if manifest.solutions.iter().flatten().any(|(listed, _)| *listed.get_ref() == key) => {
                    Expectation::default()
                }
                None => {
                    let help = format!(
                        "{} Or give its verdicts in {MANIFEST}.",
                        suggest(&name, FOLDERS.map(|(folder, _)| folder))
                    );
                    return Err(Error::input(format!("{} is filed under no known verdict", path.display()))
                        .help(help));
                }
            };
            examples.push(example(format!("solutions/{key}"), &path, expected));
        }
    }
    for (key, settings) in manifest.solutions.iter().flatten() {
        let short = |example: &Example| example.name.trim_start_matches("solutions/").to_owned();
        let names: Vec<String> = examples.iter().map(short).collect();
        let Some(example) = examples.iter_mut().find(|example| short(example) == *key.get_ref()) else {
            let help = suggest(key.get_ref(), names.iter().map(|name| &**name));
            return Err(manifest_file.blame(key, format!("there is no solution `{key}`")).help(help));
        };
        (example.source.language, example.source.entry) = (settings.language.clone(), settings.entry.clone());
        if let Some(verdicts) = &settings.verdicts {
            example.expected.verdicts = verdicts.clone();
        }
        let score = settings.score.map(|score| match score {
            ExpectedScore::Exactly(score) => (score, score),
            ExpectedScore::Between([low, high]) => (low, high),
        });
        example.expected.rules.extend(score.map(|_| VerdictRule { score, ..VerdictRule::default() }));
    }
    Ok(examples)
}
