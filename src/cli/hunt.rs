//! `grade hunt PATH --problem P`

use super::options::{LimitFlags, LocaleFlag, MachineFlags};
use super::{Exit, console, paths};
use crate::author;
use crate::error::Result;
use crate::hunt::{Counterexample, HuntRequest};
use crate::report::{json, terminal};
use crate::text::units::parse_time;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

/// The longest input that is worth printing as a command.
const PASTEABLE_BYTES: usize = 200;

/// Find the smallest input that breaks a program
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade hunt a.cpp --problem snakes
  grade hunt a.cpp --against brute.py --input input.toml
  grade hunt a.cpp --against brute.py --generator gen.py --budget 60")]
pub struct Args {
    /// A source file, folder or executable
    #[arg(value_name = "PATH")]
    path: PathBuf,
    /// A problem's name, alias, folder or zip
    #[arg(short, long, value_name = "P", required_unless_present = "against")]
    problem: Option<String>,
    /// A right solution, in place of the problem's reference
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,
    /// A TOML file that declares the input's `format` and `rules`
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// A program that is given a seed as its argument and prints an input
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<PathBuf>,
    /// How long to search and shrink
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_time)]
    budget: Duration,
    /// Repeat an earlier search [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Keep the counterexample as a test of the problem, or else in counterexamples/
    #[arg(long)]
    save: bool,
    /// Run the counterexample with sanitizers or overflow checks, and name the line
    #[arg(long)]
    explain: bool,
    /// The program's language, where the extension does not tell
    #[arg(short, long, value_name = "ID")]
    language: Option<String>,
    #[command(flatten)]
    wording: LocaleFlag,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let session = args.machine.start(args.wording.locale)?;
    let (language, catalog) = (args.language.as_deref(), &*session.judge.catalog);
    let helper =
        |typed: &Option<PathBuf>| typed.as_ref().map(|it| paths::resolve(it, None, catalog)).transpose();
    let new_seed = || SystemTime::UNIX_EPOCH.elapsed().map_or(1, |since| u64::from(since.subsec_micros()));
    let request = HuntRequest {
        path: paths::resolve(&args.path, language, catalog)?,
        language,
        problem: args.problem.as_deref(),
        against: helper(&args.against)?,
        declaration: args.input.as_deref(),
        generator: helper(&args.generator)?,
        overrides: args.limits.overrides(),
        budget: args.budget,
        seed: args.seed.unwrap_or_else(new_seed),
        explains: args.explain,
    };
    let outcome = crate::hunt::run(&session, &request)?;
    let found = outcome.result.counterexample.as_ref();
    let save =
        |found: &Counterexample| author::add_test(&outcome.problem, "hunt", &found.input, &found.expected);
    let saved = found.filter(|_| args.save).map(save).transpose()?.map(|path| path.display().to_string());
    console::print(&if json {
        json::hunt(&outcome, request.seed, session.judge.sandbox.tier, saved.as_deref())
    } else {
        let why = outcome.explanation.as_ref().map_or(String::new(), terminal::hunt::explanation);
        let again =
            found.map_or(String::new(), |found| how_to_repeat(args, found, saved.as_deref(), request.seed));
        terminal::hunt::findings(&outcome.result, args.wording.locale, request.seed) + &why + &again
    })?;
    Ok(Exit::success_if(found.is_none()))
}

fn how_to_repeat(args: &Args, found: &Counterexample, saved: Option<&str>, seed: u64) -> String {
    let (path, language) = (
        console::quoted(&args.path.to_string_lossy()),
        args.language.as_ref().map(|id| format!(" --language {id}")),
    );
    let judge = args.problem.as_ref().filter(|_| args.against.is_none());
    let judge = judge.map(|problem| {
        format!("grade {path} --problem {}{} --stdin", console::quoted(problem), language.unwrap_or_default())
    });
    let is_pasteable = found.input.len() <= PASTEABLE_BYTES
        && !found.input.starts_with('-')
        && !found.input.contains(|it: char| "'%\\".contains(it) || it.is_control() && it != '\n');
    match (judge, saved) {
        (Some(judge), Some(file)) => {
            format!("\nSaved. Run it again with:\n  {judge} {}\n", console::quoted(file))
        }
        (Some(judge), None) if is_pasteable => {
            format!("\nRun it again with:\n  printf '{}' | {judge} -\n", found.input.replace('\n', "\\n"))
        }
        (None, Some(file)) => format!(
            "\nSaved as {file}. Run it again with:\n  grade {path} --problem {}\n",
            console::quoted(file.rsplit_once('/').unwrap_or_default().0)
        ),
        _ => format!("\nTo find it again and keep it as a file, add: --seed {seed} --save\n"),
    }
}
