//! `grade PATH... --problem P`

use super::options::{LimitFlags, LocaleFlag, MachineFlags};
use super::{Exit, console, paths, watch};
use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::judge::StopRule;
use crate::report::{json, terminal};
use crate::session::{Overrides, Session};
use crate::submit::{self, SubmissionResult, SubmitRequest, Submitted};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Source files, folders or executables; a source's extension may be left out
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A problem's name, alias, folder or zip; `grade list` shows the names
    #[arg(short, long, value_name = "P")]
    problem: Option<String>,
    /// The language, where the extension does not tell; `grade doctor` shows the ids
    #[arg(short, long, value_name = "ID")]
    language: Option<String>,
    /// Run every test, and list them
    #[arg(long)]
    all: bool,
    /// Run only this test, or this folder of tests; may be repeated
    #[arg(long = "test", value_name = "NAME")]
    tests: Vec<String>,
    /// Run only the samples
    #[arg(long)]
    samples: bool,
    /// Judge on this one input, against the reference; `-` reads standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tests", "samples"])]
    stdin: Option<PathBuf>,
    /// Run the failing input again with sanitizers or overflow checks, and name the line
    #[arg(long)]
    explain: bool,
    /// Judge again whenever the submission or the problem is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    wording: LocaleFlag,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let Some(problem) = &args.problem else {
        return Err(no_problem(&args.paths));
    };
    let session = args.machine.start(args.wording.locale)?;
    let language = args.language.as_deref();
    let request = SubmitRequest {
        problem,
        paths: paths::resolve_all(paths::without_filler(&args.paths), language, &session.judge.catalog)?,
        language,
        overrides: Overrides { tests: args.tests.clone(), samples: args.samples, ..args.limits.overrides() },
        stop: if args.all { StopRule::Never } else { StopRule::AtFailure },
        own_input: args.stdin.as_deref(),
        explains: args.explain,
    };
    let judge = |session: &Session| print(&submit::run(session, &request)?, args, problem, json);
    if !args.watch {
        return judge(&session);
    }
    let watched = submit::dependencies(&session, &request)?;
    watch::repeat(session, &watched, &judge)
}

fn print(
    Submitted { results, can_hunt }: &Submitted,
    args: &Args,
    problem: &str,
    json: bool,
) -> Result<Exit> {
    let render = |SubmissionResult { judgement, explanation }: &SubmissionResult| {
        let text = terminal::judgement::render(judgement, args.wording.locale, args.all);
        let is_puzzle = judgement.first_failure().is_some_and(|it| !it.sample && judgement.score.is_some())
            && judgement.hint.is_none();
        match explanation {
            Some(explanation) => text + &terminal::hunt::explanation(explanation),
            None if is_puzzle && *can_hunt => {
                let (path, problem) = (console::quoted(&judgement.submission), console::quoted(problem));
                text + &format!(
                    "\nFor the smallest input that breaks it: grade hunt {path} --problem {problem}\n"
                )
            }
            None => text,
        }
    };
    console::print(&match &results[..] {
        [only] if json => json::document(only),
        several if json => json::document(&several),
        any => any.iter().map(render).collect::<Vec<_>>().join("\n"),
    })?;
    let exit = |result: &SubmissionResult| match result.judgement.verdict {
        Verdict::JudgeError => Exit::JudgeError,
        verdict => Exit::success_if(verdict == Verdict::Accepted),
    };
    Ok(results.iter().map(exit).max().unwrap_or(Exit::Success))
}

fn no_problem(paths: &[PathBuf]) -> Error {
    if let Some(command) = super::command_like(&paths[0].to_string_lossy()).filter(|_| !paths[0].exists()) {
        return Error::input("there is no such command").help(format!("did you mean `grade {command}`?"));
    }
    Error::input("no problem is named").help(match paths {
        [_, .., last] if !last.is_file() => format!("did you mean --problem {}?", last.display()),
        _ => "add --problem NAME or --problem FOLDER; see `grade list`".into(),
    })
}
