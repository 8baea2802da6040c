//! Writing a file so that it is never seen half-written.

use std::fs::{self, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Also makes the folders above `path`.
pub fn write_atomically(path: &Path, mut content: impl Read) -> io::Result<()> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    io::copy(&mut content, &mut draft)?;
    draft.persist(path)?;
    Ok(())
}
