//! What all jobs share of the sandbox: its tier, its idle instances, and the machine's cores and memory.

use super::admission::Admission;
use super::instance::Instance;
use super::workdir::Workdir;
use crate::error::Result;
use crate::sandbox::command::Command;
use crate::sandbox::os::delegation::Delegation;
use crate::sandbox::os::host;
use crate::sandbox::tier::Tier;
use crate::sandbox::view::View;
use crate::sync::lock;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub struct InstancePool {
    pub(super) tier: Tier,
    pub(super) admission: Admission,
    /// The build of `grade` that is started as each instance's launcher. By default it is this process's own.
    launcher: Option<PathBuf>,
    idle: Mutex<Vec<Instance>>,
    /// Once this many instances of one role are idle, the one that has been idle longest is
    /// reused for another program.
    spare_instances: usize,
    delegation: Arc<Delegation>,
}

/// An instance on loan from the pool. It goes back when the lease is dropped, unless
/// something went wrong in it.
pub(super) struct Lease<'a> {
    pool: &'a InstancePool,
    instance: Option<Instance>,
}

impl InstancePool {
    pub(super) fn new(
        tier: Tier,
        slots: usize,
        launcher: Option<PathBuf>,
        delegation: Arc<Delegation>,
    ) -> Self {
        InstancePool {
            tier,
            admission: Admission::new(slots, host::available_memory() / 10 * 9),
            launcher,
            idle: Mutex::default(),
            spare_instances: 2 * std::thread::available_parallelism().map_or(1, usize::from),
            delegation,
        }
    }

    /// Lends an instance with the command's files in it. `kept` is a lease whose instance
    /// the caller wants again.
    pub(super) fn lease(
        &self,
        view: View,
        command: &Command,
        kept: Option<Lease>,
    ) -> Result<(Lease<'_>, Workdir)> {
        let used = kept.and_then(|mut lease| lease.instance.take()).or_else(|| self.take_idle(command));
        // The launcher of a used instance may have been killed while idle, so an error here is ignored. A
        // real fault will happen again in the new instance below.
        if let Some(mut instance) = used
            && let Ok(workdir) = instance.prepare(view.clone(), command)
        {
            return Ok((Lease { pool: self, instance: Some(instance) }, workdir));
        }
        let no_cgroup = Default::default();
        let parent_cgroup = if self.tier == Tier::None { &no_cgroup } else { &self.delegation.parent };
        let mut instance = Instance::new(self.tier, command.role, parent_cgroup, self.launcher.as_deref())?;
        let workdir = instance.prepare(view, command)?;
        Ok((Lease { pool: self, instance: Some(instance) }, workdir))
    }

    /// Mounting another program costs more than a short run, so an instance that last ran
    /// the same program is preferred.
    fn take_idle(&self, command: &Command) -> Option<Instance> {
        let mut idle = lock(&self.idle);
        let of_role = || (0..idle.len()).filter(|&at| idle[at].role == command.role);
        let same = of_role().rfind(|&at| idle[at].program == command.program || idle[at].program.is_none());
        let longest_idle = of_role().next().filter(|_| of_role().count() >= self.spare_instances);
        same.or(longest_idle).map(|at| idle.remove(at))
    }
}

impl Drop for InstancePool {
    fn drop(&mut self) {
        // Lets the instances wind down side by side before each is waited for.
        for instance in lock(&self.idle).iter() {
            instance.launcher_handle.hang_up();
        }
    }
}

impl Lease<'_> {
    pub fn instance(&mut self) -> &mut Instance {
        self.instance.as_mut().expect("a lease holds its instance until it is dropped")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some(instance) = self.instance.take().filter(|instance| !instance.busy) {
            lock(&self.pool.idle).push(instance);
        }
    }
}
