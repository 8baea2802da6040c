//! A test with its data at hand.

use crate::error::{Context, Error, Result};
use crate::files::{Content, Digest};
use crate::problem::Test;
use crate::text::encoding::is_unicode;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

/// The cache and the cluster see only the test and its parts, whatever its kind.
#[derive(Clone)]
pub struct TestCase {
    pub test: Test,
    parts: BTreeMap<Part, Content>,
    /// Large files stay on disk, where someone may change them under us.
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

    /// It also takes the test's files.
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

    /// `input` ends with a line break wherever one is optional, since validators and checkers expect it.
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

    /// An answer that was saved in a code page has been turned into UTF-8. An output in that code page must be too.
    pub fn read_like_answer(&self, output: &Content) -> Result<Content> {
        let Some(reading) = self.test.reading else { return Ok(output.clone()) };
        let bytes = output.read(u64::MAX).or_judge("read the output")?;
        Ok(if is_unicode(&bytes) {
            output.clone()
        } else {
            reading.code_page.decode(&bytes).as_bytes().to_vec().into()
        })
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

    /// Covers all of the test that a run or its checker can see.
    pub fn digest(&self) -> Result<Digest> {
        let compute = || {
            // Every field is named, so a new one does not compile until it is given its side.
            let Test {
                kind,
                args,
                checker_args,
                comparison,
                reading,
                newline_is_optional,
                origin: _,
                name: _,
                is_sample: _,
                scoring: _,
                points: _,
                points_if_rejected: _,
            } = &self.test;
            let settings =
                serde_json::to_string(&(kind, args, checker_args, comparison, reading, newline_is_optional))?;
            let parts = self.parts.iter().map(|(part, content)| Ok((part, content.digest()?)));
            io::Result::Ok(Digest::of(&(settings, parts.collect::<io::Result<Vec<_>>>()?)))
        };
        self.digest
            .get_or_init(|| compute().or_judge(format_args!("read the test {}", self.test.name)))
            .clone()
    }
}
