//! A folder of results, in which only files that we wrote are ever replaced or removed.

use super::UserFiles;
use super::atomic::write_atomically;
use super::digest::Digest;
use crate::error::{Context, Error, Result};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// Our own subfolder, which holds the list of written files, the lock, and drafts that are not yet in place.
pub const OWN_FOLDER: &str = ".grade";
const WRITTEN_FILES: &str = ".grade/written.json";
const DRAFTS: &str = ".grade/drafts";
const FORMAT: u32 = 1;

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct WrittenFiles {
    format: u32,
    /// The digests that we wrote under each name. While files are being replaced, a name
    /// has both the old and the new digest.
    files: BTreeMap<String, Vec<Digest>>,
}

pub struct ResultsFolder {
    root: PathBuf,
    written: WrittenFiles,
    /// Each added file in order: its name, its digest, and whether a draft of it waits to
    /// be moved into place.
    added: Vec<(String, Digest, bool)>,
    _lock: File,
}

impl ResultsFolder {
    /// Fails at once if a file named in `expected` exists and is not as we wrote it.
    pub fn open(root: &Path, expected: &[&str], user_files: &UserFiles) -> Result<ResultsFolder> {
        let lock =
            fs::create_dir_all(root.join(OWN_FOLDER)).and_then(|()| File::create(root.join(".grade/lock")));
        let lock = lock.or_unwritable(root)?;
        user_files.hide(root);
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::input(format!("another grade is writing to {}", root.display()))
                .help("wait for it to end"));
        }
        let _ = fs::remove_dir_all(root.join(DRAFTS));
        fs::create_dir(root.join(DRAFTS)).or_unwritable(root)?;
        let written =
            fs::read(root.join(WRITTEN_FILES)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let results_folder = ResultsFolder {
            root: root.into(),
            written: written.unwrap_or_default(),
            added: Vec::new(),
            _lock: lock,
        };
        for name in expected {
            results_folder.ensure_ours(name, results_folder.digest(name))?;
        }
        Ok(results_folder)
    }

    /// The path of a file that we have written there under this name. No other name gives a path.
    pub fn find(root: &Path, name: &str) -> Option<PathBuf> {
        let written: WrittenFiles = serde_json::from_slice(&fs::read(root.join(WRITTEN_FILES)).ok()?).ok()?;
        written.files.into_keys().find(|own| own == name).map(|own| root.join(own))
    }

    fn digest(&self, name: &str) -> Option<Digest> {
        Digest::of_file(&self.root.join(name)).ok()
    }

    fn is_ours(&self, name: &str, present: Option<Digest>) -> bool {
        self.written.files.get(name).zip(present).is_some_and(|(ours, present)| ours.contains(&present))
    }

    fn ensure_ours(&self, name: &str, present: Option<Digest>) -> Result<()> {
        let path = self.root.join(name);
        if path.symlink_metadata().is_err() || self.is_ours(name, present) {
            return Ok(());
        }
        let cause = if self.written.files.contains_key(name) {
            "was changed after grade wrote it"
        } else {
            "was not written by grade"
        };
        Err(Error::input(format!("{} {cause}, so it is not replaced", path.display()))
            .help("move it away, or choose another --out"))
    }

    /// What we last wrote under this name.
    pub fn earlier(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.root.join(name)).ok().filter(|bytes| self.is_ours(name, Some(Digest::of_bytes(bytes))))
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let (digest, present) = (Digest::of_bytes(bytes), self.digest(name));
        if present != Some(digest) {
            self.ensure_ours(name, present)?;
            fs::write(self.draft(self.added.len()), bytes).or_unwritable(&self.root.join(name))?;
        }
        self.added.push((name.into(), digest, present != Some(digest)));
        Ok(())
    }

    fn draft(&self, number: usize) -> PathBuf {
        self.root.join(DRAFTS).join(number.to_string())
    }

    /// Moves the added files into place, in order. Files that we wrote earlier and did not
    /// add again are removed.
    pub fn publish(mut self) -> Result<()> {
        let now: BTreeMap<_, _> =
            self.added.iter().map(|(name, digest, _)| (name.clone(), vec![*digest])).collect();
        if now != self.written.files {
            for (name, digest) in &now {
                self.written.files.entry(name.clone()).or_default().extend(digest)
            }
            self.save_written()?;
        }
        for (number, (name, _, _)) in self.added.iter().enumerate().filter(|(_, added)| added.2) {
            let path = self.root.join(name);
            let folder = path.parent().unwrap_or(&self.root);
            fs::create_dir_all(folder)
                .and_then(|()| fs::rename(self.draft(number), &path))
                .or_unwritable(&path)?;
        }
        let is_inside = |name: &str| {
            Path::new(name).components().all(|part| matches!(part, std::path::Component::Normal(_)))
        };
        for name in self.written.files.keys().filter(|name| !now.contains_key(*name) && is_inside(name)) {
            if self.is_ours(name, self.digest(name)) && fs::remove_file(self.root.join(name)).is_ok() {
                let folders = Path::new(name).ancestors().skip(1).filter(|folder| *folder != Path::new(""));
                for emptied in folders {
                    drop(fs::remove_dir(self.root.join(emptied)));
                }
            }
        }
        if std::mem::replace(&mut self.written.files, now) != self.written.files {
            self.save_written()
        } else {
            Ok(())
        }
    }

    fn save_written(&mut self) -> Result<()> {
        self.written.format = FORMAT;
        let (path, json) =
            (self.root.join(WRITTEN_FILES), serde_json::to_vec(&self.written).map_err(Error::internal)?);
        write_atomically(&path, &json[..]).or_unwritable(&path)
    }
}

#[test]
fn only_our_own_files_are_replaced_or_removed() {
    let root = tempfile::tempdir().unwrap();
    let publish = |names: &[&str], text: &str| {
        let mut folder = ResultsFolder::open(root.path(), &[], &UserFiles::default())?;
        for name in names {
            folder.add(name, text.as_bytes())?;
        }
        folder.publish()
    };
    let read = |name: &str| fs::read_to_string(root.path().join(name)).unwrap_or_default();
    publish(&["kept", "dropped", "edited"], "first").unwrap();
    fs::write(root.path().join("edited"), "the teacher's").unwrap();
    assert!(publish(&["kept", "edited"], "second").unwrap_err().to_string().contains("was changed after"));
    assert_eq!(read("kept"), "first");
    publish(&["kept"], "third").unwrap();
    assert_eq!(["kept", "dropped", "edited"].map(read), ["third", "", "the teacher's"]);
}
