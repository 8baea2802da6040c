//! `grade PATH... --problem P`

use super::feedback::write_gradescope;
use super::options::{LimitFlags, MachineFlags};
use super::{Exit, console, paths, watch};
use crate::check::Verdict;
use crate::class::lone::feedback_on;
use crate::engine::{Job, Overrides};
use crate::error::{Error, Result};
use crate::judge::{EvidenceOptions, JudgeOptions, StopRule};
use crate::problem::{folder, implied_problem};
use crate::report::student::hosted;
use crate::report::{json, terminal};
use crate::submit::{self, SubmissionResult, SubmitRequest, Submitted};
use crate::text::encoding::CodePage;
use crate::text::messages::{message, say};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Source files, folders or executables; a source's extension may be left out
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A problem's name, number, URL, folder or zip; see `grade list` [default: the folder here]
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
    /// Show the output and stderr of the tests that pass, too
    #[arg(long)]
    show_output: bool,
    /// Show inputs, outputs and stderr whole, also in JSON
    #[arg(long)]
    full: bool,
    /// Run the failing input again with sanitizers or overflow checks, and name the line
    #[arg(long)]
    explain: bool,
    /// Judge again whenever the submission or the problem is saved
    #[arg(long)]
    watch: bool,
    /// Run every test, and also write Gradescope's results.json
    #[arg(long, value_name = "FILE", conflicts_with_all = ["watch", "stdin", "tests"])]
    gradescope: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(args: &Args, encodings: &[CodePage], json: bool) -> Result<Exit> {
    // A failure is written first, so that Gradescope has a results.json even if judging never finishes.
    write_gradescope(args.gradescope.as_deref(), || hosted::gradescope_failure(console::locale()))?;
    let judge = |job: &Job| print(&with_request(job, args, submit::judge)?, args, json);
    if !args.watch {
        return args.machine.in_job(encodings, judge);
    }
    let engine = args.machine.start()?;
    let new_job = || engine.job(args.machine.job_options(encodings));
    let watched = new_job()?.run(|job| with_request(job, args, submit::dependencies))?;
    watch::repeat(&new_job, &watched, &judge)
}

fn with_request<T>(job: &Job, args: &Args, work: fn(&Job, &SubmitRequest) -> Result<T>) -> Result<T> {
    let language = args.language.as_deref();
    let typed = paths::without_filler(&args.paths, &job.judge.catalog);
    if args.gradescope.is_some() {
        job.engine.ensure_confined()?;
        if typed.len() > 1 {
            return Err(Error::input("--gradescope takes one submission")
                .help("name the folder that holds its files"));
        }
    }
    let problem = &args
        .problem
        .clone()
        .or_else(|| implied_problem(Some(&typed[0])))
        .ok_or_else(|| no_problem(typed))?;
    let evidence =
        EvidenceOptions { of_passes: args.show_output, is_whole: args.full, of_all_failures: false };
    let request = SubmitRequest {
        problem,
        paths: paths::resolve_all(typed, language, &job.judge.catalog)?,
        language,
        overrides: Overrides {
            tests: args.tests.clone(),
            samples: args.samples,
            shows_unanswered: true,
            ..args.limits.overrides()
        },
        options: JudgeOptions {
            evidence,
            ..JudgeOptions::new(if args.all || args.gradescope.is_some() {
                StopRule::Never
            } else {
                StopRule::AtFailure
            })
        },
        own_input: args.stdin.as_deref(),
        explains: args.explain,
    };
    work(job, &request)
}

fn print(Submitted { results, problem }: &Submitted, args: &Args, json: bool) -> Result<Exit> {
    let locale = console::locale();
    write_gradescope(args.gradescope.as_deref(), || {
        hosted::gradescope(&feedback_on(&results[0].judgement, problem), locale)
    })?;
    let render = |SubmissionResult { judgement, explanation }: &SubmissionResult| {
        let mut text = terminal::judgement::render(judgement, locale, args.all, args.show_output);
        // A failure beyond the samples, with no hint, gives the user little to go on.
        let is_puzzle =
            judgement.first_failure().is_some_and(|test| !test.sample && judgement.score.is_some())
                && judgement.hint.is_none();
        if let Some(explanation) = explanation {
            text += &terminal::hunt::explanation(explanation, locale);
        } else if is_puzzle && problem.has_reference() && problem.spec.kind.unit_tests().is_none() {
            let command = console::command_line(
                "grade hunt",
                &judgement.submission,
                args.problem.as_deref(),
                args.language.as_deref(),
            );
            text += &format!("\n{}\n", say!(locale, "try-hunt", command = command));
        }
        console::keeping_in_view(text, &terminal::judgement::verdict_line(judgement, locale))
    };
    console::print(&match &results[..] {
        [only] if json => json::document(only),
        several if json => json::document(&several),
        any => any.iter().map(render).collect::<Vec<_>>().join("\n"),
    })?;
    let exit = |result: &SubmissionResult| match result.judgement.verdict {
        Verdict::JudgeError => Exit::JudgeError,
        verdict => Exit::success_if(
            (verdict == Verdict::Accepted || result.judgement.is_only_built())
                && result.judgement.first_failed_check().is_none(),
        ),
    };
    Ok(results.iter().map(exit).max().unwrap_or(Exit::Success))
}

fn no_problem(paths: &[PathBuf]) -> Error {
    let first = paths[0].to_string_lossy();
    if let Some(command) = super::command_like(&first).filter(|_| !paths[0].exists()) {
        return Error::input(message!("no-such-command"))
            .help(message!("did-you-mean", name = format!("grade {command}")));
    }
    let help = match (paths, cph_file_for(&paths[0])) {
        ([_, .., last], _) if !last.is_file() => {
            message!("did-you-mean", name = format!("--problem {}", last.display()))
        }
        (_, Some(file)) => message!("import-cph", file = console::quoted(&file.to_string_lossy())),
        _ => message!("name-a-problem", path = console::quoted(&first)),
    };
    Error::input(message!("no-problem-here")).help(help)
}

/// The file in which the cph editor extension keeps a source's tests. cph names that file after the source,
/// followed by a hash of the source's path.
fn cph_file_for(source: &Path) -> Option<PathBuf> {
    let start = format!("{}_", folder::file_name(source));
    let files = source.with_file_name(".cph").read_dir().ok()?.flatten().map(|entry| entry.path());
    files.filter(|file| folder::file_name(file).trim_start_matches('.').starts_with(&start)).min()
}
