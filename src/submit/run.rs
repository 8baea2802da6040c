//! `grade run`: compiles a program and runs it once, with no answer to compare.

use crate::check::Verdict;
use crate::engine::{DataKind, Job, Loader, Overrides, Stage};
use crate::error::Error;
use crate::error::{Context, Result};
use crate::files::config;
use crate::judge::{LanguageLimits, TestRun, WHOLE_BYTES};
use crate::problem::{Authoring, FinalNewline, JudgingSpec, Problem, ProblemLimits, folder};
use crate::program::{BuildResult, CrashReason};
use crate::sandbox::{End, ResourceLimits, Role, RunOptions};
use crate::text::messages::message;
use crate::text::messages::{Message, in_json};
use crate::text::units::MB;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The time and memory limits when no problem gives any.
const TIME: Duration = Duration::from_secs(10);
const MEMORY: u64 = 1024 * MB;
/// How long a person may take to type the input.
const TYPING_TIME: Duration = Duration::from_secs(24 * 3600);

pub struct RunRequest<'a> {
    pub path: PathBuf,
    pub language: Option<&'a str>,
    /// The problem that supplies the limits, and any files that it adds to a program.
    pub problem: Option<&'a str>,
    pub overrides: Overrides,
    /// The input file. With `None`, the program reads our standard input.
    pub input: Option<&'a Path>,
    pub args: &'a [String],
    /// Whether the program's output and stderr go into the result, instead of straight to ours.
    pub captures: bool,
}

/// The result of one run. Its fields are those of the JSON document.
#[derive(Default, serde::Serialize)]
pub struct RunResult {
    pub language: String,
    /// How the program failed, or `None` if it ended normally. With no answer to compare, that is not `AC`.
    pub verdict: Option<Verdict>,
    pub reason: Option<CrashReason>,
    /// The compiler's words, or how the program ended.
    #[serde(flatten, with = "in_json::message")]
    pub message: Option<Message>,
    #[serde(skip)]
    pub hint: Option<Message>,
    pub time_ms: u64,
    pub memory_kb: u64,
    pub stdout: String,
    pub stderr: String,
}

/// `on_start` is called when the program is built and about to run.
pub fn run(job: &Job, request: &RunRequest, on_start: &dyn Fn()) -> Result<RunResult> {
    let limits =
        ProblemLimits { time: Some(TIME), memory: MEMORY, has_bonuses: false, ..ProblemLimits::default() };
    let unnamed = || {
        Ok(Problem {
            spec: JudgingSpec { name: folder::stem(&request.path), limits, ..JudgingSpec::default() },
            authoring: Authoring { final_newline: FinalNewline::Added, ..Authoring::default() },
            ..Problem::default()
        })
    };
    let mut problem = request.problem.map_or_else(unnamed, |name| job.open(name))?;
    if problem.spec.takes_whole_hand_in() {
        return Err(Error::input(message!("run-needs-program", problem = &problem.spec.name)));
    }
    request.overrides.change_limits(&mut problem);
    problem.spec.limits.time.get_or_insert(TIME);
    let judge = &*job.judge;
    let source =
        job.load_submissions(&problem, std::slice::from_ref(&request.path), request.language)?.remove(0);
    let blank = RunResult { language: source.language.id.clone(), ..RunResult::default() };
    job.begin(Stage::Preparing);
    let program = match judge.build(&problem.spec, &source)? {
        BuildResult::Ready(program) => program,
        BuildResult::Rejected(words) => {
            let hint = judge.hint_for_compile_error(&problem.spec, &source, &words.to_string());
            return Ok(RunResult {
                verdict: Some(Verdict::CompileError),
                message: Some(words.map_text(&|said| source.with_typed_paths(said))),
                hint,
                ..blank
            });
        }
    };
    let limits = LanguageLimits::of(&problem.spec, &source.language, None);
    let resources = ResourceLimits {
        cpu: limits.time,
        wall: limits.wall(),
        memory: limits.memory,
        ..problem.spec.limits.jury()
    };
    let mut command = program.command(Role::Submission, request.args, resources)?;
    let needs_whole_input = request.captures || problem.spec.kind.input_file().is_some();
    let input = match request.input.filter(|path| path.is_file()) {
        Some(path) => Some(Loader::new(&judge.cache, &problem).load(path, DataKind::Input)?),
        None if request.input.is_some() || needs_whole_input => {
            Some(config::read_bytes(request.input.unwrap_or(Path::new("/dev/stdin")))?.into())
        }
        None => None,
    };
    match (&input, problem.spec.kind.input_file()) {
        (Some(input), Some(name)) => command.files.push((name.clone(), input.clone())),
        (Some(input), None) => command.stdin = input.clone(),
        (None, _) => command.limits.wall = TYPING_TIME,
    }
    command.stderr_bytes = WHOLE_BYTES;
    on_start();
    let finished = match request.captures {
        true => judge.sandbox.run(&command, RunOptions::default())?,
        false => judge.sandbox.run_attached(&command, input.is_none())?,
    };
    let written = problem
        .spec
        .kind
        .output_file()
        .map(|name| finished.workdir.read(name, WHOLE_BYTES as u64))
        .transpose();
    let written = written.or_judge("read the program's output")?.flatten();
    let stdout = written
        .as_ref()
        .unwrap_or(&finished.stdout)
        .content
        .read(WHOLE_BYTES as u64)
        .or_judge("read the program's output")?;
    let outcome = &finished.outcome;
    let failure =
        TestRun::of_failure(outcome, &source.language, limits.time).filter(|_| outcome.end != End::Cancelled);
    Ok(RunResult {
        verdict: failure.as_ref().map(|test_run| test_run.verdict),
        reason: failure.as_ref().and_then(|test_run| test_run.reason.clone()),
        message: failure.as_ref().and_then(|test_run| test_run.message.clone()),

        time_ms: outcome.cpu.as_millis() as u64,
        memory_kb: outcome.memory >> 10,
        stdout: String::from_utf8_lossy(&stdout).into_owned(),
        stderr: program.with_real_names(&outcome.stderr),
        ..blank
    })
}
