//! The file tree that a run sees in the full tier: one small tmpfs with read-only mounts on it.

use crate::error::{Context, Result};
use crate::sandbox::command::{AUTOGRADER, MAX_SCRATCH_FILES, Role};
use crate::sandbox::view::{PROGRAM_MOUNT, SHORTCUT_MOUNT, View};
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
    role: Role,
    host_mounts: Vec<PathBuf>,
    /// The view that is mounted, and the tree's fingerprint from before any run used it.
    built: Option<(View, Vec<i64>)>,
}

impl Filesystem {
    pub fn new(root: &Path, role: Role) -> Result<Self> {
        mount::mount_change("/", MountPropagationFlags::REC | MountPropagationFlags::PRIVATE)
            .or_judge("make mounts private")?;
        let table = fs::read("/proc/self/mountinfo").or_judge("list the mounts")?;
        let table = String::from_utf8_lossy(&table);
        let points = table.lines().filter_map(|line| line.split(' ').nth(4));
        let host_mounts = points.map(|point| point.replace("\\040", " ").into()).collect();
        Ok(Self { root: root.into(), role, host_mounts, built: None })
    }

    /// Where the reaper finds what the program knows as `path`.
    pub fn inside(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path.as_ref().strip_prefix("/").unwrap_or(path.as_ref()))
    }

    /// Keeps the tree if the last run left it untouched, and else builds it anew.
    pub fn show(&mut self, view: View) -> Result<()> {
        // If a toolchain lies beneath /tmp, a run can write to the folders that lead to it. The fingerprint
        // would miss that, so such a tree is never reused.
        let traceable = !view.visible.iter().any(|path| WRITABLE.iter().any(|w| path.starts_with(w)));
        if let Some((shown, untouched)) = &self.built {
            if *shown == view && traceable && self.fingerprint().is_ok_and(|now| now == *untouched) {
                return Ok(());
            }
            self.built = None;
            mount::unmount(&self.root, UnmountFlags::DETACH).or_judge("clear the sandbox")?;
        }
        self.build(&view)?;
        self.built = Some((view, self.fingerprint().or_judge("look at the sandbox")?));
        Ok(())
    }

    /// Numbers that change whenever a program does anything to the writable folders.
    fn fingerprint(&self) -> io::Result<Vec<i64>> {
        let mut facts = vec![rustix::fs::statvfs(&self.root)?.f_ffree as i64];
        for folder in WRITABLE.into_iter().chain((self.role == Role::Grader).then_some(AUTOGRADER)) {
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

    fn build(&self, view: &View) -> Result<()> {
        let options = format!("size={},nr_inodes={MAX_SCRATCH_FILES},mode=755", view.scratch_size);
        let options = CString::new(options).or_judge("size the scratch space")?;
        mount::mount("scratch", &self.root, "tmpfs", INERT | MountFlags::NOATIME, &*options)
            .or_judge("mount the scratch space")?;
        self.lay_out().or_judge("lay out the sandbox")?;
        if self.role == Role::Grader {
            self.add_what_graders_expect().or_judge("lay out the sandbox for a grader")?;
        }
        let proc_flags = INERT | MountFlags::NOEXEC | MountFlags::RDONLY;
        mount::mount("proc", self.inside("/proc"), "proc", proc_flags, c"hidepid=2")
            .or_judge("mount a private /proc")?;
        let own = [(&view.program, PROGRAM_MOUNT), (&view.shortcut, SHORTCUT_MOUNT)];
        let own = own.into_iter().filter_map(|(folder, point)| Some((folder.as_deref()?, Path::new(point))));
        for (from, to) in view.visible.iter().map(|path| (&**path, &**path)).chain(own) {
            self.expose(from, to).or_judge(format_args!("mount {} in the sandbox", from.display()))?;
        }
        for secret in &view.masked {
            self.mask(secret).or_judge(format_args!("hide {}", secret.display()))?;
        }
        let epoch = Timespec { tv_sec: 0, tv_nsec: 0 };
        let times = Timestamps { last_access: epoch, last_modification: epoch };
        for folder in WRITABLE {
            rustix::fs::utimensat(CWD, self.inside(folder), &times, AtFlags::empty())
                .or_judge("lay out the sandbox")?;
        }
        make_read_only(&self.root, INERT).or_judge("make the sandbox read-only")
    }

    fn lay_out(&self) -> io::Result<()> {
        fs::create_dir(self.inside("/proc"))?;
        for folder in WRITABLE.map(|folder| self.inside(folder)) {
            fs::create_dir_all(&folder)?;
            fs::set_permissions(&folder, Permissions::from_mode(0o777))?;
            // As a mount of its own, the folder stays writable when the root is made read-only.
            mount::mount_bind(&folder, &folder)?;
        }
        for device in DEVICES {
            File::create(self.inside(device))?;
            mount::mount_bind(device, self.inside(device))?;
            make_read_only(&self.inside(device), MountFlags::NOSUID)?;
        }
        LINKS.iter().try_for_each(|(link, target)| symlink(target, self.inside(link)))
    }

    fn add_what_graders_expect(&self) -> io::Result<()> {
        let within_work = self.inside(format!("{WORK}{AUTOGRADER}"));
        fs::create_dir(self.inside(AUTOGRADER))?;
        fs::create_dir(&within_work)?;
        fs::set_permissions(&within_work, Permissions::from_mode(0o777))?;
        mount::mount_bind(within_work, self.inside(AUTOGRADER))?;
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

    fn expose(&self, from: &Path, to: &Path) -> io::Result<()> {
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

/// A user namespace may not clear the flags that the host set on a mount, so they are repeated.
fn make_read_only(mount_point: &Path, extra: MountFlags) -> io::Result<()> {
    let current = MountFlags::from_bits_truncate(rustix::fs::statvfs(mount_point)?.f_flag.bits() as u32);
    let kept = current & (INERT | MountFlags::NOEXEC);
    Ok(mount::mount_remount(mount_point, MountFlags::BIND | MountFlags::RDONLY | kept | extra, "")?)
}
