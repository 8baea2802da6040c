//! The cache. Files and folders are named by their content and checked when they are used, and
//! small records point to them, so a damaged or half-written entry is only a miss.

mod key;
#[cfg(test)]
mod tests;
pub mod upkeep;

pub use key::{BUILD, Key};
pub use upkeep::CacheHome;

use crate::error::{Context, Result};
use crate::files::Digest;
use crate::sync::lock;
use crate::text::messages::{Message, message};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashSet;
use std::fmt::Display;
use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use tempfile::{NamedTempFile, TempDir, TempPath};
use upkeep::{FILES, FOLDERS, Lease};

/// One job's view of the cache. A full disk sends only this job to a temporary folder.
pub struct Cache {
    location: PathBuf,
    pub root: PathBuf,
    /// Whether builds and runs from earlier jobs are ignored, as `--fresh` asks.
    pub is_fresh: bool,
    written: Mutex<HashSet<Digest>>,
    /// The lease on the usual cache folder, or `None` if that folder cannot be used.
    usual: Option<Lease>,
    /// A temporary cache folder. It is made if the usual folder fails, and takes all writes from then on.
    temporary: OnceLock<Result<(Lease, TempDir)>>,
    warn: Box<dyn Fn(Message) + Send + Sync>,
}

impl Cache {
    /// `warn` is called if the usual cache folder cannot be used and a temporary one takes its place.
    pub fn open(
        home: &CacheHome,
        is_fresh: bool,
        warn: impl Fn(Message) + Send + Sync + 'static,
    ) -> Result<Cache> {
        let (usual, location) = (Lease::begin(home), home.location.clone());
        let (root, written, temporary) = Default::default();
        let mut cache =
            Cache { location, root, is_fresh, written, usual: None, temporary, warn: Box::new(warn) };
        match usual {
            Ok(usual) => cache.usual = Some(usual),
            Err(cause) => cache.do_without(&cause)?,
        }
        cache.root = cache.writable().root.clone();
        Ok(cache)
    }

    fn do_without(&self, cause: &dyn Display) -> Result<()> {
        let begin = || {
            let folder = TempDir::with_prefix("grade-cache-").or_judge("make a cache folder")?;
            let lease = Lease::begin(&CacheHome { location: folder.path().into(), limit: u64::MAX })
                .or_judge("make a cache folder")?;
            (self.warn)(message!("cache-unusable", folder = &*self.location, cause = cause.to_string()));
            Ok((lease, folder))
        };
        self.temporary.get_or_init(begin).as_ref().map(drop).map_err(Clone::clone)
    }

    /// The cache folders in which an entry may be. New entries go to the first.
    fn places(&self) -> impl Iterator<Item = &Lease> {
        let temporary = self.temporary.get().into_iter().flatten().map(|(lease, _)| lease);
        temporary.chain(&self.usual)
    }

    /// Whether what is written now will be there for a later job.
    pub fn is_lasting(&self) -> bool {
        self.temporary.get().is_none()
    }

    pub fn is_being_cleared(&self) -> bool {
        self.writable().is_being_cleared()
    }

    fn writable(&self) -> &Lease {
        self.places().next().expect("opening fails unless there is a place")
    }

    /// Runs `work`, which writes drafts. If the cache's disk is full, `work` is run again
    /// in a temporary folder.
    pub fn with_room<T>(&self, work: impl Fn() -> Result<T>) -> Result<T> {
        let is_in_usual_place = self.is_lasting();
        match work() {
            Err(error) if error.is_disk_full && is_in_usual_place => {
                self.do_without(&"its disk is full").and_then(|()| work())
            }
            done => done,
        }
    }

    fn writing<T>(&self, result: io::Result<T>) -> Result<T> {
        result
            .or_judge(format_args!("write to the cache in {}", self.writable().root.display()))
            .map_err(|error| error.help("free some space, run `grade cache clear`, or set GRADE_CACHE_DIR"))
    }

    pub fn record<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let (section, key) = (key.section(), key.digest());
        let is_ours = || lock(&self.written).contains(&key);
        if self.is_fresh && !section.survives_fresh() && !is_ours() {
            return None;
        }
        let (path, text) = self.paths(section.folder(), key).find_map(|path| {
            let text = fs::read_to_string(&path).ok()?;
            Some((path, text))
        })?;
        let (checksum, body) = text.split_once('\n')?;
        upkeep::note_use(&path);
        (Digest::of_bytes(body.as_bytes()).to_string() == checksum)
            .then(|| serde_json::from_str(body).ok())?
    }

    /// A record that cannot be written only costs time later, so that is not an error.
    pub fn put_record(&self, key: Key, value: &impl Serialize) {
        let (section, key) = (key.section(), key.digest());
        let Ok(body) = serde_json::to_string(value) else { return };
        let text = format!("{}\n{body}", Digest::of_bytes(body.as_bytes()));
        let put = || {
            let mut draft = self.draft_file()?;
            self.writing(io::Write::write_all(&mut draft, text.as_bytes()))?;
            self.writing(self.install(&draft.into_temp_path(), &section.folder(), key))
        };
        if self.with_room(put).is_ok() {
            lock(&self.written).insert(key);
        }
    }

    fn paths(&self, section: impl AsRef<Path>, name: Digest) -> impl Iterator<Item = PathBuf> {
        self.places().map(move |place| place.root.join(&section).join(name.to_string()))
    }

    /// The paths at which a cached file or folder may be. Each is marked as in use before it is returned, so
    /// that trimming cannot remove what the caller finds there.
    fn held_paths(&self, section: &'static str, name: Digest) -> impl Iterator<Item = PathBuf> {
        self.places().map(move |place| {
            let path = place.root.join(section).join(name.to_string());
            place.hold(&path);
            path
        })
    }

    /// The cache folder in which a draft was made. New drafts may have moved to the temporary folder since.
    fn place_of(&self, draft: &Path) -> &Lease {
        self.places().find(|place| draft.starts_with(&place.root)).unwrap_or(self.writable())
    }

    /// Moves a draft into place, over whatever damaged thing is there.
    fn install(&self, draft: &Path, section: &str, name: Digest) -> io::Result<PathBuf> {
        let place = self.place_of(draft);
        let path = place.root.join(section).join(name.to_string());
        place.note_growth(draft);
        if section == FILES || section == FOLDERS {
            place.hold(&path);
        }
        if fs::rename(draft, &path).is_err() {
            // Another command may have just put the same folder there, and be using it.
            let root = fs::File::open(&place.root)?;
            let _ = root.lock();
            if !draft.is_dir() || Digest::of_folder(draft).ok() != Digest::of_folder(&path).ok() {
                upkeep::remove(&path);
                fs::create_dir_all(place.root.join(section))?;
                fs::rename(draft, &path)?;
            }
        }
        Ok(path)
    }

    pub fn file(&self, digest: Digest) -> Option<PathBuf> {
        self.held_paths(FILES, digest).find(|path| Digest::of_file(path).ok() == Some(digest))
    }

    /// An empty file to fill and hand to `keep_file`.
    pub fn draft_file(&self) -> Result<NamedTempFile> {
        self.writing(NamedTempFile::new_in(&self.writable().drafts))
    }

    /// Stores a draft under its digest. An undamaged copy that is there already is not replaced, since a run
    /// may be watching it for changes.
    pub fn keep_file(&self, draft: TempPath) -> Result<(Digest, PathBuf)> {
        let digest = self.writing(Digest::of_file(&draft))?;
        let place = self.place_of(&draft);
        let path = place.root.join(FILES).join(digest.to_string());
        if fs::hard_link(&draft, &path).is_ok() {
            place.note_growth(&path);
            return Ok((digest, path));
        }
        let path = self.file(digest).map_or_else(|| self.install(&draft, FILES, digest), Ok);
        Ok((digest, self.writing(path)?))
    }

    /// Stores the bytes that `open` gives. `open` is called a second time if the cache's
    /// disk turns out to be full.
    pub fn put_file<R: Read>(&self, open: impl Fn() -> io::Result<R>) -> Result<(Digest, PathBuf)> {
        self.with_room(|| {
            let mut draft = self.draft_file()?;
            self.writing(open().and_then(|mut content| io::copy(&mut content, &mut draft)))?;
            self.keep_file(draft.into_temp_path())
        })
    }

    pub fn folder(&self, digest: Digest) -> Option<PathBuf> {
        self.held_paths(FOLDERS, digest).find(|path| Digest::of_folder(path).ok() == Some(digest))
    }

    /// As `folder`, but the contents are hashed again only if a file has been written since the last check.
    pub fn large_folder(&self, digest: Digest) -> Option<PathBuf> {
        let checked: Option<Digest> = self.record(Key::FolderStamps { folder: digest });
        let unchanged =
            self.held_paths(FOLDERS, digest).find(|path| checked == Some(Digest::of_stamps(path)));
        unchanged.or_else(|| self.folder(digest).inspect(|folder| self.note_as_checked(digest, folder)))
    }

    pub fn note_as_checked(&self, digest: Digest, folder: &Path) {
        self.put_record(Key::FolderStamps { folder: digest }, &Digest::of_stamps(folder));
    }

    /// Whether a folder that the cache gave out still has the contents that its name is the digest of.
    pub fn is_intact(&self, folder: &Path) -> bool {
        Digest::of_folder(folder).is_ok_and(|digest| folder.ends_with(digest.to_string()))
    }

    /// An empty folder to fill and hand to `put_folder`.
    pub fn draft(&self) -> Result<TempDir> {
        self.writing(TempDir::new_in(&self.writable().drafts))
    }

    pub fn put_folder(&self, draft: TempDir) -> Result<(Digest, PathBuf)> {
        let put = || {
            // Under root, programs run as another user. The cache's own root keeps others out.
            for entry in walkdir::WalkDir::new(draft.path()) {
                let entry = entry?;
                if !entry.path_is_symlink() {
                    fs::set_permissions(entry.path(), fs::Permissions::from_mode(0o755))?;
                }
            }
            let digest = Digest::of_folder(draft.path())?;
            Ok((digest, self.install(draft.path(), FOLDERS, digest)?))
        };
        self.writing(put())
    }

    /// A folder with these files in it.
    pub fn put_files<'a>(
        &self,
        files: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
    ) -> Result<(Digest, PathBuf)> {
        let files = Vec::from_iter(files);
        self.with_room(|| {
            let draft = self.draft()?;
            for (name, bytes) in &files {
                let path = draft.path().join(name);
                self.writing(fs::create_dir_all(path.parent().unwrap_or(draft.path())))?;
                self.writing(fs::write(&path, bytes))?;
            }
            self.put_folder(draft)
        })
    }

    /// The file that `make` gives for `key`, made only if the cache lacks it.
    pub fn made_file(&self, key: Key, make: impl FnOnce() -> Result<(Digest, PathBuf)>) -> Result<PathBuf> {
        if let Some(file) = self.record(key).and_then(|digest| self.file(digest)) {
            return Ok(file);
        }
        let (digest, file) = make()?;
        self.put_record(key, &digest);
        Ok(file)
    }

    /// The folder that `make` gives for `key`, made only if the cache lacks it.
    pub fn made_folder(&self, key: Key, make: impl FnOnce() -> Result<(Digest, PathBuf)>) -> Result<PathBuf> {
        if let Some(folder) = self.record(key).and_then(|digest| self.folder(digest)) {
            return Ok(folder);
        }
        let (digest, folder) = make()?;
        self.put_record(key, &digest);
        Ok(folder)
    }
}
