//! What differs between the tiers, as the reaper sees it.

use super::scratch::Scratch;
use crate::error::Result;
use crate::sandbox::protocol::{Ready, Setup};
use crate::sandbox::tier::Tier;
use crate::sandbox::view::View;
use rustix::process::{Pid, Signal};
use std::path::PathBuf;

/// A run's writable folders.
pub struct Folders {
    pub work: PathBuf,
    pub temporary: PathBuf,
}

pub trait Walls {
    /// Wipes what the last run left. Returns the working folder, as the reaper sees it, and whether
    /// the file tree is the very one that the last run had.
    fn prepare(&mut self, view: View) -> Result<(PathBuf, bool)>;

    /// Confines the calling process, a child of the reaper.
    fn enter(&self) -> Result<()>;

    /// As a run sees them.
    fn folders(&self) -> Folders;

    /// The `RLIMIT_NPROC` for a run, where one is of use.
    fn task_limit(&self) -> Option<u64> {
        None
    }

    /// Kills whatever is left of the run that `leader` began.
    fn kill_all(&self, leader: Pid) {
        let _ = rustix::process::kill_process_group(leader, Signal::KILL);
        // Where no filter keeps them in the group, those that left it are ours once orphaned.
        #[cfg(target_os = "linux")]
        for child in crate::sandbox::meter::children(std::process::id() as i32) {
            let _ = Pid::from_raw(child).map(|pid| rustix::process::kill_process(pid, Signal::KILL));
        }
    }
}

pub fn build(setup: &Setup, place: &Ready) -> Result<Box<dyn Walls>> {
    #[cfg(target_os = "linux")]
    use crate::sandbox::linux::{full::Full, restricted::Restricted};
    let scratch = || Scratch::new(&place.scratch);
    Ok(match setup.tier {
        Tier::None => Box::new(scratch()),
        #[cfg(target_os = "linux")]
        Tier::Full => Box::new(Full::new(&place.scratch)?),
        #[cfg(target_os = "linux")]
        Tier::Restricted => Box::new(Restricted::new(Box::new(scratch()), setup.role)?),
        #[cfg(not(target_os = "linux"))]
        _ => return Err(crate::error::Error::judge("it needs Linux")),
    })
}
