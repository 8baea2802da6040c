//! Several runs in one instance, so that their working folders have the same path. That matters because a
//! build may write the path into its product.

use super::pool::Lease;
use super::stepped::{self, OnLine, Step};
use super::streams::Output;
use super::workdir::Workdir;
use super::{RunOptions, Sandbox, batch};
use crate::error::Result;
use crate::sandbox::command::{Command, ResourceLimits};
use crate::sandbox::outcome::Outcome;

/// All the commands run on one workbench must have the same role. Each starts in a fresh working folder.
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
