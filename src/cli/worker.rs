//! `grade worker --nats URL`

use super::Exit;
use super::nats::Nats;
use super::options::Machine;
use crate::error::Result;

/// Judge for other machines, until interrupted
#[derive(clap::Args)]
#[command(
    mut_arg("nats", |nats| nats.required(true)),
    after_help = "Examples:
  grade worker --nats nats://queue.example.edu
  grade worker --nats tls://queue.example.edu --nats-creds worker.creds --jobs 4"
)]
pub struct Args {
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    nats: Nats,
}

pub fn run(args: &Args) -> Result<Exit> {
    let judge = args.machine.start()?;
    args.machine.ensure_confined(&judge)?;
    args.nats.serve(judge).map(|()| Exit::Success)
}
