//! Unpacks a zipped problem under its entries' own names. No entry may be written outside the target folder.

use super::{Zip, total_size};
use crate::error::{Context, Error, Result, is_disk_full};
use crate::text::encoding::Decoder;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

const MAX_ENTRIES: usize = 200_000;
const MAX_BYTES: u64 = 16 << 30;
const MAX_LINK_BYTES: u64 = 4096;

pub fn unpack_package(archive: &Path, to: &Path, decoder: &Decoder) -> Result<()> {
    let refuse = |cause: String| {
        Error::input(format!("cannot unpack {}: {cause}", archive.display()))
            .help("download or make the zip again, or unpack it yourself and name the folder")
    };
    let mut zip = Zip::open(File::open(archive).or_unreadable(archive)?, MAX_ENTRIES, decoder)
        .map_err(|cause| refuse(cause.to_string()))?;
    if total_size(&zip.entries) > MAX_BYTES {
        return Err(refuse("it is over the limit of 16 GB".into()));
    }
    let mut links = Vec::new();
    for entry in zip.entries.clone() {
        let name = &entry.name;
        let within = inside(Path::new(name)).ok_or_else(|| refuse(format!("`{name}` leads outside it")))?;
        let (path, mut link_target) = (to.join(&within), Vec::new());
        let extracted = fs::create_dir_all(path.parent().unwrap_or(to)).and_then(|()| match entry.is_link {
            _ if name.ends_with('/') => fs::create_dir_all(&path).map(Ok),
            true if entry.size <= MAX_LINK_BYTES => zip.extract(&entry, &mut link_target),
            _ => zip.extract(&entry, &mut File::create(&path)?),
        });
        match extracted {
            Err(cause) if is_disk_full(&cause) => {
                return Err(cause).or_judge(format_args!("unpack `{name}`"));
            }
            Err(cause) => return Err(refuse(format!("`{name}`: {cause}"))),
            Ok(Err(cause)) => return Err(refuse(format!("`{name}`: {cause}"))),
            Ok(Ok(())) if link_target.is_empty() => {}
            Ok(Ok(())) => links.push((within, PathBuf::from(&*String::from_utf8_lossy(&link_target)))),
        }
    }
    // Links are made last, so that no file is written through one.
    for (link, target) in &links {
        std::os::unix::fs::symlink(target, to.join(link)).map_err(|cause| refuse(cause.to_string()))?;
    }
    let root = to.canonicalize().or_judge("unpack an archive")?;
    for (link, target) in &links {
        let leads_outside = to.join(link).canonicalize().is_ok_and(|real| !real.starts_with(&root));
        if leads_outside || inside(&link.with_file_name("").join(target)).is_none() {
            return Err(refuse(format!("the link `{}` leads outside it", link.display())));
        }
    }
    Ok(())
}

/// The path with `.` and `..` resolved, or `None` if it is absolute or climbs out of its folder.
fn inside(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |mut clean, part| match part {
        Component::Normal(name) => Some(clean.join(name)),
        Component::CurDir => Some(clean),
        Component::ParentDir => clean.pop().then_some(clean),
        Component::RootDir | Component::Prefix(_) => None,
    })
}
