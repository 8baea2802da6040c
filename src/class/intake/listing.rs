//! Lists the files of a folder or a zip, and of the zips in it.
//!
//! An archive's entries are unpacked under numbers, never under their own names, so that no name
//! can lead anywhere.

use super::clutter;
use crate::error::{Context, Error, Result};
use crate::store::{archive, outbox};
use crate::text::encoding::CodePage;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use unicode_normalization::UnicodeNormalization;

const CLASS: Bounds = Bounds { entries: 500_000, megabytes: 8192 };
const STUDENT: Bounds = Bounds { entries: 50_000, megabytes: 512 };
const MAX_NESTING: usize = 3;
const MAX_DEPTH: usize = 40;

#[derive(Clone, Copy)]
struct Bounds {
    entries: usize,
    megabytes: u64,
}

#[derive(Debug, Clone)]
pub struct Item {
    /// With `/` between folders.
    pub name: String,
    pub size: u64,
    /// Where its bytes are, or why they cannot be had.
    pub place: Result<PathBuf, String>,
}

/// Owns what is unpacked, so it must outlive the items.
pub struct Unpacker {
    folder: TempDir,
    entries: usize,
    bytes: u64,
}

impl Unpacker {
    pub fn new(folder: TempDir) -> Unpacker {
        Unpacker { folder, entries: 0, bytes: 0 }
    }

    pub fn list(&mut self, download: &Path) -> Result<Vec<Item>> {
        if download.metadata().or_unreadable(download)?.is_dir() {
            return walk(download);
        }
        let refuse = |cause| {
            Error::input(format!("cannot unpack {}: {cause}", download.display()))
                .help("download it again, or unpack it yourself and name the folder")
        };
        self.unzip(File::open(download).or_unreadable(download)?, CLASS)?.map_err(refuse)
    }

    /// Replaces each zip among one student's files by what is in it.
    pub fn open_zips(&mut self, items: Vec<Item>) -> Result<Vec<Item>> {
        let (mut pending, mut opened) =
            (Vec::from_iter(items.into_iter().rev().map(|item| (item, 1))), Vec::new());
        let (entries_before, bytes_before) = (self.entries, self.bytes);
        while let Some((item, nesting)) = pending.pop() {
            let Some(path) = item.place.as_ref().ok().filter(|_| item.name.to_lowercase().ends_with(".zip"))
            else {
                opened.push(item);
                continue;
            };
            let left = Bounds {
                entries: STUDENT.entries.saturating_sub(self.entries - entries_before),
                megabytes: STUDENT.megabytes.saturating_sub((self.bytes - bytes_before) >> 20),
            };
            let inside = match File::open(path) {
                _ if nesting > MAX_NESTING => Err(format!("zips are nested more than {MAX_NESTING} deep")),
                Ok(file) => self.unzip(file, left)?,
                Err(cause) => Err(cause.to_string()),
            };
            match inside {
                Ok(inside) if !inside.is_empty() => {
                    let named = |inner: Item| {
                        (Item { name: format!("{}/{}", item.name, inner.name), ..inner }, nesting + 1)
                    };
                    pending.extend(inside.into_iter().rev().map(named));
                }
                Ok(_) => opened.push(Item { size: 0, ..item }),
                Err(cause) => opened.push(Item { place: Err(cause), ..item }),
            }
        }
        Ok(opened)
    }

    /// The inner error is the archive's fault.
    fn unzip(&mut self, file: File, bounds: Bounds) -> Result<Result<Vec<Item>, String>> {
        let (mut zip, names) = match archive::open(file, bounds.entries) {
            Ok(opened) => opened,
            Err(cause) => return Ok(Err(cause)),
        };
        let wanted: Vec<_> = names.iter().enumerate().filter(|(_, name)| !name.ends_with('/')).collect();
        let mut size_of = |at: usize| zip.by_index_raw(at).map_or(0, |entry| entry.size());
        let unpacked =
            wanted.iter().filter(|(_, name)| !clutter::is_clutter(name)).map(|(at, _)| size_of(*at));
        if unpacked.fold(0, u64::saturating_add) > bounds.megabytes << 20 {
            return Ok(Err(format!("it unpacks to more than the limit of {} MB", bounds.megabytes)));
        }
        let mut items = Vec::new();
        for (at, name) in wanted {
            let parts: Vec<&str> = name.split('/').filter(|part| !["", ".", ".."].contains(part)).collect();
            let (name, size) = (parts.join("/"), zip.by_index_raw(at).map_or(0, |entry| entry.size()));
            let place =
                if clutter::is_clutter(&name) { Err(String::new()) } else { self.extract(&mut zip, at)? };
            items.extend((!name.is_empty()).then_some(Item { name, size, place }));
        }
        Ok(Ok(items))
    }

    fn extract(&mut self, zip: &mut archive::Zip, at: usize) -> Result<Result<PathBuf, String>> {
        let mut entry = match zip.by_index(at) {
            Ok(entry) if entry.is_symlink() => return Ok(Err(LINK.into())),
            Ok(entry) => entry,
            Err(cause) if cause.to_string().contains("assword") => {
                return Ok(Err("it has a password".into()));
            }
            Err(cause) => return Ok(Err(cause.to_string())),
        };
        (self.entries, self.bytes) = (self.entries + 1, self.bytes + entry.size());
        if self.entries > CLASS.entries || self.bytes > CLASS.megabytes << 20 {
            let message =
                format!("the class unpacks to more than {} files or {} MB", CLASS.entries, CLASS.megabytes);
            return Err(Error::input(message).help("grade it in parts"));
        }
        let (path, claimed) = (self.folder.path().join(self.entries.to_string()), entry.size());
        let mut file = File::create(&path).or_judge("unpack the class")?;
        match io::copy(&mut entry.by_ref().take(claimed + 1), &mut file) {
            Ok(size) if size == claimed => Ok(Ok(path)),
            Err(cause) if cause.raw_os_error().is_some() => Err(cause).or_judge("unpack the class"),
            _ => Ok(Err("it is damaged in the zip".into())),
        }
    }
}

/// A link could lead to the answers or to another student's work.
const LINK: &str = "it is a link, and links are not followed";

fn walk(root: &Path) -> Result<Vec<Item>> {
    let mut found = Vec::new();
    let mut walk =
        walkdir::WalkDir::new(root).min_depth(1).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if error.depth() == 0 => return Err(error).or_unreadable(root),
            Err(error) => {
                let cause = error.io_error().map_or(String::new(), io::Error::to_string);
                found.push((error.path().unwrap_or(root).join("…"), 0, Err(cause)));
                continue;
            }
        };
        let (path, kind) = (entry.path().to_owned(), entry.file_type());
        if kind.is_dir() && entry.depth() == 1 && path.join(outbox::OWN_FOLDER).is_dir() {
            walk.skip_current_dir();
        } else if kind.is_dir() {
            // It stands for all that is in it, and shows that a folder with nothing else is there.
            let inside = format!("{}/…", path.strip_prefix(root).unwrap_or(&path).display());
            if clutter::is_clutter(&inside) {
                found.push((path.join("…"), 0, Err(String::new())));
                walk.skip_current_dir();
            } else if entry.depth() == MAX_DEPTH {
                found.push((
                    path.join("…"),
                    0,
                    Err(format!("it is over the limit of {MAX_DEPTH} folders deep")),
                ));
            } else if entry.depth() <= 2 && path.read_dir().is_ok_and(|mut entries| entries.next().is_none())
            {
                found.push((path.join(".empty"), 0, Err(String::new())));
            }
        } else {
            let size = entry.metadata().map_or(0, |metadata| metadata.len());
            found.push((path.clone(), size, if kind.is_file() { Ok(path) } else { Err(LINK.into()) }));
        }
        if found.len() > CLASS.entries {
            let message = format!("{} holds more than {} files", root.display(), CLASS.entries);
            return Err(Error::input(message).help("name the folder of the submissions itself"));
        }
    }
    let raw = |path: &PathBuf| path.strip_prefix(root).unwrap_or(path).as_os_str().as_bytes().to_vec();
    let names: Vec<Vec<u8>> = found.iter().map(|(path, ..)| raw(path)).collect();
    let page = CodePage::of_names(names.iter().map(Vec::as_slice));
    let item = |(name, (_, size, place)): (&Vec<u8>, _)| {
        let parts: Vec<String> = name.split(|&byte| byte == b'/').map(|part| page.decode(part)).collect();
        Item { name: parts.join("/").nfc().collect(), size, place }
    };
    Ok(names.iter().zip(found).map(item).collect())
}
