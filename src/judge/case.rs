//! A test with its data at hand.

use crate::error::{Context, Error, Result};
use crate::files::{Content, Digest};
use crate::problem::Test;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

/// A test and its data. Every kind of test has this form, so the cache and the cluster need not know the
/// kinds.
#[derive(Clone)]
pub struct TestCase {
    pub test: Test,
    parts: BTreeMap<Part, Content>,
    /// A stamp of each part that is a file on disk, to notice if someone changes the file during a run.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    digest: OnceLock<Result<Digest>>,
}

/// One piece of a test's data. Which of them a test has depends on its kind.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Part {
    Input,
    Answer,
    /// A file for the working folder, by its name there.
    File(String),
}

/// A file's inode, size and time of change.
type Stamp = (u64, u64, i64, i64);

static NOTHING: LazyLock<Content> = LazyLock::new(Content::empty);

fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata()
        .ok()
        .map(|metadata| (metadata.ino(), metadata.len(), metadata.mtime(), metadata.mtime_nsec()))
}

impl TestCase {
    pub fn from_parts(test: Test, parts: BTreeMap<Part, Content>) -> TestCase {
        let on_disk = parts.values().filter_map(Content::path);
        let stamps = on_disk.map(|path| (path.to_owned(), stamp(path))).collect();
        TestCase { test, parts, stamps, digest: OnceLock::new() }
    }

    /// A case with this input and answer, and with the files that `test` names for the working folder.
    pub fn new(test: Test, input: Content, answer: Content) -> TestCase {
        let files = test
            .origin
            .files
            .iter()
            .map(|(name, path)| (Part::File(name.clone()), Content::File(path.clone())));
        let parts = files.chain([(Part::Input, input), (Part::Answer, answer)]).collect();
        TestCase::from_parts(test, parts)
    }

    pub fn parts(&self) -> &BTreeMap<Part, Content> {
        &self.parts
    }

    pub fn input(&self) -> &Content {
        self.parts.get(&Part::Input).unwrap_or(&NOTHING)
    }

    /// The input without the last line break that we added. Where that break is optional, `input()` always
    /// has it, since validators and checkers expect it.
    pub fn input_as_written(&self) -> Result<Content> {
        if !self.test.newline_is_optional {
            return Ok(self.input().clone());
        }
        let bytes = self.input().read(self.input().size().saturating_sub(1));
        Ok(bytes.or_judge(format_args!("read the test {}", self.test.name))?.into())
    }

    pub fn answer(&self) -> &Content {
        self.parts.get(&Part::Answer).unwrap_or(&NOTHING)
    }

    pub fn files(&self) -> impl Iterator<Item = (String, Content)> {
        self.parts.iter().filter_map(|(part, content)| match part {
            Part::File(name) => Some((name.clone(), content.clone())),
            _ => None,
        })
    }

    /// Converts an output to UTF-8 from the code page in which the answer was saved, since the answer has
    /// been converted too. An output that is surely Unicode is left alone.
    pub fn read_like_answer(&self, output: &Content) -> Result<Content> {
        let Some(reading) = self.test.reading else { return Ok(output.clone()) };
        let bytes = output.read(u64::MAX).or_judge("read the output")?;
        Ok(reading
            .code_page
            .decode_data(&bytes)
            .map_or_else(|| output.clone(), |text| text.as_bytes().to_vec().into()))
    }

    pub fn ensure_unchanged(&self) -> Result<()> {
        match self.stamps.iter().find(|(path, before)| stamp(path) != *before) {
            Some((path, _)) => Err(Error::judge(format!("{} changed during the run", path.display()))
                .help("run the command again")),
            None => Ok(()),
        }
    }

    pub fn digest_of_files(&self) -> Result<Digest> {
        let files = self.files().map(|(name, content)| Ok((name, content.digest()?)));
        Ok(Digest::of(
            &files
                .collect::<io::Result<Vec<_>>>()
                .or_judge(format_args!("read the test {}", self.test.name))?,
        ))
    }

    /// A hash of everything in the test that a run or its checker can see.
    pub fn digest(&self) -> Result<Digest> {
        let compute = || {
            // Every field is named, so a new field does not compile until it is either hashed or ignored
            // here.
            let Test {
                kind,
                args,
                checker_args,
                comparison,
                reading,
                newline_is_optional,
                run,
                exit_status,
                text_rules,
                needs_no_answer,
                title: _,
                origin: _,
                name: _,
                is_sample: _,
                scoring: _,
                points: _,
                points_if_rejected: _,
            } = &self.test;
            let of_command = (run, exit_status, text_rules, needs_no_answer);
            let settings = serde_json::to_string(&(
                kind,
                args,
                checker_args,
                comparison,
                reading,
                newline_is_optional,
                of_command,
            ))?;
            let parts = self.parts.iter().map(|(part, content)| Ok((part, content.digest()?)));
            io::Result::Ok(Digest::of(&(settings, parts.collect::<io::Result<Vec<_>>>()?)))
        };
        self.digest
            .get_or_init(|| compute().or_judge(format_args!("read the test {}", self.test.name)))
            .clone()
    }
}
