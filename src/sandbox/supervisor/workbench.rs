//! Several runs in one instance, so that their working folders have the same path. That matters because a
//! build may write the path into its product.

use super::pool::Lease;
use super::stepped::{self, OnLine, Step};
use super::streams::Output;
use super::workdir::Workdir;
use super::{RunOptions, Sandbox, batch};
use crate::error::{Error, Result};
use crate::sandbox::command::{Command, ResourceLimits};
use crate::sandbox::outcome::Outcome;

/// All the commands run on one workbench must have the same role. Each starts in a fresh working folder,
/// unless it is run with `run_next`.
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
        let ((outcome, stdout), lease, workdir) =
            self.sandbox.run_with(command, options, self.lease.take(), |instance, is_cancelled| {
                batch::run(instance, command, is_cancelled)
            })?;
        self.lease = Some(lease);
        Ok((outcome, stdout, workdir))
    }

    /// Runs a command among the files that the last run left. Only its words, variables, input and limits on time
    /// and output count: what it can see and hold is as for the run that began on this folder.
    pub fn run_next(&mut self, command: &Command, options: RunOptions) -> Result<(Outcome, Output)> {
        let _permit = self.sandbox.admit(command.footprint(), options.alone)?;
        let instance = self.lease.as_mut().ok_or(Error::internal("no run came before"))?.instance();
        instance.busy = true;
        let ended = batch::run(instance, command, &|| self.sandbox.cancel.is_cancelled())?;
        self.sandbox.ensure_not_cancelled().map(|()| ended)
    }

    /// Returns the step in which the run ended, and the whole run's stderr. The limits in `first` apply until
    /// `on_line` begins a new step.
    pub fn run_in_steps(
        &mut self,
        command: &Command,
        first: ResourceLimits,
        on_line: OnLine,
        options: RunOptions,
    ) -> Result<(Step, String)> {
        let (ended, lease, _) =
            self.sandbox.run_with(command, options, self.lease.take(), |instance, is_cancelled| {
                stepped::run(instance, command, first, on_line, is_cancelled)
            })?;
        self.lease = Some(lease);
        Ok(ended)
    }
}
