//! The full tier. The reaper is pid 1 of its own user, mount, pid, network and IPC namespaces.

use super::{Isolation, WritableFolders};
use crate::error::{Context, Error, Result};
use crate::sandbox::command::{Role, TASK_CAP};
use crate::sandbox::os::linux::filesystem::{Filesystem, TEMPORARY, WORK};
use crate::sandbox::os::linux::{
    drop_capabilities, kernel_version, loopback, namespaces, seccomp, shared_task_limit,
};
use crate::sandbox::tier::Tier;
use crate::sandbox::view::View;
use rustix::process::Pid;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

pub struct Full {
    filesystem: Filesystem,
    task_limit: u64,
    last_pid: Option<File>,
}

impl Full {
    pub fn new(scratch: &Path, role: Role) -> Result<Self> {
        // Outside a pid namespace of its own, `kill_all` would reach every process of the user.
        if rustix::process::getpid() != Pid::INIT {
            return Err(Error::judge("the reaper is not in a pid namespace of its own"));
        }
        // From Linux 5.14, `RLIMIT_NPROC` counts only the tasks in this user namespace.
        let task_limit = if kernel_version() >= (5, 14) { TASK_CAP } else { shared_task_limit() };
        let filesystem = Filesystem::new(scratch, role)?;
        if role == Role::Grader {
            loopback::switch_on()?;
        }
        seccomp::install_allow_list(Tier::Full, role)?;
        let last_pid = File::options().write(true).open("/proc/sys/kernel/ns_last_pid").ok();
        Ok(Self { filesystem, task_limit, last_pid })
    }
}

impl Isolation for Full {
    fn prepare(&mut self, view: View) -> Result<PathBuf> {
        self.filesystem.show(view)?;
        Ok(self.filesystem.inside(WORK))
    }

    fn is_untouched(&self) -> bool {
        self.filesystem.is_untouched()
    }

    /// The pid counter is reset, or one run could use it to pass a number to the next.
    fn forget_run(&self) {
        let _ = self.last_pid.as_ref().map(|counter| counter.write_at(b"1", 0));
    }

    /// The reaper keeps the host's file tree, to mount from. A program cannot get back to that tree: it has
    /// no capabilities and no descriptor outside, and may not inspect the reaper, which has both.
    fn enter(&self) -> Result<()> {
        rustix::process::chroot(&self.filesystem.root).or_judge("enter the sandbox")?;
        namespaces::leave_root()?;
        drop_capabilities()
    }

    fn folders(&self) -> WritableFolders {
        WritableFolders { work: WORK.into(), temporary: TEMPORARY.into() }
    }

    fn task_limit(&self) -> Option<u64> {
        Some(self.task_limit)
    }

    fn kill_all(&self, _leader: Pid) {
        // SAFETY: `kill` takes no pointers. `new` checked that we are pid 1, so the target -1 means only the
        // processes in this namespace.
        unsafe { libc::kill(-1, libc::SIGKILL) };
    }
}
