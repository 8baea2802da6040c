//! What differs between the tiers, as the reaper sees it.

#[cfg(target_os = "linux")]
mod full;
#[cfg(target_os = "linux")]
mod restricted;
mod scratch;

pub use scratch::wipe;

use crate::error::Result;
use crate::sandbox::protocol::{InstanceInfo, InstanceSetup};
use crate::sandbox::tier::Tier;
use crate::sandbox::view::View;
use rustix::process::{Pid, Signal};
use scratch::Scratch;
use std::path::PathBuf;

/// A run's writable folders.
pub struct WritableFolders {
    pub work: PathBuf,
    pub temporary: PathBuf,
}

pub trait Isolation {
    /// Wipes what the last run left. Returns the working folder, as the reaper sees it.
    fn prepare(&mut self, view: View) -> Result<PathBuf>;

    /// Whether the last run has left nothing behind, so that a run with the same view needs no `prepare`.
    fn is_untouched(&self) -> bool {
        false
    }

    /// Called after each run, once all its processes are gone.
    fn forget_run(&self) {}

    /// Confines the calling process, a child of the reaper.
    fn enter(&self) -> Result<()>;

    /// The writable folders, as a run sees them.
    fn folders(&self) -> WritableFolders;

    /// The `RLIMIT_NPROC` for a run, or `None` if the tier sets no such limit.
    fn task_limit(&self) -> Option<u64> {
        None
    }

    /// Kills whatever is left of the run that `leader` began.
    fn kill_all(&self, leader: Pid) {
        let _ = rustix::process::kill_process_group(leader, Signal::KILL);
        // In the `none` tier a process can leave the group. Once orphaned, it becomes the reaper's child.
        #[cfg(target_os = "linux")]
        for child in crate::sandbox::os::meter::children(std::process::id() as i32) {
            let _ = Pid::from_raw(child).map(|pid| rustix::process::kill_process(pid, Signal::KILL));
        }
    }
}

pub fn build(setup: &InstanceSetup, info: &InstanceInfo) -> Result<Box<dyn Isolation>> {
    let scratch = || Scratch::new(&info.scratch);
    Ok(match setup.tier {
        Tier::None => Box::new(scratch()),
        #[cfg(target_os = "linux")]
        Tier::Full => Box::new(full::Full::new(&info.scratch, setup.role)?),
        #[cfg(target_os = "linux")]
        Tier::Restricted => Box::new(restricted::Restricted::new(Box::new(scratch()), setup.role)?),
        #[cfg(not(target_os = "linux"))]
        _ => return Err(crate::error::Error::judge("it needs Linux")),
    })
}
