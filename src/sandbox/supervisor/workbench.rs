//! Several runs in one instance. Their working folders have the same path, which a build may write into its product.

use super::stepped::{self, OnLine, Step};
use super::streams::Output;
use super::workdir::Workdir;
use super::{Lease, RunOptions, Sandbox, batch};
use crate::error::Result;
use crate::sandbox::command::{Command, ResourceLimits};
use crate::sandbox::outcome::Outcome;

/// All its commands have the same role. Each starts in a fresh folder.
pub struct Workbench<'a> {
    sandbox: &'a Sandbox,
    lease: Option<Lease<'a>>,
}

impl Sandbox {
    pub fn workbench(&self) -> Workbench<'_> {
        Workbench { sandbox: self, lease: None }
    }
}

impl<'a> Workbench<'a> {
    /// The folder stays as the run left it until the next run.
    pub fn run(&mut self, command: &Command, options: RunOptions) -> Result<(Outcome, Output, Workdir)> {
        let sandbox = self.sandbox;
        let _permit = sandbox.admit(command.footprint(), options);
        let (lease, workdir) = self.prepare(command)?;
        let (outcome, stdout) =
            batch::run(lease.instance(), command, &|| sandbox.is_cancelled() || (options.cancelled)())?;
        sandbox.ensure_not_cancelled().map(|()| (outcome, stdout, workdir))
    }

    /// Returns the step in which the run ended, and the whole run's stderr. `first` holds until `on_line` begins a step.
    pub fn run_in_steps(
        &mut self,
        command: &Command,
        first: ResourceLimits,
        on_line: OnLine,
        options: RunOptions,
    ) -> Result<(Step, String)> {
        let sandbox = self.sandbox;
        let _permit = sandbox.admit(command.footprint(), options);
        let (lease, _) = self.prepare(command)?;
        let ended = stepped::run(lease.instance(), command, first, on_line, &|| {
            sandbox.is_cancelled() || (options.cancelled)()
        })?;
        sandbox.ensure_not_cancelled().map(|()| ended)
    }

    fn prepare(&mut self, command: &Command) -> Result<(&mut Lease<'a>, Workdir)> {
        let (lease, workdir) = match self.lease.take() {
            Some(mut lease) => {
                let workdir = lease.instance().prepare(self.sandbox.secrets.view_for(command), command)?;
                (lease, workdir)
            }
            None => self.sandbox.prepare(command)?,
        };
        Ok((self.lease.insert(lease), workdir))
    }
}
