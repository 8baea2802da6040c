//! Judges a user's own submissions against one problem, or a whole repository of them, or only runs one.

mod languages;
pub mod repository;
mod result;
pub mod run;
mod second_look;
mod site_needs;
mod stored_tests;

pub use crate::judge::StopRule;
pub use result::{HuntSummary, SubmissionResult};

use crate::engine::{Job, Overrides, Stage, case_for, fault_of_grader};
use crate::error::{Fault, Result};
use crate::files::{UserFiles, config};
use crate::judge::{JudgeOptions, Judgement, PreparedProblem, Submission};
use crate::problem::Problem;
use crate::problem::sites::link::Link;
use crate::program::Source;
use crate::text::messages::message;
use crate::text::units::show_time;
use second_look::SecondLook;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Debug, Clone)]
pub struct SubmitRequest<'a> {
    pub problem: &'a str,
    pub paths: Vec<PathBuf>,
    pub language: Option<&'a str>,
    pub overrides: Overrides,
    pub options: JudgeOptions,
    /// A file with one input, in place of the problem's tests. `-` is standard input.
    pub own_input: Option<&'a Path>,
    /// Run the first failing test again with sanitizers or overflow checks, to find the line at fault.
    pub explains: bool,
    /// Hunt for this long on each program that is accepted.
    pub hunt_budget: Option<Duration>,
    /// The result is a student's mark, so the program is judged just as it came, on the whole problem.
    pub is_for_marks: bool,
}

impl<'a> SubmitRequest<'a> {
    /// Judges one program as `grade PATH --problem P` does with no flags.
    pub fn new(path: &Path, problem: &'a str, stop: StopRule) -> Self {
        let (overrides, options) = (Overrides::default(), JudgeOptions::new(stop));
        SubmitRequest {
            problem,
            paths: vec![path.into()],
            language: None,
            overrides,
            options,
            own_input: None,
            explains: false,
            hunt_budget: None,
            is_for_marks: false,
        }
    }

    fn is_of_all_tests(&self) -> bool {
        self.overrides.tests.is_empty() && !self.overrides.samples && self.own_input.is_none()
    }
}

pub struct Submitted {
    /// One result for each of the request's paths.
    pub results: Vec<SubmissionResult>,
    pub problem: Problem,
}

pub fn judge(job: &Job, request: &SubmitRequest) -> Result<Submitted> {
    let problem = open(job, request)?;
    let sources = job.load_submissions(&problem, &request.paths, request.language)?;
    warn_of_other_sites(job, &problem, &request.paths);
    sources.iter().try_for_each(|source| site_needs::ensure_callable(&problem, source))?;
    if problem.spec.tests.iter().all(|test| test.is_sample) && !request.overrides.samples {
        for note in &problem.authoring.notes {
            job.warn(note);
        }
    }
    for warning in &problem.authoring.warnings {
        job.warn(warning.clone());
    }
    let first_part =
        (sources.len() == 1).then(|| stored_tests::part_to_try_first(job, &problem, request)).flatten();
    let (early_failure, prepared) = match &first_part {
        Some(part) => job.join_unless_settled(
            || stored_tests::failure(job, &problem, part, &sources[0], request),
            || prepare(job, &problem, &[], request),
        ),
        None => (None, prepare(job, &problem, &sources, request)),
    };
    let results = match prepared {
        _ if let Some(result) = early_failure => {
            job.announce(&sources[0].path, &result.judgement);
            vec![result]
        }
        Ok(prepared) => judge_prepared(job, &prepared, &sources, request)?,
        Err(error) if error.fault == Fault::Judge => {
            let blank = |source| Judgement::blank(&problem.spec, source, job.tier());
            let unjudged = |source| SubmissionResult::new(blank(source).not_judged(&error), Some(&problem));
            sources.iter().map(unjudged).collect()
        }
        Err(error) => return Err(error),
    };
    job.ensure_not_cancelled()?;
    Ok(Submitted { results, problem })
}

fn open(job: &Job, request: &SubmitRequest) -> Result<Problem> {
    let mut problem = job.open(request.problem)?;
    if !request.is_for_marks {
        problem.keep_to_stored_answers();
    }
    Ok(problem)
}

/// Sites give the same numbers to different problems, so a number may have named the wrong one.
fn warn_of_other_sites(job: &Job, problem: &Problem, paths: &[PathBuf]) {
    let Some(label) = problem.label() else { return };
    for path in paths {
        let address = Link::of(path).and_then(|link| link.address);
        if let Some(address) = address.filter(|address| address.site != label.site && !address.id.is_empty())
        {
            let judged = label.message(&problem.spec.name);
            job.warn(message!("other-site", path = &**path, site = address.site.name(), problem = judged));
        }
    }
}

/// The files and folders that a judgement depends on.
pub fn dependencies(job: &Job, request: &SubmitRequest) -> Result<Vec<PathBuf>> {
    let problem = job.open(request.problem)?;
    let folder = (!problem.metadata.is_unpacked).then(|| problem.metadata.folder.clone());
    Ok(request.paths.iter().cloned().chain(folder).collect())
}

fn prepare(
    job: &Job,
    problem: &Problem,
    sources: &[Source],
    request: &SubmitRequest,
) -> Result<PreparedProblem> {
    let own_input = request.own_input.map(|path| read_input(path, &job.user_files)).transpose()?;
    job.begin(Stage::Preparing);
    let problem =
        &job.with_tests_reported_by(problem, &Vec::from_iter(sources), &request.overrides, request.options)?;
    let mut prepared = job.prepare_while_building(problem, &request.overrides, sources)?;
    fault_of_grader(&prepared).map_or(Ok(()), Err)?;
    if let Some((name, text)) = own_input {
        let (case, warning) = case_for(&job.judge, &prepared, &text, &name)?;
        if let Some(warning) = warning {
            job.note(warning);
        }
        prepared = prepared.with_only(case);
    }
    if prepared.time_is_inferred {
        let limit = show_time(prepared.time_limit());
        job.note(message!("inferred-limit", time = limit));
    }
    Ok(prepared)
}

fn judge_prepared(
    job: &Job,
    prepared: &PreparedProblem,
    sources: &[Source],
    request: &SubmitRequest,
) -> Result<Vec<SubmissionResult>> {
    // With no reference, the unit tests have just been run on the submissions, to learn which tests there
    // are. Those results can be reused.
    let has_just_run = prepared.problem.spec.kind.unit_tests().is_some() && !prepared.problem.has_reference();
    let options =
        JudgeOptions { reuses_results: request.options.reuses_results || has_just_run, ..request.options };
    let submissions =
        Vec::from_iter(sources.iter().map(|source| Submission { prepared, source: source.clone(), options }));
    job.begin(Stage::Judging { tests: submissions.len() * prepared.cases.len() });
    let judgements = job.judge_all(&submissions)?;
    let look_again = |(judgement, source): (Judgement, &Source)| {
        let look = SecondLook { job, request, prepared: prepared.clone(), source: source.clone(), judgement };
        look.reconsidered()?.result()
    };
    judgements.into_iter().zip(sources).map(look_again).collect()
}

/// An input's name, and its text without the stray spaces that pasting adds. `-` is standard input.
pub fn read_input(path: &Path, user_files: &UserFiles) -> Result<(String, String)> {
    let (name, file) = if path == Path::new("-") {
        ("stdin".into(), Path::new("/dev/stdin"))
    } else {
        (path.display().to_string(), path)
    };
    let text = user_files.decoder.decode(&config::read_bytes(file)?, &name).replace('\u{a0}', " ");
    Ok((name, text.lines().map(|line| format!("{}\n", line.trim_end())).collect()))
}
