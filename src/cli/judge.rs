//! `grade PATH... --problem P`, and `grade FOLDER` for all the solutions beneath it.

use super::feedback::write_gradescope;
use super::options::{LimitFlags, MachineFlags};
use super::{Exit, console, paths, watch};
use crate::check::Verdict;
use crate::class::lone::feedback_on;
use crate::engine::{Job, Overrides};
use crate::error::{Context, Error, Result};
use crate::files::write_atomically;
use crate::judge::{EvidenceOptions, JudgeOptions, StopRule};
use crate::problem::{Problem, has_manifest, implied_problem};
use crate::report::student::hosted;
use crate::report::{json, junit, terminal};
use crate::submit::repository::{self, Solution};
use crate::submit::{self, SubmissionResult, SubmitRequest};
use crate::text::encoding::CodePage;
use crate::text::messages::{message, say};
use crate::text::units::parse_time;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(clap::Args)]
pub struct Args {
    /// Source files, folders or executables; a source's extension may be left out. With no --problem, a
    /// folder stands for all the solutions beneath it
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A problem's name, number, URL, folder or zip; see `grade list` [default: the one that the file links to,
    /// or the folder here]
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
    /// Also hunt for a counterexample to each program that is accepted
    #[arg(long, conflicts_with_all = ["stdin", "tests", "samples", "gradescope"])]
    hunt: bool,
    /// How long each hunt may search
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = parse_time, requires = "hunt")]
    budget: Duration,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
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

/// What the paths on the command line turn out to be.
enum Work {
    OnOneProblem {
        problem: String,
        paths: Vec<PathBuf>,
    },
    /// Solutions that each have a problem of their own.
    Many(Vec<Solution>),
}

pub fn run(args: &Args, encodings: &[CodePage], json: bool) -> Result<Exit> {
    // A failure is written first, so that Gradescope has a results.json even if judging never finishes.
    write_gradescope(args.gradescope.as_deref(), || hosted::gradescope_failure(console::locale()))?;
    let judge = |job: &Job| match args.work(job)? {
        Work::OnOneProblem { problem, paths } => {
            judge_on_one(job, args, &args.request(&problem, paths), json)
        }
        Work::Many(solutions) => judge_many(job, args, &solutions, json),
    };
    if !args.watch {
        return args.machine.in_job(encodings, judge);
    }
    let engine = args.machine.start()?;
    let new_job = || engine.job(args.machine.job_options(encodings));
    let watched = new_job()?.run(|job| match args.work(job)? {
        Work::OnOneProblem { problem, paths } => submit::dependencies(job, &args.request(&problem, paths)),
        Work::Many(_) => args.resolved_paths(job),
    })?;
    watch::repeat(&new_job, &watched, &judge)
}

/// Whether `grade` with no path has something to judge: this folder is a problem's, or holds one's solutions.
pub fn is_in_a_solutions_folder() -> bool {
    let catalog = crate::program::Catalog::load(&Default::default());
    let solutions = catalog.and_then(|catalog| repository::own_solutions(Path::new("."), &catalog));
    solutions.is_ok_and(|solutions| solutions.iter().any(|solution| solution.problem.is_some()))
}

impl Args {
    fn resolved_paths(&self, job: &Job) -> Result<Vec<PathBuf>> {
        let typed = paths::without_filler(&self.paths, &job.judge.catalog);
        match typed {
            [] if self.problem.is_some() || is_in_a_solutions_folder() => Ok(vec![".".into()]),
            [] => Err(Error::input(message!("no-solution-here")).help(message!("name-a-solution"))),
            [_, .., last]
                if self.problem.is_none() && !last.exists() && job.open(&last.to_string_lossy()).is_ok() =>
            {
                Err(no_problem(typed))
            }
            _ => paths::resolve_all(typed, self.language.as_deref(), &job.judge.catalog),
        }
    }

    fn work(&self, job: &Job) -> Result<Work> {
        let paths = self.resolved_paths(job)?;
        if self.gradescope.is_some() {
            job.engine.ensure_confined()?;
            if paths.len() > 1 {
                return Err(Error::input("--gradescope takes one submission")
                    .help("name the folder that holds its files"));
            }
        }
        if let Some(problem) = self.problem.clone() {
            return Ok(Work::OnOneProblem { problem, paths });
        }
        let implied = implied_problem(Some(&paths[0]));
        let is_stated = implied.as_ref().is_some_and(|folder| has_manifest(Path::new(folder)));
        if !is_stated && self.gradescope.is_none() && (paths.len() > 1 || paths[0].is_dir()) {
            let solutions = repository::solutions_among(&paths, &job.judge.catalog)?;
            if repository::have_own_problems(&solutions, implied.as_deref()) {
                return Ok(Work::Many(solutions));
            }
        }
        Ok(Work::OnOneProblem { problem: implied.ok_or_else(|| no_problem(&paths))?, paths })
    }

    fn request<'a>(&'a self, problem: &'a str, paths: Vec<PathBuf>) -> SubmitRequest<'a> {
        let evidence =
            EvidenceOptions { of_passes: self.show_output, is_whole: self.full, of_all_failures: false };
        let stop = if self.all || self.gradescope.is_some() { StopRule::Never } else { StopRule::AtFailure };
        SubmitRequest {
            problem,
            paths,
            language: self.language.as_deref(),
            overrides: Overrides {
                tests: self.tests.clone(),
                samples: self.samples,
                shows_unanswered: true,
                ..self.limits.overrides()
            },
            options: JudgeOptions { evidence, ..JudgeOptions::new(stop) },
            own_input: self.stdin.as_deref(),
            explains: self.explain,
            hunt_budget: self.hunt.then_some(self.budget),
            is_for_marks: self.gradescope.is_some(),
        }
    }

    fn write_junit(&self, results: &[SubmissionResult]) -> Result<()> {
        let Some(file) = &self.junit else { return Ok(()) };
        write_atomically(file, junit::of_solutions(results, console::locale())?.as_bytes())
            .or_unwritable(file)
    }

    /// The whole report on one result. `problem` is known if a hunt may be worth suggesting.
    fn render(&self, result: &SubmissionResult, problem: Option<&Problem>) -> String {
        let (judgement, locale) = (&result.judgement, console::locale());
        let mut text = terminal::judgement::render(result, locale, self.all, self.show_output);
        // A failure beyond the samples, with no hint, gives the user little to go on.
        let is_puzzle =
            judgement.first_failure().is_some_and(|test| !test.sample && judgement.score.is_some())
                && judgement.hint.is_none()
                && result.explanation.is_none();
        if is_puzzle
            && problem
                .is_some_and(|problem| problem.has_reference() && problem.spec.kind.unit_tests().is_none())
        {
            let command = console::command_line(
                "grade hunt",
                &judgement.submission,
                self.problem.as_deref(),
                self.language.as_deref(),
            );
            text += &format!("\n{}\n", say!(locale, "try-hunt", command = command));
        }
        console::keeping_in_view(text, &terminal::judgement::verdict_line(judgement, locale))
    }
}

fn judge_on_one(job: &Job, args: &Args, request: &SubmitRequest, json: bool) -> Result<Exit> {
    let submit::Submitted { results, problem } = &submit::judge(job, request)?;
    write_gradescope(args.gradescope.as_deref(), || {
        hosted::gradescope(&feedback_on(&results[0].judgement, problem), console::locale())
    })?;
    args.write_junit(results)?;
    console::print(&match &results[..] {
        [only] if json => json::document(only),
        several if json => json::document(&several),
        any => Vec::from_iter(any.iter().map(|result| args.render(result, Some(problem)))).join("\n"),
    })?;
    let exit = |result: &SubmissionResult| match result.judgement.verdict {
        Verdict::JudgeError => Exit::JudgeError,
        _ => Exit::success_if(!result.has_failed() && !result.is_unjudged()),
    };
    Ok(results.iter().map(exit).max().unwrap_or(Exit::Success))
}

fn judge_many(job: &Job, args: &Args, solutions: &[Solution], json: bool) -> Result<Exit> {
    if let ([Solution { path, problem: Some(problem) }], false) = (solutions, json) {
        return judge_on_one(job, args, &args.request(problem, vec![path.clone()]), json);
    } else if args.stdin.is_some() {
        return Err(Error::input(message!("stdin-for-one")).help(message!("name-a-solution")));
    }
    let locale = console::locale();
    let show = |result: &SubmissionResult| {
        if json { Ok(()) } else { console::print_above_progress(&terminal::repository::row(result, locale)) }
    };
    let results = repository::judge(job, solutions, &args.request("", Vec::new()), &show)?;
    args.write_junit(&results)?;
    let failed = results.iter().find(|result| result.judgement.verdict.is_failure() && result.has_failed());
    let advice = failed.map(|result| {
        say!(
            locale,
            "see-details",
            command = console::command_line("grade", &result.judgement.submission, None, None)
        ) + "\n"
    });
    console::print(&if json {
        json::document(&results)
    } else {
        terminal::repository::totals(&results, locale) + &advice.unwrap_or_default()
    })?;
    Ok(match () {
        () if results.iter().any(SubmissionResult::has_failed) => Exit::Failure,
        () if results.iter().any(|result| result.judgement.verdict == Verdict::JudgeError) => {
            Exit::JudgeError
        }
        () if results.iter().all(SubmissionResult::is_unjudged) => Exit::BadInput,
        () => Exit::Success,
    })
}

fn no_problem(paths: &[PathBuf]) -> Error {
    let help = match paths {
        [_, .., last] if !last.is_file() => {
            message!("did-you-mean", name = format!("--problem {}", console::quoted(&last.to_string_lossy())))
        }
        _ => message!("name-a-problem", path = console::quoted(&paths[0].to_string_lossy())),
    };
    Error::input(message!("no-problem-here")).help(help)
}
