//! The cache. Files and folders are named by their content and checked when they are used, and
//! small records point to them, so a damaged or half-written entry is only a miss.

pub mod archive;
mod content;
mod digest;
mod files;
pub mod outbox;
pub mod upkeep;

pub use content::Content;
pub use digest::Digest;
pub use files::write_atomically;

use crate::error::{Context, Result};
use crate::sync::lock;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use tempfile::{NamedTempFile, TempDir, TempPath};
use upkeep::{DRAFTS, FILES, FOLDERS, Tenancy};

/// What a record is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Toolchains,
    Packages,
    Programs,
    Tests,
    Results,
}

impl Shelf {
    const ALL: [Shelf; 5] =
        [Shelf::Toolchains, Shelf::Packages, Shelf::Programs, Shelf::Tests, Shelf::Results];

    fn folder(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

pub struct Store {
    pub root: PathBuf,
    /// Why the usual place could not be used, if this cache is a temporary one.
    pub warning: Option<String>,
    /// Earlier commands' builds and runs are not reused.
    pub is_fresh: bool,
    written: Mutex<HashSet<Digest>>,
    tenancy: Tenancy,
    _temporary: Option<TempDir>,
}

impl Store {
    pub fn open(is_fresh: bool) -> Result<Store> {
        let (wanted, limit) = (upkeep::location(), upkeep::limit()?);
        let (tenancy, warning, temporary) = match Tenancy::begin(&wanted, limit) {
            Ok(tenancy) => (tenancy, None, None),
            Err(cause) => {
                let temporary = TempDir::with_prefix("grade-cache-").or_judge("make a cache folder")?;
                let warning = format!(
                    "cannot use the cache in {} ({cause}), so nothing is kept; \
                     set GRADE_CACHE_DIR to a writable folder",
                    wanted.display()
                );
                let tenancy = Tenancy::begin(temporary.path(), limit).or_judge("make a cache folder")?;
                (tenancy, Some(warning), Some(temporary))
            }
        };
        let root = tenancy.root.clone();
        Ok(Store { root, warning, is_fresh, written: Mutex::default(), tenancy, _temporary: temporary })
    }

    fn writing<T>(&self, result: io::Result<T>) -> Result<T> {
        result
            .or_judge(format_args!("write to the cache in {}", self.root.display()))
            .map_err(|error| error.help("free some space, run `grade cache clear`, or set GRADE_CACHE_DIR"))
    }

    pub fn record<T: DeserializeOwned>(&self, shelf: Shelf, key: Digest) -> Option<T> {
        let survives_fresh = matches!(shelf, Shelf::Toolchains | Shelf::Packages);
        let is_ours = || lock(&self.written).contains(&key);
        if self.is_fresh && !survives_fresh && !is_ours() {
            return None;
        }
        let path = self.record_path(shelf, key);
        let text = fs::read_to_string(&path).ok()?;
        let (checksum, body) = text.split_once('\n')?;
        upkeep::note_use(&path);
        (Digest::of_bytes(body.as_bytes()).to_string() == checksum)
            .then(|| serde_json::from_str(body).ok())?
    }

    /// A record that cannot be written only costs time later, so that is not an error.
    pub fn put_record(&self, shelf: Shelf, key: Digest, value: &impl Serialize) {
        let Ok(body) = serde_json::to_string(value) else { return };
        let text = format!("{}\n{body}", Digest::of_bytes(body.as_bytes()));
        let put = |mut draft: NamedTempFile| {
            io::Write::write_all(&mut draft, text.as_bytes())?;
            self.install(draft.into_temp_path().as_ref(), &self.record_path(shelf, key))
        };
        if self.draft_file().is_ok_and(|draft| put(draft).is_ok()) {
            lock(&self.written).insert(key);
        }
    }

    fn record_path(&self, shelf: Shelf, key: Digest) -> PathBuf {
        self.root.join(shelf.folder()).join(key.to_string())
    }

    /// Moves a draft into place, over whatever damaged thing is there.
    fn install(&self, draft: &Path, path: &Path) -> io::Result<()> {
        self.tenancy.note_growth(draft);
        fs::rename(draft, path).or_else(|_| {
            // Another command may have just put the same folder there, and be using it.
            let turn = fs::File::open(&self.root)?;
            let _ = turn.lock();
            if draft.is_dir() && Digest::of_folder(draft).ok() == Digest::of_folder(path).ok() {
                return Ok(());
            }
            upkeep::remove(path);
            fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
            fs::rename(draft, path)
        })
    }

    pub fn file(&self, digest: Digest) -> Option<PathBuf> {
        let path = self.root.join(FILES).join(digest.to_string());
        (Digest::of_file(&path).ok()? == digest).then_some(path).inspect(|path| upkeep::note_use(path))
    }

    /// An empty file to fill and hand to `keep_file`.
    pub fn draft_file(&self) -> Result<NamedTempFile> {
        self.writing(NamedTempFile::new_in(self.root.join(DRAFTS)))
    }

    /// A sound file that is there already stays, since a run may be watching it for changes.
    pub fn keep_file(&self, draft: TempPath) -> Result<(Digest, PathBuf)> {
        let digest = self.writing(Digest::of_file(&draft))?;
        let path = self.root.join(FILES).join(digest.to_string());
        if fs::hard_link(&draft, &path).is_ok() {
            self.tenancy.note_growth(&path);
        } else if self.file(digest).is_none() {
            self.writing(self.install(&draft, &path))?;
        }
        Ok((digest, path))
    }

    pub fn put_file(&self, mut content: impl Read) -> Result<(Digest, PathBuf)> {
        let mut draft = self.draft_file()?;
        self.writing(io::copy(&mut content, &mut draft))?;
        self.keep_file(draft.into_temp_path())
    }

    pub fn folder(&self, digest: Digest) -> Option<PathBuf> {
        let path = self.root.join(FOLDERS).join(digest.to_string());
        (Digest::of_folder(&path).ok()? == digest).then_some(path).inspect(|path| upkeep::note_use(path))
    }

    /// As `folder`, but it is read through only if a file in it has been written since it last was.
    pub fn large_folder(&self, digest: Digest) -> Option<PathBuf> {
        let path = self.root.join(FOLDERS).join(digest.to_string());
        if self.record(Shelf::Toolchains, Digest::of(&("checked", digest))) == Some(Digest::of_stamps(&path))
        {
            upkeep::note_use(&path);
            return Some(path);
        }
        self.folder(digest).inspect(|folder| self.note_as_checked(digest, folder))
    }

    pub fn note_as_checked(&self, digest: Digest, folder: &Path) {
        self.put_record(Shelf::Toolchains, Digest::of(&("checked", digest)), &Digest::of_stamps(folder));
    }

    /// Whether a folder that the cache gave out still has what it had.
    pub fn is_intact(&self, folder: &Path) -> bool {
        Digest::of_folder(folder).is_ok_and(|digest| folder.ends_with(digest.to_string()))
    }

    /// An empty folder to fill and hand to `put_folder`.
    pub fn draft(&self) -> Result<TempDir> {
        self.writing(TempDir::new_in(self.root.join(DRAFTS)))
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
            let path = self.root.join(FOLDERS).join(digest.to_string());
            self.install(draft.path(), &path).map(|()| (digest, path))
        };
        self.writing(put())
    }

    /// A folder with these files in it.
    pub fn put_files<'a>(
        &self,
        files: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
    ) -> Result<(Digest, PathBuf)> {
        let draft = self.draft()?;
        for (name, bytes) in files {
            let path = draft.path().join(name);
            self.writing(
                fs::create_dir_all(path.parent().unwrap_or(draft.path()))
                    .and_then(|()| fs::write(&path, bytes)),
            )?;
        }
        self.put_folder(draft)
    }

    /// The file that `make` gives for `key`, made only if the cache lacks it.
    pub fn made_file(
        &self,
        key: Digest,
        make: impl FnOnce() -> Result<(Digest, PathBuf)>,
    ) -> Result<PathBuf> {
        if let Some(file) = self.record(Shelf::Tests, key).and_then(|digest| self.file(digest)) {
            return Ok(file);
        }
        let (digest, file) = make()?;
        self.put_record(Shelf::Tests, key, &digest);
        Ok(file)
    }

    /// The folder that `make` gives for `key`, made only if the cache lacks it.
    pub fn unpacked(&self, key: Digest, make: impl FnOnce() -> Result<(Digest, PathBuf)>) -> Result<PathBuf> {
        if let Some(folder) = self.record(Shelf::Packages, key).and_then(|digest| self.folder(digest)) {
            return Ok(folder);
        }
        let (digest, folder) = make()?;
        self.put_record(Shelf::Packages, key, &digest);
        Ok(folder)
    }
}
