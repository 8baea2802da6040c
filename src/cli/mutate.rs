//! `grade mutate P`

use super::options::{LimitFlags, MachineFlags};
use super::{Exit, console};
use crate::author;
use crate::engine::Job;
use crate::error::Result;
use crate::mutate::{self, MutateRequest};
use crate::report::{json, terminal};
use crate::text::units::parse_time;
use std::time::Duration;

/// Find mistakes that a problem's tests would let through
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grade mutate sums\n  grade mutate sums --solution reference --add")]
pub struct Args {
    /// A problem's name, alias, folder or zip
    #[arg(value_name = "P", default_value = ".")]
    problem: String,
    /// Add a test for each input that exposes a mistake which the tests miss
    #[arg(long)]
    add: bool,
    /// Mutate only the accepted solutions with NAME in their name; may be repeated
    #[arg(long = "solution", value_name = "NAME")]
    solutions: Vec<String>,
    /// The most mutants of one solution
    #[arg(long, value_name = "N", default_value_t = 100)]
    limit: usize,
    /// How long to hunt on each mutant that passes the tests
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = parse_time)]
    budget: Duration,
    /// The seed of the hunts
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
}

pub fn run(job: &Job, args: &Args, json: bool) -> Result<Exit> {
    let problem = job.open(&args.problem)?;
    let request = MutateRequest {
        overrides: args.limits.overrides(),
        budget: args.budget,
        seed: args.seed,
        limit: args.limit,
        solutions: args.solutions.clone(),
    };
    let mutation = mutate::run(job, &problem, &request)?;
    let holes = mutation
        .survivors
        .iter()
        .filter_map(|survivor| survivor.counterexample.as_ref())
        .map(|found| (&found.input, &found.expected));
    for (input, answer) in std::collections::BTreeMap::from_iter(holes).into_iter().filter(|_| args.add) {
        console::note(format!(
            "added {}",
            author::add_test(&problem, "mutant", input, Some(answer))?.display()
        ));
    }
    console::print(&if json { json::versioned(&mutation) } else { terminal::hunt::mutation(&mutation) })?;
    Ok(Exit::success_if(mutation.holes == 0))
}
