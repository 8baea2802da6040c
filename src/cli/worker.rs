//! `grade worker --nats URL`

use super::Exit;
use super::nats::NatsFlags;
use super::options::MachineFlags;
use crate::error::Result;
use crate::text::encoding::CodePage;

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
    machine: MachineFlags,
    #[command(flatten)]
    nats: NatsFlags,
}

pub fn run(args: &Args, encodings: &[CodePage]) -> Result<Exit> {
    let engine = args.machine.start()?;
    engine.ensure_confined()?;
    args.nats.serve(engine, args.machine.job_options(encodings)).map(|()| Exit::Success)
}
