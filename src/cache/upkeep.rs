//! Where the cache is, and keeping it within its size while jobs use it.
//!
//! Each job holds a `Lease`, which says when the job began. Every use of an entry marks it with the time. So
//! no running job is using an entry that was last used before the oldest lease began, and such an entry can
//! be removed at any moment.

use super::key::Section;
use crate::error::{Context, Error, Result};
use crate::text::units::{MB, parse_size};
use etcetera::BaseStrategy;
use rustix::fs::{Mode, OFlags};
use serde::Serialize;
use std::fs::{self, File, FileTimes};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant, SystemTime};
use tempfile::TempDir;

/// The version of the cache's layout and of every record in it.
const LAYOUT: &str = "v1";
/// Holds a folder for each lease, with that job's drafts.
const DRAFTS: &str = "drafts";
pub(super) const FILES: &str = "files";
pub(super) const FOLDERS: &str = "folders";
/// The name of two lock files. Every job holds a shared lock on the one in the cache's
/// root, so that the cache is not cleared under it. A job holds an exclusive lock on the
/// one in its lease's folder, to show that it is alive.
const LOCK: &str = "lock";
/// A lock file. It is locked shared to mark an entry as used or to take a lease, and
/// exclusively to remove entries.
const TRIM_LOCK: &str = "trim-lock";
/// A lock file that is held while the cache is cleared. Background work stops while this lock is held.
const CLEARING_LOCK: &str = "clearing-lock";
/// How long `clear` lets other jobs take to end.
const TIME_TO_GIVE_WAY: Duration = Duration::from_secs(3);
/// A file that lists the size of each entry as it is added, so that no job need walk the
/// cache to know its size.
const TALLY: &str = "tally";
const MAX_TALLY_BYTES: usize = 256 << 10;
const LIMIT_VARIABLE: &str = "GRADE_CACHE_LIMIT";
const USUAL_LIMIT: u64 = 4096 * MB;

#[derive(Clone)]
pub struct CacheHome {
    pub location: PathBuf,
    /// In bytes.
    pub limit: u64,
}

impl CacheHome {
    pub fn of_environment() -> Result<CacheHome> {
        let usual = || {
            etcetera::base_strategy::choose_native_strategy()
                .map(|folders| folders.cache_dir())
                .unwrap_or_default()
                .join("grade")
        };
        let location = std::env::var_os("GRADE_CACHE_DIR")
            .filter(|folder| !folder.is_empty())
            .map_or_else(usual, PathBuf::from);
        let stated = std::env::var(LIMIT_VARIABLE).ok().filter(|text| !text.is_empty());
        let limit = stated.map_or(Ok(USUAL_LIMIT), |text| parse_size(&text));
        Ok(CacheHome { location, limit: limit.map_err(|cause| Error::input(cause).within(LIMIT_VARIABLE))? })
    }
}

/// One job's use of the cache.
pub(super) struct Lease {
    pub root: PathBuf,
    pub drafts: PathBuf,
    limit: u64,
    /// The bytes that the job has added since it last checked the cache's size.
    growth: AtomicU64,
    _own_lock: File,
    _shared_lock: File,
}

impl Lease {
    pub fn begin(home: &CacheHome) -> io::Result<Lease> {
        let (root, mut folders) = (home.location.join(LAYOUT), fs::DirBuilder::new());
        folders.recursive(true).mode(0o700).create(&root)?;
        let (root, shared_lock) = (root.canonicalize()?, open_lock(&root, LOCK)?);
        // This lock keeps another process from clearing the cache. Some network file systems have no locks,
        // so a failure is ignored.
        let _ = shared_lock.lock_shared();
        for folder in sections(&root).chain([root.join(DRAFTS)]) {
            folders
                .create(&folder)
                .or_else(|_| fs::remove_file(&folder).and_then(|()| folders.create(&folder)))?;
            rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?;
        }
        let _no_trimming = hold_off_trimming(&root);
        let drafts = TempDir::new_in(root.join(DRAFTS))?;
        let own_lock = open_lock(drafts.path(), LOCK)?;
        let _ = own_lock.lock();
        Ok(Lease {
            root,
            drafts: drafts.keep(),
            limit: home.limit,
            growth: 0.into(),
            _own_lock: own_lock,
            _shared_lock: shared_lock,
        })
    }

    /// Whether the cache is about to be cleared, or has been removed since this lease began.
    pub fn is_being_cleared(&self) -> bool {
        let is_held = |lock: File| matches!(lock.try_lock_shared(), Err(fs::TryLockError::WouldBlock));
        !self.drafts.is_dir() || File::open(self.root.join(CLEARING_LOCK)).is_ok_and(is_held)
    }

    pub fn note_growth(&self, entry: &Path) {
        let (tally, size) =
            (File::options().append(true).create(true).open(self.root.join(TALLY)), size_of(entry));
        let _ = tally.and_then(|mut tally| tally.write_all(&size.to_le_bytes()));
        if self.growth.fetch_add(size, Relaxed) > self.limit / 10 {
            self.growth.store(0, Relaxed);
            self.trim_if_full();
        }
    }

    /// Keeps an entry from being trimmed while this lease lasts. Call it before checking the entry, which
    /// could otherwise be removed just after the check.
    pub fn hold(&self, entry: &Path) {
        let _no_trimming = hold_off_trimming(&self.root);
        note_use(entry);
    }

    fn trim_if_full(&self) {
        let tally = fs::read(self.root.join(TALLY)).unwrap_or_default();
        let sizes = tally.as_chunks().0.iter().map(|size| u64::from_le_bytes(*size));
        if tally.len() > MAX_TALLY_BYTES || sizes.fold(0, u64::saturating_add) > self.limit {
            // Trim to well below the limit, or the next job would have to trim again.
            trim(&self.root, self.limit / 5 * 4);
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        remove(&self.drafts);
        if let Some(_trimming) = begin_trimming(&self.root) {
            oldest_lease(&self.root);
        }
        self.trim_if_full();
    }
}

/// How large the cache is. The field names are the keys of the JSON output.
#[derive(Serialize)]
pub struct Usage {
    pub folder: String,
    pub entries: usize,
    pub size_kb: u64,
    pub limit_kb: u64,
}

pub fn usage() -> Result<Usage> {
    let CacheHome { location, limit } = CacheHome::of_environment()?;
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
    let root = CacheHome::of_environment()?.location.join(LAYOUT);
    if !root.is_dir() {
        return Ok(());
    }
    let lock = open_lock(&root, LOCK).or_unwritable(&root)?;
    let _clearing_lock = open_lock(&root, CLEARING_LOCK).inspect(|lock| drop(lock.lock()));
    let start = Instant::now();
    while let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
        if start.elapsed() > TIME_TO_GIVE_WAY {
            let error = Error::judge(format!("another grade is using the cache in {}", root.display()));
            return Err(error.help("wait for it to end"));
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    children(&root.join(DRAFTS))
        .chain(entries(&root).into_iter().map(|entry| entry.path))
        .for_each(|entry| remove(&entry));
    remove(&root.join(TALLY));
    match entries(&root).first() {
        Some(left) => {
            Err(Error::judge(format!("cannot remove {}", left.path.display())).help("check its permissions"))
        }
        None => Ok(()),
    }
}

fn open_lock(folder: &Path, name: &str) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(folder.join(name))
}

/// A lock belongs to one opening of its file, so each thread opens the file for itself.
fn hold_off_trimming(root: &Path) -> Option<File> {
    open_lock(root, TRIM_LOCK).ok().filter(|lock| lock.lock_shared().is_ok())
}

/// Gives `None` on a file system with no locks, where the cache is therefore never trimmed.
fn begin_trimming(root: &Path) -> Option<File> {
    open_lock(root, TRIM_LOCK).ok().filter(|lock| lock.lock().is_ok())
}

/// When the oldest job that is still running began. The drafts of a job that was killed are removed
/// on the way.
fn oldest_lease(root: &Path) -> Option<SystemTime> {
    let start_if_alive = |folder: PathBuf| {
        let lock = File::options()
            .read(true)
            .append(true)
            .open(folder.join(LOCK))
            .ok()
            .filter(|lock| lock.try_lock().is_err());
        if lock.is_none() {
            remove(&folder);
        }
        lock?.metadata().ok()?.modified().ok()
    };
    children(&root.join(DRAFTS)).filter_map(start_if_alive).min()
}

fn sections(root: &Path) -> impl Iterator<Item = PathBuf> {
    let records = Section::ALL.into_iter().map(|section| root.join(section.folder()));
    records.chain([FILES, FOLDERS].map(|name| root.join(name)))
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

struct StoredItem {
    path: PathBuf,
    size: u64,
    last_use: Option<SystemTime>,
}

/// All the cache's entries, least recently used first.
fn entries(root: &Path) -> Vec<StoredItem> {
    let entry = |path: PathBuf| StoredItem { size: size_of(&path), last_use: last_use(&path), path };
    let mut entries: Vec<StoredItem> =
        sections(root).flat_map(|section| children(&section)).map(entry).collect();
    entries.sort_by_key(|entry| entry.last_use);
    entries
}

fn last_use(entry: &Path) -> Option<SystemTime> {
    let metadata = entry.symlink_metadata().ok()?;
    if metadata.is_dir() { metadata.modified() } else { metadata.accessed() }.ok()
}

/// Marks an entry as used. A file gets a new access time, since its modification time is watched during a
/// run. A folder gets a new modification time, since merely listing it changes its access time.
pub(super) fn note_use(entry: &Path) {
    let (times, now) = (FileTimes::new(), SystemTime::now());
    let times = if entry.is_dir() { times.set_modified(now) } else { times.set_accessed(now) };
    // A named pipe in an entry's place would make a plain open wait.
    let opened = rustix::fs::open(entry, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty());
    let _ = opened.map(|entry| File::from(entry).set_times(times));
}

/// The bytes that an entry takes on the disk.
fn size_of(entry: &Path) -> u64 {
    let parts = walkdir::WalkDir::new(entry).follow_root_links(false).into_iter().flatten();
    parts
        .filter_map(|part| part.path().symlink_metadata().ok())
        .map(|metadata| metadata.len().max(metadata.blocks() * 512))
        .sum()
}

fn trim(root: &Path, to: u64) {
    let entries = entries(root);
    let mut size: u64 = entries.iter().map(|entry| entry.size).sum();
    let Some(_trimming) = begin_trimming(root) else { return };
    let oldest_lease = oldest_lease(root);
    for entry in entries {
        // The time is read again, since a job may have used the entry while the cache was walked.
        if size >= to && oldest_lease.is_none_or(|start| last_use(&entry.path) < Some(start)) {
            remove(&entry.path);
            size -= entry.size;
        }
    }
    let _ = fs::write(root.join(TALLY), size.to_le_bytes());
}

pub(super) fn remove(entry: &Path) {
    let _ = fs::remove_file(entry).or_else(|_| fs::remove_dir_all(entry));
}
