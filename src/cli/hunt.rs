//! `grade hunt PATH --problem P`

use super::options::{LimitFlags, MachineFlags};
use super::{Exit, console, paths};
use crate::author;
use crate::check::Protocol;
use crate::engine::Job;
use crate::error::{Error, Result};
use crate::hunt::{Counterexample, HuntRequest};
use crate::problem::implied_problem;
use crate::report::{json, terminal};
use crate::text::messages::{message, say};
use crate::text::units::parse_time;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

/// The longest input that is worth printing as a command.
const PASTEABLE_BYTES: usize = 200;

/// Find the smallest input that breaks a program
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade hunt a.cpp --problem snakes
  grade hunt a.cpp --against brute.py --problem ./tests
  grade hunt a.cpp --against brute.py --input input.toml
  grade hunt a.cpp --against brute.py --generator gen.py --budget 60")]
pub struct Args {
    /// A source file, folder or executable
    #[arg(value_name = "PATH")]
    path: PathBuf,
    /// A problem's name, number, URL, folder or zip [default: the folder here]
    #[arg(short, long, value_name = "P")]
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
    /// A program that reads an input and exits 0 if it is valid
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<PathBuf>,
    /// A program that judges an output, where several answers are right
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<PathBuf>,
    /// How the checker is called: testlib, icpc, cms or baekjoon
    #[arg(long, value_name = "NAME", default_value = "testlib", requires = "checker", value_parser = parse_protocol)]
    protocol: Protocol,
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
    limits: LimitFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
}

fn parse_protocol(name: &str) -> Result<Protocol, String> {
    serde_json::from_value(name.into()).map_err(|cause| cause.to_string())
}

pub fn run(job: &Job, args: &Args, json: bool) -> Result<Exit> {
    let (language, catalog) = (args.language.as_deref(), &job.judge.catalog);
    let helper =
        |typed: &Option<PathBuf>| typed.as_ref().map(|path| paths::resolve(path, None, catalog)).transpose();
    let new_seed = || SystemTime::UNIX_EPOCH.elapsed().map_or(1, |since| u64::from(since.subsec_micros()));
    let is_self_contained = args.against.is_some() && (args.input.is_some() || args.generator.is_some());
    // A function cannot be called without its problem's signature.
    let is_function =
        |name: &str| job.open(name).is_ok_and(|problem| problem.spec.kind.signature().is_some());
    let path = paths::resolve(&args.path, language, catalog)?;
    let problem = args
        .problem
        .clone()
        .or_else(|| implied_problem(Some(&path)).filter(|name| !is_self_contained || is_function(name)));
    if problem.is_none() && args.against.is_none() {
        let help = message!("name-a-problem", path = console::quoted(&args.path.to_string_lossy()));
        return Err(Error::input(message!("no-problem-here")).help(help));
    }
    let request = HuntRequest {
        path,
        language,
        problem: problem.as_deref(),
        against: helper(&args.against)?,
        declaration: args.input.as_deref(),
        generator: helper(&args.generator)?,
        validator: helper(&args.validator)?,
        checker: helper(&args.checker)?.map(|path| (path, args.protocol)),
        overrides: args.limits.overrides(),
        budget: args.budget,
        seed: args.seed.unwrap_or_else(new_seed),
        explains: args.explain,
    };
    let outcome = crate::hunt::run(job, &request)?;
    let found = outcome.result.counterexample.as_ref();
    let save = |found: &Counterexample| {
        author::add_test(&outcome.problem, "hunt", &found.input, Some(&found.expected))
    };
    let saved = found.filter(|_| args.save).map(save).transpose()?.map(|path| path.display().to_string());
    console::print(&if json {
        json::hunt(&outcome, request.seed, job.tier(), saved.as_deref())
    } else {
        let locale = console::locale();
        let mut text = terminal::hunt::outcome(&outcome, locale, request.seed);
        text.extend(found.map(|found| how_to_repeat(args, found, saved.as_deref(), request.seed)));
        let first_line = format!("{}\n", text.lines().next().unwrap_or_default());
        console::keeping_in_view(text, &first_line)
    })?;
    Ok(Exit::success_if(found.is_none()))
}

fn how_to_repeat(args: &Args, found: &Counterexample, saved: Option<&str>, seed: u64) -> String {
    let locale = console::locale();
    let judge = |problem| {
        console::command_line("grade", &args.path.to_string_lossy(), problem, args.language.as_deref())
    };
    // `--stdin` drops the spaces at the ends of lines.
    let is_pasteable = found.input.len() <= PASTEABLE_BYTES
        && !found.input.starts_with('-')
        && !found.input.contains(" \n")
        && !found.input.contains(|character: char| {
            "'%\\".contains(character) || character.is_control() && character != '\n'
        });
    let (words, command) = match (saved, args.against.is_none()) {
        (Some(file), true) => (
            say!(locale, "hunt-saved", file = file),
            format!("{} --stdin {}", judge(args.problem.as_deref()), console::quoted(file)),
        ),
        (Some(file), false) => {
            (say!(locale, "hunt-saved", file = file), judge(file.rsplit_once('/').map(|(folder, _)| folder)))
        }
        (None, true) if is_pasteable => {
            let input = found.input.replace('\n', "\\n");
            (
                say!(locale, "hunt-again"),
                format!("printf '{input}' | {} --stdin -", judge(args.problem.as_deref())),
            )
        }
        (None, _) => {
            return format!("\n{}\n", say!(locale, "hunt-keep", flags = format!("--seed {seed} --save")));
        }
    };
    format!("\n{words}\n  {command}\n")
}
