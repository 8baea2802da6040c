//! `grade PATH... --problem P`

use super::console::{self, Progress};
use super::options::{Limits, Machine, Wording};
use super::{Exit, paths, watch};
use crate::check::Verdict;
use crate::error::{Error, Fault, Result};
use crate::hunt::{self, Explanation};
use crate::judge::{Engine, Job, Judge, Judgement, Plan, Stop};
use crate::language::Source;
use crate::prepare::{self, Overrides};
use crate::problem::{Group, Library, Problem};
use crate::report::{json, terminal};
use crate::text::units::show_time;
use crate::text::{config, encoding};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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
    wording: Wording,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let Some(wanted) = &args.problem else {
        return Err(no_problem(&args.paths));
    };
    let judge = args.machine.start()?;
    let read = || -> Result<(Problem, Vec<Source>)> {
        let problem = Library::new(&judge.store).find(wanted)?;
        let sources =
            paths::load_all(&judge, &problem, paths::without_filler(&args.paths), args.language.as_deref())?;
        Ok((problem, sources))
    };
    let (problem, sources) = read()?;
    if !args.watch {
        return judge_all(&judge, problem, &sources, args, json);
    }
    let mut watched: Vec<PathBuf> = sources.into_iter().map(|source| source.path).collect();
    watched.extend((!problem.is_unpacked).then_some(problem.folder));
    watch::repeat(&watched, || {
        read().and_then(|(problem, sources)| judge_all(&judge, problem, &sources, args, json))
    })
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

fn judge_all(judge: &Judge, problem: Problem, sources: &[Source], args: &Args, json: bool) -> Result<Exit> {
    if problem.tests.iter().all(|test| test.is_sample) && !args.samples && !problem.notes.is_empty() {
        problem.notes.iter().for_each(|note| console::warn(note));
    }
    problem.warnings.iter().for_each(|warning| console::warn(warning));
    let can_hunt = problem.input.is_some() || !problem.validators.is_empty();
    let (reports, notes) = reports(judge, problem, sources, args)?;
    notes.iter().for_each(|note| console::note(note));
    let render = |Report { judgement, explanation }: &Report| {
        let text = terminal::judgement::render(judgement, args.wording.locale, args.all);
        let is_puzzle = judgement.first_failure().is_some_and(|it| !it.sample && judgement.score.is_some())
            && judgement.hint.is_none();
        match (explanation, &args.problem) {
            (Some(explanation), _) => text + &terminal::hunt::explanation(explanation),
            (None, Some(problem)) if is_puzzle && can_hunt => {
                let (path, problem) = (console::quoted(&judgement.submission), console::quoted(problem));
                text + &format!(
                    "\nFor the smallest input that breaks it: grade hunt {path} --problem {problem}\n"
                )
            }
            _ => text,
        }
    };
    console::print(&match &reports[..] {
        [only] if json => json::document(only),
        several if json => json::document(&several),
        any => any.iter().map(render).collect::<Vec<_>>().join("\n"),
    })?;
    let exit = |report: &Report| match report.judgement.verdict {
        Verdict::JudgeError => Exit::JudgeError,
        verdict => Exit::success_if(verdict == Verdict::Accepted),
    };
    Ok(reports.iter().map(exit).max().unwrap_or(Exit::Success))
}

#[derive(serde::Serialize)]
struct Report {
    #[serde(flatten)]
    judgement: Judgement,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Explanation>,
}

/// Also returns what the user should know about how they were made.
fn reports(
    judge: &Judge,
    problem: Problem,
    sources: &[Source],
    args: &Args,
) -> Result<(Vec<Report>, Vec<String>)> {
    let own_input = args.stdin.as_deref().map(read_input).transpose()?;
    let locale = args.wording.locale;
    let progress = Progress::line(locale.preparing());
    let overrides = Overrides { tests: args.tests.clone(), samples: args.samples, ..args.limits.overrides() };
    // Before any compiler starts, since a source can include any file that the compiler can read.
    prepare::hide(judge, &problem);
    let build_early = || sources.par_iter().for_each(|source| drop(judge.build(&problem, source)));
    let prepare = || {
        let mut task = prepare::task(judge, problem.clone(), &overrides)?;
        let Some((origin, input)) = &own_input else { return Ok((task, None)) };
        let (case, doubt) = hunt::case_for(judge, &task, input, origin)?;
        (task.problem.tests, task.problem.is_scored) = (vec![case.test.clone()], false);
        (task.problem.root, task.cases) = (Group::of_tests("", [0]), vec![case]);
        Ok::<_, Error>((task, doubt))
    };
    let (task, doubt) = match rayon::join(prepare, build_early).0 {
        Ok(prepared) => prepared,
        Err(error) if error.fault == Fault::Judge => {
            let unjudged = |source| Judgement::blank(&problem, source, judge.sandbox.tier).not_judged(&error);
            return Ok((
                sources.iter().map(|it| Report { judgement: unjudged(it), explanation: None }).collect(),
                Vec::new(),
            ));
        }
        Err(error) => return Err(error),
    };
    let (plan, done) = (Plan::new(if args.all { Stop::Never } else { Stop::AtFailure }), AtomicUsize::new(0));
    let jobs: Vec<Job> =
        sources.iter().map(|source| Job { task: &task, source: source.clone(), plan }).collect();
    let judgements = judge.judge_all(&jobs, &|more| {
        let percent = (done.fetch_add(more, Relaxed) + more) * 100 / (jobs.len() * task.cases.len());
        progress.say(&format!("{} ({percent}%)", locale.judging()));
    })?;
    let report = |(judgement, source): (Judgement, &Source)| {
        let failed = judgement.tests.iter().position(|test| test.verdict.is_failure());
        let failed = failed.filter(|_| args.explain && judgement.verdict != Verdict::JudgeError);
        let explanation =
            failed.map(|at| hunt::explain(judge, &task, source, &task.cases[at])).transpose()?;
        Ok(Report { judgement, explanation })
    };
    let inferred = format!(
        "the time limit of {} is inferred from the problem's solutions",
        show_time(task.time_limit())
    );
    let notes = doubt.into_iter().chain(task.time_is_inferred.then_some(inferred)).collect();
    Ok((judgements.into_iter().zip(sources).map(report).collect::<Result<_>>()?, notes))
}

/// Its name, and its text without the stray spaces that pasting adds.
fn read_input(path: &Path) -> Result<(String, String)> {
    let (name, file) = if path == Path::new("-") {
        ("stdin".into(), Path::new("/dev/stdin"))
    } else {
        (path.display().to_string(), path)
    };
    let text = encoding::decode(&config::read_bytes(file)?, &name).replace('\u{a0}', " ");
    Ok((name, text.lines().map(|line| format!("{}\n", line.trim_end())).collect()))
}
