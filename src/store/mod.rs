//! The cache. Files and folders are named by their content and checked when they are used, and
//! small records point to them, so a damaged or half-written entry is only a miss.

pub mod archive;
mod content;
mod digest;
mod files;
pub mod outbox;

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
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use tempfile::TempDir;

/// The version of the cache's layout and of every record in it.
const LAYOUT: &str = "v1";

/// What a record is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Toolchains,
    Packages,
    Programs,
    Tests,
    Results,
}

pub struct Store {
    pub root: PathBuf,
    /// Why the usual place could not be used, if this cache is a temporary one.
    pub warning: Option<String>,
    fresh: bool,
    written: Mutex<HashSet<Digest>>,
    _temporary: Option<TempDir>,
}

impl Store {
    /// With `fresh`, earlier commands' builds and runs are not reused.
    pub fn open(fresh: bool) -> Result<Store> {
        let wanted = location();
        let (root, warning, temporary) = match make_root(&wanted) {
            Ok(root) => (root, None, None),
            Err(cause) => {
                let temporary = TempDir::with_prefix("grade-cache-").or_judge("make a cache folder")?;
                let warning = format!(
                    "cannot use the cache in {} ({cause}), so nothing is kept; \
                     set GRADE_CACHE_DIR to a writable folder",
                    wanted.display()
                );
                (make_root(temporary.path()).or_judge("make a cache folder")?, Some(warning), Some(temporary))
            }
        };
        Ok(Store { root, warning, fresh, written: Mutex::default(), _temporary: temporary })
    }

    pub fn record<T: DeserializeOwned>(&self, shelf: Shelf, key: Digest) -> Option<T> {
        let survives_fresh = matches!(shelf, Shelf::Toolchains | Shelf::Packages);
        let is_ours = || lock(&self.written).contains(&key);
        if self.fresh && !survives_fresh && !is_ours() {
            return None;
        }
        let text = fs::read_to_string(self.record_path(shelf, key)).ok()?;
        let (checksum, body) = text.split_once('\n')?;
        (Digest::of_bytes(body.as_bytes()).to_string() == checksum)
            .then(|| serde_json::from_str(body).ok())?
    }

    /// A record that cannot be written only costs time later, so that is not an error.
    pub fn put_record(&self, shelf: Shelf, key: Digest, value: &impl Serialize) {
        let Ok(body) = serde_json::to_string(value) else { return };
        let text = format!("{}\n{body}", Digest::of_bytes(body.as_bytes()));
        if write_atomically(&self.record_path(shelf, key), text.as_bytes()).is_ok() {
            lock(&self.written).insert(key);
        }
    }

    fn record_path(&self, shelf: Shelf, key: Digest) -> PathBuf {
        self.root.join(format!("{shelf:?}").to_lowercase()).join(key.to_string())
    }

    pub fn file(&self, digest: Digest) -> Option<PathBuf> {
        let path = self.root.join("files").join(digest.to_string());
        (Digest::of_file(&path).ok()? == digest).then_some(path)
    }

    pub fn put_file(&self, mut content: impl Read) -> Result<(Digest, PathBuf)> {
        let mut put = || {
            let mut draft = tempfile::NamedTempFile::new_in(self.root.join("drafts"))?;
            io::copy(&mut content, &mut draft)?;
            let digest = Digest::of_file(draft.path())?;
            let path = self.root.join("files").join(digest.to_string());
            draft.persist(&path)?;
            io::Result::Ok((digest, path))
        };
        put().or_judge(format_args!("write to the cache in {}", self.root.display()))
    }

    pub fn folder(&self, digest: Digest) -> Option<PathBuf> {
        let path = self.root.join("folders").join(digest.to_string());
        (Digest::of_folder(&path).ok()? == digest).then_some(path)
    }

    /// An empty folder to fill and hand to `put_folder`.
    pub fn draft(&self) -> Result<TempDir> {
        TempDir::new_in(self.root.join("drafts"))
            .or_judge(format_args!("write to the cache in {}", self.root.display()))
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
            let path = self.root.join("folders").join(digest.to_string());
            if fs::rename(draft.path(), &path).is_err() && self.folder(digest).is_none() {
                let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
                fs::rename(draft.path(), &path)?;
            }
            io::Result::Ok((digest, path))
        };
        put().or_judge(format_args!("write to the cache in {}", self.root.display()))
    }

    /// A folder with these files in it.
    pub fn put_files<'a>(
        &self,
        files: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
    ) -> Result<(Digest, PathBuf)> {
        let draft = self.draft()?;
        for (name, bytes) in files {
            let path = draft.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(draft.path()))
                .and_then(|()| fs::write(&path, bytes))
                .or_judge(format_args!("write to the cache in {}", self.root.display()))?;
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

fn location() -> PathBuf {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    variable("GRADE_CACHE_DIR").unwrap_or_else(|| {
        let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        let home = || std::env::home_dir().unwrap_or_default().join(in_home);
        variable("XDG_CACHE_HOME").unwrap_or_else(home).join("grade")
    })
}

fn make_root(location: &Path) -> io::Result<PathBuf> {
    let root = location.join(LAYOUT);
    for folder in ["drafts", "files", "folders"] {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(root.join(folder))?;
        rustix::fs::access(root.join(folder), rustix::fs::Access::WRITE_OK)?;
    }
    root.canonicalize()
}
