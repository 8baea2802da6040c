//! BLAKE3 hashes of files, folders and keys.

use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::{fmt, io};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest([u8; 32]);

impl Digest {
    pub fn of_bytes(bytes: &[u8]) -> Digest {
        Digest(blake3::hash(bytes).into())
    }

    pub fn of_file(path: &Path) -> io::Result<Digest> {
        // Opening a named pipe would wait without end.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok(Digest(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().into()))
    }

    /// A digest of a folder's file names, contents, executable bits and link targets.
    pub fn of_folder(folder: &Path) -> io::Result<Digest> {
        let mut entries = Vec::new();
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_owned();
            if entry.path_is_symlink() {
                entries.push((name, Digest::of(&fs::read_link(entry.path())?), false));
            } else if entry.file_type().is_file() {
                let runs = entry.path().metadata()?.permissions().mode() & 0o111 == 0o111;
                entries.push((name, Digest::of_file(entry.path())?, runs));
            }
        }
        Ok(Digest::of(&entries))
    }

    /// A digest of the inodes, sizes and change times of a folder's files. Any write to a file changes it.
    pub fn of_stamps(folder: &Path) -> Digest {
        let entries = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().flatten();
        let stamp = |path: &Path| {
            path.metadata()
                .ok()
                .map(|metadata| (metadata.ino(), metadata.len(), metadata.ctime(), metadata.ctime_nsec()))
        };
        Digest::of(&Vec::from_iter(entries.map(|entry| (stamp(entry.path()), entry.into_path()))))
    }

    /// The digest of any hashable value. It may differ between builds of `grade`, so it is never stored
    /// outside the cache.
    pub fn of(value: &impl Hash) -> Digest {
        let mut hasher = Blake3(blake3::Hasher::new());
        value.hash(&mut hasher);
        Digest(hasher.0.finalize().into())
    }

    /// The first 32 bits, as a number.
    pub fn prefix(self) -> u32 {
        u32::from_be_bytes([self.0[0], self.0[1], self.0[2], self.0[3]])
    }
}

struct Blake3(blake3::Hasher);

impl Hasher for Blake3 {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        Digest(self.0.finalize().into()).prefix().into()
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from(self.0).fmt(f)
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> String {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = blake3::HexError;

    fn try_from(hex: String) -> Result<Digest, Self::Error> {
        blake3::Hash::from_hex(hex).map(|hash| Digest(hash.into()))
    }
}
