//! Where the cache is, and keeping it within its size.
//!
//! Each command holds a shared lock on the cache. Entries are removed only under the exclusive one,
//! so never from under a command that is using them.

use super::key::Section;
use crate::error::{Context, Error, Result};
use crate::text::units::{MB, parse_size};
use etcetera::BaseStrategy;
use serde::Serialize;
use std::fs::{self, File, FileTimes};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The version of the cache's layout and of every record in it.
const LAYOUT: &str = "v1";
pub(super) const DRAFTS: &str = "drafts";
pub(super) const FILES: &str = "files";
pub(super) const FOLDERS: &str = "folders";
const LOCK: &str = "lock";
/// The size of each entry as it was added, so that no command need walk the cache to know its size.
const TALLY: &str = "tally";
const MAX_TALLY_BYTES: usize = 256 << 10;
const LIMIT_VARIABLE: &str = "GRADE_CACHE_LIMIT";
const USUAL_LIMIT: u64 = 4096 * MB;

pub(super) fn location() -> PathBuf {
    let usual = || {
        etcetera::base_strategy::choose_native_strategy()
            .map(|it| it.cache_dir())
            .unwrap_or_default()
            .join("grade")
    };
    std::env::var_os("GRADE_CACHE_DIR").filter(|folder| !folder.is_empty()).map_or_else(usual, PathBuf::from)
}

pub(super) fn limit() -> Result<u64> {
    let stated = std::env::var(LIMIT_VARIABLE).ok().filter(|text| !text.is_empty());
    stated
        .map_or(Ok(USUAL_LIMIT), |text| parse_size(&text))
        .map_err(|it| Error::input(it).within(LIMIT_VARIABLE))
}

/// One command's use of the cache. The last to leave trims it.
pub(super) struct CacheLock {
    pub root: PathBuf,
    limit: u64,
    lock: File,
}

impl CacheLock {
    pub fn begin(location: &Path, limit: u64) -> io::Result<CacheLock> {
        let (root, mut folders) = (location.join(LAYOUT), fs::DirBuilder::new());
        folders.recursive(true).mode(0o700).create(&root)?;
        let lock = open_lock(&root)?;
        // Some network file systems have no locks. There the cache is never trimmed.
        let _ = lock.lock_shared();
        for folder in sections(&root) {
            folders
                .create(&folder)
                .or_else(|_| fs::remove_file(&folder).and_then(|()| folders.create(&folder)))?;
            rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?;
        }
        Ok(CacheLock { root: root.canonicalize()?, limit, lock })
    }

    pub fn note_growth(&self, entry: &Path) {
        let tally = File::options().append(true).create(true).open(self.root.join(TALLY));
        let _ = tally.and_then(|mut tally| tally.write_all(&size_of(entry).to_le_bytes()));
    }
}

impl Drop for CacheLock {
    fn drop(&mut self) {
        if self.lock.unlock().is_err() || self.lock.try_lock().is_err() {
            return;
        }
        // Those of a command that was killed.
        children(&self.root.join(DRAFTS)).for_each(|draft| remove(&draft));
        let tally = fs::read(self.root.join(TALLY)).unwrap_or_default();
        let sizes = tally.as_chunks().0.iter().map(|size| u64::from_le_bytes(*size));
        if tally.len() > MAX_TALLY_BYTES || sizes.fold(0, u64::saturating_add) > self.limit {
            // Well below the limit, or the next command would have to do this again.
            trim(&self.root, self.limit / 5 * 4);
        }
    }
}

/// The fields are those of the JSON document.
#[derive(Serialize)]
pub struct Usage {
    pub folder: String,
    pub entries: usize,
    pub size_kb: u64,
    pub limit_kb: u64,
}

pub fn usage() -> Result<Usage> {
    let (location, limit) = (location(), limit()?);
    let entries = entries(&location.join(LAYOUT));
    let size_kb = entries.iter().map(|entry| entry.size).sum::<u64>() >> 10;
    Ok(Usage {
        folder: location.display().to_string(),
        entries: entries.len(),
        size_kb,
        limit_kb: limit >> 10,
    })
}

/// Removes our own entries, and nothing else that the folder may hold.
pub fn clear() -> Result<()> {
    let root = location().join(LAYOUT);
    if !root.is_dir() {
        return Ok(());
    }
    let lock = open_lock(&root).or_unwritable(&root)?;
    if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
        let error = Error::judge(format!("another grade is using the cache in {}", root.display()));
        return Err(error.help("wait for it to end"));
    }
    trim(&root, 0);
    match entries(&root).first() {
        Some(left) => {
            Err(Error::judge(format!("cannot remove {}", left.path.display())).help("check its permissions"))
        }
        None => Ok(()),
    }
}

fn open_lock(root: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(root.join(LOCK))
}

fn sections(root: &Path) -> impl Iterator<Item = PathBuf> {
    let records = Section::ALL.into_iter().map(|section| root.join(section.folder()));
    records.chain([DRAFTS, FILES, FOLDERS].map(|name| root.join(name)))
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

struct StoredItem {
    path: PathBuf,
    size: u64,
    last_use: Option<SystemTime>,
}

/// The longest unused first.
fn entries(root: &Path) -> Vec<StoredItem> {
    let entry = |path: PathBuf| {
        let metadata = path.symlink_metadata().ok();
        let last_use = metadata.and_then(|it| if it.is_dir() { it.modified() } else { it.accessed() }.ok());
        StoredItem { size: size_of(&path), last_use, path }
    };
    let mut entries: Vec<StoredItem> =
        sections(root).flat_map(|section| children(&section)).map(entry).collect();
    entries.sort_by_key(|entry| entry.last_use);
    entries
}

/// A file's time of change is watched during a run, and listing a folder moves its time of access.
pub(super) fn note_use(entry: &Path) {
    let (times, now) = (FileTimes::new(), SystemTime::now());
    let times = if entry.is_dir() { times.set_modified(now) } else { times.set_accessed(now) };
    let _ = File::open(entry).and_then(|entry| entry.set_times(times));
}

/// On the disk.
fn size_of(entry: &Path) -> u64 {
    let parts = walkdir::WalkDir::new(entry).follow_root_links(false).into_iter().flatten();
    parts
        .filter_map(|part| part.path().symlink_metadata().ok())
        .map(|it| it.len().max(it.blocks() * 512))
        .sum()
}

fn trim(root: &Path, to: u64) {
    let entries = entries(root);
    let mut size: u64 = entries.iter().map(|entry| entry.size).sum();
    for entry in entries {
        if size >= to {
            remove(&entry.path);
            size -= entry.size;
        }
    }
    let _ = fs::write(root.join(TALLY), size.to_le_bytes());
}

pub(super) fn remove(entry: &Path) {
    let _ = fs::remove_file(entry).or_else(|_| fs::remove_dir_all(entry));
}
