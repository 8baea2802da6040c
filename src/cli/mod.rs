//! The command line. Each command has one file, which parses its flags, calls the library and prints.

mod accounts;
mod add_test;
mod backup;
mod cache;
mod class;
mod collection;
mod completions;
mod console;
mod convert;
mod doctor;
mod export;
mod feedback;
mod generate;
mod gradebook;
mod hunt;
mod import;
mod infer;
mod judge;
mod list;
mod man;
mod mutate;
mod nats;
mod new;
mod options;
mod paths;
mod precompile;
mod progress;
mod run;
mod schema;
mod serve;
mod show;
mod similar;
mod usage_errors;
mod verify;
mod watch;
mod worker;

use crate::error::{Fault, Result};
use crate::report;
use crate::text::encoding::CodePage;
use crate::text::messages::Locale;
use clap::{CommandFactory, Parser, Subcommand};
use options::without_job;
use std::process::ExitCode;

/// Judge programs against a problem's tests, in a sandbox, with Baekjoon-style verdicts.
#[derive(Parser)]
#[command(
    name = "grade",
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    max_term_width = 100,
    after_help = "Examples:
  grade submission --problem snakes     judge submission.cpp, .py, .rs or .java
  grade a.py --problem ./tests --all    judge on a folder of .in and .out files, to the end
  grade solutions --junit report.xml    judge every solution in a folder, each on its own problem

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
    /// The language of messages: ko or en; for `show`, any that the statement has [default: the system's]
    #[arg(long, global = true, value_name = "CODE", value_parser = parse_locale, display_order = 51)]
    locale: Option<String>,
    /// The encoding of files that are not UTF-8, such as cp949 [default: guessed]
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',', value_parser = CodePage::parse, display_order = 52)]
    encoding: Vec<CodePage>,
}

#[derive(Subcommand)]
enum Subcommands {
    Run(run::Args),
    Hunt(hunt::Args),
    Infer(infer::Args),
    Import(import::Args),
    AddTest(add_test::Args),
    Collection(collection::Args),
    Class(class::Args),
    Gradebook(gradebook::Args),
    Serve(serve::Args),
    Accounts(accounts::Args),
    Backup(backup::Args),
    Similar(similar::Args),
    Export(export::Args),
    Feedback(feedback::Args),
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
    #[command(name = crate::engine::BACKGROUND_COMMAND, hide = true)]
    Precompile(precompile::Args),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    /// A submission was not accepted, a check did not go as expected, or a counterexample was found.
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
    let words = Vec::from_iter(std::env::args_os().map(paths::not_a_flag));
    if words.len() <= 1 && !judge::is_in_a_solutions_folder() {
        console::tell(if console::locale() == Locale::Ko {
            include_str!("overview.ko.txt")
        } else {
            include_str!("overview.en.txt")
        });
        return ExitCode::from(Exit::BadInput as u8);
    }
    let cli = match Cli::try_parse_from(&words) {
        Ok(cli) => cli,
        Err(refusal) => {
            console::set_locale(usage_errors::named_locale(&words));
            let in_korean =
                usage_errors::from_catalogue(&refusal).filter(|_| console::locale() == Locale::Ko);
            console::complain(&in_korean.unwrap_or_else(|| refusal.exit()));
            return ExitCode::from(Exit::BadInput as u8);
        }
    };
    console::set_locale(cli.locale.clone());
    let json = cli.json;
    let outcome = run(cli);
    progress::clear();
    let exit = outcome.unwrap_or_else(|error| {
        console::complain(&error);
        if json {
            let _ = console::print(&report::json::error(&error));
        }
        error.fault.into()
    });
    ExitCode::from(exit as u8)
}

fn parse_locale(code: &str) -> Result<String, String> {
    let language = code.split(['-', '_', '.']).next().unwrap_or_default();
    match (2..=3).contains(&language.len()) && language.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        true => Ok(code.into()),
        false => Err("expected a language code, such as ko or en".into()),
    }
}

fn run(Cli { command, judge, json, encoding, .. }: Cli) -> Result<Exit> {
    match command {
        None => judge::run(&judge, &encoding, json),
        Some(Subcommands::Run(args)) => args.machine.in_job(&encoding, |job| run::run(job, &args, json)),
        Some(Subcommands::Infer(args)) => args.machine.in_job(&encoding, |job| infer::run(job, &args, json)),
        Some(Subcommands::Import(args)) => {
            without_job(&encoding, |user_files| import::run(user_files, &args, json))
        }
        Some(Subcommands::AddTest(args)) => {
            without_job(&encoding, |user_files| add_test::run(user_files, &args, json))
        }
        Some(Subcommands::Collection(args)) => collection::run(&args, json),
        Some(Subcommands::Class(args)) => args.machine.in_job(&encoding, |job| class::run(job, &args, json)),
        Some(Subcommands::Gradebook(args)) => {
            without_job(&encoding, |user_files| gradebook::run(user_files, &args, json))
        }
        Some(Subcommands::Serve(args)) => serve::run(&args, &encoding, json),
        Some(Subcommands::Accounts(args)) => {
            without_job(&encoding, |user_files| accounts::run(user_files, &args, json))
        }
        Some(Subcommands::Backup(args)) => backup::run(&args, json),
        Some(Subcommands::Similar(args)) => {
            without_job(&encoding, |user_files| similar::run(user_files, &args, json))
        }
        Some(Subcommands::Export(args)) => {
            args.machine.in_job(&encoding, |job| export::run(job, &args, json))
        }
        Some(Subcommands::Feedback(args)) => feedback::run(&args, &encoding, json),
        Some(Subcommands::Hunt(args)) => args.machine.in_job(&encoding, |job| hunt::run(job, &args, json)),
        Some(Subcommands::Mutate(args)) => {
            args.machine.in_job(&encoding, |job| mutate::run(job, &args, json))
        }
        Some(Subcommands::Verify(args)) => {
            args.machine.in_job(&encoding, |job| verify::run(job, &args, json))
        }
        Some(Subcommands::List(args)) => {
            without_job(&encoding, |user_files| list::run(user_files, &args, json))
        }
        Some(Subcommands::Show(args)) => {
            without_job(&encoding, |user_files| show::run(user_files, &args, json))
        }
        Some(Subcommands::New(args)) => {
            without_job(&encoding, |user_files| new::run(user_files, &args, json))
        }
        Some(Subcommands::Generate(args)) => {
            args.machine.in_job(&encoding, |job| generate::run(job, &args, json))
        }
        Some(Subcommands::Convert(args)) => {
            args.machine.in_job(&encoding, |job| convert::run(job, &args, json))
        }
        Some(Subcommands::Schema(_)) => schema::run(),
        Some(Subcommands::Doctor(args)) => {
            args.machine.in_job(&encoding, |job| doctor::run(job, &args, json))
        }
        Some(Subcommands::Cache(args)) => cache::run(&args, json),
        Some(Subcommands::Worker(args)) => worker::run(&args, &encoding),
        Some(Subcommands::Completions(args)) => completions::run(&args),
        Some(Subcommands::Man(args)) => man::run(&args),
        Some(Subcommands::Precompile(args)) => args.machine.in_job(&encoding, precompile::run),
    }
}

/// The subcommand of which `word` is probably a misspelling.
fn command_like(word: &str) -> Option<String> {
    let cli = Cli::command();
    let mut names =
        cli.get_subcommands().filter(|command| !command.is_hide_set()).map(|command| command.get_name());
    names.find(|name| strsim::damerau_levenshtein(word, name) <= name.len() / 3).map(Into::into)
}
