//! `grade class DIR|ZIP --problem P... --out DIR`

use super::Exit;
use super::console::{self, Progress};
use super::nats::Workers;
use super::options::{Limits, Machine, Wording};
use crate::class::assignment::{self, Assignment, AttemptChoice};
use crate::class::intake::{self, Intake, Pattern};
use crate::class::results::{ClassResults, Status};
use crate::class::roster::Roster;
use crate::class::sheet::{ColumnChoice, Destination};
use crate::class::{Class, changes, counterexamples};
use crate::error::Result;
use crate::files::listing::Unpacker;
use crate::judge::{Judge, Task};
use crate::prepare;
use crate::problem::{Library, Problem};
use crate::report::class::{self as files};
use crate::report::{json, terminal};
use crate::store::outbox::Outbox;
use crate::text::config;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Grade a class: marks, a report, feedback and files to upload
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade class download.zip --problem snakes --out results
  grade class download.zip --problem snakes --dry-run     who handed in what
  grade class clones/ --assignment hw1.toml --roster roster.csv --out results --hunt

Run the same command again to regrade: it does only what changed.")]
pub struct Args {
    /// A course system's download, or a folder or a file for each student
    #[arg(value_name = "DIR|ZIP")]
    download: PathBuf,
    /// The problems [default: those in the assignment file]
    #[arg(short, long = "problem", value_name = "P", num_args = 1..)]
    problems: Vec<String>,
    /// The folder for the results
    #[arg(short, long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Weights, deadline and overrides [default: assignment.toml, if it is here]
    #[arg(long, value_name = "FILE")]
    assignment: Option<PathBuf>,
    /// Everyone in the class, as CSV or .xlsx; a course system's grade sheet is also filled in
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The grade sheet to fill in, where that is not the roster
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// The sheet's column that takes the marks, where it has several
    #[arg(long, value_name = "HEADER")]
    column: Option<String>,
    /// What a full mark is in the upload [default: what the sheet says, or 100]
    #[arg(long, value_name = "N", value_parser = parse_full_mark)]
    out_of: Option<f64>,
    /// How files are named, such as 'hw1_{id}_{name}'; also {attempt}, {time} and *
    #[arg(long, value_parser = Pattern::parse)]
    pattern: Option<Pattern>,
    /// Which of several attempts counts [default: latest]
    #[arg(long, value_enum)]
    attempt: Option<AttemptChoice>,
    /// Show who handed in what, and judge nothing
    #[arg(long)]
    dry_run: bool,
    /// Put a counterexample into each failing student's feedback
    #[arg(long)]
    hunt: bool,
    /// The longest hunt for one student
    #[arg(long, value_name = "SECONDS", default_value = "5", requires = "hunt", value_parser = crate::text::units::parse_time)]
    budget: Duration,
    #[command(flatten)]
    wording: Wording,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    workers: Workers,
}

pub fn run(args: &Args, json: bool) -> Result<Exit> {
    let judge = args.machine.start()?;
    if !args.dry_run && (args.workers.nats.url.is_none() || args.hunt) {
        args.machine.ensure_confined(&judge)?;
    }
    let (assignment, mut flags) = read_assignment(&judge, args)?;
    let (problems, exercises) =
        assignment.exercises(&Library::new(&judge.store), &args.problems, &judge.catalog)?;
    let names: Vec<String> = exercises.iter().flat_map(|exercise| exercise.wanted.names.clone()).collect();
    let (intake, _unpacked) = read_download(&judge, args, &names)?;
    let rosters = Roster::read_both(
        args.roster.as_deref(),
        args.sheet.as_deref(),
        args.column.is_some(),
        &intake.hand_ins,
    )?;
    let choice = ColumnChoice {
        header: args.column.as_deref(),
        title: assignment.title.as_deref(),
        out_of: args.out_of,
    };
    let destination = Destination::choose(&rosters, &intake, choice)?;
    let class = Class::new(
        &assignment,
        &exercises,
        &intake,
        &Vec::from_iter(&rosters),
        &destination,
        &judge.catalog,
    )?;
    let mut notes = assignment.notes();
    notes.extend(problems.iter().map(Problem::what_counts));
    notes.extend(rosters.iter().flat_map(|roster| roster.notes.clone()).chain(destination.note()));
    for problem in &problems {
        flags.extend(problem.warnings.iter().map(|warning| format!("{}: {warning}", problem.name)));
        let is_handed_in = is_within(&problem.folder, &args.download);
        flags.extend(
            is_handed_in.then(|| format!("the problem {} lies among the hand-ins", problem.folder.display())),
        );
    }
    if args.dry_run {
        let results = ClassResults { notes, flags, ..class.results(None) };
        console::print(&if json { json::document(&results) } else { terminal::class::dry_run(&results) })?;
        return Ok(Exit::Success);
    }
    let mut outbox = Outbox::open(&args.out, &files::ALWAYS_WRITTEN)?;
    let private =
        [&args.download, &args.out, &assignment.path].into_iter().chain(rosters.iter().map(|it| &it.path));
    private.for_each(|path| judge.sandbox.hide(path));
    let mut results = ClassResults { notes, ..grade(&judge, &class, &problems, args)? };
    results.flags.extend(flags);
    let earlier =
        outbox.earlier(files::RESULTS).and_then(|bytes| serde_json::from_slice::<ClassResults>(&bytes).ok());
    if rosters.is_empty() && earlier.iter().flat_map(|it| &it.students).any(|it| it.roster_id.is_some()) {
        console::warn(
            "the last results were made with a roster, and these are not; add --roster if that is a slip",
        );
    }
    results.changes =
        earlier.map(|earlier| changes::between(&earlier.students, &results.students)).unwrap_or_default();
    let document = json::document(&results);
    files::write(&results, &document, &destination, &mut outbox)?;
    outbox.publish()?;
    let summary = || terminal::class::summary(&results, args.wording.locale, &args.out.display().to_string());
    console::print(&if json { document } else { summary() })?;
    let has_fault = results.students.iter().any(|student| student.status == Status::JudgeError);
    Ok(if has_fault { Exit::JudgeError } else { Exit::Success })
}

fn grade(judge: &Judge, class: &Class, problems: &[Problem], args: &Args) -> Result<ClassResults> {
    let locale = args.wording.locale;
    let workers = args.workers.connect(judge, &args.machine)?;
    let preparing = Progress::line(locale.preparing());
    problems.iter().for_each(|problem| prepare::hide(judge, problem));
    let batch = Vec::from_iter(class.programs().map(|(at, source)| (&problems[at], source)));
    let (tasks, judged) = std::thread::scope(|scope| {
        // Outside the pool, so that judging need not wait for it. If no thread can be had, nothing is lost.
        if workers.is_none() && rayon::current_num_threads() > 1 {
            let _ = std::thread::Builder::new().spawn_scoped(scope, || judge.build_ahead(&batch));
        }
        let tasks = problems.iter().map(|it| prepare::task(judge, it.clone(), &args.limits.overrides()));
        let tasks: Vec<Task> = tasks.collect::<Result<_>>()?;
        drop(preparing);
        let progress = Progress::bar(locale.judging(), class.tests_to_run() as u64);
        let engine = workers.as_deref().unwrap_or(judge);
        class.judge(engine, &tasks, &|more| progress.advance(more as u64)).map(|judged| (tasks, judged))
    })?;
    let mut results = class.results(Some(&judged));
    let languages =
        BTreeMap::from_iter(batch.iter().map(|(_, source)| (&source.language.id, &source.language)));
    for (variable, folder) in
        languages.values().flat_map(|it| it.search_path()).filter(|(_, it)| !judge.sandbox.may_show(it))
    {
        results.flags.push(format!(
            "{variable} names {}, which holds private files, so programs cannot use it; put the libraries in a folder of their own",
            folder.display()
        ));
    }
    for (at, task) in tasks.iter().enumerate().filter(|_| args.hunt) {
        let failing = counterexamples::wanted(&mut results, at);
        let progress = Progress::bar("Hunting", failing.len() as u64);
        if let Err(error) = counterexamples::add(judge, task, failing, args.budget, &|| progress.advance(1)) {
            console::warn(&format!("hunting on {} stopped: {error}", task.problem.name));
        }
    }
    Ok(results)
}

/// The unpacker holds the files.
fn read_download(judge: &Judge, args: &Args, problems: &[String]) -> Result<(Intake, Unpacker)> {
    judge.store.with_room(|| {
        let mut unpacker = Unpacker::new(judge.store.draft()?);
        Ok((intake::read(&args.download, &mut unpacker, args.pattern.as_ref(), problems)?, unpacker))
    })
}

fn is_within(path: &Path, folder: &Path) -> bool {
    path.canonicalize()
        .ok()
        .zip(folder.canonicalize().ok())
        .is_some_and(|(path, folder)| path.starts_with(folder))
}

/// Also gives a flag for each file that is not obeyed because a student could have handed it in.
fn read_assignment(judge: &Judge, args: &Args) -> Result<(Assignment, Vec<String>)> {
    let found = [Path::new(""), &args.download].map(|folder| config::find(folder, assignment::FILE));
    let (mut path, mut flags) = (args.assignment.clone(), Vec::new());
    for found in found.into_iter().flatten().filter(|_| args.assignment.is_none()) {
        let folder = Path::new(".").join(&found).with_file_name("");
        let is_at_top = is_within(&args.download, &folder);
        if is_within(&folder, &args.download)
            && (!is_at_top || read_download(judge, args, &[])?.0.has_loose_files)
        {
            let flag = format!(
                "{} lies among the hand-ins, so it is not obeyed; if it is yours, name it with --assignment",
                found.display()
            );
            console::warn(&flag);
            flags = vec![flag];
        } else {
            console::note(&format!("using {}", found.display()));
            path = Some(found);
            break;
        }
    }
    let mut assignment = path.map_or(Ok(Assignment::default()), |path| Assignment::read(&path))?;
    assignment.attempt = args.attempt.unwrap_or(assignment.attempt);
    Ok((assignment, flags))
}

fn parse_full_mark(text: &str) -> Result<f64, String> {
    crate::text::units::parse_decimal(text)
        .filter(|mark| *mark > 0.0)
        .ok_or("expected a number above 0".into())
}
