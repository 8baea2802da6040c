//! `grade PATH... --problem P`

use super::console::{self, Progress};
use super::options::{Limits, Machine, Wording};
use super::{Exit, paths, watch};
use crate::check::Verdict;
use crate::error::{Error, Fault, Result};
use crate::judge::{Judge, Judgement, Plan, Stop};
use crate::language::Source;
use crate::prepare::{self, Overrides};
use crate::problem::{Library, Problem};
use crate::report::{json, terminal};
use crate::text::units::show_time;
use rayon::prelude::*;
use std::path::PathBuf;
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
        return Err(
            match super::command_like(&args.paths[0].to_string_lossy()).filter(|_| !args.paths[0].exists()) {
                Some(command) => {
                    Error::input("there is no such command").help(format!("did you mean `grade {command}`?"))
                }
                None => Error::input("no problem is named")
                    .help("add --problem NAME or --problem FOLDER; see `grade list`"),
            },
        );
    };
    let judge = args.machine.start()?;
    let read = || -> Result<(Problem, Vec<Source>)> {
        let problem = Library::new(&judge.store).find(wanted)?;
        let load = |path: &PathBuf| paths::load(&judge, path, args.language.as_deref());
        Ok((problem, Error::gather(paths::without_filler(&args.paths).iter().map(load).collect())?))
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

fn judge_all(judge: &Judge, problem: Problem, sources: &[Source], args: &Args, json: bool) -> Result<Exit> {
    if problem.tests.iter().all(|test| test.is_sample) && !args.samples && !problem.notes.is_empty() {
        problem.notes.iter().for_each(|note| console::warn(note));
    }
    let (judgements, inferred_limit) = judgements(judge, problem, sources, args)?;
    if let Some(limit) = inferred_limit {
        console::note(&format!(
            "the time limit of {} is inferred from the problem's solutions",
            show_time(limit)
        ));
    }
    let render = |it: &Judgement| terminal::judgement::render(it, args.wording.locale, args.all);
    console::print(&match &judgements[..] {
        [only] if json => json::document(only),
        several if json => json::document(&several),
        any => any.iter().map(render).collect::<Vec<_>>().join("\n"),
    })?;
    let exit = |judgement: &Judgement| match judgement.verdict {
        Verdict::JudgeError => Exit::JudgeError,
        verdict => Exit::success_if(verdict == Verdict::Accepted),
    };
    Ok(judgements.iter().map(exit).max().unwrap_or(Exit::Success))
}

fn judgements(
    judge: &Judge,
    problem: Problem,
    sources: &[Source],
    args: &Args,
) -> Result<(Vec<Judgement>, Option<std::time::Duration>)> {
    let locale = args.wording.locale;
    let progress = Progress::line(locale.preparing());
    let overrides = Overrides { tests: args.tests.clone(), samples: args.samples, ..args.limits.overrides() };
    // Before any compiler starts, since a source can include any file that the compiler can read.
    prepare::hide(judge, &problem);
    let build_early = || sources.par_iter().for_each(|source| drop(judge.build(&problem, source)));
    let task = match rayon::join(|| prepare::task(judge, problem.clone(), &overrides), build_early).0 {
        Ok(task) => task,
        Err(error) if error.fault == Fault::Judge => {
            let unjudged = |source| Judgement::blank(&problem, source, judge.sandbox.tier).not_judged(&error);
            return Ok((sources.iter().map(unjudged).collect(), None));
        }
        Err(error) => return Err(error),
    };
    let done: Vec<AtomicUsize> = sources.iter().map(|_| AtomicUsize::new(0)).collect();
    let judge_one = |(source, own): (&Source, &AtomicUsize)| {
        let report = |tests: usize| {
            own.store(tests, Relaxed);
            let percent =
                done.iter().map(|it| it.load(Relaxed)).sum::<usize>() * 100 / (done.len() * task.cases.len());
            progress.say(&format!("{} ({percent}%)", locale.judging()));
        };
        let plan = Plan::new(if args.all { Stop::Never } else { Stop::AtFailure });
        judge.judge(&task, source, Plan { progress: &report, ..plan })
    };
    let judgements = sources.par_iter().zip(&done).with_max_len(1).map(judge_one).collect();
    Ok((judgements, task.time_is_inferred.then(|| task.time_limit())))
}
