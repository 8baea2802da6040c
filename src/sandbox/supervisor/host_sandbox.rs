//! Finds the strongest tier that works on this machine, and gives each job a `Sandbox` in it.

use super::pool::InstancePool;
use super::secrets::Secrets;
use super::{RunOptions, Sandbox};
use crate::error::{Error, Result};
use crate::files::HiddenPaths;
use crate::sandbox::command::{Command, ResourceLimits, Role};
use crate::sandbox::os::delegation::Delegation;
use crate::sandbox::outcome::End;
use crate::sandbox::tier::Tier;
use crate::sync::CancelToken;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub struct HostSandbox {
    pool: Arc<InstancePool>,
    /// Each stronger tier that was tried, and what stopped it.
    pub unavailable: Vec<(Tier, String)>,
    /// The cgroup version and controllers in use, as text to show.
    pub cgroup: Option<String>,
}

impl HostSandbox {
    /// Takes the tier asked for, or else the strongest in which a whole run works. At most `slots`
    /// programs run at once.
    pub fn start(wanted: Option<Tier>, slots: usize, launcher: Option<PathBuf>) -> Result<HostSandbox> {
        let delegation =
            Arc::new(if wanted == Some(Tier::None) { Delegation::default() } else { Delegation::acquire() });
        let mut unavailable = Vec::new();
        for tier in
            Tier::STRONGEST_FIRST.into_iter().filter(|tier| wanted.is_none_or(|wanted| wanted == *tier))
        {
            let pool = InstancePool::new(tier, slots, launcher.clone(), delegation.clone()).into();
            let candidate = HostSandbox { pool, unavailable: Vec::new(), cgroup: None };
            match candidate.trial_run() {
                Ok(cgroup) => return Ok(HostSandbox { unavailable, cgroup, ..candidate }),
                Err(error) => unavailable.push((tier, error.message.to_string())),
            }
        }
        let (tier, cause) = unavailable.pop().unwrap_or((Tier::None, String::new()));
        Err(Error::judge(format!("the `{tier}` sandbox is not available: {cause}")).help(tier.how_to_get()))
    }

    pub fn tier(&self) -> Tier {
        self.pool.tier
    }

    /// Makes one job's sandbox, in which no run can read the hidden paths. Once the token is cancelled, every
    /// run ends at once with an error.
    pub fn for_job(&self, hidden: Arc<HiddenPaths>, cancel: CancelToken) -> Sandbox {
        Sandbox { tier: self.pool.tier, pool: self.pool.clone(), secrets: Secrets::new(hidden), cancel }
    }

    /// Does every step of a run except starting a program, since some hosts refuse only a late step.
    fn trial_run(&self) -> Result<Option<String>> {
        let (time, bytes) = (Duration::from_secs(30), 256 << 20);
        let limits = ResourceLimits { cpu: time, wall: time, memory: bytes, output: bytes, scratch: bytes };
        let sandbox = self.for_job(Arc::default(), CancelToken::default());
        let mut finished =
            sandbox.run(&Command::new(Role::Submission, Vec::new(), limits), RunOptions::default())?;
        match finished.outcome.end {
            End::Exited(0) => Ok(finished._lease.instance().info.cgroup.describe()),
            end => Err(Error::judge(format!("a trial run {end}"))),
        }
    }
}
