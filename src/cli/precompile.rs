//! `grade precompile`, which only `grade` itself starts.

use super::Exit;
use super::options::MachineFlags;
use crate::engine::Job;
use crate::error::Result;

/// Precompile the headers that an earlier command has ordered on standard input
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub machine: MachineFlags,
}

pub fn run(job: &Job) -> Result<Exit> {
    job.fill_orders(std::io::stdin()).map(|()| Exit::Success)
}
