//! Lists the files of a folder or a zip, and of the zips in it.
//!
//! An archive's entries are unpacked under numbers, never under their own names, so that no name
//! can lead anywhere.

use super::zip::{Zip, ZipEntry, total_size};
use super::{UserFiles, clutter, results_folder};
use crate::error::{Context, Error, Result};
use crate::text::encoding::Decoder;
use crate::text::messages::{Message, message};
use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const CLASS: UnpackLimits = UnpackLimits { entries: 500_000, megabytes: 8192 };
const STUDENT: UnpackLimits = UnpackLimits { entries: 50_000, megabytes: 512 };
/// Placeholder names in a listing. `EMPTY` marks an empty folder, and `UNREAD` stands for the contents of a
/// folder that is not read.
const EMPTY: &str = ".empty";
pub const UNREAD: &str = "…";
/// A small file of clutter is unpacked too, since a course's own grader may need a hidden file or an object.
const MAX_CLUTTER_BYTES: u64 = 1 << 20;
const MAX_NESTING: usize = 3;
const MAX_DEPTH: usize = 40;

#[derive(Clone, Copy)]
struct UnpackLimits {
    entries: usize,
    megabytes: u64,
}

#[derive(Debug, Clone)]
pub struct ListedFile {
    /// The file's path within the listing, with `/` between folders.
    pub name: String,
    pub size: u64,
    /// The path at which the file can be read, or why it cannot be read.
    pub place: Result<PathBuf, Message>,
    /// The link's target, if the file is a link.
    target: Option<PathBuf>,
    /// The student's zips that hold the file, from the outermost: each one's path, and the length of the file's
    /// name within it.
    zips: Vec<(PathBuf, usize)>,
}

impl ListedFile {
    pub fn renamed(&self, name: String) -> ListedFile {
        ListedFile { name, ..self.clone() }
    }

    /// The name and the path of the file as it was handed in beneath the folder `top`: that of the outermost zip
    /// there which holds it, or else its own.
    pub fn unopened_beneath(&self, top: &str) -> Option<(&str, &Path)> {
        let own = self.name.strip_prefix(top)?;
        let mut zips = self.zips.iter().filter_map(|(path, inside)| {
            Some((own.get(..own.len().checked_sub(inside + 1)?)?, path.as_path()))
        });
        zips.next().or(self.place.as_deref().ok().map(|path| (own, path)))
    }
}

/// The files of one person's work, with their zips opened.
#[derive(Debug, Default)]
pub struct HandInFiles {
    pub files: Vec<ListedFile>,
    /// The files and folders that nobody meant to hand in, such as hidden ones.
    pub clutter: Vec<ListedFile>,
}

/// What a listing's top folder holds.
#[derive(Clone, Copy, PartialEq)]
enum ListingKind {
    /// Each folder at the top is a student's, even if it has a name such as `build`.
    Class,
    HandIn,
}

impl ListingKind {
    fn within_work(self, path: &str) -> &str {
        match path.split_once('/') {
            Some((student, rest)) if self == ListingKind::Class && !student.starts_with(['.', '_']) => rest,
            _ => path,
        }
    }
}

/// Owns the temporary folder that zips are unpacked into, so it must outlive the
/// `ListedFile`s that it returns.
pub struct Unpacker {
    folder: TempDir,
    user_files: UserFiles,
    entries: usize,
    bytes: u64,
}

impl Unpacker {
    /// Every path that the unpacker lists is hidden from the job's runs.
    pub fn new(folder: TempDir, user_files: &UserFiles) -> Unpacker {
        Unpacker { folder, user_files: user_files.clone(), entries: 0, bytes: 0 }
    }

    pub fn list_class(&mut self, download: &Path) -> Result<Vec<ListedFile>> {
        self.user_files.hide(download);
        self.list(download, ListingKind::Class)
    }

    /// One person's file, folder or zip, less the files that `is_excluded` names.
    pub fn list_work(&mut self, path: &Path, is_excluded: impl Fn(&Path) -> bool) -> Result<HandInFiles> {
        self.user_files.hide(path);
        let (name, size) = (
            path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            path.metadata().or_unreadable(path)?.len(),
        );
        let mut items = match path.is_file() && !is_zip(&name) {
            true => vec![ListedFile { name, place: Ok(path.into()), size, target: None, zips: Vec::new() }],
            false => self.list(path, ListingKind::HandIn)?,
        };
        items.retain(|item| !item.place.as_deref().is_ok_and(&is_excluded));
        self.open_work(items)
    }

    /// Lists a file that is held in memory.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<ListedFile> {
        self.entries += 1;
        let path = self.folder.path().join(self.entries.to_string());
        std::fs::write(&path, bytes).or_judge("unpack the hand-in")?;
        Ok(ListedFile {
            name: name.into(),
            size: bytes.len() as u64,
            place: Ok(path),
            target: None,
            zips: Vec::new(),
        })
    }

    /// Opens the zips among one person's files, and follows the links from one of them to another.
    pub fn open_work(&mut self, items: Vec<ListedFile>) -> Result<HandInFiles> {
        let (mut clutter, mut files): (Vec<_>, Vec<_>) =
            self.open_zips(items)?.into_iter().partition(|item| is_clutter_item(&item.name));
        if files.iter().any(|item| item.target.is_some()) {
            let real_path =
                |item: &ListedFile| Some((item.place.as_ref().ok()?.canonicalize().ok()?, item.size));
            let sizes: HashMap<PathBuf, u64> = files.iter().filter_map(real_path).collect();
            for link in &mut files {
                if let Some((path, size)) =
                    link.target.as_ref().and_then(|target| sizes.get_key_value(target))
                {
                    (link.place, link.size) = (Ok(path.clone()), *size);
                }
            }
        }
        clutter.retain(|item| !item.name.ends_with(EMPTY));
        Ok(HandInFiles { files, clutter })
    }

    fn list(&mut self, download: &Path, listing: ListingKind) -> Result<Vec<ListedFile>> {
        if download.metadata().or_unreadable(download)?.is_dir() {
            return walk(download, listing, &self.user_files.decoder);
        }
        let refuse = |cause: Message| {
            Error::input(message!("cannot-unpack", path = download, cause = cause))
                .help(message!("download-again"))
        };
        self.unzip(File::open(download).or_unreadable(download)?, CLASS, listing)?.map_err(refuse)
    }

    /// Replaces each zip among one student's files by what is in it.
    fn open_zips(&mut self, items: Vec<ListedFile>) -> Result<Vec<ListedFile>> {
        let (mut pending, mut opened) =
            (Vec::from_iter(items.into_iter().rev().map(|item| (item, 1))), Vec::new());
        let (entries_before, bytes_before) = (self.entries, self.bytes);
        while let Some((item, nesting)) = pending.pop() {
            let Some(path) = item.place.as_ref().ok().filter(|_| is_zip(&item.name)) else {
                opened.push(item);
                continue;
            };
            let left = UnpackLimits {
                entries: STUDENT.entries.saturating_sub(self.entries - entries_before),
                megabytes: STUDENT.megabytes.saturating_sub((self.bytes - bytes_before) >> 20),
            };
            let inside = match File::open(path) {
                _ if nesting > MAX_NESTING => Err(message!("unread-nested", limit = MAX_NESTING)),
                Ok(file) => self.unzip(file, left, ListingKind::HandIn)?,
                Err(cause) => Err(cause.to_string().into()),
            };
            match inside {
                Ok(inside) if !inside.is_empty() => {
                    let named = |inner: ListedFile| {
                        let added = inner.name.len() + 1;
                        let outer = item.zips.iter().map(|(zip, inside)| (zip.clone(), inside + added));
                        let zips = outer.chain([(path.clone(), inner.name.len())]).collect();
                        (
                            ListedFile { name: format!("{}/{}", item.name, inner.name), zips, ..inner },
                            nesting + 1,
                        )
                    };
                    pending.extend(inside.into_iter().rev().map(named));
                }
                Ok(_) => opened.push(ListedFile { size: 0, ..item }),
                Err(cause) => opened.push(ListedFile { place: Err(cause), ..item }),
            }
        }
        Ok(opened)
    }

    /// The inner error says what is wrong with this archive. The outer error stops the whole listing.
    fn unzip(
        &mut self,
        file: File,
        bounds: UnpackLimits,
        listing: ListingKind,
    ) -> Result<Result<Vec<ListedFile>, Message>> {
        let mut zip = match Zip::open(file, bounds.entries, &self.user_files.decoder) {
            Ok(zip) => zip,
            Err(cause) => return Ok(Err(cause)),
        };
        let files = Vec::from_iter(zip.entries.iter().filter(|entry| !entry.name.ends_with('/')).cloned());
        let is_left_out = |name: &str, size: u64| {
            let (name, is_large) = (listing.within_work(name), size > MAX_CLUTTER_BYTES);
            let is_in_clutter =
                name.rsplit_once('/').is_some_and(|(folder, _)| clutter::is_clutter_folder(folder));
            clutter::is_clutter(name) && (is_large || is_in_clutter || clutter::is_in_build_folder(name))
        };
        if total_size(files.iter().filter(|entry| !is_left_out(&entry.name, entry.size)))
            > bounds.megabytes << 20
        {
            return Ok(Err(message!("unread-unpacks-large", limit = bounds.megabytes as usize)));
        }
        let mut items = Vec::new();
        for entry in files {
            let parts = entry.name.split('/').filter(|part| !["", ".", ".."].contains(part));
            let name = Vec::from_iter(parts).join("/");
            let place = if is_left_out(&name, entry.size) {
                Err(Message::default())
            } else {
                self.extract(&mut zip, &entry)?
            };
            items.extend((!name.is_empty()).then_some(ListedFile {
                name,
                size: entry.size,
                place,
                target: None,
                zips: Vec::new(),
            }));
        }
        Ok(Ok(items))
    }

    fn extract(&mut self, zip: &mut Zip, entry: &ZipEntry) -> Result<Result<PathBuf, Message>> {
        if entry.is_link {
            return Ok(Err(link_is_not_followed()));
        }
        self.entries += 1;
        self.bytes += entry.size;
        if self.entries > CLASS.entries || self.bytes > CLASS.megabytes << 20 {
            let message =
                format!("the class unpacks to more than {} files or {} MB", CLASS.entries, CLASS.megabytes);
            return Err(Error::input(message).help("grade it in parts"));
        }
        let path = self.folder.path().join(self.entries.to_string());
        let extracted = File::create(&path).and_then(|mut file| zip.extract(entry, &mut file));
        Ok(extracted.or_judge("unpack the class")?.map(|()| path))
    }
}

/// A link could lead to the answers or to another student's work.
fn link_is_not_followed() -> Message {
    message!("unread-link")
}

fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip") && !is_clutter_item(name) && !clutter::is_vendored(name)
}

pub fn is_clutter_item(name: &str) -> bool {
    match name.strip_suffix(UNREAD) {
        Some(folder) => clutter::is_clutter_folder(folder),
        None => clutter::is_clutter(name),
    }
}

fn walk(root: &Path, listing: ListingKind, decoder: &Decoder) -> Result<Vec<ListedFile>> {
    let mut found = Vec::new();
    let mut walk =
        walkdir::WalkDir::new(root).min_depth(1).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if error.depth() == 0 => return Err(error).or_unreadable(root),
            Err(error) => {
                let cause = error.io_error().map_or(String::new(), io::Error::to_string);
                found.push((error.path().unwrap_or(root).join(UNREAD), 0, Err(cause.into())));
                continue;
            }
        };
        let (path, kind) = (entry.path().to_owned(), entry.file_type());
        if kind.is_dir() && entry.depth() == 1 && path.join(results_folder::OWN_FOLDER).is_dir() {
            walk.skip_current_dir();
        } else if kind.is_dir() {
            // One entry stands for a whole skipped folder, so that a student with nothing else is still seen.
            let inside = format!("{}/", path.strip_prefix(root).unwrap_or(&path).display());
            if clutter::is_clutter_folder(listing.within_work(&inside)) {
                found.push((path.join(UNREAD), 0, Err(Message::default())));
                walk.skip_current_dir();
            } else if entry.depth() == MAX_DEPTH {
                found.push((path.join(UNREAD), 0, Err(message!("unread-deep", limit = MAX_DEPTH))));
            } else if entry.depth() <= 2 && path.read_dir().is_ok_and(|mut entries| entries.next().is_none())
            {
                found.push((path.join(EMPTY), 0, Err(Message::default())));
            }
        } else {
            let size = entry.metadata().map_or(0, |metadata| metadata.len());
            found.push((
                path.clone(),
                size,
                if kind.is_file() { Ok(path) } else { Err(link_is_not_followed()) },
            ));
        }
        if found.len() > CLASS.entries {
            let message = format!("{} holds more than {} files", root.display(), CLASS.entries);
            return Err(Error::input(message).help("name the folder of the submissions itself"));
        }
    }
    let raw = |path: &PathBuf| path.strip_prefix(root).unwrap_or(path).as_os_str().as_bytes().to_vec();
    let names: Vec<Vec<u8>> = found.iter().map(|(path, ..)| raw(path)).collect();
    let item = |(name, (path, size, place)): (String, (PathBuf, u64, Result<PathBuf, Message>))| {
        let target = place.is_err().then(|| path.canonicalize().ok()).flatten();
        ListedFile { name, size, place, target, zips: Vec::new() }
    };
    Ok(decoder.decode_names(&names).into_iter().zip(found).map(item).collect())
}

#[test]
fn only_a_zip_among_vendored_libraries_stays_closed() {
    assert!(is_zip("kim/hw.ZIP") && is_zip("ticket-vendor/hw.zip"));
    assert!(!is_zip("kim/vendor/a/data.zip"));
}
