//! A run's working folder, seen from outside. No link that a program left is ever followed.

use super::streams::{Output, Spool};
use crate::files::Content;
use crate::sandbox::command::MAX_SCRATCH_FILES;
use rustix::fs::{self as sys, Dir, Mode, OFlags};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::Arc;

const MAX_DEPTH: usize = 40;

#[derive(Clone)]
pub struct Workdir(pub(super) Arc<OwnedFd>);

impl Workdir {
    /// Makes a run the owner of a staged file and of its folders, so that it can change their modes and times.
    /// Only a run that `grade` starts as root is another user.
    #[cfg(target_os = "linux")]
    pub(super) fn give_away(&self, name: &str) -> io::Result<()> {
        use crate::sandbox::os::linux::namespaces::NOBODY;
        let (user, group) = (Some(sys::Uid::from_raw(NOBODY)), Some(sys::Gid::from_raw(NOBODY)));
        for path in name.match_indices('/').map(|(end, _)| &name[..end]).chain([name]) {
            sys::chownat(&self.0, path, user, group, sys::AtFlags::SYMLINK_NOFOLLOW)?;
        }
        Ok(())
    }

    /// Copies a file in. Files and folders get mode 777, since under root the program runs as another user.
    pub(super) fn stage(&self, name: &str, content: &Content) -> io::Result<()> {
        // This runs outside the sandbox, where such a name would lead to the user's own files.
        if name.starts_with('/') || name.split('/').any(|part| part == "..") {
            let cause = format!("{name} leads out of the working folder");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        let everyone = Mode::from_raw_mode(0o777);
        for (end, _) in name.match_indices('/') {
            match sys::mkdirat(&self.0, &name[..end], everyone) {
                Ok(()) => sys::chmodat(&self.0, &name[..end], everyone, sys::AtFlags::empty())?,
                Err(rustix::io::Errno::EXIST) => {}
                Err(error) => return Err(error.into()),
            }
        }
        if !name.ends_with('/') {
            let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC | OFlags::CLOEXEC;
            let mut file = File::from(sys::openat(&self.0, name, flags, everyone)?);
            sys::fchmod(&file, everyone)?;
            io::copy(&mut content.open()?, &mut file)?;
        }
        Ok(())
    }

    /// Opens a path one part at a time, refusing links, and without waiting on a FIFO.
    fn open(&self, name: &str) -> Option<File> {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        name.split('/').try_fold(File::from(self.0.try_clone().ok()?), |folder, part| {
            sys::openat(&folder, part, flags, Mode::empty()).ok().map(File::from)
        })
    }

    /// The first `max_bytes` of a regular file. Anything else counts as missing.
    pub fn read(&self, name: &str, max_bytes: u64) -> io::Result<Option<Output>> {
        let is_regular = |file: &File| file.metadata().is_ok_and(|metadata| metadata.is_file());
        let Some(file) = self.open(name).filter(is_regular) else { return Ok(None) };
        let mut spool = Spool::default();
        io::copy(&mut file.take(max_bytes), &mut spool)?;
        Ok(Some(spool.finish()))
    }

    /// Copies the regular files beneath a folder, up to `max_bytes` in all.
    pub fn export(&self, folder: &str, to: &Path, max_bytes: u64) -> io::Result<()> {
        let (mut pending, mut files, mut room) = (vec![String::from(".")], 0, max_bytes);
        while let Some(name) = pending.pop() {
            let Some(entry) = self.open(&format!("{folder}/{name}")) else { continue };
            let metadata = entry.metadata()?;
            files += 1;
            if files > MAX_SCRATCH_FILES
                || name.matches('/').count() > MAX_DEPTH
                || (metadata.is_file() && metadata.len() > room)
            {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            if metadata.is_file() {
                room -= io::copy(&mut entry.take(room), &mut File::create(to.join(&name))?)?;
            } else if metadata.is_dir() {
                if name != "." {
                    fs::create_dir_all(to.join(&name))?;
                }
                for child in Dir::new(entry)? {
                    match child?.file_name().to_str() {
                        Ok("." | "..") | Err(_) => {}
                        Ok(child) => pending.push(format!("{name}/{child}")),
                    }
                }
            }
        }
        Ok(())
    }
}

#[test]
fn nothing_is_staged_outside_the_folder() {
    let outer = tempfile::tempdir().unwrap();
    let (inner, decoy) = (outer.path().join("inner"), outer.path().join("decoy"));
    fs::create_dir(&inner).and_then(|()| fs::write(&decoy, "kept")).unwrap();
    let workdir = Workdir(Arc::new(File::open(&inner).unwrap().into()));
    for name in ["../decoy", "a/../../decoy", decoy.to_str().unwrap()] {
        assert!(workdir.stage(name, &Content::empty()).is_err(), "{name}");
    }
    workdir.stage("a/..b", &Content::empty()).unwrap();
    assert_eq!(fs::read_to_string(decoy).unwrap(), "kept");
}
