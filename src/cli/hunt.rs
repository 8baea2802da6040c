//! `grade hunt PATH --problem P`

use super::console::{self, Progress};
use super::options::{Limits, Machine, Wording};
use super::{Exit, paths};
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::hunt::{self, Counterexample, Explanation, Hunt};
use crate::input::Description;
use crate::judge::Judge;
use crate::problem::{Example, Expectation, Library, Problem, folder};
use crate::report::{json, terminal};
use crate::text::units::parse_time;
use crate::{author, prepare};
use serde::Serialize;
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
    wording: Wording,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Serialize)]
struct Document<'a> {
    found: bool,
    tried: usize,
    seed: u64,
    time_ms: u128,
    sandbox: crate::sandbox::Tier,
    #[serde(flatten)]
    counterexample: Option<&'a Counterexample>,
    /// The budget ran out while it was being made smaller.
    cut_short: bool,
    /// The test that it was shrunk from.
    #[serde(skip_serializing_if = "Option::is_none")]
    from_test: Option<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<&'a Explanation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    saved: Option<&'a String>,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let (judge, locale) = (args.machine.start()?, args.wording.locale);
    let problem = problem(&judge, args)?;
    let source =
        paths::load_all(&judge, &problem, std::slice::from_ref(&args.path), args.language.as_deref())?
            .remove(0);
    let progress = Progress::line(locale.preparing());
    prepare::hide(&judge, &problem);
    let task = rayon::join(
        || prepare::task(&judge, problem.clone(), &args.limits.overrides()),
        || judge.build(&problem, &source),
    )
    .0?;
    let seed = args.seed.unwrap_or_else(|| {
        SystemTime::UNIX_EPOCH.elapsed().map_or(1, |since| u64::from(since.subsec_micros()))
    });
    let generator = args.generator.as_ref().map(|path| paths::helper(&judge, path)).transpose()?;
    let hunt = Hunt { seed, generator, ..Hunt::new(&judge, &task, args.budget) };
    let findings = hunt.run(&source, &|tried| progress.say(&format!("Hunting ({tried} inputs)")))?;
    let found = findings.counterexample.as_ref();
    let explain = |found: &Counterexample| {
        hunt::explain(&judge, &task, &source, &hunt::case_for(&judge, &task, &found.input, "it")?.0)
    };
    let explanation = found.filter(|_| args.explain).map(explain).transpose()?;
    drop(progress);
    findings
        .fault
        .iter()
        .for_each(|fault| console::warn(&format!("some inputs were passed over: {}", fault.message)));
    let saved = found
        .filter(|_| args.save)
        .map(|found| author::add_test(&problem, "hunt", &found.input, &found.expected))
        .transpose()?;
    let saved = saved.map(|path| path.display().to_string());
    console::print(&if json {
        json::versioned(&Document {
            found: found.is_some(),
            tried: findings.tried,
            seed,
            time_ms: findings.elapsed.as_millis(),
            sandbox: judge.sandbox.tier,
            counterexample: found,
            cut_short: findings.is_cut_short,
            from_test: findings.origin.as_ref().map(|(test, _)| test),
            explanation: explanation.as_ref(),
            saved: saved.as_ref(),
        })
    } else {
        let why = explanation.as_ref().map_or(String::new(), terminal::hunt::explanation);
        let again = found.map_or(String::new(), |found| how_to_repeat(args, found, saved.as_deref(), seed));
        terminal::hunt::findings(&findings, locale, seed) + &why + &again
    })?;
    Ok(Exit::success_if(found.is_none()))
}

fn problem(judge: &Judge, args: &Args) -> Result<Problem> {
    let mut problem = match &args.problem {
        Some(wanted) => Library::new(&judge.store).find(wanted)?,
        None if args.input.is_none() && args.generator.is_none() => {
            return Err(Error::input("nothing says what an input looks like")
                .help("add --input FILE or --generator PROGRAM"));
        }
        None => Problem { name: folder::stem(&args.path), ..Problem::default() },
    };
    if let Some(path) = &args.input {
        problem.input = Some(Description::read(path)?.into());
    }
    if let Some(path) = &args.against {
        let (source, expected) = (paths::helper(judge, path)?, Expectation::verdict(&[Verdict::Accepted]));
        let name = source.path.display().to_string();
        problem.examples.insert(0, Example { name, source, is_reference: true, expected, fallbacks: &[] });
        problem.examples.iter_mut().skip(1).for_each(|example| example.is_reference = false);
    }
    Ok(problem)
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
