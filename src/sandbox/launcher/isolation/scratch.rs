//! A scratch space that is a plain folder: all the isolation that the `none` tier has.

use super::{Isolation, WritableFolders};
use crate::error::{Context, Result};
use crate::sandbox::view::View;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub struct Scratch {
    work: PathBuf,
    temporary: PathBuf,
}

impl Scratch {
    pub fn new(root: &Path) -> Self {
        Self { work: root.join("work"), temporary: root.join("tmp") }
    }
}

impl Isolation for Scratch {
    fn prepare(&mut self, _view: View) -> Result<PathBuf> {
        for folder in [&self.work, &self.temporary] {
            // A compiler's build script or an unconfined program may have replaced the folder.
            if folder.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
                wipe(folder).or_judge("empty the scratch folder")?;
            } else {
                let _ = fs::remove_file(folder);
                fs::create_dir(folder).or_judge("make the scratch folder")?;
            }
        }
        Ok(self.work.clone())
    }

    fn enter(&self) -> Result<()> {
        Ok(())
    }

    fn folders(&self) -> WritableFolders {
        WritableFolders { work: self.work.clone(), temporary: self.temporary.clone() }
    }
}

/// Empties a folder, whatever its modes and depth. Nested folders are moved to the top, not walked
/// into, so that no path grows long and nothing recurses.
pub fn wipe(root: &Path) -> io::Result<()> {
    let unlock = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(0o700));
    if root.metadata()?.permissions().mode() & 0o777 != 0o700 {
        unlock(root)?;
    }
    let mut pending: Vec<PathBuf> = fs::read_dir(root)?.flatten().map(|e| e.path()).collect();
    let mut spare_names = (0u64..).map(|number| root.join(number.to_string()));
    while let Some(path) = pending.pop() {
        if !path.symlink_metadata()?.is_dir() {
            fs::remove_file(&path)?;
            continue;
        }
        unlock(&path)?;
        for entry in fs::read_dir(&path)?.collect::<io::Result<Vec<_>>>()? {
            if entry.file_type()?.is_dir() {
                let spare = spare_names.find(|name| name.symlink_metadata().is_err());
                let spare = spare.ok_or(io::ErrorKind::StorageFull)?;
                unlock(&entry.path())?;
                fs::rename(entry.path(), &spare)?;
                pending.push(spare);
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        fs::remove_dir(&path)?;
    }
    Ok(())
}
