//! The file tree that a run sees in the full tier: a small read-only tmpfs with read-only mounts on it, and a
//! second tmpfs behind the writable folders. Mounts cost more than a short run, so only those that differ from
//! the last run's are made again.

use crate::error::{Context, Result};
use crate::sandbox::command::{AUTOGRADER, MAX_SCRATCH_FILES, Role};
use crate::sandbox::view::{OwnFolder, PROGRAM_MOUNT, SHORTCUT_MOUNT, View};
use rustix::fs::{AtFlags, CWD, Timespec, Timestamps};
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use std::ffi::CString;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

pub const WORK: &str = "/work";
pub const TEMPORARY: &str = "/tmp";
const WRITABLE: [&str; 3] = [WORK, TEMPORARY, "/dev/shm"];
pub const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
const LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];
const INERT: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

pub struct Filesystem {
    pub root: PathBuf,
    /// Where the reaper mounts the tmpfs behind the writable folders. No run can see this place.
    space: PathBuf,
    role: Role,
    host_mounts: Vec<PathBuf>,
    /// The view that is mounted.
    shown: Option<View>,
    /// The writable folders' fingerprint from before any run used them.
    fresh_fingerprint: Vec<i64>,
}

impl Filesystem {
    pub fn new(scratch: &Path, role: Role) -> Result<Self> {
        mount::mount_change("/", MountPropagationFlags::REC | MountPropagationFlags::PRIVATE)
            .or_judge("make mounts private")?;
        let table = fs::read("/proc/self/mountinfo").or_judge("list the mounts")?;
        let table = String::from_utf8_lossy(&table);
        let points = table.lines().filter_map(|line| line.split(' ').nth(4));
        let host_mounts = points.map(|point| point.replace("\\040", " ").into()).collect();
        let [root, space] = ["root", "space"].map(|name| scratch.join(name));
        fs::create_dir(&root).and(fs::create_dir(&space)).or_judge("lay out the sandbox")?;
        Ok(Self { root, space, role, host_mounts, shown: None, fresh_fingerprint: Vec::new() })
    }

    /// Where the reaper finds what the program knows as `path`.
    pub fn inside(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path.as_ref().strip_prefix("/").unwrap_or(path.as_ref()))
    }

    /// Mounts the view, with empty writable folders.
    pub fn show(&mut self, view: View) -> Result<()> {
        let is_untouched = self.is_untouched();
        let mut shown = self.shown.take();
        if shown.as_ref().is_some_and(|shown| !shown.has_same_host_paths(&view)) {
            detach(&self.root).and(detach(&self.space)).or_judge("clear the sandbox")?;
            shown = None;
        }
        match &shown {
            None => {
                self.build_read_only_tree(&view)?;
                self.add_writable_folders(&view)?;
            }
            Some(shown) if !is_untouched || shown.scratch_size != view.scratch_size => {
                let points = self.writable_folders().map(|folder| self.inside(folder));
                points
                    .chain([self.space.clone()])
                    .try_for_each(|point| detach(&point))
                    .or_judge("clear the sandbox")?;
                self.add_writable_folders(&view)?;
            }
            Some(_) => {}
        }
        let shown = shown.unwrap_or_default();
        for (point, old, new) in [
            (PROGRAM_MOUNT, &shown.program, &view.program),
            (SHORTCUT_MOUNT, &shown.shortcut, &view.shortcut),
        ] {
            if old.is_some() && old != new {
                detach(&self.inside(point)).or_judge("clear the sandbox")?;
            }
            if let Some(OwnFolder { path, .. }) = new.as_ref().filter(|_| old != new) {
                self.expose(path, Path::new(point))?;
            }
        }
        self.shown = Some(view);
        Ok(())
    }

    /// Whether the writable folders are as they were made, so that another run may use them.
    pub fn is_untouched(&self) -> bool {
        // If a toolchain lies beneath /tmp, a run can write to the folders that lead to it. The fingerprint
        // would miss that.
        self.shown.as_ref().is_some_and(|view| !view.visible.iter().any(|path| self.is_writable(path)))
            && self.fingerprint().is_ok_and(|now| now == self.fresh_fingerprint)
    }

    fn writable_folders(&self) -> impl Iterator<Item = &'static str> + use<> {
        WRITABLE.into_iter().chain((self.role == Role::Grader).then_some(AUTOGRADER))
    }

    fn is_writable(&self, path: &Path) -> bool {
        self.writable_folders().any(|folder| path.starts_with(folder))
    }

    /// Numbers that change whenever a program does anything to the writable folders.
    fn fingerprint(&self) -> io::Result<Vec<i64>> {
        let mut facts = vec![rustix::fs::statvfs(&self.space)?.f_ffree as i64];
        for folder in self.writable_folders() {
            let stat = self.inside(folder).metadata()?;
            facts.extend([
                stat.mode().into(),
                stat.atime(),
                stat.atime_nsec(),
                stat.mtime(),
                stat.mtime_nsec(),
            ]);
        }
        Ok(facts)
    }

    fn build_read_only_tree(&self, view: &View) -> Result<()> {
        mount::mount("root", &self.root, "tmpfs", INERT | MountFlags::NOATIME, c"mode=755")
            .or_judge("mount the sandbox's root")?;
        self.lay_out().or_judge("lay out the sandbox")?;
        if self.role == Role::Grader {
            self.add_what_graders_expect().or_judge("lay out the sandbox for a grader")?;
        }
        let proc_flags = INERT | MountFlags::NOEXEC | MountFlags::RDONLY;
        mount::mount("proc", self.inside("/proc"), "proc", proc_flags, c"hidepid=2")
            .or_judge("mount a private /proc")?;
        self.add_host_paths(view, |path| !self.is_writable(path))?;
        make_read_only(&self.root, INERT).or_judge("make the sandbox read-only")
    }

    fn add_writable_folders(&mut self, view: &View) -> Result<()> {
        let options = format!("size={},nr_inodes={MAX_SCRATCH_FILES},mode=755", view.scratch_size);
        let options = CString::new(options).or_judge("size the scratch space")?;
        mount::mount("scratch", &self.space, "tmpfs", INERT | MountFlags::NOATIME, &*options)
            .or_judge("mount the scratch space")?;
        let bind = |folder: &str| {
            // A grader finds its folder within the working folder too.
            let within = if folder == AUTOGRADER { WORK } else { "" };
            let source = self.space.join(format!(".{within}{folder}"));
            fs::create_dir_all(&source)?;
            fs::set_permissions(&source, Permissions::from_mode(0o777))?;
            io::Result::Ok(mount::mount_bind(source, self.inside(folder))?)
        };
        self.writable_folders().try_for_each(bind).or_judge("lay out the sandbox")?;
        self.add_host_paths(view, |path| self.is_writable(path))?;
        let epoch = Timespec { tv_sec: 0, tv_nsec: 0 };
        let times = Timestamps { last_access: epoch, last_modification: epoch };
        for folder in self.writable_folders() {
            rustix::fs::utimensat(CWD, self.inside(folder), &times, AtFlags::empty())
                .or_judge("lay out the sandbox")?;
        }
        self.fresh_fingerprint = self.fingerprint().or_judge("look at the sandbox")?;
        Ok(())
    }

    fn add_host_paths(&self, view: &View, is_wanted: impl Fn(&Path) -> bool) -> Result<()> {
        for path in view.visible.iter().filter(|path| is_wanted(path)) {
            self.expose(path, path)?;
        }
        for secret in view.masked.iter().filter(|path| is_wanted(path)) {
            self.mask(secret).or_judge(format_args!("hide {}", secret.display()))?;
        }
        Ok(())
    }

    fn lay_out(&self) -> io::Result<()> {
        for point in self.writable_folders().chain(["/proc", PROGRAM_MOUNT, SHORTCUT_MOUNT]) {
            fs::create_dir_all(self.inside(point))?;
        }
        for device in DEVICES {
            File::create(self.inside(device))?;
            mount::mount_bind(device, self.inside(device))?;
            make_read_only(&self.inside(device), MountFlags::NOSUID)?;
        }
        LINKS.iter().try_for_each(|(link, target)| symlink(target, self.inside(link)))
    }

    fn add_what_graders_expect(&self) -> io::Result<()> {
        fs::create_dir_all(self.inside("/etc"))?;
        fs::write(self.inside("/etc/hosts"), "127.0.0.1 localhost\n")?;
        fs::create_dir(self.inside("/dev/pts"))?;
        let flags = MountFlags::NOSUID | MountFlags::NOEXEC;
        mount::mount(
            "devpts",
            self.inside("/dev/pts"),
            "devpts",
            flags,
            c"newinstance,ptmxmode=0666,max=64",
        )?;
        symlink("pts/ptmx", self.inside("/dev/ptmx"))
    }

    fn expose(&self, from: &Path, to: &Path) -> Result<()> {
        self.bind_read_only(from, to).or_judge(format_args!("mount {} in the sandbox", from.display()))
    }

    fn bind_read_only(&self, from: &Path, to: &Path) -> io::Result<()> {
        let Ok(metadata) = from.symlink_metadata() else { return Ok(()) };
        let target = self.inside(to);
        fs::create_dir_all(target.parent().unwrap_or(&self.root))?;
        if metadata.is_symlink() {
            return symlink(fs::read_link(from)?, target);
        } else if metadata.is_dir() {
            fs::create_dir_all(&target)?;
        } else {
            File::create(&target)?;
        }
        mount::mount_bind_recursive(from, &target)?;
        make_read_only(&target, INERT)?;
        let beneath = self.host_mounts.iter().filter_map(|point| point.strip_prefix(from).ok());
        for nested in beneath.map(|rest| target.join(rest)).filter(|path| *path != target && path.exists()) {
            make_read_only(&nested, INERT)?;
        }
        Ok(())
    }

    fn mask(&self, secret: &Path) -> io::Result<()> {
        let target = self.inside(secret);
        if target.is_dir() {
            mount::mount("hidden", &target, "tmpfs", INERT | MountFlags::RDONLY, c"mode=0")?;
        } else if target.exists() {
            // A device on a `nodev` mount cannot be opened.
            mount::mount_bind("/dev/null", &target)?;
            make_read_only(&target, INERT)?;
        }
        Ok(())
    }
}

fn detach(mount_point: &Path) -> io::Result<()> {
    Ok(mount::unmount(mount_point, UnmountFlags::DETACH)?)
}

/// A user namespace may not clear the flags that the host set on a mount, so they are repeated.
fn make_read_only(mount_point: &Path, extra: MountFlags) -> io::Result<()> {
    let current = MountFlags::from_bits_truncate(rustix::fs::statvfs(mount_point)?.f_flag.bits() as u32);
    let kept = current & (INERT | MountFlags::NOEXEC);
    Ok(mount::mount_remount(mount_point, MountFlags::BIND | MountFlags::RDONLY | kept | extra, "")?)
}
