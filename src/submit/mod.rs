//! Judges a user's own submissions against one problem, or only runs one.

pub mod run;

pub use crate::judge::StopRule;

use crate::check::Verdict;
use crate::engine::{Job, Overrides, Stage, case_for};
use crate::error::{Fault, Result};
use crate::files::{UserFiles, config};
use crate::hunt::{Explanation, explain};
use crate::judge::{JudgeOptions, Judgement, PreparedProblem, Submission};
use crate::problem::Problem;
use crate::program::Source;
use crate::text::messages::message;
use crate::text::units::show_time;
use std::path::{Path, PathBuf};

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
        }
    }
}

pub struct Submitted {
    /// One result for each of the request's paths.
    pub results: Vec<SubmissionResult>,
    pub problem: Problem,
}

/// The result for one submission. Its fields are those of the JSON document.
#[derive(serde::Serialize)]
pub struct SubmissionResult {
    #[serde(flatten)]
    pub judgement: Judgement,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

pub fn judge(job: &Job, request: &SubmitRequest) -> Result<Submitted> {
    let problem = job.open(request.problem)?;
    let sources = job.load_submissions(&problem, &request.paths, request.language)?;
    if problem.spec.tests.iter().all(|test| test.is_sample) && !request.overrides.samples {
        for note in &problem.authoring.notes {
            job.warn(note);
        }
    }
    for warning in &problem.authoring.warnings {
        job.warn(warning.clone());
    }
    let results = match prepare(job, &problem, &sources, request) {
        Ok(prepared) => judge_prepared(job, &prepared, &sources, request)?,
        Err(error) if error.fault == Fault::Judge => {
            let blank = |source| Judgement::blank(&problem.spec, source, job.tier());
            let unjudged =
                |source| SubmissionResult { judgement: blank(source).not_judged(&error), explanation: None };
            sources.iter().map(unjudged).collect()
        }
        Err(error) => return Err(error),
    };
    job.ensure_not_cancelled()?;
    Ok(Submitted { results, problem })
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
    let with_explanation = |(mut judgement, source): (Judgement, &Source)| {
        if judgement.verdict == Verdict::CompileError {
            judgement.message =
                judgement.message.map(|said| said.map_text(&|text| source.with_typed_paths(text)));
        }
        let failed = judgement.tests.iter().position(|test| test.verdict.is_failure());
        let failed = failed.filter(|_| request.explains && judgement.verdict != Verdict::JudgeError);
        let explanation =
            failed.map(|at| explain(&job.judge, prepared, source, &prepared.cases[at], &judgement.tests[at]));
        Ok(SubmissionResult { judgement, explanation: explanation.transpose()? })
    };
    judgements.into_iter().zip(sources).map(with_explanation).collect()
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
