//! Which of the shared files in `tests/` a sample runs with. A program can read them and a handout holds
//! them, so a model solution or a table of secret answers must stay out unless the sample cannot do without
//! it.

use super::trial::Trial;
use crate::error::Result;
use crate::files::Content;
use crate::problem::{Test, TestOrigin};
use crate::program::frameworks::{FileRun, UnitTestSetup};
use crate::program::{Source, file_of};
use std::path::PathBuf;

const MAX_READ_BYTES: u64 = 1 << 20;

/// A file's name in the run's working folder, and its path on disk.
type File = (String, PathBuf);

/// Splits a sample's files into its own files and the shared ones.
fn split(sample: &Test) -> (Vec<File>, Vec<File>) {
    let depth = sample.unit_test().map_or(0, |unit| unit.file.split('/').count());
    let folder = sample.origin.input.ancestors().nth(depth).unwrap_or(&sample.origin.input);
    sample.origin.files.iter().cloned().partition(|(_, path)| path.starts_with(folder))
}

/// Drops each shared file that a sample does not need: without it, the reference's run still has the same
/// results as `whole`, its run with every file.
pub fn with_those_it_needs(trial: &Trial, file: &Test, reference: &Source, whole: &FileRun) -> Result<Test> {
    if !file.is_sample {
        return Ok(file.clone());
    }
    let results = |run: &FileRun| {
        let tests =
            run.tests.iter().map(|(test, report)| (test.clone(), std::mem::discriminant(&report.ending)));
        (run.not_loaded.is_some(), Vec::from_iter(tests))
    };
    let (mut kept, mut pending) = (file.clone(), vec![split(file).1]);
    while let Some(mut group) = pending.pop().filter(|group| !group.is_empty()) {
        let mut fewer = kept.clone();
        fewer.origin.files.retain(|file| !group.contains(file));
        if trial
            .run(reference, std::slice::from_ref(&fewer))?
            .is_ok_and(|runs| results(&runs[0]) == results(whole))
        {
            kept = fewer;
        } else if group.len() > 1 {
            pending.extend([group.split_off(group.len() / 2), group]);
        }
    }
    Ok(kept)
}

/// Chooses a sample's shared files where there is no reference to try them with. It keeps the framework's
/// settings, and each file that is named in the sample or in another kept file.
pub fn with_those_it_mentions(file: &Test) -> Test {
    if !file.is_sample {
        return file.clone();
    }
    let (mut kept, mut shared) = split(file);
    kept.extend(shared.extract_if(.., |(name, _)| {
        UnitTestSetup::is_framework_setting(name) || name.ends_with("__init__.py")
    }));
    let mut next = 0;
    while let Some((_, path)) = kept.get(next) {
        let text =
            String::from_utf8_lossy(&Content::File(path.clone()).read(MAX_READ_BYTES).unwrap_or_default())
                .into_owned();
        let code = text
            .lines()
            .filter(|line| !line.trim_start().starts_with('#') && !line.trim_start().starts_with("//"));
        let words = Vec::from_iter(code.flat_map(|line| {
            line.split(|character: char| !character.is_alphanumeric() && !"_-".contains(character))
        }));
        let is_named = |name: &str| {
            let stem = file_of(name.strip_suffix("/mod.rs").unwrap_or(name));
            words.contains(&stem.rsplit_once('.').map_or(stem, |(stem, _)| stem))
        };
        kept.extend(Vec::from_iter(shared.extract_if(.., |(name, _)| is_named(name))));
        next += 1;
    }
    Test { origin: TestOrigin { files: kept, ..file.origin.clone() }, ..file.clone() }
}
