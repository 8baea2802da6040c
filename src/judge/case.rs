//! A test with its data at hand.

use crate::error::{Context, Error, Result};
use crate::problem::Test;
use crate::store::Content;
use crate::store::Digest;
use crate::text::encoding::{self, CodePage};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

#[derive(Clone)]
pub struct Case {
    pub test: Test,
    pub input: Content,
    pub answer: Content,
    /// Large files stay on disk, where someone may change them under us.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    digest: OnceLock<Result<Digest>>,
}

type Stamp = (u64, u64, i64, i64);

fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().ok().map(|it| (it.ino(), it.len(), it.mtime(), it.mtime_nsec()))
}

impl Case {
    pub fn new(test: Test, input: Content, answer: Content) -> Case {
        let on_disk = [&input, &answer].into_iter().filter_map(Content::path);
        let on_disk = on_disk.chain(test.files.iter().map(|(_, path)| &**path));
        let stamps = on_disk.map(|path| (path.to_owned(), stamp(path))).collect();
        Case { test, input, answer, stamps, digest: OnceLock::new() }
    }

    pub fn files(&self) -> impl Iterator<Item = (String, Content)> {
        self.test.files.iter().map(|(name, path)| (name.clone(), Content::File(path.clone())))
    }

    /// Other texts that an output may stand for, where the answer was saved in a code page. The
    /// program may print that code page's bytes, or its source may have been read in another.
    pub fn other_readings(&self, output: &Content) -> Vec<Content> {
        let Some(page) = self.test.code_page.as_deref().and_then(|name| CodePage::parse(name).ok()) else {
            return Vec::new();
        };
        let bytes = output.read(self.answer.size() * 4 + 1024).unwrap_or_default();
        let originals = match str::from_utf8(&bytes) {
            _ if bytes.len() as u64 != output.size() || bytes.is_ascii() => Vec::new(),
            Ok(text) => encoding::guessable().filter_map(|other| other.encode(text)).collect(),
            Err(_) => vec![bytes],
        };
        originals.iter().map(|bytes| page.decode(bytes).into_bytes().into()).collect()
    }

    pub fn ensure_unchanged(&self) -> Result<()> {
        match self.stamps.iter().find(|(path, before)| stamp(path) != *before) {
            Some((path, _)) => Err(Error::judge(format!("{} changed during the run", path.display()))
                .help("run the command again")),
            None => Ok(()),
        }
    }

    /// Covers all of the test that a run or its checker can see.
    pub fn digest(&self) -> Result<Digest> {
        let compute = || {
            let files: std::io::Result<Vec<_>> =
                self.files().map(|(name, it)| Ok((name, it.digest()?))).collect();
            let settings = (
                &self.test.args,
                &self.test.checker_args,
                serde_json::to_string(&self.test.comparison)?,
                &self.test.code_page,
            );
            std::io::Result::Ok(Digest::of(&(self.input.digest()?, self.answer.digest()?, files?, settings)))
        };
        self.digest
            .get_or_init(|| compute().or_judge(format_args!("read the test {}", self.test.name)))
            .clone()
    }
}
