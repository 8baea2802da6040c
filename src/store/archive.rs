//! Unpacks a zip archive without letting it write outside its folder or fill the disk.

use crate::error::{Context, Error, Result, is_disk_full};
use crate::text::encoding;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

const MAX_ENTRIES: usize = 200_000;
const MAX_DEPTH: usize = 64;
const MAX_NAME_BYTES: usize = 2048;
const MAX_BYTES: u64 = 16 << 30;

pub fn is_archive(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"PK"
}

pub type Zip = zip::ZipArchive<io::BufReader<File>>;

/// Opens an archive and reads the name of each entry, with `/` between folders and in NFC.
pub fn open(file: File, max_entries: usize) -> Result<(Zip, Vec<String>), String> {
    let mut zip =
        zip::ZipArchive::new(io::BufReader::new(file)).map_err(|_| "it is damaged, or not a zip")?;
    if zip.len() > max_entries {
        return Err(format!("it has more than the limit of {max_entries} entries"));
    }
    let raw = (0..zip.len()).map(|at| Ok(zip.by_index_raw(at)?.name_raw().to_vec()));
    let raw: Vec<Vec<u8>> = raw.collect::<zip::result::ZipResult<_>>().map_err(|_| "it is damaged")?;
    // Some Windows tools write backslashes.
    let names = encoding::decode_names(&raw).into_iter().map(|name| name.replace('\\', "/"));
    let names: Vec<String> = names.collect();
    if names.iter().any(|name| name.matches('/').count() > MAX_DEPTH || name.len() > MAX_NAME_BYTES) {
        return Err(format!(
            "a name in it is over the limit of {MAX_DEPTH} folders or {MAX_NAME_BYTES} bytes"
        ));
    }
    Ok((zip, names))
}

/// As its entries claim. The crate's own sum gives up on an archive that was written as a stream.
pub fn unpacked_size<R: Read + io::Seek>(zip: &mut zip::ZipArchive<R>) -> u64 {
    (0..zip.len()).map(|at| zip.by_index_raw(at).map_or(0, |entry| entry.size())).fold(0, u64::saturating_add)
}

pub fn unpack(archive: &Path, to: &Path) -> Result<()> {
    let bad = |cause: &dyn std::fmt::Display| {
        Error::input(format!("cannot unpack {}: {cause}", archive.display()))
            .help("download or make the zip again, or unpack it yourself and name the folder")
    };
    let (mut zip, names) =
        open(File::open(archive).or_unreadable(archive)?, MAX_ENTRIES).map_err(|it| bad(&it))?;
    if unpacked_size(&mut zip) > MAX_BYTES {
        return Err(bad(&"it is over the limit of 16 GB"));
    }
    let (mut room, mut links) = (MAX_BYTES, Vec::new());
    for (index, name) in names.iter().enumerate() {
        let mut entry = zip.by_index(index).map_err(|it| bad(&it))?;
        let path =
            to.join(inside(Path::new(&name)).ok_or_else(|| bad(&format!("`{name}` leads outside it")))?);
        let size = entry.size().min(room);
        room -= size;
        let mut write = || {
            if name.ends_with('/') {
                return fs::create_dir_all(&path);
            }
            fs::create_dir_all(path.parent().unwrap_or(to))?;
            if entry.is_symlink() {
                links.push((path.clone(), io::read_to_string(entry.by_ref().take(4096))?));
            } else if io::copy(&mut entry.by_ref().take(size + 1), &mut File::create(&path)?)? > size {
                return Err(io::Error::other("it is larger than it claims, or than the limit of 16 GB"));
            }
            Ok(())
        };
        match write() {
            Err(cause) if !is_disk_full(&cause) => return Err(bad(&format!("`{name}`: {cause}"))),
            written => written.or_judge(format_args!("unpack `{name}`"))?,
        }
    }
    // Links are made last, so that no file is written through one.
    let root = to.canonicalize().or_judge("unpack an archive")?;
    let leads_outside = |path: &Path| path.canonicalize().is_ok_and(|real| !real.starts_with(&root));
    let refuse = |path: &Path| {
        bad(&format!("the link `{}` leads outside it", path.strip_prefix(to).unwrap_or(path).display()))
    };
    for (path, target) in &links {
        std::os::unix::fs::symlink(target, path).map_err(|cause| bad(&cause))?;
    }
    for (path, target) in &links {
        let folder = path.parent().and_then(|folder| folder.strip_prefix(to).ok()).unwrap_or(Path::new(""));
        if inside(&folder.join(target)).is_none() || leads_outside(path) {
            return Err(refuse(path));
        }
    }
    Ok(())
}

/// The path with no `.` or `..`, unless it is absolute or climbs out.
fn inside(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |mut clean, part| match part {
        Component::Normal(name) => Some(clean.join(name)),
        Component::CurDir => Some(clean),
        Component::ParentDir => clean.pop().then_some(clean),
        Component::RootDir | Component::Prefix(_) => None,
    })
}
