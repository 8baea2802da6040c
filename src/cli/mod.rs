//! The command line. One file a command: parse, call, print.

mod cache;
mod class;
mod completions;
mod console;
mod convert;
mod doctor;
mod generate;
mod hunt;
mod judge;
mod list;
mod man;
mod mutate;
mod nats;
mod new;
mod options;
mod paths;
mod progress;
mod schema;
mod show;
mod verify;
mod watch;
mod worker;

use crate::error::{Fault, Result};
use crate::report;
use crate::text::encoding::{self, CodePage};
use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// Judge programs against a problem's tests, in a sandbox, with Baekjoon-style verdicts.
#[derive(Parser)]
#[command(
    name = "grade",
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true,
    max_term_width = 100,
    after_help = "Examples:
  grade submission --problem snakes     judge submission.cpp, .py, .rs or .java
  grade a.py --problem ./tests --all    judge on a folder of .in and .out files, to the end

Exit status: 0 accepted, 1 not accepted, 2 bad usage or a bad file, 3 judge error"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Subcommands>,
    #[command(flatten)]
    judge: judge::Args,
    /// Print one JSON document
    #[arg(long, global = true, display_order = 50)]
    json: bool,
    /// The encoding of files that are not UTF-8, such as cp949 [default: guessed]
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',', value_parser = CodePage::parse, display_order = 52)]
    encoding: Vec<CodePage>,
}

#[derive(Subcommand)]
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
enum Subcommands {
    Hunt(hunt::Args),
    Class(class::Args),
    Verify(verify::Args),
    Mutate(mutate::Args),
    List(list::Args),
    Show(show::Args),
    New(new::Args),
    Generate(generate::Args),
    Convert(convert::Args),
    Schema(schema::Args),
    Doctor(doctor::Args),
    Cache(cache::Args),
    Worker(worker::Args),
    Completions(completions::Args),
    Man(man::Args),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    /// Not accepted, not as expected, or a counterexample found.
    Failure = 1,
    BadInput = 2,
    JudgeError = 3,
}

impl Exit {
    fn success_if(is_well: bool) -> Exit {
        if is_well { Exit::Success } else { Exit::Failure }
    }
}

impl From<Fault> for Exit {
    fn from(fault: Fault) -> Exit {
        if fault == Fault::Input { Exit::BadInput } else { Exit::JudgeError }
    }
}

pub fn main() -> ExitCode {
    let cli = Cli::parse_from(std::env::args_os().map(paths::not_a_flag));
    let json = cli.json;
    encoding::overrule(cli.encoding.clone());
    let outcome = run(cli);
    progress::clear();
    console::note_encodings();
    let exit = outcome.unwrap_or_else(|error| {
        console::complain(&error);
        if json {
            let _ = console::print(&report::json::error(&error));
        }
        error.fault.into()
    });
    ExitCode::from(exit as u8)
}

fn run(Cli { command, judge, json, .. }: Cli) -> Result<Exit> {
    match command {
        None => judge::run(&judge, json),
        Some(Subcommands::Class(args)) => class::run(&args, json),
        Some(Subcommands::Hunt(args)) => hunt::run(&args, json),
        Some(Subcommands::Mutate(args)) => mutate::run(&args, json),
        Some(Subcommands::Verify(args)) => verify::run(&args, json),
        Some(Subcommands::List(args)) => list::run(&args, json),
        Some(Subcommands::Show(args)) => show::run(&args, json),
        Some(Subcommands::New(args)) => new::run(&args, json),
        Some(Subcommands::Generate(args)) => generate::run(&args, json),
        Some(Subcommands::Convert(args)) => convert::run(&args, json),
        Some(Subcommands::Schema(_)) => schema::run(),
        Some(Subcommands::Doctor(args)) => doctor::run(&args, json),
        Some(Subcommands::Cache(args)) => cache::run(&args, json),
        Some(Subcommands::Worker(args)) => worker::run(&args),
        Some(Subcommands::Completions(args)) => completions::run(&args),
        Some(Subcommands::Man(args)) => man::run(&args),
    }
}

/// The command that a word is probably a slip for.
fn command_like(word: &str) -> Option<String> {
    let cli = <Cli as clap::CommandFactory>::command();
    let mut names = cli.get_subcommands().map(|command| command.get_name());
    names.find(|name| strsim::damerau_levenshtein(word, name) <= name.len() / 3).map(Into::into)
}
