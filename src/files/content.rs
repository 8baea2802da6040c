//! Bytes that are in memory or in a file.

use super::digest::Digest;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub enum Content {
    Bytes(Arc<[u8]>),
    File(PathBuf),
}

impl Content {
    pub fn empty() -> Self {
        Self::from(Vec::new())
    }

    pub fn open(&self) -> io::Result<Box<dyn Readable>> {
        Ok(match self {
            Content::Bytes(bytes) => Box::new(Cursor::new(bytes.clone())),
            Content::File(path) => Box::new(std::fs::File::open(path)?),
        })
    }

    /// Reads at most `max_bytes` from the start.
    pub fn read(&self, max_bytes: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.take(max_bytes).read_to_end(&mut bytes).map(|_| bytes)
    }

    pub fn digest(&self) -> io::Result<Digest> {
        match self {
            Content::Bytes(bytes) => Ok(Digest::of_bytes(bytes)),
            Content::File(path) => Digest::of_file(path),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Content::File(path) = self { Some(path) } else { None }
    }

    pub fn size(&self) -> u64 {
        match self {
            Content::Bytes(bytes) => bytes.len() as u64,
            Content::File(path) => path.metadata().map_or(0, |metadata| metadata.len()),
        }
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Content::Bytes(bytes.into())
    }
}

pub trait Readable: Read + Seek {}
impl<T: Read + Seek> Readable for T {}
